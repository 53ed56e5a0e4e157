//! Finds messages that are never received, and the receive that may have been meant for each.

use causes::Cause;

use super::{Checker, communicator_name, rule};
use crate::{
    Severity, Site, Symbols,
    judge::{
        Ending,
        folding::{Caller, Wording},
        matching::{Matching, Transfer},
    },
    model::{Action, Call, Job, Message, MpiAction, Peer, Phase, Process, Tag},
};

impl Checker<'_> {
    pub(super) fn check_unreceived_messages(&mut self) {
        // In a deadlock, the receives may be among the calls that were never reached.
        if self.ending == Ending::Deadlocked {
            return;
        }
        let (job, matching, symbols) = (self.job, self.matching, self.findings.symbols);
        for send in matching.sends.iter().filter(|send| send.partner.is_none() && send.is_certain) {
            let (Peer::Rank { world, .. }, Tag::Value(tag)) = (send.message.peer, send.message.tag)
            else {
                continue;
            };
            let Some(receiver) = job.rank(world).filter(|it| it.phase >= Phase::Finalizing) else {
                continue;
            };
            let rule = rule(Cause::MpiMessageUnreceived, Severity::Error, "unreceived");
            self.findings.add(rule, [Caller::of(send.process, send.call)], |[site]| {
                let message = format!(
                    "rank {} sends a message with tag {tag} in {site}, and rank {world} reaches \
                     MPI_Finalize without receiving it",
                    site.rank
                );
                let Some((detail, fix)) = near_miss(job, matching, send, receiver, symbols) else {
                    let fix =
                        format!("Add the receive on rank {world}, or correct the destination.");
                    return Wording::new(message, fix);
                };
                Wording { message, details: vec![detail], fix: fix.into() }
            });
        }
    }
}

/// Describes a receive that got no message and differs from `send` in one thing, with the fix.
fn near_miss(
    job: &Job,
    matching: &Matching,
    send: &Transfer,
    receiver: &Process,
    symbols: &Symbols,
) -> Option<(String, &'static str)> {
    let unmatched = matching.receives.iter().filter(|receive| receive.partner.is_none());
    let unmatched = unmatched.map(|receive| (receive.process, receive.call, receive.message));
    unmatched.chain(receives_from_nobody(receiver)).find_map(|(process, call, wanted)| {
        let is_same_tag = [Tag::Any, send.message.tag].contains(&wanted.tag);
        let is_same_communicator = wanted.communicator == send.message.communicator;
        let is_same_source = match wanted.peer {
            Peer::Rank { world, .. } => world == send.rank,
            peer => peer == Peer::Any,
        };
        let agreements = [is_same_tag, is_same_communicator, is_same_source];
        let (wants, fix) = match (agreements, process.rank == receiver.rank, wanted.tag) {
            ([false, true, true], true, Tag::Value(tag)) => {
                (format!("with tag {tag}"), "Give the send and that receive the same tag.")
            }
            ([true, false, true], true, _) => (
                format!("on {}", communicator_name(job, wanted.communicator)),
                "Give the send and that receive the same communicator.",
            ),
            ([true, true, false], true, _) => {
                let source = match wanted.peer {
                    Peer::Rank { world, .. } => format!("from rank {world}"),
                    _ => "from MPI_PROC_NULL".into(),
                };
                (source, "Correct the source of that receive.")
            }
            ([true, true, true], false, _) => {
                ("that would fit".into(), "Correct the destination of the send.")
            }
            _ => return None,
        };
        let site = Site::of(process, call, symbols);
        Some((format!("Rank {} has {site} {wants}, which gets no message.", site.rank), fix))
    })
}

fn receives_from_nobody(process: &Process) -> impl Iterator<Item = (&Process, &Call, &Message)> {
    process.log.iter().filter_map(move |event| match &event.action {
        Action::Mpi(MpiAction::Receive(message)) if message.peer == Peer::Null => {
            Some((process, &event.call, message))
        }
        _ => None,
    })
}
