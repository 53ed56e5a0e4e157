//! Hangs in NCCL and RCCL, and their buffers.

use causes::Cause;
use trace::Ending;

use crate::{
    VENDORS, launch_with,
    support::{Launch, Run, line_of},
};

const PROGRAM: &str = "nccl.cu";

fn run(vendor: &str, arguments: &[&str]) -> Run {
    let library = if vendor == "amd" { "-lrccl" } else { NCCL_FLAGS };
    let launch = launch_with(vendor, PROGRAM, library).env("BOOTCAMP_SIMULATED_GPUS", "2");
    arguments.iter().fold(launch, Launch::arg).run()
}

const NCCL_FLAGS: &str =
    r#"-I"$NCCL_HOME/include" -L"$NCCL_HOME/lib" -lnccl -Xlinker -rpath="$NCCL_HOME/lib""#;

/// The case must have one finding, which has this cause and names these lines.
fn assert_found(vendor: &str, case: &str, cause: Cause, markers: &[&str]) {
    let run = run(vendor, &[case]);
    let [finding] = &run.report.findings[..] else { panic!("{run}") };
    assert_eq!(finding.cause, cause, "{run}");
    assert_eq!(run.ending == Ending::Deadlocked, cause == Cause::MpiDeadlock, "{run}");
    let text = format!("{}\n{}", finding.message, finding.details.join("\n"));
    for marker in markers {
        assert!(text.contains(&format!("{PROGRAM}:{})", line_of(PROGRAM, marker))), "{run}");
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn right_programs_get_no_finding() {
    for vendor in VENDORS {
        let run = run(vendor, &["right", "absent", "skipped", "ungrouped", "unfinished"]);
        assert_eq!(run.ending, Ending::Exited { succeeded: true }, "{run}");
        assert!(run.report.findings.is_empty() && run.report.notes.is_empty(), "{run}");
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_rank_that_never_joins_is_waited_for() {
    assert_found("amd", "absent", Cause::MpiDeadlock, &["init", "absent: MPI"]);
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_wait_for_the_device_is_traced_through_an_event_to_the_collective() {
    let markers = ["skipped", "skipped: wait", "skipped: MPI"];
    assert_found("nvidia", "skipped", Cause::MpiDeadlock, &markers);
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn sends_that_come_before_their_receives_are_a_deadlock() {
    assert_found("amd", "ungrouped", Cause::MpiDeadlock, &["ungrouped"]);
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_sum_that_is_still_queued_must_not_be_sent() {
    let markers = ["unfinished", "unfinished: MPI"];
    assert_found("nvidia", "unfinished", Cause::GpuBufferNotSynchronized, &markers);
}
