//! Copies of the instructor's files, so that a regrade cannot forget an extension or an override.

use std::path::{self, Path};

use causes::{Failure, Result};
use serde::{Deserialize, Serialize};

use super::{Inputs, folder::ResultsFolder};
use crate::{gradebook::Source, versioned};

const FILE: &str = "kept.json";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SavedInputs {
    pub(super) roster: Option<Source>,
    pub(super) column: Option<String>,
    pub(super) adjustments: Option<Source>,
}

impl SavedInputs {
    /// Reads the files that `inputs` names. For each of the others, it uses the copy saved in `out`.
    pub(super) fn updated(out: &Path, inputs: &Inputs, notes: &mut Vec<String>) -> Result<Self> {
        let old = Self::load(&out.join(FILE))?;
        let mut newest = |named: Option<&Path>, saved: Option<Source>, flag: &str| {
            if let Some(path) = named {
                return Source::read(path).map(Some);
            }
            if let Some(saved) = &saved {
                notes.push(reminder(saved, flag));
            }
            Ok(saved)
        };
        Ok(Self {
            roster: newest(inputs.roster.as_deref(), old.roster, "--roster")?,
            column: inputs.column.clone().or(old.column).filter(|column| !column.is_empty()),
            adjustments: newest(inputs.adjustments.as_deref(), old.adjustments, "--adjustments")?,
        })
    }

    fn load(path: &Path) -> Result<Self> {
        match versioned::read(path)? {
            None if path.exists() => Err(Failure::usage(format!("{} is damaged", path.display()))
                .fix("remove it, and give --roster and --adjustments again")),
            saved => Ok(saved.unwrap_or_default()),
        }
    }

    pub(super) fn save(&self, folder: &ResultsFolder) -> Result {
        let mut saved = self.clone();
        // The next run may start in another folder.
        for source in [&mut saved.roster, &mut saved.adjustments].into_iter().flatten() {
            if let Ok(path) = path::absolute(&source.name) {
                source.name = path.display().to_string();
            }
        }
        folder.write_json(FILE, &saved)
    }
}

/// Tells the instructor that a saved copy is in use.
fn reminder(saved: &Source, flag: &str) -> String {
    match Source::read(Path::new(&saved.name)) {
        Ok(current) if current != *saved => format!(
            "{} has changed, but its older copy still counts. To use the new one, give {flag} again.",
            saved.name
        ),
        _ => format!("As before: {flag} {}", saved.name),
    }
}
