fn main() {
    println!("cargo::rerun-if-changed=native");
    cc::Build::new().file("native/device.c").compile("device");
}
