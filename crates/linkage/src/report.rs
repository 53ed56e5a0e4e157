use std::{
    borrow::Cow,
    collections::BTreeSet,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    rc::Rc,
};

use causes::Failure;

use crate::{
    Gpus,
    catalog::Role,
    elf::{Defect, Elf},
    findings,
    gpu::Code,
};

/// What one file will load.
#[derive(Debug)]
pub struct Report {
    /// The file itself, then its libraries in the order of loading.
    pub(crate) process: Vec<Library>,
    pub(crate) notes: Vec<String>,
}

/// A library that something asked for.
#[derive(Debug)]
pub struct Library {
    pub(crate) name: OsString,
    /// Other names by which it was asked for later.
    aliases: Vec<OsString>,
    /// The index in the process of the first file to ask for it.
    pub(crate) needed_by: usize,
    pub(crate) outcome: Result<Found, Box<Miss>>,
    pub(crate) role: Option<Role>,
}

#[derive(Debug)]
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    pub(crate) rule: Rule,
    pub(crate) elf: Rc<Elf>,
}

/// The record of a search that failed.
#[derive(Debug, Default)]
pub(crate) struct Miss {
    pub(crate) looked: Vec<(Rule, Vec<PathBuf>)>,
    pub(crate) passed_over: Vec<(PathBuf, String)>,
    /// A file of the right name that the loader gives up at.
    pub(crate) refused: Option<(PathBuf, Defect)>,
    /// The library and its other versions, where the loader does not look.
    pub(crate) elsewhere: Vec<PathBuf>,
}

/// The loader's rule that found a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// `LD_PRELOAD` or `/etc/ld.so.preload` names it.
    Preload,
    /// It was asked for by a path, so there was no search.
    Path,
    /// The RPATH of the file that needs it, or of one that loaded that file.
    Rpath,
    /// `LD_LIBRARY_PATH`.
    LibraryPath,
    /// The RUNPATH of the file that needs it.
    Runpath,
    /// `/etc/ld.so.cache`.
    Cache,
    /// The folders built into the loader.
    Default,
    /// It is the loader.
    Interpreter,
}

impl Rule {
    /// The name in the tree and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Preload => "LD_PRELOAD",
            Self::Path => "path",
            Self::Rpath => "RPATH",
            Self::LibraryPath => "LD_LIBRARY_PATH",
            Self::Runpath => "RUNPATH",
            Self::Cache => "ld.so.cache",
            Self::Default => "default path",
            Self::Interpreter => "interpreter",
        }
    }
}

impl Report {
    /// The file, as it was named.
    pub fn file(&self) -> &Path {
        Path::new(&self.process[0].name)
    }

    /// Its libraries, each once, in the order of loading.
    pub fn libraries(&self) -> &[Library] {
        &self.process[1..]
    }

    /// The GPU code in the file and its libraries: `sm_90`, `compute_90` (PTX), `gfx942`.
    pub fn gpu_archs(&self) -> Vec<String> {
        let all: BTreeSet<_> = self.process.iter().flat_map(Library::gpu_code).collect();
        all.into_iter().map(Code::to_string).collect()
    }

    /// What will go wrong, each with its cause, evidence and fix.
    pub fn findings(&self, gpus: &Gpus) -> Vec<Failure> {
        findings::all(self, gpus)
    }

    /// Damage in the file that does not stop the loader, but hides the file's GPU code.
    pub fn damage(&self) -> Option<Failure> {
        let why = self.process[0].elf()?.gpu_code.as_ref().err()?;
        let what = format!("cannot tell what GPU code {} holds", self.file().display());
        Some(Failure::usage(what).detail(why).fix("build or copy it again"))
    }

    pub(crate) fn requester(&self, library: &Library) -> Cow<'_, str> {
        self.process[library.needed_by].name()
    }

    /// A line of evidence: a library, where it is, and how it came to be loaded.
    pub(crate) fn provenance(&self, library: &Library) -> String {
        let (name, requester) = (library.name(), self.requester(library));
        match &library.outcome {
            Ok(_) if std::ptr::eq(library, &self.process[0]) => {
                format!("{name} is the file itself")
            }
            Ok(Found { path, rule: Rule::Preload, .. }) => {
                format!("{} is preloaded", path.display())
            }
            Ok(Found { path, rule, .. }) => {
                format!("{requester} needs {name} => {} ({})", path.display(), rule.name())
            }
            Err(_) => format!("{requester} needs {name}, which is not found"),
        }
    }
}

impl Library {
    pub(crate) fn new(name: OsString, needed_by: usize, outcome: Result<Found, Box<Miss>>) -> Self {
        let mut library = Self { name, aliases: Vec::new(), needed_by, outcome, role: None };
        library.role = Role::of(&library.soname());
        library
    }

    /// The name by which it was first asked for, such as `libmpi.so.40`.
    pub fn name(&self) -> Cow<'_, str> {
        self.name.to_string_lossy()
    }

    /// The file that the loader takes, unless it is missing.
    pub fn path(&self) -> Option<&Path> {
        Some(&self.outcome.as_ref().ok()?.path)
    }

    /// The rule that found it, unless it is missing.
    pub fn found_by(&self) -> Option<Rule> {
        Some(self.outcome.as_ref().ok()?.rule)
    }

    /// What the library calls itself, or failing that, its file's name.
    pub(crate) fn soname(&self) -> Cow<'_, str> {
        let soname = self.elf().and_then(|elf| elf.dynamic.soname.as_ref());
        let name = Path::new(soname.unwrap_or(&self.name)).file_name();
        name.unwrap_or_default().to_string_lossy()
    }

    pub(crate) fn real_path(&self) -> Option<PathBuf> {
        fs::canonicalize(self.path()?).ok()
    }

    pub(crate) fn elf(&self) -> Option<&Rc<Elf>> {
        Some(&self.outcome.as_ref().ok()?.elf)
    }

    pub(crate) fn gpu_code(&self) -> impl Iterator<Item = &Code> {
        self.elf().into_iter().flat_map(|elf| elf.gpu_code())
    }

    pub(crate) fn answers_to(&self, name: &OsString) -> bool {
        self.name == *name || self.aliases.contains(name)
    }

    pub(crate) fn answer_to(&mut self, name: OsString) {
        if !self.answers_to(&name) {
            self.aliases.push(name);
        }
    }
}

/// Joins things into a list for a sentence.
pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}
