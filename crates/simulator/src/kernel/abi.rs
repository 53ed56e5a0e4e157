//! The tables in a code object. `simulator-compiler` writes them, with the types in its `tables.ll`.

use std::{
    cell::Cell,
    ffi::{CStr, c_char},
    fmt, slice,
};

/// The version of these tables, and of the calls that device code makes.
pub(super) const FORMAT: u64 = 1;

/// The symbol `__simulator_module`.
#[repr(C)]
pub(super) struct Header {
    pub(super) format: u64,
    pub(super) kernels: Table<KernelRecord>,
    pub(super) variables: Table<Variable>,
    /// All that was loaded, which includes string literals and virtual tables.
    pub(super) image: Table<u8>,
    /// A kernel that returns at a barrier, and not at its end, first stores the barrier's site here.
    pub(super) barrier_reached: *mut *const Site,
}

#[repr(C)]
pub(super) struct Table<T> {
    start: *const T,
    end: *const T,
}

impl<T> Table<T> {
    pub(super) fn addresses(&self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(super) fn records(&self) -> &[T] {
        let count = self.addresses().len() / size_of::<T>();
        if count == 0 {
            return &[];
        }
        // SAFETY: the linker put these records between the two addresses, and none changes.
        unsafe { slice::from_raw_parts(self.start, count) }
    }
}

/// A string in a code object.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Text(*const c_char);

impl Text {
    pub(super) fn get(&self) -> &CStr {
        // SAFETY: the compiler wrote it with a NUL, and it lives as long as the record that has it.
        unsafe { CStr::from_ptr(self.0) }
    }
}

#[repr(C)]
pub(super) struct KernelRecord {
    pub(super) symbol: Text,
    /// The name in the source, with its template arguments.
    pub(super) name: Text,
    /// Starts a thread, with the arguments that are in the parameters' cells.
    pub(super) entry: Code,
    pub(super) parameters: Table<Parameter>,
    pub(super) static_shared_bytes: usize,
    pub(super) max_threads: u64,
}

/// Runs the current thread to its end or to a barrier. It takes the thread's frame, if it has one.
pub(super) type Code = unsafe extern "C" fn(usize);

#[repr(C)]
pub(super) struct Parameter {
    pub(super) cell: *mut u8,
    pub(super) size: usize,
    pub(super) align: usize,
}

/// Unused bytes lie on both sides of each variable, so that a bad index does not hit another.
pub(super) const GAP: usize = 4096;

#[repr(C)]
pub(super) struct Variable {
    pub(super) symbol: Text,
    pub(super) address: usize,
    pub(super) size: usize,
    pub(super) storage: Storage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
#[expect(dead_code, reason = "the compiler writes the values")]
pub(super) enum Storage {
    Global,
    Shared,
    /// What all `extern __shared__` arrays point to. The launch says how much of it is in use.
    DynamicShared,
}

/// One instruction of device code that may call the runtime: an access, a barrier, a `printf`.
///
/// An access first tries the range of addresses that its site last used, with a few inline
/// instructions. So most accesses are checked to the byte, and translated, without a call.
#[repr(C)]
pub(super) struct Site {
    pub(super) start: Cell<usize>,
    /// How many aligned addresses from `start` are allowed. With 0, each access calls the runtime.
    pub(super) count: Cell<usize>,
    /// What to add to such an address to reach its bytes.
    pub(super) offset: Cell<usize>,
    file: Text,
    line: u32,
    pub(super) access: Access,
    pub(super) align_log2: u32,
    /// Its rank by position in the source, after inlining.
    pub(super) order: u32,
    /// Which of the launch's regions it last used.
    pub(super) region: Cell<u32>,
    /// Its position in the launch's list of sites, from 1. It is 0 until the site is first used.
    pub(super) number: Cell<u32>,
}

impl Site {
    #[inline]
    pub(super) fn is_on_line_of(&self, other: &Self) -> bool {
        (self.line, self.file.get()) == (other.line, other.file.get())
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.get().to_string_lossy(), self.line)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "the compiler writes the values")]
pub(super) enum Access {
    Read,
    Write,
    VolatileRead,
    VolatileWrite,
    /// An atomic sum, minimum or the like.
    Atomic,
    /// An atomic load, store, exchange or compare-and-swap, from which programs build locks.
    Synchronizing,
}

impl Access {
    pub(super) fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::VolatileRead)
    }

    pub(super) fn is_volatile(self) -> bool {
        matches!(self, Self::VolatileRead | Self::VolatileWrite)
    }

    pub(super) fn is_plain(self) -> bool {
        matches!(self, Self::Read | Self::Write)
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Read | Self::VolatileRead => "read",
            Self::Write | Self::VolatileWrite => "write",
            Self::Atomic | Self::Synchronizing => "atomic update",
        }
    }
}
