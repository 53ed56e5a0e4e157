//! The projects from `new`, built for HIP with the stand-in Cray. No GPU runs them here.

#[path = "project.rs"]
mod project;

use std::process::Command;

use project::Project;

use crate::support::*;

/// CMake does not know Debian's name for ROCm's clang.
const NAME_THE_COMPILER: &str = "! type -P clang++-17 || export HIPCXX=clang++-17";

fn on_cray(project: &Project, commands: &str) -> Command {
    let tree = project.beside("cray");
    if !tree.exists() {
        script("make-cray-tree").arg(&tree).ends(0);
    }
    // Debian's clang fails when ROCM_PATH is /usr.
    let modules =
        r#"source "$0/activate-PrgEnv-cray"; [[ $ROCM_PATH != /usr ]] || unset ROCM_PATH"#;
    let mut shell = project.shell(&format!("{modules}; {NAME_THE_COMPILER}; {commands}"));
    shell.arg(tree);
    shell
}

/// With Cray's GPU support on and no module loaded, `program` gets past `MPI_Init` to HIP.
#[track_caller]
fn reaches_hip(project: &Project, program: &str, status: i32) {
    project.shell(&format!("readelf -p .hip_fatbin {program}")).ends(0).prints("--gfx942");
    dynamic_section(&project.dir.join(program)).prints("[libmpi_cray").prints("[libmpi_gtl_hsa");
    let run = format!("MPICH_GPU_SUPPORT_ENABLED=1 ROCR_VISIBLE_DEVICES=-1 {program} --gpu-aware");
    project.shell(&run).ends(status).says("hipGetDeviceCount");
}

#[test]
#[ignore = "needs ROCm: just test-hip"]
fn the_hip_project_builds_for_the_named_gpu_and_guesses_none() {
    let project = Project::new("hip");
    project.shell("cmake -B guess").ends(1).says("cmake-gpu-arch-unset");
    let mut readme = project.shell(&format!("{NAME_THE_COMPILER}\n{}", project.readme_commands()));
    readme.env("ROCR_VISIBLE_DEVICES", "-1").ends(1).says("hipGetDeviceCount");
}

#[test]
#[ignore = "needs ROCm: just test-hip"]
fn the_hip_project_links_gtl_whether_or_not_the_compiler_is_a_wrapper() {
    let project = Project::new("hip");
    for compiler in ["g++", "mpicxx", "CC"] {
        let build = format!(
            "CXX={compiler} cmake -B {compiler} -DCMAKE_HIP_ARCHITECTURES=gfx942; cmake --build {compiler}"
        );
        on_cray(&project, &build).ends(0);
        reaches_hip(&project, &format!("{compiler}/heat"), 1);
    }
}

#[test]
#[ignore = "needs ROCm: just test-hip"]
fn the_rust_project_builds_for_hip_and_links_gtl() {
    let project = Project::new("rust");
    let build = "RUSTFLAGS='-C linker=gcc' cargo build --no-default-features --features hip";
    on_cray(&project, build).ends(0);
    reaches_hip(&project, "target/debug/heat", 3);
}
