//! Adds up where a job's time went, and writes that as text, JSON, a page and a Perfetto trace.
//!
//! | Part | Covers | Module |
//! |---|---|---|
//! | Each rank's time, and each source line's | The whole run | `ranks`, `calls` |
//! | Who waited for whom, and the rank to blame | The log | `waits`, `blame` |
//! | The timeline | The log | `spans` |

mod blame;
mod calls;
mod notes;
mod page;
mod perfetto;
mod polling;
mod ranks;
mod spans;
mod summary;
#[cfg(test)]
mod tests;
mod units;
mod waits;

use serde::Serialize;

use self::{blame::Blame, calls::Calls, ranks::RankTime, waits::Waits};
use crate::{
    Ending, Symbols,
    judge::matching::Matching,
    model::{Job, Process, Time},
};

/// The page and the trace both have this near their start.
const GENERATOR: &str = "bootcamp profile";

/// Where a job's time went.
///
/// It displays as the summary for a terminal, and serialises as the JSON of `profile --json`.
#[derive(Serialize)]
pub struct Profile<'a> {
    program: String,
    /// From the first rank's start to the last one's end.
    seconds: f64,
    /// The time that the waits and the timeline cover, if a log filled up before the end.
    logged_seconds: Option<f64>,
    #[serde(rename = "simulated_gpus")]
    is_simulated: bool,
    ranks: Vec<RankTime>,
    calls: Calls,
    #[serde(flatten)]
    blame: Blame,
    notes: Vec<String>,

    /// The record of each of `ranks`.
    #[serde(skip)]
    processes: &'a [Process],
    #[serde(skip)]
    start: Time,
    #[serde(skip)]
    matching: Matching<'a>,
    #[serde(skip)]
    waits: Waits,
}

impl<'a> Profile<'a> {
    /// Adds up a job's record, however the job ended.
    pub fn new(job: &'a Job, symbols: &Symbols) -> Self {
        // The ranks come first. With no MPI there may be none, and then every process counts.
        let ranked = job.processes.partition_point(|process| process.rank.is_some());
        let processes = if ranked > 0 { &job.processes[..ranked] } else { &job.processes[..] };
        let start = processes.iter().map(|process| process.started).min().unwrap_or(0);
        let end = processes.iter().map(ranks::end_of).max().unwrap_or(0);
        let log_end = processes.iter().filter_map(ranks::end_of_full_log).min();
        let logged_seconds = log_end.map(|log_end| units::seconds_between(start, log_end));

        let calls = Calls::of(processes, symbols);
        let matching = Matching::of(job);
        let waits = Waits::of(job, &matching, log_end.unwrap_or(Time::MAX));
        let ranks: Vec<RankTime> =
            processes.iter().zip(&waits.0).map(|(it, waits)| RankTime::of(it, waits)).collect();
        let profile = Self {
            program: "the program".into(),
            seconds: units::seconds_between(start, end),
            logged_seconds,
            is_simulated: false,
            blame: Blame::of(&waits, &ranks, &calls),
            notes: notes::on_record(job, logged_seconds, &calls),
            ranks,
            calls,
            processes,
            start,
            matching,
            waits,
        };
        if processes.iter().any(|it| it.is_simulated) {
            profile.on_simulated_gpus()
        } else {
            profile
        }
    }

    /// Gives the program's name, for the titles.
    pub fn named(mut self, program: &str) -> Self {
        self.program = program.into();
        self
    }

    /// Has every output say so, if the job did not come to a good end.
    pub fn ended(mut self, ending: Ending) -> Self {
        self.notes.splice(..0, notes::on_ending(ending).map(String::from));
        self
    }

    /// Has every output say that the GPUs were simulated, even if the record does not show it.
    pub fn on_simulated_gpus(mut self) -> Self {
        if !self.is_simulated {
            self.is_simulated = true;
            self.notes.insert(0, notes::SIMULATED.into());
        }
        self
    }

    /// Whether a file that begins with these bytes is a page or a trace that was written here.
    pub fn is_earlier_output(start: &[u8]) -> bool {
        [page::opening(), perfetto::opening()].iter().any(|own| start.starts_with(own.as_bytes()))
    }

    /// Such as "heat on 4 ranks: 2.31 s".
    fn title(&self) -> String {
        let ranks = units::counted(self.ranks.len() as u64, "rank");
        let simulated = if self.is_simulated { ", with simulated GPUs" } else { "" };
        format!("{} on {ranks}{simulated}: {}", self.program, units::duration(self.seconds))
    }
}
