//! A batch script's directives, such as `#SBATCH`, in each scheduler's syntax.

use causes::{Failure, Result};
use machine::{BatchSystem, WallTime};

use crate::{
    Setting,
    command_line::quote,
    launch::{JobSize, Workload, allocation_options, is_given, lsf, pbs},
};

/// Short enough for most sites' debug queues, and long enough for a first run.
const USUAL_TIME: &str = "30";
const WHY_TIME: &str = "The job is killed at this limit. A short one starts sooner, and a hang wastes less. Set it with --time.";
const WHY_OUTPUT: &str =
    "Output and errors go to this file. The job's id in its name keeps each run's apart.";

pub(crate) fn submit_command(scheduler: BatchSystem) -> &'static str {
    match scheduler {
        BatchSystem::Flux => "flux batch",
        BatchSystem::Pbs => "qsub",
        // By default, bsub reads directives only from its standard input.
        BatchSystem::Lsf => "bsub <",
        _ => "sbatch",
    }
}

/// The scheduler's options. Those that the user did not ask for come with their reasons.
pub(crate) fn directives(
    setting: &mut Setting,
    scheduler: BatchSystem,
    workload: &Workload,
    size: &JobSize,
    program_name: &str,
) -> Result<Vec<String>> {
    let (prefix, name_option) = match scheduler {
        BatchSystem::Flux => ("#flux:", "--job-name="),
        BatchSystem::Pbs => ("#PBS", "-N "),
        BatchSystem::Lsf => ("#BSUB", "-J "),
        _ => ("#SBATCH", "--job-name="),
    };
    // `%` and `{{` mean something in a file's name, and PBS takes only ASCII in a job's name.
    let is_letter =
        |c: char| c.is_alphanumeric() && (c.is_ascii() || scheduler != BatchSystem::Pbs);
    let name = program_name.replace(|c: char| !is_letter(c) && !"-_.+".contains(c), "_");
    let mut lines = vec![format!("{prefix} {name_option}{name}")];

    let time = take_time_limit(setting)?;
    let cpus = workload.cpus_per_task;
    let options = match scheduler {
        BatchSystem::Pbs => pbs::allocation(setting, None),
        BatchSystem::Lsf => lsf::allocation(setting, size, cpus, None),
        _ => allocation_options(setting, scheduler, size)?,
    };
    for option in options {
        let text = directive_text(scheduler, &option)?;
        // An option's value may be an argument of its own, as in `--qos debug`.
        match lines.last_mut().filter(|_| !option.starts_with('-')) {
            Some(line) => *line += &format!(" {text}"),
            None => lines.push(format!("{prefix} {text}")),
        }
    }
    for (is_passed, reason, option) in
        explained_options(setting, scheduler, cpus, size, &name, time)?
    {
        if !is_passed {
            lines.extend([format!("# {reason}"), format!("{prefix} {option}")]);
        }
    }
    Ok(lines)
}

/// Takes the time limit out of the request, as it gets a line of its own with its reason.
fn take_time_limit(setting: &mut Setting) -> Result<WallTime> {
    let request = &mut setting.request;
    let of_timeout = request.timeout.map(|limit| format!("{}s", limit.as_secs_f64().ceil()));
    match request.job.time.take() {
        Some(time) => Ok(time),
        None => of_timeout.as_deref().unwrap_or(USUAL_TIME).parse().map_err(Failure::usage),
    }
}

/// The time limit, the output file and the CPUs per task. Each comes with whether the user passes it
/// with `--job-arg`, and with the reason that a job needs it.
fn explained_options(
    setting: &Setting,
    scheduler: BatchSystem,
    cpus_per_task: Option<u32>,
    size: &JobSize,
    name: &str,
    time: WallTime,
) -> Result<[(bool, &'static str, String); 3]> {
    let job_args = &setting.request.job.job_args;
    let has_short = |flag: &str| job_args.iter().any(|argument| argument.starts_with(flag));
    let has_long = |flag: &str| is_given(job_args, flag);
    let long = |flag: &str, short: &str, reason, value: String| {
        (has_long(flag) || has_short(short), reason, format!("{flag}={value}"))
    };
    let cpus = cpus_per_task.unwrap_or(1);
    Ok(match scheduler {
        BatchSystem::Flux => [
            long("--time-limit", "-t", WHY_TIME, time.for_flux()),
            long("--output", "--output", WHY_OUTPUT, format!("{name}-{{{{id}}}}.out")),
            long(
                "--cores-per-slot",
                "-c",
                "A slot is a node: it needs this many cores, its ranks times the CPUs per task (--cpus-per-task).",
                (cpus * size.ranks_per_node()).to_string(),
            ),
        ],
        BatchSystem::Pbs => [
            (pbs::requests(job_args, "walltime"), WHY_TIME, format!("-l {}", pbs::walltime(time))),
            (
                has_short("-j") || has_short("-e"),
                "Output and errors go to one file, NAME.oID, when the job ends. The job's id keeps each run's apart.",
                "-j oe".into(),
            ),
            (
                pbs::requests(job_args, "select"),
                "One chunk is one node, whose CPUs its ranks share. For OpenMP or NCCL, give each more with --cpus-per-task.",
                format!(
                    "-l {}",
                    directive_text(scheduler, &pbs::select(setting, size, cpus_per_task))?
                ),
            ),
        ],
        BatchSystem::Lsf => [
            (has_long("-W"), WHY_TIME, format!("-W {}", time.for_lsf())),
            (has_long("-o") || has_long("-oo"), WHY_OUTPUT, format!("-o {name}-%J.out")),
            (
                has_long("-n") || has_long("-nnodes"),
                "A slot is one CPU, so this is the ranks times the CPUs per task. For OpenMP or NCCL, raise it with --cpus-per-task.",
                format!("-n {}", lsf::slots(size, cpus_per_task)),
            ),
        ],
        _ => [
            long("--time", "-t", WHY_TIME, time.for_slurm()),
            long("--output", "-o", WHY_OUTPUT, format!("{name}-%j.out")),
            long(
                "--cpus-per-task",
                "-c",
                "A rank's threads all share these CPUs. For OpenMP or NCCL, raise it with --cpus-per-task.",
                cpus.to_string(),
            ),
        ],
    })
}

/// Quotes an argument for the scheduler's own parser. No shell reads a directive.
fn directive_text(scheduler: BatchSystem, option: &str) -> Result<String> {
    if option.contains(char::is_control) {
        let what = format!("{option:?} has a line break or another control character");
        return Err(Failure::usage(what).fix("take it out, as a batch directive cannot hold one"));
    }
    if scheduler == BatchSystem::Pbs {
        // qsub knows the backslash only outside quotes.
        let escape = |c: char| if " \"'\\".contains(c) { format!("\\{c}") } else { c.into() };
        return Ok(option.chars().map(escape).collect());
    }
    let is_option_name = |name: &str| scheduler != BatchSystem::Lsf && quote(name) == name;
    let (name, value) =
        option.split_once('=').filter(|(name, _)| is_option_name(name)).unwrap_or(("", option));
    if quote(value) == value {
        return Ok(option.into());
    }
    let equals = if name.is_empty() { "" } else { "=" };
    Ok(format!("{name}{equals}\"{}\"", value.replace('\\', r"\\").replace('"', "\\\"")))
}
