//! Finds long answers that several students share. Short answers are often alike by chance.

use std::collections::{BTreeMap, BTreeSet};

use course::Answer;

use crate::{digest, intake::Starter};

/// An answer is long if its new lines have this many characters, not counting white space.
const MIN_NEW_CHARS: usize = 200;
/// A flag names at most this many other students.
const MAX_NAMED: usize = 5;

/// Maps an exercise's name and the digest of a long answer to the ids of those who submitted it.
#[derive(Default)]
pub(super) struct IdenticalAnswers(BTreeMap<(String, String), Vec<String>>);

impl IdenticalAnswers {
    pub(super) fn add(&mut self, id: &str, starter: &Starter, answer: &Answer) {
        let given: BTreeSet<String> = lines_without_spaces(&starter.answer).collect();
        let lines: Vec<String> = lines_without_spaces(answer).collect();
        let new_lines = lines.iter().filter(|line| !given.contains(*line));
        if new_lines.map(|line| line.chars().count()).sum::<usize>() >= MIN_NEW_CHARS {
            let key = (starter.exercise.name.clone(), digest::of(&lines.concat()));
            self.0.entry(key).or_default().push(id.into());
        }
    }

    /// Returns each flag with the id of the student who gets it.
    pub(super) fn flags(&self) -> Vec<(&str, String)> {
        let mut flags = Vec::new();
        for ((exercise, _), ids) in self.0.iter().filter(|(_, ids)| ids.len() > 1) {
            for id in ids {
                let others = ids.iter().filter(|other| *other != id).map(String::as_str);
                let named: Vec<&str> = others.take(MAX_NAMED).collect();
                let mut flag = format!(
                    "the answer to {exercise} is long, and identical to that of {}",
                    named.join(", ")
                );
                let unnamed = ids.len() - 1 - named.len();
                if unnamed > 0 {
                    flag += &format!(" and {unnamed} more");
                }
                flags.push((id.as_str(), flag));
            }
        }
        flags
    }
}

fn lines_without_spaces(answer: &Answer) -> impl Iterator<Item = String> {
    let lines = answer.files().iter().flat_map(|(_, text)| text.lines());
    lines.map(|line| line.split_whitespace().collect())
}
