//! What the reader tells the ranks, through the length of one file. `preload/watchdog.c` reads it.

use std::{
    fs::{File, OpenOptions},
    io,
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use causes::{Context, Result};

/// Tells the ranks that their records are being read, so that one that fails holds for a moment.
pub(crate) fn announce_reader(folder: &Path) -> Result {
    open(folder).map(drop).context(format!("cannot write in {}", folder.display()))
}

/// Asks each process to stop its threads, to sample those that are in no call, and then to record
/// nothing more. It has done so when its `is_frozen` is set.
pub(crate) fn ask_to_freeze(folder: &Path) -> Result {
    let lengthen = |file: File| file.set_len(file.metadata()?.len().max(1));
    open(folder).and_then(lengthen).context(format!("cannot write in {}", folder.display()))
}

/// The program may have put a link or a FIFO in the file's place.
fn open(folder: &Path) -> io::Result<File> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    OpenOptions::new().append(true).create(true).custom_flags(flags).open(folder.join("reader"))
}
