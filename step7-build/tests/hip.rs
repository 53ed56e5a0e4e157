//! The lessons' commands, with the real hipcc, RCCL and CMake. No GPU is used.

mod transcript;

use toolkits::{Env, Rocm};
use transcript::Desk;

/// Debian has ROCm's clang under a name such as clang++-17. This gives it ROCm's own two names.
const ROCM_NAMES: &str = r#"
    if ! command -v amdclang++; then
        clang=$(HIPCC_VERBOSE=1 hipcc --offload-arch=gfx942 --version | awk '/^hipcc-cmd:/ { print $2 }')
        mkdir -p bin && PATH=$PWD/bin:$PATH
        printf '#!/bin/sh\nexec %s "$@"\n' "$clang" | tee bin/clang++ bin/amdclang++
        chmod +x bin/*
    fi
"#;

fn desk() -> Desk {
    let rocm = Rocm::find(&Env::current()).unwrap().root;
    // Not exported: Debian's clang loses its device libraries when ROCM_PATH is /usr.
    Desk::new(&["c++", "hip"], format!("ROCM_PATH={rocm:?}\n{ROCM_NAMES}"))
}

#[test]
#[ignore = "needs hipcc and RCCL: just test-hip"]
fn the_hip_twins_build_by_hand() {
    desk().lesson("step1-mpi");
    for step in ["step2-gpu", "step3-mpi-gpu", "step4-collectives", "step5-collectives-mpi"] {
        desk().lesson(step);
    }
}

#[test]
#[ignore = "needs hipcc, RCCL, CMake and MPICH: just test-hip"]
fn step7_builds_with_cargo_and_cmake() {
    let desk = desk().keeping_target("hip");
    desk.lesson("step7-build");
    desk.replay(include_str!("transcript/hip.txt"));
}
