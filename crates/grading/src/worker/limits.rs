//! Measures all of a check's processes together against its limits.
//!
//! An ordinary user cannot count on cgroups, and the kernel's other limits apply to each process alone.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::MetadataExt,
    path::Path,
    time::{Duration, Instant},
};

use supervisor::Processes;

use crate::assignment::Limits;

const INTERVAL: Duration = Duration::from_millis(100);
/// An empty file counts nothing against the disk limit, but takes a kilobyte of the kernel's memory.
const MAX_FILES: u64 = 100_000;

/// Remembers the first limit that a check exceeds.
pub(super) struct Monitor<'a> {
    limits: Limits,
    /// The sandbox's scratch file system, if there is a sandbox.
    disk: Option<&'a Path>,
    last_measured: Instant,
    /// The reason to fail the answer.
    exceeded: Option<String>,
}

impl<'a> Monitor<'a> {
    pub(super) fn new(limits: Limits, disk: Option<&'a Path>) -> Self {
        Self { limits, disk, last_measured: Instant::now(), exceeded: None }
    }

    /// Measures the processes, unless that was done a moment ago.
    pub(super) fn is_over_a_limit(&mut self, processes: &Processes) -> bool {
        if self.exceeded.is_none() && self.last_measured.elapsed() >= INTERVAL {
            self.last_measured = Instant::now();
            self.exceeded =
                self.measure_processes(&processes.ids()).or_else(|| self.measure_disk());
        }
        self.exceeded.is_some()
    }

    /// Describes the limit that the check exceeded, if any. It may have filled the disk at the very end.
    pub(super) fn finish(mut self) -> Option<String> {
        self.exceeded.take().or_else(|| self.measure_disk())
    }

    fn measure_processes(&self, ids: &[i32]) -> Option<String> {
        let Limits { memory_mib, processes, .. } = self.limits;
        let usage: Vec<Usage> = ids.iter().filter_map(|&id| Usage::of(id)).collect();
        if usage.iter().map(|usage| usage.threads).sum::<u64>() > processes.get().into() {
            return Some(format!(
                "the answer passed the limit of {processes} processes and threads, and was ended"
            ));
        }
        let mut bytes = usage.iter().map(|usage| usage.bytes).sum::<u64>() + memfd_bytes(ids);
        // Outside a sandbox, the list of segments includes those of other programs.
        if self.disk.is_some() {
            bytes += system_v_bytes();
        }
        (bytes >> 20 > memory_mib.get().into()).then(|| {
            format!("the answer passed the limit of {memory_mib} MiB of memory, and was ended")
        })
    }

    fn measure_disk(&self) -> Option<String> {
        let disk = rustix::fs::statvfs(self.disk?).ok()?;
        if disk.f_bavail == 0 {
            return Some(format!("the answer filled its {} MiB of disk", self.limits.disk_mib));
        }
        (disk.f_files.saturating_sub(disk.f_ffree) > MAX_FILES)
            .then(|| format!("the answer made over {MAX_FILES} files"))
    }
}

/// What one process uses.
struct Usage {
    threads: u64,
    bytes: u64,
}

impl Usage {
    fn of(id: i32) -> Option<Self> {
        let folder = Path::new("/proc").join(id.to_string());
        let status = read_status(&folder)?;
        // After the main thread has exited, only the other threads report the memory.
        let from_another_thread = || {
            let mut threads = fs::read_dir(folder.join("task")).ok()?.flatten();
            threads.find_map(|thread| resident_bytes(&read_status(&thread.path())?))
        };
        Some(Self {
            threads: field(&status, "Threads:").unwrap_or(1),
            bytes: resident_bytes(&status).or_else(from_another_thread).unwrap_or(0),
        })
    }
}

fn read_status(folder: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(folder.join("status")).ok()?).into_owned())
}

fn field(status: &str, key: &str) -> Option<u64> {
    let value = status.lines().find_map(|line| line.strip_prefix(key))?;
    value.split_whitespace().next()?.parse().ok()
}

/// Pages of libraries are shared with the whole machine, and are not counted.
fn resident_bytes(status: &str) -> Option<u64> {
    Some((field(status, "RssAnon:")? + field(status, "RssShmem:")?) << 10)
}

/// A file from `memfd_create` takes memory even if no process maps it.
fn memfd_bytes(ids: &[i32]) -> u64 {
    let folders = ids.iter().filter_map(|id| fs::read_dir(format!("/proc/{id}/fd")).ok());
    let is_memfd = |link: &Path| {
        fs::read_link(link).is_ok_and(|target| target.to_string_lossy().starts_with("/memfd:"))
    };
    let links = folders.flatten().flatten().map(|entry| entry.path()).filter(|link| is_memfd(link));
    let bytes_by_inode: BTreeMap<u64, u64> = links
        .filter_map(|link| link.metadata().ok())
        .map(|file| (file.ino(), file.blocks() * 512))
        .collect();
    bytes_by_inode.values().sum()
}

/// A System V segment also takes memory even if no process maps it.
fn system_v_bytes() -> u64 {
    let table = fs::read_to_string("/proc/sysvipc/shm").unwrap_or_default();
    table.lines().filter_map(|row| row.split_whitespace().nth_back(1)?.parse::<u64>().ok()).sum()
}
