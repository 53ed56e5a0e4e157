//! Compiles the kernels, and links MPI and the GPU runtime with an rpath. On a Cray, it adds GTL.

fn main() -> build_support::Result {
    build_support::compile_kernels("kernels/heat")?;
    build_support::link_mpi()?;
    build_support::link_gpu_runtime()
}
