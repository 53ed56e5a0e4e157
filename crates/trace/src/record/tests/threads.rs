//! Threads, and what the watchdog says of them.

use std::collections::HashMap;

use super::*;

fn sampled_lines(process: &Process) -> Vec<Option<u32>> {
    let line = |incident: &Incident| match incident.kind {
        IncidentKind::Sample { stack } => Some(line_at(process, stack)),
        _ => None,
    };
    process.incidents.iter().filter_map(line).collect()
}

#[test]
fn busy_threads_are_read_whole_while_they_run_and_after_sigkill() {
    let mut running = Running::start(launch("busy-threads").env("BOOTCAMP_RECORD_MIB", "2"));
    let assert_whole = |process: &Process| {
        assert!(!process.is_damaged);
        for action in process.current.iter().flat_map(|current| &current.actions) {
            if let Action::Mpi(MpiAction::Send(send, _)) = action {
                assert_eq!(send.tag, Tag::Value(send.buffer.count as u32));
            }
        }
    };
    let mut readings = 0;
    running.until(|process| {
        assert_whole(process);
        readings += 1;
        readings >= 40 && process.dropped.calls > 0
    });
    running.kill();

    let process = &running.read().processes[0];
    assert_whole(process);
    assert!(process.log.is_sorted_by_key(|event| event.call.number));
    let mut next_of_thread = HashMap::new();
    for (call, send) in sends(process) {
        let next = next_of_thread.entry(call.thread).or_insert(0);
        assert_eq!(send.buffer.count, *next % 1000);
        *next += 1;
    }
    assert!(next_of_thread.values().sum::<i64>() > 10_000, "{next_of_thread:?}");
}

#[test]
fn the_slot_of_a_thread_that_has_ended_is_used_again() {
    let run = launch("brief-threads").run();
    let process = &run.job.processes[0];
    assert_eq!((sends(process).count(), process.dropped), (3000, Dropped::default()));
}

#[test]
fn threads_of_mpi_and_those_in_a_join_or_an_idle_pool_are_not_free() {
    let running = Running::start(launch("parked-threads"));
    running.until(|process| is_waiting(process) && process.free_threads == Some(0));
    assert_eq!(running.freeze().free_threads, Some(0));
}

#[test]
fn a_thread_that_sleeps_is_free_and_is_sampled() {
    let running = Running::start(launch("sleeping-thread"));
    let waiting = running.until(|process| is_waiting(process) && process.free_threads.is_some());
    let later = running.until(|process| process.heartbeat > waiting.heartbeat + 500_000_000);
    assert_eq!(later.free_threads, Some(1));
    assert_eq!(sampled_lines(&running.freeze()), [line("thread sleeps")]);
}

#[test]
fn a_freeze_samples_the_main_thread_flushes_its_output_and_ends_the_record() {
    let mut running = Running::start(launch("sleep"));
    running.until(|process| {
        let has_met = process.functions.iter().any(|function| function.name == "MPI_Barrier");
        let status = fs::read_to_string(format!("/proc/{}/stat", process.pid)).unwrap();
        has_met && process.current.is_empty() && status.contains(") S ")
    });
    let frozen = running.freeze();
    assert_eq!(sampled_lines(&frozen), [line("main sleeps")]);
    // A program may close any descriptor, so the library keeps none.
    let descriptors = files::entries(format!("/proc/{}/fd", frozen.pid).as_ref()).unwrap();
    assert!(
        descriptors.iter().all(|link| link.read_link().ok().as_ref() != running.files().first())
    );

    // SAFETY: kill takes no pointer.
    unsafe { libc::kill(frozen.pid as i32, libc::SIGSEGV) };
    running.launcher.wait().unwrap();
    assert_eq!(running.read().processes[0].incidents, frozen.incidents);
    assert!(running.output().contains("about to sleep"), "{}", running.output());
}
