//! One line of the checklist.

use causes::{Failure, Result};
use serde::Serialize;
use toolkits::{Found, Vendor};

/// A heading, and the checks under it.
#[derive(Debug)]
pub struct Section {
    /// Such as `CUDA`.
    pub title: String,
    /// In the order in which a build or a program would meet them.
    pub checks: Vec<Check>,
}

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It is there, and works as far as was tried.
    Found,
    /// It is not there, and the steps can do without.
    Missing,
    /// There is no way to tell from here.
    Unknown,
    /// The steps run, but other work may go wrong.
    Warning,
    /// It is broken, or a step needs it and it is missing.
    Problem,
}

impl State {
    /// Whether someone should act on it.
    pub fn is_finding(self) -> bool {
        matches!(self, Self::Warning | Self::Problem)
    }
}

/// Something that a step cannot do without. A vendor of `None` stands for OpenCL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prerequisite {
    /// Rust, and the C compiler through which it links.
    Rust,
    /// For bindgen.
    Libclang,
    /// An MPI to build against.
    Mpi,
    /// That MPI's library, at run time.
    MpiLibrary,
    /// That MPI's `mpirun`.
    MpiLauncher,
    /// What GPU code is compiled and linked with.
    Toolkit(Option<Vendor>),
    /// `CL/cl.h`.
    OpenClHeaders,
    /// An architecture to compile for.
    Architecture(Vendor),
    /// Cray's GTL, where the MPI is Cray's.
    Gtl(Vendor),
    /// NCCL or RCCL.
    Collectives(Vendor),
    /// A driver that runs what the toolkit here builds.
    DriverForToolkit(Vendor),
    /// A driver with a device.
    Device(Option<Vendor>),
}

impl Prerequisite {
    pub(super) fn is_of_build(self) -> bool {
        !matches!(
            self,
            Self::MpiLibrary | Self::MpiLauncher | Self::DriverForToolkit(_) | Self::Device(_)
        )
    }
}

/// One thing that was looked for.
#[derive(Debug)]
pub struct Check {
    /// What, such as `driver`.
    pub name: &'static str,
    /// How it came out.
    pub state: State,
    /// What was found, or else what is wrong and how to fix it.
    pub outcome: Result<String>,
    unmet: Option<Prerequisite>,
}

impl Check {
    /// Something that is there.
    pub fn found(name: &'static str, text: impl Into<String>) -> Self {
        Self { name, state: State::Found, outcome: Ok(text.into()), unmet: None }
    }

    /// Something that is not, or not as it should be.
    pub fn failed(name: &'static str, state: State, failure: Failure) -> Self {
        Self { name, state, outcome: Err(failure), unmet: None }
    }

    /// Found, or else in the state `otherwise`.
    pub(super) fn of(name: &'static str, outcome: Result<String>, otherwise: State) -> Self {
        let state = if outcome.is_ok() { State::Found } else { otherwise };
        Self { name, state, outcome, unmet: None }
    }

    /// Unless this was found, a step with this need cannot run.
    pub(super) fn meets(self, need: Prerequisite) -> Self {
        Self { unmet: self.outcome.is_err().then_some(need), ..self }
    }

    /// For an install that the steps do not use: its faults stop nothing.
    pub(super) fn unused(self) -> Self {
        let state = if self.state == State::Problem { State::Warning } else { self.state };
        Self { state, unmet: None, ..self }
    }

    pub(super) fn fails(&self, needs: &[Prerequisite]) -> bool {
        self.unmet.is_some_and(|need| needs.contains(&need))
    }

    /// What was found or what is wrong, in one line.
    pub fn message(&self) -> &str {
        self.outcome.as_deref().unwrap_or_else(Failure::what)
    }
}

/// `/usr/bin/nvcc (by PATH)`. The rule is left out where it is not the user's doing.
pub(super) fn place(found: &Found) -> String {
    match found.by.starts_with(char::is_uppercase) {
        true => format!("{} (by {})", found.path.display(), found.by),
        false => found.path.display().to_string(),
    }
}
