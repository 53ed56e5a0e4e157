//! What differs between two snapshots.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde::Serialize;

use crate::{Snapshot, Summary, printable};

/// One thing that differs between two snapshots.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// A library's or a variable's name, `GPU code`, `findings` or `error`.
    pub subject: String,
    /// What it was, if it was there.
    pub before: Option<String>,
    /// What it is, if it is there.
    pub after: Option<String>,
}

impl Snapshot {
    /// The changes since `earlier`, for a person: `-` marks what was, and `+` what is.
    pub fn describe_changes(&self, earlier: &Self) -> String {
        let mut text =
            format!("Changes from {} (-, saved) to {} (+, now)\n", earlier.host, self.host);
        text += &section("the environment", &changes(&earlier.variables, &self.variables));
        for now in self.files() {
            text += &match earlier.file_changes(now) {
                Some(changes) => section(&now.file, &changes),
                None => format!("{}: not among the saved files\n", now.file),
            };
        }
        printable(&text)
    }

    /// How the file of `now` differs from its record here, if there is one.
    pub fn file_changes(&self, now: &Summary) -> Option<Vec<Change>> {
        // A job often reaches the same program by another path.
        let is_namesake =
            |file: &&Summary| Path::new(&file.file).file_name() == Path::new(&now.file).file_name();
        let namesakes: Vec<_> = self.files().iter().filter(is_namesake).collect();
        let earlier = match namesakes[..] {
            [only] => only,
            _ => namesakes.into_iter().find(|file| file.file == now.file)?,
        };
        Some(changes(&earlier.facts(), &now.facts()))
    }
}

fn changes(before: &BTreeMap<String, String>, after: &BTreeMap<String, String>) -> Vec<Change> {
    let subjects: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let all = subjects.into_iter().map(|subject| Change {
        subject: subject.clone(),
        before: before.get(subject).cloned(),
        after: after.get(subject).cloned(),
    });
    all.filter(|change| change.before != change.after).collect()
}

fn section(title: &str, changes: &[Change]) -> String {
    if changes.is_empty() {
        return format!("{title}: no change\n");
    }
    let mut text = format!("{title}:\n");
    for Change { subject, before, after } in changes {
        for (sign, fact) in [('-', before), ('+', after)] {
            text.extend(fact.iter().map(|fact| format!("  {sign} {subject}: {fact}\n")));
        }
    }
    text
}
