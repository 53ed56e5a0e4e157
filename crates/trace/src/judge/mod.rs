//! Finds the faults in a job's record.

mod crashes;
mod folding;
pub(crate) mod gaps;
mod gpu;
pub(crate) mod hangs;
pub(crate) mod matching;
mod misuse;
pub(crate) mod rank_list;
mod ranking;

use crate::{Report, Symbols, model::Job};

const NO_LINES: &str = "Some calls have no file and line. Compile the program with -g to get them.";

/// How the job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Its launcher exited by itself.
    Exited {
        /// Whether with status 0.
        succeeded: bool,
    },
    /// We ended it, as its record showed a certain deadlock.
    Deadlocked,
    /// We ended it, as its record showed that a rank had failed.
    RankFailed,
    /// It was ended while it could still go on: at its time limit, or by Ctrl-C.
    Stopped,
}

/// Judges the whole record of a job that has ended.
pub fn judge(job: &Job, ending: Ending, symbols: &Symbols) -> Report {
    let mut report = Report::default();
    report.findings.extend(crashes::find(job, symbols));
    let matching = matching::Matching::of(job);
    let hang = hangs::explain(job, ending, &matching, symbols);
    if hang.deadlock.is_none() {
        report.findings.extend(hangs::hidden_by_buffering(job, &matching, symbols));
    }
    report.findings.extend(hang.deadlock);
    report.positions = hang.positions;
    let failures = misuse::find(job, ending, &matching, symbols, &mut report);
    gpu::add(job, symbols, &mut report);

    ranking::sort(&mut report.findings);
    ranking::drop_consequences(&mut report.findings, &failures);
    ranking::cap(&mut report);
    let mut sites = report.findings.iter().flat_map(|finding| &finding.sites);
    if sites.any(|site| site.location.line.is_none()) {
        report.notes.push(NO_LINES.into());
    }
    report.notes.extend(gaps::notes(job, ending, symbols));
    report
}
