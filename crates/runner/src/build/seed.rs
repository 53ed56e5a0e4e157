//! Starts the first build of a step from the crates that were compiled for the command.
//!
//! Both builds use `clap`, `syn` and `libc`, with the same settings. Cargo names what it compiles
//! by a hash of those settings, so it reuses the copies that fit and ignores the others.

use std::{fs, io, path::Path, process::Command};

/// Seeds Cargo's target directory `folder`, unless a step has been built below `target` before.
///
/// This only saves time, so a failure is ignored: Cargo then compiles everything.
pub(super) fn from_command_build(target: &Path, folder: &Path) {
    let compiled = target.join("command/debug");
    if compiled.is_dir() && !target.join("steps").exists() {
        let _ = copy(&compiled, folder);
    }
}

fn copy(compiled: &Path, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // The copy moves into place only once it is complete, as Cargo would trust a truncated file.
    let partial = tempfile::tempdir_in(folder)?;
    // `cp -a` keeps the modification times, by which Cargo decides what is fresh.
    if Command::new("cp").arg("-a").arg(compiled).arg(partial.path()).output()?.status.success() {
        fs::remove_file(partial.path().join("debug/bootcamp")).ok();
        fs::rename(partial.path().join("debug"), folder.join("debug"))?;
    }
    Ok(())
}
