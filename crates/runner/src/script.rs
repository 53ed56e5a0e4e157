//! The verb `script`: the same launch as `run`, as a file for `sbatch` or `flux batch`.

use std::path::Path;

use causes::{Failure, Result};
use machine::{BatchSystem, Launcher, Location, WallTime};

use crate::{
    Program, Setting,
    binary::Binary,
    command_line::{as_typed, quote, quote_os},
    launch::{Facts, JobSize, LaunchPlan, Workload, allocation_options},
    program::Source,
    setting::module_load,
};

/// Short enough for most sites' debug queues, and long enough for a first run.
const USUAL_TIME: &str = "30";

impl Program {
    /// A batch script that runs the program. With `build`, and on the site itself, the program is
    /// built first, so that the job needs no compiler.
    ///
    /// `setting` must be one for a dry run, as only that may describe another machine.
    pub fn batch_script(&self, mut setting: Setting, build: bool) -> Result<String> {
        let scheduler = setting.launcher().batch_system().or(setting.location().batch_system());
        let scheduler = scheduler.ok_or_else(|| {
            Failure::usage("a batch script is for a scheduler, and this machine has none")
                .fix("name a site with --site, or give --launcher srun or flux")
        })?;
        if setting.request.launcher == Some(Launcher::Local) {
            setting.request.launcher = None;
        }
        self.check(&setting)?;
        setting.request.dry_run = setting.plans_for_other_machine || !build;
        let mut binary = self.completed(&setting, self.binary(&setting)?)?;
        let build_advice = self.locate_elsewhere(&setting, &mut binary);

        // The script asks for nodes of its own, whatever job this shell is in.
        setting.set_location(Location::LoginNode(scheduler));
        let is_slurms = |name: &std::ffi::OsString| name.as_encoded_bytes().starts_with(b"SLURM_");
        setting.env = setting.env.iter().filter(|(name, _)| !is_slurms(name)).collect();
        let workload = self.workload(&setting, &binary);
        let facts = Facts::probe(&setting, &workload, &binary);
        let (size, _) = JobSize::choose(&setting, &workload, &facts)?;
        let mut lines = vec!["#!/bin/bash".to_owned()];
        lines.extend(self.directives(&mut setting, scheduler, &workload, &size)?);
        lines.extend(build_advice);
        lines.push(format!("# Submit with: {} FILE\n", submit_command(scheduler)));
        lines.extend(environment_lines(&setting));

        setting.set_location(Location::Allocation(scheduler));
        // The job may start in any folder, so its paths stay absolute.
        let command = self.command(&setting, &binary, Path::to_path_buf)?;
        let plan = LaunchPlan::of_size(&setting, &workload, &facts, size, command)?;
        plan.notes.iter().for_each(|note| setting.note(note));
        lines.push(plan.into_batch_command().to_string());
        Ok(lines.join("\n") + "\n")
    }

    /// For another machine, makes the binary's path relative, and returns a comment on building it.
    fn locate_elsewhere(&self, setting: &Setting, binary: &mut Binary) -> Option<String> {
        if !setting.plans_for_other_machine {
            return None;
        }
        if let Source::Course(program) = &self.source {
            binary.path = Path::new("target/bin").join(&self.name);
            let step = program.description.short_name();
            return Some(format!(
                "# In the course's folder there, first run: just build {step}, with the same --site"
            ));
        }
        binary.path = as_typed(&binary.path);
        let is_built = !matches!(self.source, Source::Executable { .. } | Source::Command(_));
        is_built.then(|| {
            let path = quote_os(&binary.path).escape_debug().to_string();
            format!("# Run `bootcamp build` there first, and put the path that it prints in place of {path}")
        })
    }

    /// The scheduler's options. Those that the user did not ask for come with their reasons.
    fn directives(
        &self,
        setting: &mut Setting,
        scheduler: BatchSystem,
        workload: &Workload,
        size: &JobSize,
    ) -> Result<Vec<String>> {
        let prefix = match scheduler {
            BatchSystem::Slurm => "#SBATCH",
            _ => "#flux:",
        };
        // `%` and `{{` mean something in a file's name, to Slurm and to Flux.
        let name = self.name.replace(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c), "_");
        let mut lines = vec![format!("{prefix} --job-name={name}")];
        let explained = explained_options(setting, scheduler, workload, size, &name)?;
        for option in allocation_options(setting, scheduler, size)? {
            // An option's value may be an argument of its own, as in `--qos debug`.
            match lines.last_mut().filter(|_| !option.starts_with('-')) {
                Some(line) => *line += &format!(" {}", directive_text(&option)?),
                None => lines.push(format!("{prefix} {}", directive_text(&option)?)),
            }
        }
        for (reason, option) in explained {
            lines.extend([format!("# {reason}"), format!("{prefix} {option}")]);
        }
        Ok(lines)
    }
}

/// The time limit, the output file and the CPUs per task, each with the reason that a job needs it.
/// One that the user passes with `--job-arg` is left out.
fn explained_options(
    setting: &mut Setting,
    scheduler: BatchSystem,
    workload: &Workload,
    size: &JobSize,
    name: &str,
) -> Result<Vec<(&'static str, String)>> {
    let request = &mut setting.request;
    let of_timeout = request.timeout.map(|limit| format!("{}s", limit.as_secs_f64().ceil()));
    let time: WallTime = match request.job.time.take() {
        Some(time) => time,
        None => of_timeout.as_deref().unwrap_or(USUAL_TIME).parse().map_err(Failure::usage)?,
    };
    let is_passed = |names: [&str; 2]| {
        let is_named = |argument: &String| {
            argument.split('=').next() == Some(names[0]) || argument.starts_with(names[1])
        };
        request.job.job_args.iter().any(is_named)
    };
    let why_time = "The job is killed at this limit. A short one starts sooner, and a hang wastes less. Set it with --time.";
    let why_output =
        "Output and errors go to this file. The job's id in its name keeps each run's apart.";
    let cpus = workload.cpus_per_task.unwrap_or(1);
    let options = match scheduler {
        BatchSystem::Slurm => [
            (["--time", "-t"], why_time, time.for_slurm()),
            (["--output", "-o"], why_output, format!("{name}-%j.out")),
            (
                ["--cpus-per-task", "-c"],
                "A rank's threads all share these CPUs. For OpenMP or NCCL, raise it with --cpus-per-task.",
                cpus.to_string(),
            ),
        ],
        _ => [
            (["--time-limit", "-t"], why_time, time.for_flux()),
            (["--output", "--output"], why_output, format!("{name}-{{{{id}}}}.out")),
            (
                ["--cores-per-slot", "-c"],
                "A slot is a node: it needs this many cores, its ranks times the CPUs per task (--cpus-per-task).",
                (cpus * size.ranks_per_node()).to_string(),
            ),
        ],
    };
    let wanted = options.into_iter().filter(|(names, ..)| !is_passed(*names));
    Ok(wanted.map(|(names, reason, value)| (reason, format!("{}={value}", names[0]))).collect())
}

fn submit_command(scheduler: BatchSystem) -> &'static str {
    match scheduler {
        BatchSystem::Slurm => "sbatch",
        _ => "flux batch",
    }
}

/// The lines that load the site's modules and export its environment variables.
fn environment_lines(setting: &Setting) -> Vec<String> {
    let mut lines = Vec::new();
    if !setting.modules.is_empty() {
        lines.push(r#"type module &> /dev/null || source "${MODULESHOME:-/usr/share/lmod/lmod}/init/bash""#.into());
        lines.push(format!("{} || exit", module_load(&setting.modules)));
    }
    for (name, value) in setting.site.iter().flat_map(|site| &site.variables) {
        lines.push(format!("export {name}={}", quote(setting.env.get(name).unwrap_or(value))));
    }
    lines
}

/// No shell reads a directive. Both schedulers' own parsers take double quotes and backslashes.
fn directive_text(option: &str) -> Result<String> {
    if option.contains(char::is_control) {
        let what = format!("{option:?} has a line break or another control character");
        return Err(Failure::usage(what).fix("take it out, as a batch directive cannot hold one"));
    }
    let (name, value) =
        option.split_once('=').filter(|(name, _)| quote(name) == *name).unwrap_or(("", option));
    if quote(value) == value {
        return Ok(option.into());
    }
    let equals = if name.is_empty() { "" } else { "=" };
    Ok(format!("{name}{equals}\"{}\"", value.replace('\\', r"\\").replace('"', "\\\"")))
}
