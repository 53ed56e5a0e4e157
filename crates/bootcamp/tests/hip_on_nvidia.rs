//! The hip backend on HIP's NVIDIA platform. `scripts/gpu-check` runs it.

mod support;

use support::*;

#[test]
#[ignore = "needs HIP's headers and a CUDA toolkit: just test-hip"]
fn it_builds_over_cuda_and_nccl() {
    let _turn = turn();
    let step2 = bootcamp("build 2 --backend hip --arch sm_90").ends(0).binary();
    dynamic_section(&step2).prints("libcudart.so").never("amdhip").never("nccl");
    command("cuobjdump").arg("-lelf").arg(step2).ends(0).prints("sm_90");
    dynamic_section(&bootcamp("build 4 --backend hip --arch sm_90").ends(0).binary())
        .prints("libnccl.so")
        .never("rccl");
    bootcamp("build 2 --backend hip --arch gfx942").ends(2).says("this build is for NVIDIA GPUs");
}
