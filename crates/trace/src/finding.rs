//! What judging a record gives. `debug --json` prints these values.

use causes::Cause;
use serde::{Serialize, Serializer};

use crate::{
    Location, Symbols,
    model::{Call, Process},
};

/// All that `debug` has to say of a job.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// The faults, with the one that most likely caused the others first.
    pub findings: Vec<Finding>,
    /// Where each group of ranks was, if the job was ended while it could still go on.
    pub positions: Vec<String>,
    /// What was dropped or not followed, and so was not checked.
    pub notes: Vec<String>,
}

/// How sure a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The program is wrong.
    Error,
    /// It may be wrong, or may fail on another machine.
    Warning,
}

/// One fault. Its repeats on other ranks and in later iterations are folded into it.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Its kind.
    #[serde(serialize_with = "cause_id")]
    pub cause: Cause,
    /// How sure it is.
    pub severity: Severity,
    /// A sentence with the ranks, the calls and their lines.
    pub message: String,
    /// More lines, such as a stack.
    pub details: Vec<String>,
    /// What to change in this program.
    pub fix: String,
    /// The calls that take part, with the one to look at first.
    pub sites: Vec<Site>,
}

fn cause_id<S: Serializer>(cause: &Cause, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_str(cause.id())
}

/// A call on one rank, in the user's own code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Site {
    /// The rank in `MPI_COMM_WORLD`. A program with no MPI is rank 0.
    pub rank: u32,
    /// Such as `MPI_Recv`. For a crash outside any recorded call, the user's function.
    pub call: String,
    /// Where it is made.
    #[serde(flatten)]
    pub location: Location,
}

impl Site {
    pub(crate) fn of(process: &Process, call: &Call, symbols: &Symbols) -> Self {
        Self {
            rank: process.rank.unwrap_or_default(),
            call: process.name_of(call.function).into(),
            location: symbols.locate(process, call.stack),
        }
    }
}

/// Such as `MPI_Recv (heat.c:37)`.
impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.call, self.location)
    }
}
