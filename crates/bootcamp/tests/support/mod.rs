//! Runs the real command on the real course, as a user would.

#![allow(dead_code, unreachable_pub, reason = "each test file uses its own part")]

use std::{
    ffi::OsStr,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

pub const BOOTCAMP: &str = env!("CARGO_BIN_EXE_bootcamp");

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// Tests that build take turns: they share target folders, and each may relink another's binary.
#[must_use]
pub fn turn() -> File {
    let lock = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("turn")).unwrap();
    lock.lock().unwrap();
    lock
}

/// A folder at the same path in every run, so that what is built against it stays fresh.
pub fn lasting_folder(name: &str) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("bootcamp-test-{name}"));
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// A program in the course's folder, blind to the user's own settings and to all drivers but PoCL.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).env("XDG_CONFIG_HOME", "/nonexistent");
    for name in [
        "BOOTCAMP_CONFIG",
        "BOOTCAMP_COURSE",
        "BOOTCAMP_COMMAND",
        "BOOTCAMP_ARCH",
        "POCL_DEVICES",
        "OCL_ICD_FILENAMES",
    ] {
        command.env_remove(name);
    }
    command.env("OCL_ICD_VENDORS", pocl());
    command
}

pub fn pocl() -> PathBuf {
    let drivers = toolkits::opencl_drivers(&toolkits::Env::current());
    drivers
        .into_iter()
        .find(|driver| driver.ends_with("pocl.icd"))
        .expect("PoCL, which ./bootstrap test installs")
}

/// `bootcamp ARGUMENTS`.
pub fn bootcamp(arguments: &str) -> Command {
    let mut command = command(BOOTCAMP);
    command.args(arguments.split_whitespace());
    command
}

/// `bootcamp run ARGUMENTS`, on this machine's CPU whatever else it has.
pub fn laptop(arguments: &str) -> Command {
    bootcamp(&format!("run {arguments} --backend opencl --launcher local --site none"))
}

/// The course's script `name`.
pub fn script(name: &str) -> Command {
    command(root().join("scripts").join(name))
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    /// Runs to the end, which must have this exit status.
    fn ends(&mut self, status: i32) -> Ran;
}

impl Run for Command {
    #[track_caller]
    fn ends(&mut self, status: i32) -> Ran {
        let output = self.output().unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let ran = Ran {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        };
        assert_eq!(ran.status, Some(status), "{self:?}\n{}\n{}", ran.stdout, ran.stderr);
        ran
    }
}

impl Ran {
    /// Standard output has this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard error has this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    /// Neither stream has this text.
    #[track_caller]
    pub fn never(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// The path that `build` printed.
    pub fn binary(&self) -> PathBuf {
        self.stdout.trim_end().into()
    }
}

/// What `readelf -d` says of a binary: the libraries that it needs, and its rpath.
pub fn dynamic_section(binary: &Path) -> Ran {
    command("readelf").arg("-d").arg(binary).ends(0)
}

/// A pack with a shell script in place of step 1's program, to see how `run` treats a job that misbehaves.
pub fn pack_with_step1(folder: &Path, body: &str) {
    bootcamp("dist --site none").arg(folder).arg("step1").ends(0);
    let program = folder.join("bin/step1-mpi");
    fs::write(program, format!("#!/bin/sh\n{body}\n")).unwrap();
}
