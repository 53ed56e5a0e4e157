//! The order in which the loader finds a process's libraries.

use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    fs, iter,
    ops::ControlFlow,
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::{self, Path, PathBuf},
    rc::Rc,
};

use toolkits::Env;

use super::{
    Files, System,
    search::{Search, Step},
    search_path,
};
use crate::{
    Library, Rule,
    elf::Processor,
    report::{Found, Miss},
};

/// Follows the needs of `program` breadth first, as the loader does. The result starts with it.
/// The second list holds the preloads that the loader would skip.
pub(crate) fn load(
    program: Found,
    system: &System,
    env: &Env,
    files: &mut Files,
) -> (Vec<Library>, Vec<OsString>) {
    // The kernel tells a program its real path. A library keeps the path that it was opened by.
    let path = match program.elf.is_program {
        true => fs::canonicalize(&program.path).unwrap_or_else(|_| program.path.clone()),
        false => program.path.clone(),
    };
    let origin = origin_of(&path);
    let library_path = env.raw("LD_LIBRARY_PATH").unwrap_or_default();
    let mut process = Process {
        library_path: search_path::folders(library_path, b":;", &origin, &system.layout),
        processor: program.elf.processor,
        system,
        files,
        libraries: Vec::new(),
        searchers: Vec::new(),
        loaded: HashMap::new(),
    };
    process.add(program.path.clone().into(), 0, Ok(program), origin);

    let mut preloads = env.raw("LD_PRELOAD").unwrap_or_default().to_owned();
    preloads.push(" ");
    preloads.push(OsString::from_vec(fs::read("/etc/ld.so.preload").unwrap_or_default()));
    let skipped = search_path::split(&preloads, b": \t\n")
        .filter(|name| !name.is_empty() && !process.preload(name))
        .map(OsString::from)
        .collect();

    let mut next = 0;
    while let Some(library) = process.libraries.get(next) {
        if let Some(elf) = library.elf().cloned() {
            for need in &elf.dynamic.needed {
                process.require(&need.name, next, need.is_optional);
            }
        }
        next += 1;
    }
    (process.libraries, skipped)
}

struct Process<'a> {
    system: &'a System,
    files: &'a mut Files,
    processor: Processor,
    library_path: Vec<PathBuf>,
    libraries: Vec<Library>,
    /// One for each of `libraries`.
    searchers: Vec<Searcher>,
    /// Every name that a loaded library answers to.
    loaded: HashMap<OsString, usize>,
}

/// What a file brings to the search for its own needs.
struct Searcher {
    origin: PathBuf,
    rpath: Vec<PathBuf>,
    runpath: Option<Vec<PathBuf>>,
    shuns_default_folders: bool,
}

impl Process<'_> {
    fn preload(&mut self, name: &OsStr) -> bool {
        let index = self.libraries.len();
        let is_loaded = self.require(name, 0, true);
        if let Some(Ok(found)) = self.libraries.get_mut(index).map(|library| &mut library.outcome) {
            found.rule = Rule::Preload;
        }
        is_loaded
    }

    /// Loads `name` for the library at index `by`, and says whether it is now there.
    fn require(&mut self, name: &OsStr, by: usize, is_optional: bool) -> bool {
        let name = search_path::expand(name, &self.searchers[by].origin, &self.system.layout);
        if let Some(&index) = self.loaded.get(&name) {
            self.libraries[index].answer_to(name);
            return true;
        }
        match self.search(&name, by) {
            Ok(found) => {
                let is_same = |library: &Library| {
                    library.elf().is_some_and(|elf| Rc::ptr_eq(elf, &found.elf))
                };
                if let Some(index) = self.libraries.iter().position(is_same) {
                    self.loaded.insert(name.clone(), index);
                    self.libraries[index].answer_to(name);
                } else {
                    let origin = origin_of(&found.path);
                    self.add(name, by, Ok(found), origin);
                }
                true
            }
            Err(miss) => {
                // A miss is not remembered: another file's RUNPATH may yet find the name.
                if !is_optional && !self.libraries.iter().any(|library| library.name == name) {
                    self.add(name, by, Err(miss), PathBuf::new());
                }
                false
            }
        }
    }

    fn add(
        &mut self,
        name: OsString,
        needed_by: usize,
        outcome: Result<Found, Box<Miss>>,
        origin: PathBuf,
    ) {
        let dynamic = outcome.as_ref().ok().map(|found| &found.elf.dynamic);
        let folders =
            |list: &OsString| search_path::folders(list, b":", &origin, &self.system.layout);
        self.searchers.push(Searcher {
            rpath: dynamic.and_then(|d| d.rpath.as_ref()).map(folders).unwrap_or_default(),
            runpath: dynamic.and_then(|d| d.runpath.as_ref()).map(folders),
            shuns_default_folders: dynamic.is_some_and(|d| d.shuns_default_folders),
            origin,
        });
        if let Some(dynamic) = dynamic {
            let index = self.libraries.len();
            // Nothing asked for the first file by name, so it answers only to its soname.
            for name in dynamic.soname.iter().chain((index > 0).then_some(&name)) {
                self.loaded.entry(name.clone()).or_insert(index);
            }
        }
        self.libraries.push(Library::new(name, needed_by, outcome));
    }

    fn search(&mut self, name: &OsStr, by: usize) -> Result<Found, Box<Miss>> {
        let mut search = Search::new(name, self.processor, self.system);
        match self.try_each_rule(&mut search, name, by) {
            ControlFlow::Break(Some(found)) => Ok(found),
            _ => Err(search.miss.into()),
        }
    }

    /// The loader's rules, in its order. `?` leaves as soon as one settles the search.
    fn try_each_rule(&mut self, search: &mut Search, name: &OsStr, by: usize) -> Step {
        let (system, files, searcher) = (self.system, &mut *self.files, &self.searchers[by]);
        // The loader is in memory before anything else.
        if Some(name) == system.loader.file_name() {
            return search.file(files, system.loader.into(), Rule::Interpreter);
        }
        if name.as_bytes().contains(&b'/') {
            return search.file(files, name.into(), Rule::Path);
        }

        if searcher.runpath.is_none() {
            // An RPATH is inherited from whoever loaded this file, and so on up to the program.
            let loader_of = |&at: &usize| (at > 0).then(|| self.libraries[at].needed_by);
            for owner in iter::successors(Some(by), loader_of) {
                search.folders(files, &self.searchers[owner].rpath, Rule::Rpath)?;
            }
        }
        search.folders(files, &self.library_path, Rule::LibraryPath)?;
        if let Some(runpath) = &searcher.runpath {
            search.folders(files, runpath, Rule::Runpath)?;
        }
        let defaults = &system.layout.default_folders;
        if searcher.shuns_default_folders {
            return search.cache(files, defaults);
        }
        search.cache(files, &[])?;
        search.folders(files, defaults, Rule::Default)
    }
}

fn origin_of(file: &Path) -> PathBuf {
    let mut origin = path::absolute(file).unwrap_or_else(|_| file.into());
    origin.pop();
    origin
}
