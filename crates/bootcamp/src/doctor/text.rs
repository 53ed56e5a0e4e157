//! The checklist, for a person.

use anstyle::AnsiColor;
use causes::Failure;
use machine::health::{Check, State};
use runner::{Diagnosis, StepReadiness};

use crate::terminal;

/// As wide as the margin, the state and the name, so that a message's later lines align.
const INDENT: &str = "                         ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Coloured,
    /// Plain, with every place that was tried.
    Report,
}

impl Style {
    pub(super) fn of_stdout() -> Self {
        if terminal::takes_colour() { Self::Coloured } else { Self::Plain }
    }

    fn mark(self, word: &str, colour: anstyle::Style) -> String {
        match self {
            Self::Coloured => format!("  {colour}{word:8}{colour:#}"),
            Self::Plain | Self::Report => format!("  {word:8}"),
        }
    }
}

const RED: anstyle::Style = AnsiColor::Red.on_default();
const GREEN: anstyle::Style = AnsiColor::Green.on_default();
const YELLOW: anstyle::Style = AnsiColor::Yellow.on_default();
const FAINT: anstyle::Style = anstyle::Style::new().dimmed();

pub(super) fn checklist(diagnosis: &Diagnosis, style: Style) -> String {
    let mut text = String::new();
    for section in &diagnosis.sections {
        text += &format!("{}\n", section.title);
        text.extend(section.checks.iter().map(|check| check_text(check, style)));
    }
    if !diagnosis.steps.is_empty() {
        text += "Steps\n";
        text.extend(diagnosis.steps.iter().map(|step| step_text(step, style)));
    }
    text
}

fn check_text(check: &Check, style: Style) -> String {
    let mark = match check.state {
        State::Found => style.mark("found", GREEN),
        State::Missing => style.mark("missing", FAINT),
        State::Unknown => style.mark("unknown", FAINT),
        State::Warning => style.mark("warning", YELLOW),
        State::Problem => style.mark("problem", RED),
    };
    let message = match &check.outcome {
        Ok(found) => found.clone(),
        Err(failure) if style == Style::Report || check.state.is_finding() => failure.to_string(),
        Err(failure) => briefly(failure),
    };
    format!("{mark} {:13} {}\n", check.name, message.replace('\n', &format!("\n{INDENT}")))
}

/// Leaves out the places that were tried, for something that no step needs.
fn briefly(failure: &Failure) -> String {
    let fix = failure.fixes().first().map(|fix| format!("\n  fix: {fix}")).unwrap_or_default();
    format!("{}{fix}", failure.what())
}

fn step_text(StepReadiness { name, outcome, .. }: &StepReadiness, style: Style) -> String {
    let (mark, reason) = match outcome {
        Ok(how) => (style.mark("can run", GREEN), how.as_str()),
        Err(failure) => (style.mark("cannot", RED), failure.what()),
    };
    format!("{mark} {name:22} {reason}\n")
}
