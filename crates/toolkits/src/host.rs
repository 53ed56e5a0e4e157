use std::fs;

/// This machine's host name, as MPI and the scheduler know it. It is empty without `/proc`.
pub fn host_name() -> String {
    fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default().trim().into()
}
