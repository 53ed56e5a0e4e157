//! Builds the wait-for graph of a job from its live state.

use std::time::Duration;

use super::{
    graph::{Graph, Node, StuckIf},
    messages::{Mail, Match},
    operations::{Builder, Operation},
    ranks::Ranks,
    sentence::{Target, Waiter},
};
use crate::{
    judge::matching::Matching,
    model::{Action, Call, CurrentCall, Job, Layer, MpiAction, NcclAction, Process, ThreadLevel},
};

/// A transfer that has its partner is taken to be over when it would be at this rate. That counts
/// only where a call also has an operation with no partner, and all whom it deals with are stuck.
const SLOWEST_BYTES_PER_SECOND: u64 = 10_000_000;

/// For how long a process has been running without starting or ending a call. It is `None` if that
/// is too short to mean anything, or if the process is not running.
pub(crate) type Stall<'a> = &'a dyn Fn(&Process) -> Option<Duration>;

/// Who waits for whom.
pub(crate) struct Waits<'a> {
    pub(super) graph: Graph,
    pub(super) mail: Mail,
    ranks: Ranks,
    /// For each process, the operations of each of its current calls.
    calls: Vec<Vec<(&'a CurrentCall, Vec<Operation<'a>>)>>,
    job: &'a Job,
    /// Whether the logs might show a deadlock that the live state does not.
    pub(crate) needs_logs: bool,
}

impl<'a> Waits<'a> {
    pub(crate) fn of(job: &'a Job, matching: &'a Matching<'a>, stall: Stall) -> Self {
        let mut builder = Builder::new(job, matching);
        let processes = job.processes.iter().enumerate();
        let calls =
            processes.map(|(index, it)| builder.add_process(index, it, stall(it))).collect();
        let Builder { mut graph, mail, ranks, collectives, .. } = builder;
        graph.solve();
        Self { graph, mail, ranks, calls, job, needs_logs: collectives.needs_logs }
    }

    pub(crate) fn has_deadlock(&self) -> bool {
        self.stuck().next().is_some() || self.parked().next().is_some()
    }

    /// Each process whose threads wait for each other for ever, outside any recorded call.
    pub(super) fn parked(&self) -> impl Iterator<Item = &'a Process> {
        let processes = self.job.processes.iter().enumerate();
        let stuck = processes.filter(|&(index, _)| self.graph.is_stuck(self.ranks.process(index)));
        stuck.map(|(_, process)| process).filter(|process| process.is_parked())
    }

    /// Each process that is in a call for ever, with the operation that holds it.
    pub(super) fn stuck(&self) -> impl Iterator<Item = Waiter<'a>> {
        let stuck =
            (0..self.calls.len()).filter(|&index| self.graph.is_stuck(self.ranks.process(index)));
        stuck.filter_map(|index| self.waiter(index))
    }

    /// The call that a process is in, with the operation that is most to blame for the wait.
    pub(super) fn waiter(&self, index: usize) -> Option<Waiter<'a>> {
        let blame = |operation: &Operation| {
            let is_unmatched = operation.state > Match::Found;
            (is_unmatched && self.graph.is_stuck(operation.partners), operation.state)
        };
        let waits = self.calls[index].iter().map(|(current, operations)| {
            (current, operations.iter().rev().max_by_key(|operation| blame(operation)))
        });
        let (current, operation) = waits.max_by_key(|(_, operation)| operation.map(blame))?;
        Some(Waiter {
            process: &self.job.processes[index],
            call: &current.call,
            started_by: operation.map_or(&current.call, |operation| operation.started_by),
            target: operation.map_or(Target::Unknown, |operation| operation.target),
        })
    }
}

impl<'a> Builder<'a> {
    fn add_process(
        &mut self,
        index: usize,
        process: &'a Process,
        stall: Option<Duration>,
    ) -> Vec<(&'a CurrentCall, Vec<Operation<'a>>)> {
        let node = self.ranks.process(index);
        let has_exited = process.exit_status.is_some() && process.current.is_empty();
        if has_exited || (process.is_parked() && stall.is_some()) {
            return Vec::new();
        }
        if process.current.is_empty() || has_free_thread(process) {
            self.graph.connect(node, Node::FREE);
        }
        // A cancelled receive finishes with no message.
        let may_cancel = process.functions.iter().any(|function| function.name == "MPI_Cancel");

        let mut calls = Vec::new();
        for current in &process.current {
            let own = current.actions.iter().filter(|action| blocks(action));
            let awaited = current.awaited.iter().filter_map(|&slot| process.pending.get(slot));
            let actions = own.map(|action| (&current.call, action));
            let actions = actions.chain(awaited.map(|event| (&event.call, &event.action)));
            let mut operations = Vec::new();
            let mut is_followed = current.awaited.is_empty() || process.dropped.operations == 0;
            for (call, action) in actions {
                match self.operation(process, call, action) {
                    Some(operation) => operations.push(operation),
                    None => is_followed = false,
                }
            }
            if may_cancel {
                let requests = operations.iter_mut().filter(|it| it.started_by != &current.call);
                requests.for_each(|request| request.state = request.state.min(Match::Optional));
            }
            let call = match stall {
                Some(stall) if !is_poll(process, &current.call) => {
                    let needs_only_one = takes_first(process, &current.call);
                    self.call_node(&operations, needs_only_one, is_followed, stall)
                }
                _ => Node::FREE,
            };
            self.graph.connect(node, call);
            calls.push((current, operations));
        }
        calls
    }

    /// A node that is stuck if the call will never return.
    fn call_node(
        &mut self,
        operations: &[Operation],
        needs_only_one: bool,
        is_followed: bool,
        stall: Duration,
    ) -> Node {
        let count = |state| operations.iter().filter(|it| it.state == state).count();
        let lacks_partner = operations.iter().any(|it| it.state > Match::Found);
        let bytes = operations.iter().fold(0, |sum: u64, it| sum.saturating_add(it.bytes));
        let is_overdue = stall.as_secs_f64() * SLOWEST_BYTES_PER_SECOND as f64 >= bytes as f64;

        // That the call has not returned shows that some operation is unfinished, but not which.
        let mut whole = Node::FREE;
        let could_return = needs_only_one && count(Match::Done) + count(Match::Found) > 0;
        if is_followed && lacks_partner && is_overdue && !could_return {
            let unfinished = operations.iter().filter(|it| it.state != Match::Done);
            whole = self.graph.add(StuckIf::AllAre, unfinished.map(|it| it.partners));
        }
        if needs_only_one {
            return whole;
        }
        let missing = operations.iter().filter(|it| it.state == Match::Missing);
        self.graph.add(StuckIf::AnyIs, missing.map(|it| it.partners).chain([whole]))
    }
}

/// Whether the call that has this action waits for its end. A request is waited for elsewhere.
fn blocks(action: &Action) -> bool {
    match action {
        Action::Mpi(MpiAction::Send(message, _) | MpiAction::Receive(message)) => {
            message.request.is_none()
        }
        Action::Mpi(MpiAction::Collective(collective)) => collective.request.is_none(),
        Action::Mpi(MpiAction::Wait { .. }) | Action::Device(_) => false,
        // The library marks it as awaited where the host does wait for it.
        Action::Nccl(NcclAction::Operation(_)) => false,
        _ => true,
    }
}

/// Whether a call returns at once, whatever it finds.
pub(super) fn is_poll(process: &Process, call: &Call) -> bool {
    let name = process.name_of(call.function);
    ["MPI_Test", "MPI_Iprobe", "MPI_Improbe", "MPI_Request_get_status"]
        .iter()
        .any(|poll| name.starts_with(poll))
        || name.ends_with("Query")
}

/// Whether a call returns as soon as one of its requests has finished.
pub(super) fn takes_first(process: &Process, call: &Call) -> bool {
    matches!(process.name_of(call.function), "MPI_Waitany" | "MPI_Waitsome")
}

/// Whether a thread outside the current calls could still do what another rank waits for.
fn has_free_thread(process: &Process) -> bool {
    let layer_of = |call: &Call| process.functions.get(call.function.0 as usize).map(|it| it.layer);
    let is_in_mpi = process.current.iter().any(|it| layer_of(&it.call) == Some(Layer::Mpi));
    let uses_nccl = process.functions.iter().any(|function| function.layer == Layer::Nccl);
    let others_may_call = uses_nccl || !is_in_mpi || process.thread_level == ThreadLevel::Multiple;
    others_may_call && process.free_threads != Some(0)
}
