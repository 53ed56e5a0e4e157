//! An entry as a wrapper wrote it, and what each group of wrappers implements to decode its own.

use bytemuck::Pod;

use super::format::EntryHead;
pub(super) use super::mpi::Communicators;
use crate::model::{Action, IncidentKind, Process};

/// The bytes that were given to a function of `record.h`, which are taken from the front.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<'a> {
    /// Which struct it holds.
    pub(super) kind: u16,
    /// Whether its end is missing, as it did not fit the slot of a current call or an operation.
    pub(super) is_cut: bool,
    /// What has not been taken yet.
    pub(super) bytes: &'a [u8],
}

impl<'a> Entry<'a> {
    /// Takes a struct, if the entry is long enough.
    pub(super) fn take<T: Pod>(&mut self) -> Option<T> {
        let (taken, rest) = self.bytes.split_at_checked(size_of::<T>())?;
        self.bytes = rest;
        Some(bytemuck::pod_read_unaligned(taken))
    }

    /// Takes an array, if the entry is long enough.
    pub(super) fn take_many<T: Pod>(&mut self, count: usize) -> Option<Vec<T>> {
        let (taken, rest) = self.bytes.split_at_checked(count.checked_mul(size_of::<T>())?)?;
        self.bytes = rest;
        Some(rows(taken).collect())
    }

    /// Takes the array that fills the rest of the entry.
    pub(super) fn take_rest<T: Pod>(&mut self) -> Vec<T> {
        rows(std::mem::take(&mut self.bytes)).collect()
    }

    /// Takes a string, which ends with a zero or with the entry.
    pub(super) fn take_text(&mut self) -> String {
        let mut parts = self.bytes.splitn(2, |&byte| byte == 0);
        let taken = parts.next().unwrap_or_default();
        self.bytes = parts.next().unwrap_or_default();
        text(taken)
    }

    /// Takes an entry that lies inside this one.
    pub(super) fn take_entry(&mut self) -> Option<Entry<'a>> {
        let head: EntryHead = self.take()?;
        let length = head.bytes as usize;
        let bytes = self.bytes.get(..length)?;
        self.bytes = self.bytes.get(length.next_multiple_of(8)..).unwrap_or_default();
        Some(Entry { kind: head.kind, is_cut: head.is_cut != 0, bytes })
    }
}

/// The structs that lie one after another in `bytes`.
pub(super) fn rows<T: Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

/// The entries that lie one after another in `bytes`.
pub(super) fn entries(bytes: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    let mut rest = Entry { kind: 0, is_cut: false, bytes };
    std::iter::from_fn(move || rest.take_entry())
}

/// The string in a C array. Control characters are replaced, as it may be shown in a terminal.
pub(super) fn text(bytes: &[u8]) -> String {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(bytes).replace(char::is_control, " ")
}

/// Decodes one process's entries of one range of kinds. It gets all definitions before the rest.
///
/// Each method returns `None` for an entry that makes no sense, and the file is then reported as
/// damaged. Times stay as `record_now` gave them: they are moved to rank 0's clock afterwards.
pub(super) trait Decoder {
    /// From `record_definition`. The process has its header's fields.
    fn definition(&mut self, _: Entry, _: &mut Process, _: &mut Communicators) -> Option<()> {
        None
    }

    /// From `call_add` or `pending_add`.
    fn action(&self, _: Entry, _: &Communicators) -> Option<Action> {
        None
    }

    /// From `record_incident`.
    fn incident(&self, _: Entry) -> Option<IncidentKind> {
        None
    }

    /// From `record_measurement`.
    fn measurement(&self, _: Entry, _: &mut Process) -> Option<()> {
        None
    }
}
