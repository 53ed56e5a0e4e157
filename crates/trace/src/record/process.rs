//! Decodes one file into a [`Process`].

use std::{collections::HashMap, ffi::OsStr, io, os::unix::ffi::OsStrExt};

use super::{
    Depth,
    device::DeviceDecoder,
    entry::{Communicators, Decoder, Entry, entries, text},
    file::RecordFile,
    format::*,
    incidents::IncidentDecoder,
    mpi::{self, MpiDecoder},
};
use crate::model::*;

/// A process, and whether any of its file made no sense.
pub(super) struct Decoded {
    pub(super) process: Process,
    pub(super) is_damaged: bool,
}

pub(super) fn decode(
    file: &mut RecordFile,
    depth: Depth,
    communicators: &mut Communicators,
) -> Decoded {
    let mut reader = Reader {
        process: Process::default(),
        communicators,
        decoders: Decoders::default(),
        python_code: Vec::new(),
        awaited: HashMap::new(),
        is_damaged: false,
    };
    reader.read(file, depth);
    Decoded { process: reader.process, is_damaged: reader.is_damaged }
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
    is_damaged: bool,
}

impl Reader<'_> {
    fn read(&mut self, file: &mut RecordFile, depth: Depth) {
        // The slots come first and the header again after them, so that all that they refer to is
        // read too, and so that `progress` counts every change to them.
        let threads: Vec<ThreadSlot> = self.or_damaged(file.steady_slots(Area::Threads));
        let pending: Vec<PendingSlot> = self.or_damaged(file.steady_slots(Area::Pending));
        self.or_damaged(file.read_header());
        self.process = from_header(&file.header);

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
        if depth == Depth::Whole {
            self.sums(file);
            self.each_entry(file, Area::Log, Self::log_entry);
            self.finish_log(file.header.first_dropped_call);
        }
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
            ENTRY_STACK => {
                let frames = entry.take_rest().into_iter().map(|frame| self.frame(frame));
                self.process.stacks.push(frames.flatten().collect());
            }
            _ => return None,
        }
        Some(())
    }

    fn frame(&self, frame: StackFrame) -> Option<Frame> {
        if frame.is_python == 0 {
            self.process.modules.get(frame.module as usize)?;
            return Some(Frame::Native { module: frame.module, address: frame.address });
        }
        let (file, function) = self.python_code.get(frame.module as usize)?.clone();
        Some(Frame::Python { file, line: frame.address as u32, function })
    }

    fn definition(&mut self, entry: Entry) -> Option<()> {
        self.decoders.of(entry)?.definition(entry, &mut self.process, self.communicators)
    }

    fn action(&mut self, entry: Entry) -> Option<Action> {
        let decoder = self.decoders.of(entry);
        let action = decoder.and_then(|decoder| decoder.action(entry, self.communicators));
        self.is_damaged |= action.is_none() && !entry.is_cut;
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
        CurrentCall {
            call: call(head),
            actions: entries(actions).filter_map(|entry| self.action(entry)).collect(),
            awaited: self.awaited.get(&head.number).cloned().unwrap_or_default(),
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

    /// The file has calls in the order of their ends, and lacks those that have not returned.
    fn finish_log(&mut self, first_dropped: u64) {
        let Process { log, current, pending, dropped, .. } = &mut self.process;
        log.sort_by_key(|event| event.call.number);
        let logged = |log: &[Event], number| {
            let index = log.binary_search_by_key(&number, |event| event.call.number);
            index.ok().map(|index| log[index].call)
        };
        for operation in pending {
            operation.call.end = logged(log, operation.call.number).and_then(|call| call.end);
        }
        // A process may have been stopped after it logged a call, and before it cleared the slot.
        current.retain(|current| logged(log, current.call.number).is_none());
        for CurrentCall { call, actions, .. } in current.iter() {
            let none = actions.is_empty().then_some(Action::Other);
            let actions = actions.iter().cloned().chain(none);
            log.extend(actions.map(|action| Event { call: *call, action }));
        }
        log.sort_by_key(|event| event.call.number);

        let past_gap =
            log.split_off(log.partition_point(|event| event.call.number < first_dropped));
        let calls = past_gap.chunk_by(|a, b| a.call.number == b.call.number).count();
        dropped.calls = dropped.calls.saturating_add(calls as u64);
        log.shrink_to_fit();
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

/// A process with only what its header says.
pub(super) fn from_header(header: &Header) -> Process {
    let is_count_fresh =
        header.free_threads != UNKNOWN && header.free_threads_progress == header.progress();
    let first_line = header.mpi_library.split(|&byte| byte == b'\n').next().unwrap_or_default();
    Process {
        rank: (header.rank != UNKNOWN).then_some(header.rank),
        host: text(&header.host),
        pid: header.pid,
        mpi_library: text(first_line),
        thread_level: match header.thread_level {
            0 => ThreadLevel::Single,
            1 => ThreadLevel::Funneled,
            2 => ThreadLevel::Serialized,
            _ => ThreadLevel::Multiple,
        },
        phase: match header.phase {
            0 => Phase::Started,
            1 => Phase::Initialized,
            2 => Phase::Finalizing,
            _ => Phase::Finalized,
        },
        exit_status: (header.has_exited != 0).then_some(header.exit_status),
        started: header.started,
        heartbeat: header.heartbeat,
        is_frozen: header.is_frozen != 0,
        progress: header.progress(),
        free_threads: is_count_fresh.then_some(header.free_threads),
        dropped: Dropped {
            calls: header.dropped_calls,
            operations: header.dropped_operations,
            definitions: header.dropped_definitions,
            write_error: (header.write_error != 0).then_some(header.write_error),
        },
        ..Process::default()
    }
}
