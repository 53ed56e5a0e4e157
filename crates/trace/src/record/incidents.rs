//! Decodes what `preload/crash.c` writes.

use bytemuck::{Pod, Zeroable};

use super::entry::{Decoder, Entry};
use crate::model::{IncidentKind, StackId};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Crash {
    signal: i32,
    code: i32,
    address: u64,
    stack: u32,
    padding: u32,
}

#[derive(Default)]
pub(super) struct IncidentDecoder {}

impl Decoder for IncidentDecoder {
    fn incident(&self, mut entry: Entry) -> Option<IncidentKind> {
        let Crash { signal, code, address, stack, .. } = entry.take()?;
        Some(IncidentKind::Crash { signal, code, address, stack: StackId(stack) })
    }
}
