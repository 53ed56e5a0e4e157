//! Real jobs that deadlock, that only wait for a while, and that would deadlock with no buffering.

mod support;

use causes::Cause;
use support::{Launch, Mpi, Run, compile, line_of};
use trace::{Ending, Finding, Severity};

fn launch(case: &str, ranks: u32) -> Launch {
    Launch::new(Mpi::Default, "hangs.c").ranks(ranks).arg(case)
}

/// Replaces each `{marker}` with the place of that line, such as `(hangs.c:37)`.
fn with_lines(text: &str) -> String {
    let parts = text.split(['{', '}']).enumerate().map(|(index, part)| {
        if index % 2 == 0 { part.into() } else { format!("(hangs.c:{})", line_of("hangs.c", part)) }
    });
    parts.collect()
}

fn only_finding(run: &Run, cause: Cause) -> &Finding {
    let [finding] = &run.report.findings[..] else { panic!("{run}") };
    assert_eq!(finding.cause, cause, "{run}");
    finding
}

fn assert_deadlock(launch: Launch, message: &str, fix: &str) -> Finding {
    let run = launch.run();
    assert_eq!(run.ending, Ending::Deadlocked, "{run}");
    let finding = only_finding(&run, Cause::MpiDeadlock);
    assert_eq!(finding.message, with_lines(message));
    assert!(finding.fix.contains(&with_lines(fix)), "{run}");
    finding.clone()
}

fn assert_clean(launch: Launch) {
    let run = launch.run();
    assert_eq!(run.ending, Ending::Exited { succeeded: true }, "{run}");
    assert!(run.report.findings.is_empty(), "{run}");
}

#[test]
fn a_deadlock_says_who_waits_for_whom_and_has_the_calls_of_both_sides() {
    let finding = assert_deadlock(
        launch("receive_before_allreduce", 2),
        "rank 0 waits in MPI_Allreduce {allreduce} for rank 1, \
         which is in MPI_Recv {receive one} from rank 0, tag 7",
        "Make the send that matches MPI_Recv {receive one} before MPI_Allreduce",
    );
    let sites: Vec<_> = finding.sites.iter().map(|site| (site.rank, &*site.call)).collect();
    assert_eq!(sites, [(1, "MPI_Recv"), (0, "MPI_Allreduce")]);
}

#[test]
fn a_ring_in_which_all_send_first_deadlocks_or_would_with_no_buffering() {
    let ring = "ranks 0 to 2 wait in MPI_Send {ring send} to the next rank, tag 0";
    assert_deadlock(launch("large_ring", 3), ring, "Use MPI_Sendrecv");

    let run = launch("small_ring", 3).run();
    let finding = only_finding(&run, Cause::MpiDeadlockIfUnbuffered);
    assert!(finding.message.ends_with(&with_lines(ring)), "{run}");
    assert_eq!(finding.severity, Severity::Warning);

    assert_clean(launch("ordered_ring", 3));
}

#[test]
fn a_wait_names_the_one_request_that_lacks_a_message_and_the_tag_that_was_sent() {
    assert_deadlock(
        launch("wrong_tag", 2),
        "rank 1 waits in MPI_Waitall {waitall} on MPI_Irecv {irecv 7} from rank 0, tag 7; \
         rank 0 has already called MPI_Finalize {finalize}",
        "Give MPI_Send {send one} and MPI_Irecv {irecv 7} the same tag: one has 8 and the other 7",
    );
}

#[test]
fn a_message_on_another_communicator_is_pointed_out() {
    assert_deadlock(
        launch("wrong_communicator", 2),
        "rank 1 waits in MPI_Recv {receive one} from rank 0, tag 7; \
         rank 0 has already called MPI_Finalize {finalize}",
        "the same communicator",
    );
}

#[test]
fn a_deadlock_is_found_after_the_log_has_filled() {
    assert_deadlock(
        launch("wrong_tag_after_many_steps", 2).env("BOOTCAMP_RECORD_MIB", "1"),
        "rank 1 waits in MPI_Recv {receive one} from rank 0, tag 7; \
         rank 0 has already called MPI_Finalize {finalize}",
        "Send the message",
    );
}

#[test]
fn a_rank_that_skipped_a_collective_is_named() {
    assert_deadlock(
        launch("skipped_barrier", 2),
        "rank 0 waits in MPI_Barrier {barrier} for rank 1, \
         which has already called MPI_Finalize {finalize}",
        "Call MPI_Barrier {barrier} on rank 1 too",
    );
}

#[test]
fn two_ranks_deadlock_while_a_third_computes() {
    assert_deadlock(
        launch("two_of_three", 3),
        "ranks 0 and 1 wait in MPI_Recv {receive one} from each other, tag 7",
        "waits for a message before it sends one",
    );
}

#[test]
fn collectives_that_differ_and_hang_are_ended_as_a_mismatch() {
    for case in ["different_roots", "different_counts"] {
        let run = launch(case, 2).run();
        assert_eq!(run.ending, Ending::Deadlocked, "{run}");
        only_finding(&run, Cause::MpiCollectiveMismatch);
    }
}

#[test]
fn a_receive_that_has_had_its_message_waits_for_nobody() {
    assert_clean(launch("waitall_half_done", 3));
}

#[test]
fn a_slow_collective_is_no_deadlock() {
    assert_clean(launch("slow_reduction", 2));
}

#[test]
fn a_thread_that_can_still_send_is_no_deadlock() {
    assert_clean(launch("thread_sends_late", 2));
}

#[test]
fn an_order_that_only_a_broadcast_that_does_not_wait_allows_is_found() {
    let run = launch("broadcast_then_send", 2).run();
    let expected = "rank 0 waits in MPI_Bcast {broadcast} for rank 1, \
                    which is in MPI_Recv {receive one} from rank 0, tag 7";
    let finding = only_finding(&run, Cause::MpiDeadlockIfUnbuffered);
    assert!(finding.message.ends_with(&with_lines(expected)), "{run}");
}

#[test]
fn a_send_that_a_test_completed_hides_no_deadlock() {
    assert_clean(launch("test_then_receive", 2));
}

#[test]
fn a_stopped_job_shows_where_each_rank_is() {
    let run = launch("waits_for_computing_rank", 2).stop_at("computing").run();
    assert!(run.report.findings.is_empty(), "{run}");
    let expected = [
        format!("rank 0 is computing at hangs.c:{}", line_of("hangs.c", "compute")),
        with_lines("rank 1 waits in MPI_Sendrecv {exchange} from rank 0, tag 7"),
    ];
    assert_eq!(run.report.positions, expected);
}

#[test]
fn a_process_whose_threads_can_never_run_again_is_deadlocked_unless_a_timer_is_set() {
    let program = compile(Mpi::None, "parked.c", &["-lOpenCL"]);
    let run = Launch::of_program(Mpi::None, &program).run();
    assert_eq!(run.ending, Ending::Deadlocked, "{run}");
    let start = format!("rank 0 waits at parked.c:{} for a lock", line_of("parked.c", "wait"));
    assert!(only_finding(&run, Cause::MpiDeadlock).message.starts_with(&start), "{run}");

    assert_clean(Launch::of_program(Mpi::None, &program).arg("timer"));
}
