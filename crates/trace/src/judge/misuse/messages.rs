//! Finds sends that do not fit their receives, and sends that have none.

use causes::Cause;

use super::{Checker, communicator_name, counted, errors::SURVIVED, rule, signatures::Data};
use crate::{
    Severity, Site,
    judge::{
        Ending,
        folding::{Caller, Wording},
        matching::Transfer,
    },
    model::{Peer, Phase, Tag},
};

fn caller<'a>(transfer: &Transfer<'a>) -> Caller<'a> {
    Caller::of(transfer.process, transfer.call)
}

impl<'a> Checker<'a> {
    pub(super) fn check_pairs(&mut self) {
        for (send, receive) in self.matching.pairs() {
            let data = [send, receive].map(|it| Data::of(it.process, &it.message.buffer));
            let [Some(sent), Some(room)] = data else { continue };
            if send.is_certain && self.status_agrees(receive, sent, room) {
                self.check_pair([send, receive], sent, room);
            } else {
                self.unchecked_messages += 1;
            }
        }
    }

    /// A status that tells of another size shows that the receive took another message, as it can
    /// when a program receives the messages of `MPI_Mprobe` in another order.
    fn status_agrees(&self, receive: &Transfer, sent: Data, room: Data) -> bool {
        match receive.completion.and_then(|(_, completion)| completion.matched) {
            None => true,
            Some(envelope) if envelope.bytes == sent.bytes() => true,
            Some(_) => {
                sent.bytes() > room.bytes() && self.errors.truncation_on(receive.process).is_some()
            }
        }
    }

    fn check_pair(&mut self, [send, receive]: [&Transfer<'a>; 2], sent: Data<'a>, room: Data<'a>) {
        let is_truncated = sent.bytes() > room.bytes();
        let mut raised = None;
        if is_truncated {
            self.errors.explain_truncation(receive.process);
            raised = self.errors.truncation_on(receive.process);
        }
        let callers = [caller(receive), caller(send)];
        let both_sides = |[receiver, sender]: &[Site; 2], takes: &str| {
            format!(
                "rank {} sends {sent} with {sender}, but rank {} {takes} {room} in {receiver}",
                sender.rank, receiver.rank
            )
        };

        // A wrong type is the likelier slip, if it also makes the message too long.
        let difference = self.signatures.difference(sent, room);
        if let Some(found) = difference.filter(|it| it.severity == Severity::Error || !is_truncated)
        {
            let severity = raised.unwrap_or(found.severity);
            self.findings.add(rule(Cause::MpiTypeMismatch, severity, "type"), callers, |sites| {
                let fix = "Give both calls the datatype of the elements in their buffers.";
                let mut wording = Wording::new(both_sides(sites, "receives it as"), fix);
                let [theirs, mine] = found.names;
                if sent.is_derived() || room.is_derived() {
                    wording.details.push(format!(
                        "At byte {} of the message, the send has {theirs} and the receive {mine}.",
                        found.offset
                    ));
                }
                if is_truncated {
                    wording.details.push(too_long(sent, room));
                } else if found.severity == Severity::Warning {
                    wording.details.push(BYTES_ONLY_MATCH_BYTES.into());
                }
                wording
            });
        } else if is_truncated {
            let severity = raised.unwrap_or(Severity::Error);
            let rule = rule(Cause::MpiMessageTruncated, severity, "truncated");
            self.findings.add(rule, callers, |sites| {
                let fix = format!(
                    "Send less, or give the receive a count of at least {} and a buffer that large.",
                    room.count_for(sent.bytes())
                );
                let mut wording = Wording::new(both_sides(sites, "has room for only"), fix);
                wording.details.push(too_long(sent, room));
                if severity == Severity::Warning {
                    wording.details.push(SURVIVED.into());
                }
                wording
            });
        }
    }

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
            if job.rank(world).is_none_or(|receiver| receiver.phase < Phase::Finalizing) {
                continue;
            }
            let rule = rule(Cause::MpiMessageUnreceived, Severity::Error, "unreceived");
            self.findings.add(rule, [caller(send)], |[site]| {
                let message = format!(
                    "rank {} sends a message with tag {tag} in {site}, and rank {world} reaches \
                     MPI_Finalize without receiving it",
                    site.rank
                );
                let unmatched = matching.receives.iter().filter(|it| it.partner.is_none());
                let mut near = unmatched.filter_map(|it| Some((it, near_miss(send, world, it)?)));
                let Some((receive, what)) = near.next() else {
                    let fix =
                        format!("Add the receive on rank {world}, or correct the destination.");
                    return Wording::new(message, fix);
                };
                let other = Site::of(receive.process, receive.call, symbols);
                let wants = match (what, receive.message.peer, receive.message.tag) {
                    (Miss::Tag, _, Tag::Value(wanted)) => format!("with tag {wanted}"),
                    (Miss::Source, Peer::Rank { world, .. }, _) => format!("from rank {world}"),
                    (Miss::Communicator, ..) => {
                        format!("on {}", communicator_name(job, receive.message.communicator))
                    }
                    _ => "that would fit".into(),
                };
                let fix = match what {
                    Miss::Tag => "Give the send and that receive the same tag.",
                    Miss::Communicator => "Give the send and that receive the same communicator.",
                    Miss::Source => "Correct the source of that receive.",
                    Miss::Destination => "Correct the destination of the send.",
                };
                let detail =
                    format!("Rank {} has {other} {wants}, which gets no message.", other.rank);
                Wording { message, details: vec![detail], fix: fix.into() }
            });
        }
    }
}

pub(super) const BYTES_ONLY_MATCH_BYTES: &str =
    "MPI_BYTE matches only MPI_BYTE. It works here, as all ranks store values in the same way.";

fn too_long(sent: Data, room: Data) -> String {
    format!(
        "The message has {}, and the receive takes {}.",
        counted(sent.bytes(), "byte"),
        room.bytes()
    )
}

/// What keeps a receive from taking a message.
#[derive(Clone, Copy)]
enum Miss {
    Tag,
    Communicator,
    Source,
    Destination,
}

/// The one thing in which a receive differs from a send to `destination`, if it is only one.
fn near_miss(send: &Transfer, destination: u32, receive: &Transfer) -> Option<Miss> {
    let (sent, wanted) = (send.message, receive.message);
    let differences = [
        (Miss::Tag, wanted.tag != Tag::Any && wanted.tag != sent.tag),
        (Miss::Communicator, wanted.communicator != sent.communicator),
        (Miss::Source, matches!(wanted.peer, Peer::Rank { world, .. } if world != send.rank)),
        (Miss::Destination, receive.rank != destination),
    ];
    let mut misses = differences.into_iter().filter(|(_, differs)| *differs);
    let (first, _) = misses.next()?;
    misses.next().is_none().then_some(first)
}
