//! Checks each MPI installation: its compiler wrapper, its library and its launcher must match.

use std::{fs, path::Path};

use causes::{Cause, Failure, Result};
use toolkits::{Env, Mpi, MpiKind, Vendor, launcher_kind};

use super::{Check, Prerequisite, Section, State, gpu::Presence, gpu_aware, mpi_probe::MpiProbe};
use crate::{compilers::programs_on_path, parallel, probe::MpiAnswer, version::version_in};

pub(super) struct MpiSurvey {
    /// Whether a build finds an MPI. If it does, that MPI is the first of `installs`.
    in_use: Result,
    installs: Vec<(Mpi, MpiProbe)>,
}

pub(super) fn survey(env: &Env) -> MpiSurvey {
    let is_wrapper =
        |name: &str| matches!(name.split('.').next(), Some("mpicc" | "mpiicc" | "mpiicx"));
    let wrappers = programs_on_path(env, is_wrapper);
    let others = parallel::map(&wrappers, |path| Mpi::of_wrapper(env, path.to_str()?));
    let in_use = Mpi::find(env);

    let mut all: Vec<Mpi> = Vec::new();
    for mpi in in_use.iter().cloned().chain(others.into_iter().flatten()) {
        if all.iter().all(|known| known.header != mpi.header) {
            all.push(mpi);
        }
    }
    let installs = parallel::map(&all, |mpi| (mpi.clone(), MpiProbe::of(env, mpi)));
    MpiSurvey { in_use: in_use.map(drop), installs }
}

pub(super) fn sections(
    env: &Env,
    survey: MpiSurvey,
    gpus: [(Vendor, Presence); 2],
) -> Vec<Section> {
    let mut sections = Vec::new();
    if let Err(failure) = survey.in_use {
        let check = Check::failed("MPI", State::Missing, failure).tests_for(Prerequisite::Mpi);
        sections.push(Section { title: "MPI".into(), checks: vec![check] });
    }
    for (mpi, answers) in survey.installs {
        let in_use = sections.is_empty();
        let mut checks = vec![wrapper(&mpi, in_use), library(env, &mpi, &answers.loaded)];
        checks.push(own_launcher(env, &mpi));
        if in_use {
            checks.extend(launcher_on_path(env, &mpi));
        }
        checks.extend(gpu_aware::checks(env, &mpi, &answers, gpus, in_use));
        let mut title = format!("{} {}", mpi.kind, mpi.version);
        if !in_use {
            title += ", not in use";
            checks = checks.into_iter().map(Check::not_in_use).collect();
        }
        sections.push(Section { title, checks });
    }
    sections
}

fn wrapper(mpi: &Mpi, in_use: bool) -> Check {
    let path = mpi.wrapper.as_ref().unwrap_or(&mpi.header).display();
    if in_use {
        Check::found("MPI", format!("{path} (by {})", mpi.found_by))
    } else {
        Check::found("MPI", format!("MPICC={path} chooses it"))
    }
}

/// Checks that a program linked to this MPI also loads it at run time.
fn library(env: &Env, mpi: &Mpi, loaded: &Result<MpiAnswer>) -> Check {
    const NAME: &str = "library";
    let loaded = match loaded {
        Ok(loaded) => loaded,
        Err(failure) => {
            return Check::failed(NAME, State::Problem, failure.clone())
                .tests_for(Prerequisite::MpiLibrary);
        }
    };
    let (kind, version) = (MpiKind::of_banner(&loaded.banner), version_in(&loaded.banner));
    let is_linked =
        mpi.library().and_then(|file| fs::canonicalize(file).ok()) == Some(loaded.file.clone());
    if is_linked || (kind == mpi.kind && version == version_in(&mpi.version)) {
        return Check::found(NAME, loaded.file.display().to_string());
    }
    let headline = loaded.banner.split([',', '\n']).next().unwrap_or_default().replace('\t', " ");
    let failure =
        Failure::new(format!("its programs would load {headline}, {}", loaded.file.display()))
            .because(Cause::MpiAbiMix)
            .detail(format!("LD_LIBRARY_PATH={}", env.get("LD_LIBRARY_PATH").unwrap_or_default()))
            .fix("unload one of the two, so that PATH and LD_LIBRARY_PATH name the same MPI");
    // This is only a warning, because libraries with the same soname should share an ABI.
    Check::failed(NAME, State::Warning, failure)
}

fn own_launcher(env: &Env, mpi: &Mpi) -> Check {
    const NAME: &str = "launcher";
    match mpi.launcher(env) {
        Some(launcher) => match mismatch(env, mpi, &launcher) {
            None => Check::found(NAME, format!("{}, which belongs to it", launcher.display())),
            Some(failure) => Check::failed(NAME, State::Warning, failure),
        },
        None if mpi.kind == MpiKind::CrayMpich => {
            Check::found(NAME, "it has none: the scheduler starts its ranks")
        }
        None => {
            let failure = Failure::unavailable(format!("found no mpirun of {}", mpi.kind)).fix(
                "install its programs (openmpi-bin or mpich), or launch with srun or flux run",
            );
            Check::failed(NAME, State::Missing, failure).tests_for(Prerequisite::MpiLauncher)
        }
    }
}

/// Warns if the `mpirun` or `mpiexec` on `PATH` belongs to another MPI.
fn launcher_on_path(env: &Env, mpi: &Mpi) -> Option<Check> {
    let own = mpi.launcher(env);
    let on_path = ["mpirun", "mpiexec"].into_iter().filter_map(|name| env.which(name));
    let mut others = on_path.filter(|on_path| Some(on_path) != own.as_ref());
    let failure = others.find_map(|on_path| mismatch(env, mpi, &on_path))?;
    let failure = match own {
        Some(own) => failure.fix(format!("start its programs with {}", own.display())),
        None => failure,
    };
    Some(Check::failed("on PATH", State::Warning, failure))
}

/// Why `launcher` cannot start this MPI's programs, if it cannot. A launcher that does not name its
/// MPI, such as a site's wrapper script, is assumed to match.
fn mismatch(env: &Env, mpi: &Mpi, launcher: &Path) -> Option<Failure> {
    let (kind, shown) = (launcher_kind(env, launcher), launcher.display());
    let uses_hydra = |kind| matches!(kind, MpiKind::Mpich | MpiKind::Mvapich | MpiKind::IntelMpi);
    if [kind, mpi.kind].contains(&MpiKind::Other) || (uses_hydra(kind) && uses_hydra(mpi.kind)) {
        return None;
    }
    if kind != mpi.kind {
        let what = format!("{shown} belongs to {kind}, but the library is {}", mpi.kind);
        return Some(Failure::new(what).because(Cause::RanksAreSingletons));
    }
    let major = *version_in(&env.output(launcher, &["--version"])?).first()?;
    (major != *version_in(&mpi.version).first()?).then(|| {
        Failure::new(format!(
            "{shown} is from {kind} {major}, but the library is version {}",
            mpi.version
        ))
        .because(Cause::PmiMismatch)
    })
}
