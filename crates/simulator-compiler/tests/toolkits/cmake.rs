//! Both projects are configured on a node with no GPU, as on a login node.

use crate::Shell;

const CONFIGURE: &str = "BOOTCAMP_SIMULATED_GPUS=0 cmake -B build -DGPU_LANGUAGE";

#[test]
#[ignore = "needs clang: just test-simulator"]
fn cmake_finds_rocm_and_its_packages() {
    let shell = Shell::new("amd");
    // With HIP as the first language, CMake takes the C++ compiler that is beside ROCm's.
    shell.prints(&format!("{CONFIGURE}=HIP"), "Building for gfx906 with Clang");
    shell.output("cmake build -DCMAKE_HIP_ARCHITECTURES=gfx942 && cmake --build build");
    assert_eq!(shell.output("build/app; build/count"), "no error\nthe square is 49\n2 GPUs\n");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn cmake_finds_cuda_and_its_libraries() {
    let shell = Shell::new("nvidia");
    let configured = shell.output(&format!("{CONFIGURE}=CUDA"));
    assert!(configured.contains("identification is NVIDIA 13.0.88"), "{configured}");
    assert!(configured.contains("Building for 75 with GNU"), "{configured}");
    shell.prints("cmake --build build && build/app", "no error\nthe square is 49");
}
