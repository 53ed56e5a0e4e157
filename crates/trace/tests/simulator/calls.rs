//! What is recorded of each kind of call of CUDA and HIP.

use causes::Cause;
use trace::{Ending, Profile, Symbols};

use crate::{
    VENDORS, launch_with,
    support::{Launch, Run, line_of},
};

const PROGRAM: &str = "gpu_calls.cu";
/// The cases that lack a wait, unless `right` comes before them.
const CASES: [&str; 6] = ["struct", "lambda", "column", "box", "registered", "no-wait"];

fn launch(vendor: &str, flags: &str, arguments: &[&str]) -> Launch {
    arguments.iter().fold(launch_with(vendor, PROGRAM, flags), Launch::arg)
}

/// Each of `cases` must have a finding with its two lines, and nothing else may have one.
fn assert_unsynchronized(run: &Run, cases: &[&str]) {
    let lines = |case: &&str| [&format!("{case}: MPI"), *case].map(|it| Some(line_of(PROGRAM, it)));
    let mut expected: Vec<_> = cases.iter().map(lines).collect();
    let mut found = Vec::new();
    for finding in &run.report.findings {
        assert_eq!(finding.cause, Cause::GpuBufferNotSynchronized, "{run}");
        found.push([0, 1].map(|site| finding.sites[site].location.line));
    }
    expected.sort();
    found.sort();
    assert_eq!(found, expected, "{run}");
    assert_eq!(run.ending, Ending::Exited { succeeded: true }, "{run}");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn memory_is_followed_through_structs_lambdas_and_every_kind_of_copy() {
    for vendor in VENDORS {
        assert_unsynchronized(&launch(vendor, "", &CASES).run(), &CASES);
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn every_way_of_waiting_counts() {
    let arguments = [&["right"], &CASES[..], &["waits", "per-thread", "refused", "reset"]].concat();
    for vendor in VENDORS {
        let run = launch(vendor, "", &arguments).run();
        assert_unsynchronized(&run, &[]);
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_threads_own_default_stream_waits_for_no_other() {
    let run = launch("nvidia", "--default-stream per-thread", &["waits", "per-thread"]).run();
    assert_unsynchronized(&run, &["per-thread"]);
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_callback_gives_a_note_and_no_finding() {
    let run = launch("amd", "", &["callback"]).run();
    assert_unsynchronized(&run, &[]);
    assert!(run.report.notes.concat().contains("host functions in a stream"), "{run}");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn work_is_timed_without_being_run_sooner() {
    for vendor in VENDORS {
        let run = launch(vendor, "", &["stale", "timed", "waits", "reset", "many"])
            .env("BOOTCAMP_TIME_DEVICE", "1")
            .env("BOOTCAMP_SIMULATOR_IDLE_WORK", "off")
            .run();
        assert_unsynchronized(&run, &[]);
        assert!(run.report.notes.is_empty(), "{run}");
        assert_eq!(run.output.matches("before the wait: 0").count(), 2, "{run}");

        let mut trace = Vec::new();
        Profile::new(&run.job, &Symbols::default()).write_trace(&mut trace).unwrap();
        let trace: serde_json::Value = serde_json::from_slice(&trace).unwrap();
        let events = trace["traceEvents"].as_array().unwrap().iter();
        let is_kernel = |name: &str| name.starts_with("iterate");
        let kernels = events.filter(|event| event["name"].as_str().is_some_and(is_kernel));
        assert_eq!(kernels.filter(|event| event["dur"].as_f64() > Some(0.0)).count(), 2 * 20);
    }
}
