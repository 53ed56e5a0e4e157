//! A file search that records each location that it tries, for its error message.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Cause, Failure, Result};

use crate::Env;

/// A file that a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// The file.
    pub path: PathBuf,
    /// What led to it: an environment variable's name, or a phrase such as `a usual location`.
    pub by: String,
}

impl Found {
    /// The folder that holds the file.
    pub fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// The value of [`Found::by`] for a standard location such as `/usr/local/cuda`.
pub(crate) const STANDARD_LOCATION: &str = "a usual place";

/// Searches folders in order for any of `files`, and keeps the first match.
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

    /// A search for a library, in each folder where a prefix may keep libraries.
    pub(crate) fn library(env: &'a Env, name: &str) -> Self {
        let multiarch = format!("lib/{}-linux-gnu/", std::env::consts::ARCH);
        Self::new(env, &["", "lib/", "lib64/", &multiarch].map(|dir| format!("{dir}{name}")))
    }

    /// Searches `dirs`. `by` says where that list of folders came from.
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
            self.record(by, hit, format!("{} ({by})", dir.display()));
        }
        self
    }

    /// Searches the folders in an environment variable.
    pub(crate) fn env_var(mut self, name: &str) -> Self {
        let dirs = self.env.paths(name);
        if dirs.is_empty() && !self.stopped {
            self.tried.push(format!("{name}, which is not set"));
        }
        self.under(name, dirs)
    }

    /// Like [`env_var`](Self::env_var), but if the variable is set, the search ends here. A user
    /// who chose an installation must get that one or an error.
    pub(crate) fn user_choice(self, name: &str) -> Self {
        let chosen = self.env.get(name).is_some();
        let mut search = self.env_var(name);
        search.stopped |= chosen;
        search
    }

    pub(crate) fn on_path(mut self, program: &str) -> Self {
        if !self.stopped {
            self.record("PATH", self.env.which(program), format!("{program} on PATH"));
        }
        self
    }

    fn record(&mut self, by: &str, hit: Option<PathBuf>, location: String) {
        self.tried.push(location);
        self.found = hit
            .map(|path| Found { path: std::path::absolute(&path).unwrap_or(path), by: by.into() });
        self.stopped = self.found.is_some();
    }

    pub(crate) fn or_not_found(self, what: &str, cause: Cause) -> Result<Found> {
        self.found.ok_or_else(|| not_found(what, cause, &self.tried))
    }
}

pub(crate) fn not_found(what: &str, cause: Cause, tried: &[String]) -> Failure {
    let failure = Failure::unavailable(format!("found no {what}")).because(cause);
    tried.iter().fold(failure, |failure, location| failure.detail(format!("tried {location}")))
}

/// The entries of `parent` whose names start with `prefix`, sorted by version, newest first.
pub(crate) fn newest_first(parent: impl AsRef<Path>, prefix: &str) -> Vec<PathBuf> {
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
pub(crate) fn macro_value<'t>(header: &'t str, name: &str) -> Option<&'t str> {
    header.lines().find_map(|line| {
        let mut tokens = line.trim_start().strip_prefix('#')?.split_whitespace();
        (tokens.next()? == "define" && tokens.next()? == name)
            .then(|| tokens.next().unwrap_or_default().trim_matches('"'))
    })
}

/// Joins the values of several `#define`s with dots, as in `MAJOR.MINOR.PATCH`.
pub(crate) fn version_from_macros(header: &str, names: &[&str]) -> Option<String> {
    let parts: Option<Vec<&str>> = names.iter().map(|name| macro_value(header, name)).collect();
    Some(parts?.join("."))
}
