//! Gives each check its own copy of the built dependencies.
//!
//! Large files are linked. Copying them would take longer than the check, and most releases of
//! bubblewrap have no overlay mounts.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::symlink,
    path::Path,
};

use course::Recipe;

const MIN_LINKED_BYTES: u64 = 32 << 10;

/// Fills the folder `copy` from `built`.
pub(super) fn make(built: &Path, copy: &Path) -> io::Result<()> {
    fill(built, copy, true)
}

fn fill(built: &Path, copy: &Path, may_link: bool) -> io::Result<()> {
    for entry in fs::read_dir(built)? {
        let source = entry?.path();
        let name = files::name_of(&source);
        // Skip the empty package that built the dependencies, as another run may be rebuilding it.
        if name.replace('_', "-").starts_with(Recipe::WARM_UP) {
            continue;
        }
        let (metadata, target) = (source.metadata()?, copy.join(&name));
        if metadata.is_dir() {
            fs::create_dir(&target)?;
            // A compiler replaces a link, but a build script would write through one in its `out` folder.
            fill(&source, &target, may_link && name != "out")?;
        } else if may_link
            && metadata.len() >= MIN_LINKED_BYTES
            && (source.extension().is_some_and(|extension| extension != "d")
                || name.starts_with("build"))
        {
            symlink(&source, &target)?;
        } else {
            fs::copy(&source, &target)?;
            // Cargo uses modification times to decide what is up to date.
            File::open(&target)?.set_modified(metadata.modified()?)?;
        }
    }
    Ok(())
}
