//! The verbs for a learner who is stuck: `hint`, `solution` and `reset`.

use causes::{Failure, Result, command_name};
use clap::Args;
use course::{Answer, Catalog, Exercise, Workbook};

use super::{open_workbook, show};
use crate::print;

#[derive(Args)]
pub(crate) struct ExerciseName {
    /// The exercise [default: the one that you are at]
    name: Option<String>,
}

impl ExerciseName {
    pub(super) fn hint(self, catalog: &Catalog) -> Result {
        let workbook = open_workbook(catalog)?;
        let exercise = self.find(catalog, &workbook)?;
        if exercise.hints.is_empty() {
            return print("This exercise has no hints.\n");
        }
        print(&show::hints(&workbook.update(|progress| progress.take_hint(exercise))?, exercise))
    }

    pub(super) fn solution(self, catalog: &Catalog) -> Result {
        let exercise = self.find(catalog, &open_workbook(catalog)?)?;
        let folder = exercise.solution();
        if !folder.is_dir() {
            return Err(Failure::unavailable(format!(
                "this copy of the course has no solution to {}",
                exercise.name
            ))
            .fix(format!("{} hint {}", command_name(), exercise.name)));
        }
        for (file, text) in Answer::read(exercise, &folder)?.files() {
            print(&format!(
                "{}\n{text}\n",
                show::paint(show::BOLD, &show::path(&folder.join(file)))
            ))?;
        }
        print(&format!("{}\n", show::prose(&exercise.debrief)))
    }

    fn find<'a>(&self, catalog: &'a Catalog, workbook: &Workbook) -> Result<&'a Exercise> {
        if let Some(name) = &self.name {
            return catalog.find(name);
        }
        let progress = workbook.progress()?;
        let shown_last = progress.current.as_ref().and_then(|name| catalog.find(name).ok());
        let first_open =
            || catalog.exercises.iter().find(|exercise| !progress.has_passed(exercise));
        shown_last
            .or_else(first_open)
            .ok_or_else(|| Failure::usage("no exercise is under way").fix("name one"))
    }
}

pub(super) fn reset(catalog: &Catalog, name: &str) -> Result {
    let exercise = catalog.find(name)?;
    print(&match open_workbook(catalog)?.reset(exercise)? {
        Some(backup) => format!(
            "{} is the starter again. Your files are in {}\n",
            exercise.name,
            show::path(&backup)
        ),
        None => format!("{} is still the starter\n", exercise.name),
    })
}
