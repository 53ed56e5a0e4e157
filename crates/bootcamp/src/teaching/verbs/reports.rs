//! The reports that `grade` writes, and the table that it ends with.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use causes::{Context, Result};
use course::Outcome;
use grading::{
    Findings, Task,
    report::{self, Inputs, Results, one_line},
    scores::{LatePolicy, Scored},
};

use super::progress;
use crate::{note, print, table, teaching::Reports};

/// Where the results go: into the results folder, and to standard output.
pub(crate) struct ResultsOutput {
    publisher: report::Publisher,
    out: PathBuf,
    json: bool,
}

impl Reports {
    /// Reads the instructor's files, so that a mistake in one shows before any checking.
    pub(crate) fn prepare(
        &self,
        out: &Path,
        tasks: &[Task],
        late: &LatePolicy,
    ) -> Result<ResultsOutput> {
        let inputs = Inputs {
            roster: self.roster.clone(),
            column: self.column.clone(),
            adjustments: self.adjustments.clone(),
            gradescope: self.gradescope.clone(),
        };
        let publisher = report::Publisher::new(out, &inputs, tasks, late)?;
        Ok(ResultsOutput { publisher, out: out.into(), json: self.json })
    }
}

impl ResultsOutput {
    /// Writes every report, and prints the results.
    pub(crate) fn publish(&self, findings: &Findings) -> Result {
        let results = self.publisher.write(findings, &progress::show)?;
        if self.json {
            let mut output = BufWriter::new(io::stdout());
            match results.write_json(&mut output).and_then(|()| output.flush()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
                result => result.context("cannot write to standard output")?,
            }
        } else {
            print(&overview(&results))?;
        }
        results.notes.iter().for_each(|text| note(format_args!("Note: {}", one_line(text))));
        note(format_args!("The results are in {}; start with report.html.", self.out.display()));
        Ok(())
    }
}

fn overview(results: &Results) -> String {
    let header =
        ["STUDENT", "SCORE", "PASSED", "FAILED", "SKIPPED", "ERROR", "DAYS LATE"].map(String::from);
    let rows: Vec<_> = [header].into_iter().chain(results.students.iter().map(row)).collect();
    let flags = results
        .students
        .iter()
        .flat_map(|scored| scored.flags.iter().map(|flag| format!("{}: {flag}", scored.label())));
    let lists = [
        ("Flags, for a person to judge", &flags.collect::<Vec<_>>()),
        ("Missing: on the roster, with no submission", &results.missing),
        ("Unknown: submitted, but not on the roster", &results.unknown),
    ];
    let mut text = table::aligned(&rows);
    for (heading, lines) in lists.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("\n{heading}\n");
        text.extend(lines.iter().map(|line| format!("  {}\n", one_line(line))));
    }
    text
}

fn row(scored: &Scored) -> [String; 7] {
    let count = |outcome| {
        scored.student.checks.iter().filter(|check| check.outcome == outcome).count().to_string()
    };
    [
        one_line(&scored.label()),
        scored.fraction(),
        count(Outcome::Passed),
        count(Outcome::Failed),
        count(Outcome::Skipped),
        count(Outcome::Error),
        scored.lateness.as_ref().map(|late| late.days.to_string()).unwrap_or_default(),
    ]
}
