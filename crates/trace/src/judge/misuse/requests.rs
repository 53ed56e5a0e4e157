//! Finds non-blocking calls that are never completed.

use std::collections::{HashMap, HashSet};

use causes::Cause;

use super::{Checker, rule};
use crate::{
    Severity,
    judge::folding::{Caller, Wording},
    model::{Action, Event, MpiAction, Peer, Phase, Process, RequestId},
};

/// The request that an action starts.
pub(super) fn started_by(action: &MpiAction) -> Option<RequestId> {
    match action {
        MpiAction::Send(message, _) | MpiAction::Receive(message) => message.request,
        MpiAction::Collective(collective) => collective.request,
        _ => None,
    }
}

/// The operations that were still under way when the process called `MPI_Finalize`.
pub(super) fn leaked(process: &Process) -> impl Iterator<Item = (&Event, RequestId)> {
    let pending = process.pending.iter().filter(|_| process.phase >= Phase::Finalizing);
    pending.filter_map(|event| match &event.action {
        Action::Mpi(action) => Some((event, started_by(action)?)),
        _ => None,
    })
}

impl<'a> Checker<'a> {
    pub(super) fn check_requests(&mut self) {
        for process in &self.job.processes {
            let cancelled = self.check_freed_receives(process);
            for (event, request) in leaked(process) {
                let moves_nothing = cancelled.contains(&request)
                    || matches!(
                        &event.action,
                        Action::Mpi(MpiAction::Send(message, _) | MpiAction::Receive(message))
                            if message.peer == Peer::Null
                    );
                let severity = if moves_nothing { Severity::Warning } else { Severity::Error };
                let rule = rule(Cause::MpiRequestLeak, severity, "leaked");
                self.findings.add(rule, [Caller::of(process, &event.call)], |[site]| {
                    Wording::new(
                        format!(
                            "rank {} starts {site}, and reaches MPI_Finalize without completing it",
                            site.rank
                        ),
                        if cancelled.contains(&request) {
                            "Call MPI_Wait on the request after MPI_Cancel."
                        } else {
                            "Pass its request to MPI_Wait or MPI_Waitall. Give each call that is \
                             under way a request variable of its own."
                        },
                    )
                });
            }
        }
    }

    /// Returns the requests that the process asked to cancel.
    fn check_freed_receives(&mut self, process: &'a Process) -> HashSet<RequestId> {
        let mut receives = HashMap::new();
        let mut cancelled = HashSet::new();
        for event in &process.log {
            match &event.action {
                Action::Mpi(MpiAction::Receive(message)) if message.peer != Peer::Null => {
                    // An empty message is only a signal, and nobody reads its buffer.
                    if let Some(request) = message.request.filter(|_| message.buffer.count > 0) {
                        receives.insert(request, &event.call);
                    }
                }
                Action::Mpi(MpiAction::Complete(completion)) => {
                    completion.request.and_then(|request| receives.remove(&request));
                }
                Action::Mpi(MpiAction::Cancel(request)) => {
                    receives.remove(request);
                    cancelled.insert(*request);
                }
                Action::Mpi(MpiAction::Free(request)) => {
                    let Some(start) = receives.remove(request) else { continue };
                    let callers = [start, &event.call].map(|call| Caller::of(process, call));
                    let rule = rule(Cause::MpiRequestLeak, Severity::Warning, "freed");
                    self.findings.add(rule, callers, |[start, free]| {
                        Wording::new(
                            format!(
                                "rank {} frees the request of {start} with {free}, so it cannot \
                                 know when the data has arrived",
                                start.rank
                            ),
                            "Complete a receive with MPI_Wait, which also frees its request.",
                        )
                    });
                }
                _ => {}
            }
        }
        cancelled
    }
}
