use std::{fmt, path::Path, str::FromStr};

use toolkits::Env;

/// What hands out a cluster's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    /// `srun`, `salloc` and `sbatch`.
    Slurm,
    /// `flux run`, `flux alloc` and `flux batch`.
    Flux,
}

/// Where this shell is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A machine of your own, with no scheduler.
    Workstation,
    /// On a cluster, holding no nodes. Work must go through the queue.
    LoginNode(Scheduler),
    /// Inside a job, whose nodes are yours.
    Allocation(Scheduler),
}

/// What starts the processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launcher {
    /// The scheduler's own: `srun` or `flux run`.
    Of(Scheduler),
    /// The MPI's own. On a login node it first waits for an allocation.
    Mpirun,
    /// The MPI's own, on this very machine even if it is a login node.
    Local,
}

impl Place {
    /// Looks at the variables that a job has, then for a scheduler that is set up here.
    pub fn detect(env: &Env) -> Self {
        // Flux first: it runs inside Slurm jobs, and sites that have it also ship a look-alike srun.
        if env.get("FLUX_URI").is_some() {
            Self::Allocation(Scheduler::Flux)
        } else if env.get("SLURM_JOB_ID").is_some() {
            Self::Allocation(Scheduler::Slurm)
        } else if env.output("flux", &["getattr", "instance-level"]).is_some() {
            Self::LoginNode(Scheduler::Flux)
        } else if slurm_is_set_up(env) {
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

/// A distribution's `srun` with no configuration is only a package on someone's laptop.
/// The controller is not asked: a login node is still one while that is down.
fn slurm_is_set_up(env: &Env) -> bool {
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
            _ => Err(format!("`{text}` is no scheduler: there are slurm and flux")),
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
                format!("`{text}` is no launcher: there are mpirun, srun, flux and local")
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
