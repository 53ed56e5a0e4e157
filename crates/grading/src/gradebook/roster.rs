//! Reads a class list, and finds each submission's row in it.

use std::collections::HashMap;

use causes::{Failure, Result};

use super::{Directory, ID_HEADINGS, Person, Row, Sheet, Source, folded};
use crate::CheckedStudent;

const FULL_NAME: &[&str] = &["name", "fullname", "studentname", "student"];
const FIRST_NAME: &[&str] = &["firstname", "givenname", "forename", "first"];
const LAST_NAME: &[&str] = &["lastname", "surname", "familyname", "last"];

/// The platform that exported the roster, and that will import the gradebook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RosterKind {
    Plain,
    Canvas,
    /// One assignment's grading worksheet, which has the participant numbers.
    MoodleWorksheet,
    /// The export of the course's gradebook, which has no participant numbers.
    MoodleExport,
}

#[derive(Debug)]
pub(crate) struct Roster {
    pub(super) kind: RosterKind,
    /// Rows that are not students have been removed.
    pub(super) sheet: Sheet,
    /// Canvas's row of what each assignment is worth.
    pub(super) points_possible: Option<Row>,
    /// One for each row.
    pub(crate) people: Vec<Person>,
}

impl Roster {
    pub(crate) fn read(source: &Source) -> Result<Self> {
        let headings = [ID_HEADINGS, FULL_NAME, FIRST_NAME, LAST_NAME].concat();
        let mut sheet = Sheet::read(source, &headings)?;
        if sheet.column(&headings).is_none() {
            return Err(sheet.lacks(
                "a column of ids or names, with a heading in English such as id, email or name",
            ));
        }
        let is_points = |row: &Row| row.cells.iter().any(|cell| folded(cell) == "pointspossible");
        let points_possible =
            sheet.rows.iter().position(is_points).map(|row| sheet.rows.remove(row));
        let has = |headings: &[&str]| sheet.columns(headings).count() == headings.len();
        let kind = if has(&["id", "section"]) && (has(&["sisloginid"]) || points_possible.is_some())
        {
            RosterKind::Canvas
        } else if has(&["identifier", "grade", "maximumgrade"]) {
            RosterKind::MoodleWorksheet
        } else if has(&["lastdownloadedfromthiscourse"])
            || has(&["idnumber", "institution", "department"])
        {
            RosterKind::MoodleExport
        } else {
            RosterKind::Plain
        };
        // Other rows hold Canvas's posting policy or a sum. One row that is no student makes an import fail.
        let is_student = |person: &Person| {
            !person.ids.is_empty() || kind == RosterKind::Plain && !person.name.is_empty()
        };
        let rows = std::mem::take(&mut sheet.rows)
            .into_iter()
            .map(|row| (person(&sheet, &row, kind), row));
        let (people, rows) = rows.filter(|(person, _)| is_student(person)).unzip();
        sheet.rows = rows;
        let roster = Self { kind, sheet, points_possible, people };
        roster.check_ids()?;
        Ok(roster)
    }

    fn check_ids(&self) -> Result {
        let mut lines = HashMap::new();
        for (person, row) in self.people.iter().zip(&self.sheet.rows) {
            let mistake =
                |what| Failure::usage(format!("{}, line {}: {what}", self.sheet.name, row.line));
            let is_rounded =
                |id: &&String| id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok();
            if let Some(id) = person.ids.iter().find(is_rounded) {
                return Err(mistake(format!("a spreadsheet has rounded an id to {id}"))
                    .fix("export the roster again, and open that column as text"));
            }
            if let Some(first) = lines.insert((&person.ids, &person.name), row.line) {
                return Err(mistake(format!("{:?} is on line {first} too", person.label()))
                    .fix("keep one row for each student"));
            }
        }
        Ok(())
    }

    /// The index of each student's row, or the reason why none was found.
    pub(crate) fn rows_of(
        &self,
        students: &[CheckedStudent],
    ) -> Vec<std::result::Result<usize, String>> {
        let directory = Directory::new(&self.people);
        let found: Vec<_> =
            students.iter().map(|student| self.row_of(student, &directory)).collect();
        let mut claims = vec![0; self.people.len()];
        found.iter().flatten().for_each(|&row| claims[row] += 1);
        let alone = |row: usize| match claims[row] {
            1 => Ok(row),
            claims => Err(format!("{claims} submissions fit {}", self.people[row].label())),
        };
        found.into_iter().map(|row| row.and_then(alone)).collect()
    }

    fn row_of(
        &self,
        student: &CheckedStudent,
        directory: &Directory,
    ) -> std::result::Result<usize, String> {
        let rows = match &student.name {
            None => directory.with_id_or_name(&student.id).to_vec(),
            // The id is the platform's own number, which another list may have given to someone else.
            Some(name) => {
                let named = directory.with_name(name);
                let has_platform_ids =
                    matches!(self.kind, RosterKind::Canvas | RosterKind::MoodleWorksheet);
                let fits = |row: &usize| {
                    let person = &self.people[*row];
                    named.contains(row)
                        || person.name.is_empty()
                        || has_platform_ids && person.ids.first() == Some(&student.id)
                };
                let rows: Vec<usize> =
                    directory.with_id(&student.id).iter().copied().filter(fits).collect();
                if rows.is_empty() { named.to_vec() } else { rows }
            }
        };
        match rows[..] {
            [row] => Ok(row),
            [] => Err("no row fits".into()),
            _ => {
                let lines: Vec<String> =
                    rows.iter().map(|&row| self.sheet.rows[row].line.to_string()).collect();
                Err(format!("lines {} fit alike", lines.join(" and ")))
            }
        }
    }
}

fn person(sheet: &Sheet, row: &Row, kind: RosterKind) -> Person {
    // Beside a column of ids, "Student" holds names.
    let names =
        sheet.column(&["student"]).filter(|&column| Some(column) != sheet.column(ID_HEADINGS));
    let columns = sheet.columns(ID_HEADINGS).filter(|&column| Some(column) != names);
    let mut ids: Vec<String> = columns.map(|column| row.cells[column].clone()).collect();
    if kind == RosterKind::MoodleWorksheet {
        let participant = sheet.cell(row, &["identifier"]);
        match participant.trim_start_matches(|c: char| !c.is_ascii_digit()) {
            "" => ids.clear(),
            number => ids.insert(0, number.into()),
        }
    }
    ids.retain(|id| !id.is_empty());
    let name =
        match (sheet.cell(row, FIRST_NAME), sheet.cell(row, LAST_NAME), sheet.cell(row, FULL_NAME))
        {
            (first, last, "") => format!("{first} {last}"),
            // Beside only a last name, "Name" is the first name, and the other way round.
            ("", last, first) if !first.contains(last) => format!("{first} {last}"),
            (first, "", last) if !last.contains(first) => format!("{first} {last}"),
            (_, _, full) => full.into(),
        };
    Person { ids, name: name.trim().into() }
}
