//! Step 7's program, on the OpenCL driver that this machine has.

#![cfg(not(any(feature = "cuda", feature = "hip")))]

use std::process::Command;

fn step7() -> Command {
    Command::new(env!("CARGO_BIN_EXE_step7-build"))
}

fn status_and_text(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn it_gives_a_source_for_each_decision_and_runs_its_kernel() {
    let (status, text) = status_and_text(&mut step7());
    assert_eq!(status, Some(0), "{text}");
    for decision in ["Backend:", "Compiler:", "Architectures:", "Runtime:", "GTL:", "Link flags:"] {
        let has_source = |line: &str| line.starts_with(decision) && line.ends_with(')');
        assert!(text.lines().any(has_source), "no {decision} in {text}");
    }
    assert!(text.contains("verified the squares [0, 1, 4, 9, 16, 25, 36, 49] on OpenCL"), "{text}");
}

#[test]
fn a_device_that_is_not_there_is_wrong_usage() {
    for (device, message) in [("0:99", "gpu-index-out-of-range"), ("-1", "PLATFORM:DEVICE")] {
        let (status, text) = status_and_text(step7().arg(format!("--device={device}")));
        assert!(status == Some(2) && text.contains(message), "{status:?}: {text}");
    }
}

#[test]
fn no_driver_is_named_as_the_cause() {
    let no_drivers = tempfile::tempdir().unwrap();
    let mut command = step7();
    command.env("OCL_ICD_VENDORS", no_drivers.path()).env_remove("OCL_ICD_FILENAMES");
    let (status, text) = status_and_text(&mut command);
    assert!(status == Some(3) && text.contains("opencl-no-platform"), "{status:?}: {text}");
}
