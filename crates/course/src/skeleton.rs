//! The folder of a new exercise: a skeleton, or a private variant of another.

use std::path::{Path, PathBuf};

use causes::{Failure, Result};

use crate::{
    Catalog, Exercise,
    catalog::{PRIVATE, steps},
    exercise::check_name,
    files,
};

/// A whole exercise, so that `author check` holds before the first edit and after each.
const SKELETON: [(&str, &str); 6] = [
    ("exercise.toml", include_str!("../skeleton/exercise.toml")),
    ("task.md", include_str!("../skeleton/task.md")),
    ("check.sh", include_str!("../skeleton/check.sh")),
    ("starter/answer.sh", "echo $(($1 + 2))\n"),
    ("solution/answer.sh", "echo $(($1 * 2))\n"),
    ("wrong/hard-coded/answer.sh", "echo 42\n"),
];

/// Writes a skeleton as the last exercise of `step`, and gives its folder.
pub fn new_exercise(catalog: &Catalog, name: &str, step: u8) -> Result<PathBuf> {
    let folder = catalog.root.join(free_folder(catalog, name, step)?);
    SKELETON.iter().try_for_each(|(file, text)| files::write(&folder.join(file), text))?;
    Ok(folder)
}

/// Copies `original` under another name into `private/`, which git ignores, and gives its folder.
pub fn new_variant(catalog: &Catalog, name: &str, original: &Exercise) -> Result<PathBuf> {
    let folder = catalog.root.join(PRIVATE).join(free_folder(catalog, name, original.step)?);
    let package = |name: &str| format!("name = \"{name}\"");
    for file in files::below(&original.folder)? {
        let source = original.folder.join(&file);
        let bytes = match file.ends_with("Cargo.toml") {
            true => {
                files::read_text(&source)?.replace(&package(&original.name), &package(name)).into()
            }
            false => files::read(&source)?,
        };
        files::write(&folder.join(file), bytes)?;
    }
    Ok(folder)
}

/// Such as `step1-mpi/exercises/80-NAME`.
fn free_folder(catalog: &Catalog, name: &str, step: u8) -> Result<PathBuf> {
    check_name(name)?;
    if let Ok(taken) = catalog.find(name) {
        return Err(Failure::usage(format!("{} already has that name", taken.folder.display()))
            .fix("choose another"));
    }
    let steps = steps(&catalog.root)?;
    let Some((_, step_folder)) = steps.iter().find(|(number, _)| *number == step) else {
        let last = steps.last().map_or(0, |(number, _)| *number);
        return Err(
            Failure::usage(format!("there is no step {step}")).fix(format!("give 0 to {last}"))
        );
    };
    let siblings = catalog.exercises.iter().filter(|exercise| exercise.step == step);
    let number = siblings.map(Exercise::number).max().unwrap_or(0).saturating_add(10);
    Ok(Path::new(&files::name_of(step_folder)).join("exercises").join(format!("{number}-{name}")))
}
