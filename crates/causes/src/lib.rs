//! The one vocabulary of failures, and the error type that speaks it.
//!
//! Build scripts depend on this crate, so by default it depends on nothing.
//! The feature `matcher` adds the module that finds causes in a log.

mod failure;
#[cfg(feature = "matcher")]
pub mod matcher;

pub use failure::{Context, Failure, Result, Status, command_name};

include!(concat!(env!("OUT_DIR"), "/table.rs"));

impl Cause {
    /// Every cause, in the table's order.
    pub fn all() -> impl Iterator<Item = Cause> {
        TABLE.iter().map(|row| row.0)
    }

    /// The cause with this id.
    pub fn from_id(id: &str) -> Option<Cause> {
        Self::all().find(|cause| cause.id() == id)
    }

    /// The stable name, such as `gpu-arch-mismatch`.
    pub fn id(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// What went wrong, in a sentence.
    pub fn meaning(self) -> &'static str {
        TABLE[self as usize].2
    }

    /// What to do about it, on any machine.
    pub fn fix(self) -> &'static str {
        TABLE[self as usize].3
    }
}
