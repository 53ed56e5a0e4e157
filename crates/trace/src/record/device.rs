//! Decodes the entries that `preload/gpu/device.c` writes: 64-bit words, and then any text.

use causes::Cause;

use super::{
    entry::{Communicators, Decoder, Entry, text},
    format::DEVICE_ENTRIES,
    nccl::nccl_action,
};
use crate::{
    Location,
    model::{
        Action, DeviceAction, DeviceSpan, EventId, IncidentKind, KernelFault, KernelId,
        KernelPointer, Process, Scope, StreamId, StreamKind, Work,
    },
};

const ALLOCATE: u16 = DEVICE_ENTRIES;
const FREE: u16 = DEVICE_ENTRIES + 1;
const CREATE_STREAM: u16 = DEVICE_ENTRIES + 2;
const LAUNCH: u16 = DEVICE_ENTRIES + 3;
const TRANSFER: u16 = DEVICE_ENTRIES + 4;
const RECORD_EVENT: u16 = DEVICE_ENTRIES + 5;
const WAIT_FOR_EVENT: u16 = DEVICE_ENTRIES + 6;
const BARRIER: u16 = DEVICE_ENTRIES + 7;
const SYNCHRONIZE: u16 = DEVICE_ENTRIES + 8;
const KERNEL_NAME: u16 = DEVICE_ENTRIES + 9;
const SPAN: u16 = DEVICE_ENTRIES + 10;
const ERROR: u16 = DEVICE_ENTRIES + 11;
const SIMULATED: u16 = DEVICE_ENTRIES + 12;

/// As `MAX_KERNEL_POINTERS` in `device.h`.
const MAX_KERNEL_POINTERS: usize = 32;

#[derive(Default)]
pub(super) struct DeviceDecoder {}

impl Decoder for DeviceDecoder {
    fn definition(
        &mut self,
        mut entry: Entry,
        process: &mut Process,
        _: &mut Communicators,
    ) -> Option<()> {
        match entry.kind {
            KERNEL_NAME => {
                let kernel = KernelId(entry.take::<u64>()? as u32);
                process.kernels.insert(kernel, entry.take_text());
            }
            SIMULATED => process.is_simulated = true,
            _ => return None,
        }
        Some(())
    }

    fn action(&self, entry: Entry, _: &Communicators) -> Option<Action> {
        device_action(entry).map(Action::Device).or_else(|| nccl_action(entry).map(Action::Nccl))
    }

    fn incident(&self, mut entry: Entry) -> Option<IncidentKind> {
        let code = entry.take::<i64>().filter(|_| entry.kind == ERROR)? as i32;
        let mut lines = entry.bytes.split(|&byte| byte == b'\n').map(text);
        Some(IncidentKind::DeviceError { code, name: lines.next()?, fault: kernel_fault(lines) })
    }

    fn measurement(&self, mut entry: Entry, process: &mut Process) -> Option<()> {
        let [call, start, end] = entry.take::<[u64; 3]>().filter(|_| entry.kind == SPAN)?;
        process.device_spans.push(DeviceSpan { call, start, end });
        Some(())
    }
}

fn device_action(mut entry: Entry) -> Option<DeviceAction> {
    Some(match entry.kind {
        ALLOCATE => {
            let [start, end, is_host_visible]: [u64; 3] = entry.take()?;
            DeviceAction::Allocate { range: start..end, is_host_visible: is_host_visible != 0 }
        }
        FREE => DeviceAction::Free { address: entry.take()? },
        CREATE_STREAM => {
            use StreamKind::{Blocking, Default, NonBlocking, OutOfOrder};
            let [stream, device, kind]: [u64; 3] = entry.take()?;
            let kind = *[Default, Blocking, NonBlocking, OutOfOrder].get(kind as usize)?;
            DeviceAction::CreateStream { stream: StreamId(stream), device: device as u32, kind }
        }
        LAUNCH => {
            let [stream, kernel, threads]: [u64; 3] = entry.take()?;
            let pointers = std::iter::from_fn(|| {
                let (address, [index, is_const]): (u64, [u32; 2]) = (entry.take()?, entry.take()?);
                Some(KernelPointer { address, index, is_const: is_const != 0 })
            });
            let pointers = pointers.take(MAX_KERNEL_POINTERS).collect();
            let work = Work::Kernel { kernel: KernelId(kernel as u32), threads, pointers };
            DeviceAction::Enqueue { stream: StreamId(stream), work }
        }
        TRANSFER => {
            let [stream, from, from_end, to, to_end, bytes]: [u64; 6] = entry.take()?;
            let work = Work::Transfer { reads: from..from_end, writes: to..to_end, bytes };
            DeviceAction::Enqueue { stream: StreamId(stream), work }
        }
        RECORD_EVENT => DeviceAction::RecordEvent {
            event: EventId(entry.take()?),
            stream: StreamId(entry.take()?),
        },
        WAIT_FOR_EVENT => DeviceAction::WaitForEvent {
            stream: StreamId(entry.take()?),
            event: EventId(entry.take()?),
        },
        BARRIER => DeviceAction::Barrier(StreamId(entry.take()?)),
        SYNCHRONIZE => DeviceAction::Synchronize(match entry.take::<[u64; 2]>()? {
            [0, device] => Scope::Device(device as u32),
            [1, stream] => Scope::Stream(StreamId(stream)),
            [2, event] => Scope::Event(EventId(event)),
            _ => return None,
        }),
        _ => return None,
    })
}

/// Reads the lines of the simulator's `bootcamp_simulator_fault`.
fn kernel_fault(mut lines: impl Iterator<Item = String>) -> Option<KernelFault> {
    let cause = Cause::from_id(&lines.next()?)?;
    let (kernel, what, position) = (lines.next()?, lines.next()?, lines.next()?);
    let place = position.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
    let (file, line) = place.unzip();
    let location = Location { file: file.map(Into::into), line, function: Some(kernel) };
    Some(KernelFault { cause, what, location })
}
