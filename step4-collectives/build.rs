//! Links the GPU runtime, and NCCL or RCCL, which no compiler adds by itself.

fn main() -> build_support::Result {
    program_flags::generate_args()?;
    build_support::link_gpu_runtime()?;
    build_support::link_collectives()
}
