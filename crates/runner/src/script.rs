//! The verb `script`: the same launch as `run`, as a file for `sbatch` or `flux batch`.

use std::path::Path;

use causes::{Failure, Result};
use machine::{Launcher, Place, Scheduler};

use crate::{
    Course, Setting, Step, StepFlags,
    build::obtain,
    consult,
    launch::{self, Shape},
    line::quote,
    setting::module_load,
};

/// A batch script for `step`. On the site itself the step is built first, so that the job needs no compiler.
///
/// `setting` is one made for a dry run, so that it may be for another machine.
pub fn script(
    course: &Course,
    mut setting: Setting,
    step: Step,
    flags: &StepFlags,
    build: bool,
) -> Result<String> {
    let scheduler = match setting.launcher() {
        Launcher::Of(scheduler) => Some(scheduler),
        _ => setting.place.scheduler(),
    };
    let scheduler = scheduler.ok_or_else(|| {
        Failure::usage("a batch script is for a scheduler, and this machine has none")
            .fix("name a site with --site, or give --launcher srun or flux")
    })?;
    if setting.request.launcher == Some(Launcher::Local) {
        setting.request.launcher = None;
    }
    flags.check(&setting, step)?;
    setting.request.dry_run = setting.elsewhere || !build;
    let mut built = obtain(course, &setting, step, flags)?;
    // The script asks for nodes of its own, whatever job this shell is in.
    setting.place = Place::LoginNode(scheduler);
    let shape = Shape::of(&setting, step, flags, &built)?;

    let (submit, directive) = match scheduler {
        Scheduler::Slurm => ("sbatch", "#SBATCH"),
        Scheduler::Flux => ("flux batch", "#flux:"),
    };
    let mut lines = vec!["#!/bin/bash".to_owned()];
    let options = [
        vec![format!("--job-name={}", step.package)],
        launch::batch_options(&setting, scheduler, &shape)?,
    ]
    .concat();
    for option in options {
        // An option's value may be an argument of its own, as in `--qos debug`.
        match lines.last_mut().filter(|_| !option.starts_with('-')) {
            Some(line) => *line += &format!(" {}", directive_text(&option)?),
            None => lines.push(format!("{directive} {}", directive_text(&option)?)),
        }
    }
    if setting.elsewhere {
        built.binary = Path::new("target/bin").join(step.package);
        lines.push(format!(
            "# In the course's folder there, first run: just build step{}, with the same --site",
            step.number
        ));
    }
    lines.push(format!("# Submit with: {submit} FILE\n"));

    if !setting.modules.is_empty() {
        lines.push(r#"type module &> /dev/null || source "${MODULESHOME:-/usr/share/lmod/lmod}/init/bash""#.into());
        lines.push(format!("{} || exit", module_load(&setting.modules)));
    }
    for (name, value) in setting.site.iter().flat_map(|site| &site.variables) {
        lines.push(format!("export {name}={}", quote(setting.env.get(name).unwrap_or(value))));
    }

    setting.place = Place::Allocation(scheduler);
    // They describe the job that this shell may be in, not the script's.
    let is_slurms = |name: &&std::ffi::OsString| name.as_encoded_bytes().starts_with(b"SLURM_");
    setting.env = setting.env.iter().filter(|(name, _)| !is_slurms(name)).collect();
    let mut launch = launch::step_line(&setting, step, flags, &built, &shape)?;
    consult::aim_step6(course, &setting, step, &mut launch, |path| path.display().to_string());
    // The job may start in any folder, and nothing reads Flux's events there.
    let typed = crate::line::short(&built.binary);
    launch
        .words
        .iter_mut()
        .filter(|word| **word == typed)
        .for_each(|word| *word = built.binary.to_string_lossy().into());
    if scheduler == Scheduler::Flux {
        launch.words.retain(|word| word != "-vv");
    }
    lines.push(launch.to_string());
    Ok(lines.join("\n") + "\n")
}

/// No shell reads a directive. Both schedulers' own parsers take double quotes and backslashes.
fn directive_text(option: &str) -> Result<String> {
    if option.contains(char::is_control) {
        return Err(Failure::usage(format!(
            "{option:?} has a line break or the like, which a batch directive cannot hold"
        ))
        .fix("take it out"));
    }
    let (name, value) =
        option.split_once('=').filter(|(name, _)| quote(name) == *name).unwrap_or(("", option));
    if quote(value) == value {
        return Ok(option.into());
    }
    let equals = if name.is_empty() { "" } else { "=" };
    Ok(format!("{name}{equals}\"{}\"", value.replace('\\', r"\\").replace('"', "\\\"")))
}
