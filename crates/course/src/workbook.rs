//! The learner's working copies, in `work/`: a folder for each exercise, and a Cargo workspace over them.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use causes::{Context, Failure, Result};
use serde_json::json;

use crate::{Answer, Catalog, Exercise, Progress, manifests};

/// A copy of the workspace's manifest as we last wrote it, which shows whether the learner edited it.
const MANIFEST_AS_WRITTEN: &str = ".Cargo.toml.written";

/// The folder `work/`, where a learner edits the exercises.
pub struct Workbook<'a> {
    catalog: &'a Catalog,
    folder: PathBuf,
    notices: Mutex<Vec<String>>,
}

impl<'a> Workbook<'a> {
    /// Opens `work/`, and adds each file that it lacks. No file of an exercise is replaced.
    pub fn open(catalog: &'a Catalog) -> Result<Self> {
        let workbook =
            Self { catalog, folder: catalog.root.join("work"), notices: Mutex::default() };
        let mut exercises = catalog.exercises.iter();
        exercises
            .try_for_each(|exercise| workbook.add_missing_files(exercise))
            .and_then(|()| workbook.write_workspace())
            .map_err(|failure| workbook.explain(failure))?;
        Ok(workbook)
    }

    /// Fails, with the cause and the fix, if `work/` is full or read-only.
    pub fn check_writable(&self) -> Result {
        files::check_writable(&self.folder).map_err(|failure| {
            failure.fix("copy the course to a folder of your own and work there")
        })
    }

    /// Returns and forgets what the learner should be told, such as that a damaged file was replaced.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.notices.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The folder of an exercise's working copy.
    pub fn folder_of(&self, exercise: &Exercise) -> PathBuf {
        self.folder.join(&exercise.name)
    }

    /// What the learner has saved.
    pub fn answer(&self, exercise: &Exercise) -> Result<Answer> {
        Answer::read(exercise, &self.folder_of(exercise))
    }

    /// The read-only files that the learner has edited. A check uses the course's copies of them.
    pub fn ignored_edits(&self, exercise: &Exercise) -> Result<Vec<PathBuf>> {
        let (given, folder) = (exercise.given(), self.folder_of(exercise));
        let differs =
            |file: &PathBuf| fs::read(given.join(file)).ok() != fs::read(folder.join(file)).ok();
        Ok(files::below(&given)?
            .into_iter()
            .filter(differs)
            .map(|file| folder.join(file))
            .collect())
    }

    /// The learner's progress.
    pub fn progress(&self) -> Result<Progress> {
        self.update(|_| ())
    }

    /// Changes the progress, and saves it.
    pub fn update(&self, change: impl FnOnce(&mut Progress)) -> Result<Progress> {
        Progress::update(&self.folder, change, |notice| self.notify(notice))
            .map_err(|failure| self.explain(failure))
    }

    /// Restores the starter. Returns the backup of the learner's files, if any had been edited.
    pub fn reset(&self, exercise: &Exercise) -> Result<Option<PathBuf>> {
        let fresh = self.original_files(exercise)?;
        let backup = self.replace(exercise, fresh).map_err(|failure| self.explain(failure))?;
        self.update(|progress| progress.forget(exercise))?;
        Ok(backup)
    }

    /// Saves an answer from another copy of the course. Returns the backup of any edits made here.
    pub fn import(&self, exercise: &Exercise, answer: &Answer) -> Result<Option<PathBuf>> {
        self.remove_untouched(exercise)?;
        let folder = self.folder_of(exercise);
        for (file, text) in answer.files() {
            files::write_if_absent(&folder.join(file), text.as_bytes())?;
        }
        self.add_missing_files(exercise)?;
        let offered = answer.files().iter().map(|(file, text)| (file.clone(), text.clone().into()));
        self.replace(exercise, offered.collect())
    }

    /// Removes the files that the learner has not edited. The next `open` writes them again.
    pub fn remove_untouched(&self, exercise: &Exercise) -> Result {
        for (file, bytes) in self.original_files(exercise)? {
            let path = self.folder_of(exercise).join(file);
            if fs::read(&path).is_ok_and(|saved| saved == bytes) {
                fs::remove_file(&path).context(format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(())
    }

    fn notify(&self, notice: String) {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).push(notice);
    }

    /// If the folder is full or read-only, that explains a failed write better than its own error.
    fn explain(&self, failure: Failure) -> Failure {
        self.check_writable().err().unwrap_or(failure)
    }

    /// A folder for backups that does not exist yet.
    fn backup_folder(&self, name: &str) -> PathBuf {
        files::unused_name(&self.folder.join(".backups").join(name))
    }

    fn replace(
        &self,
        exercise: &Exercise,
        mut changed: Vec<(PathBuf, Vec<u8>)>,
    ) -> Result<Option<PathBuf>> {
        let folder = self.folder_of(exercise);
        changed.retain(|(file, bytes)| fs::read(folder.join(file)).ok().as_ref() != Some(bytes));
        let backup = self.backup_folder(&exercise.name);
        for (file, bytes) in &changed {
            move_file(&folder.join(file), &backup.join(file))?;
            files::write(&folder.join(file), bytes)?;
        }
        Ok((!changed.is_empty()).then_some(backup))
    }

    fn add_missing_files(&self, exercise: &Exercise) -> Result {
        let folder = self.folder_of(exercise);
        let fresh = self.original_files(exercise)?;
        fresh.iter().try_for_each(|(file, bytes)| files::write_if_absent(&folder.join(file), bytes))
    }

    fn original_files(&self, exercise: &Exercise) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let task = format!("# {}\n\n{}\n", exercise.title, exercise.task);
        let mut fresh = vec![("task.md".into(), task.into_bytes())];
        for source in [exercise.starter(), exercise.given()] {
            for file in files::below(&source)? {
                let bytes = files::read(&source.join(&file))?;
                fresh.push((file, bytes));
            }
        }
        let manifest = manifests::package(&self.catalog.root, Path::new(".."), exercise)?;
        fresh.extend(manifest.map(|manifest| ("Cargo.toml".into(), manifest.into_bytes())));
        Ok(fresh)
    }

    /// Without these settings, rust-analyzer in VS Code loads only the top-level workspace.
    fn write_editor_settings(&self) -> Result {
        let stands_alone =
            |exercise: &&Exercise| exercise.like.is_none() && manifests::has_own(exercise);
        let alone = self.catalog.exercises.iter().filter(stands_alone);
        let mut projects = vec!["Cargo.toml".to_owned(), "work/Cargo.toml".to_owned()];
        projects.extend(alone.map(|exercise| format!("work/{}/Cargo.toml", exercise.name)));
        let settings = format!("{:#}\n", json!({ "rust-analyzer.linkedProjects": projects }));
        files::write_if_absent(
            &self.catalog.root.join(".vscode/settings.json"),
            settings.as_bytes(),
        )
    }

    /// Keeps `work/Cargo.toml` up to date, as it must list every Rust exercise.
    fn write_workspace(&self) -> Result {
        let root = &self.catalog.root;
        let packages = self.catalog.exercises.iter().filter(|exercise| exercise.like.is_some());
        let members: Vec<&str> = packages.map(|exercise| exercise.name.as_str()).collect();
        if members.is_empty() {
            return Ok(());
        }
        let manifest = manifests::workspace(root, Path::new(".."), &members)?;
        let path = self.folder.join("Cargo.toml");
        if fs::read(&path).is_ok_and(|saved| saved == manifest.as_bytes()) {
            return Ok(());
        }
        self.back_up_edited_workspace()?;
        files::write(&self.folder.join("Cargo.lock"), files::read(&root.join("Cargo.lock"))?)?;
        self.write_editor_settings()?;
        files::write(&self.folder.join(MANIFEST_AS_WRITTEN), &manifest)?;
        files::write(&path, manifest)
    }

    fn back_up_edited_workspace(&self) -> Result {
        let read = |name: &str| fs::read(self.folder.join(name)).ok();
        let manifest = self.folder.join("Cargo.toml");
        if !manifest.exists() || read("Cargo.toml") == read(MANIFEST_AS_WRITTEN) {
            return Ok(());
        }
        let backup = self.backup_folder("Cargo");
        for name in ["Cargo.lock", "Cargo.toml"] {
            if self.folder.join(name).exists() {
                move_file(&self.folder.join(name), &backup.join(name))?;
            }
        }
        self.notify(format!(
            "The course has rewritten {}. The previous file is in {}.",
            manifest.display(),
            backup.display()
        ));
        Ok(())
    }
}

fn move_file(from: &Path, to: &Path) -> Result {
    fs::create_dir_all(to.parent().unwrap_or(to))
        .and_then(|()| fs::rename(from, to))
        .context(format!("cannot move {} to {}", from.display(), to.display()))
}
