//! One search for one library, and the record of where it went.

use std::{
    ffi::OsStr,
    ops::ControlFlow::{self, Break, Continue},
    path::PathBuf,
};

use super::{Files, System};
use crate::{
    Rule,
    elf::{Defect, Processor},
    report::{Found, Miss},
};

/// A search ends at the library, or with `None` at a file that the loader refuses.
pub(super) type Step = ControlFlow<Option<Found>>;

pub(super) struct Search<'a> {
    name: &'a OsStr,
    processor: Processor,
    system: &'a System,
    pub(super) miss: Miss,
}

impl<'a> Search<'a> {
    pub(super) fn new(name: &'a OsStr, processor: Processor, system: &'a System) -> Self {
        Self { name, processor, system, miss: Miss::default() }
    }

    pub(super) fn folders(&mut self, files: &mut Files, folders: &[PathBuf], rule: Rule) -> Step {
        for folder in folders {
            if !files.is_folder(folder) {
                continue;
            }
            for subfolder in &self.system.layout.subfolders {
                let place = folder.join(subfolder);
                if files.is_folder(&place) {
                    self.file(files, place.join(self.name), rule)?;
                }
            }
        }
        if !folders.is_empty() {
            self.miss.looked.push((rule, folders.to_vec()));
        }
        Continue(())
    }

    /// Tries the cache's answer, unless it lies in one of the `shunned` folders.
    pub(super) fn cache(&mut self, files: &mut Files, shunned: &[PathBuf]) -> Step {
        let System { cache, layout, .. } = self.system;
        if let Some(path) = cache.find(self.name, &layout.subfolders)
            && !shunned.iter().any(|folder| path.starts_with(folder))
        {
            self.file(files, path.into(), Rule::Cache)?;
        }
        self.miss.looked.push((Rule::Cache, Vec::new()));
        Continue(())
    }

    pub(super) fn file(&mut self, files: &mut Files, path: PathBuf, rule: Rule) -> Step {
        let defect = match files.open(&path) {
            Err(Defect::Absent) => return Continue(()),
            Err(defect @ Defect::Unreadable(_)) => return self.pass_over(path, defect.to_string()),
            Ok(elf) if elf.processor != self.processor => {
                return self.pass_over(path, "is for another processor".into());
            }
            Ok(elf) if !elf.is_program => return Break(Some(Found { path, rule, elf })),
            Ok(_) => Defect::Program,
            Err(defect) => defect,
        };
        self.miss.refused = Some((path, defect));
        Break(None)
    }

    fn pass_over(&mut self, path: PathBuf, why: String) -> Step {
        self.miss.passed_over.push((path, why));
        Continue(())
    }
}
