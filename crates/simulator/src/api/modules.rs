//! The code that a program brings: what clang registers at start-up, and modules loaded by hand.

use std::{
    alloc::{self, Layout},
    ffi::{OsStr, c_char},
    os::unix::ffi::OsStrExt,
};

use super::pointers::{In, Out};
use crate::runtime::{
    Error, FatBinary, Handle,
    registry::{self, SymbolKind},
};

/// What clang passes to `__hipRegisterFatBinary`.
#[repr(C)]
struct Wrapper {
    magic: u32,
    version: u32,
    fat_binary: usize,
}

fn register(binary: Handle, address: usize, name: &In<c_char>, kind: SymbolKind) {
    if let Ok(name) = name.text() {
        registry::lock().add(binary, address, name.into(), kind);
    }
}

// Clang passes further arguments to some of these, which say nothing that the module does not.
export_plain! {
    fn __hipRegisterFatBinary (_, wrapper: In<Wrapper>) -> Handle {
        let address = wrapper.get().map_or(0, |wrapper| wrapper.fat_binary);
        // SAFETY: it is part of the caller's file, which unregisters it before it is unloaded.
        unsafe { registry::lock().add_binary(address) }
    }

    fn __hipUnregisterFatBinary (_, binary: Handle) -> () {
        registry::lock().remove_binary(binary);
    }

    fn __hipRegisterFunction (_, binary: Handle, stub: usize, name: In<c_char>) -> i32 {
        register(binary, stub, &name, SymbolKind::Kernel);
        0
    }

    fn __hipRegisterVar (_, binary: Handle, shadow: usize, name: In<c_char>) -> () {
        register(binary, shadow, &name, SymbolKind::Variable);
    }

    // The host's code reaches the variable through `pointer`, and may do so before any other call.
    fn __hipRegisterManagedVar (
        _, binary: Handle, pointer: Out<usize>, initial: *const u8, name: In<c_char>, size: usize,
        alignment: u32
    ) -> () {
        let Ok(layout) = Layout::from_size_align(size.max(1), alignment as usize) else { return };
        // SAFETY: the size is not 0, and the initial value has `size` bytes.
        let address = unsafe {
            let address = alloc::alloc(layout);
            if address.is_null() {
                alloc::handle_alloc_error(layout);
            }
            address.copy_from(initial, size);
            address as usize
        };
        if pointer.set(address).is_ok() {
            register(binary, address, &name, SymbolKind::Managed(size));
        }
    }
}

export! {
    fn hipModuleLoad | cuModuleLoad (session, module: Out<Handle>, path: In<c_char>) {
        let path = OsStr::from_bytes(path.text()?.to_bytes());
        let is_file = std::fs::metadata(path).is_ok_and(|metadata| metadata.is_file());
        let bytes = is_file.then(|| std::fs::read(path).ok()).flatten().ok_or(Error::FileNotFound)?;
        module.set_new(|| session.load_module(&FatBinary::from_bytes(&bytes)?))
    }

    // The `Ex` forms add options for a JIT compiler, and nothing is compiled here.
    fn hipModuleLoadData | hipModuleLoadDataEx | cuModuleLoadData | cuModuleLoadDataEx
        | cuModuleLoadFatBinary (session, module: Out<Handle>, image: usize)
    {
        // SAFETY: the C caller passes a whole image.
        module.set_new(|| session.load_module(&unsafe { FatBinary::at(image) }?))
    }

    fn hipModuleUnload | cuModuleUnload (session, module: Handle) {
        session.unload_module(module)
    }

    fn hipModuleGetFunction | cuModuleGetFunction (
        session, function: Out<Handle>, module: Handle, name: In<c_char>
    ) {
        function.set_new(|| session.module_function(module, name.text()?))
    }

    fn hipModuleGetGlobal | cuModuleGetGlobal_v2 (
        session, address: Out<usize>, bytes: Out<usize>, module: Handle, name: In<c_char>
    ) {
        let variable = session.module_variable(module, name.text()?)?;
        address.set_if_wanted(variable.start).and(bytes.set_if_wanted(variable.len))
    }
}
