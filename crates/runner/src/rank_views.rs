//! `devices -n`: this very command, launched as step 3 would be, reports from each rank.

use std::env;

use causes::{Context, Result};
use machine::devices::{Group, fold_ranks};
use toolkits::Mpi;

use crate::{
    Setting, StepFlags, backend,
    built::Built,
    launch::{self, Shape},
    line::{Line, short},
    proof::PROOF,
    run::{execute, succeeded},
};

/// The command's hidden verb that must call [`machine::devices::report_rank`].
pub const RANK_VERB: &str = "rank-view";

/// What the ranks of a job see, with those that see the same folded. A dry run gives none.
pub fn rank_views(setting: &Setting) -> Result<Vec<Group>> {
    let (env, flags) = (&setting.env, StepFlags::default());
    flags.check(setting, PROOF)?;
    let mpi = Mpi::find(env).ok().filter(|_| !setting.elsewhere);
    let of_launcher = || Some(toolkits::launcher_kind(env, &env.which("mpirun")?));
    // Nothing is built. These decide the launcher's options, and whether to ask for GPUs.
    let built = Built {
        backend: Some(backend::choose(setting, &flags)?.0),
        mpi: mpi
            .as_ref()
            .map(|mpi| mpi.kind)
            .or(setting.site.as_ref().and_then(|site| site.mpi))
            .or_else(of_launcher),
        mpi_version: mpi.as_ref().map(|mpi| mpi.version.clone()),
        mpirun: mpi.and_then(|mpi| mpi.launcher(env)),
        ..Built::default()
    };
    let shape = Shape::of(setting, PROOF, &flags, &built)?;
    let command = env::current_exe().context("cannot find this command")?;
    let program = Line { captured: true, ..Line::new([short(&command), RANK_VERB.into()]) };
    let Some(outcome) = execute(setting, &launch::launched(setting, &built, &shape, program)?)?
    else {
        return Ok(Vec::new());
    };
    succeeded("the launch", &outcome)?;
    fold_ranks(&outcome.stdout, shape.ranks)
}
