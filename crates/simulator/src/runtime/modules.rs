//! Code that is loaded on a device, and its kernels and variables.

use std::{
    collections::HashMap,
    ffi::{CStr, CString},
    sync::Arc,
};

use super::{
    Api, Error, FatBinary, Handle, Kind, Placement, Result, Session, explain, fat_binary,
    mapping::Backing,
    new_handle,
    registry::{self, SymbolKind},
    session::State,
};
use crate::kernel::{Kernel, Module};

/// Each device has its own copy of a module, so the keys are a handle and a device.
#[derive(Default)]
pub(super) struct Modules {
    loaded: HashMap<(Handle, usize), Loaded>,
    functions: HashMap<(Handle, usize), Function>,
}

struct Loaded {
    module: Arc<Module>,
    /// The NVIDIA architecture that it was compiled for, such as 90.
    version: u32,
    /// The addresses of its variables that are in the address space.
    variables: Vec<usize>,
}

pub(crate) struct Function {
    pub(crate) kernel: Kernel,
    pub(crate) version: u32,
    pub(crate) max_dynamic_shared_bytes: usize,
    module: Handle,
    pub(crate) symbol: CString,
}

impl State {
    /// Makes the `__managed__` variables reachable. They exist before any device does.
    pub(super) fn adopt_managed_variables(&mut self) {
        for (&start, symbol) in &registry::lock().symbols {
            if let SymbolKind::Managed(len) = symbol.kind {
                let placement = Placement { start, len, kind: Kind::Managed, device: 0 };
                self.memory.insert(placement, Backing::existing(start, ()), 0);
            }
        }
    }

    pub(super) fn forget_modules(&mut self, device: usize) {
        self.modules.loaded.retain(|&(_, on), _| on != device);
        self.modules.functions.retain(|&(_, on), _| on != device);
    }

    fn load(&mut self, binary: &FatBinary, key: (Handle, usize)) -> Result<Arc<Module>> {
        let (arch, code) = binary.code_for(&self.model.arch).ok_or(Error::NoBinaryForGpu)?;
        let module = Module::load(code).map_err(|reason| {
            explain(&reason);
            Error::InvalidImage
        })?;
        let version = fat_binary::version(arch);
        let loaded = Loaded { module: module.clone(), version, variables: Vec::new() };
        self.modules.loaded.insert(key, loaded);
        Ok(module)
    }

    /// Loads one of the program's own fat binaries on `device`, unless that has been done.
    fn load_registered(&mut self, handle: Handle, device: usize) -> Result {
        if self.modules.loaded.contains_key(&(handle, device)) {
            return Ok(());
        }
        self.adopt_managed_variables();
        let registry = registry::lock();
        let &address = registry.binaries.get(&handle).ok_or(Error::InvalidHandle)?;
        // SAFETY: a fat binary stays in memory while it is registered.
        let module = self.load(&unsafe { FatBinary::at(address) }?, (handle, device))?;
        for (&address, symbol) in registry.symbols.iter().filter(|(_, s)| s.binary == handle) {
            match (symbol.kind, module.variable(&symbol.name)) {
                (SymbolKind::Variable, Some(_)) => {
                    self.expose_variable((handle, device), &symbol.name)?;
                }
                // SAFETY: device code reaches a managed variable through a cell for its address.
                (SymbolKind::Managed(_), Some(cell)) => unsafe {
                    (cell.backing as *mut usize).write(address);
                },
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds a module's variable to the address space, so that copies and other kernels reach it.
    fn expose_variable(&mut self, key: (Handle, usize), name: &CStr) -> Result<Placement> {
        let loaded = self.modules.loaded.get_mut(&key).ok_or(Error::InvalidHandle)?;
        let region = loaded.module.variable(name).ok_or(Error::NotFound)?;
        let (start, len) = (region.start, region.len);
        let placement = Placement { start, len, kind: Kind::Variable, device: key.1 };
        if !loaded.variables.contains(&start) {
            loaded.variables.push(start);
            let backing = Backing::existing(region.backing, loaded.module.clone());
            self.memory.insert(placement, backing, 0);
        }
        Ok(placement)
    }

    fn add_function(&mut self, handle: Handle, key: (Handle, usize), name: &CStr) -> Result {
        let loaded = self.modules.loaded.get(&key).ok_or(Error::InvalidHandle)?;
        let (kernel, version) =
            (loaded.module.kernel(name).ok_or(Error::NotFound)?, loaded.version);
        let max_dynamic_shared_bytes = (self.model.shared_bytes_per_block as usize)
            .saturating_sub(kernel.static_shared_bytes());
        let (module, symbol) = (key.0, name.into());
        let function = Function { kernel, version, max_dynamic_shared_bytes, module, symbol };
        self.modules.functions.insert((handle, key.1), function);
        Ok(())
    }

    /// The module's handle with the device that it was loaded on.
    fn module_key(&self, module: Handle) -> Result<(Handle, usize)> {
        let mut keys = self.modules.loaded.keys().copied();
        keys.find(|&(handle, _)| handle == module).ok_or(Error::InvalidHandle)
    }
}

impl Session {
    pub(crate) fn load_module(&mut self, binary: &FatBinary) -> Result<Handle> {
        let key = (new_handle(), self.usable_device()?);
        self.load(binary, key).map(|_| key.0)
    }

    pub(crate) fn unload_module(&mut self, module: Handle) -> Result {
        let key = self.module_key(module)?;
        self.synchronize_device(key.1)?;
        self.modules.functions.retain(|_, function| function.module != module);
        for start in self.modules.loaded.remove(&key).into_iter().flat_map(|old| old.variables) {
            self.memory.remove(start);
        }
        Ok(())
    }

    pub(crate) fn module_function(&mut self, module: Handle, name: &CStr) -> Result<Handle> {
        let is_same = |function: &Function| function.module == module && *function.symbol == *name;
        if let Some((key, _)) = self.modules.functions.iter().find(|(_, found)| is_same(found)) {
            return Ok(key.0);
        }
        let (handle, key) = (new_handle(), self.module_key(module)?);
        self.add_function(handle, key, name).map(|()| handle)
    }

    pub(crate) fn module_variable(&mut self, module: Handle, name: &CStr) -> Result<Placement> {
        let key = self.module_key(module)?;
        self.expose_variable(key, name)
    }

    /// The kernel that the program means by the address of its stub, or by a module's handle for it.
    pub(crate) fn function(&mut self, function: usize, device: usize) -> Result<&mut Function> {
        let symbol = registry::lock().symbols.get(&function).cloned();
        let Some(symbol) = symbol.filter(|symbol| symbol.kind == SymbolKind::Kernel) else {
            let is_handle = self.api != Api::Hip
                || self.modules.functions.keys().any(|&(handle, _)| handle == function);
            let error = if is_handle { Error::InvalidHandle } else { Error::InvalidDeviceFunction };
            return self.modules.functions.get_mut(&(function, device)).ok_or(error);
        };
        if !self.modules.functions.contains_key(&(symbol.handle, device)) {
            let added = self.load_registered(symbol.binary, device).and_then(|()| {
                self.add_function(symbol.handle, (symbol.binary, device), &symbol.name)
            });
            added.map_err(|error| match (error, self.api) {
                (Error::NotFound, _) | (Error::NoBinaryForGpu, Api::Hip) => {
                    Error::InvalidDeviceFunction
                }
                _ => error,
            })?;
        }
        self.modules.functions.get_mut(&(symbol.handle, device)).ok_or(Error::InvalidDeviceFunction)
    }

    /// The current device's copy of the variable whose shadow on the host is at `address`.
    pub(crate) fn symbol(&mut self, address: usize) -> Result<Placement> {
        let device = self.usable_device()?;
        let symbol = registry::lock().symbols.get(&address).cloned().ok_or(Error::InvalidSymbol)?;
        self.load_registered(symbol.binary, device)?;
        let placement = match symbol.kind {
            SymbolKind::Kernel => None,
            SymbolKind::Variable => {
                self.expose_variable((symbol.binary, device), &symbol.name).ok()
            }
            SymbolKind::Managed(_) => self.placement(address),
        };
        placement.ok_or(Error::InvalidSymbol)
    }
}
