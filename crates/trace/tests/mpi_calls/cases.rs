//! The cases of `programs/mpi_calls.c`.

use causes::Cause;
use trace::Ending;

use crate::support::{Launch, Mpi, Run, compile, line_of};

const PROGRAM: &str = "mpi_calls.c";

fn launch(mpi: Mpi, case: &str) -> Launch {
    Launch::new(mpi, PROGRAM).ranks(3).arg(case)
}

/// Checks that all findings have this cause, and that there is one for each marked line of `program`.
pub(crate) fn assert_found(run: &Run, program: &str, cause: Cause, markers: &[&str]) {
    let findings = &run.report.findings;
    for marker in markers {
        let line = Some(line_of(program, marker));
        let mut sites = findings.iter().flat_map(|finding| &finding.sites);
        let is_in_program = |file: &str| file.ends_with(program);
        let is_named = sites.any(|site| {
            site.location.line == line && site.location.file.as_deref().is_some_and(is_in_program)
        });
        assert!(is_named, "no finding names `{marker}`: {run}");
    }
    assert!(findings.iter().all(|finding| finding.cause == cause), "{run}");
    assert_eq!(findings.len(), markers.len(), "{run}");
}

/// Runs a case whose faults do not stop it.
fn check(mpi: Mpi, case: &str, cause: Cause, markers: &[&str]) {
    let run = launch(mpi, case).run();
    assert_eq!(run.ending, Ending::Exited { succeeded: true }, "{run}");
    assert_found(&run, PROGRAM, cause, markers);
}

pub(crate) fn assert_clean(run: &Run) {
    assert_eq!(run.ending, Ending::Exited { succeeded: true }, "{run}");
    assert!(run.report.findings.is_empty(), "{run}");
}

pub(crate) fn a_right_program_runs_unchanged_and_has_no_finding(mpi: Mpi) {
    let run = launch(mpi, "right").run();
    assert_clean(&run);
    assert!(run.report.notes.is_empty(), "{run}");
}

pub(crate) fn every_send_is_paired_with_its_receive(mpi: Mpi) {
    let sends = ["Send", "Ssend", "Rsend", "Bsend", "Issend", "Sendrecv", "Start"];
    check(mpi, "sends", Cause::MpiTypeMismatch, &sends);
}

pub(crate) fn every_receive_wait_and_test_gives_the_message_that_matched(mpi: Mpi) {
    let receives = ["Recv", "Mrecv", "Imrecv", "Startall", "get_status"];
    let waits = ["Test", "Testall", "Testany", "Testsome", "Waitany", "Waitsome"];
    check(mpi, "receives", Cause::MpiTypeMismatch, &[&receives[..], &waits].concat());
}

pub(crate) fn the_data_of_collectives_is_compared(mpi: Mpi) {
    let moves = ["Bcast", "Gather", "Gatherv", "Scatterv", "Allgatherv", "Alltoall", "Alltoallw"];
    let reductions = ["Reduce", "Reduce_scatter", "Exscan", "Iallreduce"];
    check(mpi, "collectives", Cause::MpiCollectiveMismatch, &[&moves[..], &reductions].concat());
}

pub(crate) fn a_new_communicator_is_the_same_on_all_its_members(mpi: Mpi) {
    let made = ["split", "create", "create_group", "idup", "cart", "merge", "inter"];
    check(mpi, "communicators", Cause::MpiTypeMismatch, &made);
}

pub(crate) fn derived_datatypes_are_decoded(mpi: Mpi) {
    check(mpi, "datatypes", Cause::MpiTypeMismatch, &["vector", "subarray", "struct"]);
}

pub(crate) fn a_change_to_the_bytes_of_a_send_in_flight_is_seen(mpi: Mpi) {
    let changed = ["row", "column", "block", "Fortran block", "indexed", "bottom", "late"];
    check(mpi, "buffers", Cause::MpiBufferInUse, &changed);
}

pub(crate) fn a_leak_is_found_among_requests_that_share_a_handle(mpi: Mpi) {
    check(mpi, "shared_handles", Cause::MpiRequestLeak, &["leaked"]);
}

pub(crate) fn calls_that_are_not_followed_run_and_are_noted(mpi: Mpi) {
    let run = launch(mpi, "unfollowed").run();
    assert_clean(&run);
    for what in ["one-sided communication", "MPI-IO"] {
        assert!(run.report.notes.iter().any(|note| note.contains(what)), "{run}");
    }
}

pub(crate) fn a_refused_call_is_no_message_and_no_collective(mpi: Mpi) {
    check(mpi, "returned", Cause::MpiBadArgument, &["returned", "bad root"]);
}

pub(crate) fn a_call_that_ends_the_job_is_named(mpi: Mpi) {
    for case in ["unwrapped", "null-type", "null-request", "own-handler", "before-init"] {
        assert_found(&launch(mpi, case).run(), PROGRAM, Cause::MpiBadArgument, &[case]);
    }
    // The checksum of a buffer that cannot be read must not crash the rank before it gets this far.
    let run = launch(mpi, "unreadable").run();
    let site = &run.report.findings.first().unwrap_or_else(|| panic!("{run}")).sites[0];
    assert_eq!(site.location.line, Some(line_of(PROGRAM, "unreadable")), "{run}");
}

pub(crate) fn a_fatal_error_still_ends_a_job_that_nobody_watches(mpi: Mpi) {
    let run = launch(mpi, "null-type").unwatched().run();
    assert_eq!(run.ending, Ending::Exited { succeeded: false }, "{run}");
    assert_found(&run, PROGRAM, Cause::MpiBadArgument, &["null-type"]);
}

pub(crate) fn another_tool_that_wraps_mpi_still_sees_each_call(mpi: Mpi) {
    let tool = compile(mpi, "mpi_tool.c", &["-shared", "-fPIC"]);
    let program = compile(mpi, PROGRAM, &[tool.to_str().unwrap()]);
    let run = Launch::of_program(mpi, program).ranks(3).arg("datatypes").run();
    assert_found(&run, PROGRAM, Cause::MpiTypeMismatch, &["vector", "subarray", "struct"]);
    assert_eq!(run.output.matches("the tool saw 4 exchanges and 5 frees").count(), 3, "{run}");
}
