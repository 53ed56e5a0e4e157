//! Finds the first rank that a signal ended, and says where.

use causes::Cause;

use super::rank_list::RankList;
use crate::{
    Finding, Location, Severity, Site, Symbols,
    model::{Incident, IncidentKind, Job, Process, StackId},
    symbols::SourceFrame,
};

/// A longer stack is most often an endless recursion.
const MAX_STACK_LINES: usize = 16;
/// No program maps memory this low, so such an address is a null pointer plus an offset.
const NULL_PAGES: u64 = 64 << 10;

struct Crash<'a> {
    process: &'a Process,
    incident: &'a Incident,
    signal: i32,
    code: i32,
    address: u64,
    stack: StackId,
}

/// The first crash, together with the ranks that crashed at the same line. A later one elsewhere,
/// or one that follows a fatal error of MPI, is only a consequence.
pub(super) fn find(job: &Job, symbols: &Symbols) -> Option<Finding> {
    let crashes: Vec<Crash> = job.processes.iter().filter_map(Crash::of).collect();
    let first = crashes.iter().min_by_key(|crash| crash.incident.time)?;
    let mut incidents = job.processes.iter().flat_map(|process| &process.incidents);
    if incidents.any(|incident| incident.time < first.incident.time && incident.is_fatal()) {
        return None;
    }

    let site = first.site(symbols);
    let others = crashes.iter().filter(|crash| crash.signal == first.signal);
    let mut others: Vec<Site> = others.map(|crash| crash.site(symbols)).collect();
    others.retain(|other| other.rank != site.rank && other.location == site.location);

    let place = match (&first.incident.during, site.location.line) {
        (Some(_), _) => format!("in {site}"),
        (None, Some(_)) => format!("at {}", site.location),
        (None, None) => site.location.to_string(),
    };
    let frames = symbols.frames(first.process, first.stack);
    let (meaning, fix) = first.meaning_and_fix(&frames);
    let signal = format!("signal {}, {}", first.signal, signal_name(first.signal));
    let mut message = format!("rank {} crashed {place} with {signal}: {meaning}", site.rank);
    if !others.is_empty() {
        let ranks: RankList = others.iter().map(|other| other.rank).collect();
        message += &format!("; {ranks} then crashed there too");
    }
    Some(Finding {
        cause: Cause::RankCrashed,
        severity: Severity::Error,
        message,
        details: stack_lines(&frames),
        fix: fix.into(),
        sites: [vec![site], others].concat(),
    })
}

impl<'a> Crash<'a> {
    fn of(process: &'a Process) -> Option<Self> {
        process.incidents.iter().find_map(|incident| {
            let IncidentKind::Crash { signal, code, address, stack } = incident.kind else {
                return None;
            };
            Some(Self { process, incident, signal, code, address, stack })
        })
    }

    fn site(&self, symbols: &Symbols) -> Site {
        if let Some(current) = &self.incident.during {
            return Site::of(self.process, &current.call, symbols);
        }
        let location = symbols.locate(self.process, self.stack);
        let call = location.function.clone().unwrap_or_default();
        Site { rank: self.process.rank.unwrap_or_default(), call, location }
    }

    fn meaning_and_fix(&self, frames: &[SourceFrame]) -> (String, &'static str) {
        let address = self.address;
        match self.signal {
            libc::SIGABRT => ("it called abort".into(), abort_fix(frames)),
            // The kernel's own codes are positive.
            _ if self.code <= 0 => (
                "the signal came from kill or raise, and not from a fault".into(),
                "Look for what sent it: the program itself, a library, or another process.",
            ),
            libc::SIGSEGV if is_endless_recursion(frames) => {
                ("its stack overflowed".into(), "Check the condition that ends the recursion.")
            }
            libc::SIGSEGV if self.code == libc::SI_KERNEL => {
                ("it used an invalid address".into(), self.pointer_fix())
            }
            libc::SIGSEGV if address < NULL_PAGES => (
                format!("it dereferenced a null pointer, at address {address:#x}"),
                "Check that each pointer at that line has been allocated, on this rank too.",
            ),
            libc::SIGSEGV => (format!("it may not use address {address:#x}"), self.pointer_fix()),
            libc::SIGBUS => (
                format!("there is no memory behind address {address:#x}"),
                "Check the pointers at that line, and that /dev/shm and any mapped file have room.",
            ),
            libc::SIGFPE => (
                "it divided an integer by zero, or trapped a floating-point exception".into(),
                "Check the divisor and the other values at that line, on this rank.",
            ),
            libc::SIGILL | libc::SIGTRAP => (
                "it met a trap, or an instruction that this CPU lacks".into(),
                "Look for a missing return there. If you build with -march=native, build on the \
                 kind of node that runs the program.",
            ),
            _ => ("a system call was refused".into(), Cause::RankCrashed.fix()),
        }
    }

    fn pointer_fix(&self) -> &'static str {
        if self.incident.during.is_some() {
            "Check that each buffer of that call holds as many elements as its count says."
        } else {
            "Check the indexes and pointers at that line, and that no local array is larger than \
             `ulimit -s`. A build with -fsanitize=address finds the first bad access."
        }
    }
}

/// The signals are those that `preload/crash.c` watches.
fn signal_name(signal: i32) -> &'static str {
    match signal {
        libc::SIGSEGV => "SIGSEGV",
        libc::SIGBUS => "SIGBUS",
        libc::SIGFPE => "SIGFPE",
        libc::SIGILL => "SIGILL",
        libc::SIGABRT => "SIGABRT",
        libc::SIGTRAP => "SIGTRAP",
        _ => "SIGSYS",
    }
}

fn abort_fix(frames: &[SourceFrame]) -> &'static str {
    let passes_through = |names: &[&str]| {
        let libraries = frames.iter().filter(|frame| !frame.is_own);
        let mut functions = libraries.filter_map(|frame| frame.location.function.as_deref());
        functions.any(|function| names.iter().any(|name| function.ends_with(name)))
    };
    if passes_through(&["__assert_fail"]) {
        "An assertion failed there. Its condition is printed above."
    } else if passes_through(&["__cxa_throw", "std::terminate()"]) {
        "An exception was thrown there and never caught. Its text is printed above."
    } else if passes_through(&["free", "alloc", "__stack_chk_fail"]) {
        "An earlier write past an array, or a second free, damaged memory. A build with \
         -fsanitize=address finds it."
    } else {
        "Read what the program printed last, and look at that line."
    }
}

/// Whether the recorded frames, which are only the innermost, are a few lines over and over.
fn is_endless_recursion(frames: &[SourceFrame]) -> bool {
    let outermost = frames.last();
    frames.len() >= 48 && frames.iter().filter(|&frame| Some(frame) == outermost).count() >= 12
}

/// The stack, from the function that crashed to the user's outermost.
fn stack_lines(frames: &[SourceFrame]) -> Vec<String> {
    let end = frames.iter().rposition(|frame| frame.is_own).map_or(frames.len(), |last| last + 1);
    let is_alike = |a: &SourceFrame, b: &SourceFrame| {
        a == b || (!a.is_own && !b.is_own && a.module == b.module)
    };
    let mut runs = frames[..end].chunk_by(is_alike);
    let mut lines: Vec<String> = runs.by_ref().take(MAX_STACK_LINES).map(stack_line).collect();
    if runs.next().is_some() {
        lines.push("  ...".into());
    }
    if !lines.is_empty() {
        lines.insert(0, "Its stack, with the innermost call first:".into());
    }
    lines
}

/// One line for a frame that repeats, or for a library's frames, of which the outermost is named.
fn stack_line(run: &[SourceFrame]) -> String {
    let named = run.iter().rfind(|frame| frame.location.function.is_some());
    let frame = named.unwrap_or(&run[0]);
    let Location { function, line, .. } = &frame.location;
    let place = match (line, &frame.module) {
        (None, Some(module)) => module.to_string(),
        _ => frame.location.to_string(),
    };
    let text = format!("  {} ({place})", function.as_deref().unwrap_or("an unnamed function"));
    if frame.is_own && run.len() > 1 { format!("{text}, {} times", run.len()) } else { text }
}
