//! Compiles the test kernel, and links what step 5 links.

fn main() -> build_support::Result {
    build_support::compile_kernels("kernels/count")?;
    build_support::link_mpi()?;
    build_support::link_collectives()?;
    build_support::link_gpu_runtime()
}
