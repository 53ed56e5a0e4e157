//! The work that has been submitted and has not finished, and the order in which it runs.

use std::collections::{BTreeMap, BinaryHeap};

/// Identifies an operation. A later one has a greater ticket.
pub(super) type Ticket = u64;

struct Operation<Job> {
    job: Job,
    /// What must finish first. All of it was submitted earlier.
    after: Vec<Ticket>,
    /// As in the vendors' calls, a lower number is a greater priority.
    priority: i32,
}

pub(super) struct Queue<Job> {
    pending: BTreeMap<Ticket, Operation<Job>>,
    last_ticket: Ticket,
}

impl<Job> Default for Queue<Job> {
    fn default() -> Self {
        Self { pending: BTreeMap::new(), last_ticket: 0 }
    }
}

impl<Job> Queue<Job> {
    pub(super) fn push(&mut self, job: Job, after: Vec<Ticket>, priority: i32) -> Ticket {
        self.last_ticket += 1;
        self.pending.insert(self.last_ticket, Operation { job, after, priority });
        self.last_ticket
    }

    pub(super) fn are_done(&self, tickets: &[Ticket]) -> bool {
        !tickets.iter().any(|ticket| self.pending.contains_key(ticket))
    }

    /// Whether this operation is pending, and waits for no other.
    pub(super) fn is_ready(&self, ticket: Ticket) -> bool {
        self.pending.get(&ticket).is_some_and(|operation| self.are_done(&operation.after))
    }

    pub(super) fn job(&mut self, ticket: Ticket) -> Option<&mut Job> {
        self.pending.get_mut(&ticket).map(|operation| &mut operation.job)
    }

    /// The tickets of the pending jobs that pass `test`.
    pub(super) fn select(&self, test: impl Fn(&Job) -> bool) -> Vec<Ticket> {
        let passing = self.pending.iter().filter(|(_, operation)| test(&operation.job));
        passing.map(|(&ticket, _)| ticket).collect()
    }

    pub(super) fn finish(&mut self, ticket: Ticket) {
        self.pending.remove(&ticket);
    }

    /// An order in which to run `targets` and all that they wait for, and nothing else.
    ///
    /// Among operations that are free to run, the greatest priority goes first, and then the one
    /// submitted last. So work that needs an earlier result, and does not wait for it, misses it.
    pub(super) fn plan(&self, targets: &[Ticket]) -> Vec<Ticket> {
        let pending = |ticket: &&Ticket| self.pending.contains_key(ticket);
        let mut unvisited: Vec<Ticket> = targets.iter().filter(pending).copied().collect();
        let mut blocker_counts = BTreeMap::new();
        let mut dependents = BTreeMap::<Ticket, Vec<Ticket>>::new();
        while let Some(ticket) = unvisited.pop() {
            blocker_counts.entry(ticket).or_insert_with(|| {
                let blockers = self.pending[&ticket].after.iter().filter(pending);
                for &blocker in blockers.clone() {
                    dependents.entry(blocker).or_default().push(ticket);
                    unvisited.push(blocker);
                }
                blockers.count()
            });
        }

        let rank = |ticket: Ticket| (-self.pending[&ticket].priority, ticket);
        let unblocked = blocker_counts.iter().filter(|&(_, &count)| count == 0);
        let mut free: BinaryHeap<_> = unblocked.map(|(&ticket, _)| rank(ticket)).collect();
        let mut order = Vec::new();
        while let Some((_, ticket)) = free.pop() {
            order.push(ticket);
            for dependent in dependents.remove(&ticket).unwrap_or_default() {
                let count = blocker_counts.entry(dependent).or_default();
                *count -= 1;
                if *count == 0 {
                    free.push(rank(dependent));
                }
            }
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_awaited_runs_and_the_latest_goes_first() {
        let mut queue = Queue::default();
        let early = queue.push((), vec![], 0);
        let unrelated = queue.push((), vec![], 0);
        let late = queue.push((), vec![], 0);
        let after_late = queue.push((), vec![late], 0);
        let join = queue.push((), vec![early, after_late, early], 0);
        assert_eq!(queue.plan(&[join]), [late, after_late, early, join]);
        queue.finish(late);
        assert_eq!(queue.plan(&[late, unrelated, after_late]), [after_late, unrelated]);
        assert!(queue.is_ready(after_late) && !queue.is_ready(join) && !queue.is_ready(late));
    }

    #[test]
    fn a_greater_priority_goes_first_but_not_before_what_it_waits_for() {
        let mut queue = Queue::default();
        let needed = queue.push((), vec![], 0);
        let urgent = queue.push((), vec![], -1);
        let urgent_but_waiting = queue.push((), vec![needed], -1);
        let late = queue.push((), vec![], 0);
        let order = queue.plan(&[urgent, urgent_but_waiting, late]);
        assert_eq!(order, [urgent, late, needed, urgent_but_waiting]);
    }
}
