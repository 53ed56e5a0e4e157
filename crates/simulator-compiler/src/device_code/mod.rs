//! The interface of the device passes.
#![allow(dead_code, unreachable_pub)]

use std::{ffi::OsString, path::Path, process::Command};
#[derive(Clone, Copy)]
pub(crate) enum Vendor {
    Amd,
    Nvidia,
}
pub(crate) struct Unit<'a> {
    pub clang: &'a Path,
    pub vendor: Vendor,
    pub headers: &'a Path,
    pub source: &'a Path,
    pub flags: &'a [OsString],
    pub relocatable: bool,
}
impl Unit<'_> {
    pub(crate) fn fat_binary(&self, _archs: &[String]) -> causes::Result<Option<Vec<u8>>> {
        unimplemented!("the device passes")
    }
    pub(crate) fn host_command(&self, _fat_binary: &Path) -> Command {
        unimplemented!("the device passes")
    }
}
