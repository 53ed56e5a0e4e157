//! The chunk and work-group sizes that suit a device. They come from the file that
//! `BOOTCAMP_PARAMS` names, else from the embedded table, else from the defaults.

mod csv;
mod table;

use std::{env, path::Path};

use causes::Result;
pub use table::Table;

use crate::DeviceInfo;

/// The environment variable that names a file from `bench --tune`. A value of 0 selects the defaults.
pub const VARIABLE: &str = "BOOTCAMP_PARAMS";

/// The sizes that `bench --tune` finds for a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Params {
    /// The most bytes that the tuned staging copies at a time.
    pub chunk_bytes: usize,
    /// The number of threads in a block.
    pub work_group: u32,
}

impl Params {
    const DEFAULT: Self = Self { chunk_bytes: 2 << 20, work_group: 128 };

    /// The sizes for `device`, and a phrase that says where they came from.
    pub fn of(device: &DeviceInfo) -> Result<(Self, String)> {
        let chosen = env::var_os(VARIABLE).filter(|value| !value.is_empty());
        let mut note = String::new();
        match chosen.as_ref().map(Path::new) {
            Some(off) if off.as_os_str() == "0" => {
                return Ok((Self::DEFAULT, format!("the defaults, as {VARIABLE}=0")));
            }
            Some(file) => {
                let table = Table::read(file).map_err(|failure| failure.at(VARIABLE))?;
                if let Some(params) = table.find(&device.name) {
                    return Ok((params, file.display().to_string()));
                }
                note = format!(" ({} has no row for this device)", file.display());
            }
            None => {}
        }
        let embedded = Table::parse(include_str!("../../params.csv"))?;
        Ok(match embedded.find(&device.name) {
            Some(params) => (params, format!("the embedded table{note}")),
            None => (Self::DEFAULT, format!("the defaults for an unknown device{note}")),
        })
    }
}
