//! What `build-support` does for the other steps, by hand: compile, bind, link.
//!
//! Cargo runs this program first, and obeys each `cargo::` line that it prints. What it must
//! find out on the way is in `decide/`.

mod decide;

use std::{fs, path::Path};

use causes::{Context, Failure, Result};
use decide::{Toolkit, Vendor, decided, variable};

fn main() -> Result {
    program_flags::generate_args()?;
    println!("cargo::rerun-if-changed=native");
    println!("cargo::rerun-if-changed=kernels");

    let mut build = cc::Build::new();
    let link_flags = match decide::vendor()? {
        None => opencl(&mut build)?,
        Some(vendor) => gpu(&mut build, vendor)?,
    };
    // `cc` makes liblaunch.a, and prints the lines that link it.
    build.try_compile("launch").context("the device code did not compile")?;
    bind()?;

    for flag in &link_flags {
        println!("cargo::rustc-link-arg={flag}");
    }
    let source = if wants_rpath() { "for the libraries above" } else { "BOOTCAMP_NO_RPATH" };
    decided("LINK_FLAGS", link_flags.join(" "), source);
    Ok(())
}

/// Sets up the compiler for OpenCL, and gives the link flags.
fn opencl(build: &mut cc::Build) -> Result<Vec<String>> {
    let (include_dir, lib_dir) = decide::opencl()?;
    let kernel = fs::read_to_string("kernels/squares.cl").context("cannot read the kernel")?;
    // `{:?}` quotes the text in a way that C reads too.
    build.file("native/launch.c").define("KERNEL_SOURCE", format!("{kernel:?}").as_str());
    build.include(include_dir);

    let compiler = build.try_get_compiler().context("found no C compiler")?;
    decided("COMPILER", compiler.path().display(), "CC, or else the cc crate's default");
    decided("ARCHS", "none", "OpenCL's driver compiles the kernel at run time");
    decided("GTL", "none", "Cray has none for OpenCL");
    Ok([folder_flags(&lib_dir), vec!["-lOpenCL".into()]].concat())
}

/// The same for CUDA and HIP.
fn gpu(build: &mut cc::Build, vendor: Vendor) -> Result<Vec<String>> {
    let toolkit = Toolkit::find(vendor)?;
    let archs = decide::archs(vendor)?;
    // Left to itself, `cc` adds flags for gcc, which nvcc refuses.
    build.file("native/launch.cu").compiler(&toolkit.compiler).no_default_flags(true);
    build.warnings(false).flag("-O2");
    match vendor {
        Vendor::Nvidia => {
            for arch in &archs {
                // Machine code and no PTX, so that a wrong architecture fails.
                build
                    .flag(format!("-gencode=arch={},code={arch}", arch.replace("sm_", "compute_")));
            }
            // Rust's programs are position-independent, so what they link must be.
            build.flag("-Xcompiler=-fPIC");
        }
        Vendor::Amd => {
            build.flags(archs.iter().map(|arch| format!("--offload-arch={arch}")));
            build.flags(["-fPIC", "-x", "hip"]).env("HIP_PLATFORM", "amd");
        }
    }
    if cfg!(feature = "hip") {
        build.define("WITH_HIP", None);
        if vendor == Vendor::Nvidia {
            let (rocm, _) = decide::rocm()?;
            build.define("__HIP_PLATFORM_NVIDIA__", None).include(rocm.join("include"));
        }
    }

    // rustc links, and so nothing that nvcc or hipcc would add comes by itself.
    let mut flags = folder_flags(&toolkit.lib_dir);
    flags.extend([format!("-l{}", toolkit.runtime), "-lstdc++".into()]);
    if let Some((lib_dir, libraries)) = decide::gtl(&archs)? {
        flags.extend(folder_flags(&lib_dir));
        // The program calls nothing in GTL, so the linker would drop it as unneeded.
        flags.push(format!("-Wl,--push-state,--no-as-needed,{},--pop-state", libraries.join(",")));
    }
    Ok(flags)
}

/// `-L` tells the linker where a library is. An rpath tells the loader, when the program starts.
fn folder_flags(dir: &Path) -> Vec<String> {
    // Both look there anyway, and in an rpath it would hide the folders that follow it.
    if toolkits::is_system_dir(dir) {
        return Vec::new();
    }
    let mut flags = vec![format!("-L{}", dir.display())];
    if wants_rpath() {
        // A RUNPATH, which LD_LIBRARY_PATH can overrule. -Xlinker keeps a comma in a path.
        flags.extend(["-Wl,--enable-new-dtags".into(), "-Xlinker".into()]);
        flags.push(format!("-rpath={}", dir.display()));
    }
    flags
}

fn wants_rpath() -> bool {
    variable("BOOTCAMP_NO_RPATH").as_deref() != Some("1")
}

/// Turns the C header into Rust declarations, for `src/native.rs` to include.
fn bind() -> Result {
    // bindgen panics where there is none.
    toolkits::libclang(&toolkits::Env::current())?;
    let out_dir = std::env::var("OUT_DIR").map_err(|_| Failure::usage("run this through Cargo"))?;
    bindgen::builder()
        .header("native/launch.h")
        .derive_default(true)
        .generate()
        .context("bindgen cannot read launch.h")?
        .write_to_file(Path::new(&out_dir).join("launch.rs"))
        .context("cannot write the bindings")
}
