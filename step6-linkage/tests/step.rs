//! The step, on the one program that is sure to be built: itself.

use std::process::Command;

const STEP: &str = env!("CARGO_BIN_EXE_step6-linkage");

#[test]
fn it_passes_its_own_check() {
    let output = Command::new(STEP).arg(STEP).output().unwrap();
    assert!(output.status.success());
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("no findings\n\nChecked 1 program(s)")
    );
}

#[test]
fn a_file_that_is_no_program_fails_it() {
    let output = Command::new(STEP).arg("Cargo.toml").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("not an ELF file"));
}
