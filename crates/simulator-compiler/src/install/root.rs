//! Writes the files of one toolkit.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use causes::{Context, Result};

use super::libraries::{Content, Linker, RUNTIME};
use crate::toolkit::{CLANG_LINK, CLANG_WRAPPER, MARKER, NOTICE};

/// What the toolkits are made from.
pub(super) struct Parts {
    /// A copy of this program and one of the runtime, on the toolkits' file system.
    pub(super) program: PathBuf,
    pub(super) runtime: PathBuf,
    /// Where the toolkits will be moved to.
    pub(super) destination: PathBuf,
    pub(super) headers: PathBuf,
    pub(super) clang: PathBuf,
    pub(super) clang_wrapper: Option<String>,
    pub(super) linker: Linker,
}

/// A toolkit's top folder. Nothing in it depends on that path or on another toolkit, so it can be moved.
pub(super) struct Root<'a> {
    path: PathBuf,
    parts: &'a Parts,
}

impl<'a> Root<'a> {
    pub(super) fn create(path: PathBuf, parts: &'a Parts) -> Result<Self> {
        let text = format!("This stand-in for {} is {NOTICE}.\n", files::name_of(&path));
        let root = Self { path, parts };
        root.write(MARKER, &text)?;
        root.symlink(CLANG_LINK, &parts.clang)?;
        if let Some(script) = &parts.clang_wrapper {
            files::write(&root.path.join(CLANG_WRAPPER), script)?;
        }
        Ok(root)
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result {
        self.make(name, |path| fs::write(path, text))
    }

    pub(super) fn symlink(&self, name: &str, target: impl AsRef<Path>) -> Result {
        self.make(name, |path| symlink(target, path))
    }

    /// Adds programs. They are hard links, as tools that follow a symbolic link would take them all
    /// for one compiler.
    pub(super) fn programs(&self, folder: &str, names: &[&str]) -> Result {
        let link = |name| {
            self.make(&format!("{folder}/{name}"), |to| fs::hard_link(&self.parts.program, to))
        };
        names.iter().try_for_each(link)
    }

    /// Copies the headers whose first path component is `wanted`.
    pub(super) fn headers(&self, folder: &str, wanted: impl Fn(&str) -> bool) -> Result {
        for header in files::below(&self.parts.headers)? {
            let name = header.display().to_string();
            if name.split('/').next().is_some_and(&wanted) {
                let from = self.parts.headers.join(&header);
                self.write(&format!("{folder}/{name}"), &files::read_text(&from)?)?;
            }
        }
        Ok(())
    }

    /// Adds the runtime. A process loads only one copy of it, as every library asks for the same name.
    pub(super) fn runtime(&self, folder: &str) -> Result {
        self.make(&format!("{folder}/{RUNTIME}"), |path| fs::hard_link(&self.parts.runtime, path))
    }

    /// Adds a library such as `libnccl.so.2`, and the link `libnccl.so` that `-lnccl` looks for.
    pub(super) fn library(
        &self,
        folder: &str,
        soname: &str,
        content: Content,
        needed: &[&str],
    ) -> Result {
        let unversioned = soname.rsplit_once('.').map_or(soname, |(name, _)| name);
        self.symlink(&format!("{folder}/{unversioned}"), soname)?;
        self.library_file(&format!("{folder}/{soname}"), Some(soname), content, needed)
    }

    pub(super) fn library_file(
        &self,
        name: &str,
        soname: Option<&str>,
        content: Content,
        needed: &[&str],
    ) -> Result {
        self.make(name, |_| Ok(()))?;
        let installed = self.parts.destination.join(files::name_of(&self.path)).join(name);
        let home = installed.parent().unwrap_or(&installed);
        self.parts.linker.link(&self.path.join(name), home, soname, content, needed)
    }

    /// Creates the folder of the file `name`, and then has `create` make the file.
    fn make(&self, name: &str, create: impl FnOnce(&Path) -> std::io::Result<()>) -> Result {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| create(&path))
            .context(format!("cannot write {}", path.display()))
    }
}
