use std::{fs, path::Path, process::Stdio, thread, time::Duration};

use crate::rig::{Rig, assert_has};

const ON_CUDA: &str = "doctor --json --backend cuda --launcher local";

fn cuda(mood: &str) -> Rig {
    let mut rig = Rig::with_cuda();
    rig.env.set("STAND_IN", mood);
    rig
}

/// Gives a slow machine a minute.
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let waited = |_: &u32| {
        thread::sleep(Duration::from_millis(50));
        holds()
    };
    assert!((0..1200).find(waited).is_some(), "never saw that {what}");
}

fn hung_probes_end(rig: &Rig) {
    for pid in fs::read_to_string(rig.path("hung")).unwrap().lines() {
        // Where nothing reaps orphans, one stays as a zombie, with no command line.
        let command_line = Path::new("/proc").join(pid).join("cmdline");
        eventually("the probe ended", || fs::read(&command_line).unwrap_or_default().is_empty());
    }
}

#[test]
fn a_gpu_that_takes_seconds_to_start_is_healthy() {
    let mut rig = cuda("slow");
    rig.env.set("BOOTCAMP_PROBE_TIMEOUT", "");
    let said = rig.run(ON_CUDA);
    assert_eq!(said.check("CUDA", "devices"), "found: 2 x GPU Stand-in H100 (sm_90)");
    assert_has(&said.check("CUDA", "fit"), "found: ");
    assert!(said.runnable().starts_with(&[0, 1, 2, 3]));
}

#[test]
fn a_crash_is_a_finding_that_names_the_call() {
    let said = cuda("crash").run(ON_CUDA);
    assert_has(
        &said.check("CUDA", "driver"),
        "problem driver-broken: crashed in cuInit: signal: 6",
    );
    assert_has(&said.stdout, "the stand-in says");
    assert_eq!((said.runnable(), said.status), (vec![0, 1], 1));
}

#[test]
fn a_hang_is_a_finding_and_leaves_no_process() {
    let mut rig = cuda("hang");
    // A wedged GPU takes its tool with it.
    let tool = rig.script("bin/nvidia-smi", "exec sleep 600");
    rig.prepend("PATH", tool.parent().unwrap());
    rig.env.set("BOOTCAMP_ARCH", "");
    let said = rig.run("doctor --json --timeout 4");
    assert_eq!(
        said.check("CUDA", "driver"),
        "problem driver-broken: hung in cuInit: no answer in 4 s"
    );
    hung_probes_end(&rig);
}

#[test]
fn a_hung_probe_does_not_outlive_the_command() {
    let rig = cuda("hang");
    let mut command = rig.command("devices").stdout(Stdio::null()).spawn().unwrap();
    eventually("it hung", || fs::read(rig.path("hung")).is_ok_and(|pids| !pids.is_empty()));
    command.kill().unwrap();
    command.wait().unwrap();
    hung_probes_end(&rig);
}

#[test]
fn an_older_major_driver_stops_the_steps_and_an_older_minor_only_warns() {
    let said = cuda("old").run(ON_CUDA);
    assert_has(&said.check("CUDA", "fit"), "problem driver-too-old: toolkit 12.4");
    assert_eq!(said.runnable(), [0, 1]);
    let said = cuda("a-little-old").run(ON_CUDA);
    assert_has(&said.check("CUDA", "fit"), "warning ptx-too-new");
    assert!(said.runnable().contains(&3));
}

#[test]
fn a_driver_that_does_not_start_gives_its_cause() {
    assert_has(&cuda("mismatch").run(ON_CUDA).check("CUDA", "devices"), "driver-library-mismatch");
    let mut rig = Rig::with_cuda();
    rig.env.set("CUDA_VISIBLE_DEVICES", "");
    let finding = rig.run(ON_CUDA).entry("findings", &[("cause", "no-gpu-visible")]);
    assert_eq!(finding["details"][0], "CUDA_VISIBLE_DEVICES=");
}

#[test]
fn a_file_that_is_no_library_is_not_called_missing() {
    let rig = Rig::with_cuda();
    rig.write("drivers/libcuda.so.1", "half a download");
    assert_has(&rig.run(ON_CUDA).check("CUDA", "driver"), "problem: libcuda.so.1 does not load");
}

#[test]
fn the_architecture_is_held_against_the_gpu_and_the_compiler() {
    let architecture = |arch| {
        Rig::with_cuda().run(&format!("{ON_CUDA} --arch {arch}")).check("CUDA", "architecture")
    };
    assert_has(&architecture("sm_80"), "warning gpu-arch-mismatch");
    assert_has(&architecture("sm_70"), "problem gpu-arch-unknown-to-compiler");
}

#[test]
fn a_hip_runtime_of_another_release_is_a_warning() {
    let mut rig = Rig::new();
    rig.library("cc", "hip.c", "rocm/lib/libamdhip64.so.6", &[]);
    rig.script("rocm/bin/hipcc", "");
    rig.write(
        "rocm/include/hip/hip_version.h",
        "#define HIP_VERSION_MAJOR 6\n#define HIP_VERSION_MINOR 4",
    );
    rig.env.set("ROCM_PATH", rig.path("rocm"));
    let arguments = "doctor --json --arch gfx942 --launcher local";
    let said = rig.run(arguments);
    assert_has(&said.check("ROCm", "runtime"), "found: HIP 6.4");
    assert_eq!(
        said.check("ROCm", "devices"),
        "found: 2 x GPU Stand-in MI300A (gfx942:sramecc+:xnack-)"
    );
    assert_has(&said.check("ROCm", "architecture"), "found: gfx942");

    rig.env.set("STAND_IN", "old");
    assert_has(&rig.run(arguments).check("ROCm", "runtime"), "warning rocm-version-mix");
}

#[test]
fn of_several_opencl_drivers_the_faulty_ones_are_named() {
    let mut rig = Rig::new();
    let crashing = rig.library("cc", "icd.c", "libcrashing.so.1", &[]);
    rig.only_pocl();
    rig.write("vendors/gone.icd", "libgone.so\n");
    rig.write("vendors/crashing.icd", crashing.to_str().unwrap());
    rig.env.set("STAND_IN", "crash");

    let said = rig.run("doctor --backend opencl --launcher local");
    assert_has(&said.stdout, "gone.icd: it names libgone.so, which is not installed");
    assert_has(&said.stdout, "crashing.icd: crashed in dlopen(");
    let real_line = said.stdout.lines().find(|line| line.contains("pocl.icd")).unwrap();
    assert_has(real_line, "found ");
    assert_has(&said.stdout, "cannot   step2-gpu");
}

#[test]
fn level_zero_is_counted() {
    let mut rig = Rig::new();
    rig.driver("level_zero.c", "libze_loader.so.1", &[]);
    assert_has(&rig.run("doctor --json").check("Level Zero", "loader"), "devices: 2");
}
