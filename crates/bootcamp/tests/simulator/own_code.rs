//! A user's source files, executables and projects.

use std::{fs, path::Path, process::Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::*;

pub(crate) const SQUARES: &str = include_str!("squares.cu");

fn folder_with(name: &str, source: &str) -> TempDir {
    let folder = tempfile::Builder::new().prefix("a user's ").tempdir().unwrap();
    fs::write(folder.path().join(name), source).unwrap();
    folder
}

/// `bootcamp ARGUMENTS` in `folder`, with the course's simulator.
fn in_folder(folder: &Path, arguments: &str) -> Command {
    let mut command = bootcamp(arguments);
    command.current_dir(folder).env("BOOTCAMP_COURSE", root());
    command
}

/// Types the commands that `ran` printed into a shell that has nothing loaded.
fn paste(ran: &Ran, folder: &Path) -> Ran {
    let commands = ran.stderr.lines().filter_map(|line| line.strip_prefix("$ "));
    let script = commands.collect::<Vec<_>>().join("\n");
    command("bash").args(["-ec", &script]).current_dir(folder).ends(0)
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_cuda_file_runs_by_the_printed_commands_and_by_itself() {
    let folder = folder_with("squares.cu", SQUARES);
    let (here, run) = (folder.path(), "run --site none --launcher local");
    let flags = "squares.cu --simulate-gpus 3";
    in_folder(here, &format!("build --site none {flags}")).ends(0).prints("cu-simulated-cuda");
    fs::remove_dir_all(here.join("bootcamp-build")).unwrap();
    let planned = in_folder(here, &format!("{run} {flags} --dry-run -- 100")).ends(0);
    paste(&planned, here).prints("sum 328350\non 3 GPU(s)");

    let binary = "bootcamp-build/cu-simulated-cuda/squares";
    in_folder(here, &format!("{run} {binary} --simulate-gpus 2 -- 3"))
        .ends(0)
        .prints("5\non 2 GPU");
    in_folder(here, &format!("{run} {binary} -- 3"))
        .ends(0)
        .prints("on 1 GPU")
        .says("--simulate-gpus N gives it more")
        .says("status 0 (on simulated GPUs)");

    let json = in_folder(here, &format!("linkage --json --arch sm_80 {binary}")).ends(1).stdout;
    let report = &serde_json::from_str::<Value>(&json).unwrap()[0];
    assert_eq!((&report["simulator"], &report["gpu_archs"][0]), (&true.into(), &"sm_90".into()));
    assert_eq!(report["findings"][0]["cause"], "gpu-arch-mismatch");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_hip_file_s_faults_are_named() {
    let source = SQUARES.replace("cuda_runtime", "hip/hip_runtime").replace("cuda", "hip");
    let folder = folder_with("squares.hip", &source.replace("i < count", "i <= count"));
    let (here, run) =
        (folder.path(), "run --site none --launcher local squares.hip --simulate-gpus 2");
    in_folder(here, &format!("{run} -- 100"))
        .ends(1)
        .says("squares.hip:17")
        .says("(gpu-illegal-address)");
    in_folder(here, &format!("{run} --arch gfx90a -- 100")).ends(1).says("(gpu-arch-mismatch)");

    // An empty library stands in for a real ROCm's runtime.
    let mut real = command("cc");
    real.args(["-shared", "-x", "c", "/dev/null", "-o"]).arg(here.join("libamdhip64.so.6")).ends(0);
    in_folder(here, "linkage bootcamp-build/hip-simulated-hip/squares")
        .env("LD_LIBRARY_PATH", here)
        .ends(1)
        .prints("is built for the simulator, and libamdhip64.so.6 is a real GPU's (simulator-mix)");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn the_cmake_projects_from_new_run_on_a_gpu_for_each_rank() {
    let folder = tempfile::tempdir().unwrap();
    for language in ["hip", "cuda"] {
        in_folder(folder.path(), &format!("new heat-{language} --lang {language}")).ends(0);
        let run =
            format!("run heat-{language} --site none --launcher local -n 2 --simulate-gpus 2");
        in_folder(folder.path(), &run).ends(0).prints("Simulated").prints("Verified 100000 cells");
    }
}
