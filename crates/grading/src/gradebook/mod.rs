//! Reads a roster, and writes it back with the scores: as plain CSV, or for Canvas or Moodle.

mod column;
mod fill;
mod formulas;
mod people;
mod roster;
mod sheet;

pub(crate) use fill::Grade;
pub(crate) use formulas::write_row;
pub(crate) use people::{Directory, Person, folded};
pub(crate) use roster::Roster;
pub(crate) use sheet::{Row, Sheet, Source};

/// The folded headings of columns that identify a student, the most reliable first.
pub(crate) const ID_HEADINGS: &[&str] = &[
    "id",
    "studentid",
    "userid",
    "identifier",
    "idnumber",
    "studentnumber",
    "studentno",
    "sid",
    "uid",
    "sisuserid",
    "sisloginid",
    "username",
    "login",
    "loginid",
    "netid",
    "email",
    "emailaddress",
    "student",
];
