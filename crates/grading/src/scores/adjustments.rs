//! The instructor's CSV of submission times, extensions and overrides.

use std::collections::BTreeMap;

use causes::{Failure, Result};
use jiff::ZonedDateTime;

use super::{
    Extension, LatePolicy, Points,
    time::{self, Locale, Role},
};
use crate::{
    Task,
    gradebook::{ID_HEADINGS, Row, Sheet, Source, folded},
};

const VERSION: &str = "1";
const SUBMITTED: &[&str] = &["submitted", "submittedat", "submissiontime", "submissiondate"];
const EXTENSION: &[&str] = &["extension", "deadline", "due", "duedate", "extendedto"];
const EXTENSION_DAYS: &[&str] = &["extensiondays"];
const EXERCISE: &[&str] = &["exercise"];
const SCORE: &[&str] = &["score", "override", "scoreoverride"];
const ZONE: &[&str] = &["zone", "timezone"];
const NOTE: &[&str] = &["note", "notes", "reason", "comment"];
const FORMAT: &[&str] = &["version"];
const NAME: &[&str] = &["name", "fullname"];
const SETTINGS: [&[&str]; 4] = [SUBMITTED, EXTENSION, EXTENSION_DAYS, SCORE];

/// One student's submission time, extension and overrides.
#[derive(Clone, Debug, Default)]
pub(crate) struct Adjustment {
    pub(crate) submitted: Option<ZonedDateTime>,
    pub(crate) extension: Option<Extension>,
    /// Score overrides, by the task's index.
    pub(crate) exercises: BTreeMap<usize, Points>,
    pub(crate) total: Option<Points>,
    pub(crate) notes: Vec<String>,
}

/// A row of the file.
#[derive(Debug)]
pub(crate) struct AdjustmentRow {
    pub(crate) id: String,
    /// The file and the line.
    pub(crate) location: String,
    pub(crate) adjustment: Adjustment,
}

impl Adjustment {
    /// Merges in another row for the same student. It is an error if the two disagree.
    pub(crate) fn add(&mut self, row: &AdjustmentRow, policy: &LatePolicy) -> Result {
        fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.zip(other).is_some_and(|(one, other)| one != other)
        }
        let new = row.adjustment.clone();
        let due = |of: &Self| of.extension.as_ref().map(|extension| policy.due(Some(extension)));
        let rescored = |(task, points)| differ(self.exercises.get(task), Some(points));
        let clashes = [
            ("submission time", differ(self.submitted.as_ref(), new.submitted.as_ref())),
            ("extension", differ(due(self), due(&new))),
            ("score", differ(self.total, new.total) || new.exercises.iter().any(rescored)),
        ];
        if let Some((what, _)) = clashes.iter().find(|(_, clash)| *clash) {
            let what = format!("an earlier row gives {:?} another {what}", row.id);
            return Err(Failure::usage(what).at(&row.location).fix("keep only the correct row"));
        }
        self.submitted = self.submitted.take().or(new.submitted);
        self.extension = self.extension.take().or(new.extension);
        self.total = self.total.or(new.total);
        self.exercises.extend(new.exercises);
        self.notes.extend(new.notes);
        self.notes.dedup();
        Ok(())
    }
}

/// Reads the file. Each column that is not understood gets a line in `notes`.
pub(crate) fn read(
    source: &Source,
    tasks: &[Task],
    policy: &LatePolicy,
    notes: &mut Vec<String>,
) -> Result<Vec<AdjustmentRow>> {
    let known = [&SETTINGS[..], &[ID_HEADINGS, EXERCISE, ZONE, NOTE, FORMAT, NAME]].concat();
    let sheet = Sheet::read(source, &known.concat())?;
    if sheet.column(ID_HEADINGS).is_none() || sheet.column(&SETTINGS.concat()).is_none() {
        return Err(sheet.lacks("a column id, and one of submitted, extension and score"));
    }
    let used: Vec<usize> = known.iter().filter_map(|names| sheet.column(names)).collect();
    for (column, heading) in
        sheet.header.iter().enumerate().filter(|(column, _)| !used.contains(column))
    {
        if known[..SETTINGS.len()].concat().contains(&folded(heading).as_str()) {
            let what = format!("{}: two columns mean {heading:?}", source.name);
            return Err(Failure::usage(what).fix("keep one of them"));
        } else if sheet.rows.iter().any(|row| !row.cells[column].is_empty()) {
            notes.push(format!("The column {heading:?} of {} is not read.", source.name));
        }
    }
    let times = sheet
        .rows
        .iter()
        .flat_map(|row| [SUBMITTED, EXTENSION].map(|names| sheet.cell(row, names)));
    let locale = Locale { zone: policy.zone(), day_first: time::day_first(times) };
    let mut by_id = BTreeMap::<String, Adjustment>::new();
    let parse = |row: &Row| {
        let location = format!("{}, line {}", source.name, row.line);
        let adjustment = adjustment(&sheet, row, tasks, locale)
            .map_err(|what| Failure::usage(what).at(&location))?;
        let parsed =
            AdjustmentRow { id: sheet.cell(row, ID_HEADINGS).into(), location, adjustment };
        by_id.entry(parsed.id.to_lowercase()).or_default().add(&parsed, policy)?;
        Ok(parsed)
    };
    sheet.rows.iter().map(parse).collect()
}

fn adjustment(
    sheet: &Sheet,
    row: &Row,
    tasks: &[Task],
    locale: Locale,
) -> std::result::Result<Adjustment, String> {
    let cell = |names| Some(sheet.cell(row, names)).filter(|text| !["", "-"].contains(text));
    if let Some(version) = cell(FORMAT).filter(|&version| version != VERSION) {
        return Err(format!(
            "it has format {version:?}, and this release reads format {VERSION}: use a newer release"
        ));
    }
    cell(ID_HEADINGS).ok_or("the row names no student: give every row an id")?;
    let zone = cell(ZONE).map(time::zone).transpose()?;
    let locale = Locale { zone: zone.as_ref().or(locale.zone), ..locale };
    let time = |text, role| time::parse(text, role, locale);
    let by = |text: &str| time::length(text).map(Extension::By);
    let mut adjustment = Adjustment::default();
    adjustment.notes.extend(cell(NOTE).map(str::to_owned));
    adjustment.submitted = cell(SUBMITTED).map(|text| time(text, Role::Moment)).transpose()?;
    adjustment.extension =
        match (cell(EXTENSION), cell(EXTENSION_DAYS)) {
            (None, None) => None,
            (Some(_), Some(_)) => return Err("the row has two extensions: keep one".into()),
            (None, Some(days)) => {
                let whole = Points::parse(days).and_then(|days| by(&format!("{days} days")));
                Some(whole.ok_or(format!(
                    "{days:?} is not a whole number of days: write one, such as 2"
                ))?)
            }
            (Some(text), None) if Points::parse(text).is_some() => {
                return Err(format!(
                    "the extension {text:?} has no unit: write it like 2 days or 36 hours"
                ));
            }
            (Some(text), None) => Some(match by(text) {
                Some(extension) => extension,
                None => Extension::Until(time(text, Role::Deadline)?),
            }),
        };
    let task = cell(EXERCISE).map(|name| task_named(name, tasks)).transpose()?;
    match (cell(SCORE), task) {
        (_, Some(_)) if adjustment.extension.is_some() => {
            return Err("an extension is for the whole assignment: give it its own row".into());
        }
        (None, Some(_)) => return Err("the row names an exercise and no score: add one".into()),
        (Some(text), Some(task)) => {
            adjustment.exercises.insert(task, score(text, &tasks[task..=task])?);
        }
        (text, None) => adjustment.total = text.map(|text| score(text, tasks)).transpose()?,
    }
    Ok(adjustment)
}

fn task_named(name: &str, tasks: &[Task]) -> std::result::Result<usize, String> {
    tasks.iter().position(|task| folded(&task.name) == folded(name)).ok_or_else(|| {
        let names: Vec<&str> = tasks.iter().map(|task| task.name.as_str()).collect();
        format!("the assignment has no exercise {name:?}: name one of {}", names.join(", "))
    })
}

/// Parses points, or a percentage of what `tasks` are worth.
fn score(text: &str, tasks: &[Task]) -> std::result::Result<Points, String> {
    let worth: f64 = tasks.iter().map(|task| task.points).sum();
    let points = match text.strip_suffix('%') {
        Some(share) => {
            Points::parse(share.trim()).map(|share| Points::new(worth * share.get() / 100.0))
        }
        None => Points::parse(text),
    };
    points.ok_or(format!(
        "{text:?} is not a score: write it like 7.5 or 80%, with two decimals at most"
    ))
}
