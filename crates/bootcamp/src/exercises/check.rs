//! The verb `check`.

use causes::{Failure, Result};
use clap::Args;
use course::{Catalog, Checker, Outcome, Workbook, fresh_seed};

use super::MachineFlags;
use crate::print;

#[derive(Args)]
pub(crate) struct Check {
    /// Exercises, or whole steps such as step1 [default: all]
    names: Vec<String>,
    /// Draw the same inputs as an earlier check
    #[arg(long)]
    seed: Option<u32>,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Check {
    pub(super) fn run(self, catalog: &Catalog) -> Result {
        let (workbook, setting) = (Workbook::open(catalog)?, self.machine.setting()?);
        let checker = Checker::new(catalog, &setting);
        let mut all_passed = true;
        for exercise in catalog.select(&self.names)? {
            let verdict = checker.check(
                exercise,
                &workbook.answer(exercise)?,
                self.seed.unwrap_or_else(fresh_seed),
            )?;
            print(&format!(
                "{}{} {} {}\n",
                verdict.log, verdict.outcome, exercise.name, verdict.reason
            ))?;
            all_passed &= verdict.outcome == Outcome::Passed;
        }
        if all_passed { Ok(()) } else { Err(Failure::new("not every exercise passed")) }
    }
}
