//! Checks whether an MPI is GPU-aware, either by default or with its GPU-aware switch set.

use causes::{Cause, Failure, Result, command_name};
use toolkits::{Archs, Env, Gtl, Mpi, MpiKind, Vendor};

use super::{
    Check, Prerequisite, State,
    gpu::Presence,
    mpi_probe::{MpiProbe, is_switched_on, lacks_support, query},
};
use crate::probe::MpiAnswer;

const NAME: &str = "GPU-aware";

/// The checks for each relevant vendor: those with a GPU here, or else those with a toolkit.
pub(super) fn checks(
    env: &Env,
    mpi: &Mpi,
    probe: &MpiProbe,
    gpus: [(Vendor, Presence); 2],
    in_use: bool,
) -> Vec<Check> {
    let Ok(loaded) = &probe.loaded else { return Vec::new() };
    if let Err(failure) = &probe.start {
        return vec![failed_init(env, mpi, failure)];
    }
    let best = gpus[0].1.max(gpus[1].1);
    let has_gpu = matches!(best, Presence::Gpus(_));
    let vendors: Vec<Vendor> = if best == Presence::Nothing {
        // With no GPU and no toolkit, guess the vendor from the Cray target or the MPI's build.
        let target = Archs::of_cray_target(env).map(|archs| archs.vendor());
        let built_for = Vendor::ALL.into_iter().find(|&vendor| is_built_for(mpi, loaded, vendor));
        vec![target.or(built_for).unwrap_or(Vendor::Nvidia)]
    } else {
        let required = if has_gpu { Presence::Gpus(1) } else { Presence::Toolkit };
        let relevant = gpus.into_iter().filter(|&(_, presence)| presence >= required);
        relevant.map(|(vendor, _)| vendor).collect()
    };

    let mut checks = Vec::new();
    for vendor in vendors {
        let is_cray = mpi.kind == MpiKind::CrayMpich;
        // The switch also matters on a Cray login node, because jobs inherit its environment.
        let matters = in_use && (has_gpu || is_cray && best == Presence::Toolkit);
        let state_if_unaware = if matters { State::Warning } else { State::Missing };
        if is_cray {
            checks.push(gtl(env, mpi, vendor));
            checks.push(Check::of(NAME, by_switch(env, mpi, vendor), state_if_unaware));
        } else {
            checks.push(by_query(
                env,
                mpi,
                (loaded, probe.switched.as_ref()),
                vendor,
                has_gpu,
                state_if_unaware,
            ));
        }
    }
    checks
}

/// The check for an MPI whose `MPI_Init` failed in the probe.
fn failed_init(env: &Env, mpi: &Mpi, failure: &Failure) -> Check {
    let vendor = Vendor::Nvidia;
    if lacks_support(mpi, vendor) && is_switched_on(env, mpi, vendor) {
        let what = format!(
            "no: it was built without CUDA, and aborts when {} is set",
            mpi.kind.gpu_switch_text(vendor)
        );
        let failure = Failure::new(what).because(Cause::MpiNotGpuAware);
        let unset = format!("unset {}", mpi.kind.gpu_switch(vendor)[0].0);
        return Check::failed(NAME, State::Problem, failure.fix(unset))
            .tests_for(Prerequisite::MpiLibrary);
    }
    // Some sites' MPIs start only under a launcher, or only on a compute node.
    let unknown = Failure::new(format!(
        "unknown, as it does not start without a launcher: {}",
        failure.what()
    ));
    let unknown = failure.details().iter().fold(unknown, Failure::detail);
    Check::failed(NAME, State::Warning, unknown.fix(suggest_proof()))
}

/// Decides from `MPIX_Query_cuda_support` or its ROCm counterpart.
fn by_query(
    env: &Env,
    mpi: &Mpi,
    (loaded, switched): (&MpiAnswer, Option<&MpiAnswer>),
    vendor: Vendor,
    has_gpu: bool,
    state_if_unaware: State,
) -> Check {
    let switch_clause = switch_clause(env, mpi, vendor);
    let unknown = |why: &str, fix: String| {
        let failure = Failure::new(format!("unknown for {vendor}: {why}{switch_clause}"));
        Check::failed(NAME, State::Unknown, failure.fix(fix))
    };
    let Some((call, aware)) = query(loaded, vendor) else {
        return unknown("it has no way to ask", suggest_proof());
    };
    let not_aware = |what: String| Failure::new(what).because(Cause::MpiNotGpuAware);
    if aware {
        Check::found(NAME, format!("yes for {vendor}: {call}() is 1{switch_clause}"))
    } else if switched.and_then(|answer| query(answer, vendor)).is_some_and(|(_, aware)| aware) {
        let settings = mpi.kind.gpu_switch_text(vendor);
        let what = format!("no for {vendor} as it stands, and yes with {settings}");
        Check::failed(NAME, state_if_unaware, not_aware(what).fix(format!("export {settings}")))
    } else if !has_gpu && is_built_for(mpi, loaded, vendor) {
        unknown("built for it, with no GPU here to try", "run this on a GPU node".into())
    } else {
        Check::failed(
            NAME,
            state_if_unaware,
            not_aware(format!("no for {vendor}: {call}() is 0{switch_clause}")),
        )
    }
}

/// Decides from the switch alone, for Cray MPICH, which cannot be started without a scheduler.
fn by_switch(env: &Env, mpi: &Mpi, vendor: Vendor) -> Result<String> {
    let settings = mpi.kind.gpu_switch_text(vendor);
    if is_switched_on(env, mpi, vendor) {
        return Ok(format!("yes for {vendor}, in a program that links GTL: {settings}"));
    }
    Err(Failure::new(format!("no for {vendor} as it stands: its switch is off"))
        .because(Cause::CrayGpuSupportOff)
        .fix(format!("export {settings}")))
}

fn gtl(env: &Env, mpi: &Mpi, vendor: Vendor) -> Check {
    let gtl = Archs::resolve(env, vendor).and_then(|(archs, _)| Gtl::find(env, mpi, &archs));
    let gtl = gtl.map(|gtl| format!("-l{} (by {})", gtl.libs.join(" -l"), gtl.found_by));
    Check::of("GTL", gtl, State::Missing).tests_for(Prerequisite::Gtl(vendor))
}

/// Whether the MPI was built with support for this vendor's GPUs. Open MPI says so in its headers,
/// and MPICH's version string lists its configure options.
fn is_built_for(mpi: &Mpi, loaded: &MpiAnswer, vendor: Vendor) -> bool {
    let option = match vendor {
        Vendor::Nvidia => "--with-cuda",
        Vendor::Amd => "--with-hip",
    };
    let is_option = |argument: &str| argument.contains(option) && !argument.contains("=no");
    mpi.declares_gpu_support(vendor) || loaded.banner.split_whitespace().any(is_option)
}

/// A clause to append to a message, such as `; its switch, NAME=1, is not set`.
fn switch_clause(env: &Env, mpi: &Mpi, vendor: Vendor) -> String {
    match (mpi.kind.gpu_switch_text(vendor), is_switched_on(env, mpi, vendor)) {
        (settings, _) if settings.is_empty() => "; it has no switch".into(),
        (settings, false) if lacks_support(mpi, vendor) => {
            format!("; built without it, so leave its switch, {settings}, unset")
        }
        (settings, true) => format!("; its switch, {settings}, is set"),
        (settings, false) => format!("; its switch, {settings}, is not set"),
    }
}

fn suggest_proof() -> String {
    format!("{} doctor --prove, which tries it", command_name())
}
