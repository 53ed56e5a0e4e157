//! Errors from a real nvcc.

mod common;

use causes::Cause;
use common::assert_shows;

const FILES: &[(&str, &str)] = &[
    (
        "fill.cu",
        "__global__ void fill(int *p) { *p = threadIdx.x; }\nint main() { fill<<<1, 4>>>(0); }",
    ),
    ("outside.cu", "extern __device__ int f();\n__global__ void call(int *p) { *p = f(); }"),
];

#[test]
#[ignore = "needs nvcc: just test-cuda"]
fn nvcc_errors() {
    for (script, cause) in [
        ("nvcc -arch=sm_999 -c fill.cu", Some(Cause::GpuArchUnknownToCompiler)),
        ("nvcc -x c++ -c fill.cu", Some(Cause::GpuCodeInHostCompiler)),
        (
            "nvcc -Xcompiler -U__GNUC__,-D__GNUC__=99 -c fill.cu",
            Some(Cause::NvccHostCompilerTooNew),
        ),
        ("nvcc -c fill.cu; c++ fill.o", Some(Cause::GpuRuntimeNotLinked)),
        ("nvcc -dc fill.cu; c++ fill.o", Some(Cause::DeviceLinkMissing)),
        ("nvcc -c outside.cu", Some(Cause::DeviceLinkMissing)),
        ("nvcc -v -c fill.cu", None),
    ] {
        assert_shows(FILES, script, cause);
    }
}
