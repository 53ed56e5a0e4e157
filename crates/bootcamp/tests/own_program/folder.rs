//! A user's folder, with no course in or above it.

#![allow(dead_code, unreachable_pub, reason = "each test file uses its own part")]

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use crate::support::{self, Run};

pub struct Folder(TempDir);

impl Folder {
    /// It starts with `echo.c` in it.
    pub fn new() -> Self {
        let folder = Self(tempfile::Builder::new().prefix("Ann's code ").tempdir().unwrap());
        folder.write("echo.c", include_str!("echo.c"));
        folder.write(".config.toml", "site = 'none'\n");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        files::write(&self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `program`, started in this folder.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = support::command(program.as_ref());
        command.current_dir(self.0.path()).env("BOOTCAMP_CONFIG", self.path(".config.toml"));
        command.env_remove("BOOTCAMP_CACHE").env_remove("CARGO_TARGET_DIR");
        command
    }

    /// `bootcamp ARGUMENTS`.
    pub fn bootcamp(&self, arguments: &str) -> Command {
        let mut command = self.command(support::BOOTCAMP);
        command.args(arguments.split_whitespace());
        command
    }

    /// `bootcamp run ARGUMENTS`, on this machine even if it is a login node.
    pub fn run(&self, arguments: &str) -> Command {
        self.bootcamp(&format!("run --launcher local {arguments}"))
    }

    /// Runs shell commands that must succeed. `$0` is the `bootcamp` command.
    #[track_caller]
    pub fn shell(&self, commands: &str) -> support::Ran {
        self.command("bash").args(["-ec", commands, support::BOOTCAMP]).ends(0)
    }
}
