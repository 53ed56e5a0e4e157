//! A project from `new`, built and launched as its README says, with no help from the course.

#![allow(dead_code, unreachable_pub, reason = "each suite uses its own part")]

use std::{fs, path::PathBuf, process::Command};

use tempfile::{TempDir, tempdir};

use crate::support::*;

pub const VERIFIED: &str = "Verified 100000 cells after 200 steps";

pub struct Project {
    pub dir: PathBuf,
    scratch: TempDir,
}

impl Project {
    /// Writes the project `heat`, and moves it into another Cargo workspace, at a path with a space.
    pub fn new(language: &str) -> Self {
        let scratch = tempdir().unwrap();
        bootcamp("new heat --lang").arg(language).current_dir(&scratch).ends(0);
        fs::write(scratch.path().join("Cargo.toml"), "[workspace]\n").unwrap();
        let dir = scratch.path().join("my solver");
        fs::rename(scratch.path().join("heat"), &dir).unwrap();
        Self { dir, scratch }
    }

    /// A folder beside the project, whose path has no space.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.dir.join(file)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "no {from:?} in {file}");
        fs::write(self.dir.join(file), text.replace(from, to)).unwrap();
    }

    /// Runs shell commands in the project's folder. Open MPI may run as root, and oversubscribe.
    pub fn shell(&self, commands: &str) -> Command {
        let mut shell = command("bash");
        shell.args(["-ec", commands]).current_dir(&self.dir);
        shell.env_remove("CARGO_TARGET_DIR").env_remove("CARGO_BUILD_TARGET");
        shell.envs([
            ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
            ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
            ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
            ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
        ]);
        shell
    }

    /// The README's first block of commands, which builds the program and launches two ranks.
    pub fn readme_commands(&self) -> String {
        let readme = self.read("README.md");
        readme.split("```sh\n").nth(1).unwrap().split("```").next().unwrap().into()
    }

    /// One rank is its own neighbour, and three or seven do not divide the ring evenly.
    #[track_caller]
    pub fn is_right_on_any_rank_count(&self, program: &str) {
        for (ranks, last_part) in [(1, "0 to 99999"), (3, "66666 to 99999"), (7, "85714 to 99999")]
        {
            let ran = self.shell(&format!("mpirun -n {ranks} {program}")).ends(0);
            ran.prints(VERIFIED).prints(&format!("cells {last_part}, using"));
        }
    }

    /// Makes an edit, expects `commands` to report a wrong result, and undoes the edit.
    #[track_caller]
    pub fn notices(&self, file: &str, from: &str, to: &str, commands: &str) {
        let original = self.read(file);
        self.edit(file, from, to);
        self.shell(commands).ends(1).says("the result is wrong").never("Verified");
        fs::write(self.dir.join(file), original).unwrap();
    }
}
