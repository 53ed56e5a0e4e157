//! One compiler's attempts at the programs in `probes/`, in a folder of their own.

use std::fs;

use causes::{Context, Result};
use tempfile::TempDir;
use toolkits::{Env, output_within};

use super::discovery::{Compiler, Language};

/// What came of an attempt, or the compiler's first error.
pub(super) type Outcome<T> = std::result::Result<T, String>;

/// A compiler gets this many times as long as a driver: some wait for a licence server.
const PATIENCE_FACTOR: u32 = 4;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Hello,
    Mpi,
    /// A call to the runtime whose names start so.
    Runtime(&'static str),
    Kernel,
}

pub(super) struct Trials<'a> {
    env: &'a Env,
    compiler: &'a Compiler,
    folder: TempDir,
}

impl<'a> Trials<'a> {
    pub(super) fn new(env: &'a Env, compiler: &'a Compiler) -> Result<Self> {
        let folder = TempDir::new().context("cannot make a folder under TMPDIR")?;
        Ok(Self { env, compiler, folder })
    }

    pub(super) fn compile(&self, source: Source, flags: &str) -> Outcome<()> {
        self.link(source, &format!("{flags} -c")).map(drop)
    }

    /// Gives the bytes of the file that was made.
    pub(super) fn link(&self, source: Source, flags: &str) -> Outcome<Vec<u8>> {
        let language = self.compiler.language;
        let (file, made) =
            (format!("probe.{}", language.extension()), self.folder.path().join("made"));
        fs::write(self.folder.path().join(&file), source.text(language))
            .map_err(|error| format!("cannot write {file}: {error}"))?;

        let mut command = self.env.command(&self.compiler.path);
        command.current_dir(&self.folder).env("LC_ALL", "C");
        command.args(flags.split_whitespace()).args([&file, "-o", "made"]);
        let output = output_within(&mut command, self.env.patience() * PATIENCE_FACTOR)
            .map_err(|error| error.to_string())?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let is_error =
                |line: &&str| line.to_lowercase().contains("error") || line.contains("undefined");
            let first = said
                .lines()
                .find(is_error)
                .or(said.lines().find(|line| line.contains(char::is_alphabetic)));
            return Err(first.map_or(output.status.to_string(), |line| line.trim().into()));
        }
        // Removed, so that the next attempt cannot pass on this one's work.
        let bytes = fs::read(&made).and_then(|bytes| fs::remove_file(&made).map(|()| bytes));
        bytes.map_err(|error| format!("it succeeded, and made no file: {error}"))
    }
}

impl Source {
    fn text(self, language: Language) -> String {
        match (self, language == Language::Fortran) {
            (Self::Hello, false) => include_str!("probes/hello.c").into(),
            (Self::Hello, true) => include_str!("probes/hello.f90").into(),
            (Self::Mpi, false) => include_str!("probes/mpi.c").into(),
            (Self::Mpi, true) => include_str!("probes/mpi.f90").into(),
            (Self::Runtime(api), false) => include_str!("probes/runtime.c").replace("API", api),
            (Self::Runtime(api), true) => include_str!("probes/runtime.f90").replace("API", api),
            (Self::Kernel, _) => include_str!("probes/kernel.cpp").into(),
        }
    }
}
