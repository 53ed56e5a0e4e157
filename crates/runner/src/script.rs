//! The verb `script`: the same launch as `run`, as a file for the scheduler.

use std::path::Path;

use causes::{Failure, Result};
use machine::{BatchSystem, Launcher, Location};

use crate::{
    Program, Setting,
    binary::Binary,
    command_line::{as_typed, quote, quote_os},
    directives::{directives, submit_command},
    launch::{Facts, JobSize, LaunchPlan, enter_batch_script},
    program::Source,
    setting::module_load,
};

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
        let mut binary = self.with_runtime_libraries(&setting, self.binary(&setting)?)?;
        let build_advice = self.locate_elsewhere(&setting, &mut binary);

        // The script asks for nodes of its own, whatever job this shell is in.
        setting.set_location(Location::LoginNode(scheduler));
        let srun_lines = enter_batch_script(&mut setting);
        let workload = self.workload(&setting, &binary);
        let facts = Facts::probe(&setting, &workload, &binary);
        let (size, _) = JobSize::choose(&setting, &workload, &facts)?;
        let mut lines = vec!["#!/bin/bash".to_owned()];
        lines.extend(directives(&mut setting, scheduler, &workload, &size, &self.name)?);
        lines.extend(build_advice);
        lines.push(format!("# Submit with: {} FILE\n", submit_command(scheduler)));
        if scheduler == BatchSystem::Pbs {
            lines.extend(pbs_start_lines(&setting));
        }
        lines.extend(environment_lines(&setting));
        if scheduler == BatchSystem::Slurm {
            lines.extend(srun_lines);
        }

        setting.set_location(Location::Allocation(scheduler));
        // The job may start in any folder, so its paths stay absolute.
        let command = self.command(&setting, &binary, Path::to_path_buf)?;
        let plan = LaunchPlan::of_size(&setting, &workload, &facts, size, command)?;
        plan.notes.iter().for_each(|note| setting.note(note));
        lines.push(plan.into_batch_command());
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

/// Unlike the other schedulers, PBS starts a job in the home folder, as a fresh login.
fn pbs_start_lines(setting: &Setting) -> Vec<String> {
    let mut lines = vec![
        "# PBS starts a job in your home folder, with none of your shell's environment variables."
            .into(),
        r#"cd "$PBS_O_WORKDIR" || exit"#.into(),
    ];
    // These two stand for the modules that the user loaded by hand.
    for name in ["PATH", "LD_LIBRARY_PATH"] {
        if let Some(value) = setting.env.raw(name).filter(|_| !setting.plans_for_other_machine) {
            lines.push(format!("export {name}={}", quote_os(value)));
        }
    }
    lines
}
