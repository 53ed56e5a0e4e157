//! The lines that `NCCL_DEBUG` turns on, and the simulator's own explanations.

use std::{
    env,
    ffi::{CStr, CString, c_char},
    fs::File,
    io::{self, Write},
    mem, process, ptr,
    sync::{LazyLock, Mutex, Once},
};

use super::{error::Error, lock};
use crate::runtime::{self, Vendor};

#[derive(PartialEq, PartialOrd)]
enum Level {
    None,
    Version,
    Warn,
    Info,
}

static LEVEL: LazyLock<Level> =
    LazyLock::new(|| match env::var("NCCL_DEBUG").unwrap_or_default().to_uppercase().as_str() {
        "VERSION" => Level::Version,
        "WARN" => Level::Warn,
        "INFO" | "ABORT" | "TRACE" => Level::Info,
        _ => Level::None,
    });

static FILE: LazyLock<Option<File>> = LazyLock::new(|| {
    let path = env::var("NCCL_DEBUG_FILE").ok()?;
    File::create(path.replace("%h", &host_name()).replace("%p", &process::id().to_string())).ok()
});

/// The text of `ncclGetLastError`. Programs keep its address, so it never moves.
static LAST_ERROR: Mutex<[u8; 1024]> = Mutex::new([0; 1024]);

pub(super) fn last_error() -> *const c_char {
    lock(&LAST_ERROR).as_ptr().cast()
}

fn set_last_error(text: &str) {
    let mut last = lock(&LAST_ERROR);
    let length = text.len().min(last.len() - 1);
    last[..length].copy_from_slice(&text.as_bytes()[..length]);
    last[length] = 0;
}

/// The library's name, and the version that comes with the toolkit.
pub(super) fn library() -> (&'static str, [i32; 3]) {
    match Vendor::in_use() {
        Vendor::Nvidia => ("NCCL", [2, 28, 3]),
        Vendor::Amd if runtime::is_loaded(c"libamdhip64.so.7") => ("RCCL", [2, 26, 6]),
        Vendor::Amd => ("RCCL", [2, 22, 3]),
    }
}

pub(super) fn host_name() -> String {
    let mut name = [0u8; 256];
    // SAFETY: it writes at most the length that it is given, which spares the final NUL.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned()
}

/// Says on standard error what the real library would not.
pub(super) fn note(text: &str) {
    // One write keeps the line whole among those of other ranks.
    let _ = io::stderr().write_all(format!("simulated {}: {text}\n", library().0).as_bytes());
}

/// A note that is also the reason for an error.
pub(super) fn explain(reason: &str) {
    set_last_error(reason);
    note(reason);
}

pub(super) fn warn(error: &Error) {
    let Some(warning) = &error.warning else { return };
    set_last_error(warning);
    if *LEVEL >= Level::Warn {
        let (file, line) = (error.location.file(), error.location.line());
        print(format!("\n[{}] {} {file}:{line} NCCL WARN {warning}", local_time(), origin()));
    }
}

pub(super) fn info(text: &str) {
    if *LEVEL >= Level::Info {
        print(format!("{} NCCL INFO {text}", origin()));
    }
}

/// Prints the version once. Below the level INFO, only rank 0 does.
pub(super) fn version(rank: i32) {
    static ONCE: Once = Once::new();
    let (name, [major, minor, patch]) = library();
    let separator = if name == "RCCL" { " :" } else { "" };
    let text = format!("{name} version{separator} {major}.{minor}.{patch} (simulated)");
    match *LEVEL {
        Level::Info => ONCE.call_once(|| info(&text)),
        Level::Version | Level::Warn if rank == 0 => ONCE.call_once(|| print(text)),
        _ => {}
    }
}

/// The host, process, thread and device that a line comes from.
fn origin() -> String {
    let device = runtime::with(Vendor::in_use(), |session| Ok(session.current_device()));
    // SAFETY: it has no arguments, and cannot fail.
    let thread = unsafe { libc::gettid() };
    format!("{}:{}:{thread} [{}]", host_name(), process::id(), device.unwrap_or(0))
}

fn local_time() -> String {
    let mut text = [0u8; 32];
    // SAFETY: zeros are a valid `tm`, and `strftime` writes at most the length that it is given.
    let length = unsafe {
        let mut fields = mem::zeroed();
        libc::localtime_r(&libc::time(ptr::null_mut()), &mut fields);
        libc::strftime(text.as_mut_ptr().cast(), text.len(), c"%F %T".as_ptr(), &fields)
    };
    String::from_utf8_lossy(&text[..length]).into_owned()
}

fn print(line: String) {
    if let Some(mut file) = FILE.as_ref() {
        let _ = file.write_all((line + "\n").as_bytes());
    } else if let Ok(line) = CString::new(line) {
        // SAFETY: `line` ends in a NUL. C's own stream keeps it in order with the program's output.
        unsafe {
            libc::puts(line.as_ptr());
            libc::fflush(ptr::null_mut());
        }
    }
}
