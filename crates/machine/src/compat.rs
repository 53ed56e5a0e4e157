//! Names from earlier releases. Each forwards to its replacement.

#![allow(deprecated)]

use std::{fmt, path::Path, str::FromStr};

use causes::Result;
use toolkits::Env;

use crate::{BatchSystem, Location, Site};

/// The two schedulers that earlier releases knew.
#[deprecated(note = "use `BatchSystem`, which also has PBS and LSF")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    /// Slurm.
    Slurm,
    /// Flux.
    Flux,
}

impl Scheduler {
    pub(crate) fn of(batch_system: BatchSystem) -> Option<Self> {
        [Self::Slurm, Self::Flux].into_iter().find(|&old| BatchSystem::from(old) == batch_system)
    }
}

impl From<Scheduler> for BatchSystem {
    fn from(scheduler: Scheduler) -> Self {
        match scheduler {
            Scheduler::Slurm => Self::Slurm,
            Scheduler::Flux => Self::Flux,
        }
    }
}

impl FromStr for Scheduler {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let scheduler = text.parse().ok().and_then(Self::of);
        scheduler.ok_or_else(|| format!("`{text}` is not a scheduler: choose slurm or flux"))
    }
}

impl fmt::Display for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        BatchSystem::from(*self).fmt(f)
    }
}

/// A [`Location`] in which a PBS or LSF machine counts as a workstation.
#[deprecated(note = "use `Location`, which also knows PBS and LSF")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A machine with neither Slurm nor Flux.
    Workstation,
    /// A cluster node outside any job.
    LoginNode(Scheduler),
    /// Inside a job.
    Allocation(Scheduler),
}

impl Place {
    /// Calls [`Location::detect`].
    pub fn detect(env: &Env) -> Self {
        Location::detect(env).into()
    }

    /// The scheduler, if there is one.
    pub fn scheduler(self) -> Option<Scheduler> {
        Location::from(self).batch_system().and_then(Scheduler::of)
    }
}

impl From<Location> for Place {
    fn from(location: Location) -> Self {
        match (location, location.batch_system().and_then(Scheduler::of)) {
            (Location::LoginNode(_), Some(scheduler)) => Self::LoginNode(scheduler),
            (Location::Allocation(_), Some(scheduler)) => Self::Allocation(scheduler),
            _ => Self::Workstation,
        }
    }
}

impl From<Place> for Location {
    fn from(place: Place) -> Self {
        match place {
            Place::Workstation => Self::Workstation,
            Place::LoginNode(scheduler) => Self::LoginNode(scheduler.into()),
            Place::Allocation(scheduler) => Self::Allocation(scheduler.into()),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Location::from(*self).fmt(f)
    }
}

/// The old name of [`prefer_loaded_versions`](crate::prefer_loaded_versions).
#[deprecated(note = "use `prefer_loaded_versions`")]
pub fn keeping_loaded(env: &Env, wanted: &[String]) -> Vec<String> {
    crate::prefer_loaded_versions(env, wanted)
}

impl Site {
    /// The old name of [`Site::HANDOUT_FILE`].
    #[deprecated(note = "use `Site::HANDOUT_FILE`")]
    pub const OF_COURSE: &str = Self::HANDOUT_FILE;

    /// The old name of [`Site::from_handout`].
    #[deprecated(note = "use `Site::from_handout`")]
    pub fn of_course(env: &Env, root: &Path) -> Result<Option<Self>> {
        Self::from_handout(env, root)
    }
}

/// The old names in `devices`.
pub(crate) mod devices {
    use causes::Result;
    use toolkits::Env;

    use crate::devices::{Group, group_ranks, write_rank_report};

    /// Calls [`write_rank_report`] with standard output.
    #[deprecated(note = "use `write_rank_report(env, std::io::stdout())`")]
    pub fn report_rank(env: &Env) -> Result {
        write_rank_report(env, std::io::stdout())
    }

    /// The old name of [`group_ranks`].
    #[deprecated(note = "use `group_ranks`")]
    pub fn fold_ranks(output: &str, count: u32) -> Result<Vec<Group>> {
        group_ranks(output, count)
    }
}

/// The old names in `health`.
pub(crate) mod health {
    use toolkits::Env;

    use crate::{
        Place, Site,
        health::{Prerequisite, Section, machine_section, relevant_env_vars},
    };

    /// The old name of [`machine_section`].
    #[deprecated(note = "use `machine_section`")]
    pub fn place_section(env: &Env, place: Place, site: Option<&Site>) -> Section {
        machine_section(env, place.into(), site)
    }

    /// The old name of [`Prerequisite`].
    #[deprecated(note = "use `Prerequisite`")]
    pub type Need = Prerequisite;

    /// The old name of [`relevant_env_vars`].
    #[deprecated(note = "use `relevant_env_vars`")]
    pub fn variables_that_matter(env: &Env) -> Vec<String> {
        relevant_env_vars(env)
    }
}
