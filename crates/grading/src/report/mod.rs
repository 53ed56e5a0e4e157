//! Scores a checked class, and writes its results in every format.

mod data;
mod feedback;
mod folder;
mod html;
mod junit;
mod log;
mod results;
mod saved_inputs;
mod summary;
mod templates;
mod text;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};

use self::{folder::ResultsFolder, saved_inputs::SavedInputs};
pub use self::{results::Results, text::one_line};
use crate::{
    CheckedClass, Findings, Notify, Task,
    gradebook::Roster,
    gradescope::GradescopeRun,
    scores::{
        LatePolicy,
        adjustments::{self, AdjustmentRow},
    },
};

const GRADEBOOK_CSV: &str = "gradebook.csv";
const RESULTS_CSV: &str = "results.csv";

/// The instructor's own files. One that is not named is taken from the last run into the same folder.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The class list.
    pub roster: Option<PathBuf>,
    /// The heading of the roster's column for the scores. An empty string clears the last run's choice.
    pub column: Option<String>,
    /// A CSV of submission times, extensions and overrides.
    pub adjustments: Option<PathBuf>,
    /// In Gradescope's container, its folder `/autograder`.
    pub gradescope: Option<PathBuf>,
}

/// Turns check results into scores, and writes the reports.
#[derive(Debug)]
pub struct Publisher {
    out: PathBuf,
    policy: LatePolicy,
    saved: SavedInputs,
    roster: Option<Roster>,
    adjustments: Vec<AdjustmentRow>,
    gradescope: Option<GradescopeRun>,
    notes: Vec<String>,
}

impl Publisher {
    /// Reads the instructor's files, and writes nothing. Call it before grading, to find their mistakes early.
    pub fn new(out: &Path, inputs: &Inputs, tasks: &[Task], policy: &LatePolicy) -> Result<Self> {
        for file in [&inputs.roster, &inputs.adjustments].into_iter().flatten() {
            check_not_a_result(file, out)?;
        }
        let mut notes = Vec::new();
        let saved = SavedInputs::updated(out, inputs, &mut notes)?;
        let roster = saved.roster.as_ref().map(Roster::read).transpose()?;
        if let (Some(roster), Some(column)) = (&roster, &saved.column) {
            roster.check_column(column)?;
        }
        let adjustments = match &saved.adjustments {
            Some(source) => adjustments::read(source, tasks, policy, &mut notes)?,
            None => Vec::new(),
        };
        let gradescope = inputs.gradescope.as_deref().map(GradescopeRun::read).transpose()?;
        let (out, policy) = (out.into(), policy.clone());
        Ok(Self { out, policy, saved, roster, adjustments, gradescope, notes })
    }

    /// Scores the class, and writes every results file.
    ///
    /// A file that the instructor wrote or edited is backed up in `.backups/` before it is replaced.
    pub fn write<'a>(&'a self, findings: &'a Findings, notify: Notify) -> Result<Results<'a>> {
        self.write_class(&findings.class, &findings.untouched, notify)
    }

    pub(crate) fn write_class<'a>(
        &'a self,
        class: &'a CheckedClass,
        untouched: &BTreeSet<(usize, usize)>,
        notify: Notify,
    ) -> Result<Results<'a>> {
        let mut results = Results::new(self, class, untouched)?;
        let mut folder = ResultsFolder::open(&self.out)?;
        let written = self.write_files(&mut results, &mut folder);
        written.and(folder.close(notify))?;
        if let Some(gradescope) = &self.gradescope {
            gradescope.report(&results)?;
        }
        Ok(results)
    }

    fn write_files(&self, results: &mut Results, folder: &mut ResultsFolder) -> Result {
        self.saved.save(folder)?;
        if let Some(roster) = &self.roster {
            let (class, column) = (results.class, self.saved.column.as_deref());
            let book = roster.filled(&results.grades(), &class.assignment, column, &class.tasks);
            folder.write(GRADEBOOK_CSV, |file| book.write(file))?;
            results.notes.extend(book.notes);
        }
        folder.write("results.json", |file| results.write_json(file))?;
        folder.write(RESULTS_CSV, |file| data::write_csv(results, file))?;
        folder.write("junit.xml", |file| junit::write(results, file))?;
        folder.write("report.html", |file| html::write(results, file))?;
        feedback::write_all(results, folder)
    }
}

/// A platform's export may well be called gradebook.csv, and be in the folder that `--out` names.
fn check_not_a_result(file: &Path, out: &Path) -> Result {
    let Ok(real) = file.canonicalize() else { return Ok(()) };
    let is_same = |name: &&str| out.join(name).canonicalize().is_ok_and(|result| result == real);
    if [GRADEBOOK_CSV, RESULTS_CSV].iter().any(is_same) {
        return Err(Failure::usage(format!("the results would replace {}", file.display()))
            .fix("rename that file, or name another folder with --out"));
    }
    Ok(())
}
