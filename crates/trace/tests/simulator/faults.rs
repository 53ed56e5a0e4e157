//! The findings that involve a GPU, for both vendors.

use causes::Cause;
use trace::{Ending, Finding, Severity};

use crate::{
    VENDORS, launch,
    support::{Launch, Run, line_of},
};

const PROGRAM: &str = "gpu_faults.cu";
/// The cases that lack a wait, unless `right` comes before them.
const CASES: [&str; 6] =
    ["whole", "staged", "default-stream", "other-stream", "overlap", "in-flight"];

fn run(vendor: &str, arguments: &[&str]) -> Run {
    arguments.iter().fold(launch(vendor, PROGRAM), Launch::arg).run()
}

/// The run's one finding, which must have this cause, and these lines as its first sites.
fn only_finding<'a>(run: &'a Run, cause: Cause, markers: &[&str]) -> &'a Finding {
    let [finding] = &run.report.findings[..] else { panic!("{run}") };
    assert_eq!(finding.cause, cause, "{run}");
    assert_eq!(lines_of(finding, markers.len()), marked_lines(markers), "{run}");
    assert!(format!("{finding:?}").contains("simulated GPU"), "{run}");
    finding
}

fn lines_of(finding: &Finding, count: usize) -> Vec<Option<u32>> {
    finding.sites.iter().take(count).map(|site| site.location.line).collect()
}

fn marked_lines(markers: &[&str]) -> Vec<Option<u32>> {
    markers.iter().map(|marker| Some(line_of(PROGRAM, marker))).collect()
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn each_missing_wait_is_found_once_with_both_its_lines() {
    for (vendor, wait) in VENDORS.into_iter().zip(["cudaStreamSynchronize", "hipStreamSynchronize"])
    {
        let run = run(vendor, &[&["managed"], &CASES[..]].concat());
        assert_eq!(run.report.findings.len(), CASES.len(), "{run}");
        for case in CASES {
            let lines = marked_lines(&[&format!("{case}: MPI"), case]);
            let found = run.report.findings.iter().find(|finding| lines_of(finding, 2) == lines);
            let finding = found.unwrap_or_else(|| panic!("{case}: {run}"));
            assert_eq!(finding.cause, Cause::GpuBufferNotSynchronized, "{run}");
            // The host could have written that row of managed memory itself.
            assert_eq!(finding.severity == Severity::Warning, case == "overlap", "{run}");
            assert!(finding.message.contains("simulated GPU"), "{run}");
            assert!(
                finding.fix.contains(if case == "in-flight" { "MPI_Wait" } else { wait }),
                "{run}"
            );
            let is_on_default = ["whole", "other-stream"].contains(&case);
            assert_eq!(finding.details[0].contains("default stream"), is_on_default, "{run}");
        }
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn with_their_waits_they_get_no_finding() {
    for vendor in VENDORS {
        let run = run(vendor, &[&["right", "managed"], &CASES[..], &["device-pointer"]].concat());
        assert_eq!(run.ending, Ending::Exited { succeeded: true }, "{run}");
        assert!(run.report.findings.is_empty() && run.report.notes.is_empty(), "{run}");
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_device_pointer_that_mpi_crashes_on_is_named_in_place_of_the_crash() {
    for (vendor, copy) in VENDORS.into_iter().zip(["cudaMemcpy", "hipMemcpy"]) {
        let run = run(vendor, &["device-pointer"]);
        let finding = only_finding(&run, Cause::MpiNotGpuAware, &["device-pointer", "allocation"]);
        assert!(finding.message.starts_with("rank 1 gave MPI_Irecv"), "{run}");
        assert!(finding.fix.contains(copy), "{run}");
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_crash_on_a_device_pointer_names_its_allocation() {
    only_finding(
        &run("nvidia", &["dereference"]),
        Cause::RankCrashed,
        &["dereference", "allocation"],
    );
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_kernels_fault_has_the_line_in_the_kernel_its_launch_and_the_call_that_reported_it() {
    for vendor in VENDORS {
        let markers = ["relax", "illegal-address", "illegal-address: wait"];
        only_finding(&run(vendor, &["illegal-address"]), Cause::GpuIllegalAddress, &markers);
    }
    only_finding(&run("amd", &["race"]), Cause::GpuRace, &["add_up"]);
    only_finding(&run("nvidia", &["assertion"]), Cause::GpuKernelAborted, &["insist"]);
}
