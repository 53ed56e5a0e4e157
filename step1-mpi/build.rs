//! The `mpi` crate asks `mpicc` what to link. This records where that library lies.

fn main() -> build_support::Result {
    build_support::link_mpi()
}
