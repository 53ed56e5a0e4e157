//! Decodes the entries of MPI's wrappers.

mod actions;
mod definitions;
mod entries;

pub(super) use definitions::Communicators;

use self::entries::*;
use super::entry::{Decoder, Entry, text};
use crate::model::{Action, IncidentKind, MpiError, Process, StackId};

#[derive(Default)]
pub(super) struct MpiDecoder {}

impl Decoder for MpiDecoder {
    fn definition(
        &mut self,
        mut entry: Entry,
        process: &mut Process,
        communicators: &mut Communicators,
    ) -> Option<()> {
        match entry.kind {
            GPU_SUPPORT => {
                let answers = [None, Some(false), Some(true)];
                process.is_mpi_gpu_aware = *answers.get(entry.take::<u32>()? as usize)?;
                Some(())
            }
            COMMUNICATOR => communicators.add(entry, process),
            DATATYPE => definitions::add_datatype(entry, process),
            _ => None,
        }
    }

    fn action(&self, entry: Entry, _: &Communicators) -> Option<Action> {
        match entry.kind {
            OTHER | FAILED => Some(Action::Other),
            _ => actions::decode(entry).map(Action::Mpi),
        }
    }

    fn incident(&self, mut entry: Entry) -> Option<IncidentKind> {
        match entry.kind {
            ABORT => Some(IncidentKind::Abort { code: entry.take()? }),
            ERROR => {
                let error: ErrorEntry = entry.take()?;
                Some(IncidentKind::MpiError(MpiError {
                    class: text(&error.class_name),
                    text: text(&error.text),
                    is_fatal: error.is_fatal != 0,
                    stack: StackId(error.stack),
                }))
            }
            _ => None,
        }
    }
}

/// Whether the entry says that MPI refused its call, so that the call's actions never happened.
pub(super) fn is_refusal(entry: Entry) -> bool {
    entry.kind == FAILED
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::model::{Communicator, CommunicatorId};

    fn define(kind: u16, words: &[i32]) -> (Option<()>, Process, Communicators) {
        let (mut process, mut communicators) = Default::default();
        let entry = Entry { kind, is_cut: false, bytes: bytemuck::cast_slice(words) };
        let result = MpiDecoder {}.definition(entry, &mut process, &mut communicators);
        (result, process, communicators)
    }

    #[test]
    fn both_groups_of_an_intercommunicator_give_the_same_members() {
        let (odd_downwards, even) = ([5, -2, 3], [0, 2, 2]);
        let expected = Communicator { members: vec![0, 2], other_group: Some(vec![5, 3, 1]) };
        for [local, remote] in [[odd_downwards, even], [even, odd_downwards]] {
            let (_, _, known) =
                define(COMMUNICATOR, &[&[7, 0, 1, 1][..], &local, &remote].concat());
            assert_eq!(known.by_id[&CommunicatorId(7)], expected);
        }
    }

    #[test]
    fn a_communicator_of_billions_is_dropped() {
        let (result, process, known) = define(COMMUNICATOR, &[7, 0, 1, 0, 0, 1, i32::MAX]);
        assert_eq!((result, process.dropped.definitions, known.by_id.len()), (Some(()), 1, 0));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_entry_makes_it_panic_and_no_datatype_contains_itself(
            words in prop::collection::vec(prop_oneof![4 => Just(0), 4 => -6..6, 1 => any::<i32>()], 0..48),
            is_cut: bool,
        ) {
            for kind in INIT..=ERROR {
                let (_, process, communicators) = define(kind, &words);
                for (id, datatype) in &process.datatypes {
                    if let crate::model::Signature::Derived(parts) = &datatype.signature {
                        prop_assert!(parts.iter().all(|(_, part)| part.0 < id.0));
                    }
                }
                let entry = Entry { kind, is_cut, bytes: bytemuck::cast_slice(&words) };
                MpiDecoder {}.action(entry, &communicators);
                MpiDecoder {}.incident(entry);
            }
        }
    }
}
