//! Loads a code object, which is a shared object for this CPU, and finds its kernels and variables.

use std::{
    ffi::{CStr, CString, c_void},
    fs::{self, File},
    io::{self, Write},
    mem,
    os::fd::{AsRawFd, FromRawFd},
    ptr::NonNull,
    sync::Arc,
};

use super::{
    Region,
    abi::{FORMAT, Header, KernelRecord, Storage},
};

/// One loaded copy of a code object. Each device needs its own, for its own `__device__` data.
pub(crate) struct Module {
    header: NonNull<Header>,
    _library: Library,
    /// A debugger reads the kernels' symbols from this file, so it stays open.
    _file: File,
}

// SAFETY: the tables never change, and only `run` changes the rest, for one kernel at a time.
unsafe impl Send for Module {}
// SAFETY: as for `Send`.
unsafe impl Sync for Module {}

impl Module {
    pub(crate) fn load(code_object: &[u8]) -> Result<Arc<Self>, String> {
        let (file, path) = file_in_memory(code_object)
            .map_err(|error| format!("cannot put the device code in a file: {error}"))?;
        share_our_symbols()?;
        let library = Library::open(&path, libc::RTLD_LOCAL)?;
        // SAFETY: the library is open, and the name ends in a NUL.
        let header = unsafe { libc::dlsym(library.0, c"__simulator_module".as_ptr()) };
        let header = NonNull::new(header).ok_or("this device code is not for the simulator")?;
        // SAFETY: in every format, the header starts with the format's number.
        if unsafe { header.cast::<u64>().read() } != FORMAT {
            return Err("this program is for another version of the simulator: rebuild it".into());
        }
        Ok(Arc::new(Self { header: header.cast(), _library: library, _file: file }))
    }

    pub(crate) fn kernel(self: &Arc<Self>, symbol: &CStr) -> Option<Kernel> {
        let kernels = self.header().kernels.records();
        let index = kernels.iter().position(|kernel| kernel.symbol.get() == symbol)?;
        Some(Kernel { module: self.clone(), index })
    }

    /// A `__device__` or `__constant__` variable. That of a `__managed__` one holds its address.
    pub(crate) fn variable(&self, symbol: &CStr) -> Option<Region> {
        let mut variables = self.header().variables.records().iter();
        let found =
            variables.find(|it| it.storage == Storage::Global && it.symbol.get() == symbol)?;
        Some(Region { start: found.address, len: found.size, backing: found.address })
    }

    pub(super) fn header(&self) -> &Header {
        // SAFETY: `load` checked its format, and the library is open while `self` lives.
        unsafe { self.header.as_ref() }
    }
}

#[derive(Clone)]
pub(crate) struct Kernel {
    pub(super) module: Arc<Module>,
    index: usize,
}

impl Kernel {
    pub(crate) fn name(&self) -> &str {
        self.record().name.get().to_str().unwrap_or_default()
    }

    pub(crate) fn parameter_sizes(&self) -> Vec<usize> {
        self.record().parameters.records().iter().map(|parameter| parameter.size).collect()
    }

    /// Where each argument lies when a program packs them all into one buffer.
    pub(crate) fn parameter_offsets(&self) -> Vec<usize> {
        let mut end: usize = 0;
        let offsets = self.record().parameters.records().iter().map(|parameter| {
            let offset = end.next_multiple_of(parameter.align);
            end = offset + parameter.size;
            offset
        });
        offsets.collect()
    }

    pub(crate) fn static_shared_bytes(&self) -> usize {
        self.record().static_shared_bytes
    }

    /// The limit that `__launch_bounds__` sets on the threads of a block.
    pub(crate) fn max_threads(&self) -> Option<u32> {
        Some(self.record().max_threads as u32).filter(|&limit| limit > 0)
    }

    pub(super) fn record(&self) -> &KernelRecord {
        &self.module.header().kernels.records()[self.index]
    }
}

struct Library(*mut c_void);

impl Library {
    fn open(path: &CStr, flags: i32) -> Result<Self, String> {
        // SAFETY: the path ends in a NUL. Running the program's own code is what it asked for.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW | flags) };
        if handle.is_null() {
            // SAFETY: after a failure, `dlerror` returns a string.
            let reason = unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy();
            return Err(format!("cannot load the device code: {reason}"));
        }
        Ok(Self(handle))
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: each `Kernel` keeps its module alive, so none of this library's is left.
        unsafe { libc::dlclose(self.0) };
    }
}

fn file_in_memory(contents: &[u8]) -> io::Result<(File, CString)> {
    // SAFETY: the name ends in a NUL.
    let descriptor = unsafe { libc::memfd_create(c"device-code".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, so nothing else owns it.
    let mut file = unsafe { File::from_raw_fd(descriptor) };
    file.write_all(contents)?;
    // To a debugger, /proc/self would mean the debugger itself.
    let process = fs::read_link("/proc/self")?;
    let path = CString::new(format!("/proc/{}/fd/{}", process.display(), file.as_raw_fd()))?;
    Ok((file, path))
}

/// Device code links no library. It finds this runtime and libm among the global symbols, where
/// they are not yet if the program loaded us by `dlopen`.
fn share_our_symbols() -> Result<(), String> {
    // SAFETY: zeros are a valid `Dl_info`. The address is in this library, so `dladdr` gives its name.
    let ours = unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        libc::dladdr(share_our_symbols as *const c_void, &mut info);
        CStr::from_ptr(info.dli_fname)
    };
    for library in [ours, c"libm.so.6"] {
        Library::open(library, libc::RTLD_GLOBAL | libc::RTLD_NODELETE)?;
    }
    Ok(())
}
