//! Finds ranks that differ in which collective they make, or in its root or operation.

use std::collections::{HashMap, HashSet};

use causes::Cause;

use super::{Checker, Mismatches, argument_rules::Arguments, communicator_name, counted, rule};
use crate::{
    Severity, Site,
    judge::{
        Ending,
        folding::{Caller, Wording},
        matching::{Part, has_whole_log},
        rank_list::RankList,
    },
    model::{Communicator, Operation, Peer, Phase},
};

/// Where a rank is in a communicator.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    /// Its rank in its group.
    pub(super) index: usize,
    /// Whether that is an intercommunicator's second group.
    pub(super) is_in_other_group: bool,
}

/// The members of the communicator whose collectives are being compared.
pub(super) struct Members {
    pub(super) seats: HashMap<u32, Seat>,
    pub(super) is_intercommunicator: bool,
}

impl Members {
    fn of(communicator: &Communicator) -> Self {
        let other = communicator.other_group.as_deref();
        let groups = [(&communicator.members[..], false), (other.unwrap_or_default(), true)];
        let seats = groups.into_iter().flat_map(|(group, is_in_other_group)| {
            let ranks = group.iter().enumerate();
            ranks.map(move |(index, &rank)| (rank, Seat { index, is_in_other_group }))
        });
        Self { seats: seats.collect(), is_intercommunicator: other.is_some() }
    }
}

/// Two sets of ranks that disagree, each with one of its parts and what that has.
pub(super) struct Split<'a, T> {
    pub(super) minority: (Part<'a>, T, RankList),
    pub(super) majority: (Part<'a>, T, RankList),
}

impl<'a, T: Copy> Split<'a, T> {
    /// It is `None` if all the parts that have a value agree.
    pub(super) fn of(
        parts: &[Part<'a>],
        value: impl Fn(&Part<'a>) -> Option<T>,
        mut agree: impl FnMut(T, T) -> bool,
    ) -> Option<Self> {
        let all = || parts.iter().filter_map(|part| Some((*part, value(part)?)));
        // Boyer and Moore's vote finds the majority, if there is one, with no need for a hash.
        let (mut leader, mut lead) = (all().next()?, 0usize);
        let mut is_unanimous = true;
        for candidate in all() {
            if lead == 0 {
                (leader, lead) = (candidate, 1);
            } else if agree(leader.1, candidate.1) {
                lead += 1;
            } else {
                (lead, is_unanimous) = (lead - 1, false);
            }
        }
        if is_unanimous {
            return None;
        }
        let odd = all().find(|other| !agree(leader.1, other.1))?;
        let [minority, majority] = [odd, leader].map(|(part, value)| {
            let mut alike = all().filter(|other| agree(value, other.1)).peekable();
            let (part, value) = alike.peek().copied().unwrap_or((part, value));
            (part, value, alike.map(|(part, _)| part.rank).collect())
        });
        Some(Self { minority, majority })
    }

    pub(super) fn callers(&self) -> [Caller<'a>; 2] {
        [&self.minority.0, &self.majority.0].map(|part| Caller::of(part.process, part.call))
    }

    /// Such as "rank 1 calls MPI_Bcast (a.c:9) with root 1, but ranks 0 and 2 call … with root 0".
    pub(super) fn message(&self, sites: &[Site; 2], with: impl Fn(&Part, T) -> String) -> String {
        let side = |(part, value, ranks): &(Part, T, RankList), site: &Site| {
            format!("{ranks} {} {site}{}", ranks.verb("calls", "call"), with(part, *value))
        };
        format!("{}, but {}", side(&self.minority, &sites[0]), side(&self.majority, &sites[1]))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn check_collectives(&mut self) -> Mismatches {
        let mut mismatches = Mismatches::new();
        let mut all = self.matching.collectives.iter().peekable();
        while let Some(&(&(id, _), _)) = all.peek() {
            let members = self.job.communicators.get(&id).map(Members::of);
            let (mut is_in_step, mut had_all_members) = (true, true);
            while let Some((&key, parts)) = all.next_if(|(key, _)| key.0 == id) {
                if is_in_step && parts.iter().any(|part| self.has_bad_argument(part)) {
                    is_in_step = false;
                } else if !is_in_step {
                    continue;
                } else if self.compare(parts, members.as_ref()) {
                    is_in_step = self.after_mismatch(parts);
                    mismatches.insert(key, is_in_step);
                } else if let Some(members) = members.as_ref().filter(|_| had_all_members) {
                    had_all_members = parts.len() >= members.seats.len();
                    if !had_all_members {
                        self.check_absent(parts, members);
                    }
                }
            }
        }
        mismatches
    }

    fn has_bad_argument(&self, &Part { process, call, collective, .. }: &Part) -> bool {
        let problem = Arguments { job: self.job, process, call }.collective(collective);
        problem.is_some() && self.errors.raised_in(process, call).is_some()
    }

    /// Returns whether the later collectives are worth comparing. Ranks that have come to
    /// different lines have lost step, and would differ in all of them.
    fn after_mismatch(&mut self, parts: &[Part<'a>]) -> bool {
        for part in parts {
            self.mismatched.insert((part.process.rank, part.call.number));
            self.errors.explain(part.process, part.call);
            self.errors.explain_truncation(part.process);
        }
        parts.windows(2).all(|pair| {
            let [one, other] = [&pair[0], &pair[1]].map(|it| Caller::of(it.process, it.call));
            self.findings.is_same_place(&one, &other)
        })
    }

    /// Returns whether the parts differ in a way that is an error.
    fn compare(&mut self, parts: &[Part<'a>], members: Option<&Members>) -> bool {
        let mismatch = |name| rule(Cause::MpiCollectiveMismatch, Severity::Error, name);
        if let Some(split) = Split::of(parts, |part| Some(function_of(part)), |a, b| a == b) {
            let (job, collective) = (self.job, split.minority.0.collective);
            self.findings.add(mismatch("kind"), split.callers(), |sites| Wording {
                message: split.message(sites, |_, _| String::new()),
                details: vec![format!(
                    "MPI matches collectives by their order alone. Each of these comes after {} on {}.",
                    counted(collective.sequence, "other"),
                    communicator_name(job, collective.communicator)
                )],
                fix: "Make the same collectives on all ranks, in the same order. Look for a branch \
                      or a loop that depends on the rank."
                    .into(),
            });
        } else if let Some(split) = Split::of(parts, root_of, |a, b| a == b) {
            self.findings.add(mismatch("root"), split.callers(), |sites| {
                let message = split.message(sites, |part, _| match part.collective.root {
                    Some(Peer::Rank { given, .. }) => format!(" with root {given}"),
                    _ => " with MPI_ROOT".into(),
                });
                Wording::new(message, "Pass the same root on all ranks.")
            });
        } else if let Some(split) = Split::of(parts, operation_of, |a, b| a == b) {
            self.findings.add(mismatch("operation"), split.callers(), |sites| {
                let message = split.message(sites, |_, operation| format!(" with {operation}"));
                Wording::new(message, "Pass the same operation on all ranks.")
            });
        } else {
            return members.is_some_and(|members| self.compare_data(parts, members));
        }
        true
    }

    /// Reports the members that finalized without making a collective.
    fn check_absent(&mut self, parts: &[Part<'a>], members: &Members) {
        // If the others hang in it, the deadlock's finding says who waits for whom.
        let waits = |part: &Part| part.process.phase < Phase::Finalizing;
        let hangs = self.ending == Ending::Deadlocked && parts.iter().any(waits);
        let Some(first) = parts.first().filter(|_| !hangs && !self.has_failed_rank) else { return };
        let present: HashSet<u32> = parts.iter().map(|part| part.rank).collect();
        let never_will = |rank: &u32| {
            !present.contains(rank)
                && has_whole_log(self.job, *rank)
                && self.job.rank(*rank).is_some_and(|process| process.phase >= Phase::Finalizing)
        };
        let absent: RankList = members.seats.keys().copied().filter(never_will).collect();
        if absent.ranks().is_empty() {
            return;
        }
        let present: RankList = present.into_iter().collect();
        let communicator = communicator_name(self.job, first.collective.communicator);
        let rule = rule(Cause::MpiCollectiveMismatch, Severity::Error, "absent");
        self.findings.add(rule, [Caller::of(first.process, first.call)], |[site]| {
            Wording::new(
                format!(
                    "{present} {} {site} on {communicator}, but {absent} {} MPI_Finalize without it",
                    present.verb("calls", "call"),
                    absent.verb("reaches", "reach")
                ),
                "Make the call on every rank of the communicator, the root included. Look for a \
                 branch or a loop that depends on the rank.",
            )
        });
    }
}

/// The name tells `MPI_Gather` from `MPI_Gatherv` and `MPI_Igather`, which do not match it.
/// `MPI_Gather_c`, with its large counts, does.
fn function_of<'a>(part: &Part<'a>) -> &'a str {
    let name = part.process.name_of(part.call.function);
    name.strip_suffix("_c").unwrap_or(name)
}

/// The root's rank in `MPI_COMM_WORLD`. The others in an intercommunicator's root group name none.
pub(super) fn root_of(part: &Part) -> Option<u32> {
    match part.collective.root? {
        Peer::Rank { world, .. } => Some(world),
        Peer::Root => Some(part.rank),
        _ => None,
    }
}

fn operation_of(part: &Part) -> Option<&'static str> {
    match part.collective.operation.as_ref()? {
        _ if part.collective.root == Some(Peer::Null) => None,
        Operation::Predefined(name) => Some(name),
        Operation::UserDefined => Some("an operation from MPI_Op_create"),
        Operation::Invalid => None,
    }
}
