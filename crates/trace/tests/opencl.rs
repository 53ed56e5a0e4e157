//! Programs that use OpenCL with MPI, on PoCL.

mod support;

use causes::Cause;
use support::{Launch, Mpi, Run, compile, line_of};
use trace::{Ending, Severity};

const PROGRAM: &str = "opencl.c";
/// The cases that lack a wait, unless `right` comes before them.
const CASES: [&str; 7] = ["read", "write", "map", "whole", "overlap", "out-of-order", "in-flight"];

fn launch(cases: &[&str]) -> Launch {
    let launch = Launch::of_program(Mpi::Default, compile(Mpi::Default, PROGRAM, &["-lOpenCL"]));
    cases.iter().fold(launch, Launch::arg)
}

fn assert_is_clean(run: &Run) {
    assert_eq!(run.ending, Ending::Exited { succeeded: true }, "{run}");
    assert!(run.report.findings.is_empty(), "{run}");
}

#[test]
fn each_missing_wait_is_found_once_with_both_its_lines() {
    let run = launch(&CASES).run();
    assert_eq!(run.report.findings.len(), CASES.len(), "{run}");
    for case in CASES {
        let lines = [&format!("{case}: MPI"), case].map(|marker| Some(line_of(PROGRAM, marker)));
        let found = run.report.findings.iter().find(|it| it.sites[0].location.line == lines[0]);
        let finding = found.unwrap_or_else(|| panic!("{case}: {run}"));
        assert_eq!(finding.cause, Cause::GpuBufferNotSynchronized, "{run}");
        assert_eq!(finding.sites[1].location.line, lines[1], "{run}");
        assert!(finding.message.starts_with("ranks 0 and 1 "), "{run}");
        // The host could have written that row itself.
        assert_eq!(finding.severity == Severity::Warning, case == "overlap", "{run}");
        if case == "whole" {
            assert!(finding.message.contains("kernel relax"), "{run}");
            assert!(
                finding.details[0].contains(&format!(":{})", line_of(PROGRAM, "queue"))),
                "{run}"
            );
            assert!(finding.fix.contains("clFinish"), "{run}");
        }
    }
}

#[test]
fn with_their_waits_they_get_no_finding_and_a_callback_is_said_not_to_be_followed() {
    let run = launch(&[&["right"], &CASES[..], &["mapped-svm", "callback"]].concat()).run();
    assert_is_clean(&run);
    assert!(run.report.notes.iter().any(|note| note.contains("event callbacks")), "{run}");
}

#[test]
fn unmapped_memory_is_a_warning_and_a_refused_launch_is_a_note() {
    let run = launch(&["coarse-svm", "refused"]).run();
    let [finding] = &run.report.findings[..] else { panic!("{run}") };
    assert_eq!(
        (finding.cause, finding.severity),
        (Cause::MpiNotGpuAware, Severity::Warning),
        "{run}"
    );
    assert_eq!(finding.sites[0].location.line, Some(line_of(PROGRAM, "coarse-svm")), "{run}");
    let call = format!("clEnqueueNDRangeKernel ({PROGRAM}:{})", line_of(PROGRAM, "refused"));
    assert_eq!(run.report.notes, [format!("On rank 0, {call} returned error -53.")], "{run}");
}

#[test]
fn a_kernels_illegal_address_names_its_launch() {
    let run = launch(&["illegal-address"]).run();
    let [finding] = &run.report.findings[..] else { panic!("{run}") };
    assert_eq!(finding.cause, Cause::GpuIllegalAddress, "{run}");
    assert_eq!(finding.sites[0].location.line, Some(line_of(PROGRAM, "illegal-address")), "{run}");
}

#[test]
fn commands_are_timed_and_the_program_cannot_tell() {
    let cases = ["right", "profiling", "whole"];
    let (plain, timed) =
        (launch(&cases).run(), launch(&cases).env("BOOTCAMP_TIME_DEVICE", "1").run());
    assert_is_clean(&timed);
    let seen = |run: &Run| -> Vec<String> {
        run.output.lines().filter(|line| line.starts_with("queue:")).map(Into::into).collect()
    };
    assert_eq!(seen(&plain).len(), 4, "{plain}");
    assert_eq!(seen(&timed), seen(&plain));

    let device_seconds = |run: &Run| {
        let profile = trace::Profile::new(&run.job, &trace::Symbols::default());
        serde_json::to_value(&profile).unwrap()["ranks"][1]["device_seconds"].as_f64().unwrap()
    };
    assert!(device_seconds(&timed) > 0.0);
    assert_eq!(device_seconds(&plain), 0.0);
}
