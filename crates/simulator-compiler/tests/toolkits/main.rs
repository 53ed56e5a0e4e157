//! The simulated toolkits, used from a shell as a learner would use the real ones.

mod cmake;
mod compilers;
mod cray_mpi;
mod install;
mod kernels;
mod nccl;
mod runtime;
mod tools;

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

/// A shell with one vendor's toolkit loaded, in a folder that holds the files of `sources`.
/// In it, `$COURSE` is the course's top folder.
struct Shell {
    vendor: &'static str,
    folder: TempDir,
}

impl Shell {
    fn new(vendor: &'static str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/toolkits/sources");
        for source in files::entries(&sources).unwrap() {
            fs::copy(&source, folder.path().join(files::name_of(&source))).unwrap();
        }
        Self { vendor, folder }
    }

    /// Whether `script` succeeds, and all that it prints.
    fn run(&self, script: &str) -> (bool, String) {
        let course = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
        let output = Command::new(course.join("scripts/with-simulator"))
            .args([self.vendor, "--gpus", "2", "bash", "-ec", &format!("exec 2>&1; {script}")])
            .current_dir(&self.folder)
            .env("COURSE", &course)
            .env("LC_ALL", "C")
            .env_remove("BOOTCAMP_SIMULATED_ARCH")
            .output()
            .unwrap();
        let succeeded = output.status.success();
        // Only the script's own output counts, unless the simulator did not build.
        let bytes = if succeeded { output.stdout } else { [output.stdout, output.stderr].concat() };
        (succeeded, String::from_utf8_lossy(&bytes).into_owned())
    }

    #[track_caller]
    fn output(&self, script: &str) -> String {
        let (succeeded, output) = self.run(script);
        assert!(succeeded, "$ {script}\n{output}");
        output
    }

    #[track_caller]
    fn prints(&self, script: &str, expected: &str) {
        let output = self.output(script);
        assert!(output.contains(expected), "$ {script}\n{output}\nlacks: {expected}");
    }

    #[track_caller]
    fn fails(&self, script: &str, expected: &str) {
        let (succeeded, output) = self.run(script);
        assert!(!succeeded, "$ {script}\n{output}\nshould have failed");
        assert!(output.contains(expected), "$ {script}\n{output}\nlacks: {expected}");
    }
}
