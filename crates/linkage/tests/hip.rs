//! Programs built by the real hipcc, compared with what `clang-offload-bundler` lists.

mod fixture;

use std::collections::BTreeSet;

use fixture::Fixture;
use linkage::Gpus::Each;

/// The bundler's command. Debian's version 19 is preferred, because the one that comes with
/// Debian's hipcc cannot compress. The bundler needs `llvm-objcopy` on `PATH`.
const BUNDLER: &str = r#"PATH=$PATH:$(hipconfig -l)$(printf ':%s' /usr/lib/llvm-*/bin)
    "$(command -v clang-offload-bundler-19 || echo clang-offload-bundler)""#;

fn built(flags: &str) -> Fixture {
    let fixture = Fixture::new();
    let include = "#include <hip/hip_runtime.h>\n";
    fixture.write("a.hip", format!("{include}__global__ void a(int *p) {{ *p = 1; }} int main() {{ a<<<1, 1>>>(nullptr); }}"));
    fixture.write("b.hip", format!("{include}__global__ void b(int *p) {{ *p = 2; }}"));
    fixture.sh(&format!("hipcc a.hip -o app {flags}"));
    fixture
}

fn listed_by_bundler(fixture: &Fixture, bundle: &str) -> BTreeSet<String> {
    let ids = fixture.sh(&format!("{BUNDLER} --list --type=bc --input={bundle}"));
    ids.lines().filter_map(|id| Some(id.split_once("amdhsa--")?.1.into())).collect()
}

fn archs(fixture: &Fixture) -> BTreeSet<String> {
    let report = fixture.inspect("app").unwrap();
    assert_eq!(report.damage(), None);
    report.gpu_archs().into_iter().collect()
}

#[test]
#[ignore = "needs hipcc: just test-hip"]
fn architectures_agree_with_the_bundler() {
    let fixture = built("b.hip --offload-arch=gfx942 --offload-arch=gfx90a:xnack+");
    fixture.sh("objcopy --dump-section .hip_fatbin=bundle app copy");
    assert_eq!(archs(&fixture), listed_by_bundler(&fixture, "bundle"));
    assert_eq!(fixture.mismatches("app", Each, "gfx942 gfx90a"), []);
    assert!(
        fixture.mismatches("app", Each, "gfx90a:xnack-")[0].details()[0]
            .contains("gfx90a:xnack+, gfx942")
    );
    fixture.assert_healthy();
}

#[test]
#[ignore = "needs hipcc and a bundler of clang 19 or later: just test-hip"]
fn compressed_architectures_agree_with_the_bundler() {
    let fixture = Fixture::new();
    fixture.program("");
    // This stands in for a code object, which is never parsed. It is large enough for many zstd
    // blocks.
    fixture.sh("seq 500000 > code");
    let mut expected = BTreeSet::new();
    for arch in ["gfx942", "gfx1100"] {
        let targets = format!("host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--{arch}");
        fixture.sh(&format!(
            "{BUNDLER} --compress --type=bc --targets={targets} --input=/dev/null --input=code --output={arch}
             head -c 4 {arch} | grep -q CCOB; cat {arch} >> section; truncate -s %4096 section"
        ));
        expected.extend(listed_by_bundler(&fixture, arch));
    }
    fixture.sh("objcopy --add-section .hip_fatbin=section app");
    assert_eq!((archs(&fixture), 2), (expected.clone(), expected.len()));
}

/// A bundler that has zstd never writes zlib. So this compresses its plain bundle, and the bundler
/// confirms the result by reading it. No compiler here knows the target, which is only a name to it.
#[test]
#[ignore = "needs hipcc and a bundler of clang 19 or later: just test-hip"]
fn a_zlib_bundle_for_a_generic_target_agrees_with_the_bundler() {
    let fixture = Fixture::new();
    fixture.program("");
    let targets = "host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx11-7-generic";
    fixture.sh(&format!(
        "seq 500000 > code
         {BUNDLER} --type=bc --targets={targets} --input=/dev/null --input=code --output=plain"
    ));
    let plain = std::fs::read(fixture.path("plain")).unwrap();
    let stream = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 1);
    let sizes = [24 + stream.len(), plain.len()].map(|size| (size as u32).to_le_bytes()).concat();
    let (version_2_zlib, hash) = (b"CCOB\x02\0\0\0", [0; 8]);
    fixture.write("bundle", [&version_2_zlib[..], &sizes, &hash, &stream].concat());
    fixture.sh("objcopy --add-section .hip_fatbin=bundle app");

    assert_eq!(archs(&fixture), listed_by_bundler(&fixture, "bundle"));
    assert_eq!(fixture.mismatches("app", Each, "gfx1170 gfx1172"), []);
    assert_eq!(fixture.mismatches("app", Each, "gfx1100").len(), 1);
}

#[test]
#[ignore = "needs hipcc and RCCL: just test-hip"]
fn rccls_code_counts_too() {
    let fixture = built("--offload-arch=gfx90a -Wl,--no-as-needed -lrccl");
    fixture.assert_healthy();
    assert!(archs(&fixture).len() > 1);
    assert!(
        fixture
            .mismatches("app", Each, "gfx600")
            .iter()
            .any(|finding| finding.what().starts_with("librccl"))
    );
}
