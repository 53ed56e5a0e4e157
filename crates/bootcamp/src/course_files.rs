//! The course's files, from which `init` and `new` write their folders.

use std::ops::Range;

use causes::{Failure, Result};
use contents::File;
use runner::Course;
use toolkits::Env;

/// For each embedded file: its path, whether it is executable, and its range in `BYTES`.
const INDEX: &[(&str, bool, Range<usize>)] = include!(concat!(env!("OUT_DIR"), "/course.rs"));
static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/course.bytes"));

/// The files that `cargo install` embedded. The command that `bootstrap` builds embeds none, and
/// reads them from its checkout.
pub(crate) fn read() -> Result<Vec<File>> {
    if !INDEX.is_empty() {
        let file = |(path, executable, range): (&str, bool, Range<usize>)| File {
            path: path.into(),
            executable,
            bytes: BYTES[range].to_vec(),
        };
        return Ok(INDEX.iter().cloned().map(file).collect());
    }
    let what = match Course::find(&Env::current()) {
        Ok(Course::Checkout { root, .. }) => return contents::files(&root),
        Ok(Course::Packed(_)) => "this pack holds built programs, and not the course's files",
        Err(_) => "this command was built without the course's files",
    };
    Err(Failure::usage(what)
        .fix("in a copy of the course, type ./bootstrap with the same arguments")
        .fix("install a command that embeds them: cargo install --locked --path crates/bootcamp"))
}
