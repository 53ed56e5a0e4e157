//! Builds a preloaded library on its first use, once for each MPI.

use std::{
    ffi::OsString,
    fs::{self, File},
    panic::resume_unwind,
    path::{Path, PathBuf},
    thread,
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
const PRODUCT: &str = "the recording library";
/// A login node has many cores, which others need too.
const MAX_PARTS: usize = 4;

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
        let mut folders = parents.map(|parent| parent.join(FOLDER).join(&variant));

        let has_it = |folder: &PathBuf| folder.join(self.name).is_file();
        let is_usable = |folder: &PathBuf| has_it(folder) || files::check_writable(folder).is_ok();
        let folder = folders.find(is_usable).ok_or_else(|| {
            Failure::unavailable("found no folder in which to build the recording library")
                .fix("set BOOTCAMP_CACHE to one that you and the compute nodes can write in")
        })?;
        if !has_it(&folder) {
            match self.compile(setting, mpi, &folder) {
                Err(failure) if setting.request.dry_run => {
                    setting.note(format_args!("A real run would stop here: {}", failure.what()));
                }
                result => result?,
            }
        }
        Ok(folder.join(self.name))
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

    fn compile(&self, setting: &Setting, mpi: Option<&LoadedMpi>, folder: &Path) -> Result {
        let mut compiler = CommandLine::new([compiler(setting)?]);
        if let Some(mpi) = mpi {
            compiler.arg(with_path("-I", &mpi.include_dir(setting)?));
        }
        compiler.folder = Some(as_typed(folder));
        let arguments =
            |output: &Path| (self.compiler_arguments)(".".as_ref(), output, mpi.is_some());
        let for_mpi = mpi.map_or("a program with no MPI".into(), |mpi| mpi.kind.to_string());
        setting.note(format_args!(
            "Building the recording library for {for_mpi}, as this is its first use."
        ));
        if setting.request.dry_run {
            compiler.args(arguments(self.name.as_ref()));
            return run_tool(setting, &compiler, PRODUCT);
        }

        let cannot_write = format!("cannot write in {}", folder.display());
        fs::create_dir_all(folder).context(&cannot_write)?;
        // The lock only saves work, and some network file systems have none.
        let _lock = File::create(folder.join("lock")).inspect(|file| drop(file.lock()));
        let library = folder.join(self.name);
        if library.is_file() {
            return Ok(());
        }
        for (path, text) in &self.sources {
            files::write(&folder.join(path), text)?;
        }
        // Another job may be loading the library, or building it too, so it appears by a rename.
        let partial = tempfile::tempdir_in(folder).context(&cannot_write)?;
        let output = Path::new(&files::name_of(partial.path())).join(self.name);
        // The usual folder for the compiler's temporary files may be full.
        compiler.set_env("TMPDIR", files::name_of(partial.path()));
        compile_in_parts(setting, &compiler, arguments, &output)?;
        fs::rename(folder.join(output), library).context(&cannot_write)
    }
}

/// Compiles a share of the sources on each core, and links the parts into `output`.
fn compile_in_parts(
    setting: &Setting,
    compiler: &CommandLine,
    arguments: impl Fn(&Path) -> Vec<OsString>,
    output: &Path,
) -> Result {
    let split = |output: &Path| -> (Vec<OsString>, Vec<OsString>) {
        arguments(output).into_iter().partition(|word| word.as_encoded_bytes().ends_with(b".c"))
    };
    let is_for_link =
        |word: &OsString| word == "-shared" || word.as_encoded_bytes().starts_with(b"-l");
    let count = thread::available_parallelism().map_or(1, usize::from).min(MAX_PARTS);
    let parts: Vec<PathBuf> =
        (0..count).map(|index| output.with_file_name(format!("part{index}.o"))).collect();
    thread::scope(|scope| {
        let start = |(index, part): (usize, &PathBuf)| {
            let (mut command, (sources, flags)) = (compiler.clone(), split(part));
            command.args(["-r", "-nostdlib"]);
            command.args(flags.into_iter().filter(|word| !is_for_link(word)));
            command.args(sources.into_iter().skip(index).step_by(count));
            scope.spawn(move || run_tool(setting, &command, PRODUCT))
        };
        let threads: Vec<_> = parts.iter().enumerate().map(start).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })?;
    let mut link = compiler.clone();
    link.args(parts);
    link.args(split(output).1);
    run_tool(setting, &link, PRODUCT)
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
