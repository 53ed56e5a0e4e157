//! Compares two snapshots.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde::Serialize;

use crate::{Snapshot, Summary, printable};

/// One difference between two snapshots.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// What changed: a library, an environment variable, `GPU code`, `findings` or `error`.
    pub subject: String,
    /// Its earlier value, or `None` if it was absent.
    pub before: Option<String>,
    /// Its current value, or `None` if it is absent.
    pub after: Option<String>,
}

impl Snapshot {
    /// Describes the changes since `earlier` like a diff, with `-` for old and `+` for new values.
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

    /// How `now` differs from the same file in this snapshot, or `None` if the snapshot lacks it.
    pub fn file_changes(&self, now: &Summary) -> Option<Vec<Change>> {
        // Files are matched by name first, because a job often sees a program under another path.
        let has_same_name =
            |file: &&Summary| Path::new(&file.file).file_name() == Path::new(&now.file).file_name();
        let same_name: Vec<_> = self.files().iter().filter(has_same_name).collect();
        let earlier = match same_name[..] {
            [only] => only,
            _ => same_name.into_iter().find(|file| file.file == now.file)?,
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
