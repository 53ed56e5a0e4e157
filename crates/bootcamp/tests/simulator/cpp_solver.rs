//! Step 8's C++ solver: what it says of a run, and how it refuses one.

use std::{fs, path::PathBuf, process::Command};

use tempfile::TempDir;

use crate::support::*;

struct Solver {
    binary: PathBuf,
    _folder: TempDir,
}

impl Solver {
    /// Builds `heat.cu` or `heat.hip` from a folder of its own, so that the course stays clean.
    fn build(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (source, heat) = (folder.path().join(name), root().join("step8-solver/cpp").join(name));
        // `build` chooses the libraries by the headers that the file itself includes.
        fs::copy(&heat, &source).unwrap();
        let mut build = bootcamp("build --simulate-gpus 1 --site none");
        build.arg(source).arg(format!("--build-arg=-I{}", heat.parent().unwrap().display()));
        Self { binary: build.ends(0).binary(), _folder: folder }
    }

    fn run(&self, launch: &str, arguments: &str) -> Command {
        let mut command = bootcamp(&format!("run --launcher local --site none {launch}"));
        command.arg(&self.binary).args("-- --nx=5 --ny 7 --steps 3".split_whitespace());
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs three ranks, and expects them to exit with `status` after one message.
    fn refuses(&self, arguments: &str, status: i32) -> Ran {
        let ran = self.run("--simulate-gpus 4 -n 3", arguments).ends(1);
        assert_eq!(ran.stderr.matches("\nerror: ").count(), 2, "its own and run's: {}", ran.stderr);
        ran.says(&format!("failed (exit status: {status})")).never("first error").never("Halos:")
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn it_says_which_devices_and_which_exchange_ran() {
    let solver = Solver::build("heat.cu");
    let overlapped = "staged through the host, while the interior is computed";
    for (launch, arguments, devices, halos) in [
        ("4 -n 1", "", "1 rank on", "copied on the device"),
        ("1 -n 2", "", "2 ranks share", "staged through the host"),
        ("4 -n 4", "--exchange overlap", "4 ranks have a device each, such as", overlapped),
        (
            "2 -n 3 --share-gpu",
            "--exchange nccl --share-gpu",
            "3 ranks share 2 devices, such as",
            "sent by NCCL, while the interior is computed",
        ),
    ] {
        let gpu = "CUDA GPU 0 (Simulated NVIDIA GPU (sm_90))";
        let ran = solver.run(&format!("--simulate-gpus {launch}"), arguments).ends(0);
        ran.prints(&format!("Devices: {devices} {gpu}\nHalos: {halos}\nVerified: 5 x 7 points"));
    }
    solver.run("--simulate-gpus 2 -n 3", "--exchange nccl").ends(1).says("(nccl-duplicate-gpu)");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn it_warns_of_an_mpi_that_cannot_be_asked() {
    // This Open MPI can be asked about CUDA, and not about HIP.
    let solver = Solver::build("heat.hip");
    let crashed = solver.run("--simulate-gpus 2 -n 2", "--exchange gpu-aware").ends(1);
    crashed.says("GPU-aware: unknown").prints("Halos: sent by GPU-aware MPI");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn it_refuses_with_the_rust_solver_s_statuses_and_gets_no_wrong_diagnosis() {
    let solver = Solver::build("heat.cu");
    let help = solver.run("--simulate-gpus 2 -n 2", "--help").ends(0).never("Verified");
    assert_eq!(help.stdout.matches("Usage: heat").count(), 1);

    let choices = "--exchange\n  it takes staged, gpu-aware, overlap or nccl";
    for (arguments, message) in [
        ("--nx 0", "bad value for --nx\n  it takes an integer from 1 to 1000000, and got `0`"),
        ("--ny=5x", "bad value for --ny"),
        ("--steps 99999999999999999999", "bad value for --steps"),
        ("--wait-every", "missing value for --wait-every\n  it takes an integer from 1 to 100000"),
        ("--exchange", choices),
        ("--exchange rccl --steps 3", choices),
        ("--gpu-aware", "cannot use `--gpu-aware`"),
        ("-nx 5", "cannot use `-nx`"),
        ("nccl --steps 3", "cannot use `nccl`"),
        ("--ny 2", "3 ranks cannot share 2 row(s)"),
    ] {
        // A diagnosis would follow the status, on the same line or below it.
        let refused = solver.refuses(arguments, 2).says(message);
        assert!(refused.stderr.ends_with("(exit status: 2)\n"), "{}", refused.stderr);
    }
    solver.refuses("--nx 1000000 --ny 1000000", 3).says("does not fit");
    solver.refuses("--exchange gpu-aware", 3).says("(mpi-not-gpu-aware)");
}
