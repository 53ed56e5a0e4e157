//! Finds collectives in which a block is not received as it is sent.
//!
//! Unlike a receive, a collective must expect exactly as much as arrives.

use causes::Cause;

use super::{
    Checker,
    collectives::{Members, Split, root_of},
    messages::BYTES_ONLY_MATCH_BYTES,
    rule,
    signatures::{Data, Signatures},
};
use crate::{
    Severity,
    judge::{
        folding::{Caller, Wording},
        matching::Part,
    },
    model::{Blocks, CollectiveKind, Memory},
};

/// How two blocks differ.
#[derive(Clone, Copy)]
struct Misfit<'a> {
    severity: Severity,
    /// The first basic types that differ, if any do.
    types: Option<[&'a str; 2]>,
}

impl<'a> Misfit<'a> {
    fn of(signatures: &mut Signatures<'a>, one: Data<'a>, other: Data<'a>) -> Option<Self> {
        let difference = signatures.difference(one, other);
        if one.bytes() == other.bytes() {
            return difference.map(|it| Self { severity: it.severity, types: Some(it.names) });
        }
        let types = difference.filter(|it| it.severity == Severity::Error).map(|it| it.names);
        Some(Self { severity: Severity::Error, types })
    }

    fn wording(self, message: String, [one, other]: [Data; 2], fix_for_counts: &str) -> Wording {
        let Some([mine, theirs]) = self.types else { return Wording::new(message, fix_for_counts) };
        let fix = "Give both sides the datatype of the elements in their buffers.";
        let mut wording = Wording::new(message, fix);
        if one.is_derived() || other.is_derived() {
            wording.details.push(format!("The first has {mine} where the second has {theirs}."));
        }
        if self.severity == Severity::Warning {
            wording.details.push(BYTES_ONLY_MATCH_BYTES.into());
        }
        wording
    }
}

/// The block of one side that goes to, or comes from, the member at `index`.
fn block<'a>(part: &Part<'a>, side: &Option<Blocks>, index: usize) -> Option<Data<'a>> {
    let blocks = side.as_ref().filter(|blocks| blocks.buffer.memory != Memory::InPlace)?;
    match &blocks.for_each_rank {
        Some(each) => each.get(index).and_then(|&(count, id)| Data::new(part.process, count, id)),
        None => Data::of(part.process, &blocks.buffer),
    }
}

/// What a part sends to the member at `index`. In place, that is a block of its receive buffer.
fn sent<'a>(part: &Part<'a>, own_index: usize, index: usize) -> Option<Data<'a>> {
    let collective = part.collective;
    let is_in_place =
        collective.send.as_ref().is_some_and(|it| it.buffer.memory == Memory::InPlace);
    match collective.kind {
        CollectiveKind::Alltoall if is_in_place => block(part, &collective.receive, index),
        _ if is_in_place => block(part, &collective.receive, own_index),
        _ => block(part, &collective.send, index),
    }
}

impl<'a> Checker<'a> {
    /// Returns whether the data differs in a way that is an error.
    pub(super) fn compare_data(&mut self, parts: &[Part<'a>], members: &Members) -> bool {
        use CollectiveKind::*;
        let Some(kind) = parts.first().map(|part| part.collective.kind) else { return false };
        let has_counts = |part: &Part| {
            let sides = [&part.collective.send, &part.collective.receive];
            sides.into_iter().flatten().any(|blocks| blocks.for_each_rank.is_some())
        };
        let is_uniform = !parts.iter().any(has_counts);
        let is_intra = !members.is_intercommunicator;
        match kind {
            Barrier | Neighbor | Other => false,
            ReduceScatter if !is_intra => false,
            ReduceScatter if !is_uniform => (0..members.seats.len()).any(|index| {
                self.compare_ranks(parts, |part| block(part, &part.collective.send, index))
            }),
            Gather | Scatter | Allgather | Alltoall if !(is_uniform && is_intra) => {
                self.compare_blocks(parts, members, kind, is_uniform)
            }
            // Every block is the same, so each rank must agree with itself, and then with the rest.
            Gather | Scatter | Allgather | Alltoall => {
                let differs = parts.iter().filter(|it| self.compare_block(it, it, members)).count();
                differs > 0 || self.compare_ranks(parts, any_block)
            }
            _ => self.compare_ranks(parts, any_block),
        }
    }

    /// Compares what must be the same on every rank.
    fn compare_ranks(
        &mut self,
        parts: &[Part<'a>],
        data: impl Fn(&Part<'a>) -> Option<Data<'a>>,
    ) -> bool {
        let signatures = &mut self.signatures;
        let Some(split) = Split::of(parts, data, |a, b| Misfit::of(signatures, a, b).is_none())
        else {
            return false;
        };
        let both = [split.minority.1, split.majority.1];
        let Some(misfit) = Misfit::of(signatures, both[0], both[1]) else { return false };
        let rule = rule(Cause::MpiCollectiveMismatch, misfit.severity, "data");
        self.findings.add(rule, split.callers(), |sites| {
            let message = split.message(sites, |_, data| format!(" with {data}"));
            misfit.wording(message, both, "Pass the same count on all ranks.")
        });
        misfit.severity == Severity::Error
    }

    /// Compares each block that one rank sends with what its receiver expects.
    fn compare_blocks(
        &mut self,
        parts: &[Part<'a>],
        members: &Members,
        kind: CollectiveKind,
        is_uniform: bool,
    ) -> bool {
        let root = parts.iter().find(|part| root_of(part) == Some(part.rank));
        match (kind, root) {
            (CollectiveKind::Gather, Some(root)) => {
                parts.iter().any(|sender| self.compare_block(sender, root, members))
            }
            (CollectiveKind::Scatter, Some(root)) => {
                parts.iter().any(|receiver| self.compare_block(root, receiver, members))
            }
            (CollectiveKind::Gather | CollectiveKind::Scatter, None) => false,
            // One rank stands for each group, so that the work is no more than the record.
            _ if is_uniform => [false, true].into_iter().any(|group| {
                let is_in_group = |part: &&Part| {
                    members.seats.get(&part.rank).is_some_and(|it| it.is_in_other_group == group)
                };
                let Some(first) = parts.iter().find(is_in_group) else { return false };
                parts.iter().any(|other| {
                    self.compare_block(other, first, members)
                        || self.compare_block(first, other, members)
                })
            }),
            _ => parts.iter().any(|receiver| {
                let counts = receiver.collective.receive.as_ref();
                let listed = counts.and_then(|it| it.for_each_rank.as_ref()).map_or(0, Vec::len);
                let most =
                    if members.is_intercommunicator && listed > 0 { parts.len() } else { listed };
                parts.iter().take(most).any(|sender| self.compare_block(sender, receiver, members))
            }),
        }
    }

    fn compare_block(&mut self, sender: &Part<'a>, receiver: &Part<'a>, members: &Members) -> bool {
        let seats = [sender, receiver].map(|part| members.seats.get(&part.rank));
        let [Some(from), Some(to)] = seats else { return false };
        if members.is_intercommunicator && from.is_in_other_group == to.is_in_other_group {
            return false;
        }
        let expected = block(receiver, &receiver.collective.receive, from.index);
        let (Some(sent), Some(expected)) = (sent(sender, from.index, to.index), expected) else {
            return false;
        };
        let Some(misfit) = Misfit::of(&mut self.signatures, sent, expected) else { return false };
        let rule = rule(Cause::MpiCollectiveMismatch, misfit.severity, "block");
        let [from, to] = [sender, receiver].map(|part| Caller::of(part.process, part.call));
        if sender.rank == receiver.rank {
            self.findings.add(rule, [from], |[site]| {
                let message = format!(
                    "rank {} calls {site} to send a block of {sent}, but to receive it as {expected}",
                    site.rank
                );
                let fix = "Make the two counts agree. Each is for one rank's block, not for all.";
                misfit.wording(message, [sent, expected], fix)
            });
        } else {
            self.findings.add(rule, [from, to], |[from, to]| {
                let message = format!(
                    "rank {} sends {sent} to rank {} in {from}, but rank {1} expects {expected} \
                     from it in {to}",
                    from.rank, to.rank
                );
                let fix = "Make the receiver's count for that rank equal to what the rank sends. \
                           Exchange the counts first, if they vary.";
                misfit.wording(message, [sent, expected], fix)
            });
        }
        misfit.severity == Severity::Error
    }
}

/// A block of a collective in which all blocks are the same.
fn any_block<'a>(part: &Part<'a>) -> Option<Data<'a>> {
    let collective = part.collective;
    block(part, &collective.receive, 0).or_else(|| block(part, &collective.send, 0))
}
