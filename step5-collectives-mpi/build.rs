//! Links all three: MPI, the GPU runtime, and NCCL or RCCL.

fn main() -> build_support::Result {
    program_flags::generate_args()?;
    build_support::link_mpi()?;
    build_support::link_gpu_runtime()?;
    build_support::link_collectives()
}
