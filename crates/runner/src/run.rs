//! The verb `run`: builds a program, launches it, and judges the result.

use std::time::Duration;

use causes::Result;

use crate::{
    Program, Setting,
    binary::Binary,
    execute::{self, Outcome, Stdout},
    explain::linkage_check,
    launch::LaunchPlan,
    program::CourseProgram,
};

/// A step takes seconds, so one that takes this long is stuck. A user's program has no such limit.
pub(crate) const STEP_TIME_LIMIT: Duration = Duration::from_secs(120);

impl Program {
    /// Builds the program and launches it. A step's output is checked too.
    pub fn run(&self, setting: &Setting) -> Result {
        self.check(setting)?;
        self.run_binary(setting, self.binary(setting)?)
    }

    pub(crate) fn run_binary(&self, setting: &Setting, binary: Binary) -> Result {
        let Some(CourseProgram { description, flags, .. }) = self.as_course_program() else {
            return self.run_as_users_own(setting, binary);
        };
        let plan = self.plan(setting, &binary)?;
        if let Some(outcome) = self.launch(setting, &plan, Stdout::ShowAndCapture)? {
            self.explain_failure(setting, &binary, &plan, &outcome)?;
            let summary = description.verify(flags, plan.size.ranks, &outcome.stdout)?;
            setting.note(format_args!(
                "Passed: {}, {summary}{}",
                self.name,
                binary.simulation_mark()
            ));
        }
        Ok(())
    }

    fn run_as_users_own(&self, setting: &Setting, binary: Binary) -> Result {
        // The check comes first, as a user's job may wait for hours, or run and compute nonsense.
        let env = self.loader_env(setting);
        let findings = linkage_check::findings(setting, binary.inspected(), &env, false);
        linkage_check::report(setting, &findings);

        let mut binary = self.with_runtime_libraries(setting, binary)?;
        if binary.simulated && setting.env.get("BOOTCAMP_SIMULATED_GPUS").is_none() {
            setting.note(format_args!(
                "Simulator: {} is built for it, and gets one GPU; --simulate-gpus N gives it more",
                self.name
            ));
        }
        // A command such as a script shows nothing of what it will load.
        binary.simulated |= setting.simulation.is_some();
        let plan = self.plan(setting, &binary)?;
        if let Some(outcome) = self.launch(setting, &plan, Stdout::Interactive)? {
            self.explain_failure(setting, &binary, &plan, &outcome)?;
            setting.note(format_args!(
                "Finished: {} exited with status 0{}",
                self.name,
                binary.simulation_mark()
            ));
        }
        Ok(())
    }

    pub(crate) fn launch(
        &self,
        setting: &Setting,
        plan: &LaunchPlan,
        stdout: Stdout,
    ) -> Result<Option<Outcome>> {
        let own_limit = self.as_course_program().map(|CourseProgram { description, .. }| {
            description.keys.launch.timeout_seconds.map_or(STEP_TIME_LIMIT, Duration::from_secs)
        });
        execute::launch(setting, plan, stdout, setting.request.timeout.or(own_limit))
    }
}
