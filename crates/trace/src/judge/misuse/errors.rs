//! The errors that MPI raised: how grave each is, and words for those that no check explains.

use std::collections::{HashMap, HashSet};

use causes::Cause;

use super::{Checker, rule};
use crate::{
    Severity,
    judge::{
        Ending,
        folding::{Called, Caller, Wording},
    },
    model::{
        Action, Call, CollectiveKind, CurrentCall, Incident, IncidentKind, Job, MpiAction,
        MpiError, Phase, Process, StackId, Time,
    },
};

/// An error that MPI raised on one rank.
#[derive(Clone, Copy)]
struct Raised<'a> {
    process: &'a Process,
    during: Option<&'a CurrentCall>,
    error: &'a MpiError,
    severity: Severity,
}

/// The errors of all ranks.
#[derive(Default)]
pub(super) struct Errors<'a> {
    raised: Vec<Raised<'a>>,
    /// When a rank first crashed, or met an error that it did not survive.
    pub(super) first_failure: Option<Time>,
    /// The gravest error of the calls from each stack of each rank.
    at_stack: HashMap<(Option<u32>, StackId), Severity>,
    /// The gravest truncation on each rank.
    truncation: HashMap<Option<u32>, Severity>,
    /// The ranks and stacks whose errors have a finding.
    explained: HashSet<(Option<u32>, StackId)>,
    /// The ranks whose truncations have one. MPI raises those in whichever call waits.
    explained_truncations: HashSet<Option<u32>>,
}

impl<'a> Errors<'a> {
    pub(super) fn of(job: &'a Job, ending: Ending) -> Self {
        let mut errors = Self::default();
        for process in &job.processes {
            let last_exchange = process.incidents.first().and_then(|_| last_exchange(process));
            for incident in &process.incidents {
                errors.add(process, incident, ending, last_exchange);
            }
        }
        errors
    }

    fn add(
        &mut self,
        process: &'a Process,
        incident: &'a Incident,
        ending: Ending,
        last_exchange: Option<Time>,
    ) {
        let mut is_failure = matches!(incident.kind, IncidentKind::Crash { .. });
        if let IncidentKind::MpiError(error) = &incident.kind {
            // mpi4py has errors returned, and raises an exception that ends the program.
            let gave_up = ending != Ending::Exited { succeeded: true }
                && (ending != Ending::Stopped || process.phase >= Phase::Finalizing)
                && last_exchange.is_none_or(|start| start <= incident.time);
            is_failure = error.is_fatal || gave_up;
            let severity = if is_failure { Severity::Error } else { Severity::Warning };
            let raised = Raised { process, during: incident.during.as_ref(), error, severity };
            let keep_gravest = |known: &mut Severity| *known = severity.min(*known);
            keep_gravest(self.at_stack.entry((process.rank, raised.stack())).or_insert(severity));
            if raised.may_be_truncation() {
                keep_gravest(self.truncation.entry(process.rank).or_insert(severity));
            }
            self.raised.push(raised);
        }
        if is_failure && self.first_failure.is_none_or(|first| incident.time < first) {
            self.first_failure = Some(incident.time);
        }
    }

    /// How grave the error is that MPI raised for this call, or for another from its stack.
    pub(super) fn raised_in(&self, process: &Process, call: &Call) -> Option<Severity> {
        self.at_stack.get(&(process.rank, call.stack)).copied()
    }

    /// How grave the truncation is that MPI found on this rank, if it found one.
    pub(super) fn truncation_on(&self, process: &Process) -> Option<Severity> {
        self.truncation.get(&process.rank).copied()
    }

    pub(super) fn explain(&mut self, process: &Process, call: &Call) {
        self.explained.insert((process.rank, call.stack));
    }

    pub(super) fn explain_truncation(&mut self, process: &Process) {
        self.explained_truncations.insert(process.rank);
    }

    fn is_explained(&self, raised: &Raised) -> bool {
        let rank = raised.process.rank;
        self.explained.contains(&(rank, raised.stack()))
            || raised.may_be_truncation() && self.explained_truncations.contains(&rank)
    }
}

impl Raised<'_> {
    fn stack(&self) -> StackId {
        self.during.map_or(self.error.stack, |during| during.call.stack)
    }

    /// `MPI_Waitall` and its kin hide the class of the error in a status.
    fn may_be_truncation(&self) -> bool {
        ["MPI_ERR_TRUNCATE", "MPI_ERR_IN_STATUS"].contains(&self.error.class.as_str())
    }
}

/// When the process last started to exchange data, as far as its record tells.
fn last_exchange(process: &Process) -> Option<Time> {
    let is_exchange = |action: &Action| match action {
        Action::Mpi(MpiAction::Send(..) | MpiAction::Receive(_)) => true,
        Action::Mpi(MpiAction::Collective(collective)) => collective.kind != CollectiveKind::Other,
        _ => false,
    };
    let logged = process.log.iter().rev().find(|event| is_exchange(&event.action));
    let current = process.current.iter().filter(|current| current.actions.iter().any(is_exchange));
    logged.map(|event| event.call.start).max(current.map(|current| current.call.start).max())
}

impl Checker<'_> {
    pub(super) fn report_unexplained_errors(&mut self) {
        for raised in self.errors.raised.iter().filter(|raised| !self.errors.is_explained(raised)) {
            let Raised { process, during, error, severity } = *raised;
            let function = during
                .map_or(Called::Other("an MPI call"), |it| Called::Recorded(it.call.function));
            let caller = Caller { process, function, stack: raised.stack() };
            let (name, what, fix) = meaning_of(&error.class);
            let is_truncation = error.class == "MPI_ERR_TRUNCATE";
            let cause =
                if is_truncation { Cause::MpiMessageTruncated } else { Cause::MpiBadArgument };
            self.findings.add(rule(cause, severity, name), [caller], |[site]| {
                let message = format!("on rank {}, {site} fails: {what}", site.rank);
                let mut wording = Wording::new(message, fix);
                let said = error.text.lines().map(str::trim).filter(|line| !line.is_empty());
                let said = said.collect::<Vec<_>>().join(" ");
                wording.details.push(format!("MPI says: {said}"));
                if severity == Severity::Warning {
                    wording.details.push(SURVIVED.into());
                }
                wording
            });
        }
    }
}

pub(super) const SURVIVED: &str = "MPI returned the error to the program, which went on.";

/// A name for folding, what an error class means, and what to do.
fn meaning_of(class: &str) -> (&'static str, &'static str, &'static str) {
    match class.trim_start_matches("MPI_ERR_") {
        "TRUNCATE" => (
            "truncated",
            "the message is longer than the receive",
            "Give the receive a count at least as large as the send's.",
        ),
        "TYPE" => (
            "datatype",
            "a datatype is not valid",
            "Call MPI_Type_commit on a derived datatype before its first use, and MPI_Type_free \
             only after its last.",
        ),
        "COMM" => (
            "communicator",
            "the communicator is not valid, or is of the wrong kind",
            "Check that the communicator is not MPI_COMM_NULL on this rank, and was not freed.",
        ),
        "REQUEST" => (
            "request",
            "a request is not valid",
            "Pass only requests that a call has set. Set unused ones to MPI_REQUEST_NULL.",
        ),
        "BUFFER" => (
            "buffer",
            "a buffer is not valid",
            "Check the buffers, and any MPI_IN_PLACE. MPI_Bsend needs room from MPI_Buffer_attach.",
        ),
        "OP" => (
            "operation",
            "the operation is not valid, or is not defined for the datatype",
            "Reduce a predefined datatype, or make an operation with MPI_Op_create.",
        ),
        "COUNT" => ("count", "a count is not valid", "Pass counts of 0 or more."),
        "TAG" => ("tag", "the tag is not valid", "Pass a tag from 0 to 32767."),
        "RANK" | "ROOT" => (
            "rank",
            "a rank is not in the communicator or group",
            "Pass a rank from 0 to the size less 1.",
        ),
        "TOPOLOGY" | "DIMS" => (
            "topology",
            "the topology is missing, or its dimensions do not fit the ranks",
            "Use the communicator that MPI_Cart_create gave, and let MPI_Dims_create choose sizes.",
        ),
        "ARG" => ("argument", "an argument is not valid", "Check each argument of that call."),
        _ => {
            ("other", "MPI raised an error", "Read what MPI says, and check that call's arguments.")
        }
    }
}
