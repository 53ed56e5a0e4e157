//! Explains a deadlock, with the fix that fits it.

use causes::Cause;

use super::{
    messages::Pattern,
    positions::{at, sampled_places},
    ranks::rank_of,
    sentence::{Direction, Group, Story, Target, group},
    waits::Waits,
};
use crate::{
    Finding, Location, Severity, Site, Symbols,
    judge::rank_list::RankList,
    model::{Action, Job, MpiAction, Phase, Process},
};

pub(super) fn explain(job: &Job, waits: &Waits, symbols: &Symbols) -> Option<Finding> {
    if let Some(finding) = parked_threads(waits, symbols) {
        return Some(finding);
    }
    let mut waiters: Vec<_> = waits.stuck().collect();
    // A rank in `MPI_Finalize` has done its work. It is only named if another waits for it.
    if waiters.iter().any(|waiter| waiter.process.phase != Phase::Finalizing) {
        waiters.retain(|waiter| waiter.process.phase != Phase::Finalizing);
    }
    let story = Story::of(group(waiters, symbols), &waits.graph);
    let last = story.chain.last()?;
    let mut finding = Finding {
        cause: Cause::MpiDeadlock,
        severity: Severity::Error,
        message: story.sentence(),
        details: story.details(),
        fix: fix_for_cycle(&story.chain),
        sites: story.sites(),
    };
    add_departed(&mut finding, job, last, symbols);
    story.chain.iter().rev().find_map(|it| add_near_miss(&mut finding, job, waits, it, symbols));
    Some(finding)
}

fn parked_threads(waits: &Waits, symbols: &Symbols) -> Option<Finding> {
    let first = waits.parked().next()?;
    let ranks: RankList = waits.parked().map(rank_of).collect();
    let places = sampled_places(first, symbols);
    let place = places.first().map(|it| format!(" {}", at(it))).unwrap_or_default();
    let site = |location: &Location| Site {
        rank: rank_of(first),
        call: location.function.clone().unwrap_or_default(),
        location: location.clone(),
    };
    let others = places.iter().skip(1).map(|it| format!("another thread waits {}", at(it)));
    Some(Finding {
        cause: Cause::MpiDeadlock,
        severity: Severity::Error,
        message: format!(
            "{ranks} {}{place} for a lock, a channel or a thread, and none of {} threads can go on",
            ranks.verb("waits", "wait"),
            ranks.verb("its", "their"),
        ),
        details: others.collect(),
        fix: "Start the work that this line waits for before the wait, or in another thread. Take \
              locks in the same order in all threads."
            .into(),
        sites: places.iter().map(site).collect(),
    })
}

/// Adds the ranks that `group` waits for and that have finalized or exited.
fn add_departed(finding: &mut Finding, job: &Job, group: &Group, symbols: &Symbols) {
    let awaited: Vec<&Process> = match group.first().target {
        Target::Message(_, message) if group.awaited.ranks().is_empty() => {
            let Some(it) = job.communicators.get(&message.communicator) else { return };
            let members = it.members.iter().chain(it.other_group.iter().flatten());
            members.filter_map(|&rank| job.rank(rank)).collect()
        }
        _ => group.awaited.ranks().iter().filter_map(|&rank| job.rank(rank)).collect(),
    };
    let has_left = |it: &&Process| it.phase >= Phase::Finalizing || it.exit_status.is_some();
    let mut departed: Vec<&Process> = awaited.into_iter().filter(has_left).collect();
    let Some(&first) = departed.first() else { return };
    let has_finalized = |process: &Process| process.phase >= Phase::Finalizing;
    departed.retain(|process| has_finalized(process) == has_finalized(first));
    let ranks: RankList = departed.into_iter().map(rank_of).collect();

    let is_finalize = |action: &Action| *action == Action::Mpi(MpiAction::Finalize);
    let finalize = find_site(first, is_finalize, symbols);
    let deed = match &finalize {
        Some(site) => format!("already called {site}"),
        None if has_finalized(first) => "already called MPI_Finalize".into(),
        None => "exited without calling MPI_Finalize".into(),
    };
    let has = ranks.verb("has", "have");
    finding.message += &if !group.is_point_to_point() && group.awaited == ranks {
        format!(", which {has} {deed}")
    } else {
        format!("; {ranks} {has} {deed}")
    };
    finding.sites.extend(finalize);

    let operation = group.operation();
    finding.fix = match group.first().direction() {
        _ if !has_finalized(first) => format!(
            "Keep {ranks} from exiting early. To end the whole job after an error, call MPI_Abort."
        ),
        Some(Direction::From) => format!(
            "Send the message that {operation} waits for, or remove that receive. Check its source, \
             and that both sides loop equally often."
        ),
        Some(Direction::To) => format!(
            "Receive the message of {operation}, or remove that send. Check its destination, and \
             that both sides loop equally often."
        ),
        None => skipped_collective(&ranks, operation),
    };
}

/// Adds a message that a receive of `group` would take, but for its tag or its communicator.
fn add_near_miss(
    finding: &mut Finding,
    job: &Job,
    waits: &Waits,
    group: &Group,
    symbols: &Symbols,
) -> Option<()> {
    let Target::Message(Direction::From, message) = group.first().target else { return None };
    let wanted = Pattern::of_receive(group.site.rank, &message)?;
    let sent = waits.mail.near_miss(wanted)?;
    let (source, tag, destination) = (sent.source?, sent.tag?, sent.destination);
    let is_the_send = |action: &Action| {
        matches!(action, Action::Mpi(MpiAction::Send(message, _))
            if Pattern::of_send(source, message) == Some(sent))
    };
    let site = find_site(job.rank(source)?, is_the_send, symbols);
    let send = site.as_ref().map_or("the send".into(), Site::to_string);
    let with_call = site.as_ref().map(|site| format!(" in {site}")).unwrap_or_default();
    let receive = group.operation();

    let what = if sent.communicator == wanted.communicator {
        finding.fix = format!(
            "Give {send} and {receive} the same tag: one has {tag} and the other {}. If they are \
             different messages, post both receives with MPI_Irecv first.",
            wanted.tag?
        );
        format!("with tag {tag}")
    } else {
        finding.fix = format!("Give {send} and {receive} the same communicator.");
        "on another communicator".into()
    };
    let detail = format!(
        "rank {source} sent rank {destination} a message {what}{with_call}, which no receive takes"
    );
    finding.details.insert(0, detail);
    finding.sites.extend(site.filter(|site| !finding.sites.contains(site)));
    Some(())
}

/// The latest known call of `process` that has such an action.
fn find_site(
    process: &Process,
    is_wanted: impl Fn(&Action) -> bool,
    symbols: &Symbols,
) -> Option<Site> {
    let logged = process.log.iter().rev().map(|event| (&event.call, &event.action));
    let (call, _) =
        super::under_way(process).chain(logged).find(|(_, action)| is_wanted(action))?;
    Some(Site::of(process, call, symbols))
}

fn fix_for_cycle(chain: &[Group]) -> String {
    let Some(last) = chain.last() else { return String::new() };
    // The groups before the one that the last waits for are only held up by the cycle.
    let is_awaited = |group: &Group| last.awaited.ranks().iter().any(|&rank| group.has(rank));
    let cycle = &chain[chain.iter().position(is_awaited).unwrap_or(0)..];
    let all = |direction| cycle.iter().all(|group| group.first().direction() == Some(direction));
    let is_nccl = |group: &Group| group.operation().call.starts_with("nccl");
    let (ranks, operation) = (&last.ranks, last.operation());
    let collective = cycle.iter().find(|group| !group.is_point_to_point());
    let transfer = cycle.iter().find(|group| group.is_point_to_point());

    match (collective, transfer) {
        _ if cycle.iter().any(|it| it.operation().call.starts_with("ncclCommInit")) => {
            "Call ncclCommInitRank on every rank, with the same id and number of ranks, and a \
             different rank on each. Send the id to the others before the call."
                .into()
        }
        (None, _) if cycle.iter().all(is_nccl) => {
            "Give each ncclSend its ncclRecv, and put those of one exchange between ncclGroupStart \
             and ncclGroupEnd, so that they run together."
                .into()
        }
        _ if last.waits_for_itself() => format!(
            "Check the peer that {operation} is given. To send to the same rank, use MPI_Sendrecv, \
             or post the receive first with MPI_Irecv."
        ),
        (None, _) if all(Direction::To) => {
            "Each of these ranks sends before it receives, and a send may wait for its receive. Use \
             MPI_Sendrecv, or post the receives with MPI_Irecv before sending."
                .into()
        }
        (None, _) if all(Direction::From) => {
            "Each of these ranks waits for a message before it sends one. Use MPI_Sendrecv, or post \
             the receives with MPI_Irecv and wait for them after the sends."
                .into()
        }
        (Some(collective), Some(transfer)) => {
            let is_send = transfer.first().direction() == Some(Direction::To);
            format!(
                "Make the {} that matches {} before {}, or have {} call {} first.",
                if is_send { "receive" } else { "send" },
                transfer.operation(),
                collective.operation(),
                transfer.ranks,
                collective.operation().call,
            )
        }
        (Some(first), None) if cycle.len() > 1 => format!(
            "Make the same collectives on all ranks, in the same order and on the same \
             communicators: {} reached {} and {ranks} {operation}.",
            first.ranks,
            first.operation(),
        ),
        (Some(_), None) => format!(
            "Call {operation} in the same order on all ranks, with the same communicator, root \
             and amount of data."
        ),
        _ => Cause::MpiDeadlock.fix().into(),
    }
}

fn skipped_collective(ranks: &RankList, collective: &Site) -> String {
    format!(
        "Call {collective} on {ranks} too. Every rank of the communicator must make it, so look for \
         a branch, a loop bound or an early return that differs between the ranks."
    )
}
