//! Acts as nvcc.
//!
//! clang compiles CUDA source, host code and all. As with the real nvcc, the host compiler, which
//! `-ccbin` chooses, compiles any other source and links.

mod archs;
mod names;
mod options;
#[cfg(test)]
mod tests;

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use causes::{Failure, Result};

use self::options::Options;
use crate::{
    arguments,
    build::{Build, Compilers, Flags, Input, Kind, Stage, kind_of, takes_value},
    device_code::Vendor,
    node::Gpus,
    process::{self, Outcome},
    toolkit::{CUDA, NOTICE, Toolkit, cuda_target_folder},
};

pub(crate) fn main(toolkit: &Toolkit, arguments: Vec<String>) -> Outcome {
    let before = arguments::in_variable("NVCC_PREPEND_FLAGS")?;
    let after = arguments::in_variable("NVCC_APPEND_FLAGS")?;
    let mut options = Options::parse([before, arguments, after].concat())?;
    if let Some(query) = options.query {
        return process::print(&answer(query));
    }
    let target = cuda_target_folder();
    let headers = toolkit.path(&format!("{target}/include"));
    let library_flags =
        ["lib/stubs", "lib"].map(|name| format!("-L{}", toolkit.path(&format!("{target}/{name}"))));
    if options.build.verbose {
        // CMake finds the toolkit's folders from these lines.
        process::note(&format!(
            "#$ TOP={}\n#$ INCLUDES={}\n#$ LIBRARIES={}",
            toolkit.root.display(),
            process::quoted([format!("-I{headers}")]),
            process::quoted(&library_flags),
        ));
    }
    options.classify_files()?;
    choose_archs(&mut options)?;
    check(&options.build)?;
    for warning in &options.warnings {
        process::note(&format!("nvcc warning : {warning}"));
    }

    let host_compiler = host_compiler(&options);
    let mut build = options.build;
    add_compile_flags(&mut build, options.device_debug);
    add_openmp(&mut build.flags, &headers);
    if build.has_gpu_source() {
        build.flags.gpu_source.extend(wrapper_flags(&host_compiler)?);
    }
    let runtime: &[&str] = match options.cudart.as_deref() {
        Some("none") => &[],
        Some("shared") => &["-lcudadevrt", "-lcudart"],
        _ => &["-lcudadevrt", "-lcudart_static", "-lrt", "-lpthread", "-ldl"],
    };
    // Within a group, the order of the libraries does not matter.
    build.inputs.insert(0, Input::Flag("-Wl,--start-group".into()));
    let last = library_flags.iter().map(String::as_str).chain(runtime.iter().copied());
    build.inputs.extend(last.chain(["-Wl,--end-group"]).map(|flag| Input::Flag(flag.into())));

    let host = (host_compiler, vec!["-isystem".into(), headers.clone()]);
    let (clang, headers) = (toolkit.clang()?, headers.into());
    build.run(&Compilers { vendor: Vendor::Nvidia, clang, headers, host })?;
    if options.run && build.stage == Stage::Link && !build.dry_run {
        let program = Path::new(".").join(build.output.as_deref().unwrap_or("a.out"));
        process::run(Command::new(program).args(&options.run_arguments))?;
    }
    Ok(())
}

fn choose_archs(options: &mut Options) -> Result {
    let mut native = None;
    if options.archs.arch.as_deref() == Some("native") {
        native = Gpus::of(Vendor::Nvidia)?.present().map(String::from);
        if native.is_none() {
            options.warnings.push("Cannot find valid GPU for '-arch=native', default arch is used");
        }
    }
    let build = &mut options.build;
    build.archs = options.archs.resolve(native.as_deref())?;
    if build.stage == Stage::DeviceCode("cubin") {
        build.archs.retain(|arch| arch.starts_with("sm_"));
        let target = match build.archs.len() {
            0 => "a virtual compute architecture",
            1 => return Ok(()),
            _ => "multiple GPU code instances",
        };
        let what = format!("Option '--cubin' is not allowed when compiling for {target}");
        return Err(Failure::new(what));
    }
    Ok(())
}

fn check(build: &Build) -> Result {
    if !build.has_files() {
        Err(Failure::new("No input files specified; use option --help for more information"))
    } else if build.has_too_few_outputs() {
        Err(Failure::new(
            "A single input file is required for a non-link phase when an outputfile is specified",
        ))
    } else {
        Ok(())
    }
}

fn add_compile_flags(build: &mut Build, device_debug: bool) {
    let flags = &mut build.flags;
    flags.all.push("-D__NVCC__".into());
    for (part, number) in ["MAJOR", "MINOR", "BUILD"].into_iter().zip(CUDA) {
        flags.all.push(format!("-D__CUDACC_VER_{part}__={number}"));
    }
    // nvcc and GCC accept what clang would refuse or warn of, and the flags may be meant for GCC.
    let lenient = [
        "-std=gnu++17",
        "-Wno-error=c++11-narrowing",
        "-Wno-register",
        "-Wno-vla-cxx-extension",
        "-Wno-unknown-warning-option",
        "-Wno-ignored-optimization-argument",
    ];
    flags.gpu_source.extend(lenient.map(String::from));
    if build.relocatable {
        flags.gpu_source.push("-D__CUDACC_RDC__".into());
    }
    let for_device: &[&str] = if device_debug { &["-O0", "-g"] } else { &["-O3"] };
    flags.device.extend(for_device.iter().map(|flag| flag.to_string()));
}

/// Gives CUDA source the `omp.h` that lets clang's OpenMP code run on GCC's library.
fn add_openmp(flags: &mut Flags, headers: &str) {
    flags.gpu_source.push(format!("-isystem{headers}/simulator/openmp"));
    if flags.host.iter().any(|flag| flag == "-fopenmp") {
        flags.gpu_source.extend(["-include".into(), "omp.h".into()]);
        // Both passes must see the same kernels, even those under `#ifdef _OPENMP`.
        flags.device.push("-D_OPENMP=201511".into());
    }
}

/// `-ccbin` names a compiler, or the folder of one.
fn host_compiler(options: &Options) -> PathBuf {
    let chosen = options.host_compiler.clone().or(env::var("NVCC_CCBIN").ok());
    let path = PathBuf::from(chosen.filter(|name| !name.is_empty()).unwrap_or("g++".into()));
    if path.is_dir() { path.join("g++") } else { path }
}

/// The header folders and macros that an MPI wrapper adds. clang needs them, as it compiles the CUDA
/// source in the wrapper's place.
fn wrapper_flags(host_compiler: &Path) -> Result<Vec<String>> {
    if !files::name_of(host_compiler).starts_with("mpi") {
        return Ok(Vec::new());
    }
    let shown = process::output_of(Command::new(host_compiler).arg("-show"))?;
    let mut words = arguments::split(&shown, "the MPI wrapper's command")?.into_iter();
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let value = if takes_value(&word) { words.next() } else { None };
        if kind_of(&word) == Kind::Language {
            flags.extend([word].into_iter().chain(value));
        }
    }
    Ok(flags)
}

fn answer(query: &str) -> String {
    let [major, minor, build] = CUDA;
    let list = |prefix| archs::SUPPORTED.map(|number| format!("{prefix}_{number}\n")).concat();
    match query {
        "code-ls" => list("sm"),
        "arch-ls" => list("compute"),
        // CMake knows nvcc by the first line, and takes its version from the third.
        "V" => format!(
            "nvcc: NVIDIA (R) Cuda compiler driver ({NOTICE})\n\
             This stand-in is built on clang, and holds nothing of NVIDIA's toolkit.\n\
             Cuda compilation tools, release {major}.{minor}, V{major}.{minor}.{build}\n\
             Build cuda_{major}.{minor}.simulated\n"
        ),
        _ => format!(include_str!("help.txt"), NOTICE),
    }
}
