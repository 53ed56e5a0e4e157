//! Schedulers and launchers, and whether this shell is inside a job.

use std::{fmt, path::Path, str::FromStr};

use toolkits::Env;

/// A cluster's batch scheduler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    /// `srun`, `salloc` and `sbatch`.
    Slurm,
    /// `flux run`, `flux alloc` and `flux batch`.
    Flux,
}

/// The kind of machine that this shell runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A machine with no scheduler.
    Workstation,
    /// A cluster node outside any job. Programs must be submitted to the scheduler.
    LoginNode(Scheduler),
    /// Inside a job, with nodes already allocated.
    Allocation(Scheduler),
}

/// The program that starts the ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launcher {
    /// The scheduler's launcher: `srun` or `flux run`.
    Of(Scheduler),
    /// The MPI's `mpirun`. On a login node, it runs inside a new allocation.
    Mpirun,
    /// The MPI's `mpirun`, on this machine even if it is a login node.
    Local,
}

impl Place {
    /// Checks for a job's environment variables, and then for a configured scheduler.
    pub fn detect(env: &Env) -> Self {
        // Flux comes first: it can run inside a Slurm job, and Flux sites often provide an srun
        // wrapper.
        if env.get("FLUX_URI").is_some() {
            Self::Allocation(Scheduler::Flux)
        } else if env.get("SLURM_JOB_ID").is_some() {
            Self::Allocation(Scheduler::Slurm)
        } else if env.output("flux", &["getattr", "instance-level"]).is_some() {
            Self::LoginNode(Scheduler::Flux)
        } else if slurm_is_configured(env) {
            Self::LoginNode(Scheduler::Slurm)
        } else {
            Self::Workstation
        }
    }

    /// The scheduler, if there is one.
    pub fn scheduler(self) -> Option<Scheduler> {
        match self {
            Self::Workstation => None,
            Self::LoginNode(scheduler) | Self::Allocation(scheduler) => Some(scheduler),
        }
    }
}

/// Whether this machine belongs to a Slurm cluster.
///
/// A distribution's `srun` without a configuration file does not count, since a laptop may have the
/// package. The controller is not contacted, so the answer holds while it is down.
fn slurm_is_configured(env: &Env) -> bool {
    let Some(srun) = env.which("srun") else { return false };
    let files =
        ["/etc/slurm/slurm.conf", "/etc/slurm-llnl/slurm.conf", "/run/slurm/conf/slurm.conf"];
    let installed_by_site = !srun.starts_with("/usr/bin") && !srun.starts_with("/bin");
    installed_by_site
        || env.get("SLURM_CONF").or(env.get("SLURM_CONF_SERVER")).is_some()
        || files.iter().any(|file| Path::new(file).exists())
}

impl FromStr for Scheduler {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "slurm" | "srun" => Ok(Self::Slurm),
            "flux" | "flux run" => Ok(Self::Flux),
            _ => Err(format!("`{text}` is not a scheduler: choose slurm or flux")),
        }
    }
}

impl FromStr for Launcher {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "mpirun" | "mpiexec" => Ok(Self::Mpirun),
            "local" => Ok(Self::Local),
            _ => text.parse().map(Self::Of).map_err(|_| {
                format!("`{text}` is not a launcher: choose mpirun, srun, flux or local")
            }),
        }
    }
}

impl fmt::Display for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Slurm => "Slurm",
            Self::Flux => "Flux",
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Workstation => f.write_str("a machine with no scheduler"),
            Self::LoginNode(scheduler) => write!(f, "a {scheduler} login node"),
            Self::Allocation(scheduler) => write!(f, "a {scheduler} allocation"),
        }
    }
}
