use std::{env, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=native");
    cc::Build::new().file("native/device.c").compile("device");

    let out_dir = env::var("OUT_DIR").expect("Cargo sets OUT_DIR");
    bindgen::builder()
        .header("native/device.h")
        .generate()
        .expect("bindgen cannot read device.h")
        .write_to_file(Path::new(&out_dir).join("device.rs"))
        .expect("cannot write the bindings");
}
