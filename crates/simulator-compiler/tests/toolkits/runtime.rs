//! What the conformance programs cannot show on one real GPU, and the headers' fit to the libraries.

use super::Shell;

/// The tests' sources are CUDA, and this turns one into HIP.
const HIPIFY: &str =
    "sed 's,cuda_runtime,hip/hip_runtime,; s/cuda/hip/g; s/DeviceProp /DeviceProp_t /'";

#[test]
#[ignore = "needs clang: just test-simulator"]
fn two_gpus_serve_several_threads_and_reach_each_other_only_as_peers() {
    let hipcc = format!("{HIPIFY} two_gpus.cu >a.hip; hipcc --offload-arch=gfx942 a.hip");
    for (vendor, compile) in [("nvidia", "nvcc -arch=sm_90 two_gpus.cu"), ("amd", &hipcc)] {
        // No large range of addresses may be reserved, as the grader limits them.
        let run =
            "ulimit -v 1000000; timeout 300 ./a.out 2>report; grep -c \"another device\" report";
        assert_eq!(Shell::new(vendor).output(&format!("{compile}; {run}")), "done\n1\n");
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_c_program_sees_the_gpus_and_the_default_stream_that_it_asks_for() {
    let script = r#"
        build() { gcc -std=c99 -pedantic -Wall -Werror -D__HIP_PLATFORM_AMD__ -I"$ROCM_PATH/include" a.c \
            -L"$ROCM_PATH/lib" -Wl,-rpath,"$ROCM_PATH/lib" -lamdhip64 "$@"; }
        unset {CUDA,HIP,ROCR}_VISIBLE_DEVICES
        build; ./a.out
        ROCR_VISIBLE_DEVICES=1,0 BOOTCAMP_SIMULATED_ARCH=gfx1100 ./a.out
        BOOTCAMP_SIMULATED_ARCH=sm_90 ./a.out || true
        BOOTCAMP_SIMULATED_GPUS=two ./a.out || true
        build -DHIP_API_PER_THREAD_DEFAULT_STREAM; ./a.out"#;
    assert_eq!(
        Shell::new("amd").output(&format!("{HIPIFY} default_stream.c >a.c; {script}")),
        "Simulated AMD GPU (gfx942), bus 2, warps of 64, pools 1; waits\n\
         Simulated AMD GPU (gfx1100), bus 1, warps of 32, pools 1; waits\n\
         hipErrorNoDevice\n\
         simulator: BOOTCAMP_SIMULATED_GPUS is \"two\"; set it to a number from 0 to 64\n\
         hipErrorNoDevice\n\
         Simulated AMD GPU (gfx942), bus 2, warps of 64, pools 1; does not wait\n"
    );
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn the_headers_declare_only_calls_that_exist_and_number_errors_as_the_runtime_does() {
    let script = r#"
        printf '#include <%s>\n' hip/hip_runtime.h cuda_runtime.h cuda.h cuda_profiler_api.h >all.c
        gcc -E -P -D__HIP_PLATFORM_AMD__ -I"$ROCM_PATH/include" -I"$COURSE/crates/simulator/include" all.c >all.i
        sed -nE 's/^(hipError_t|cudaError_t|CUresult) (\w+) ?\(.*/simulated_\2/p' all.i | sort >declared
        grep -c -x -e simulated_hipMalloc -e simulated_cudaMalloc -e simulated_cuMemAlloc_v2 declared
        nm -D -j "$ROCM_PATH/lib/libbootcamp_simulator.so" | sort | comm -23 declared -
        awk 'NR > 1 { for (i = 2; i <= 4; i++) if ($i != "-") print "_Static_assert(" $i " == " $1 ", \"\");" }' \
            "$COURSE/crates/simulator/src/runtime/errors.tsv" >>all.i
        gcc -fsyntax-only all.i"#;
    assert_eq!(Shell::new("amd").output(script), "3\n");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_feature_that_the_simulator_lacks_is_named_when_compiling() {
    let script = r#"printf '#include <cuda_runtime.h>\ncudaGraph_t graph;\n' >a.c
        gcc -fsyntax-only -I"$CUDA_HOME/include" a.c"#;
    Shell::new("nvidia").fails(script, "error: the GPU simulator has no graphs");
}
