use crate::Shell;

#[test]
#[ignore = "needs clang: just test-simulator"]
fn the_tools_show_the_nodes_gpus() {
    let amd = Shell::new("amd");
    assert_eq!(amd.output("rocm_agent_enumerator"), "gfx000\ngfx942\ngfx942\n");
    amd.prints("BOOTCAMP_SIMULATED_ARCH=gfx90a rocminfo | grep gfx", "Simulated AMD GPU (gfx90a)");
    amd.fails("BOOTCAMP_SIMULATED_GPUS=0 rocm-smi", "has no AMD GPU");
    amd.fails("BOOTCAMP_SIMULATED_GPUS=many rocminfo", "set it to a number");

    let nvidia = Shell::new("nvidia");
    let query = "nvidia-smi --query-gpu=index,compute_cap --format=csv";
    assert_eq!(nvidia.output(query), "index, compute_cap\n0, 9.0\n1, 9.0\n");
    nvidia.fails("BOOTCAMP_SIMULATED_GPUS=0 nvidia-smi", "couldn't communicate");
    nvidia.fails("cuobjdump -lelf main.c", "does not contain device code");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn every_program_says_that_it_is_a_simulation() {
    let script = r#"for program in "$ROCM_PATH"/../*/{,llvm/}bin/*; do "$program" --version | grep -c simulat; done"#;
    let counts = Shell::new("amd").output(script);
    assert!(counts.lines().count() > 20, "{counts}");
}
