//! Reports as data: for `--json`, and saved to compare two environments.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::Read,
    path::Path,
};

use causes::{Failure, Result};
use serde::{Deserialize, Serialize};
use toolkits::Env;

use crate::{Library, Report, report::listed};

const VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 64 << 20;
/// The variables that explain most differences.
const VARIABLES: [&str; 3] = ["LD_LIBRARY_PATH", "LD_PRELOAD", "LOADEDMODULES"];

/// One file's report and findings, ready to serialise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    file: String,
    libraries: Vec<LibrarySummary>,
    gpu_archs: Vec<String>,
    findings: Vec<Finding>,
    notes: Vec<String>,
    error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct LibrarySummary {
    name: String,
    path: Option<String>,
    found_by: Option<String>,
    real_path: Option<String>,
    size: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Finding {
    cause: String,
    message: String,
    evidence: Vec<String>,
    fixes: Vec<String>,
}

/// The summaries of some files, and the environment in which they were made.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    host: String,
    variables: BTreeMap<String, String>,
    files: Vec<Summary>,
}

impl Summary {
    /// The summary of a file that could be inspected.
    pub fn new(report: &Report, findings: &[Failure]) -> Self {
        let finding = |failure: &Failure| Finding {
            cause: failure.cause().map_or("", |cause| cause.id()).into(),
            message: failure.what().into(),
            evidence: failure.details().iter().flat_map(|d| d.lines()).map(String::from).collect(),
            fixes: failure.fixes().into_iter().map(String::from).collect(),
        };
        Self {
            file: text(report.file()),
            libraries: report.libraries().iter().map(LibrarySummary::new).collect(),
            gpu_archs: report.gpu_archs(),
            findings: findings.iter().map(finding).collect(),
            notes: report.notes.clone(),
            error: report.damage().map(|damage| damage.what().into()),
        }
    }

    /// The summary of a file that could not.
    pub fn of_error(file: &Path, error: &Failure) -> Self {
        Self { file: text(file), error: Some(error.what().into()), ..Self::default() }
    }

    /// What can be compared, by subject.
    fn facts(&self) -> BTreeMap<String, String> {
        let mut facts: BTreeMap<_, _> =
            self.libraries.iter().rev().map(|l| (l.name.clone(), l.place())).collect();
        let causes: BTreeSet<_> = self.findings.iter().map(|finding| &finding.cause).collect();
        let others = [
            ("GPU code", listed(&self.gpu_archs)),
            ("findings", listed(causes)),
            ("error", listed(&self.error)),
        ];
        facts.extend(
            others
                .into_iter()
                .filter(|(_, fact)| !fact.is_empty())
                .map(|(subject, fact)| (subject.into(), fact)),
        );
        facts
    }
}

impl LibrarySummary {
    fn new(library: &Library) -> Self {
        Self {
            name: library.name().into(),
            path: library.path().map(text),
            found_by: library.found_by().map(|rule| rule.name().into()),
            real_path: library.real_path().as_deref().map(text),
            size: library.elf().map(|elf| elf.size),
        }
    }

    /// The real path and the size tell two releases apart where both nodes have an `/opt/rocm`.
    fn place(&self) -> String {
        let (Some(path), Some(rule), Some(size)) = (&self.path, &self.found_by, self.size) else {
            return "not found".into();
        };
        match self.real_path.as_ref().filter(|&real| real != path) {
            Some(real) => format!("{path} -> {real} ({rule}, {size} bytes)"),
            None => format!("{path} ({rule}, {size} bytes)"),
        }
    }
}

impl Snapshot {
    /// A snapshot of `files` as they are on this host, in `env`.
    pub fn new(env: &Env, files: Vec<Summary>) -> Self {
        let variable = |name: &str| Some((name.into(), env.raw(name)?.to_string_lossy().into()));
        let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
        Self {
            version: VERSION,
            host: host.trim().into(),
            variables: VARIABLES.into_iter().filter_map(variable).collect(),
            files,
        }
    }

    /// The host on which it was taken.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// Its summaries.
    pub fn files(&self) -> &[Summary] {
        &self.files
    }

    /// Writes it. A file that is there is replaced only if it, too, is JSON.
    pub fn save(&self, path: &Path) -> Result {
        let cannot =
            |why: String| Failure::usage(format!("cannot save to {}: {why}", path.display()));
        // `--save a.out b.out` is an easy slip.
        let mut first = [b'{'];
        if path.is_file()
            && File::open(path).and_then(|mut file| file.read(&mut first)).is_ok()
            && first != *b"{"
        {
            return Err(cannot("it holds something else".into())
                .fix("name a new file, as in --save login.json"));
        }
        let json = serde_json::to_string_pretty(self).map_err(|error| cannot(error.to_string()))?;
        fs::write(path, json + "\n").map_err(|error| {
            cannot(error.to_string()).fix("name a file in a folder that you can write to")
        })
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let cannot = |why: &dyn std::fmt::Display| {
            Failure::usage(format!("cannot compare against {}: {why}", path.display()))
                .fix("write that file with --save, in the other environment")
        };
        let mut json = String::new();
        let read =
            File::open(path).and_then(|file| file.take(SIZE_LIMIT).read_to_string(&mut json));
        if read.map_err(|error| cannot(&error))? as u64 == SIZE_LIMIT {
            return Err(cannot(&"it is past the limit of 64 MiB"));
        }
        let malformed = |error| cannot(&format!("it is not as --save wrote it ({error})"));
        match serde_json::from_str(&json).map_err(malformed)? {
            Versioned { version: VERSION } => serde_json::from_str(&json).map_err(malformed),
            Versioned { version } => Err(cannot(&format!(
                "it is in format {version}, and this program reads format {VERSION}"
            ))),
        }
    }

    /// How the variables that steer the loader differ from those of `earlier`.
    pub fn variable_changes(&self, earlier: &Self) -> Vec<Change> {
        changes(&earlier.variables, &self.variables)
    }

    /// How the file of `now` differs from its record here, if there is one.
    pub fn file_changes(&self, now: &Summary) -> Option<Vec<Change>> {
        // A job often reaches the same program by another path.
        let is_namesake =
            |file: &&Summary| Path::new(&file.file).file_name() == Path::new(&now.file).file_name();
        let namesakes: Vec<_> = self.files.iter().filter(is_namesake).collect();
        let earlier = match namesakes[..] {
            [only] => only,
            _ => namesakes.into_iter().find(|file| file.file == now.file)?,
        };
        Some(changes(&earlier.facts(), &now.facts()))
    }
}

/// One thing that differs between two snapshots.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// A library's or a variable's name, `GPU code`, `findings` or `error`.
    pub subject: String,
    /// What it was, if it was there.
    pub before: Option<String>,
    /// What it is, if it is there.
    pub after: Option<String>,
}

fn changes(before: &BTreeMap<String, String>, after: &BTreeMap<String, String>) -> Vec<Change> {
    let subjects: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let all = subjects.into_iter().map(|subject| Change {
        subject: subject.clone(),
        before: before.get(subject).cloned(),
        after: after.get(subject).cloned(),
    });
    all.filter(|change| change.before != change.after).collect()
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into()
}
