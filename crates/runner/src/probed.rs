//! This machine's MPI, GPUs and Slurm. Asking about any starts a tool, so a [`Setting`] does it only once.

use std::{fs, sync::OnceLock};

use causes::{Failure, Result};
use machine::VisibleGpus;
use rustix::fs::{Access, access};
use toolkits::{Backend, Env, Mpi, Vendor};

use crate::{
    Setting,
    answer_cache::{cached, file_for, file_key},
    launch::SlurmAnswers,
};

#[derive(Debug, Default)]
pub(crate) struct Probed {
    mpi: OnceLock<Result<Mpi>>,
    nvidia_gpus: OnceLock<Vec<String>>,
    slurm: OnceLock<SlurmAnswers>,
}

impl Setting {
    /// The MPI that a build would use.
    pub(crate) fn find_mpi(&self) -> Result<&Mpi> {
        self.probed.mpi.get_or_init(|| Mpi::find(&self.env)).as_ref().map_err(Failure::clone)
    }

    /// Like [`find_mpi`](Self::find_mpi), but `None` in a plan for another machine.
    pub(crate) fn mpi(&self) -> Option<&Mpi> {
        if self.plans_for_other_machine { None } else { self.find_mpi().ok() }
    }

    pub(crate) fn slurm_answers(&self) -> &SlurmAnswers {
        self.probed.slurm.get_or_init(|| SlurmAnswers::ask(&self.env))
    }

    /// The architecture of each of this vendor's GPUs here.
    pub(crate) fn gpus_present(&self, vendor: Vendor) -> Vec<String> {
        // A dry run knows this before there is a toolkit to find.
        if let Some(&(_, gpus)) =
            self.simulation.iter().flat_map(|it| &it.gpus).find(|(of, _)| *of == vendor)
        {
            return vec![toolkits::simulated_arch(&self.env, vendor).into(); gpus as usize];
        }
        match vendor {
            Vendor::Nvidia if !self.simulates(Some(Backend::Cuda)) => {
                self.probed.nvidia_gpus.get_or_init(|| nvidia_gpus(&self.env)).clone()
            }
            _ => toolkits::gpus_present(&self.env, vendor),
        }
    }

    /// How many of those GPUs the visible-devices variables leave to a process.
    pub(crate) fn visible_gpus(&self, vendor: Vendor) -> VisibleGpus {
        machine::visible_gpus(&self.env, vendor, self.gpus_present(vendor).len())
    }
}

/// No file names an NVIDIA GPU's architecture, and `nvidia-smi` wakes the GPU to tell it.
fn nvidia_gpus(env: &Env) -> Vec<String> {
    let list = cached(file_for(env, "nvidia-gpus"), nvidia_hardware(env), || {
        Some(toolkits::gpus_present(env, Vendor::Nvidia).join(",")).filter(|list| !list.is_empty())
    });
    list.iter().flat_map(|list| list.split(',')).map(String::from).collect()
}

/// A cache key that changes with the node, a reboot, the driver, and the GPUs that a job is given.
fn nvidia_hardware(env: &Env) -> Option<String> {
    let tool = file_key(&env.which("nvidia-smi")?)?;
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let names = |folder: &str| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.flat_map(|entry| entry.file_name().into_string()).collect();
        names.sort();
        names
    };
    // `access` obeys a scheduler's device cgroup as `open` does, and wakes nothing.
    let is_usable_gpu = |name: &String| {
        name.strip_prefix("nvidia").is_some_and(|number| number.parse::<u32>().is_ok())
            && access(format!("/dev/{name}"), Access::READ_OK | Access::WRITE_OK).is_ok()
    };
    let devices: Vec<String> = names("/dev").into_iter().filter(is_usable_gpu).collect();
    let slots = names("/proc/driver/nvidia/gpus");
    (!devices.is_empty()).then(|| format!("{tool}{boot}{devices:?} {slots:?}"))
}
