fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=ROCM_PATH");

    let rocm = variable("ROCM_PATH");
    println!("cargo::rustc-link-search={rocm}/lib");
    println!("cargo::rustc-link-lib=amdhip64");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{rocm}/lib");

    let gpu = variable("CRAY_ACCEL_TARGET");
    println!("cargo::rustc-env=BUILT_FOR={gpu}");
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: load its module"))
}
