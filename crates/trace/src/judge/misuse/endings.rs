//! Finds calls outside `MPI_Init` and `MPI_Finalize`, and ranks that end without the latter.

use causes::Cause;

use super::{Checker, rule};
use crate::{
    Severity,
    judge::{
        Ending,
        folding::{Called, Caller, Wording},
    },
    model::{Action, Call, CurrentCall, IncidentKind, Layer, MpiAction, Phase, Process, Time},
};

impl<'a> Checker<'a> {
    pub(super) fn check_endings(&mut self) {
        let mut leavers = Vec::new();
        for process in &self.job.processes {
            if !self.check_phase(process) {
                leavers.extend(time_of_leaving(process).map(|time| (time, process)));
            }
        }
        // A rank that leaves after another has failed may only be reacting to that.
        leavers.retain(|&(time, _)| self.errors.first_failure.is_none_or(|first| time < first));
        leavers.sort_by_key(|&(time, _)| time);
        for (_, process) in leavers {
            self.has_failed_rank = true;
            self.report_leaving(process);
        }
    }

    /// Returns whether MPI ended the process for a call at the wrong time. It ends it in that call.
    fn check_phase(&mut self, process: &'a Process) -> bool {
        let uses_sessions = process.functions.iter().any(|it| it.name.starts_with("MPI_Session"));
        let has_ended = self.ending != Ending::Stopped || process.exit_status.is_some();
        if uses_sessions || !has_ended {
            return false;
        }
        let failed = process.incidents.iter().filter_map(|incident| incident.during.as_ref());
        let found = process
            .current
            .iter()
            .chain(failed)
            .find_map(|current| Some((&current.call, wrong_time(process, current)?)));
        let Some((call, (when, fix))) = found else { return false };
        self.has_failed_rank = true;
        self.errors.explain(process, call);
        self.explained_crashes.insert(process.rank.unwrap_or_default());
        let rule = rule(Cause::MpiBadArgument, Severity::Error, when);
        self.findings.add(rule, [Caller::of(process, call)], |[site]| {
            Wording::new(format!("rank {} calls {site} {when}", site.rank), fix)
        });
        true
    }

    fn report_leaving(&mut self, process: &'a Process) {
        let rule = |name| rule(Cause::MpiNotFinalized, Severity::Error, name);
        let read_its_output =
            "Read what the program printed last, and see why it came to that line.";
        let mut exit = None;
        for incident in &process.incidents {
            match (&incident.kind, &incident.during) {
                (IncidentKind::Abort { code }, Some(during)) => {
                    let caller = Caller::of(process, &during.call);
                    return self.findings.add(rule("abort"), [caller], |[site]| {
                        let message = format!(
                            "rank {} ends the job with {site}, with code {code}",
                            site.rank
                        );
                        Wording::new(message, read_its_output)
                    });
                }
                (IncidentKind::Exit { stack }, _) => exit = Some(*stack),
                _ => {}
            }
        }

        let status = process.exit_status.unwrap_or_default();
        let (name, fix) = if status == 0 {
            ("success", "Call MPI_Finalize on every rank before it exits.".into())
        } else {
            ("failure", format!("{read_its_output} To end all ranks on an error, call MPI_Abort."))
        };
        // After a return from `main`, the stack has no frame of the program's own.
        let symbols = self.findings.symbols;
        let exit = exit.filter(|&stack| symbols.locate(process, stack).function.is_some());
        if let Some(stack) = exit {
            let caller = Caller { process, function: Called::Other("exit"), stack };
            self.findings.add(rule(name), [caller], |[site]| {
                let message = format!(
                    "rank {} calls {site} with status {status}, before MPI_Finalize",
                    site.rank
                );
                Wording::new(message, fix)
            });
        } else if let Some(init) = first_call(process, &MpiAction::Init) {
            let fix = if status == 0 { fix } else { FIND_THE_RETURN.into() };
            self.findings.add(rule(name), [Caller::of(process, init)], |[site]| {
                let message = format!(
                    "rank {} calls {site}, and exits with status {status} without MPI_Finalize",
                    site.rank
                );
                Wording::new(message, fix)
            });
        }
    }
}

const FIND_THE_RETURN: &str = "Read what the program printed last, and look for an early return \
                               from main. To end all ranks on an error, call MPI_Abort.";

/// When the process called `MPI_Abort`, or exited between `MPI_Init` and `MPI_Finalize`.
fn time_of_leaving(process: &Process) -> Option<Time> {
    let left = process.incidents.iter().find(|incident| match incident.kind {
        IncidentKind::Abort { .. } => true,
        // An exit inside a call is MPI's own, as when it hears that another rank has aborted.
        IncidentKind::Exit { .. } => {
            incident.during.is_none() && process.phase == Phase::Initialized
        }
        _ => false,
    });
    left.map(|incident| incident.time)
}

fn first_call<'a>(process: &'a Process, wanted: &MpiAction) -> Option<&'a Call> {
    let is_wanted = |action: &Action| matches!(action, Action::Mpi(action) if action == wanted);
    process.log.iter().find(|event| is_wanted(&event.action)).map(|event| &event.call)
}

/// In what way a call comes at the wrong time, and what to do.
fn wrong_time(process: &Process, current: &CurrentCall) -> Option<(&'static str, &'static str)> {
    let function = process.functions.get(current.call.function.0 as usize)?;
    if function.layer != Layer::Mpi || function.name == "MPI_Abort" {
        return None;
    }
    let does = |action| current.actions.contains(&Action::Mpi(action));
    let comes_after = |action| {
        let end = first_call(process, &action).and_then(|earlier| earlier.end);
        end.is_some_and(|end| end <= current.call.start)
    };
    let is_finalized = || {
        // A full log lacks MPI_Finalize, and then only a call that is still under way is judged.
        comes_after(MpiAction::Finalize)
            || process.phase == Phase::Finalized
                && process.current.contains(current)
                && !does(MpiAction::Finalize)
    };
    if does(MpiAction::Init) {
        let fix = "Call MPI_Init once. A library can ask MPI_Initialized first.";
        return comes_after(MpiAction::Init).then_some(("after MPI was initialised already", fix));
    }
    if process.phase == Phase::Started {
        return Some(("before MPI_Init", "Call MPI_Init before any other MPI call."));
    }
    let fix = "Call MPI_Finalize once, after all other MPI calls. Destructors that call MPI must \
               run before it.";
    is_finalized().then_some(("after MPI_Finalize", fix))
}
