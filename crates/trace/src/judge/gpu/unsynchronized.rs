//! Words the conflicts between MPI and queued work, with one finding for each missing wait.

use std::collections::HashMap;

use causes::Cause;

use super::{
    conflicts::{self, Conflict},
    history::Evidence,
    kernels::Kernels,
    memory::Direction,
    runtime::{Runtime, gpu_of},
};
use crate::{
    Finding, Location, Site, Symbols,
    judge::rank_list::RankList,
    model::{Job, Process},
};

/// No more faults than this are put into words.
const MAX_FAULTS: usize = 100;

pub(super) fn find(job: &Job, symbols: &Symbols) -> Vec<Finding> {
    let mut kernels = Kernels::default();
    let mut all = Vec::new();
    for process in &job.processes {
        let conflicts = conflicts::find(job, process, &mut kernels);
        all.extend(conflicts.into_iter().map(|conflict| (process, conflict)));
    }
    all.sort_by_key(|(_, conflict)| (conflict.severity, conflict.evidence));

    // One missing wait shows at each MPI call after it, and for each piece of work before it.
    let mut faults: Vec<(&Process, &Conflict, Vec<Site>)> = Vec::new();
    let mut fault_at: HashMap<(String, Location), usize> = HashMap::new();
    for (process, conflict) in &all {
        let sites =
            [conflict.mpi_call, conflict.work.call].map(|it| Site::of(process, &it, symbols));
        let places = sites.clone().map(|site| (site.call, site.location));
        let known = places.iter().find_map(|place| fault_at.get(place).copied());
        let index = known.unwrap_or(faults.len());
        if known.is_none() {
            faults.push((process, conflict, Vec::new()));
        }
        let all_sites = &mut faults[index].2;
        // Each rank is listed once, and only if it has the very lines that the message names.
        let has_same_lines = all_sites.iter().zip(&places).all(|(site, it)| site.location == it.1);
        if has_same_lines && all_sites.last().is_none_or(|last| last.rank < sites[0].rank) {
            all_sites.extend(sites);
        }
        for place in places {
            fault_at.entry(place).or_insert(index);
        }
    }
    let finding =
        |(process, conflict, sites)| finding(process, conflict, sites, &mut kernels, symbols);
    faults.into_iter().take(MAX_FAULTS).map(finding).collect()
}

fn finding<'a>(
    process: &'a Process,
    conflict: &Conflict,
    sites: Vec<Site>,
    kernels: &mut Kernels<'a>,
    symbols: &Symbols,
) -> Finding {
    let Conflict { work, evidence, .. } = conflict;
    let (mpi_call, queued) = (&sites[0], &sites[1]);
    let ranks: RankList = sites.iter().map(|site| site.rank).collect();
    let runtime = Runtime::of(process, &work.call);
    let (gpu, stream) = (gpu_of(process, runtime), runtime.stream());
    let name = match work.launch {
        Some(launch) => {
            format!(
                "kernel {} ({})",
                kernels.declaration(process, launch.kernel).name,
                queued.location
            )
        }
        None => queued.to_string(),
    };
    let is_send = conflict.buffer.direction == Direction::Send;
    let access = match (work.launch, work.may_write) {
        (Some(_), true) if !is_send && *evidence != Evidence::OnlyOutput => "use",
        (_, true) => "write",
        (_, false) => "read",
    };

    let mut details = vec![match conflict.stream_made_by {
        Some(call) => format!("It is on the {stream} from {}.", Site::of(process, &call, symbols)),
        None => format!("It is on the default {stream}."),
    }];
    let (message, fix) = if conflict.is_queued_later {
        let message = format!(
            "{ranks} queued {name} on the {gpu} to {access} a buffer that {mpi_call} was still {}",
            if is_send { "sending" } else { "receiving into" }
        );
        (message, format!("Call MPI_Wait for the request of {mpi_call} before {name}."))
    } else {
        let message = format!(
            "{ranks} {} a buffer with {mpi_call} while {name} may still {access} it on the {gpu}",
            if is_send { "sent" } else { "received into" }
        );
        details[0] += " The host has not waited for it, and MPI never does.";
        let (for_stream, for_event) = runtime.waits();
        let fix = format!(
            "Call {for_stream} on that {stream}, or {for_event} on an event that follows the work, \
             before {mpi_call}."
        );
        (message, fix)
    };
    details.extend(reasons(conflict));
    let (cause, severity) = (Cause::GpuBufferNotSynchronized, conflict.severity);
    Finding { cause, severity, message, details, fix, sites }
}

/// Why a kernel, whose accesses are not recorded, is taken to use the buffer.
fn reasons(conflict: &Conflict) -> Vec<String> {
    let Some(launch) = conflict.work.launch else { return Vec::new() };
    let argument = format!("argument {}", u64::from(launch.argument) + 1);
    let reason = match conflict.evidence {
        Evidence::Addresses | Evidence::OnlyOutput => "is the only one that it can write through",
        Evidence::NoFinishedWriter => "no finished work has written the data that is sent",
        Evidence::NoFinishedReader => "no finished work has read the data that was last received",
        Evidence::UnfinishedBoundary => {
            "the host has waited for fewer launches of this size than it has sent boundaries"
        }
    };
    let mut reasons =
        vec![format!("Its {argument} points into the buffer's allocation, and {reason}.")];
    if conflict.buffer.direction == Direction::Send && !launch.is_output {
        reasons.push(format!("If the kernel only reads through {argument}, the program is right."));
    }
    reasons
}
