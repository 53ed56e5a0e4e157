//! Links as step 3 does, GTL included. There is no kernel to compile.

fn main() -> build_support::Result {
    program_flags::generate_args()?;
    build_support::link_mpi()?;
    build_support::link_gpu_runtime()
}
