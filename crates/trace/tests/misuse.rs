//! Each wrong use of MPI gets one finding with its lines, and right uses get none.

mod support;

use causes::Cause::{self, *};
use support::{Launch, Mpi, Run, compile, line_of};
use trace::Severity::{self, Error, Warning};

const PROGRAM: &str = "misuse.c";

/// A finding's cause and severity, the markers of its first sites, and a part of its text.
type Expected = (Cause, Severity, &'static [&'static str], &'static str);

/// The cluster's suite runs these tests again, on MPICH.
fn mpi() -> Mpi {
    if std::env::var("MPICC").is_ok_and(|it| it == "mpicc.mpich") {
        Mpi::Mpich
    } else {
        Mpi::Default
    }
}

/// Runs a case, which must have just these findings, in any order.
fn check(case: &str, expected: &[Expected]) -> Run {
    let run = Launch::new(mpi(), PROGRAM).ranks(3).arg(case).run();
    assert_eq!(run.report.findings.len(), expected.len(), "{run}");
    for &(cause, severity, markers, text) in expected {
        let lines = markers.iter().map(|marker| Some(line_of(PROGRAM, marker)));
        let is_found = run.report.findings.iter().any(|finding| {
            let sites = finding.sites.iter().take(markers.len());
            (finding.cause, finding.severity) == (cause, severity)
                && sites.map(|site| site.location.line).eq(lines.clone())
                && [&finding.message, &finding.details.join(" "), &finding.fix]
                    .iter()
                    .any(|part| part.contains(text))
        });
        assert!(is_found, "no {cause:?} at {markers:?} says {text:?}\n{run}");
    }
    run
}

#[test]
fn right_programs_have_no_finding() {
    for case in ["right_messages", "right_threads", "right_requests", "right_collectives"] {
        let run = check(case, &[]);
        assert!(run.status.success(), "{run}");
    }
}

#[test]
fn a_truncated_message_names_both_sides_and_the_count_that_it_needs() {
    let sites = &["short receive", "long send"];
    check("truncated", &[(MpiMessageTruncated, Error, sites, "a count of at least 8")]);
}

#[test]
fn types_are_compared_through_wildcards_and_structs_and_repeats_are_folded() {
    check(
        "types",
        &[
            (MpiTypeMismatch, Error, &["receive floats", "send ints"], "20 times, on rank 0"),
            (MpiTypeMismatch, Error, &["receive structs", "send structs"], "At byte 4"),
            (MpiTypeMismatch, Warning, &["receive doubles", "send bytes"], "16 MPI_BYTE"),
        ],
    );
}

#[test]
fn an_unreceived_message_points_at_the_receive_that_nearly_fits() {
    check(
        "unreceived",
        &[
            (MpiMessageUnreceived, Error, &["tag 7"], "with tag 8, which gets no message"),
            (MpiMessageUnreceived, Error, &["to an edge"], "from MPI_PROC_NULL"),
            (MpiRequestLeak, Error, &["tag 8"], "rank 1 starts MPI_Irecv"),
        ],
    );
}

#[test]
fn a_missing_wait_is_one_finding_though_its_buffer_is_used_again() {
    check("leak", &[(MpiRequestLeak, Error, &["overwritten request"], "3 times")]);
}

#[test]
fn a_buffer_in_flight_is_neither_changed_nor_received_into() {
    check(
        "buffers",
        &[
            (MpiBufferInUse, Error, &["changed send", "late wait"], "on ranks 0 to 2"),
            (MpiBufferInUse, Error, &["column", "row"], "is still receiving into"),
            (MpiBufferInUse, Error, &["received into", "still sending"], "is still sending from"),
            (MpiBufferInUse, Warning, &["scratch", "scratch"], "only if nothing reads"),
        ],
    );
}

#[test]
fn collectives_in_another_order_are_the_finding_and_not_their_hang() {
    let sites = &["early barrier", "sum"];
    check(
        "order",
        &[(MpiCollectiveMismatch, Error, sites, "but ranks 0 and 2 call MPI_Allreduce")],
    );
}

#[test]
fn the_rank_with_another_root_is_named_against_the_rest() {
    let text = "with root 1, but ranks 1 and 2";
    check("root", &[(MpiCollectiveMismatch, Error, &["two roots"], text)]);
}

#[test]
fn operations_types_and_the_blocks_of_a_v_form_must_agree() {
    check(
        "values",
        &[
            (MpiCollectiveMismatch, Error, &["two operations"], "MPI_MAX, but ranks 0 and 1"),
            (MpiCollectiveMismatch, Error, &["two types"], "2 MPI_FLOAT, but ranks 1 and 2"),
            (MpiCollectiveMismatch, Error, &["short block"], "rank 2 sends 2 MPI_INT to rank 0"),
        ],
    );
}

#[test]
fn a_gather_s_count_is_for_one_rank() {
    check("total_count", &[(MpiCollectiveMismatch, Error, &["count for all"], "one rank's block")]);
}

#[test]
fn an_intercommunicator_s_groups_are_compared_with_each_other() {
    let text = "rank 2 expects 1 MPI_FLOAT";
    check("across_groups", &[(MpiCollectiveMismatch, Error, &["other group"], text)]);
}

#[test]
fn a_collective_that_a_member_never_makes_is_found_in_a_run_that_ends() {
    let text = "rank 1 reaches MPI_Finalize without it";
    check("absent", &[(MpiCollectiveMismatch, Error, &["only the root"], text)]);
}

#[test]
fn a_bad_argument_is_the_only_finding_of_the_job_that_it_ends() {
    let range = "destination 3, but MPI_COMM_WORLD has ranks 0 to 2";
    check("bad_rank", &[(MpiBadArgument, Error, &["past the last rank"], range)]);
    check("null_buffer", &[(MpiBadArgument, Error, &["null result"], "a null receive buffer")]);
    check("uncommitted", &[(MpiBadArgument, Error, &["not committed"], "MPI_Type_commit")]);
}

#[test]
fn an_error_that_the_program_survives_is_a_warning() {
    check(
        "returned",
        &[
            (MpiBadArgument, Warning, &["bad count"], "the negative count -2"),
            (MpiBadArgument, Warning, &["bad tag"], "the negative tag -5"),
            (MpiBadArgument, Warning, &["bad datatype"], "a null or invalid datatype"),
            (MpiBadArgument, Warning, &["bad communicator"], "a null or invalid communicator"),
            (MpiBadArgument, Warning, &["no request"], "a null pointer for `request`"),
            (MpiBadArgument, Warning, &["bad root"], "the root 3"),
            (MpiBadArgument, Warning, &["bad operation"], "not defined for MPI_DOUBLE"),
            (MpiBadArgument, Warning, &["aliased"], "MPI_IN_PLACE"),
        ],
    );
}

#[test]
fn a_count_that_runs_from_one_buffer_into_the_other_is_blamed() {
    check("overrun", &[(MpiBadArgument, Error, &["runs over"], "start only 8 bytes apart")]);
}

#[test]
fn a_returned_error_after_which_a_rank_gives_up_explains_the_hang() {
    check("given_up", &[(MpiBadArgument, Error, &["raises"], "The job then hangs")]);
}

#[test]
fn calls_belong_between_init_and_finalize() {
    check("before_init", &[(MpiBadArgument, Error, &["too early"], "before MPI_Init")]);
    check("after_finalize", &[(MpiBadArgument, Error, &["too late"], "after MPI_Finalize")]);
}

#[test]
fn a_rank_that_leaves_early_is_named_and_the_others_are_not() {
    check("no_finalize", &[(MpiNotFinalized, Error, &["init"], "without MPI_Finalize")]);
    let exit = check("early_exit", &[(MpiNotFinalized, Error, &["gives up"], "with status 3")]);
    let abort = check("aborted", &[(MpiNotFinalized, Error, &["aborts"], "with code 4")]);
    for (run, rank) in [(exit, 1), (abort, 2)] {
        assert!(run.report.findings[0].sites.iter().map(|site| site.rank).eq([rank]), "{run}");
    }
}

#[test]
fn with_no_debug_information_the_function_is_named_and_the_flag_too() {
    let program = compile(mpi(), PROGRAM, &["-g0"]);
    let run = Launch::of_program(mpi(), program).ranks(3).arg("leak").run();
    assert!(run.report.findings[0].message.contains("MPI_Irecv (in leak)"), "{run}");
    assert!(run.report.notes.iter().any(|note| note.contains("-g")), "{run}");
}
