use crate::Shell;

/// Installs the parts that `with-simulator` has built, in the folder that follows.
const INSTALL: &str = r#"install_in() {
    "$COMPILER" install "$1" --runtime "$ROCM_PATH/lib/libbootcamp_simulator.so" --headers headers "${@:2}"
}"#;

fn shell_and_prelude() -> (Shell, String) {
    let shell = Shell::new("amd");
    shell.output(r#"cp -r "$COURSE/crates/simulator/include" headers"#);
    (shell, format!("COMPILER='{}'; {INSTALL};", env!("CARGO_BIN_EXE_simulator-compiler")))
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn installs_may_run_at_once_and_the_toolkits_may_be_moved() {
    let (shell, prelude) = shell_and_prelude();
    shell.output(&format!("{prelude} install_in first & install_in first; wait $!"));
    let listing = "find first -printf '%p %i %T@\\n' | sort";
    let before = shell.output(listing);
    assert_eq!(shell.output(&format!("{prelude} install_in first; {listing}")), before);
    shell.output(&format!("{prelude} touch headers/new.h first/notes; install_in first"));
    shell.output("ls first/cuda-13.0/include/new.h first/notes");

    shell.output("mv first 'new place'");
    let hip = "new\\ place/rocm-7.0.2/bin/hipcc square.cu main.c && ./a.out && ldd a.out";
    let loaded = shell.output(hip);
    assert!(loaded.contains("the square is 49"), "{loaded}");
    for library in ["libamdhip64.so.7", "libhsa-runtime64.so.1", "libamd_comgr.so.3"] {
        assert!(loaded.contains(&format!("new place/rocm-7.0.2/lib/{library}")), "{loaded}");
    }
    shell.prints("new\\ place/cuda-13.0/bin/nvcc square.cu main.c && ./a.out", "the square is 49");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn a_real_toolkit_is_never_replaced_and_a_missing_clang_is_named() {
    let (shell, prelude) = shell_and_prelude();
    shell.output("mkdir -p opt/cuda-13.0/bin");
    shell.fails(&format!("{prelude} install_in opt"), "cuda-13.0 is there already");
    shell.output("ls opt/cuda-13.0/bin");
    shell.fails(&format!("{prelude} install_in new --clang g++"), "it is not clang");
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn the_stub_driver_links_and_then_fails_every_call() {
    let shell = Shell::new("nvidia");
    shell.output(
        r#"echo 'int cuInit(int), printf(const char*, ...); int main() { printf("%d", cuInit(0)); }' > init.c
           nvcc init.c -lcuda; mkdir stub; ln -s "$CUDA_HOME/lib64/stubs/libcuda.so" stub/libcuda.so.1"#,
    );
    assert_eq!(shell.output("./a.out"), "0");
    assert_eq!(shell.output("LD_LIBRARY_PATH=stub ./a.out"), "34");
}
