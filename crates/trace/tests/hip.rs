//! The library's declarations of HIP's and RCCL's calls, against the real headers.

mod support;

use std::process::Command;

use support::{source, succeed};

#[test]
#[ignore = "needs ROCm: just test-hip"]
fn each_wrapper_passes_what_the_header_declares() {
    let rocm = toolkits::Rocm::find(&toolkits::Env::current()).unwrap();
    for header in ["-DCHECK_HIP", "-DCHECK_RCCL"] {
        let mut compiler = Command::new("c++");
        compiler.args(["-std=c++17", "-fsyntax-only", "-D__HIP_PLATFORM_AMD__", header, "-I"]);
        succeed(compiler.arg(rocm.include_dir()).arg(source("prototypes.cpp")));
    }
}
