//! Builds a preloaded library on its first use, once for each MPI.

use std::{
    ffi::OsString,
    fs::{self, File},
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};

use super::LoadedMpi;
use crate::{
    Course, Setting,
    answer_cache::file_key,
    build::{run_tool, stable_hash},
    cache,
    command_line::{CommandLine, as_typed, with_path},
};

/// The name of the folder for these libraries: in a target folder, in a pack and in the cache.
const FOLDER: &str = "preload";

/// A C library to preload. It needs an MPI's headers, and links no MPI.
#[derive(Clone, Debug)]
pub struct PreloadLibrary {
    /// Its file's name.
    pub name: &'static str,
    /// Each source file's relative path, and its text.
    pub sources: Vec<(&'static str, &'static str)>,
    /// The compiler's arguments, given the sources' folder, the output, and whether there is an MPI.
    pub compiler_arguments: fn(&Path, &Path, bool) -> Vec<OsString>,
}

impl PreloadLibrary {
    /// The library for `mpi`, which is built unless a pack or an earlier run has it.
    ///
    /// It lies where a cluster's compute nodes see it. A dry run only reports the command.
    pub fn build(&self, setting: &Setting, mpi: Option<&LoadedMpi>) -> Result<PathBuf> {
        let course = Course::find(&setting.env).ok();
        if let Some(Course::Packed(pack)) = &course {
            let packed = self.path_in_pack(pack, mpi);
            if packed.is_file() {
                return Ok(packed);
            }
        }
        // The key changes when that MPI is upgraded in place.
        let mpi_key = mpi.and_then(|mpi| file_key(mpi.file.as_ref()?)).unwrap_or_default();
        let variant = format!("{}-{:08x}", self.variant(mpi), stable_hash(mpi_key));
        let of_course = match course {
            Some(Course::Checkout { target, .. }) => Some(target),
            _ => None,
        };
        let here = std::path::absolute("bootcamp-build").ok();
        let parents = [of_course, cache::folder(&setting.env), here].into_iter().flatten();
        let folders: Vec<PathBuf> =
            parents.map(|parent| parent.join(FOLDER).join(&variant)).collect();

        let mut libraries = folders.iter().map(|folder| folder.join(self.name));
        if let Some(built) = libraries.find(|library| library.is_file()) {
            return Ok(built);
        }
        let is_usable = |folder: &&PathBuf| files::check_writable(folder).is_ok();
        let folder = folders.iter().find(is_usable).ok_or_else(|| {
            Failure::unavailable("found no folder in which to build the recording library")
                .fix("set BOOTCAMP_CACHE to one that you and the compute nodes can write in")
        })?;
        self.compile(setting, mpi, folder)
    }

    /// A pack goes to a machine with another installation, so only the binary interface counts.
    pub(crate) fn path_in_pack(&self, pack: &Path, mpi: Option<&LoadedMpi>) -> PathBuf {
        pack.join(FOLDER).join(self.variant(mpi)).join(self.name)
    }

    /// Such as `openmpi-1a2b3c4d`. The hash is that of the sources and of how they are compiled.
    fn variant(&self, mpi: Option<&LoadedMpi>) -> String {
        let arguments = (self.compiler_arguments)(".".as_ref(), self.name.as_ref(), mpi.is_some());
        let mut text: OsString = arguments.join(" ".as_ref());
        self.sources.iter().for_each(|(_, source)| text.push(source));
        text.push(std::env::consts::ARCH);
        format!("{}-{:08x}", mpi.map_or("no-mpi", LoadedMpi::interface), stable_hash(text))
    }

    fn compile(
        &self,
        setting: &Setting,
        mpi: Option<&LoadedMpi>,
        folder: &Path,
    ) -> Result<PathBuf> {
        let library = folder.join(self.name);
        let tools =
            || Ok((compiler(setting)?, mpi.map(|mpi| mpi.include_dir(setting)).transpose()?));
        let (compiler, include_dir) = match tools() {
            Err::<_, Failure>(failure) if setting.request.dry_run => {
                setting.note(format_args!("A real run would stop here: {}", failure.what()));
                return Ok(library);
            }
            tools => tools?,
        };
        let for_mpi = mpi.map_or("a program with no MPI".into(), |mpi| mpi.kind.to_string());
        setting.note(format_args!(
            "Building the recording library for {for_mpi}, as this is its first use."
        ));
        let compile_to = |output: &Path| {
            let mut command = CommandLine::new([compiler]);
            command.args(include_dir.iter().map(|dir| with_path("-I", dir)));
            command.args((self.compiler_arguments)(".".as_ref(), output, mpi.is_some()));
            command.folder = Some(as_typed(folder));
            run_tool(setting, &command, "the recording library")
        };
        if setting.request.dry_run {
            return compile_to(self.name.as_ref()).map(|()| library);
        }

        let cannot_write = format!("cannot write in {}", folder.display());
        fs::create_dir_all(folder).context(&cannot_write)?;
        // The lock only saves work, and some network file systems have none.
        let _lock = File::create(folder.join("lock")).inspect(|file| drop(file.lock()));
        if library.is_file() {
            return Ok(library);
        }
        for (path, text) in &self.sources {
            files::write(&folder.join(path), text)?;
        }
        // Another job may be loading the library, or building it too, so it appears by a rename.
        let partial = tempfile::tempdir_in(folder).context(&cannot_write)?;
        let output = Path::new(&files::name_of(partial.path())).join(self.name);
        compile_to(&output)?;
        fs::rename(folder.join(output), &library).context(&cannot_write)?;
        Ok(library)
    }
}

/// Cray's `cc` comes last, as it links MPI and tunes the code for one kind of node.
fn compiler(setting: &Setting) -> Result<&'static str> {
    let is_cray = setting.env.get("CRAYPE_VERSION").is_some();
    let names = if is_cray { ["gcc", "clang", "cc"] } else { ["cc", "gcc", "clang"] };
    names.into_iter().find(|name| setting.env.which(name).is_some()).ok_or_else(|| {
        Failure::unavailable("there is no C compiler to build the recording library with")
            .fix("install gcc, or load its module")
            .fix("on a machine that has one, pack the program with dist, which adds the library")
    })
}
