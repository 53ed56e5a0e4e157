//! Compiles the kernels, and links MPI, the GPU runtime and, if it is wanted, NCCL or RCCL.

fn main() -> build_support::Result {
    build_support::compile_kernels("kernels/rates")?;
    build_support::link_mpi()?;
    if cfg!(feature = "collectives") {
        build_support::link_collectives()?;
    }
    build_support::link_gpu_runtime()
}
