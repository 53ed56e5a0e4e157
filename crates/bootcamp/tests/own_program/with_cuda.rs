//! A user's CUDA source, built with a real toolkit and no GPU.

#[path = "folder.rs"]
mod folder;

use folder::Folder;

use crate::support::*;

#[test]
#[ignore = "needs a CUDA toolkit: just test-cuda"]
fn a_cuda_file_gets_its_architecture_its_libraries_and_the_gpu_aware_switch() {
    let folder = Folder::new();
    let source = root().join("step5-collectives-mpi/cpp/sum.cu");
    folder.write(
        "sum.cu",
        format!("#include \"{}\"\n__global__ void kernel() {{}}\n", source.display()),
    );
    folder.bootcamp("build sum.cu").ends(3).says("(gpu-arch-unset)");
    let binary =
        folder.bootcamp("build sum.cu --arch sm_90").env("MPICC", "mpicc.mpich").ends(0).binary();
    command("cuobjdump").arg("-lelf").arg(&binary).ends(0).prints("sm_90");
    dynamic_section(&binary).prints("libnccl.so").prints("libmpich.so").never("stubs");

    let plan = || {
        let mut run = folder.run("--dry-run");
        run.arg(&binary);
        run
    };
    plan().ends(0).says("$ MPIR_CVAR_ENABLE_GPU=1 mpirun.mpich -n 4");
    plan().env("MPIR_CVAR_ENABLE_GPU", "0").ends(0).never("ENABLE_GPU=1");
    folder.run("-n 1").arg(&binary).ends(1).says("cudaGetDeviceCount").never("(driver-too-old)");
}
