//! What a kernel did wrong, and how it is reported.

use std::{
    collections::BTreeSet,
    ffi::{CString, c_char},
    fmt::Write as _,
    io::{self, Write},
    ptr,
    sync::{Mutex, OnceLock},
};

use super::{Fault, abi::Site};

pub(super) type Result<T = ()> = std::result::Result<T, Box<Finding>>;

pub(super) struct Finding {
    /// `None` makes it a warning, after which the kernel goes on.
    pub(super) fault: Option<Fault>,
    /// The thread that it is about, if that is not the running one.
    pub(super) thread: Option<usize>,
    position: String,
    what: String,
    details: Vec<String>,
}

impl Finding {
    #[cold]
    pub(super) fn new(fault: Option<Fault>, position: String, what: String) -> Box<Self> {
        Box::new(Self { fault, thread: None, position, what, details: Vec::new() })
    }

    #[cold]
    pub(super) fn error(fault: Fault, site: &Site, what: impl Into<String>) -> Box<Self> {
        Self::new(Some(fault), site.to_string(), what.into())
    }

    #[cold]
    pub(super) fn warning(site: &Site, what: impl Into<String>) -> Box<Self> {
        Self::new(None, site.to_string(), what.into())
    }

    pub(super) fn by(mut self: Box<Self>, thread: usize) -> Box<Self> {
        self.thread = Some(thread);
        self
    }

    pub(super) fn detail(mut self: Box<Self>, line: impl Into<String>) -> Box<Self> {
        self.details.push(line.into());
        self
    }

    pub(super) fn fix(self: Box<Self>, advice: &str) -> Box<Self> {
        self.detail(format!("fix: {advice}"))
    }

    /// Prints it to standard error. A process prints each warning once.
    pub(super) fn report(&self, kernel: &str, block: [u32; 3], thread: [u32; 3]) {
        static WARNED: Mutex<BTreeSet<(String, String)>> = Mutex::new(BTreeSet::new());
        let Self { position, what, .. } = self;
        let is_new = || {
            WARNED.lock().is_ok_and(|mut warned| warned.insert((position.clone(), what.clone())))
        };
        if self.fault.is_none() && !is_new() {
            return;
        }
        if let Some(fault) = self.fault {
            let description = format!("{}\n{kernel}\n{what}\n{position}", cause_of(fault));
            FIRST_FAULT.get_or_init(|| CString::new(description).unwrap_or_default());
        }
        let severity = if self.fault.is_some() { "error" } else { "warning" };
        let (block, thread) = (coordinates(block), coordinates(thread));
        let mut text = format!("simulator: {severity}: {position}: {what}\n");
        let _ = writeln!(text, "  in kernel {kernel}, block {block}, thread {thread}");
        for line in &self.details {
            let _ = writeln!(text, "  {line}");
        }
        print_error(&text);
    }
}

static FIRST_FAULT: OnceLock<CString> = OnceLock::new();

/// Gives `debug` the first fault that stopped a kernel, or null. Its four lines are the id of its
/// cause, the kernel's name, what happened, and `file:line`.
#[unsafe(no_mangle)]
extern "C" fn bootcamp_simulator_fault() -> *const c_char {
    FIRST_FAULT.get().map_or(ptr::null(), |description| description.as_ptr())
}

fn cause_of(fault: Fault) -> &'static str {
    match fault {
        Fault::IllegalAddress | Fault::MisalignedAddress => "gpu-illegal-address",
        Fault::Assert | Fault::Trap => "gpu-kernel-aborted",
        Fault::Race => "gpu-race",
        Fault::Barrier => "gpu-barrier-missed",
    }
}

/// A single write keeps the lines of different ranks from interleaving.
pub(super) fn print_error(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(super) fn coordinates([x, y, z]: [u32; 3]) -> String {
    format!("({x},{y},{z})")
}

/// The coordinates of the thread or block of this number, in which x varies fastest.
pub(super) fn unflatten(number: usize, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let (width, height) = (width as usize, height as usize);
    [number % width, number / width % height, number / width / height].map(|part| part as u32)
}

pub(super) fn bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}
