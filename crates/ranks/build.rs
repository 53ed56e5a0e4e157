//! Stops the build of any program that uses this crate if the MPI has changed since its last build.

fn main() -> build_support::Result {
    build_support::refuse_swapped_mpi()?;
    // For this crate's own tests and examples.
    build_support::link_mpi()
}
