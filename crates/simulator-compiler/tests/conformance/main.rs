//! The simulator must print what a real GPU printed, for each program in this folder.
//!
//! `gpu.txt` is the GPU's record, which `scripts/conformance` makes. `differences.txt` has the
//! programs for which the simulator prints something else, and `hip-differences.txt` those for
//! which it follows AMD's runtime.

use std::{collections::BTreeMap, path::Path, process::Command};

/// The lines that each program printed, and then its exit status, by the program's name.
type Transcript<'a> = BTreeMap<&'a str, Vec<&'a str>>;

const GPU: &str = include_str!("gpu.txt");
const DIFFERENCES: &str = include_str!("differences.txt");
const HIP_DIFFERENCES: &str = include_str!("hip-differences.txt");

/// The simulator names these on standard error, where a GPU says nothing.
const FAULTY_LINES: [&str; 3] =
    ["just_out_of_bounds.cu:2:", "missed_barrier.cu:3:", "shared_race.cu:4:"];

#[test]
#[ignore = "needs clang: just test-simulator"]
fn cuda_programs_print_what_a_gpu_printed() {
    let mut expected = parse(GPU);
    replace(&mut expected, parse(DIFFERENCES));
    assert_same(&parse(&simulate("nvidia", "nvcc")), &expected);
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn hip_programs_print_the_same_values_and_codes() {
    let mut expected = parse(GPU);
    replace(&mut expected, parse(DIFFERENCES));
    expected.retain(|name, _| !name.starts_with("nvidia/"));
    let mut expected = without_error_texts(expected);
    replace(&mut expected, parse(HIP_DIFFERENCES));
    assert_same(&without_error_texts(parse(&simulate("amd", "hipcc"))), &expected);
}

fn simulate(vendor: &str, compiler: &str) -> String {
    let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts");
    let output = Command::new(scripts.join("with-simulator"))
        .args([vendor, "--gpus", "1"])
        .arg(scripts.join("conformance"))
        .arg(compiler)
        .env_remove("BOOTCAMP_SIMULATED_ARCH")
        .env_remove("BOOTCAMP_SIMULATOR_CHECKS")
        .output()
        .unwrap();
    let reports = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{reports}");
    for line in FAULTY_LINES {
        assert!(reports.contains(line), "nothing names {line} in:\n{reports}");
    }
    assert!(!reports.contains("/kernels/"), "a right program is blamed in:\n{reports}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn parse(text: &str) -> Transcript<'_> {
    let mut transcript = Transcript::new();
    let mut program = "";
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix("== ") {
            Some(name) => program = name,
            None => transcript.entry(program).or_default().push(line),
        }
    }
    transcript
}

fn replace<'a>(expected: &mut Transcript<'a>, differences: Transcript<'a>) {
    for (name, lines) in differences {
        let recorded = expected.get_mut(name).unwrap_or_else(|| panic!("{name} has no record"));
        assert_ne!(*recorded, lines, "{name} is listed as different, and is not");
        *recorded = lines;
    }
}

/// Shortens `call -> 1 | name: text` to `call -> 1`.
fn without_error_texts(mut transcript: Transcript) -> Transcript {
    for line in transcript.values_mut().flatten().filter(|line| line.contains(" -> ")) {
        *line = line.split_once(" | ").map_or(line, |(start, _)| start);
    }
    transcript
}

#[track_caller]
fn assert_same(simulated: &Transcript, expected: &Transcript) {
    let unrecorded: Vec<_> = simulated.keys().filter(|it| !expected.contains_key(*it)).collect();
    assert!(unrecorded.is_empty(), "record {unrecorded:?} on a GPU: see scripts/conformance");
    let mismatches: Vec<_> = expected
        .iter()
        .filter(|(name, lines)| simulated.get(*name) != Some(lines))
        .map(|(name, lines)| {
            let printed = simulated.get(name).map(|it| it.join("\n")).unwrap_or_default();
            format!("== {name} should print\n{}\nbut printed\n{printed}", lines.join("\n"))
        })
        .collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n\n"));
}
