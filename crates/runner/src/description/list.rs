//! All the programs of a course.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};

use super::{Description, step_number};
use crate::Course;

/// The name and the `program.toml` of each program that this command was built with.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/descriptions.rs"));
const FILE: &str = "program.toml";

/// The descriptions of a course's programs.
#[derive(Debug)]
pub struct Descriptions(Vec<Description>);

impl Descriptions {
    /// Reads those in `course`. The built-in ones stand in for any that it lacks.
    pub fn read(course: Option<&Course>) -> Result<Self> {
        let built_in = |&(name, text): &(&str, &str)| {
            (name.to_owned(), (Path::new(name).join(FILE), text.to_owned()))
        };
        let mut texts: BTreeMap<String, (PathBuf, String)> =
            BUILT_IN.iter().map(built_in).collect();
        for folder in course.map_or(Ok(Vec::new()), folders)? {
            let file = folder.join(FILE);
            if file.is_file() {
                let text = files::read_text(&file)?;
                texts.insert(files::name_of(&folder), (file, text));
            }
        }
        let parsed = texts.iter().map(|(name, (file, text))| Description::parse(name, text, file));
        let mut all: Vec<Description> = parsed.collect::<Result<_>>()?;
        all.sort_by_key(|description| description.number().unwrap_or(u8::MAX));
        Ok(Self(all))
    }

    /// The steps, in order.
    pub fn steps(&self) -> impl Iterator<Item = &Description> {
        self.0.iter().filter(|description| description.number().is_some())
    }

    /// The program that `word` names: `3`, `step3` or `step3-mpi-gpu`, also as a shell completes it.
    pub fn find(&self, word: &str) -> Option<&Description> {
        let name = word.trim_start_matches("./").trim_end_matches('/').to_lowercase();
        let number: Option<u8> = name.strip_prefix("step").unwrap_or(&name).parse().ok();
        let has_number =
            |description: &Description| number.is_some() && description.number() == number;
        self.0.iter().find(|description| description.name == name || has_number(description))
    }

    /// Like [`find`](Self::find), for a program that must exist.
    pub fn get(&self, word: &str) -> Result<&Description> {
        self.find(word).ok_or_else(|| {
            let names: Vec<&str> = self.steps().map(Description::name).collect();
            Failure::usage(format!("there is no such step as {word:?}"))
                .fix(format!("name one of {}", names.join(", ")))
        })
    }
}

impl Description {
    /// Where a pack keeps this description.
    pub(crate) fn file_in_pack(&self, pack: &Path) -> PathBuf {
        pack.join("programs").join(&self.name).join(FILE)
    }
}

/// The folders of `course` that may hold a description.
fn folders(course: &Course) -> Result<Vec<PathBuf>> {
    match course {
        Course::Packed(pack) => files::entries(&pack.join("programs")),
        Course::Checkout { root, .. } => {
            let mut folders = files::entries(root)?;
            // A user's copy of a step, such as `step3-mine`, is a project and not a second step 3.
            folders.retain(|folder| {
                let name = files::name_of(folder);
                let is_copy = |step: &str| step != name && step_number(step) == step_number(&name);
                step_number(&name).is_some()
                    && !built_in_steps().any(|step| is_copy(step) && root.join(step).is_dir())
            });
            folders.extend(files::entries(&root.join("crates"))?);
            Ok(folders)
        }
    }
}

/// The names of the steps that this command was built with.
pub(crate) fn built_in_steps() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|&(name, _)| name).filter(|name| step_number(name).is_some())
}
