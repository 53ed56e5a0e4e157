//! Whether an MPI reads GPU memory, and whether it would with its switch on.

use causes::{Cause, Failure, Result, command_name};
use toolkits::{Archs, Env, Gtl, Mpi, MpiKind, Vendor};

use super::{
    Check, Prerequisite, State,
    gpu::Presence,
    mpi_answers::{Answers, is_switched_on, lacks_support, query},
};
use crate::probe::MpiAnswer;

const NAME: &str = "GPU-aware";

/// One line for each vendor that matters here: those with a GPU, or else those with a toolkit.
pub(super) fn checks(
    env: &Env,
    mpi: &Mpi,
    answers: &Answers,
    gpus: [(Vendor, Presence); 2],
    in_use: bool,
) -> Vec<Check> {
    let Ok(loaded) = &answers.loaded else { return Vec::new() };
    if let Err(failure) = &answers.start {
        return vec![no_start(env, mpi, failure)];
    }
    let most = gpus[0].1.max(gpus[1].1);
    let has_gpu = matches!(most, Presence::Gpus(_));
    let leading = gpus.iter().filter(|gpu| gpu.1 >= most.min(Presence::Gpus(1)));
    let mut vendors: Vec<Vendor> = leading.map(|gpu| gpu.0).collect();
    if most == Presence::Nothing {
        let target = Archs::of_cray_target(env).map(|archs| archs.vendor());
        let built_for = Vendor::ALL.into_iter().find(|&vendor| is_built_for(mpi, loaded, vendor));
        vendors = vec![target.or(built_for).unwrap_or(Vendor::Nvidia)];
    }

    let mut checks = Vec::new();
    for vendor in vendors {
        let is_cray = mpi.kind == MpiKind::CrayMpich;
        // A Cray's login node has no GPU, and passes its variables on to the nodes that do.
        let matters = in_use && (has_gpu || is_cray && most == Presence::Toolkit);
        let no = if matters { State::Warning } else { State::Missing };
        if is_cray {
            checks.push(gtl(env, mpi, vendor));
            checks.push(Check::of(NAME, by_switch(env, mpi, vendor), no));
        } else {
            checks.push(by_query(
                env,
                mpi,
                (loaded, answers.switched.as_ref()),
                vendor,
                has_gpu,
                no,
            ));
        }
    }
    checks
}

fn no_start(env: &Env, mpi: &Mpi, failure: &Failure) -> Check {
    let vendor = Vendor::Nvidia;
    if lacks_support(mpi, vendor) && is_switched_on(env, mpi, vendor) {
        let what =
            format!("no: built without CUDA, it aborts on {}", mpi.kind.gpu_switch_text(vendor));
        let failure = Failure::new(what).because(Cause::MpiNotGpuAware);
        let unset = format!("unset {}", mpi.kind.gpu_switch(vendor)[0].0);
        return Check::failed(NAME, State::Problem, failure.fix(unset))
            .meets(Prerequisite::MpiLibrary);
    }
    // Some sites' MPIs start only under a launcher, or only on a compute node.
    let unknown = Failure::new(format!("unknown, as it does not start alone: {}", failure.what()));
    let unknown = failure.details().iter().fold(unknown, Failure::detail);
    Check::failed(NAME, State::Warning, unknown.fix(prove()))
}

fn by_query(
    env: &Env,
    mpi: &Mpi,
    (loaded, switched): (&MpiAnswer, Option<&MpiAnswer>),
    vendor: Vendor,
    has_gpu: bool,
    no: State,
) -> Check {
    let switch = switch(env, mpi, vendor);
    let unknown = |why: &str, fix: String| {
        let failure = Failure::new(format!("unknown for {vendor}: {why}{switch}"));
        Check::failed(NAME, State::Unknown, failure.fix(fix))
    };
    let Some((call, aware)) = query(loaded, vendor) else {
        return unknown("it has no way to ask", prove());
    };
    let refusal = |what: String| Failure::new(what).because(Cause::MpiNotGpuAware);
    if aware {
        Check::found(NAME, format!("yes for {vendor}: {call}() is 1{switch}"))
    } else if switched.and_then(|answer| query(answer, vendor)).is_some_and(|(_, aware)| aware) {
        let settings = mpi.kind.gpu_switch_text(vendor);
        let what = format!("no for {vendor} as it stands, and yes with {settings}");
        Check::failed(NAME, no, refusal(what).fix(format!("export {settings}")))
    } else if !has_gpu && is_built_for(mpi, loaded, vendor) {
        unknown("built for it, with no GPU here to try", "run this on a GPU node".into())
    } else {
        Check::failed(NAME, no, refusal(format!("no for {vendor}: {call}() is 0{switch}")))
    }
}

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
    Check::of("GTL", gtl, State::Missing).meets(Prerequisite::Gtl(vendor))
}

/// MPICH's banner quotes the options that it was configured with.
fn is_built_for(mpi: &Mpi, loaded: &MpiAnswer, vendor: Vendor) -> bool {
    let option = match vendor {
        Vendor::Nvidia => "--with-cuda",
        Vendor::Amd => "--with-hip",
    };
    let is_option = |word: &str| word.contains(option) && !word.contains("=no");
    mpi.declares_gpu_support(vendor) || loaded.banner.split_whitespace().any(is_option)
}

/// `; its switch, NAME=1, is not set`, to end a line with.
fn switch(env: &Env, mpi: &Mpi, vendor: Vendor) -> String {
    match (mpi.kind.gpu_switch_text(vendor), is_switched_on(env, mpi, vendor)) {
        (settings, _) if settings.is_empty() => "; it has no switch".into(),
        (settings, false) if lacks_support(mpi, vendor) => {
            format!("; built without it, so leave its switch, {settings}, unset")
        }
        (settings, true) => format!("; its switch, {settings}, is set"),
        (settings, false) => format!("; its switch, {settings}, is not set"),
    }
}

fn prove() -> String {
    format!("{} doctor --prove, which tries it", command_name())
}
