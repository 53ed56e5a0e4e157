//! ROCm: the toolkit, the runtime, and this user's access to the GPUs.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use causes::{Cause, Failure, Result};
use rustix::{fs::Access, io::Errno};
use toolkits::{Archs, Backend, Env, Rocm, Vendor};

use super::{
    Check, Prerequisite, State,
    check::place,
    gpu::{self, Survey},
};
use crate::{devices, probe::Driver, version::version_in};

const VENDOR: Vendor = Vendor::Amd;

pub(super) fn survey(env: &Env) -> Survey {
    let rocm = Rocm::find(env);
    if Backend::Hip.vendor(env) == Some(Vendor::Nvidia) {
        return on_nvidia(rocm);
    }
    let runtime = devices::driver(env, Some(VENDOR));
    let gpus = devices::devices_of(&runtime);

    let toolkit = rocm.clone().and_then(|rocm| {
        rocm.runtime(env)?;
        let compiler = rocm.compiler(env)?;
        Ok(format!("HIP {}, {}", rocm.version, place(&compiler)))
    });
    let has_toolkit = toolkit.is_ok();
    let toolkit = match toolkit {
        Ok(text) => Check::found("toolkit", text),
        Err(failure) => gpu::without_toolkit(env, VENDOR, gpus.is_ok(), failure),
    };
    let mut checks = vec![toolkit.meets(Prerequisite::Toolkit(Some(VENDOR)))];
    if has_toolkit {
        let archs = Archs::resolve(env, VENDOR);
        checks.push(gpu::architecture(VENDOR, archs, gpus.as_deref().unwrap_or(&[])));
    }
    checks.push(gpu::collectives(env, VENDOR, has_toolkit));
    // A runtime that lists GPUs has the last word: under WSL it needs no /dev/kfd.
    let access = device_files();
    checks.push(if gpus.is_ok() { access.unused() } else { access });
    match runtime {
        Ok(runtime) => {
            checks.push(loaded_runtime(&runtime, rocm.ok()));
            checks.push(gpu::devices(env, Some(VENDOR), &gpus));
        }
        Err(failure) => checks.push(
            Check::failed("runtime", gpu::state_of(&failure), failure)
                .meets(Prerequisite::Device(Some(VENDOR))),
        ),
    }
    Survey::new("ROCm", checks, has_toolkit, &gpus.unwrap_or_default())
}

/// With `HIP_PLATFORM=nvidia`, ROCm gives only the headers, and CUDA the rest.
fn on_nvidia(rocm: Result<Rocm>) -> Survey {
    let headers = rocm.map(|rocm| {
        format!("HIP {} over CUDA (by HIP_PLATFORM), {}", rocm.version, rocm.root.display())
    });
    let check =
        Check::of("headers", headers, State::Missing).meets(Prerequisite::Toolkit(Some(VENDOR)));
    Survey::new("ROCm", vec![check], false, &[])
}

fn loaded_runtime(runtime: &Driver, rocm: Option<Rocm>) -> Check {
    let text = format!("HIP {}, {}", runtime.version, runtime.file.display());
    let is_other = |rocm: &Rocm| {
        let versions = [&rocm.version, &runtime.version].map(|version| version_in(version));
        versions[0] != versions[1] && !versions.contains(&Vec::new())
    };
    match rocm.filter(is_other) {
        None => Check::found("runtime", text),
        Some(rocm) => {
            let what = format!("programs built with HIP {} would load {text}", rocm.version);
            Check::failed(
                "runtime",
                State::Warning,
                Failure::new(what).because(Cause::RocmVersionMix),
            )
        }
    }
}

/// ROCm opens `/dev/kfd`, and a render node for each GPU. A scheduler may deny some of those.
fn device_files() -> Check {
    const NAME: &str = "/dev/kfd";
    let entries = fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    let render_nodes: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("renderD"))
        .map(|entry| entry.path())
        .collect();
    // Really opening one would wake its driver.
    let access = |file: &Path| rustix::fs::access(file, Access::READ_OK | Access::WRITE_OK);
    let is_denied = |file: &PathBuf| access(file).is_err();
    let check = match (access(Path::new(NAME)), render_nodes.first()) {
        (Err(Errno::NOENT), _) => {
            let failure = Failure::unavailable("found no AMD GPU driver (/dev/kfd)")
                .because(Cause::NoGpuVisible)
                .fix("run on a node with an AMD GPU; give a container /dev/kfd and /dev/dri");
            Check::failed(NAME, State::Missing, failure)
        }
        (Err(_), _) => Check::failed(NAME, State::Warning, denied(Path::new(NAME))),
        (Ok(()), Some(first)) if render_nodes.iter().all(is_denied) => {
            Check::failed(NAME, State::Warning, denied(first))
        }
        (Ok(()), _) => Check::found(NAME, "this user may read and write it"),
    };
    check.meets(Prerequisite::Device(Some(VENDOR)))
}

fn denied(file: &Path) -> Failure {
    let failure = Failure::unavailable(format!("this user may not open {}", file.display()));
    let owner = file.metadata().map(|file| {
        format!("its group is number {}, and its mode {:o}", file.gid(), file.mode() & 0o777)
    });
    owner.into_iter().fold(failure.because(Cause::GpuDevicePermission), Failure::detail)
}
