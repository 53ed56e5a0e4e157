//! The course's files, from which `init` and `new` write their folders and the simulator is built.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

use causes::{Context, Failure, Result};
use contents::File;
use runner::Course;
use toolkits::Env;

use crate::new_folder::NewFolder;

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

/// A copy of the embedded files in the cache, in which to build the simulator when there is no course.
pub(crate) fn in_cache(env: &Env) -> Result<Course> {
    let course = place_in_cache(env);
    let Some(course @ Course::Checkout { root, .. }) = &course else {
        return Err(Failure::unavailable("there is no folder in which to build the simulator")
            .fix("set BOOTCAMP_CACHE to a folder that you can write in"));
    };
    if !root.exists() {
        // The copy moves into place only once it is whole. Another command may get there first.
        let partial = root.with_extension(std::process::id().to_string());
        NewFolder::check(&partial)?.fill(&read()?)?;
        fs::rename(&partial, root)
            .or_else(|error| if root.exists() { fs::remove_dir_all(&partial) } else { Err(error) })
            .context(format!("cannot make {}", root.display()))?;
    }
    Ok(course.clone())
}

/// That copy, if it has been written.
pub(crate) fn written_in_cache(env: &Env) -> Option<Course> {
    place_in_cache(env)
        .filter(|course| matches!(course, Course::Checkout { root, .. } if root.exists()))
}

/// The folder is named for its contents, so a newer command never uses an older one's simulator.
fn place_in_cache(env: &Env) -> Option<Course> {
    let mut hasher = DefaultHasher::new();
    BYTES.hash(&mut hasher);
    Course::in_cache(env, &format!("{:016x}", hasher.finish()))
}
