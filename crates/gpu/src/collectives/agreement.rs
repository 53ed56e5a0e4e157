//! Checks that the members of a communicator pass the same count to each collective.
//!
//! NCCL does not check. Within a process its members write straight into each other's buffers, so
//! a member with a larger count would write past the end of a shorter buffer.

use std::collections::VecDeque;

use causes::{Failure, Result};

/// What the members that are in this process have called so far.
pub(super) struct Agreement {
    /// For each member, the counts of the calls that another has made and it has not, oldest first.
    expected: Vec<VecDeque<usize>>,
    failed: bool,
}

impl Agreement {
    pub(super) fn new(members: usize) -> Self {
        Self { expected: vec![VecDeque::new(); members], failed: false }
    }

    /// Records the next call of `member`, or refuses it.
    pub(super) fn record(&mut self, member: usize, count: usize) -> Result {
        if self.failed {
            let failure = Failure::new("allreduce: an earlier call on this communicator failed");
            return Err(failure.fix("create new communicators for all its members"));
        }
        match self.expected[member].pop_front() {
            Some(expected) if expected == count => Ok(()),
            Some(expected) => Err(Failure::new(format!(
                "allreduce: one member passed {expected} values, and another {count}"
            ))
            .fix("give every member a buffer of the same length")),
            None => {
                let others = self.expected.iter_mut().enumerate().filter(|(at, _)| *at != member);
                others.for_each(|(_, expected)| expected.push_back(count));
                Ok(())
            }
        }
    }

    /// Refuses all later calls: after a failure, the members no longer agree on which call is next.
    pub(super) fn fail(&mut self) {
        self.failed = true;
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failed
    }
}

#[cfg(test)]
mod tests {
    use super::Agreement;

    #[test]
    fn a_member_may_run_ahead_but_the_others_must_follow_in_order() {
        let mut agreement = Agreement::new(3);
        for (member, count) in [(0, 10), (0, 20), (1, 10), (1, 20), (1, 30), (2, 10), (0, 30)] {
            agreement.record(member, count).unwrap();
        }
        let failure = agreement.record(2, 30).unwrap_err();
        assert_eq!(failure.what(), "allreduce: one member passed 20 values, and another 30");
    }
}
