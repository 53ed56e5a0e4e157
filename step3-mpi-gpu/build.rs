//! Step 1's build and step 2's, in one binary. On a Cray, `link_mpi` now adds GTL.

fn main() -> build_support::Result {
    program_flags::generate_args()?;
    build_support::compile_kernels("kernels/fill")?;
    build_support::link_mpi()?;
    build_support::link_gpu_runtime()
}
