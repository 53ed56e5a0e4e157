//! The visible devices, and the contexts by which a thread chooses one.
//!
//! The contexts of a device share all its memory and streams, as if each were the primary one.

use super::{
    Api, Error, Handle, Kind, Model, Result, Session, StreamId, Vendor, new_handle, session::State,
    this_thread,
};

/// The numbers of `cudaLimitMallocHeapSize` and `cudaLimitPersistingL2CacheSize`.
const HEAP_LIMIT: usize = 2;
const LAST_LIMIT: usize = 6;
/// An H100's limits. Only the heap's has an effect, and the address space keeps that one.
const DEFAULT_LIMITS: [usize; LAST_LIMIT + 1] = [1024, 8_650_752, 0, 2, 2048, 64, 0];

pub(crate) struct Device {
    /// Its index on the node, whichever GPUs are visible.
    physical_index: usize,
    pub(crate) primary_context: Handle,
    /// Whether its primary context is in use.
    pub(crate) is_active: bool,
    /// From `cudaSetDeviceFlags`. They choose how the host waits, which makes no difference here.
    pub(crate) flags: u32,
    pub(super) legacy_stream: StreamId,
    /// The sticky error, which every later call that uses the device returns.
    pub(super) fault: Option<Error>,
    limits: [usize; LAST_LIMIT + 1],
}

impl State {
    pub(super) fn add_device(&mut self, physical_index: usize) {
        let (ordinal, primary_context) = (self.devices.len(), new_handle());
        let legacy_stream = self.add_stream(ordinal, true, 0);
        self.contexts.insert(primary_context, ordinal);
        self.devices.push(Device {
            physical_index,
            primary_context,
            is_active: false,
            flags: 0,
            legacy_stream,
            fault: None,
            limits: DEFAULT_LIMITS,
        });
    }

    pub(crate) fn device_count(&self) -> usize {
        self.devices.len()
    }

    /// Checks a device's number that the program has given.
    pub(crate) fn ordinal(&self, device: i32) -> Result<usize> {
        let ordinal = usize::try_from(device).ok();
        ordinal.filter(|&ordinal| ordinal < self.device_count()).ok_or(Error::InvalidDevice)
    }

    pub(crate) fn device(&mut self, ordinal: usize) -> Result<&mut Device> {
        self.devices.get_mut(ordinal).ok_or(Error::InvalidDevice)
    }

    /// The device's PCI bus, by which processes can tell that they share a GPU.
    pub(crate) fn bus_id(&self, device: usize) -> Result<u32> {
        Ok(self.devices.get(device).ok_or(Error::InvalidDevice)?.physical_index as u32 + 1)
    }

    /// The error that has stuck to `device`, if any has.
    pub(crate) fn status(&self, device: usize) -> Result {
        self.devices[device].fault.map_or(Ok(()), Err)
    }

    pub(crate) fn context_device(&self, context: Handle) -> Result<usize> {
        self.contexts.get(&context).copied().ok_or(Error::InvalidContext)
    }
}

impl Session {
    /// This thread's context, or 0.
    pub(crate) fn current_context(&self) -> Handle {
        this_thread(|thread| thread.contexts.last().copied().unwrap_or(0))
    }

    pub(crate) fn current_device(&self) -> usize {
        self.context_device(self.current_context()).unwrap_or(0)
    }

    /// The device of this thread's context. A runtime gives a thread that has none device 0's.
    pub(crate) fn bound_device(&mut self) -> Result<usize> {
        match self.context_device(self.current_context()) {
            Err(_) if self.api != Api::CudaDriver => self.set_device(0).map(|()| 0),
            found => found,
        }
    }

    /// As [`Self::bound_device`], but it fails if that device has faulted.
    pub(crate) fn usable_device(&mut self) -> Result<usize> {
        let device = self.bound_device()?;
        self.status(device).map(|()| device)
    }

    pub(crate) fn set_device(&mut self, device: usize) -> Result {
        let context = self.retain_primary_context(device)?;
        self.set_context(context)
    }

    pub(crate) fn retain_primary_context(&mut self, device: usize) -> Result<Handle> {
        let device = self.device(device)?;
        device.is_active = true;
        Ok(device.primary_context)
    }

    /// Replaces this thread's context, or with 0 removes it.
    pub(crate) fn set_context(&mut self, context: Handle) -> Result {
        if context != 0 {
            self.context_device(context)?;
        }
        let _ = self.pop_context();
        if context == 0 { Ok(()) } else { self.push_context(context) }
    }

    pub(crate) fn push_context(&mut self, context: Handle) -> Result {
        self.context_device(context)?;
        this_thread(|thread| thread.contexts.push(context));
        Ok(())
    }

    pub(crate) fn pop_context(&mut self) -> Result<Handle> {
        this_thread(|thread| thread.contexts.pop()).ok_or(Error::InvalidContext)
    }

    pub(crate) fn create_context(&mut self, device: usize) -> Result<Handle> {
        let context = new_handle();
        self.contexts.insert(context, device);
        self.push_context(context).map(|()| context)
    }

    pub(crate) fn destroy_context(&mut self, context: Handle) -> Result {
        let device = self.context_device(context)?;
        let primary = self.devices[device].primary_context;
        if context == primary {
            return Err(Error::InvalidContext);
        }
        self.contexts.remove(&context);
        this_thread(|thread| thread.contexts.retain(|&other| other != context));
        let is_shared = self.devices[device].is_active
            || self.contexts.iter().any(|(&other, &on)| on == device && other != primary);
        if is_shared {
            return self.synchronize_device(device);
        }
        self.reset_device(device);
        Ok(())
    }

    /// Finishes the device's work, and destroys all that the program has made on it.
    pub(crate) fn reset_device(&mut self, device: usize) {
        let has_faulted = self.synchronize_device(device).is_err();
        self.forget_streams(device);
        self.forget_modules(device);
        self.events.retain(|_, event| event.device != device);
        let placements = self.memory.allocations.values().map(|allocation| allocation.placement);
        let made_here: Vec<_> = placements
            .filter(|made| made.device == device && !matches!(made.kind, Kind::Mapped(_)))
            .collect();
        for made in made_here {
            self.memory.remove(made.start);
        }
        self.adopt_managed_variables();
        self.memory.devices[device].peers = 0;
        // NVIDIA's driver does not let a process use a GPU again after a fault.
        let is_lost = has_faulted && self.model.vendor == Vendor::Nvidia;
        self.devices[device].fault = is_lost.then_some(Error::DeviceUnavailable);
    }

    /// The current device's limit with this number, such as `cudaLimitStackSize`.
    fn limit_mut(&mut self, limit: usize) -> Result<&mut usize> {
        let device = self.usable_device()?;
        let last = if self.api == Api::Hip { HEAP_LIMIT } else { LAST_LIMIT };
        match limit {
            HEAP_LIMIT => Ok(&mut self.memory.devices[device].heap_limit),
            _ if limit <= last => Ok(&mut self.devices[device].limits[limit]),
            _ => Err(Error::UnsupportedLimit),
        }
    }

    pub(crate) fn limit(&mut self, limit: usize) -> Result<usize> {
        self.limit_mut(limit).copied()
    }

    pub(crate) fn set_limit(&mut self, limit: usize, value: usize) -> Result {
        let slot = self.limit_mut(limit)?;
        if value > Model::MEMORY_BYTES {
            return Err(Error::OutOfMemory);
        }
        *slot = value;
        Ok(())
    }
}
