//! Decodes one file into a [`Process`].

use std::{collections::HashMap, ffi::OsStr, io, os::unix::ffi::OsStrExt};

use super::{
    Depth, channels,
    device::DeviceDecoder,
    entry::{Communicators, Decoder, Entry, entries},
    file::RecordFile,
    format::*,
    header,
    incidents::IncidentDecoder,
    log,
    mpi::{self, MpiDecoder},
};
use crate::model::*;

/// What a few bytes of a file can make the reader copy is limited to this much for each file.
const MAX_COPIED_BYTES: usize = 16 << 20;

pub(super) fn decode(
    file: &mut RecordFile,
    depth: Depth,
    communicators: &mut Communicators,
) -> Process {
    let mut reader = Reader {
        process: Process::default(),
        communicators,
        decoders: Decoders::default(),
        python_code: Vec::new(),
        awaited: HashMap::new(),
        depth,
        first_dropped: u64::MAX,
        copied_bytes: 0,
        is_damaged: false,
    };
    reader.read(file);
    reader.process
}

#[derive(Default)]
struct Decoders {
    mpi: MpiDecoder,
    device: DeviceDecoder,
    incidents: IncidentDecoder,
}

impl Decoders {
    fn of(&mut self, entry: Entry) -> Option<&mut dyn Decoder> {
        match entry.kind {
            ..MPI_ENTRIES => None,
            MPI_ENTRIES..DEVICE_ENTRIES => Some(&mut self.mpi),
            DEVICE_ENTRIES..INCIDENT_ENTRIES => Some(&mut self.device),
            INCIDENT_ENTRIES.. => Some(&mut self.incidents),
        }
    }
}

struct Reader<'a> {
    process: Process,
    communicators: &'a mut Communicators,
    decoders: Decoders,
    /// Each Python function's file and name.
    python_code: Vec<(String, String)>,
    /// The pending operations that each call waits for, by the call's number.
    awaited: HashMap<u64, Vec<usize>>,
    depth: Depth,
    /// The number of the first call that the log lacks.
    first_dropped: u64,
    copied_bytes: usize,
    is_damaged: bool,
}

impl Reader<'_> {
    fn read(&mut self, file: &mut RecordFile) {
        // The slots come first and the header again after them, so that all that they refer to is
        // read too, and so that `progress` counts every change to them.
        let threads: Vec<ThreadSlot> = self.or_damaged(file.steady_slots(Area::Threads));
        let pending: Vec<PendingSlot> = self.or_damaged(file.steady_slots(Area::Pending));
        let channels: Vec<ChannelRow> = self.or_damaged(file.rows(Area::Channels));
        self.or_damaged(file.read_header());
        self.process = header::process(&file.header);
        self.process.counts = channels::counts(&channels, &file.header);
        self.first_dropped = file.header.first_dropped_call;

        self.each_entry(file, Area::Names, Self::name);
        self.each_entry(file, Area::Definitions, Self::definition);
        for slot in pending.iter().filter(|slot| slot.sequence % 2 == 1) {
            self.pending(slot);
        }
        for slot in threads.iter().filter(|slot| slot.sequence % 2 == 1) {
            let actions = slot.actions.get(..slot.action_bytes as usize).unwrap_or_default();
            let current = self.current_call(&slot.call, actions);
            self.process.current.push(current);
        }
        self.process.current.sort_by_key(|current| current.call.number);
        self.each_entry(file, Area::Incidents, Self::incident);
        if self.depth != Depth::Live {
            self.sums(file);
            self.each_entry(file, Area::Log, Self::log_entry);
            log::complete(&mut self.process, self.first_dropped);
        }
        // The judges must not take what is missing for something that never happened.
        if self.is_damaged {
            let Dropped { calls, operations, definitions, .. } = &mut self.process.dropped;
            for count in [calls, operations, definitions] {
                *count = (*count).max(1);
            }
            self.process.counts.lacks_others = true;
            self.process.is_damaged = true;
        }
    }

    fn may_copy(&mut self, bytes: usize) -> bool {
        self.copied_bytes = self.copied_bytes.saturating_add(bytes);
        self.copied_bytes <= MAX_COPIED_BYTES
    }

    fn or_damaged<T: Default>(&mut self, result: io::Result<T>) -> T {
        self.is_damaged |= result.is_err();
        result.unwrap_or_default()
    }

    /// An area is read up to its first entry that makes no sense, so what is read has no gap.
    fn each_entry(
        &mut self,
        file: &RecordFile,
        area: Area,
        decode: fn(&mut Self, Entry) -> Option<()>,
    ) {
        let read = file.visit(area, |entry| {
            let is_sound = decode(self, entry).is_some();
            self.is_damaged |= !is_sound;
            is_sound
        });
        self.or_damaged(read);
    }

    fn name(&mut self, mut entry: Entry) -> Option<()> {
        match entry.kind {
            ENTRY_FUNCTION => {
                let layers = [Layer::Mpi, Layer::Device, Layer::Nccl];
                let layer = *layers.get(entry.take::<u32>()? as usize)?;
                self.process.functions.push(Function { name: entry.take_text(), layer });
            }
            ENTRY_MODULE => self.process.modules.push(OsStr::from_bytes(entry.bytes).into()),
            ENTRY_PYTHON_CODE => self.python_code.push((entry.take_text(), entry.take_text())),
            ENTRY_STACK if self.depth == Depth::Live => {}
            ENTRY_STACK => {
                let frames = entry.take_rest().into_iter().take(MAX_FRAMES);
                let frames = frames.filter_map(|frame| self.frame(frame)).collect();
                self.process.stacks.push(frames);
            }
            _ => return None,
        }
        Some(())
    }

    fn frame(&mut self, frame: StackFrame) -> Option<Frame> {
        if frame.is_python == 0 {
            self.process.modules.get(frame.module as usize)?;
            return Some(Frame::Native { module: frame.module, address: frame.address });
        }
        let (file, function) = self.python_code.get(frame.module as usize)?;
        if !self.may_copy(file.len() + function.len()) {
            return None;
        }
        let (file, function) = self.python_code[frame.module as usize].clone();
        Some(Frame::Python { file, line: frame.address as u32, function })
    }

    fn definition(&mut self, entry: Entry) -> Option<()> {
        self.decoders.of(entry)?.definition(entry, &mut self.process, self.communicators)
    }

    fn action(&mut self, entry: Entry) -> Option<Action> {
        let decoder = self.decoders.of(entry);
        let action = decoder.and_then(|decoder| decoder.action(entry, self.communicators));
        self.is_damaged |= action.is_none() && !entry.is_cut;
        self.process.dropped.cut_actions += u64::from(entry.is_cut);
        action
    }

    fn pending(&mut self, slot: &PendingSlot) {
        let action = entries(&slot.action).next().and_then(|entry| self.action(entry));
        let Some(action) = action else {
            self.process.dropped.operations = self.process.dropped.operations.saturating_add(1);
            return;
        };
        if let Some(number) = slot.awaited_by.checked_sub(1) {
            self.awaited.entry(number).or_default().push(self.process.pending.len());
        }
        self.process.pending.push(Event { call: call(&slot.call), action });
    }

    fn current_call(&mut self, head: &CallHead, actions: &[u8]) -> CurrentCall {
        let awaited = self.awaited.get(&head.number).map_or(0, |list| size_of_val(&list[..]));
        let awaited = self.may_copy(awaited).then(|| self.awaited.get(&head.number).cloned());
        CurrentCall {
            call: call(head),
            actions: entries(actions).filter_map(|entry| self.action(entry)).collect(),
            awaited: awaited.flatten().unwrap_or_default(),
        }
    }

    fn incident(&mut self, mut outer: Entry) -> Option<()> {
        let head: IncidentHead = outer.take().filter(|_| outer.kind == ENTRY_INCIDENT)?;
        let mut entry = outer.take_entry()?;
        let kind = match entry.kind {
            ENTRY_SAMPLE => IncidentKind::Sample { stack: StackId(entry.take()?) },
            ENTRY_EXIT => IncidentKind::Exit { stack: StackId(entry.take()?) },
            ENTRY_UNFOLLOWED => IncidentKind::Unfollowed(entry.take_text()),
            _ => self.decoders.of(entry)?.incident(entry)?,
        };
        let during = (head.is_inside_call != 0).then(|| self.current_call(&head.call, outer.bytes));
        self.process.incidents.push(Incident { time: head.time, during, kind });
        Some(())
    }

    fn sums(&mut self, file: &RecordFile) {
        let totals: Vec<TotalRow> = self.or_damaged(file.rows(Area::Totals));
        let totals = totals.iter().filter(|row| row.count > 0 || row.device_nanoseconds > 0);
        self.process.totals.extend(totals.map(|row| Total {
            function: function_id(row.function),
            stack: StackId(row.stack),
            count: row.count,
            nanoseconds: row.nanoseconds,
            device_nanoseconds: row.device_nanoseconds,
            bytes: row.bytes,
        }));
        let traffic: Vec<TrafficRow> = self.or_damaged(file.rows(Area::Traffic));
        let traffic = traffic.iter().filter(|row| row.messages > 0);
        self.process.traffic.extend(traffic.map(|row| Traffic {
            destination: row.destination as u32,
            messages: row.messages,
            bytes: row.bytes,
        }));
    }

    fn log_entry(&mut self, mut entry: Entry) -> Option<()> {
        if entry.kind != ENTRY_CALL {
            return self.decoders.of(entry)?.measurement(entry, &mut self.process);
        }
        let head: CallHead = entry.take()?;
        if matches!(self.depth, Depth::Whole { max_events } if self.process.log.len() >= max_events)
        {
            self.first_dropped = self.first_dropped.min(head.number);
            self.process.dropped.calls = self.process.dropped.calls.saturating_add(1);
            return Some(());
        }
        let call = Call { end: Some(head.end.max(head.start)), ..call(&head) };
        if entry.bytes.is_empty() || entries(entry.bytes).any(mpi::is_refusal) {
            self.process.log.push(Event { call, action: Action::Other });
            return Some(());
        }
        for entry in entries(entry.bytes) {
            let action = self.action(entry)?;
            self.process.log.push(Event { call, action });
        }
        Some(())
    }
}

/// In the file, functions count from 1.
fn function_id(number: u32) -> FunctionId {
    FunctionId(number.wrapping_sub(1))
}

fn call(head: &CallHead) -> Call {
    Call {
        number: head.number,
        function: function_id(head.function.into()),
        stack: StackId(head.stack),
        thread: head.thread,
        start: head.start,
        end: None,
    }
}
