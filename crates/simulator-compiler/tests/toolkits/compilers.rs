use crate::Shell;

const RIGHT: &str = "no error\nthe square is 49";

#[test]
#[ignore = "needs clang: just test-simulator"]
fn hipcc_builds_for_the_nodes_gpu_and_guesses_on_a_node_with_none() {
    let shell = Shell::new("amd");
    shell.prints("hipcc -std=c++17 square.cu main.c -MD -o app && ./app", RIGHT);
    shell.prints("grep -c '^app:' app.d", "1");
    assert_eq!(shell.output("BOOTCAMP_SIMULATED_GPUS=0 hipcc -c square.cu"), "");
    shell.prints("grep -ao simulator-gfx906 square.o", "gfx906");
    shell.prints("hipcc main.c square.o && ./a.out", "invalid device function");
    shell.fails("g++ -x c main.c -x none square.o", "undefined reference to `hipLaunchKernel'");
    shell.fails("hipcc --offload-arch=gfx9999 square.cu", "error: invalid target ID 'gfx9999'");
    shell.fails("hipcc -include missing.h -c square.cu", "when compiling for gfx942.");
    shell.fails("hipcc missing.hip", "no such file or directory: 'missing.hip'");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn each_clang_links_hip_when_step_0s_table_says_so() {
    let shell = Shell::new("amd");
    let cray = r#""$ROCM_PATH"/../cce-*/bin/crayCC"#;
    shell.prints("amdclang++ count.cpp && ./a.out", "2 GPUs");
    shell.fails(&format!("{cray} count.cpp"), "undefined reference to `hipGetDeviceCount'");
    shell.prints(r#""$ROCM_PATH"/llvm/bin/clang++ --hip-link count.cpp && ./a.out"#, "2 GPUs");
    shell.fails("amdclang++ -x c++ square.cu", "'hip/hip_runtime.h' file not found");

    let library =
        format!("{cray} -x hip --offload-arch=gfx942 square.cu -fPIC -shared -o libsq.so");
    shell.fails(
        &format!("ROCM_PATH= ; {}", library.replace("$ROCM_PATH", "$(hipconfig -p)")),
        "cannot find ROCm",
    );
    shell.prints(&format!("{library} && amdclang main.c ./libsq.so && ./a.out"), RIGHT);
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn nvccs_programs_start_with_no_library_path() {
    let shell = Shell::new("nvidia");
    shell.output("echo '-lib -gencode arch=compute_80,code=sm_80' > flags");
    shell.output(
        "nvcc --options-file flags -gencode arch=compute_86,code=compute_86 square.cu -o libsq.a",
    );
    // The order of the libraries does not matter to nvcc.
    shell.prints("nvcc -L. -lsq main.c -o app && env -u LD_LIBRARY_PATH ./app", RIGHT);
    assert_eq!(
        shell.output("cuobjdump -lelf -lptx app"),
        "ELF file    1: app.1.sm_80.cubin\nPTX file    1: app.1.sm_86.ptx\n"
    );
    shell.prints("BOOTCAMP_SIMULATED_ARCH=sm_75 ./app", "no kernel image is available");
    shell.fails("nvcc -cudart shared main.c libsq.a && ./a.out", "libcudart.so.13: cannot open");
    shell.fails("nvcc -Wall square.cu", "nvcc fatal   : Unknown option '-Wall'");
    shell.fails("nvcc --ptx square.cu", "the simulator has no PTX");
    shell.prints("nvcc -M square.cu", "cuda_runtime.h");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_program_may_have_several_files_of_gpu_source() {
    let (amd, nvidia) = (Shell::new("amd"), Shell::new("nvidia"));
    amd.prints("hipcc square.cu twice.cu main.c && ./a.out", RIGHT);
    amd.output("hipcc -fgpu-rdc -c square.cu twice.cu");
    amd.prints("hipcc -fgpu-rdc --hip-link main.c square.o twice.o && ./a.out", RIGHT);
    nvidia.output("nvcc -dc square.cu twice.cu && nvcc -dlink square.o twice.o -o linked.o");
    let link = r#"gcc main.c square.o twice.o linked.o -L"$CUDA_HOME/lib64" -lcudart_static"#;
    nvidia.prints(&format!("{link} && ./a.out"), RIGHT);
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn nvcc_takes_mpi_from_a_wrapper_and_openmp_from_gcc() {
    let shell = Shell::new("nvidia");
    let build = "nvcc -arch=native -ccbin mpicxx -Xcompiler -fopenmp,-Wall openmp.cu && ./a.out";
    assert_eq!(shell.output(build), "3 7 2 5050 100 5050 3 0\n");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn nvcc_takes_braces_in_a_launch_and_has_cub_s_block_reduction() {
    let build = "nvcc -arch=sm_90 block_reduce.cu && ./a.out";
    Shell::new("nvidia").prints(build, "the sums are 780 and 10");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn nvcc_compiles_hip_source_with_rocms_headers() {
    let build = r#"nvcc -x cu -I"$CUDA_HOME/../rocm-6.4.3/include" portable.hip"#;
    Shell::new("nvidia").prints(&format!("{build} && ./a.out"), "cudaSuccess: 32 lanes");
}
