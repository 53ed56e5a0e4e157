//! The kernels and variables that compiled GPU source announces before `main` starts.
//!
//! The host knows each by an address of its own: a kernel's stub, or a variable's shadow.

use std::{
    collections::BTreeMap,
    ffi::CString,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{Handle, new_handle};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SymbolKind {
    Kernel,
    Variable,
    /// A `__managed__` variable of this many bytes. The host's address is also the devices'.
    Managed(usize),
}

#[derive(Clone)]
pub(super) struct Symbol {
    /// Unlike the host's address, this is not used again after a library has been unloaded.
    pub(super) handle: Handle,
    pub(super) binary: Handle,
    pub(super) name: CString,
    pub(super) kind: SymbolKind,
}

pub(crate) struct Registry {
    /// The address of each fat binary.
    pub(super) binaries: BTreeMap<Handle, usize>,
    pub(super) symbols: BTreeMap<usize, Symbol>,
}

/// It has a lock of its own, as registering must not start the devices.
pub(crate) fn lock() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> =
        Mutex::new(Registry { binaries: BTreeMap::new(), symbols: BTreeMap::new() });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registry {
    /// # Safety
    /// A fat binary must be at `address` until it is removed.
    pub(crate) unsafe fn add_binary(&mut self, address: usize) -> Handle {
        let handle = new_handle();
        self.binaries.insert(handle, address);
        handle
    }

    pub(crate) fn remove_binary(&mut self, binary: Handle) {
        self.binaries.remove(&binary);
        self.symbols.retain(|_, symbol| symbol.binary != binary);
    }

    pub(crate) fn add(&mut self, binary: Handle, address: usize, name: CString, kind: SymbolKind) {
        // Several files may instantiate one template. The linker keeps the first, and so do we.
        self.symbols.entry(address).or_insert(Symbol { handle: new_handle(), binary, name, kind });
    }
}
