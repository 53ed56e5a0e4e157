//! The records that tell the runtime where an instruction is in the source, and what it does.

use std::{collections::HashMap, fmt::Write, os::unix::ffi::OsStrExt};

use super::{ir, locations::Location};

/// As `Access` in the simulator's `kernel/abi.rs`.
#[derive(Clone, Copy)]
pub(super) enum Access {
    Read,
    Write,
    VolatileRead,
    VolatileWrite,
    Atomic,
    Synchronizing,
}

struct Site {
    location: Location,
    access: Access,
    align_log2: u32,
}

#[derive(Default)]
pub(super) struct Sites(Vec<Site>);

impl Sites {
    /// Returns the new site's symbol.
    pub(super) fn add(&mut self, location: &Location, access: Access, align_log2: u32) -> String {
        self.0.push(Site { location: location.clone(), access, align_log2 });
        format!("@site.{}", self.0.len() - 1)
    }

    pub(super) fn definitions(&self) -> String {
        let mut in_source_order: Vec<_> = self.0.iter().enumerate().collect();
        in_source_order.sort_by_key(|(_, site)| &site.location.path);
        let (mut text, mut files) = (String::new(), HashMap::new());
        for (order, (index, site)) in in_source_order.into_iter().enumerate() {
            let Site { location: Location { file, line, .. }, access, align_log2 } = site;
            let name = format!("@file.{}", files.len());
            let name = files.entry(file).or_insert_with(|| {
                text += &ir::string(&name, file.as_os_str().as_bytes());
                name
            });
            let _ = writeln!(
                text,
                "@site.{index} = private global %Site {{ i64 0, i64 0, i64 0, ptr {name}, i32 {line}, \
                 i32 {}, i32 {align_log2}, i32 {order}, i32 0, i32 0 }}, \
                 section \"simulator_sites\", align 64",
                *access as u32
            );
        }
        text
    }
}
