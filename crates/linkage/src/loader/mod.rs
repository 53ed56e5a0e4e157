//! A model of glibc's dynamic loader, `ld.so`.

mod cache;
mod files;
mod process;
mod search;
mod search_path;
mod system;

pub(crate) use files::Files;
pub(crate) use process::load;
pub(crate) use system::System;
