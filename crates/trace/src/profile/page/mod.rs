//! Writes the HTML page: one file that holds its style, its scripts and its data.
//!
//! All that comes from the program is in one JSON value, and the scripts show it only as text.

mod matrix;
mod timeline;

use std::io::{self, Write};

use serde::Serialize;

use self::{matrix::Matrix, timeline::Timeline};
use super::{
    GENERATOR, Profile,
    calls::{Kind, Row},
    ranks::RankTime,
    units::shortened,
};

const BODY: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 6] = [
    include_str!("units.js"),
    include_str!("page.js"),
    include_str!("tables.js"),
    include_str!("lanes.js"),
    include_str!("timeline.js"),
    include_str!("matrix.js"),
];
const MAX_NAME: usize = 300;

/// What every page begins with.
pub(super) fn opening() -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta name=\"generator\" content=\"{GENERATOR}\">\n"
    )
}

/// What the scripts get.
#[derive(Serialize)]
struct Data<'a> {
    title: String,
    notes: &'a [String],
    verdict: Vec<String>,
    culprits: Vec<u32>,
    uses_gpu: bool,
    ranks: &'a [RankTime],
    ranks_legend: Vec<&'static str>,
    calls: Vec<CallData<'a>>,
    timeline: Timeline,
    matrix: Matrix,
}

/// A row of the table of calls. The timeline refers to it by its index.
#[derive(Serialize)]
struct CallData<'a> {
    name: String,
    kind: Kind,
    /// Such as `heat.c:37`.
    at: String,
    file: Option<&'a str>,
    count: u64,
    seconds: f64,
    device_seconds: f64,
    bytes: u64,
}

impl<'a> From<&'a Row> for CallData<'a> {
    fn from(row: &'a Row) -> Self {
        Self {
            name: shortened(&row.name, MAX_NAME),
            kind: row.kind,
            at: shortened(&row.location.to_string(), MAX_NAME),
            file: row.location.file.as_deref(),
            count: row.count,
            seconds: row.seconds,
            device_seconds: row.device_seconds,
            bytes: row.bytes,
        }
    }
}

impl Profile<'_> {
    /// Writes a page with the summary, a timeline and the matrix of messages. It needs no network.
    pub fn write_page(&self, output: &mut dyn Write) -> io::Result<()> {
        let data = Data {
            title: self.title(),
            notes: &self.notes,
            verdict: self.verdict(),
            culprits: self.blame.waited_for.iter().map(|culprit| culprit.rank).collect(),
            uses_gpu: self.uses_gpu(),
            ranks: &self.ranks,
            ranks_legend: self.ranks_legend(),
            calls: self.calls.rows.iter().map(CallData::from).collect(),
            timeline: Timeline::of(self),
            matrix: Matrix::of(self.processes),
        };
        // Only a `<` can end a script's element or open a comment in it, and JSON has one only in strings.
        let data = serde_json::to_string(&data)?.replace('<', "\\u003c");
        write!(output, "{}{}", opening(), BODY.replace("/* page.css */", STYLE))?;
        writeln!(output, "<script id=\"data\" type=\"application/json\">{data}</script>")?;
        writeln!(output, "<script>\n\"use strict\";\n{}</script>", SCRIPTS.join("\n"))
    }
}
