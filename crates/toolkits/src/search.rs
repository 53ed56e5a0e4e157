//! A search that remembers where it looked, so that its failure can say so.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Cause, Failure, Result};

use crate::Env;

/// A file, and the rule that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// The file.
    pub path: PathBuf,
    /// A variable's name, or words such as `a usual place`.
    pub by: String,
}

impl Found {
    /// The folder that holds the file.
    pub fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

pub(crate) const USUAL: &str = "a usual place";

/// Looks for one of `files` below one folder after another, and keeps the first hit.
pub(crate) struct Search<'a> {
    env: &'a Env,
    files: Vec<String>,
    tried: Vec<String>,
    found: Option<Found>,
    stopped: bool,
}

impl<'a> Search<'a> {
    pub(crate) fn new(env: &'a Env, files: &[impl ToString]) -> Self {
        let files = files.iter().map(ToString::to_string).collect();
        Self { env, files, tried: Vec::new(), found: None, stopped: false }
    }

    /// A library's link-time name, in the folders where a prefix may keep it.
    pub(crate) fn library(env: &'a Env, name: &str) -> Self {
        let multiarch = format!("lib/{}-linux-gnu/", std::env::consts::ARCH);
        Self::new(env, &["", "lib/", "lib64/", &multiarch].map(|dir| format!("{dir}{name}")))
    }

    pub(crate) fn under(
        mut self,
        by: &str,
        dirs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Self {
        for dir in dirs {
            if self.stopped {
                break;
            }
            let dir = dir.as_ref();
            let hit = self.files.iter().map(|file| dir.join(file)).find(|path| path.is_file());
            self.settle(by, hit, format!("{} ({by})", dir.display()));
        }
        self
    }

    /// The folders in a variable.
    pub(crate) fn variable(mut self, name: &str) -> Self {
        let dirs = self.env.paths(name);
        if dirs.is_empty() && !self.stopped {
            self.tried.push(format!("{name}, which is not set"));
        }
        self.under(name, dirs)
    }

    /// A variable by which the user chose. If it is wrong, no other install stands in for it.
    pub(crate) fn choice(self, name: &str) -> Self {
        let chosen = self.env.get(name).is_some();
        let mut search = self.variable(name);
        search.stopped |= chosen;
        search
    }

    pub(crate) fn on_path(mut self, program: &str) -> Self {
        if !self.stopped {
            self.settle("PATH", self.env.which(program), format!("{program} on PATH"));
        }
        self
    }

    fn settle(&mut self, by: &str, hit: Option<PathBuf>, place: String) {
        self.tried.push(place);
        self.found = hit
            .map(|path| Found { path: std::path::absolute(&path).unwrap_or(path), by: by.into() });
        self.stopped = self.found.is_some();
    }

    pub(crate) fn or_fail(self, what: &str, cause: Cause) -> Result<Found> {
        self.found.ok_or_else(|| not_found(what, cause, &self.tried))
    }
}

pub(crate) fn not_found(what: &str, cause: Cause, tried: &[String]) -> Failure {
    let failure = Failure::unavailable(format!("found no {what}")).because(cause);
    tried.iter().fold(failure, |failure, place| failure.detail(format!("tried {place}")))
}

/// The entries of `parent` whose names start with `prefix`, the highest version first.
pub(crate) fn versioned(parent: impl AsRef<Path>, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect();
    paths.sort_by_key(|path| {
        let text = path.to_string_lossy();
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok());
        std::cmp::Reverse(numbers.collect::<Vec<u64>>())
    });
    paths
}

/// The value of `#define NAME value` in a header's text, without quotes.
pub(crate) fn defined<'t>(header: &'t str, name: &str) -> Option<&'t str> {
    header.lines().find_map(|line| {
        let mut words = line.trim_start().strip_prefix('#')?.split_whitespace();
        (words.next()? == "define" && words.next()? == name)
            .then(|| words.next().unwrap_or_default().trim_matches('"'))
    })
}

/// A version spread over several `#define`s, joined by dots.
pub(crate) fn defined_version(header: &str, names: &[&str]) -> Option<String> {
    let parts: Option<Vec<&str>> = names.iter().map(|name| defined(header, name)).collect();
    Some(parts?.join("."))
}
