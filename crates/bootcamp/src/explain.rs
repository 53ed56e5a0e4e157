//! The verb `explain`.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    path::PathBuf,
};

use causes::{
    Cause, Context, Failure, Result,
    matcher::{Certainty, Finding, Scanner},
};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use runner::Here;
use serde::Serialize;

use crate::{note, print};

#[derive(Args)]
pub(crate) struct Explain {
    /// The log of a build or a job [default: standard input]
    file: Option<PathBuf>,
    /// Print one cause's entry, and read no log
    #[arg(long, value_name = "ID", conflicts_with = "file")]
    #[arg(value_parser = cause_ids(), hide_possible_values = true)]
    cause: Option<Cause>,
    /// The site that the fix is for: its name, its .toml file, or none [default: this machine's]
    #[arg(long)]
    site: Option<String>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

fn cause_ids() -> impl TypedValueParser<Value = Cause> {
    let ids = PossibleValuesParser::new(Cause::all().map(Cause::id));
    ids.try_map(|id| Cause::from_id(&id).ok_or("no such cause"))
}

/// One cause, as `--json` prints it.
#[derive(Serialize)]
struct Entry {
    id: &'static str,
    meaning: &'static str,
    /// `None` where no log was read, and the evidence is an example.
    line: Option<u64>,
    evidence: String,
    certainty: &'static str,
    follows_from: Option<&'static str>,
    /// The general fix, then a line for each thing that this machine adds to it.
    fix: String,
}

#[derive(Serialize)]
struct Report {
    causes: Vec<Entry>,
}

impl Explain {
    pub(crate) fn explain(self) -> Result {
        let here = Here::look(self.site.as_deref())?;
        let causes: Vec<Entry> = match self.cause {
            Some(cause) => vec![Entry::new(&here, cause, cause.example().join("\n"))],
            None => self.scan()?.into_iter().map(|found| Entry::found(&here, found)).collect(),
        };
        if self.json {
            let json = serde_json::to_string_pretty(&Report { causes });
            return print(&(json.context("cannot write the causes as JSON")? + "\n"));
        }
        if causes.is_empty() {
            return print("No known cause matches this log.\n");
        }
        print(&causes.iter().map(Entry::text).collect::<Vec<_>>().join("\n"))
    }

    fn scan(&self) -> Result<Vec<Finding>> {
        let (name, found) = match self.file.as_ref().filter(|path| path.as_os_str() != "-") {
            Some(path) => (format!("{path:?}"), File::open(path).and_then(scan)),
            None => {
                if io::stdin().is_terminal() {
                    note("Paste the log, then press Ctrl-D.");
                }
                ("standard input".into(), scan(io::stdin().lock()))
            }
        };
        found.map_err(|error| {
            Failure::usage(format!("cannot read {name}: {error}")).fix(format!(
                "name a log file, or pipe one in: make 2>&1 | {} explain",
                causes::command_name()
            ))
        })
    }
}

fn scan(mut log: impl Read) -> io::Result<Vec<Finding>> {
    let mut scanner = Scanner::default();
    io::copy(&mut log, &mut scanner)?;
    Ok(scanner.finish())
}

impl Entry {
    fn new(here: &Here, cause: Cause, evidence: String) -> Self {
        let advice =
            here.advice(cause, &evidence).into_iter().map(|line| format!("\nhere: {line}"));
        Self {
            id: cause.id(),
            meaning: cause.meaning(),
            line: None,
            certainty: "sure",
            follows_from: None,
            fix: cause.fix().to_owned() + &advice.collect::<String>(),
            evidence,
        }
    }

    fn found(here: &Here, finding: Finding) -> Self {
        Self {
            line: Some(finding.line),
            certainty: match finding.certainty {
                Certainty::Stated | Certainty::Sure => "sure",
                Certainty::Likely => "most likely",
                Certainty::Possible => "possibly",
            },
            follows_from: finding.follows_from.map(Cause::id),
            ..Self::new(here, finding.cause, finding.evidence)
        }
    }

    fn text(&self) -> String {
        let Self { id, meaning, evidence, fix, .. } = self;
        let hedge = match (self.follows_from, self.certainty) {
            (Some(root), _) => format!(" (may follow from {root})"),
            (None, "sure") => String::new(),
            (None, certainty) => format!(" ({certainty})"),
        };
        let place = self.line.map_or("example".into(), |number| format!("line {number}"));
        let body = format!("{place}: {evidence}\nfix: {fix}").replace('\n', "\n  ");
        format!("{id}{hedge}: {meaning}\n  {body}\n")
    }
}
