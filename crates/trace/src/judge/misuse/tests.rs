//! Made-up jobs, for what real ones cannot show at will: races, full logs, huge counts, many ranks.

use causes::Cause;

use crate::{
    Ending, Report, Symbols, judge,
    made_up::{MadeUp, message},
    model::*,
};

const INT: DatatypeId = DatatypeId(2);
const FLOAT: DatatypeId = DatatypeId(3);
const DERIVED: DatatypeId = DatatypeId(4);
const INNER: DatatypeId = DatatypeId(5);

fn define(job: &mut MadeUp, rank: u32, id: DatatypeId, size: u64, signature: Signature) {
    let extent = size as i64;
    let layout = Vec::new();
    let datatype =
        Datatype { signature, size, extent, true_lower_bound: 0, true_extent: extent, layout };
    job.process(rank).datatypes.insert(id, datatype);
}

fn job(ranks: u32) -> MadeUp {
    let mut job = MadeUp::new(ranks);
    for rank in 0..ranks {
        define(&mut job, rank, INT, 4, Signature::Named("MPI_INT".into()));
        define(&mut job, rank, FLOAT, 4, Signature::Named("MPI_FLOAT".into()));
        job.process(rank).phase = Phase::Finalized;
    }
    job
}

fn one(datatype: DatatypeId, peer: u32) -> Message {
    let buffer = Buffer { address: 4096, count: 1, datatype, memory: Memory::Host };
    Message { buffer, ..message(peer, None) }
}

fn send(job: &mut MadeUp, rank: u32, line: u32, message: Message) {
    let send = MpiAction::Send(message, SendMode::Buffered);
    job.call(rank, ("MPI_Bsend", line), 0, vec![Action::Mpi(send)]);
}

fn receive(job: &mut MadeUp, rank: u32, message: Message) {
    job.call(rank, ("MPI_Recv", 2), 0, vec![Action::Mpi(MpiAction::Receive(message))]);
}

fn report(job: MadeUp) -> Report {
    judge(&job.finalize(), Ending::Exited { succeeded: true }, &Symbols::default())
}

fn causes(report: &Report) -> Vec<Cause> {
    report.findings.iter().map(|finding| finding.cause).collect()
}

#[test]
fn sends_of_threads_that_race_may_arrive_in_either_order() {
    for is_race in [false, true] {
        let mut job = job(2);
        for (sent, received) in [(INT, FLOAT), (FLOAT, INT)] {
            send(&mut job, 0, 1, one(sent, 1));
            receive(&mut job, 1, one(received, 0));
        }
        let [_, first, second] = &mut job.process(0).log[..] else { panic!() };
        second.call.thread = 1;
        second.call.start = if is_race { first.call.start } else { second.call.start + 1 };

        let report = report(job);
        assert_eq!(causes(&report).contains(&Cause::MpiTypeMismatch), !is_race);
        assert_eq!(report.notes.iter().any(|note| note.contains("2 messages")), is_race);
    }
}

#[test]
fn what_may_lie_past_the_end_of_a_log_is_not_missed() {
    for is_full in [false, true] {
        let mut job = job(2);
        send(&mut job, 0, 1, one(INT, 1));
        let barrier = job.collective();
        job.call(0, ("MPI_Barrier", 3), 0, vec![barrier]);
        job.process(1).dropped.calls = is_full.into();
        let missed = [Cause::MpiCollectiveMismatch, Cause::MpiMessageUnreceived];
        assert_eq!(causes(&report(job)), if is_full { &[][..] } else { &missed });
    }
}

#[test]
fn a_wildcard_with_no_status_is_paired_only_with_a_lone_sender() {
    for senders in [1, 2] {
        let mut job = job(3);
        (1..=senders).for_each(|rank| send(&mut job, rank, 1, one(INT, 0)));
        receive(&mut job, 0, Message { peer: Peer::Any, ..one(FLOAT, 0) });
        let expected = if senders == 1 { &[Cause::MpiTypeMismatch][..] } else { &[] };
        assert_eq!(causes(&report(job)), expected);
    }
}

#[test]
fn huge_counts_are_compared_without_being_expanded() {
    const MANY: u64 = 1 << 40;
    let compare = |sent: Vec<(u64, DatatypeId)>, received: Vec<(u64, DatatypeId)>| {
        let mut job = job(2);
        for (rank, parts) in [(0, sent), (1, received)] {
            define(&mut job, rank, INNER, 8, Signature::Derived(vec![(1, INT), (1, FLOAT)]));
            define(&mut job, rank, DERIVED, 8 * MANY, Signature::Derived(parts));
        }
        send(&mut job, 0, 1, one(DERIVED, 1));
        receive(&mut job, 1, one(DERIVED, 0));
        report(job).findings.first().map(|finding| finding.details.join(" "))
    };
    assert_eq!(compare(vec![(MANY, INNER)], vec![(1, INT), (1, FLOAT), (MANY - 1, INNER)]), None);
    let at_the_end = compare(vec![(2 * MANY, INT)], vec![(2 * MANY - 1, INT), (1, FLOAT)]);
    assert!(at_the_end.unwrap().contains(&format!("At byte {}", 8 * MANY - 4)));
    // Only a damaged record has a datatype that contains itself.
    assert_eq!(compare(vec![(2, DERIVED), (2, DERIVED)], vec![(2 * MANY, INT)]), None);
}

#[test]
fn one_fault_on_thousands_of_ranks_is_one_short_finding() {
    let mut job = job(4096);
    for rank in 0..4096 {
        send(&mut job, rank, 1, one(INT, rank ^ 1));
        receive(&mut job, rank, one(FLOAT, rank ^ 1));
    }
    let report = report(job);
    let [finding] = &report.findings[..] else { panic!("{report:?}") };
    assert_eq!(finding.sites.len(), 64);
    assert_eq!(finding.details[0], "This happens on ranks 0 to 4095.");
}

#[test]
fn a_flood_of_findings_is_cut_with_a_note_and_keeps_the_first_cause() {
    let mut job = job(2);
    (10..400).for_each(|line| send(&mut job, 0, line, one(INT, 1)));
    send(&mut job, 1, 1, one(INT, 0));
    receive(&mut job, 0, one(FLOAT, 1));
    let report = report(job);
    assert_eq!((causes(&report)[0], report.findings.len()), (Cause::MpiTypeMismatch, 20));
    assert!(report.notes.iter().any(|note| note.contains("more findings")));
}
