use std::{collections::HashMap, ffi::OsString, fs, os::unix::fs::MetadataExt, path::Path, rc::Rc};

use crate::elf::{Defect, Elf};

/// Reads each file once, however many programs load it and under whatever names.
///
/// So two paths are the same file exactly when they give the same `Rc`.
#[derive(Default)]
pub(crate) struct Files {
    by_path: HashMap<OsString, Result<Rc<Elf>, Defect>>,
    by_inode: HashMap<(u64, u64), Rc<Elf>>,
    is_folder: HashMap<OsString, bool>,
}

impl Files {
    pub(crate) fn open(&mut self, path: &Path) -> Result<Rc<Elf>, Defect> {
        if let Some(known) = self.by_path.get(path.as_os_str()) {
            return known.clone();
        }
        let result = self.read(path);
        self.by_path.insert(path.into(), result.clone());
        result
    }

    pub(super) fn is_folder(&mut self, path: &Path) -> bool {
        let known = self.is_folder.entry(path.into());
        *known.or_insert_with(|| path.as_os_str().is_empty() || path.is_dir())
    }

    fn read(&mut self, path: &Path) -> Result<Rc<Elf>, Defect> {
        // Asked first, since opening a pipe would wait for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(if metadata.is_dir() { Defect::Folder } else { Defect::Special });
        }
        let inode = (metadata.dev(), metadata.ino());
        if let Some(known) = self.by_inode.get(&inode) {
            return Ok(known.clone());
        }
        let elf = Rc::new(Elf::read(path)?);
        self.by_inode.insert(inode, elf.clone());
        Ok(elf)
    }
}
