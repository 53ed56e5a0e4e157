//! Finds the calls that have a bad argument, and weighs each by what then happened.

use std::collections::HashSet;

use causes::Cause;

use super::{
    Checker,
    argument_rules::{Arguments, Problem},
    errors::SURVIVED,
    rule,
};
use crate::{
    Severity,
    judge::folding::{Caller, Wording},
    model::{Action, Call, IncidentKind, MpiAction, Process},
};

impl<'a> Checker<'a> {
    pub(super) fn check_arguments(&mut self) {
        for process in &self.job.processes {
            let crash = process.incidents.iter().find_map(|incident| match incident.kind {
                IncidentKind::Crash { .. } => incident.during.as_ref().map(|during| &during.call),
                _ => None,
            });
            // A call that failed or came late may be missing from the log.
            let failed = process.incidents.iter().filter_map(|incident| incident.during.as_ref());
            let unlogged = failed.chain(&process.current).flat_map(|current| {
                current.actions.iter().map(move |action| (&current.call, action))
            });
            let logged = process.log.iter().map(|event| (&event.call, &event.action));

            let mut reported = HashSet::new();
            let mut last_send = None;
            for (call, action) in logged.chain(unlogged) {
                let Action::Mpi(action) = action else { continue };
                let arguments = Arguments { job: self.job, process, call };
                let found = arguments.problem(action).or_else(|| match (action, last_send) {
                    (MpiAction::Receive(receive), Some((number, send)))
                        if number == call.number =>
                    {
                        arguments.aliased_exchange(send, receive)
                    }
                    _ => None,
                });
                if let MpiAction::Send(message, _) = action {
                    last_send = Some((call.number, message));
                }
                if let Some(found) = found.filter(|_| reported.insert(call.number)) {
                    self.report(process, call, found, crash);
                }
            }
        }
    }

    fn report(&mut self, process: &'a Process, call: &Call, found: Problem, crash: Option<&Call>) {
        // A count that differs from the other side's also explains why it runs too far.
        if found.name == "overrun" && self.mismatched.contains(&(process.rank, call.number)) {
            return;
        }
        let raised = self.errors.raised_in(process, call);
        let crashed = crash.filter(|crash| crash.number == call.number).map(|_| Severity::Error);
        let Some(severity) = crashed.or(raised).or(found.if_accepted) else { return };
        self.errors.explain(process, call);
        // A non-blocking call may leave the crash to the call that waits for it.
        let explains_crash = crashed.is_some() || crash.is_some() && found.name == "buffer";
        if explains_crash {
            self.explained_crashes.insert(process.rank.unwrap_or_default());
        }
        let rule = rule(Cause::MpiBadArgument, severity, found.name);
        self.findings.add(rule, [Caller::of(process, call)], |[site]| {
            let message = format!("rank {} calls {site} with {}", site.rank, found.what);
            let mut wording = Wording::new(message, found.fix);
            if explains_crash {
                wording.details.push("The rank then crashed inside MPI.".into());
            } else if severity == Severity::Warning {
                let accepted = "This MPI accepts it, and others do not.";
                wording.details.push(if raised.is_some() { SURVIVED } else { accepted }.into());
            }
            wording
        });
    }
}
