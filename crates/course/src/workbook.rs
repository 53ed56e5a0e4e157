//! The learner's working copies, in `work/`: a folder for each exercise, and a Cargo workspace over them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::Result;

use crate::{Answer, Catalog, Exercise, files, manifests};

/// Where a learner works.
pub struct Workbook {
    folder: PathBuf,
}

impl Workbook {
    /// Opens `work/`, and adds each file that it lacks. No file that is there is replaced, but for
    /// the workspace's own manifest.
    pub fn open(catalog: &Catalog) -> Result<Self> {
        let workbook = Self { folder: catalog.root.join("work") };
        for exercise in &catalog.exercises {
            for (path, bytes) in workbook.fresh_files(catalog, exercise)? {
                if fs::symlink_metadata(&path).is_err() {
                    files::write(&path, bytes)?;
                }
            }
        }
        workbook.write_workspace(catalog)?;
        Ok(workbook)
    }

    /// The folder of an exercise's working copy.
    pub fn folder_of(&self, exercise: &Exercise) -> PathBuf {
        self.folder.join(&exercise.name)
    }

    /// What the learner has saved.
    pub fn answer(&self, exercise: &Exercise) -> Result<Answer> {
        Answer::read(exercise, &self.folder_of(exercise))
    }

    fn fresh_files(
        &self,
        catalog: &Catalog,
        exercise: &Exercise,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let folder = self.folder_of(exercise);
        let mut fresh = vec![(
            folder.join("task.md"),
            format!("# {}\n\n{}\n", exercise.title, exercise.task).into_bytes(),
        )];
        for source in [exercise.starter(), exercise.given()] {
            for file in files::below(&source)? {
                fresh.push((folder.join(&file), files::read(&source.join(&file))?));
            }
        }
        let manifest = manifests::package(&catalog.root, Path::new(".."), exercise)?;
        fresh.extend(manifest.map(|manifest| (folder.join("Cargo.toml"), manifest.into_bytes())));
        Ok(fresh)
    }

    fn write_workspace(&self, catalog: &Catalog) -> Result {
        let packages = catalog.exercises.iter().filter(|exercise| exercise.like.is_some());
        let members: Vec<&str> = packages.map(|exercise| exercise.name.as_str()).collect();
        if members.is_empty() {
            return Ok(());
        }
        let manifest = manifests::workspace(&catalog.root, Path::new(".."), &members, &[])?;
        let (path, lock) = (self.folder.join("Cargo.toml"), self.folder.join("Cargo.lock"));
        if fs::read_to_string(&path).ok().as_ref() != Some(&manifest) || !lock.exists() {
            files::write(&lock, files::read(&catalog.root.join("Cargo.lock"))?)?;
            files::write(&path, manifest)?;
        }
        Ok(())
    }
}
