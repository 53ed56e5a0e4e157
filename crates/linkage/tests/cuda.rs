//! Programs built by the real nvcc, compared with what `cuobjdump` lists.

mod fixture;

use std::collections::BTreeSet;

use causes::Cause;
use fixture::Fixture;
use linkage::Gpus::{Any, Each};

const TOOLKIT: &str = r#""$(dirname "$(command -v nvcc)")/..""#;

fn with_kernels() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("a.cu", "__global__ void a(int *p) { *p = 1; } int main() { a<<<1, 1>>>(0); }");
    fixture.write("b.cu", "__global__ void b(int *p) { *p = 2; }");
    fixture
}

#[track_caller]
fn assert_agrees_with_cuobjdump(fixture: &Fixture, name: &str) {
    let listing = fixture.sh(&format!("cuobjdump -lelf -lptx {name}"));
    let arch = |line: &str| match line.rsplit_once("sm_")?.1.split_once('.')? {
        (number, "ptx") => Some(format!("compute_{number}")),
        (number, _) => Some(format!("sm_{number}")),
    };
    let expected: BTreeSet<_> = listing.lines().filter_map(arch).collect();
    assert!(!expected.is_empty());
    assert_eq!(BTreeSet::from_iter(fixture.inspect(name).unwrap().gpu_archs()), expected);
}

#[test]
#[ignore = "needs nvcc and cuobjdump: just test-cuda"]
fn architectures_agree_with_cuobjdump() {
    let fixture = with_kernels();
    for flags in [
        "-arch=sm_80 -Xfatbin -compress-all",
        "-arch=sm_86 -rdc=true",
        "-gencode arch=compute_90a,code=[sm_90a,compute_90a] -gencode arch=compute_100f,code=[sm_100f,compute_100f]",
    ] {
        fixture.sh(&format!("nvcc a.cu b.cu -o app {flags}"));
        assert_agrees_with_cuobjdump(&fixture, "app");
    }
}

#[test]
#[ignore = "needs NCCL and cuobjdump: just test-cuda"]
fn nccls_architectures_agree_with_cuobjdump() {
    let fixture = Fixture::new();
    let nccl =
        format!("find -H {TOOLKIT}/lib* /usr/lib* -maxdepth 2 -name libnccl.so.2 | head -n 1");
    fixture.sh(&format!(r#"ln -s "$({nccl})" libnccl.so.2"#));
    assert_agrees_with_cuobjdump(&fixture, "libnccl.so.2");
}

#[test]
#[ignore = "needs nvcc: just test-cuda"]
fn ptx_runs_on_later_gpus() {
    let fixture = with_kernels();
    fixture.sh(
        "nvcc a.cu -o app -gencode arch=compute_80,code=sm_80; nvcc a.cu -o portable -arch=sm_80",
    );
    assert_eq!(fixture.mismatches("app", Each, "sm_80 sm_86"), []);
    assert!(fixture.mismatches("app", Each, "sm_80 sm_90")[0].what().ends_with("runs on sm_90"));
    assert_eq!(fixture.mismatches("app", Any, "sm_80 sm_90"), []);
    assert_eq!(fixture.mismatches("app", Any, "gfx942").len(), 1);
    assert_eq!(fixture.mismatches("portable", Each, "sm_90"), []);
    assert_eq!(fixture.mismatches("portable", Each, "sm_75").len(), 1);
}

#[test]
#[ignore = "needs nvcc: just test-cuda"]
fn a_librarys_gpu_code_is_checked_separately() {
    let fixture = with_kernels();
    fixture.sh("nvcc b.cu -shared -Xcompiler -fPIC -o libb.so -gencode arch=compute_80,code=sm_80");
    fixture.sh("nvcc a.cu -o app -arch=sm_90 -Xlinker --no-as-needed,@/libb.so");
    let mismatches = fixture.mismatches("app", Each, "sm_90");
    assert!(mismatches.len() == 1 && mismatches[0].what().contains("libb.so has no code"));
}

#[test]
#[ignore = "needs the CUDA toolkit: just test-cuda"]
fn the_real_stub_is_recognised_wherever_it_is_copied() {
    let fixture = Fixture::new();
    fixture.sh(&format!(
        r#"cp "$(find -H {TOOLKIT} -path '*/stubs/libcuda.so' | head -n 1)" libcuda.so.1"#
    ));
    fixture.program("libcuda.so.1 -Wl,-rpath,@");
    fixture.assert_finding(Cause::CudaStubLibrary, &["@/libcuda.so.1"]);
}
