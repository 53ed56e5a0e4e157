//! The library that is preloaded in each rank: its sources, how to compile it, and how to load it.

use std::{
    env,
    ffi::OsString,
    path::{self, Path},
};

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../preload/", $name)))),*]
    };
}

/// Those under `mpi/` are compiled only for a program that has MPI.
const SOURCES: &[(&str, &str)] = embed![
    "calls.c",
    "channels.c",
    "core.h",
    "crash.c",
    "file.c",
    "format.h",
    "gpu/allocations.c",
    "gpu/cuda.c",
    "gpu/cuda_calls.h",
    "gpu/cuda_lookup.c",
    "gpu/device.c",
    "gpu/device.h",
    "gpu/hip.c",
    "gpu/hip_calls.h",
    "gpu/lookup.c",
    "gpu/nccl.c",
    "gpu/nccl_calls.h",
    "gpu/nccl_pending.c",
    "gpu/opencl.c",
    "gpu/opencl.h",
    "gpu/opencl_commands.c",
    "gpu/opencl_kernels.c",
    "gpu/opencl_queues.c",
    "gpu/opencl_timing.c",
    "gpu/vendor.c",
    "gpu/vendor.h",
    "gpu/vendor_kernels.c",
    "gpu/vendor_memory.c",
    "gpu/vendor_streams.c",
    "gpu/vendor_timers.c",
    "hash.h",
    "incidents.c",
    "lock.c",
    "modules.c",
    "mpi/calls.c",
    "mpi/calls.h",
    "mpi/checksum.c",
    "mpi/clock.c",
    "mpi/collectives.c",
    "mpi/collectives.h",
    "mpi/communicators.c",
    "mpi/communicators.h",
    "mpi/constructors.c",
    "mpi/counted_calls.c",
    "mpi/counted_calls.h",
    "mpi/datatypes.c",
    "mpi/datatypes.h",
    "mpi/entries.h",
    "mpi/errors.c",
    "mpi/layout.c",
    "mpi/library.c",
    "mpi/library.h",
    "mpi/lifetime.c",
    "mpi/messages.c",
    "mpi/messages.h",
    "mpi/requests.c",
    "mpi/requests.h",
    "mpi/table.c",
    "mpi/table.h",
    "mpi/unfollowed.c",
    "mpi/waits.c",
    "pending.c",
    "positions.c",
    "process.c",
    "python.c",
    "record.h",
    "stacks.c",
    "threads.c",
    "totals.c",
    "watchdog.c",
];

/// Each source file's path, relative to the folder that it is to be written to, and its text.
pub fn sources() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCES.iter().copied()
}

/// The arguments that compile the [`sources`] in the folder `sources` into the file `library`.
///
/// `with_mpi` needs the `mpicc` of the program's MPI, or a C compiler and that MPI's flags.
pub fn compiler_arguments(sources: &Path, library: &Path, with_mpi: bool) -> Vec<OsString> {
    let flags = "-std=gnu11 -D_GNU_SOURCE= -O2 -shared -fPIC -pthread -fvisibility=hidden \
                 -ftls-model=initial-exec -fasynchronous-unwind-tables -Wl,--as-needed";
    let mut arguments: Vec<OsString> = flags.split_whitespace().map(OsString::from).collect();
    if with_mpi {
        arguments.push("-DWITH_MPI".into());
    }
    arguments.extend(["-I".into(), sources.into(), "-o".into(), library.into()]);
    let is_compiled = |name: &&str| name.ends_with(".c") && (with_mpi || !name.starts_with("mpi/"));
    let names = self::sources().map(|(name, _)| name).filter(is_compiled);
    arguments.extend(names.map(|name| sources.join(name).into()));
    arguments.push("-ldl".into());
    arguments
}

/// With this environment variable, a rank also times its kernels and copies on the device. A profile
/// needs that, and it slows each launch a little.
pub const TIME_DEVICE: &str = "BOOTCAMP_TIME_DEVICE";

/// The environment variables with which a rank loads `library` and records into `folder`.
///
/// They are for the ranks, not for the launcher. The folder must exist, on every node.
pub fn environment(library: &Path, folder: &Path) -> Vec<(&'static str, OsString)> {
    let absolute = |path: &Path| path::absolute(path).unwrap_or(path.into()).into_os_string();
    let mut preload = absolute(library);
    if let Some(others) = env::var_os("LD_PRELOAD").filter(|others| !others.is_empty()) {
        preload.push(":");
        preload.push(others);
    }
    let mut variables = vec![("LD_PRELOAD", preload), ("BOOTCAMP_RECORD", absolute(folder))];
    if let Some(limit) = env::var_os("BOOTCAMP_RECORD_MIB") {
        variables.push(("BOOTCAMP_RECORD_MIB", limit));
    }
    variables
}
