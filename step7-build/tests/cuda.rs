//! The lessons' commands, with the real nvcc, NCCL, CMake and Open MPI. No GPU is used.

mod transcript;

use toolkits::{Collectives, Cuda, Env, Vendor};
use transcript::Desk;

fn desk() -> Desk {
    let env = Env::current();
    let cuda = Cuda::find(&env).unwrap().root;
    let header = Collectives::find(&env, Vendor::Nvidia).unwrap().header;
    let nccl = header.ancestors().nth(2).unwrap();
    let setup = format!("export CUDA_HOME={cuda:?} NCCL_HOME={nccl:?}; PATH=$CUDA_HOME/bin:$PATH");
    Desk::new(&["c++", "two-mpis", "cuda"], setup)
}

#[test]
#[ignore = "needs a C++ compiler, Open MPI and MPICH: just test-cuda"]
fn the_twins_with_no_gpu_code_build_and_run_by_hand() {
    desk().lesson("step0-hello");
    desk().lesson("step1-mpi");
}

#[test]
#[ignore = "needs nvcc and NCCL: just test-cuda"]
fn the_cuda_twins_build_by_hand() {
    for step in ["step2-gpu", "step3-mpi-gpu", "step4-collectives", "step5-collectives-mpi"] {
        desk().lesson(step);
    }
}

#[test]
#[ignore = "needs nvcc, NCCL and CMake: just test-cuda"]
fn step7_builds_with_cargo_and_cmake() {
    let desk = desk().keeping_target("cuda");
    desk.lesson("step7-build");
    desk.replay(include_str!("transcript/cuda.txt"));
}
