//! The verb `check`.

use causes::{Cause, Failure, Result, command_name};
use clap::Args;
use course::{Answer, Catalog, Checker, Exercise, Outcome, Verdict, Workbook, fresh_seed};
use runner::note;
use serde_json::{Value, json};

use super::{MachineFlags, show};
use crate::print;

#[derive(Args)]
pub(crate) struct Check {
    /// Exercises, or whole steps such as step1 [default: all]
    names: Vec<String>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    /// Draw the same inputs as an earlier check
    #[arg(long)]
    seed: Option<u32>,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Check {
    pub(super) fn run(self, catalog: &Catalog) -> Result {
        let exercises = catalog.select(&self.names)?;
        let (workbook, setting) = (Workbook::open(catalog)?, self.machine.setting()?);
        let checker = Checker::new(catalog, &setting);
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let (mut outcomes, mut rows) = (Vec::new(), Vec::new());
        for exercise in &exercises {
            let answer = workbook.answer(exercise);
            let verdict = judge(&checker, &workbook, exercise, &answer, seed)?;
            if self.json {
                let Verdict { outcome, reason, log, .. } = &verdict;
                rows.push(json!({ "name": exercise.name, "outcome": outcome, "reason": reason, "cause": verdict.cause().map(Cause::id), "seed": seed, "log": log }));
            } else if exercises.len() == 1 {
                print(&verdict.log)?;
                print(&show::verdict(exercise, &verdict))?;
                print(&show::afterword(&workbook, exercise, &answer, &verdict)?)?;
            } else {
                print(&show::verdict(exercise, &verdict))?;
            }
            outcomes.push(verdict.outcome);
        }
        if self.json {
            print(&format!("{:#}\n", Value::from(rows)))?;
        }
        conclude(&exercises, &outcomes, self.names.is_empty(), seed)
    }
}

/// Checks what the learner has saved, and records the outcome.
pub(super) fn judge(
    checker: &Checker,
    workbook: &Workbook,
    exercise: &Exercise,
    answer: &Result<Answer>,
    seed: u32,
) -> Result<Verdict> {
    let verdict = match answer {
        Ok(answer) => checker.check(exercise, answer, seed)?,
        Err(unreadable) => Verdict::new(Outcome::Failed, unreadable.to_string()),
    };
    workbook.update(|progress| progress.record(exercise, verdict.outcome))?;
    Ok(verdict)
}

fn conclude(
    exercises: &[&Exercise],
    outcomes: &[Outcome],
    whole_course: bool,
    seed: u32,
) -> Result {
    let count = |outcome| outcomes.iter().filter(|&&other| other == outcome).count();
    let counts = [Outcome::Passed, Outcome::Failed, Outcome::Skipped, Outcome::Error]
        .into_iter()
        .filter(|&outcome| count(outcome) > 0)
        .map(|outcome| format!("{} {outcome}", count(outcome)));
    let summary = counts.collect::<Vec<_>>().join(", ");
    let is_bad = |outcome: &Outcome| matches!(outcome, Outcome::Failed | Outcome::Error);

    if let Some(index) = outcomes.iter().position(is_bad) {
        let (command, name) = (command_name(), &exercises[index].name);
        return Err(Failure::new(summary)
            .fix(format!("{command} hint {name}"))
            .fix(format!("{command} check {name} --seed {seed}, for the log of the same inputs")));
    }
    // Hardly a machine can check the whole course, but what was asked for by name must be checked.
    if count(Outcome::Skipped) > 0 && (!whole_course || count(Outcome::Passed) == 0) {
        return Err(Failure::unavailable(format!("{summary}, and a skip is no pass")));
    }
    if exercises.len() > 1 {
        note(summary);
    }
    Ok(())
}
