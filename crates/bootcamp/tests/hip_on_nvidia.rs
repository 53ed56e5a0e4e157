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

#[test]
#[ignore = "needs HIP's headers and a CUDA toolkit: just test-hip"]
fn source_written_for_rccl_links_nccl_with_no_warning_from_hip_s_headers() {
    let _turn = turn();
    let solver = root().join("step8-solver/cpp/heat.hip");
    let built = bootcamp("build --arch sm_90").arg(solver).ends(0).never("deprecated");
    dynamic_section(&built.binary()).prints("libnccl.so").never("rccl");

    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("version.hip");
    let text = "#include <rccl.h>\nint main() { int version; return ncclGetVersion(&version); }\n";
    std::fs::write(&source, text).unwrap();
    bootcamp("build --arch sm_90 --dry-run").arg(&source).ends(0).says("echo '#include <nccl.h>'");
    assert!(!folder.path().join("bootcamp-build").exists());
    let built = bootcamp("build --arch sm_90").arg(&source).ends(0);
    dynamic_section(&built.binary()).prints("libnccl.so");
}
