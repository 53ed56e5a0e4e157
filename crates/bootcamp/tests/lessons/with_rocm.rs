//! The lessons' commands, with the real hipcc, RCCL and CMake. No GPU is used.

#[path = "desk.rs"]
mod desk;

use toolkits::{Env, Rocm};

use self::desk::{Desk, lessons};

const KINDS: &[&str] = &["console c++", "console hip"];

/// Debian has ROCm's clang under a name such as clang++-17. This gives it ROCm's own two names.
const ROCM_NAMES: &str = r#"
    if ! command -v amdclang++; then
        clang=$(HIPCC_VERBOSE=1 hipcc --offload-arch=gfx942 --version | awk '/^hipcc-cmd:/ { print $2 }')
        mkdir -p bin && PATH=$PWD/bin:$PATH
        printf '#!/bin/sh\nexec %s "$@"\n' "$clang" | tee bin/clang++ bin/amdclang++
        chmod +x bin/*
    fi
"#;

/// Step 7 loads a Cray's modules. This sets what they would.
const CRAY_MODULES: &str = r#"
    module() {
        ../scripts/make-cray-tree build/cray && source build/cray/activate
        unset ROCM_PATH
    }
"#;

fn desk() -> Desk {
    let rocm = Rocm::find(&Env::current()).unwrap().root;
    // Not exported: Debian's clang loses its device libraries when ROCM_PATH is /usr.
    Desk::in_a_copy(KINDS, &format!("ROCM_PATH={rocm:?}\n{ROCM_NAMES}\n{CRAY_MODULES}"))
}

#[test]
#[ignore = "needs hipcc and RCCL: just test-hip"]
fn the_twins_build_by_hand() {
    for lesson in lessons(KINDS).iter().filter(|lesson| !lesson.path.starts_with("step7-build")) {
        desk().follow(lesson);
    }
}

#[test]
#[ignore = "needs hipcc, RCCL, CMake and MPICH: just test-hip"]
fn step7_builds_with_cargo_and_cmake() {
    let desk = desk().keeping_target("hip");
    for lesson in lessons(KINDS).iter().filter(|lesson| lesson.path.starts_with("step7-build")) {
        desk.follow(lesson);
    }
    desk.replay(&[include_str!("hip.txt")]);
}
