//! Who is blamed for the waiting.

use super::*;
use crate::made_up::{completion, message};

/// Each blamed rank, with the milliseconds of waiting that it caused.
fn blamed(job: &Job) -> Vec<(u64, u64)> {
    let culprit = |it: &Value| (it["rank"].as_u64().unwrap(), ms(&it["seconds"]));
    json_of(job)["waited_for"].as_array().unwrap().iter().map(culprit).collect()
}

#[test]
fn the_last_rank_at_a_collective_is_named_with_the_line() {
    let job = steps(MadeUp::new(4), Some(3), |job| job.barrier(41));
    assert_eq!(
        profile(&job).verdict(),
        [
            "The others wait for rank 3: 2.70 s in all, or 900 ms each.",
            "Rank 3 spends 1.00 s outside MPI, and the median rank 100 ms.",
            "Ranks 0 to 2 wait in MPI_Barrier (heat.py:41): 2.70 s in all.",
        ]
    );
}

#[test]
fn blame_passes_along_a_chain_of_neighbours() {
    let job = steps(MadeUp::new(12), Some(2), MadeUp::exchange);
    // Each of the 11 others waits 900 ms in all, though only two ever wait for rank 2 itself.
    let [(rank, caused)] = blamed(&job)[..] else { panic!("{}", profile(&job)) };
    assert_eq!((rank, caused.div_ceil(10)), (2, 990));
    let text = profile(&job).to_string();
    assert_has(&text, "Ranks 1 and 3 wait in MPI_Recv (heat.py:21): 1.80 s in all.");
    assert_has(&text, "Other ranks wait for those in turn");
}

#[test]
fn several_slow_ranks_are_all_named() {
    let mut job = MadeUp::new(6);
    for step in 0..10 {
        let slowest = 4 + step % 2;
        job.compute(|rank| if rank < 4 { 10 * MS } else { (99 + u64::from(rank == slowest)) * MS });
        job.barrier(41);
    }
    assert_has(&profile(&job.finalize()).to_string(), "The others wait for ranks 4 and 5:");
}

#[test]
fn a_balanced_run_blames_nobody() {
    assert_eq!(blamed(&steps(MadeUp::new(4), None, MadeUp::exchange)), []);

    // Each rank is slow in its turn.
    let mut job = MadeUp::new(4);
    for step in 0..8 {
        job.compute(|rank| if rank == step % 4 { 100 * MS } else { 10 * MS });
        job.barrier(41);
    }
    assert_eq!(
        profile(&job.finalize()).verdict(),
        [
            "No one rank holds up the others. They wait 2.16 s in all, or 540 ms each.",
            "Ranks 0 to 3 wait in MPI_Barrier (heat.py:41): 2.16 s in all.",
        ]
    );

    // In a pipeline all waits lead back to the first rank, which has no more to do than the others.
    let mut job = MadeUp::new(4);
    for rank in 0..4 {
        job.process(rank).heartbeat += 100 * MS;
        if rank < 3 {
            let sent = job.send(rank, rank + 1);
            job.receive(rank + 1, rank, sent);
        }
    }
    assert_eq!(blamed(&job.finalize()), []);
}

#[test]
fn a_busier_rank_is_not_blamed_for_waiting_that_all_cause() {
    let mut job = MadeUp::new(4);
    for step in 0..4 {
        job.compute(|rank| u64::from(rank == step) * if rank == 0 { 160 * MS } else { 100 * MS });
        job.barrier(41);
    }
    assert_eq!(blamed(&job.finalize()), []);
}

#[test]
fn ranks_that_finish_early_wait_in_finalize() {
    let job = steps(MadeUp::new(2), Some(0), |_| ());
    assert_has(&profile(&job).to_string(), "Rank 1 waits in MPI_Finalize (heat.py:99): 900 ms.");
    let early = &json_of(&job)["ranks"][1];
    assert_eq!([ms(&early["mpi_seconds"]), ms(&early["startup_seconds"])], [900, 300]);
}

#[test]
fn a_rank_that_probes_polls_or_sends_to_a_late_rank_passes_the_blame_on() {
    for call in ["MPI_Probe", "MPI_Test", "MPI_Ssend"] {
        // Rank 1 waits for rank 0 in that call, and rank 2 for rank 1.
        let mut job = MadeUp::new(3);
        job.process(0).heartbeat += 1000 * MS;
        let (arrival, request) = (job.now(0), Some(RequestId(1)));
        if call == "MPI_Probe" {
            job.send(0, 1);
            job.call(1, (call, 7), arrival, vec![Action::Other]);
            job.receive(1, 0, arrival);
        } else if call == "MPI_Test" {
            job.send(0, 1);
            job.call(
                1,
                ("MPI_Irecv", 6),
                0,
                vec![Action::Mpi(MpiAction::Receive(message(0, request)))],
            );
            // Polls that find nothing are in the totals, and not in the log.
            job.call(1, (call, 7), arrival, Vec::new());
            job.call(1, (call, 7), 0, vec![completion(request)]);
        } else {
            let send = MpiAction::Send(message(0, None), SendMode::Synchronous);
            job.call(1, (call, 7), arrival, vec![Action::Mpi(send)]);
            job.receive(0, 1, 0);
        }
        let sent = job.send(1, 2);
        job.receive(2, 1, sent);
        let job = job.finalize();
        assert_eq!(blamed(&job), [(0, 2000)], "{call}");
        assert_has(&profile(&job).to_string(), &format!("Rank 1 waits in {call} (heat.py:7)"));
    }
}

#[test]
fn a_rank_that_never_arrives_is_blamed_unless_it_is_stuck_too() {
    for is_stuck in [false, true] {
        let mut job = MadeUp::new(3);
        let barrier = job.collective();
        (0..2).for_each(|rank| job.hang(rank, ("MPI_Barrier", 41), barrier.clone()));
        if is_stuck {
            job.hang(2, ("MPI_Recv", 37), Action::Mpi(MpiAction::Receive(message(0, None))));
        }
        job.compute(|_| 5000 * MS);
        assert_eq!(ms(&json_of(&job.job)["ranks"][0]["mpi_seconds"]), 5000);
        assert_eq!(blamed(&job.job), if is_stuck { vec![] } else { vec![(2, 10_000)] });
    }
}
