//! Asks drivers and MPI libraries about themselves, in a child process with a time limit.
//!
//! A broken driver may crash or hang whoever loads it, so the command never does. It starts itself
//! again with a hidden verb, which calls [`serve`]. All of this crate's `unsafe` is in this folder.

mod child;
mod level_zero;
mod library;
mod mpi;
mod opencl;
mod parent;
mod vendor;
mod wire;

pub use child::serve;
pub use parent::VERB;
pub(crate) use parent::ask;
pub(crate) use wire::{Driver, LevelZero, MpiAnswer, Request};
