//! Each wrong use of MPI gets one finding with its lines, and right uses get none.

#[path = "../support/mod.rs"]
mod support;

const MPI: support::Mpi = support::Mpi::Default;

mod cases;
