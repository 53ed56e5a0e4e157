//! Errors from a real hipcc and HIP runtime.

mod common;

use causes::Cause;
use common::assert_shows;

const FILL: &str = "#include <hip/hip_runtime.h>
__global__ void fill(int *p) { *p = threadIdx.x; }
int main() { fill<<<1, 4>>>(0); int n; puts(hipGetErrorString(hipGetDeviceCount(&n))); return 1; }";

#[test]
#[ignore = "needs hipcc: just test-hip"]
fn hipcc_errors() {
    let hipcc = "hipcc --offload-arch=gfx90a fill.hip";
    let host = "c++ -I$(hipconfig --path)/include -x c++ -c fill.hip";
    let hide_gpus = "HIP_VISIBLE_DEVICES=-1";
    for (script, cause) in [
        (format!("{hipcc} --offload-arch=gfx999"), Some(Cause::GpuArchUnknownToCompiler)),
        (format!("{hipcc} -nostdinc++"), Some(Cause::ClangStdHeadersMissing)),
        (format!("{hipcc} -c -o fill.o; c++ fill.o"), Some(Cause::GpuRuntimeNotLinked)),
        (format!("{hipcc} -fgpu-rdc -c -o fill.o; c++ fill.o"), Some(Cause::DeviceLinkMissing)),
        (format!("{hipcc}; {hide_gpus} ./a.out"), Some(Cause::NoGpuVisible)),
        (host.into(), Some(Cause::HipPlatformUndefined)),
        (format!("{host} -D__HIP_PLATFORM_AMD__"), Some(Cause::GpuCodeInHostCompiler)),
        (format!("{hipcc} -v"), None),
    ] {
        assert_shows(&[("fill.hip", FILL)], &script, cause);
    }
}
