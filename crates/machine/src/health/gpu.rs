//! The checks that CUDA, ROCm and OpenCL have in common.

use causes::{Cause, Failure, Result};
use toolkits::{Archs, Collectives, Env, Vendor, runs_on};

use super::{Check, Prerequisite, Section, State, check::place};
use crate::devices::{self, Device};

/// How much of one vendor's stack is here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Presence {
    Nothing,
    Toolkit,
    Gpus(usize),
}

pub(super) struct Survey {
    pub(super) section: Section,
    pub(super) presence: Presence,
}

impl Survey {
    pub(super) fn new(title: &str, checks: Vec<Check>, toolkit: bool, gpus: &[Device]) -> Self {
        let presence = match (gpus.len(), toolkit) {
            (0, false) => Presence::Nothing,
            (0, true) => Presence::Toolkit,
            (count, _) => Presence::Gpus(count),
        };
        Self { section: Section { title: title.into(), checks }, presence }
    }
}

/// A lack is only a problem once a step needs the thing. Anything else is one already.
pub(super) fn state_of(failure: &Failure) -> State {
    if devices::is_plain_lack(failure) { State::Missing } else { State::Problem }
}

/// A toolkit is worth a warning if a variable points at none, or if a GPU lies idle for want of it.
pub(super) fn without_toolkit(env: &Env, vendor: Vendor, has_gpu: bool, failure: Failure) -> Check {
    let (module, variable) = match vendor {
        Vendor::Nvidia => ("cuda", "CUDA_HOME"),
        Vendor::Amd => ("rocm", "ROCM_PATH"),
    };
    let is_chosen = env.get(variable).is_some();
    let verb = if is_chosen { "correct" } else { "set" };
    let fix = format!("for an {vendor} GPU, load the {module} module, or {verb} {variable}");
    let state = if has_gpu || is_chosen { State::Warning } else { State::Missing };
    Check::failed("toolkit", state, failure.fix(fix))
}

pub(super) fn collectives(env: &Env, vendor: Vendor, has_toolkit: bool) -> Check {
    let name = match vendor {
        Vendor::Nvidia => "NCCL",
        Vendor::Amd => "RCCL",
    };
    let found = match has_toolkit {
        true => Collectives::find(env, vendor),
        false => {
            Err(Failure::unavailable(format!("{name} needs the toolkit")).fix("get that first"))
        }
    };
    let found = found.map(|found| format!("{}, {}", found.version, place(&found.library)));
    Check::of(name, found, State::Missing).meets(Prerequisite::Collectives(vendor))
}

pub(super) fn devices(env: &Env, vendor: Option<Vendor>, found: &Result<Vec<Device>>) -> Check {
    let check = match found {
        Ok(found) => Check::found("devices", summary(found)),
        Err(failure) => {
            let hiding = crate::visibility(env).into_iter().filter(|_| vendor.is_some());
            let failure = hiding.fold(failure.clone(), Failure::detail);
            Check::failed("devices", state_of(&failure), failure)
        }
    };
    check.meets(Prerequisite::Device(vendor))
}

/// `4 x GPU NVIDIA H100 (sm_90)`.
fn summary(devices: &[Device]) -> String {
    let runs = devices.chunk_by(|a, b| (&a.name, &a.arch) == (&b.name, &b.arch));
    let describe = |run: &[Device]| {
        let arch = run[0].arch.as_ref().map(|arch| format!(" ({arch})")).unwrap_or_default();
        format!("{} x {} {}{arch}", run.len(), run[0].kind, run[0].name)
    };
    runs.map(describe).collect::<Vec<_>>().join(", ")
}

/// What a build would compile for, held against the GPUs that are here.
pub(super) fn architecture(vendor: Vendor, archs: Result<(Archs, &str)>, gpus: &[Device]) -> Check {
    const NAME: &str = "architecture";
    let (archs, from) = match archs {
        Ok(resolved) => resolved,
        Err(failure) => {
            return Check::failed(NAME, State::Missing, failure)
                .meets(Prerequisite::Architecture(vendor));
        }
    };
    let served = |gpu: &str| archs.names().iter().any(|built| runs_on(built, gpu));
    match gpus.iter().filter_map(|gpu| gpu.arch.as_deref()).find(|gpu| !served(gpu)) {
        None => Check::found(NAME, format!("{archs} (by {from})")),
        // Only a warning, as a login node's GPU need not be the compute nodes'.
        Some(gpu) => {
            let processor = gpu.split(':').next().unwrap_or(gpu);
            let failure =
                Failure::new(format!("builds are for {archs} (by {from}); a GPU here is {gpu}"))
                    .because(Cause::GpuArchMismatch)
                    .fix(format!("to run on this machine, add --arch {processor}"));
            Check::failed(NAME, State::Warning, failure)
        }
    }
}
