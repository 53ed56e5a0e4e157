//! The arguments of an MPI's own launcher.

use causes::{Cause, Failure, Result};
use toolkits::MpiKind;

use super::{Facts, JobSize, Workload};
use crate::{Setting, command_line::CommandLine};

pub(super) fn mpirun(
    setting: &Setting,
    workload: &Workload,
    facts: &Facts,
    size: &JobSize,
    program: &CommandLine,
) -> Result<Vec<String>> {
    require(setting, workload.mpi, facts.mpirun.is_some())?;
    let name = facts.mpirun.clone().unwrap_or("mpirun".into());
    let mut argv = vec![name, "-n".into(), size.ranks.to_string()];
    let per_node = size.ranks_per_node();
    if workload.mpi != Some(MpiKind::OpenMpi) {
        if size.nodes > 1 {
            argv.extend(["-ppn".into(), per_node.to_string()]);
        }
        return Ok(argv);
    }

    if size.nodes > 1 {
        argv.extend(["--map-by".into(), format!("ppr:{per_node}:node")]);
        // Open MPI passes to other nodes only the environment variables that it is told to.
        let of_site = setting.site.iter().flat_map(|site| &site.variables);
        argv.extend(of_site.chain(&program.env).flat_map(|(name, _)| ["-x".into(), name.clone()]));
    }
    // Open MPI otherwise allows one rank for each core, and a laptop may have too few.
    if setting.runs_here() && size.ranks > 1 {
        argv.push("--oversubscribe".into());
    }
    // Open MPI refuses a second --bind-to, so ours is left out if the user passes any argument.
    if workload.has_threads && setting.request.job.launcher_args.is_empty() {
        argv.extend(["--bind-to".into(), "none".into()]);
    }
    if facts.is_root {
        argv.push("--allow-run-as-root".into());
    }
    Ok(argv)
}

/// Fails if the program's MPI is known and its launcher was not found.
pub(crate) fn require(setting: &Setting, mpi: Option<MpiKind>, is_found: bool) -> Result {
    match mpi {
        Some(mpi) if !is_found && !setting.request.dry_run => {
            Err(Failure::unavailable(format!("found no mpirun of {mpi}"))
                .because(Cause::RanksAreSingletons)
                .detail("another MPI's mpirun would start each rank in a world of its own")
                .fix("load that MPI's module, or use --launcher srun or flux"))
        }
        _ => Ok(()),
    }
}

/// mpirun acts on a few arguments even after the program's name: `:` starts a second program, and
/// Open MPI takes its own settings from anywhere. A shell in between hides them from it.
pub(super) fn hide_arguments(program: &mut CommandLine) {
    let is_read = |argument: &str| {
        let option = argument.strip_prefix('-').map(|rest| rest.trim_start_matches('-'));
        argument == ":"
            || option.is_some_and(|name| name.ends_with("mca") || ["am", "tune"].contains(&name))
    };
    if program.argv.iter().any(|argument| argument.to_str().is_some_and(is_read)) {
        let hidden = format!("exec {}", CommandLine::new(&program.argv));
        program.argv = CommandLine::new(["bash", "-c", &hidden]).argv;
    }
}
