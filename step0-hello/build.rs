//! Cargo runs this before it compiles `main.rs`, and tells it about the build in variables.
//! It passes some on, for `env!` to bake into the program.

use std::{env, process::Command};

fn main() {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    // rustc links through a C compiler: `cc`, unless Cargo's settings name another.
    let linker = env::var("RUSTC_LINKER").unwrap_or("cc".into());

    println!("cargo::rustc-env=BUILT_COMPILER={}", version(&variable("RUSTC")));
    println!("cargo::rustc-env=BUILT_LINKER={linker}, which is {}", version(&linker));
    println!("cargo::rustc-env=BUILT_TARGET={}", variable("TARGET"));
    println!("cargo::rustc-env=BUILT_PROFILE={}", variable("PROFILE"));
    // Loading a module changes PATH, and with it what `cc` means.
    println!("cargo::rerun-if-env-changed=PATH");
}

fn version(program: &str) -> String {
    let output = Command::new(program).arg("--version").output().map(|output| output.stdout);
    String::from_utf8_lossy(&output.unwrap_or_default()).lines().next().unwrap_or("unknown").into()
}
