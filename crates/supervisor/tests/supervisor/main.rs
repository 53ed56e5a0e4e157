//! The supervisor against real processes, the default MPI's `mpirun`, and bash on a real terminal.

mod jobs;
mod signals;
mod support;
mod terminal;
