//! Guards every MPI program of the course against a swapped MPI.

fn main() -> build_support::Result {
    build_support::refuse_swapped_mpi()?;
    // For this crate's own tests and examples.
    build_support::link_mpi()
}
