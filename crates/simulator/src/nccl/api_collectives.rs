//! The collectives, send and receive, and groups.

use std::{
    env,
    ffi::{c_int, c_void},
    ops::Range,
    slice,
    sync::LazyLock,
};

use super::{
    call::{self, Call, Exchange, Scalar},
    communicator::{Communicator, Handle, Member},
    error::{Result, Status, required, status_of},
    group, lock,
    reduce::{DataType, Op},
    signature::{Kind, Signature},
};
use crate::runtime::{self, Buffer, StreamId, Vendor};

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclGroupStart() -> Status {
    group::start();
    Status::Success
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclGroupEnd() -> Status {
    status_of(group::end)
}

/// What the program passed. An argument that its function lacks is 0.
#[derive(Default)]
struct Arguments {
    send: usize,
    receive: usize,
    count: usize,
    data_type: c_int,
    op: c_int,
    root: c_int,
}

/// Exports functions whose parameters, before the communicator and the stream, are in `Arguments`.
macro_rules! export {
    ($($name:ident: $kind:ident($($parameter:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($parameter: $type,)* handle: Handle, stream: *mut c_void) -> Status {
            let mut arguments = Arguments::default();
            $(arguments.$parameter = $parameter;)*
            submit(Kind::$kind, arguments, handle, stream, |_, _| Ok(()))
        }
    )*};
}

export! {
    simulated_ncclAllReduce: AllReduce(send: usize, receive: usize, count: usize, data_type: c_int, op: c_int);
    simulated_ncclReduce: Reduce(send: usize, receive: usize, count: usize, data_type: c_int, op: c_int, root: c_int);
    simulated_ncclReduceScatter: ReduceScatter(send: usize, receive: usize, count: usize, data_type: c_int, op: c_int);
    simulated_ncclBroadcast: Broadcast(send: usize, receive: usize, count: usize, data_type: c_int, root: c_int);
    simulated_ncclAllGather: AllGather(send: usize, receive: usize, count: usize, data_type: c_int);
    simulated_ncclGather: Gather(send: usize, receive: usize, count: usize, data_type: c_int, root: c_int);
    simulated_ncclScatter: Scatter(send: usize, receive: usize, count: usize, data_type: c_int, root: c_int);
    simulated_ncclAlltoAll: AlltoAll(send: usize, receive: usize, count: usize, data_type: c_int);
    // RCCL had this one first, and spells it so.
    simulated_ncclAllToAll: AlltoAll(send: usize, receive: usize, count: usize, data_type: c_int);
    simulated_ncclSend: Send(send: usize, count: usize, data_type: c_int, root: c_int);
    simulated_ncclRecv: Recv(receive: usize, count: usize, data_type: c_int, root: c_int);
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclBcast(
    buffer: usize,
    count: usize,
    data_type: c_int,
    root: c_int,
    handle: Handle,
    stream: *mut c_void,
) -> Status {
    simulated_ncclBroadcast(buffer, buffer, count, data_type, root, handle, stream)
}

/// # Safety
/// Each of the four arrays is null, or has an element for each rank.
#[unsafe(no_mangle)]
unsafe extern "C" fn simulated_ncclAllToAllv(
    send: usize,
    send_counts: *const usize,
    send_starts: *const usize,
    receive: usize,
    receive_counts: *const usize,
    receive_starts: *const usize,
    data_type: c_int,
    handle: Handle,
    stream: *mut c_void,
) -> Status {
    let arguments = Arguments { send, receive, count: 1, data_type, ..Arguments::default() };
    submit(Kind::AllToAllv, arguments, handle, stream, |exchanges, element| {
        let size = exchanges.len();
        let array = |first: *const usize, name| {
            // SAFETY: the caller's promise.
            let array = (!first.is_null()).then(|| unsafe { slice::from_raw_parts(first, size) });
            required(array, "AllToAllv", name)
        };
        let sent = (array(send_starts, "sdispls")?, array(send_counts, "sendcounts")?);
        let received = (array(receive_starts, "rdispls")?, array(receive_counts, "recvcounts")?);
        for Exchange { peer, send, receive } in exchanges {
            let bytes = |(starts, counts): (&[usize], &[usize])| {
                let (start, count) = (starts[*peer], counts[*peer]);
                let start = if count == 0 { 0 } else { start.saturating_mul(element) };
                start..start.saturating_add(count.saturating_mul(element))
            };
            (*send, *receive) = (bytes(sent), bytes(received));
        }
        Ok(())
    })
}

/// Checks a call and adds it to the thread's group. `adjust` may change its exchanges, given the
/// size of an element.
fn submit(
    kind: Kind,
    arguments: Arguments,
    handle: Handle,
    stream: *mut c_void,
    adjust: impl FnOnce(&mut [Exchange], usize) -> Result,
) -> Status {
    group::within(|group| {
        let communicator = Communicator::find(handle, &format!("{kind:?}"))?;
        let member = communicator.ready()?;
        let (signature, scalar) = check(kind, &arguments, member)?;
        if signature.count == 0 && !matches!(kind, Kind::Send | Kind::Recv) {
            return Ok(());
        }
        let mut exchanges = call::exchanges(&signature, member.rank, member.size);
        adjust(&mut exchanges, signature.data_type.size())?;
        let stream = stream_on(communicator.device, stream)?;

        let mut fault = None;
        let mut buffer = |name, address, range: fn(&Exchange) -> &Range<usize>| {
            let bytes = exchanges.iter().map(|exchange| range(exchange).end).max().unwrap_or(0);
            find_buffer(kind, name, communicator.device, address, bytes, &mut fault)
        };
        let input = buffer("sendbuff", arguments.send, |exchange| &exchange.send)?;
        let output = buffer("recvbuff", arguments.receive, |exchange| &exchange.receive)?;
        group.add(
            communicator,
            stream,
            Call { signature, exchanges, input, output, scalar, fault },
        );
        Ok(())
    })
}

fn check(
    kind: Kind,
    arguments: &Arguments,
    member: &Member,
) -> Result<(Signature, Option<Scalar>)> {
    let Arguments { count, data_type, op, root, .. } = *arguments;
    let refuse = |why| Status::InvalidArgument.warn(format!("{kind:?} : {why}"));
    let size = member.size;
    if root as usize >= size {
        return Err(refuse(format!("invalid root {root} (root should be in the 0..{size} range)")));
    }
    let data_type = DataType::from_code(data_type as usize)
        .ok_or_else(|| refuse(format!("invalid type {data_type}")))?;
    let code =
        usize::try_from(op).map_err(|_| refuse(format!("invalid reduction operation {op}")))?;
    let signature = |op| Signature { kind, count, data_type, op, root: root as usize };
    let Some(index) = code.checked_sub(Op::PreMulSum as usize) else {
        return Ok((signature(Op::ALL[code]), None));
    };
    match lock(&member.resources).operators.get(index).cloned().flatten() {
        None => Err(refuse(format!("reduction operation {op} unknown to this communicator"))),
        Some((its_type, _)) if its_type != data_type => Err(Status::InvalidArgument.warn(
            "Data type supplied to user-created ncclRedOp_t does not match type given to reduction operation",
        )),
        Some((_, scalar)) => Ok((signature(Op::PreMulSum), Some(scalar))),
    }
}

/// NCCL launches on the communicator's device, so the default stream is that device's.
fn stream_on(device: usize, handle: *mut c_void) -> Result<StreamId> {
    Ok(runtime::with(Vendor::in_use(), |session| {
        let current = session.current_device();
        session.set_device(device)?;
        let stream = session.stream(handle);
        session.set_device(current)?;
        if stream?.device == device { stream } else { Err(runtime::Error::InvalidHandle) }
    })?)
}

/// Finds a buffer that the call uses. NCCL checks it only if asked to, and otherwise faults later.
fn find_buffer(
    kind: Kind,
    name: &str,
    device: usize,
    address: usize,
    bytes: usize,
    fault: &mut Option<String>,
) -> Result<Option<Buffer>> {
    static CHECKS_POINTERS: LazyLock<bool> =
        LazyLock::new(|| env::var("NCCL_CHECK_POINTERS").is_ok_and(|value| value == "1"));
    if bytes == 0 {
        return Ok(None);
    }
    let find =
        |bytes| runtime::with(Vendor::in_use(), |session| session.buffer(device, address, bytes));
    let why = match find(bytes) {
        Ok(buffer) => return Ok(Some(buffer)),
        Err(_) if find(1).is_ok() => {
            format!("is shorter than the {bytes} bytes that the call needs")
        }
        Err(_) if *CHECKS_POINTERS => {
            let warning = format!("{kind:?} : {name} {address:#x} is not a valid pointer");
            return Err(Status::InvalidArgument.warn(warning));
        }
        Err(_) => format!("is host memory, has been freed, or is not on its device {device}"),
    };
    fault.get_or_insert(format!("its {name} {address:#x} {why}"));
    Ok(None)
}
