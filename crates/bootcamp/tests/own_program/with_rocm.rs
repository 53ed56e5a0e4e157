//! A user's HIP source, built with a real ROCm toolchain and no GPU.

#[path = "folder.rs"]
mod folder;

use folder::Folder;

use crate::support::*;

#[test]
#[ignore = "needs ROCm: just test-hip"]
fn a_hip_file_gets_its_architecture_and_its_libraries_and_meets_the_real_runtime() {
    let folder = Folder::new();
    let source = root().join("step5-collectives-mpi/cpp/sum.hip");
    folder.write(
        "sum.cpp",
        format!("#include \"{}\"\n__global__ void kernel() {{}}\n", source.display()),
    );
    let binary =
        folder.bootcamp("build sum.cpp --arch gfx90a").ends(0).says("is HIP source").binary();
    command("readelf").args(["-p", ".hip_fatbin"]).arg(&binary).ends(0).prints("gfx90a");
    dynamic_section(&binary).prints("librccl.so").prints("libmpi");
    folder.run("-n 1").arg(&binary).ends(1).says("MPIR_CVAR_ENABLE_GPU=1").says("no-gpu-visible");
}
