//! Explains a deadlock that only buffering hid.

use causes::Cause;

use super::{
    replay::stuck_if_unbuffered,
    sentence::{Direction, Group, Story, group},
};
use crate::{Finding, Job, Severity, Symbols, judge::matching::Matching};

pub(crate) fn hidden_by_buffering<'a>(
    job: &'a Job,
    matching: &'a Matching<'a>,
    symbols: &Symbols,
) -> Option<Finding> {
    let (graph, waiters) = stuck_if_unbuffered(job, matching);
    let story = Story::of(group(waiters, symbols), &graph);
    story.chain.first()?;

    let is_send = |it: &Group| it.first().direction() == Some(Direction::To);
    let (condition, fix) = match story.chain.iter().find(|it| !it.is_point_to_point()) {
        Some(collective) if !story.chain.iter().any(is_send) => (
            "if a collective waits for all its ranks, as MPI allows",
            format!(
                "Put {} and the calls around it in the same order on all ranks.",
                collective.operation()
            ),
        ),
        Some(collective) => (
            "if MPI does not buffer the send",
            format!(
                "Receive the message before {}, or send it with MPI_Isend and wait afterwards.",
                collective.operation()
            ),
        ),
        None => ("if MPI does not buffer the send", Cause::MpiDeadlockIfUnbuffered.fix().into()),
    };
    Some(Finding {
        cause: Cause::MpiDeadlockIfUnbuffered,
        // Many programs that work on every MPI in use rely on this for small messages.
        severity: Severity::Warning,
        message: format!("{condition}, this run deadlocks: {}", story.sentence()),
        details: story.details(),
        fix,
        sites: story.sites(),
    })
}
