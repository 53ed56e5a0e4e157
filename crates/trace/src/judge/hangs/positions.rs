//! Says where every rank was when the job was stopped.

use std::collections::BTreeMap;

use super::{
    ranks::rank_of,
    sentence::{MAX_GROUPS, Waiter, group, shorten},
    waits::{Waits, is_poll},
};
use crate::{
    Location, Site, Symbols,
    judge::rank_list::RankList,
    model::{Action, Call, DeviceAction, IncidentKind, Job, Layer, Phase, Process, Work},
    symbols::demangle,
};

/// A damaged record can claim billions of ranks.
const MAX_MISSING: usize = 1 << 16;

/// The words that follow the ranks: for one rank, and for several.
type Predicate = [String; 2];

/// The ranks that do not wait come first, as the others are likely to wait for them.
pub(super) fn describe(
    job: &Job,
    waits: &Waits,
    is_running: impl Fn(&Process) -> bool,
    symbols: &Symbols,
) -> Vec<String> {
    let mut waiters = Vec::new();
    let mut others: BTreeMap<Predicate, Vec<u32>> = BTreeMap::new();
    for (index, process) in job.processes.iter().enumerate() {
        if process.rank.is_none() && job.world_size > 0 {
            continue;
        }
        let waiter = waits.waiter(index);
        let call = waiter.map(|waiter| Site::of(process, waiter.call, symbols));
        let predicate = match waiter.zip(call.as_ref()) {
            None if process.exit_status.is_some() => has_exited(process),
            _ if !is_running(process) => {
                let place = call.map(|call| format!(" in {call}")).unwrap_or_default();
                agree(["has", "have"], format!("been suspended or killed{place}"))
            }
            None => computes(process, symbols),
            Some((waiter, call)) if is_poll(process, waiter.call) => {
                agree(["polls", "poll"], format!("with {call}"))
            }
            Some((waiter, call)) => match awaited_kernel(process, &waiter) {
                Some(kernel) => agree(["waits", "wait"], format!("in {call} for {kernel}")),
                None => {
                    waiters.push(waiter);
                    continue;
                }
            },
        };
        others.entry(predicate).or_default().push(rank_of(process));
    }

    let missing = (0..job.world_size).filter(|&rank| job.rank(rank).is_none());
    for rank in missing.take(MAX_MISSING) {
        let unknown = agree(["is", "are"], "at an unknown place, with no record".into());
        others.entry(unknown).or_default().push(rank);
    }

    let mut lines: Vec<(String, RankList)> = Vec::new();
    for ([for_one, for_many], ranks) in others {
        let ranks: RankList = ranks.into_iter().collect();
        lines.push((format!("{ranks} {}", ranks.verb(&for_one, &for_many)), ranks));
    }
    lines.sort_by_key(|(_, ranks)| ranks.ranks().first().copied());
    let mut groups = group(waiters, symbols);
    groups.iter_mut().take(MAX_GROUPS + 1).for_each(|it| it.find_awaited(&waits.graph, false));

    let mut positions =
        shorten(lines.iter().map(|(line, ranks)| (line.clone(), ranks)), "are in other places");
    positions
        .extend(shorten(groups.iter().map(|it| (it.clause(), &it.ranks)), "are in other calls"));
    positions
}

fn agree(verb: [&str; 2], rest: String) -> Predicate {
    verb.map(|verb| format!("{verb} {rest}"))
}

fn has_exited(process: &Process) -> Predicate {
    let is_early = process.phase == Phase::Initialized;
    agree(["has", "have"], if is_early { "exited without MPI_Finalize" } else { "finished" }.into())
}

fn computes(process: &Process, symbols: &Symbols) -> Predicate {
    let place = sampled_places(process, symbols).first().map(at);
    let mut place = place.unwrap_or_else(|| "outside MPI and the GPU's runtime".into());
    if process.phase == Phase::Finalized {
        place += ", after MPI_Finalize";
    } else if let Some(request) = oldest_request(process) {
        // A rank that polls is mostly caught between two tests.
        place += &format!(", with {} pending", Site::of(process, request, symbols));
    }
    agree(["is", "are"], format!("computing {place}"))
}

fn oldest_request(process: &Process) -> Option<&Call> {
    let requests = process.pending.iter().filter(|event| matches!(event.action, Action::Mpi(_)));
    requests.map(|event| &event.call).min_by_key(|call| call.number)
}

/// Where in the user's code the threads outside a call were, with the main thread first.
pub(super) fn sampled_places(process: &Process, symbols: &Symbols) -> Vec<Location> {
    let mut places = Vec::new();
    for incident in &process.incidents {
        let IncidentKind::Sample { stack } = incident.kind else { continue };
        let place = symbols.locate(process, stack);
        if places.len() < MAX_GROUPS && place != Location::default() && !places.contains(&place) {
            places.push(place);
        }
    }
    places
}

/// Such as `at heat.c:30`, or `in solve` with no debug information.
pub(super) fn at(place: &Location) -> String {
    if place.line.is_some() { format!("at {place}") } else { place.to_string() }
}

/// What a rank waits for in a call to the GPU's runtime, unless it is a partner in NCCL.
fn awaited_kernel(process: &Process, waiter: &Waiter) -> Option<String> {
    let function = process.functions.get(waiter.call.function.0 as usize)?;
    if function.layer != Layer::Device || waiter.started_by != waiter.call {
        return None;
    }
    // The end of a full log is not the end of the run.
    let log = if process.dropped.calls == 0 { &process.log[..] } else { &[] };
    let kernel =
        process.pending.iter().rev().chain(log.iter().rev()).find_map(|event| {
            match &event.action {
                Action::Device(DeviceAction::Enqueue {
                    work: Work::Kernel { kernel, .. }, ..
                }) => process.kernels.get(kernel),
                _ => None,
            }
        });
    Some(kernel.map_or("the GPU".into(), |name| {
        format!("the GPU, whose latest kernel is {}", demangle(name))
    }))
}
