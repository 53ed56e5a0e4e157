//! What is refused, and what a launch would be. None of this needs the simulator to be built.

use std::fs;

use crate::support::*;

#[test]
fn a_count_that_no_node_has_is_refused() {
    for count in ["0", "65", "-1", "two", "4294967297", ""] {
        bootcamp(&format!("run step2 --simulate-gpus={count}")).ends(2).says("--simulate-gpus");
    }
}

#[test]
fn what_the_simulator_cannot_serve_is_refused_with_the_reason() {
    let refused = |arguments: &str| bootcamp(&format!("{arguments} --simulate-gpus 2")).ends(2);
    refused("run step2 --site none --backend opencl").says("would be built for OpenCL");
    let mut unknown_gpu = bootcamp("run step2 --site none --simulate-gpus 2");
    unknown_gpu.env("BOOTCAMP_SIMULATED_ARCH", "h100").ends(2).says("`h100` is not a GPU");
    refused("dist packed").says("runs only where it was built");
    refused("run step2 --site tuolumne --dry-run").says("this plan is for another");
}

#[test]
fn a_step_with_no_gpu_builds_no_simulator() {
    let plan =
        bootcamp("run step1 --site none --launcher local --dry-run --simulate-gpus 2").ends(0);
    plan.says("Simulator: not used").never("simulated");
}

#[test]
fn a_scheduler_is_asked_for_no_gpu_and_each_rank_gets_the_variables() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("config.toml");
    fs::write(&config, "backend = \"opencl\"\n").unwrap();
    let plan = |launcher: &str| {
        let mut run = bootcamp("run step5 --site none --dry-run --simulate-gpus 2 --launcher");
        let plan = run.arg(launcher).env("BOOTCAMP_CONFIG", &config);
        let plan = plan.env("CRAY_ACCEL_TARGET", "nvidia80").ends(0);
        let plan = plan.says("BOOTCAMP_ARCH=gfx942 ").says("Ranks: 2, one for each GPU");
        plan.stderr.lines().last().unwrap().to_owned()
    };
    assert!(plan("local").starts_with("$ BOOTCAMP_SIMULATED_GPUS=2 LD_LIBRARY_PATH="));
    let flux = plan("flux");
    let (launcher, rank) = flux.split_once(" env -u CUDA_VISIBLE_DEVICES ").unwrap();
    assert!(!launcher.contains("gpu") && rank.contains(" BOOTCAMP_SIMULATED_GPUS=2 "), "{flux}");
}

#[test]
fn gpu_source_on_a_machine_with_no_toolkit_is_told_of_the_flag() {
    let folder = tempfile::tempdir().unwrap();
    for (file, arch) in [("kernel.cu", "sm_90"), ("kernel.hip", "gfx942")] {
        fs::write(folder.path().join(file), "int main() {}\n").unwrap();
        let mut run = bootcamp("run --site none --launcher local");
        run.arg(folder.path().join(file))
            .env("CUDA_HOME", folder.path())
            .env("ROCM_PATH", folder.path());
        run.ends(3).says("--simulate-gpus 1");
        run.args(["--arch", arch]).ends(3).says("--simulate-gpus 1");
    }
}
