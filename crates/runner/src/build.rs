//! From a step to its binary: find the toolchain, then call Cargo.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use causes::{Failure, Result, Status};
use toolkits::{Archs, Backend, Collectives, Cuda, Mpi, Rocm, Vendor};

use crate::{
    BENCH, Course, Setting, Step, StepFlags, backend,
    built::Built,
    explain::explained,
    launch,
    line::{Line, short},
    note,
    supervise::{Ending, supervise},
};

/// Builds the step, or in a dry run only says how. Where nothing can be built, as in a pack or on
/// a compute node with no compiler, it takes the latest build.
pub(crate) fn obtain(
    course: &Course,
    setting: &Setting,
    step: Step,
    flags: &StepFlags,
) -> Result<Built> {
    let Course::Checkout { root, target } = course else {
        let mut built = Built::latest(course, &setting.request, step)?;
        // Once, as each launcher on PATH is started to learn whose it is.
        built.mpirun = launch::mpirun_path(setting, &built);
        note(format_args!("Backend: {}, as packed", built.target()));
        return Ok(built);
    };

    let (cargo, built) = match plan(root, target, setting, step, flags) {
        Ok(plan) => plan,
        Err(failure) => {
            let fallback = Built::fallback(course, setting, step);
            let Some(built) = fallback.filter(|_| failure.status() == Status::Unavailable) else {
                return Err(failure);
            };
            note(format_args!("Cannot build here: {}", failure.what()));
            note(format_args!("Using the latest build, for {}", built.target()));
            return Ok(built);
        }
    };
    run_tool(setting, &cargo, step.package)?;
    if !setting.request.dry_run {
        built.remember(course, step)?;
    }
    Ok(built)
}

/// Prints a command that builds `product` and, unless this is a dry run, runs it.
pub(crate) fn run_tool(setting: &Setting, line: &Line, product: &str) -> Result {
    note(format_args!("$ {line}"));
    if setting.request.dry_run {
        return Ok(());
    }
    let mut env = setting.env.clone();
    // Cargo writes to a pipe of ours, and would take that for a file.
    if io::stderr().is_terminal() && env.get("NO_COLOR").is_none() {
        env.set("CARGO_TERM_COLOR", "always");
    }
    let outcome = supervise(line, &env, None)?;
    match outcome.ending {
        Ending::Exited(status) if status.success() => Ok(()),
        Ending::Interrupted => Err(Failure::new("the build was interrupted")),
        _ => {
            let failure = Failure::new(format!("{product} did not build"));
            Err(explained(failure, setting, &outcome.findings).fix("mend the first error above"))
        }
    }
}

fn plan(
    root: &Path,
    target: &Path,
    setting: &Setting,
    step: Step,
    flags: &StepFlags,
) -> Result<(Line, Built)> {
    let mut cargo = Line::new(["cargo", "build", "-p", step.package]);
    let mut built =
        if step.mpi { Built::against(setting, setting.mpi()) } else { Built::default() };
    if !setting.elsewhere {
        compilers(setting)?;
    }
    if step.gpu {
        let (backend, reason) = backend::choose(setting, flags)?;
        note(format_args!("Backend: {backend}, as {reason}"));
        if backend != Backend::OpenCl {
            cargo.args(["--no-default-features", "--features", &features(setting, step, backend)]);
        }
        built.backend = Some(backend);
        built.arch = architectures(setting, backend)?;
        built.arch.iter().for_each(|arch| cargo.set("BOOTCAMP_ARCH", arch.to_string()));
        only_noted_in_dry_run(setting, || gpu_toolchain(setting, step, backend, &mut cargo))?;
    }

    if step.mpi {
        only_noted_in_dry_run(setting, || setting.find_mpi().map(drop))?;
    }
    if step.always_binds() {
        only_noted_in_dry_run(setting, || libclang(setting, &mut cargo))?;
    }

    let folder = match &setting.site {
        Some(site) if setting.elsewhere => PathBuf::from("target/steps").join(&site.name),
        // A step that links no MPI still shares the folder, and so the compiled crates, of those that do.
        _ => target.join("steps").join(folder_name(built.backend, setting.mpi())),
    };
    if !setting.request.dry_run && !setting.elsewhere {
        crate::seed::from_command_build(target, &folder);
    }
    cargo.args(["--target-dir".into(), short(&folder)]);
    if !setting.elsewhere && !std::env::current_dir().is_ok_and(|here| here == root) {
        cargo.args(["--manifest-path".into(), short(&root.join("Cargo.toml"))]);
    }
    built.binary = folder.join("debug").join(step.package);
    Ok((cargo, built))
}

/// `bench` does without NCCL or RCCL where that is not installed, and lists the path as not run.
fn features(setting: &Setting, step: Step, backend: Backend) -> String {
    let is_here = |vendor| setting.elsewhere || Collectives::find(&setting.env, vendor).is_ok();
    match step == BENCH && backend.vendor(&setting.env).is_some_and(is_here) {
        true => format!("{backend},collectives"),
        false => backend.name().into(),
    }
}

/// The `mpi` crate does not notice a swapped MPI, so each install gets a folder of its own.
pub(crate) fn folder_name(backend: Option<Backend>, mpi: Option<&Mpi>) -> String {
    let backend = backend.unwrap_or(Backend::OpenCl);
    let Some(mpi) = mpi else { return backend.to_string() };
    // FNV-1a: the standard library's hasher may change between releases of Rust.
    let hash = mpi
        .to_string()
        .bytes()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{backend}-{}-{:04x}", mpi.kind.id(), hash >> 16)
}

/// A plan is worth printing even where a tool is missing.
pub(crate) fn only_noted_in_dry_run(setting: &Setting, check: impl FnOnce() -> Result) -> Result {
    match if setting.elsewhere { Ok(()) } else { check() } {
        Err(failure) if setting.request.dry_run => {
            note(format_args!("A real run would stop here: {}", failure.what()));
            Ok(())
        }
        result => result,
    }
}

pub(crate) fn compilers(setting: &Setting) -> Result {
    let tools = [
        ("cargo", "install Rust from https://rustup.rs, which needs no root"),
        ("cc", "install gcc, or load its module"),
    ];
    match tools.into_iter().find(|(tool, _)| setting.env.which(tool).is_none()) {
        Some((tool, fix)) => Err(Failure::unavailable(format!("found no {tool} on PATH")).fix(fix)),
        None => Ok(()),
    }
}

pub(crate) fn architectures(setting: &Setting, backend: Backend) -> Result<Option<Archs>> {
    let Some(vendor) = backend.vendor(&setting.env) else { return Ok(None) };
    let mut env = setting.env.clone();
    match setting.named_arch(Some(backend)) {
        Some(arch) => env.set("BOOTCAMP_ARCH", arch.to_string()),
        None if setting.elsewhere => {
            note("This site's profile names no GPU architecture: a real run needs --arch");
            return Ok(None);
        }
        None => {}
    }
    let (archs, source) = Archs::resolve_with(&env, vendor, || setting.gpus_present(vendor))?;
    if source != "BOOTCAMP_ARCH" {
        note(format_args!("Architecture: {archs}, from {source}"));
    }
    Ok(Some(archs))
}

/// Finds now what the build scripts will look for, so that a missing part costs no minute of compiling.
fn gpu_toolchain(setting: &Setting, step: Step, backend: Backend, cargo: &mut Line) -> Result {
    let env = &setting.env;
    let Some(vendor) = backend.vendor(env) else { return toolkits::opencl_loader(env).map(drop) };
    if vendor == Vendor::Nvidia {
        // `cudarc` does not look on PATH, and would add another toolkit's folders.
        cargo.set("CUDA_HOME", Cuda::find(env)?.root.to_string_lossy());
    }
    if backend == Backend::Hip {
        let rocm = Rocm::find(env)?;
        if vendor == Vendor::Amd {
            rocm.compiler(env)?;
        }
        libclang(setting, cargo)?;
    }
    if step.collectives {
        Collectives::find(env, vendor)?;
    }
    Ok(())
}

/// The `mpi` crate runs bindgen too, and no build script of ours can tell it anything.
fn libclang(setting: &Setting, cargo: &mut Line) -> Result {
    for (name, path) in toolkits::bindgen_variables(&setting.env)? {
        if cargo.variables.iter().all(|(set, _)| set != name) {
            cargo.set(name, path.to_string_lossy());
        }
    }
    Ok(())
}
