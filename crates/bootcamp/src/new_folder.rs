//! Fills a new or empty folder, for `init` and `new`. Nothing is ever overwritten.

use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Component, Path, PathBuf},
};

use causes::{Failure, Result};
use contents::File;

/// A folder that the user named, and that is empty or does not exist yet.
pub(crate) struct NewFolder {
    /// As the user typed it.
    typed: PathBuf,
    /// With symbolic links and `..` resolved.
    pub(crate) absolute: PathBuf,
}

impl NewFolder {
    /// Refuses a folder that cannot be used. It creates nothing.
    pub(crate) fn check(dir: &Path) -> Result<Self> {
        let absolute = resolve(dir).map_err(|error| unwritable(dir, error))?;
        if absolute.exists() {
            let entries = fs::read_dir(&absolute).map_err(|error| unwritable(dir, error))?;
            // A folder with only `.git` is a repository that was just made for these files.
            let mut names = entries.flatten().map(|entry| entry.file_name());
            if let Some(name) = names.find(|name| name != ".git") {
                return Err(Failure::usage(format!("{} already holds {name:?}", dir.display()))
                    .fix("name a new or empty folder"));
            }
        }
        if would_join_the_course(&absolute) {
            let what = format!("Cargo would take {} for one of the course's crates", dir.display());
            return Err(Failure::usage(what)
                .detail(
                    "the course's workspace includes step* and crates/*, and would stop building",
                )
                .fix("choose another name, or a folder outside the course"));
        }
        Ok(Self { typed: dir.into(), absolute })
    }

    /// Writes all of `files` or none, so that a failed attempt can be repeated.
    pub(crate) fn fill(&self, files: &[File]) -> Result {
        let mut created = Vec::new();
        let result = files.iter().try_for_each(|file| self.write(file, &mut created));
        result.map_err(|error| {
            for path in created.iter().rev() {
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
            unwritable(&self.typed, error)
        })
    }

    /// Adds each folder and file that it makes to `created`, outermost first.
    fn write(&self, file: &File, created: &mut Vec<PathBuf>) -> io::Result<()> {
        let path = self.absolute.join(&file.path);
        let missing: Vec<&Path> = path.ancestors().skip(1).take_while(|up| !up.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            created.push(folder.into());
        }
        let mode = if file.executable { 0o777 } else { 0o666 };
        let mut output = OpenOptions::new().write(true).create_new(true).mode(mode).open(&path)?;
        created.push(path);
        output.write_all(&file.bytes)
    }
}

/// Like `fs::canonicalize`, for a path whose last components may not exist yet.
fn resolve(dir: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(dir)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}

/// Whether `dir` is, or is inside, a folder with no package that the course's `members` match.
fn would_join_the_course(dir: &Path) -> bool {
    let is_course = |folder: &Path| folder.join("crates/bootcamp/Cargo.toml").is_file();
    dir.ancestors().take_while(|folder| !folder.join("Cargo.toml").is_file()).any(|folder| {
        let Some(parent) = folder.parent() else { return false };
        let is_step = files::name_of(folder).starts_with("step") && is_course(parent);
        is_step || parent.ends_with("crates") && parent.parent().is_some_and(is_course)
    })
}

fn unwritable(dir: &Path, error: io::Error) -> Failure {
    Failure::usage(format!("cannot write in {}: {error}", dir.display()))
        .fix("name a new or empty folder that you may write in, on a disk with room")
}
