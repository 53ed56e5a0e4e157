//! Acts as hipcc, as ROCm's clang or as Cray's.
//!
//! | Program | Compiles as HIP | Links the HIP runtime |
//! |---|---|---|
//! | `hipcc` | All C++ source | Always |
//! | `amdclang++` | A `.hip` file, or with `-x hip` | If the program calls it |
//! | ROCm's `clang++`, `crayCC` | The same | With HIP source, or with `--hip-link` |

mod archs;
mod options;
#[cfg(test)]
mod tests;

use std::{env, os::unix::process::CommandExt, path::Path, process::Command};

use causes::{Failure, Result};

use self::options::Options;
use crate::{
    arguments,
    build::{Compilers, Input, Stage},
    device_code::Vendor,
    node::Gpus,
    process::{self, Outcome},
    toolkit::{CRAY_COMPILER, NOTICE, Toolkit},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Hipcc,
    Amdclang,
    RocmClang,
    Cray,
}

/// Which compiler to act as.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Driver {
    family: Family,
    is_cxx: bool,
}

impl Driver {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let family = match name {
            "hipcc" => Family::Hipcc,
            "amdclang++" | "amdclang" => Family::Amdclang,
            "clang++" | "clang" => Family::RocmClang,
            "crayCC" | "craycc" => Family::Cray,
            _ => return None,
        };
        Some(Self { family, is_cxx: !matches!(name, "amdclang" | "clang" | "craycc") })
    }

    fn mode_flag(self) -> String {
        format!("--driver-mode={}", if self.is_cxx { "g++" } else { "gcc" })
    }
}

pub(crate) fn main(driver: Driver, toolkit: &Toolkit, mut arguments: Vec<String>) -> Outcome {
    let is_hipcc = driver.family == Family::Hipcc;
    if is_hipcc {
        if env::var("HIP_PLATFORM").is_ok_and(|platform| platform == "nvidia") {
            let failure = Failure::new("the simulated hipcc has no NVIDIA platform");
            return Err(failure.fix("unset HIP_PLATFORM").into());
        }
        arguments.extend(arguments::in_variable("HIPCC_COMPILE_FLAGS_APPEND")?);
        arguments.extend(arguments::in_variable("HIPCC_LINK_FLAGS_APPEND")?);
    }
    let mut options = Options::parse(arguments, is_hipcc)?;
    if options.wants_version {
        return process::print(&version(driver, toolkit)?);
    }
    let rocm = match driver.family {
        Family::Cray => rocm_for_cray(&options),
        _ => Some(toolkit.clone()),
    };
    if options.build.verbose {
        process::note(version(driver, toolkit)?.trim_end());
        if let Some(rocm) = &rocm {
            // CMake finds ROCm from this line.
            let (root, version) = (rocm.root.display(), rocm.rocm()?.hip_version());
            process::note(&format!("Found HIP installation: {root}, version {version}"));
        }
    }
    options.build.verbose |= is_hipcc && env::var("HIPCC_VERBOSE").is_ok_and(|level| level != "0");

    let uses_hip = options.build.has_gpu_source() || options.hip_link;
    let (mut compile_flags, mut link_flags) = (Vec::new(), Vec::new());
    if let Some(rocm) = rocm.as_ref().filter(|_| options.build.has_files()) {
        if is_hipcc {
            compile_flags = hipcc_flags(rocm, &options);
        }
        if options.build.stage == Stage::Link {
            link_flags = runtime_flags(driver.family, rocm, uses_hip);
        }
    }
    let clang = toolkit.clang()?;
    match rocm {
        Some(rocm) if !options.is_for_plain_clang() => {
            prepare(&mut options, is_hipcc)?;
            options.build.flags.all.splice(..0, compile_flags);
            options.build.inputs.extend(link_flags.into_iter().map(Input::Flag));
            let host = (clang.clone(), vec![driver.mode_flag(), "-Qunused-arguments".into()]);
            let headers = rocm.root.join("include");
            options.build.run(&Compilers { vendor: Vendor::Amd, clang, headers, host })
        }
        None if uses_hip => Err(Failure::new(
            "cannot find ROCm device library; provide its path via '--rocm-path' or \
             '--rocm-device-lib-path', or pass '-nogpulib' to build without ROCm device library",
        )
        .fix("load a rocm module")
        .into()),
        _ => {
            let mut command = Command::new(&clang);
            command.arg(driver.mode_flag()).args(compile_flags).args(options.for_plain_clang);
            let error = command.args(link_flags).exec();
            Err(Failure::new(format!("cannot start {}: {error}", clang.display())).into())
        }
    }
}

/// Checks a build that has GPU source, and fills in the defaults.
fn prepare(options: &mut Options, is_hipcc: bool) -> Result {
    let wants_assembly = options.has_flag(|flag| flag == "-S" || flag == "-emit-llvm");
    let build = &mut options.build;
    if wants_assembly && matches!(build.stage, Stage::DeviceCode(_)) {
        return Err(Failure::new("the simulator has no GPU assembly or bitcode")
            .fix("leave out -S and -emit-llvm, or use a real ROCm"));
    }
    if build.has_too_few_outputs() {
        return Err(Failure::new("cannot specify -o when generating multiple output files"));
    }
    for input in &build.inputs {
        if let Input::Gpu(path) = input
            && !Path::new(path).exists()
        {
            return Err(Failure::new(format!("no such file or directory: '{path}'")));
        }
    }
    if build.archs.is_empty() {
        let gpus = Gpus::of(Vendor::Amd)?;
        let present = gpus.present().filter(|_| is_hipcc);
        build.archs.push(present.unwrap_or(archs::DEFAULT).into());
    }
    for arch in build.archs.iter_mut().filter(|arch| *arch == "native") {
        *arch = Gpus::of(Vendor::Amd)?.present().map(String::from).ok_or(Failure::new(
            "cannot determine amdgcn architecture: No AMD GPU detected in the system; \
             consider passing it via '--offload-arch'",
        ))?;
    }
    build.archs = archs::resolve(&build.archs)?;
    if options.host_only {
        build.archs.clear();
    }
    // This is the default of ROCm's clang, and clang 15 has an older one.
    build.flags.gpu_source.push("-std=gnu++17".into());
    Ok(())
}

/// What hipcc adds for every source file.
fn hipcc_flags(rocm: &Toolkit, options: &Options) -> Vec<String> {
    let mut flags = vec!["-D__HIP_PLATFORM_AMD__".into(), "-isystem".into(), rocm.path("include")];
    if !options.has_flag(|flag| flag.starts_with("-O")) {
        flags.push("-O3".into());
    }
    flags.push("-Wno-unused-command-line-argument".into());
    flags
}

/// What links the HIP runtime.
fn runtime_flags(family: Family, rocm: &Toolkit, uses_hip: bool) -> Vec<String> {
    let library = match family {
        _ if uses_hip => "-lamdhip64",
        Family::Hipcc => "-lamdhip64",
        Family::Amdclang => "-Wl,--push-state,--as-needed,-lamdhip64,--pop-state",
        Family::RocmClang | Family::Cray => return Vec::new(),
    };
    let folder = rocm.path("lib");
    let flags = [&format!("-L{folder}"), "-Xlinker", "-rpath", "-Xlinker", &folder, library];
    flags.map(String::from).into()
}

/// Cray's compiler has no HIP of its own, and uses that of the loaded rocm module.
fn rocm_for_cray(options: &Options) -> Option<Toolkit> {
    let root = options.rocm_path.clone().or(env::var("ROCM_PATH").ok())?;
    Toolkit::containing(Path::new(&root)).filter(|toolkit| toolkit.rocm().is_ok())
}

fn version(driver: Driver, toolkit: &Toolkit) -> Result<String> {
    let (name, folder) = match driver.family {
        Family::Cray => (format!("Cray clang version {CRAY_COMPILER}"), "bin"),
        _ => (format!("AMD clang version {}", toolkit.rocm()?.clang), "lib/llvm/bin"),
    };
    let mut text = String::new();
    if driver.family == Family::Hipcc {
        text = format!("HIP version: {}-simulated\n", toolkit.rocm()?.hip_version());
    }
    let (cpu, folder) = (env::consts::ARCH, toolkit.path(folder));
    Ok(format!(
        "{text}{name} ({NOTICE})\nTarget: {cpu}-unknown-linux-gnu\nThread model: posix\n\
         InstalledDir: {folder}\n"
    ))
}
