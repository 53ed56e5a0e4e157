//! `doctor --prove`: builds and launches the `prove` program as if it were a step.

use causes::{Cause, Failure, Result, Status};
use machine::health::{Check, Section, State};

use crate::{
    Course, Setting, Step, StepFlags,
    build::obtain,
    built::Built,
    launch::{self, Shape},
    run::{execute, succeeded},
    supervise::Outcome,
};

/// It stands on what step 3 does, and takes that step's flags.
pub(crate) const PROOF: Step =
    Step { number: 3, package: "prove", mpi: true, gpu: true, collectives: false };

/// Sends device buffers between ranks by both paths. Each has a launch of its own, as one may crash.
///
/// A dry run proves nothing, and gives no checks.
pub fn prove(
    course: &Course,
    setting: &Setting,
    device: Option<String>,
    force: bool,
) -> Result<Section> {
    let flags = StepFlags { device, ..StepFlags::default() };
    flags.check(setting, PROOF)?;
    let built = obtain(course, setting, PROOF, &flags)
        .map_err(|failure| failure.at("--prove needs a build"))?;
    let paths = [
        ("staged", StepFlags { staged: true, ..flags.clone() }),
        ("direct", StepFlags { gpu_aware: true, force, ..flags }),
    ];
    let mut checks = Vec::new();
    for (name, flags) in paths {
        checks.extend(match transfer(setting, &built, &flags)? {
            Some(Ok(summary)) => Some(Check::found(name, summary)),
            Some(Err(failure)) if failure.status() == Status::Usage => return Err(failure),
            Some(Err(failure)) => Some(Check::failed(name, State::Problem, failure)),
            None => None,
        });
    }
    Ok(Section { title: "Proof".into(), checks })
}

/// The outer failure stops the proof, and the inner one is its result.
fn transfer(setting: &Setting, built: &Built, flags: &StepFlags) -> Result<Option<Result<String>>> {
    let shape = Shape::of(setting, PROOF, flags, built)?;
    let mut line = launch::step_line(setting, PROOF, flags, built, &shape)?;
    line.captured = true;
    Ok(execute(setting, &line)?.map(|outcome| verdict(&outcome, flags.gpu_aware)))
}

fn verdict(outcome: &Outcome, direct: bool) -> Result<String> {
    let after = |text: &str, mark: &str| {
        text.lines().find_map(|line| Some(line.split_once(mark)?.1.to_owned()))
    };
    let Err(exit) = succeeded(PROOF.package, outcome) else {
        return after(&outcome.stdout, "Proved: ")
            .ok_or_else(|| Failure::new("prove ended well, but its verdict never arrived"));
    };
    let Some(error) = after(&outcome.stderr, "error: rank ") else {
        // Staged, MPI sees only host memory, so a crash there has another cause.
        return Err(match direct {
            true => exit.because(Cause::MpiNotGpuAware),
            false => exit.fix("read the launcher's words above"),
        });
    };
    let named =
        |cause: Cause| Some((error.strip_suffix(&format!(" ({})", cause.id()))?, Some(cause)));
    let (what, cause) = Cause::all().find_map(named).unwrap_or((&error, None));
    let failure = Failure::with_status(exit.status(), format!("rank {what}")).because(cause);
    // Several ranks may have failed, and the first one's fixes will do.
    let lines = outcome.stderr.lines().skip_while(|line| !line.contains(&error)).skip(1);
    let own_lines = lines.take_while(|line| line.starts_with("  "));
    let fixes =
        own_lines.filter_map(|line| line.strip_prefix("  fix: ").or(line.strip_prefix("   or: ")));
    Err(fixes.fold(failure, Failure::fix))
}
