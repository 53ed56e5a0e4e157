//! The functions that create communicators.

use std::{ffi::c_int, slice, sync::atomic::Ordering};

use super::{
    bootstrap::{self, Details},
    communicator::{Communicator, Handle, Member},
    error::{Out, Result, Status, required, status_of},
    group::{self, Group},
    log,
    socket::{Address, hash},
};
use crate::runtime::{self, Vendor};

/// `ncclUniqueId`: a mark, the root's address, and zeros.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct UniqueId([[u8; 8]; 16]);

impl UniqueId {
    const MARK: [u8; 8] = *b"sim-nccl";

    fn create() -> Result<Self> {
        let address = Address::random();
        bootstrap::start_root(address)?;
        let mut id = Self([[0; 8]; 16]);
        id.0[..2].copy_from_slice(&[Self::MARK, address.0.to_ne_bytes()]);
        Ok(id)
    }

    fn root(&self, rank: c_int) -> Result<Address> {
        if self.0[0] != Self::MARK {
            return Err(Status::SystemError.explain(format!(
                "rank {rank} passed an id that is not from ncclGetUniqueId. \
                 Call that on one rank, and send all 128 bytes to the others."
            )));
        }
        Ok(Address(usize::from_ne_bytes(self.0[1])))
    }
}

/// The start of `ncclConfig_t`. The other fields tune the real library's speed.
#[repr(C)]
pub(super) struct Config {
    size: usize,
    magic: u32,
    version: u32,
    blocking: c_int,
}

fn is_blocking(config: Option<&Config>, default: bool) -> Result<bool> {
    match config.map(|config| (config.magic, config.blocking)) {
        None | Some((0xCAFE_BEEF, c_int::MIN)) => Ok(default),
        Some((0xCAFE_BEEF, blocking @ (0 | 1))) => Ok(blocking == 1),
        Some((0xCAFE_BEEF, blocking)) => Err(Status::InvalidArgument
            .warn(format!("Invalid config blocking attribute value {blocking}"))),
        Some(_) => Err(Status::InvalidArgument
            .warn("ncclConfig_t argument not initialized via NCCL_CONFIG_INITIALIZER")),
    }
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclGetUniqueId(id: Out<UniqueId>) -> Status {
    status_of(|| {
        required(id, "GetUniqueId", "out")?.write(UniqueId::create()?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommInitRank(
    handle: Out<Handle>,
    size: c_int,
    id: UniqueId,
    rank: c_int,
) -> Status {
    simulated_ncclCommInitRankConfig(handle, size, id, rank, None)
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommInitRankConfig(
    handle: Out<Handle>,
    size: c_int,
    id: UniqueId,
    rank: c_int,
    config: Option<&Config>,
) -> Status {
    group::within(|group| {
        let device = runtime::with(Vendor::in_use(), |session| Ok(session.current_device()))?;
        let handle = required(handle, "CommInitRank", "newcomm")?.write(Handle::NULL);
        *handle = init_rank(group, size, id, rank, device, is_blocking(config, true)?)?;
        Ok(())
    })
}

fn init_rank(
    group: &mut Group,
    size: c_int,
    id: UniqueId,
    rank: c_int,
    device: usize,
    is_blocking: bool,
) -> Result<Handle> {
    log::version(rank);
    if !(0..size).contains(&rank) {
        return Err(Status::InvalidArgument.warn(format!("Invalid rank requested : {rank}/{size}")));
    }
    let address = id.root(rank)?;
    // NCCL packs the PCI domain, bus, device and function into one number.
    let bus_id =
        (runtime::with(Vendor::in_use(), |session| session.bus_id(device))? << 12) as usize;
    let communicator = Communicator::create(device, bus_id, is_blocking);
    let handle = communicator.handle;
    let join = move || {
        let root = address.connect().map_err(|_| {
            Status::RemoteError.explain(format!(
                "rank {rank} passed an id that is no longer valid. Each id serves one \
                 communicator, and only while the process that made it runs."
            ))
        })?;
        let details = Details::new(rank as usize, size as usize, bus_id);
        let member = bootstrap::join(root, details)?.map(|joined| Member::new(address, joined));
        log::info(&format!(
            "ncclCommInitRank comm {:#x} rank {rank} nranks {size} cudaDev {device} \
             busId {bus_id:x} commId {:#x} - Init COMPLETE",
            handle.0, address.0
        ));
        Ok(member)
    };
    group.join(communicator, Box::new(join));
    Ok(handle)
}

/// # Safety
/// `handles`, and `devices` unless it is null, have `count` elements.
#[unsafe(no_mangle)]
unsafe extern "C" fn simulated_ncclCommInitAll(
    handles: *mut Handle,
    count: c_int,
    devices: *const c_int,
) -> Status {
    group::within(|group| {
        let total = runtime::with(Vendor::in_use(), |session| Ok(session.device_count()))?;
        required((!handles.is_null()).then_some(()), "CommInitAll", "comms")?;
        let length = usize::try_from(count).map_err(|_| {
            Status::InvalidArgument.warn(format!("Invalid device count requested : {count}"))
        })?;
        // SAFETY: the caller's promise.
        let listed =
            (!devices.is_null()).then(|| unsafe { slice::from_raw_parts(devices, length) });
        check_devices(listed.unwrap_or_default(), total)?;
        let id = UniqueId::create()?;
        for rank in 0..length {
            let device = listed.map_or(rank, |listed| listed[rank] as usize);
            let handle = init_rank(group, count, id, rank as c_int, device, true)?;
            // SAFETY: the caller's promise.
            unsafe { handles.add(rank).write(handle) };
        }
        Ok(())
    })
}

fn check_devices(devices: &[c_int], total: usize) -> Result {
    for (index, device) in devices.iter().enumerate() {
        if !(0..total as c_int).contains(device) {
            let warning = format!("Invalid device {device} (totalnDev={total})");
            return Err(Status::InvalidArgument.warn(warning));
        }
        if devices[..index].contains(device) {
            // NCCL gives no warning here.
            log::note(&format!("ncclCommInitAll was given device {device} twice"));
            return Err(Status::InvalidUsage.into());
        }
    }
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn simulated_ncclCommSplit(
    parent: Handle,
    color: c_int,
    key: c_int,
    handle: Out<Handle>,
    config: Option<&Config>,
) -> Status {
    group::within(|group| {
        let parent = Communicator::find(parent, "ncclCommSplit")?;
        let handle = required(handle, "ncclCommSplit", "newcomm")?.write(Handle::NULL);
        let is_blocking = is_blocking(config, parent.is_blocking)?;
        let member = parent.ready()?;
        // All ranks make the same splits in the same order, so they agree on this address.
        let split = member.splits.fetch_add(1, Ordering::Relaxed);
        let root = Address(hash((member.id, split)));
        let details = Details::new(member.rank, member.size, parent.bus_id).in_split(color, key);

        let child = Communicator::create(parent.device, parent.bus_id, is_blocking);
        if color == bootstrap::NO_COLOR {
            Communicator::remove(child.handle)?;
        } else {
            *handle = child.handle;
        }
        let join = move || {
            let joined = bootstrap::join(bootstrap::connect_or_start_root(root)?, details)?;
            Ok(joined.map(|joined| Member::new(Address(hash((root, color))), joined)))
        };
        group.join(child, Box::new(join));
        Ok(())
    })
}
