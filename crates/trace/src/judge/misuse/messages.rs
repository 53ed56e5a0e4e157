//! Finds sends that do not fit their receives.

use causes::Cause;

use super::{Checker, counted, errors::SURVIVED, rule, signatures::Data};
use crate::{
    Severity, Site,
    judge::{
        folding::{Caller, Wording},
        matching::Transfer,
    },
};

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
        let callers = [receive, send].map(|it| Caller::of(it.process, it.call));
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
