//! The projects from `new`, built for CUDA as on a login node. No GPU runs them here.

#[path = "project.rs"]
mod project;

use project::Project;

use crate::support::*;

#[test]
#[ignore = "needs a CUDA toolkit: just test-cuda"]
fn the_cuda_project_builds_for_the_named_gpu_and_guesses_none() {
    let project = Project::new("cuda");
    project.shell("cmake -B guess").env_remove("CUDAARCHS").ends(1).says("cmake-gpu-arch-unset");
    let mut readme = project.shell(&project.readme_commands());
    readme.env("CUDA_VISIBLE_DEVICES", "-1").ends(1).says("cudaGetDeviceCount");
    project.shell("cuobjdump -lelf build/heat").ends(0).prints("sm_90.cubin");
    dynamic_section(&project.dir.join("build/heat")).never("stubs");
}

#[test]
#[ignore = "needs a CUDA toolkit: just test-cuda"]
fn the_rust_project_builds_for_cuda() {
    let build = "BOOTCAMP_ARCH=sm_90 cargo build --no-default-features --features cuda
        cuobjdump -lelf target/debug/heat";
    Project::new("rust").shell(build).ends(0).prints("sm_90.cubin").never("warning");
}
