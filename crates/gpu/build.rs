//! Chooses the backend, once, for this crate and for every package that depends on it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(r#"cargo::rustc-check-cfg=cfg(backend, values("cuda", "hip", "opencl"))"#);
    let features = [
        ("cuda", cfg!(feature = "cuda")),
        ("hip", cfg!(feature = "hip")),
        ("opencl", cfg!(feature = "opencl")),
    ];
    match features.into_iter().find(|&(_, on)| on) {
        Some((backend, _)) => {
            println!(r#"cargo::rustc-cfg=backend="{backend}""#);
            println!("cargo::metadata=backend={backend}");
        }
        None => println!("cargo::error=no backend is on: add --features opencl, cuda or hip"),
    }
}
