use std::{
    collections::{HashMap, hash_map::Entry},
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use causes::Result;
use toolkits::Env;

use crate::{
    Library, Report, Rule,
    elf::{Elf, Processor},
    loader::{self, Files, System},
    report::Found,
    whereabouts::Whereabouts,
};

/// Inspects files in one environment.
///
/// It remembers what it has read, so make a new one after files change.
pub struct Inspector {
    env: Env,
    cache_file: PathBuf,
    files: Files,
    systems: HashMap<Processor, System>,
    whereabouts: Whereabouts,
}

impl Inspector {
    /// An inspector of files that would be started in `env`.
    pub fn new(env: Env) -> Self {
        Self {
            env,
            cache_file: "/etc/ld.so.cache".into(),
            files: Files::default(),
            systems: HashMap::new(),
            whereabouts: Whereabouts::default(),
        }
    }

    /// Reads another `ld.so.cache` than the system's.
    #[must_use]
    pub fn with_cache_file(self, cache_file: PathBuf) -> Self {
        Self { cache_file, ..self }
    }

    /// Works out what `file` will load. It fails only where `file` itself cannot be judged.
    pub fn inspect(&mut self, file: &Path) -> Result<Report> {
        let elf = self.files.open(file).map_err(|defect| defect.failure(file))?;
        let itself = Found { path: file.into(), rule: Rule::Path, elf: elf.clone() };
        if elf.interpreter.is_none() && elf.dynamic.needed.is_empty() {
            let note = match elf.is_program {
                true => "it is statically linked, so it loads no libraries",
                false => "it needs no other library",
            };
            return Ok(Report {
                process: vec![Library::new(file.into(), 0, Ok(itself))],
                notes: vec![note.into()],
            });
        }

        let system = match self.systems.entry(elf.processor) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let system = System::probe(elf.processor, &self.env, &self.cache_file);
                slot.insert(system.map_err(|failure| failure.at(file.display()))?)
            }
        };
        let (mut process, skipped) = loader::load(itself, system, &self.env, &mut self.files);

        let mut notes = caveats(file, &elf, system, &self.env);
        notes.extend(skipped.iter().map(|name| {
            format!("the preload {} cannot be loaded; the loader warns and goes on", name.display())
        }));
        for library in &mut process[1..] {
            let name = library.name().into_owned();
            match &mut library.outcome {
                Ok(found) => notes.extend(
                    found
                        .elf
                        .gpu_code
                        .as_ref()
                        .err()
                        .map(|why| format!("cannot tell what GPU code {name} holds: {why}")),
                ),
                Err(miss) => {
                    miss.elsewhere = self.whereabouts.find(&name, file, &self.env);
                    miss.elsewhere.retain(|path| {
                        self.files.open(path).is_ok_and(|other| other.processor == elf.processor)
                    });
                }
            }
        }
        Ok(Report { process, notes })
    }
}

/// The ways in which a real start of this program may differ from the model.
fn caveats(file: &Path, elf: &Elf, system: &System, env: &Env) -> Vec<String> {
    const SET_ID_BITS: u32 = 0o6000;

    let mut notes = Vec::new();
    if let Some(own) = &elf.interpreter
        && own != system.loader
        && fs::canonicalize(own).is_ok_and(|own| fs::canonicalize(system.loader).ok() != Some(own))
    {
        notes.push(format!(
            "it has its own loader, {}; like ldd, this shows what the system's would do",
            own.display()
        ));
    }
    if env.get("LD_LIBRARY_PATH").or(env.get("LD_PRELOAD")).is_some()
        && fs::metadata(file).is_ok_and(|metadata| metadata.mode() & SET_ID_BITS != 0)
    {
        notes.push("it is setuid or setgid: for other users, the loader ignores LD_LIBRARY_PATH and LD_PRELOAD".into());
    }
    notes
}
