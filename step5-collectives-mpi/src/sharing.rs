//! Catches two ranks on one GPU, which NCCL would report later and less clearly.

use std::collections::BTreeSet;

use causes::{Cause, Failure, Result};
use gpu::{DeviceInfo, DeviceKind};
use mpi::traits::*;
use ranks::World;

/// Fails if two ranks of this node chose one GPU, unless that is `allowed`. It is a collective.
pub(crate) fn check(node: &World, mine: &DeviceInfo, allowed: bool) -> Result {
    // Every rank may call its own GPU "0", so only the bus id tells them apart.
    let identity = mine.identity();
    let chosen = ranks::gather_text(node, &identity);
    let sharers: Vec<usize> =
        (0..chosen.len()).filter(|&local_rank| chosen[local_rank] == identity).collect();
    // A CPU that stands in for GPUs is there to be shared.
    if sharers.len() == 1 || mine.kind == DeviceKind::Cpu {
        return Ok(());
    }

    let what = format!("local ranks {sharers:?} on {} all chose {mine}", ranks::host());
    if allowed {
        if sharers[0] == node.rank() as usize {
            ranks::log(format!(
                "Sharing: {what}. They take turns on it, and pass data through sockets as if on \
                 separate hosts. The sums are real; the speed says nothing about several GPUs."
            ));
        }
        return Ok(());
    }
    let gpus = chosen.iter().collect::<BTreeSet<_>>().len();
    Err(Failure::unavailable(what)
        .because(Cause::NcclDuplicateGpu)
        .detail(format!("the node's {} ranks have {gpus} GPU(s) between them", chosen.len()))
        .fix(format!("start {gpus} rank(s) on each node with -n, or ask the scheduler for a GPU for each rank"))
        .fix(format!("{} run step5 --share-gpu", causes::command_name())))
}
