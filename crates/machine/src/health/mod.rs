//! What this machine has and lacks, as a checklist.
//!
//! Whatever a build looks for is asked of `toolkits`, as the build would. Whatever a program
//! loads is loaded in a probe.

mod awareness;
mod check;
mod cuda;
mod gpu;
mod level_zero;
mod mpi;
mod mpi_answers;
mod opencl;
mod place;
mod rocm;
mod ticket;
mod tools;

use std::thread;

use causes::Result;
use toolkits::{Env, Vendor};

use self::gpu::Presence;
pub use self::{
    check::{Check, Prerequisite, Section, State},
    place::section as place_section,
    ticket::variables_that_matter,
};
#[allow(deprecated)]
pub use crate::compat::health::Need;
use crate::parallel::joined;

/// The checklist.
#[derive(Debug)]
pub struct Health {
    /// Its parts, in order.
    pub sections: Vec<Section>,
    presence: [(Vendor, Presence); 2],
}

impl Health {
    /// Checks everything, with all probes running at once.
    pub fn examine(env: &Env) -> Self {
        thread::scope(|scope| {
            let tools = scope.spawn(|| tools::section(env));
            let mpis = scope.spawn(|| mpi::survey(env));
            let cuda = scope.spawn(|| cuda::survey(env));
            let rocm = scope.spawn(|| rocm::survey(env));
            let opencl = scope.spawn(|| opencl::section(env));
            let level_zero = scope.spawn(|| level_zero::section(env));

            let (cuda, rocm) = (joined(cuda), joined(rocm));
            let presence = [(Vendor::Nvidia, cuda.presence), (Vendor::Amd, rocm.presence)];
            let mut sections = vec![joined(tools)];
            sections.extend(mpi::sections(env, joined(mpis), presence));
            sections.extend([cuda.section, rocm.section, joined(opencl), joined(level_zero)]);
            Self { sections, presence }
        })
    }

    /// How many of this vendor's GPUs a process here can use.
    pub fn gpus(&self, vendor: Vendor) -> usize {
        let count = |&(whose, presence)| match presence {
            Presence::Gpus(count) if whose == vendor => count,
            _ => 0,
        };
        self.presence.iter().map(count).sum()
    }

    /// Whether those of these needs are met that a build has, as against a launch.
    pub fn can_build(&self, needs: &[Prerequisite]) -> bool {
        let of_build: Vec<Prerequisite> =
            needs.iter().copied().filter(|need| need.is_of_build()).collect();
        !self
            .sections
            .iter()
            .flat_map(|section| &section.checks)
            .any(|check| check.fails(&of_build))
    }

    /// The first thing that stands in the way of these needs. All that do become problems.
    pub fn require(&mut self, needs: &[Prerequisite]) -> Result {
        let checks = self.sections.iter_mut().flat_map(|section| &mut section.checks);
        let mut first = Ok(());
        for check in checks.filter(|check| check.fails(needs)) {
            check.state = State::Problem;
            first = first.and(check.outcome.clone().map(drop));
        }
        first
    }
}
