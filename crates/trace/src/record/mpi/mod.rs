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
