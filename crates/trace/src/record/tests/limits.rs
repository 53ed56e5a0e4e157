//! A record that cannot hold everything.

use std::os::unix::fs::MetadataExt;

use super::*;
use crate::{Ending, judge};

#[test]
fn a_full_log_keeps_the_first_calls_and_the_totals_and_the_wait_stay_live() {
    let running = Running::start(launch("many-then-wait").env("BOOTCAMP_RECORD_MIB", "1"));
    running.until(is_waiting);
    let job = running.read();
    let process = &job.processes[0];

    let logged = sends(process).count();
    assert!((5_000..20_000).contains(&logged), "{logged}");
    assert!(sends(process).zip(0..).all(|((_, send), i)| send.buffer.count == i % 1000));
    // MPI_Irecv and MPI_Wait are dropped too.
    assert_eq!(logged as u64 + process.dropped.calls, 100_000 + 2);
    assert!(process.totals.iter().any(|total| total.count == 100_000));
    assert!(running.files()[0].metadata().unwrap().blocks() * 512 < 2 << 20);

    let awaited = &process.pending[process.current[0].awaited[0]];
    assert!(
        matches!(awaited.action, Action::Mpi(MpiAction::Receive(it)) if it.tag == Tag::Value(7))
    );
    assert_eq!(line_at(process, awaited.call.stack), line("never matched"));
    let notes = judge(&job, Ending::Stopped, &Symbols::default()).notes.concat();
    assert!(notes.contains("The log of rank 0 is full"), "{notes}");
}

#[test]
fn a_log_with_room_has_every_call_and_the_reader_can_stop_short_of_it() {
    let run = launch("many").run();
    assert_eq!(sends(&run.job.processes[0]).count(), 100_000);
    assert!(run.report.notes.is_empty() && run.report.findings.is_empty(), "{run}");

    let depth = |_| crate::record::Depth::Whole { max_events: 100 };
    let process = &crate::record::read(&run.record, depth).unwrap().processes[0];
    assert_eq!(process.log[..], run.job.processes[0].log[..100]);
    assert_eq!(process.dropped.calls as usize, run.job.processes[0].log.len() - 100);
}

#[test]
fn requests_beyond_the_last_slot_are_counted_and_give_no_finding() {
    let run = launch("requests").run();
    assert_eq!(run.job.processes[0].dropped.operations, 17_000 - 16_384, "{run}");
    assert!(run.job.processes[0].pending.is_empty() && run.report.findings.is_empty(), "{run}");
    assert!(run.report.notes.concat().contains("too many requests"), "{run}");
}

#[test]
fn a_limit_on_the_size_of_files_stops_the_record_and_not_the_program() {
    let run = launch("small-files").run();
    assert!(run.status.success() && run.report.findings.is_empty(), "{run}");
    assert!(run.report.notes.concat().contains("Raise `ulimit -f`"), "{run}");
    assert_eq!(run.job.processes[0].phase, Phase::Finalized);
}

#[test]
fn with_no_folder_the_program_runs_and_says_once_that_it_is_not_recorded() {
    let run = launch("two-callers").env("BOOTCAMP_RECORD", "/nonexistent/record").run();
    assert!(run.status.success(), "{run}");
    assert_eq!(run.output.matches("cannot write in /nonexistent/record").count(), 1, "{run}");
}

#[test]
fn a_record_that_is_truncated_under_the_program_does_not_end_it() {
    let run = launch("truncate").run();
    assert!(run.status.success() && run.report.findings.is_empty(), "{run}");
    assert!(run.report.notes.concat().contains("cannot be read: it is empty"), "{run}");
}

#[test]
fn a_pending_collective_with_many_counts_is_kept_without_them() {
    let running = Running::start(launch("many-counts").ranks(4));
    let process = running.until(|process| !process.pending.is_empty());
    assert!(matches!(process.pending[0].action, Action::Mpi(MpiAction::Collective(_))));
    assert!(process.dropped.cut_actions > 0 && !process.is_damaged, "{process:?}");
}
