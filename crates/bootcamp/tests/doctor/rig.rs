//! A machine to examine: this one, with stand-ins put in front of its own parts.

#![allow(dead_code, reason = "each suite uses its own part")]

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;
use toolkits::Env;

use crate::support;

pub(crate) const STAND_INS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctor/stand_ins");

pub(crate) struct Rig {
    folder: TempDir,
    pub(crate) env: Env,
}

pub(crate) struct Said {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Rig {
    pub(crate) fn new() -> Self {
        let steers = |name: &str| {
            name.ends_with("_VISIBLE_DEVICES")
                || ["BOOTCAMP_ARCH", "BOOTCAMP_COURSE"].contains(&name)
        };
        let env =
            Env::current().iter().filter(|(name, _)| !steers(&name.to_string_lossy())).collect();
        let mut rig = Self { folder: TempDir::new().unwrap(), env };
        rig.env.set("BOOTCAMP_CONFIG", rig.write("config.toml", "site = 'none'"));
        rig.env.set("STAND_IN_PID_FILE", rig.path("hung"));
        // A busy machine is no hang.
        rig.env.set("BOOTCAMP_PROBE_TIMEOUT", "120");
        rig
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn folder(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name)).unwrap();
        self.path(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    pub(crate) fn script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.write(name, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub(crate) fn prepend(&mut self, variable: &str, folder: &Path) {
        let folders = [vec![folder.into()], self.env.paths(variable)].concat();
        self.env.set(variable, std::env::join_paths(folders).unwrap());
    }

    /// Compiles a stand-in as `name`, such as `lib/libx.so.1`, with its `libx.so` beside it.
    pub(crate) fn library(
        &self,
        compiler: &str,
        source: &str,
        name: &str,
        flags: &[&str],
    ) -> PathBuf {
        let (source, library) = (Path::new(STAND_INS).join(source), self.path(name));
        let mut command = Command::new(compiler);
        command.args(["-shared", "-fPIC", "-o"]).arg(&library).arg(source).args(flags);
        assert!(command.status().unwrap().success(), "{command:?}");
        symlink(&library, library.with_extension("")).unwrap();
        library
    }

    /// Puts a stand-in where the loader looks first.
    pub(crate) fn driver(&mut self, source: &str, name: &str, flags: &[&str]) {
        let library = self.library("cc", source, &format!("drivers/{name}"), flags);
        self.prepend("LD_LIBRARY_PATH", library.parent().unwrap());
    }

    /// NVIDIA's OpenCL, where there is one, must not meet a stand-in for its CUDA.
    pub(crate) fn only_pocl(&mut self) {
        fs::copy(support::pocl(), self.path("vendors/pocl.icd")).unwrap();
        self.env.set("OCL_ICD_VENDORS", self.path("vendors"));
    }

    /// A stand-in driver, and as much of a CUDA 12.4 as a search looks at.
    pub(crate) fn with_cuda() -> Self {
        let mut rig = Self::new();
        rig.driver("cuda.c", "libcuda.so.1", &[]);
        rig.only_pocl();
        rig.script("cuda/bin/nvcc", "echo sm_80 sm_90");
        rig.write("cuda/include/cuda.h", "#define CUDA_VERSION 12040");
        rig.write("cuda/lib/libcudart.so", "");
        rig.env.set("CUDA_HOME", rig.path("cuda"));
        rig.env.set("BOOTCAMP_ARCH", "sm_90");
        rig
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.env.command(support::BOOTCAMP);
        command.args(arguments.split_whitespace()).current_dir(support::root());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Said {
        let mut command = self.command(arguments);
        // A step that is built can run where nothing builds, and other tests leave such steps behind.
        if arguments.starts_with("doctor") && !arguments.contains("--prove") {
            command.env("CARGO_TARGET_DIR", self.path("no-builds")).env_remove("BOOTCAMP_CACHE");
        }
        Said::by(command)
    }
}

impl Said {
    pub(crate) fn by(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        // The ranks' output passes through to stderr untouched, and need not be UTF-8.
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// The first entry of this list whose `key` starts with `start`, for each pair.
    #[track_caller]
    pub(crate) fn entry(&self, list: &str, pairs: &[(&str, &str)]) -> Value {
        let fits =
            |entry: &&Value| pairs.iter().all(|(key, start)| text(&entry[key]).starts_with(start));
        let found = self.json()[list].as_array().unwrap().iter().find(fits).cloned();
        found.unwrap_or_else(|| panic!("no {pairs:?} in {}", self.stdout))
    }

    /// A check as `state cause: message`.
    #[track_caller]
    pub(crate) fn check(&self, section: &str, name: &str) -> String {
        let check = self.entry("checks", &[("section", section), ("name", name)]);
        let cause = check["cause"].as_str().map(|id| format!(" {id}")).unwrap_or_default();
        format!("{}{cause}: {}", text(&check["state"]), text(&check["message"]))
    }

    /// Those of steps 0 to 5 that can run.
    pub(crate) fn runnable(&self) -> Vec<usize> {
        let steps = self.json()["steps"].clone();
        (0..=5).filter(|&number| steps[number]["runnable"] == true).collect()
    }

    pub(crate) fn devices(&self, backend: &str) -> Value {
        self.entry("backends", &[("backend", backend)])["devices"].clone()
    }
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
