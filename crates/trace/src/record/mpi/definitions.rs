//! Decodes communicators and datatypes.

use std::collections::{HashMap, hash_map};

use super::entries::*;
use crate::{model::*, record::entry::Entry};

/// A few bytes can describe any number of ranks, so a job's communicators have so many in all.
const MAX_MEMBERS: u64 = 1 << 24;

/// The communicators of the whole job.
#[derive(Default)]
pub(crate) struct Communicators {
    pub(crate) by_id: HashMap<CommunicatorId, Communicator>,
    members: u64,
}

impl Communicators {
    /// Every member defines it, and only the first definition is expanded.
    pub(super) fn add(&mut self, mut entry: Entry, process: &mut Process) -> Option<()> {
        let head: CommunicatorEntry = entry.take()?;
        let hash_map::Entry::Vacant(place) = self.by_id.entry(CommunicatorId(head.id)) else {
            return Some(());
        };
        let local: Vec<RankRun> = entry.take_many(head.local_runs as usize)?;
        let remote: Vec<RankRun> = entry.take_many(head.remote_runs as usize)?;
        let size: u64 = local.iter().chain(&remote).map(|run| u64::from(run.count)).sum();
        if size > MAX_MEMBERS - self.members {
            process.dropped.definitions = process.dropped.definitions.saturating_add(1);
            return Some(());
        }
        self.members += size;
        let (local, remote) = (ranks(&local)?, ranks(&remote)?);
        place.insert(if remote.is_empty() {
            Communicator { members: local, other_group: None }
        } else if local.iter().min() < remote.iter().min() {
            Communicator { members: local, other_group: Some(remote) }
        } else {
            Communicator { members: remote, other_group: Some(local) }
        });
        Some(())
    }
}

fn ranks(runs: &[RankRun]) -> Option<Vec<u32>> {
    let ranks = runs.iter().flat_map(|run| {
        (0..i64::from(run.count)).map(|step| i64::from(run.first) + step * i64::from(run.stride))
    });
    ranks.map(|rank| u32::try_from(rank).ok()).collect()
}

pub(super) fn add_datatype(mut entry: Entry, process: &mut Process) -> Option<()> {
    let head: DatatypeEntry = entry.take()?;
    let layout = entry.take_many(head.stripe_count.into())?.into_iter();
    let layout = layout.map(|StripesEntry { offset, bytes, stride, count }| Stripes {
        offset,
        bytes,
        stride,
        count,
    });
    let signature = match head.signature {
        0 => Signature::Unknown,
        1 => Signature::Named(entry.take_text()),
        2 => {
            // A part is defined before the whole, so no datatype contains itself.
            let part = |block: BlockEntry| {
                let id = u32::try_from(block.datatype).ok().filter(|&id| id < head.id)?;
                Some((u64::try_from(block.count).ok()?, DatatypeId(id)))
            };
            Signature::Derived(entry.take_rest().into_iter().map(part).collect::<Option<_>>()?)
        }
        _ => return None,
    };
    let datatype = Datatype {
        signature,
        size: head.size,
        extent: head.extent,
        true_lower_bound: head.true_lower_bound,
        true_extent: head.true_extent,
        layout: layout.collect(),
    };
    (head.id > DatatypeId::UNKNOWN.0).then(|| {
        process.datatypes.insert(DatatypeId(head.id), datatype);
    })
}
