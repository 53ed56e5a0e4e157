//! A made-up class for the tiny course of `fixture`, and what `grade` makes of it.

#![allow(dead_code, unreachable_pub, reason = "each test file uses its own part")]

use std::{
    fs,
    io::{Cursor, Write},
    process::Command,
};

use serde_json::Value;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    fixture::Fixture,
    support::{Ran, Run},
};

pub const RIGHT_RUST: &str = "fn main() { println!(\"{}\", helper::input() * 2) }\n";
pub const WRONG_RUST: &str = "fn main() { println!(\"{}\", helper::input() * 3) }\n";
pub const TWICE: &str = "step0-hello/exercises/30-twice";

impl Fixture {
    /// Puts a student's answer to `first` in `class/`.
    pub fn hand_in(&self, student: &str, answer: &str) {
        self.write(&format!("class/{student}/work/first/answer.sh"), answer);
    }

    pub fn set(&self, assignment: &str) {
        self.write("assignment.toml", assignment);
    }

    /// Adds `twice`, a Rust exercise with a dependency and a build script.
    pub fn add_rust_exercise(&self) {
        let step = "[package]\nname = \"step0-hello\"\n[dependencies]\nhelper.path = \"../crates/helper\"\n";
        self.write("step0-hello/Cargo.toml", step);
        self.write(
            "crates/helper/Cargo.toml",
            "[package]\nname = \"helper\"\nedition = \"2024\"\n",
        );
        let input = "pub fn input() -> u32 { std::env::args().nth(1).unwrap().parse().unwrap() }";
        self.write("crates/helper/src/lib.rs", input);
        for (file, text) in [
            (
                "exercise.toml",
                "version = 1\ntitle = \"Twice\"\npoints = 1\nlike = \"step0-hello\"\nhints = []\n",
            ),
            ("task.md", "Print twice the number."),
            ("check.sh", "cargo_build\npick n 100 999\nrun ./program $n\nexpect_line $((2 * n))\n"),
            ("starter/src/main.rs", "fn main() {}\n"),
            ("starter/build.rs", "fn main() {}\n"),
            ("solution/src/main.rs", RIGHT_RUST),
            ("solution/build.rs", "fn main() {}\n"),
        ] {
            self.write(&format!("{TWICE}/{file}"), text);
        }
    }

    pub fn verdict_count(&self) -> usize {
        let verdicts = fs::read_dir(self.path("grades/verdicts")).into_iter().flatten().flatten();
        verdicts.filter(|file| file.path().extension().is_some()).count()
    }
}

pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub struct Graded {
    pub ran: Ran,
    pub results: Value,
}

/// Runs `grade` with `--json`, and asserts that it exits with status 0.
#[track_caller]
pub fn graded(command: &mut Command) -> Graded {
    let ran = command.arg("--json").ends(0);
    Graded { results: serde_json::from_str(&ran.stdout).unwrap(), ran }
}

impl Graded {
    #[track_caller]
    pub fn student(&self, id: &str) -> &Value {
        let mut students = self.results["students"].as_array().unwrap().iter();
        students
            .find(|student| student["id"] == id)
            .unwrap_or_else(|| panic!("no {id} in {}", self.ran.stdout))
    }

    /// Asserts the student's outcomes, such as `passed failed`.
    #[track_caller]
    pub fn has(&self, id: &str, outcomes: &str) -> &Self {
        let exercises = self.student(id)["exercises"].as_array().unwrap();
        let found: Vec<_> =
            exercises.iter().map(|check| check["outcome"].as_str().unwrap()).collect();
        assert_eq!(found.join(" "), outcomes, "{:#}\n{}", self.student(id), self.ran.stderr);
        self
    }

    /// Asserts that the reason of one of the student's checks contains this text.
    #[track_caller]
    pub fn because(&self, id: &str, text: &str) -> &Self {
        let exercises = self.student(id)["exercises"].as_array().unwrap();
        let has_it =
            |check: &Value| check["reason"].as_str().is_some_and(|reason| reason.contains(text));
        assert!(exercises.iter().any(has_it), "no {text:?} in {:#}", self.student(id));
        self
    }

    /// Asserts that the student has a flag for each of these texts, and no other.
    #[track_caller]
    pub fn flags(&self, id: &str, texts: &[&str]) -> &Self {
        let flags = self.student(id)["flags"].as_array().unwrap();
        let is_flagged =
            |text: &&str| flags.iter().any(|flag| flag.as_str().unwrap().contains(text));
        assert!(flags.len() == texts.len() && texts.iter().all(is_flagged), "{id}: {flags:?}");
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.ran.stderr.contains(text), "no {text:?} in:\n{}", self.ran.stderr);
        self
    }
}
