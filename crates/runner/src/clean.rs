//! The verb `clean`: frees the disk, and removes nothing that the course did not make.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};
use toolkits::Env;

use crate::{Course, Reporter, cache};

/// The folders that the course makes in its target folder.
const OURS: &[&str] = &[
    "steps",
    "cmake",
    "command",
    "simulator",
    "practice",
    "preload",
    "checks",
    "grading",
    "book",
    "book-layout",
    "mdbook",
];

/// Removes what the course built and installed for itself. Sources and settings stay.
pub fn remove_builds(course: &Course, env: &Env, reporter: &dyn Reporter) -> Result {
    let Course::Checkout { root, target } = course else {
        return Err(Failure::usage("a packed course builds nothing, so there is nothing to clean")
            .fix("delete its folder when you are done"));
    };
    // An editor builds the learner's working copies in `work/target`.
    let mut folders: Vec<PathBuf> = vec![root.join("target"), root.join("work/target")];
    if *target != folders[0] && is_ours(target)? {
        folders.push(target.clone());
    } else if *target != folders[0] {
        reporter.note(&format!("Kept {}, as it holds files that are not ours", target.display()));
    }
    if let Some(cache) = cache::folder(env) {
        // These are the copies of the course in which an installed command built the simulator.
        let copies = files::entries(&cache.join("courses"))?;
        folders.extend(copies.iter().filter_map(|copy| cache::builds_of(env, copy)));
        folders.extend(
            ["tools", "cargo", "conda-packages", "pocl", "courses", "preload"]
                .map(|part| cache.join(part)),
        );
    }
    for folder in folders {
        match fs::remove_dir_all(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            result => {
                result.context(format!("cannot remove {}", folder.display()))?;
                reporter.note(&format!("Removed {}", folder.display()));
            }
        }
    }
    Ok(())
}

/// The user may have had a folder of this name before the course came to build in it.
fn is_ours(target: &Path) -> Result<bool> {
    // Cargo and `bootstrap` write this tag only into a folder that they create.
    if target.join("CACHEDIR.TAG").is_file() {
        return Ok(true);
    }
    let is_link_or_record = |path: &PathBuf| {
        path.is_symlink()
            || path.with_extension("").is_symlink()
            || files::name_of(path).starts_with('.')
    };
    let is_known = |path: &PathBuf| {
        let name = files::name_of(path);
        OURS.contains(&name.as_str()) || name == "bin" || name == ".rustc_info.json"
    };
    Ok(files::entries(target)?.iter().all(is_known)
        && files::entries(&target.join("bin"))?.iter().all(is_link_or_record))
}
