//! The functions that ask about a communicator, give it resources, or end it.

use std::{
    ffi::{c_char, c_int, c_void},
    slice,
};

use super::{
    call::Scalar,
    communicator::{Communicator, Handle, Member},
    error::{DESCRIPTIONS, Out, Status, required, status_of},
    lock, log,
    reduce::{DataType, Op},
};
use crate::runtime::{self, Kind, Vendor};

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclGetVersion(version: Out<c_int>) -> Status {
    let Some(version) = version else { return Status::InvalidArgument };
    let (_, [major, minor, patch]) = log::library();
    version.write(major * 10_000 + minor * 100 + patch);
    Status::Success
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclGetErrorString(status: c_int) -> *const c_char {
    DESCRIPTIONS.get(status as usize).unwrap_or(&c"unknown result code").as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclGetLastError(_: Handle) -> *const c_char {
    log::last_error()
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommGetAsyncError(handle: Handle, status: Out<Status>) -> Status {
    status_of(|| {
        let communicator = Communicator::find(handle, "ncclGetAsyncError")?;
        required(status, "ncclGetAsyncError", "asyncError")?.write(communicator.status());
        Ok(())
    })
}

fn query(
    handle: Handle,
    answer: Out<c_int>,
    [function, argument]: [&str; 2],
    value: fn(&Communicator, &Member) -> usize,
) -> Status {
    status_of(|| {
        let communicator = Communicator::find(handle, function)?;
        let answer = required(answer, function, argument)?;
        answer.write(value(&communicator, communicator.ready()?) as c_int);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommCount(handle: Handle, count: Out<c_int>) -> Status {
    query(handle, count, ["CommCount", "count"], |_, member| member.size)
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommUserRank(handle: Handle, rank: Out<c_int>) -> Status {
    query(handle, rank, ["CommUserRank", "rank"], |_, member| member.rank)
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommCuDevice(handle: Handle, device: Out<c_int>) -> Status {
    query(handle, device, ["CommCuDevice", "devid"], |communicator, _| communicator.device)
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommFinalize(handle: Handle) -> Status {
    if handle == Handle::NULL {
        return Status::Success;
    }
    status_of(|| {
        let communicator = Communicator::find(handle, "CommFinalize")?;
        let member = communicator.ready()?;
        if std::mem::replace(&mut lock(&member.resources).is_finalized, true) {
            return Err(Status::InvalidArgument.into());
        }
        member.drain();
        Ok(())
    })
}

fn end(handle: Handle, with_queue: fn(&Member)) -> Status {
    if handle == Handle::NULL {
        return Status::Success;
    }
    status_of(|| {
        Communicator::remove(handle)?.joined().map(with_queue);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommDestroy(handle: Handle) -> Status {
    end(handle, Member::drain)
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommAbort(handle: Handle) -> Status {
    end(handle, |member| lock(&member.queue).abort())
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclMemAlloc(address: Out<usize>, bytes: usize) -> Status {
    status_of(|| {
        let address = required(address, "MemAlloc", "ptr")?;
        address.write(runtime::with(Vendor::in_use(), |session| {
            session.allocate(Kind::Device, bytes)
        })?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclMemFree(address: usize) -> Status {
    status_of(|| {
        Ok(runtime::with(Vendor::in_use(), |session| session.free(address, &[Kind::Device]))?)
    })
}

/// Registering a buffer only makes the real library faster.
#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommRegister(
    handle: Handle,
    address: usize,
    _bytes: usize,
    registration: Out<usize>,
) -> Status {
    status_of(|| {
        let communicator = Communicator::find(handle, "ncclCommRegister")?;
        required(registration, "ncclCommRegister", "handle")?.write(address);
        lock(&communicator.ready()?.resources).registered.push(address);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommDeregister(handle: Handle, registration: usize) -> Status {
    status_of(|| {
        let communicator = Communicator::find(handle, "ncclCommRegister")?;
        let registered = &mut lock(&communicator.ready()?.resources).registered;
        match registered.iter().position(|&address| address == registration) {
            Some(index) => _ = registered.swap_remove(index),
            None if registration == 0 => {}
            None => return Err(Status::InvalidUsage.warn("Deregister: Could not find handle")),
        }
        Ok(())
    })
}

/// # Safety
/// If `is_on_host` is not 0, `scalar` is null or points to one value of `data_type`.
#[unsafe(no_mangle)]
unsafe extern "C" fn simulated_ncclRedOpCreatePreMulSum(
    op: Out<c_int>,
    scalar: *const c_void,
    data_type: c_int,
    is_on_host: c_int,
    handle: Handle,
) -> Status {
    const NAME: &str = "ncclRedOpCreatePreMulSum";
    status_of(|| {
        let communicator = Communicator::find(handle, NAME)?;
        let op = required(op, NAME, "op")?;
        required((!scalar.is_null()).then_some(()), NAME, "scalar")?;
        let data_type = DataType::from_code(data_type as usize).ok_or(Status::InternalError)?;
        let size = data_type.size();
        let scalar = if is_on_host != 0 {
            // SAFETY: the caller's promise.
            Scalar::Host(unsafe { slice::from_raw_parts(scalar.cast(), size) }.to_vec())
        } else {
            Scalar::Device(runtime::with(Vendor::in_use(), |session| {
                session.buffer(communicator.device, scalar.addr(), size)
            })?)
        };
        let operators = &mut lock(&communicator.ready()?.resources).operators;
        op.write((Op::PreMulSum as usize + operators.len()) as c_int);
        operators.push(Some((data_type, scalar)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclRedOpDestroy(op: c_int, handle: Handle) -> Status {
    status_of(|| {
        let refuse = |why| Status::InvalidArgument.warn(format!("ncclRedOpDestroy : {why}"));
        let index = (op as usize).checked_sub(Op::PreMulSum as usize);
        let index = index.ok_or_else(|| refuse("operator is a NCCL builtin."))?;
        let communicator = Communicator::find(handle, "ncclRedOpDestroy")?;
        let operators = &mut lock(&communicator.ready()?.resources).operators;
        let destroyed = operators.get_mut(index).and_then(Option::take);
        destroyed.map(drop).ok_or_else(|| refuse("operator unknown to this communicator."))
    })
}
