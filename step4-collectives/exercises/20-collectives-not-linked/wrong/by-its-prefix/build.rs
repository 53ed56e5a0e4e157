use std::env::{self, VarError};

fn main() -> Result<(), VarError> {
    let lib_dir = env::var("ROCM_PATH")? + "/lib";
    println!("cargo::rustc-link-search=native={lib_dir}");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{lib_dir}");
    println!("cargo::rustc-link-lib=nccl");
    Ok(())
}
