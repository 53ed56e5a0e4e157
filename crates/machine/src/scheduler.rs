//! Schedulers and launchers, and whether this shell is inside a job.

use std::{fmt, path::Path, str::FromStr};

use toolkits::Env;

#[allow(deprecated)]
use crate::compat::Scheduler;

/// A cluster's batch scheduler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchSystem {
    /// `srun`, `salloc` and `sbatch`.
    Slurm,
    /// `flux run`, `flux alloc` and `flux batch`.
    Flux,
    /// PBS Professional or OpenPBS: `qsub`. An `mpiexec` starts the ranks.
    Pbs,
    /// IBM Spectrum LSF: `bsub`. The MPI's `mpirun` starts the ranks.
    Lsf,
}

/// The kind of machine that this shell runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// A machine with no scheduler.
    Workstation,
    /// A cluster node outside any job. Programs must be submitted to the scheduler.
    LoginNode(BatchSystem),
    /// Inside a job, with nodes already allocated.
    Allocation(BatchSystem),
}

/// The program that starts the ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(deprecated)]
pub enum Launcher {
    /// A scheduler's own launcher. Write [`Launcher::SRUN`] or [`Launcher::FLUX_RUN`].
    Of(Scheduler),
    /// The MPI's `mpirun` or `mpiexec`. On a login node, it runs inside a new allocation.
    Mpirun,
    /// The MPI's `mpirun`, on this machine even if it is a login node.
    Local,
}

#[allow(deprecated)]
impl Launcher {
    /// Slurm's `srun`.
    pub const SRUN: Self = Self::Of(Scheduler::Slurm);
    /// Flux's `flux run`.
    pub const FLUX_RUN: Self = Self::Of(Scheduler::Flux);

    /// The scheduler that this launcher is a part of, if any.
    pub fn batch_system(self) -> Option<BatchSystem> {
        match self {
            Self::Of(scheduler) => Some(scheduler.into()),
            Self::Mpirun | Self::Local => None,
        }
    }
}

impl Location {
    /// Checks for a job's environment variables, and then for a configured scheduler.
    pub fn detect(env: &Env) -> Self {
        // Flux comes first: it can run inside a Slurm job, and Flux sites often provide an srun
        // wrapper. Slurm comes next, as it too has wrappers that imitate PBS and LSF.
        if env.get("FLUX_URI").is_some() {
            Self::Allocation(BatchSystem::Flux)
        } else if env.get("SLURM_JOB_ID").is_some() {
            Self::Allocation(BatchSystem::Slurm)
        } else if env.get("PBS_JOBID").is_some() {
            Self::Allocation(BatchSystem::Pbs)
        } else if env.get("LSB_JOBID").is_some() {
            Self::Allocation(BatchSystem::Lsf)
        } else if env.output("flux", &["getattr", "instance-level"]).is_some() {
            Self::LoginNode(BatchSystem::Flux)
        } else if slurm_is_configured(env) {
            Self::LoginNode(BatchSystem::Slurm)
        } else if pbs_is_configured(env) {
            Self::LoginNode(BatchSystem::Pbs)
        } else if env.which("bsub").is_some() {
            Self::LoginNode(BatchSystem::Lsf)
        } else {
            Self::Workstation
        }
    }

    /// The scheduler, if there is one.
    pub fn batch_system(self) -> Option<BatchSystem> {
        match self {
            Self::Workstation => None,
            Self::LoginNode(scheduler) | Self::Allocation(scheduler) => Some(scheduler),
        }
    }

    /// The launcher to use here if the user names none.
    pub fn default_launcher(self) -> Launcher {
        match self.batch_system() {
            Some(BatchSystem::Slurm) => Launcher::SRUN,
            Some(BatchSystem::Flux) => Launcher::FLUX_RUN,
            Some(BatchSystem::Pbs | BatchSystem::Lsf) => Launcher::Mpirun,
            None => Launcher::Local,
        }
    }
}

/// Whether this machine belongs to a Slurm cluster.
///
/// A distribution's `srun` without a configuration file does not count, since a laptop may have the
/// package. The controller is not contacted, so the answer holds while it is down.
pub fn slurm_is_configured(env: &Env) -> bool {
    let Some(srun) = env.which("srun") else { return false };
    let files =
        ["/etc/slurm/slurm.conf", "/etc/slurm-llnl/slurm.conf", "/run/slurm/conf/slurm.conf"];
    is_installed_by_site(&srun)
        || env.get("SLURM_CONF").or(env.get("SLURM_CONF_SERVER")).is_some()
        || files.iter().any(|file| Path::new(file).exists())
}

/// Whether this machine belongs to a PBS cluster. Grid Engine has a `qsub` too, with other options.
fn pbs_is_configured(env: &Env) -> bool {
    let Some(qsub) = env.which("qsub") else { return false };
    env.path("PBS_CONF_FILE").unwrap_or("/etc/pbs.conf".into()).exists()
        || (is_installed_by_site(&qsub) && env.get("SGE_ROOT").is_none())
}

fn is_installed_by_site(program: &Path) -> bool {
    !program.starts_with("/usr/bin") && !program.starts_with("/bin")
}

impl FromStr for BatchSystem {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "slurm" | "srun" => Ok(Self::Slurm),
            "flux" | "flux run" => Ok(Self::Flux),
            "pbs" | "pbspro" | "pbs pro" | "openpbs" | "qsub" => Ok(Self::Pbs),
            "lsf" | "bsub" => Ok(Self::Lsf),
            _ => Err(format!("`{text}` is not a scheduler: choose slurm, flux, pbs or lsf")),
        }
    }
}

impl FromStr for Launcher {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "mpirun" | "mpiexec" | "pals" => Ok(Self::Mpirun),
            "srun" | "slurm" => Ok(Self::SRUN),
            "flux" | "flux run" => Ok(Self::FLUX_RUN),
            "local" => Ok(Self::Local),
            name if name.parse::<BatchSystem>().is_ok() => Err(format!(
                "`{text}` is a scheduler, under which mpirun starts the ranks. It is detected by itself; from another machine, give --site a profile that names it"
            )),
            _ => Err(format!("`{text}` is not a launcher: choose mpirun, srun, flux or local")),
        }
    }
}

impl fmt::Display for BatchSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Slurm => "Slurm",
            Self::Flux => "Flux",
            Self::Pbs => "PBS",
            Self::Lsf => "LSF",
        })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Workstation => f.write_str("a machine with no scheduler"),
            Self::LoginNode(BatchSystem::Lsf) => f.write_str("an LSF login node"),
            Self::Allocation(BatchSystem::Lsf) => f.write_str("an LSF allocation"),
            Self::LoginNode(scheduler) => write!(f, "a {scheduler} login node"),
            Self::Allocation(scheduler) => write!(f, "a {scheduler} allocation"),
        }
    }
}
