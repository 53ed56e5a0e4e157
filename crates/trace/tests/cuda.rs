//! The library's declarations of CUDA's and NCCL's calls, against the real headers.

mod support;

use std::process::Command;

use support::{source, succeed};

#[test]
#[ignore = "needs nvcc: just test-cuda"]
fn each_wrapper_passes_what_the_header_declares() {
    let toolkit = toolkits::Cuda::find(&toolkits::Env::current()).unwrap();
    for header in ["-DCHECK_CUDA", "-DCHECK_NCCL"] {
        let mut compiler = Command::new("nvcc");
        compiler.args(["-std=c++17", "-c", "-o", "/dev/null", header]);
        compiler.arg("-I").arg(&toolkit.include_dir).arg("-I").arg(toolkit.root.join("include"));
        succeed(compiler.arg(source("prototypes.cpp")));
    }
}
