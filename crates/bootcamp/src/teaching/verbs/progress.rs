//! Shows the grader's messages and progress on standard error.

use std::{
    io::{self, IsTerminal},
    sync::Mutex,
};

use grading::Event;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::note;

const BAR: &str = "{prefix} [{bar:30}] {pos}/{len}, {msg}";
/// In a log, a shorter phase gets a line only at its end.
const LONG_PHASE: usize = 20;

/// Prints an event of a verb that reports no progress.
pub(super) fn show(event: Event) {
    note(event);
}

/// Draws a bar on a terminal. Anywhere else, such as in a job's log, it prints a line at every tenth.
pub(super) struct ProgressDisplay {
    bar: Mutex<ProgressBar>,
}

impl ProgressDisplay {
    pub(super) fn new() -> Self {
        Self { bar: Mutex::new(ProgressBar::hidden()) }
    }

    pub(super) fn show(&self, event: Event) {
        let Ok(mut bar) = self.bar.lock() else { return };
        let Event::Progress { phase, done, total } = event else {
            return bar.suspend(|| note(event));
        };
        if done == 0 {
            *bar = new_bar(phase, total);
            return bar.tick();
        }
        bar.set_position(done as u64);
        if done == total {
            bar.finish_and_clear();
            return note(format_args!("{event}, in {} s", bar.elapsed().as_secs()));
        }
        let left = bar.elapsed().mul_f64((total - done) as f64 / done as f64);
        bar.set_message(format!("about {} left", HumanDuration(left)));
        if bar.is_hidden() && total >= LONG_PHASE && done * 10 / total > (done - 1) * 10 / total {
            note(format_args!("{event}, {}", bar.message()));
        }
    }
}

fn new_bar(phase: &'static str, total: usize) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(BAR).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total as u64).with_style(style.progress_chars("# "));
    bar.with_prefix(phase).with_message("starting")
}
