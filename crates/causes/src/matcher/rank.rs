//! Orders the causes of one log: a root above what follows from it, then the surer, then the earlier.

use super::{Certainty, Finding, catalogue::CATALOGUE};

pub(super) fn rank(mut matches: Vec<Finding>) -> Vec<Finding> {
    // A guess is worth listing beside a better reading, and never alone.
    if matches.iter().all(|found| found.certainty == Certainty::Possible) {
        return Vec::new();
    }
    matches.sort_by_key(|found| (found.cause, found.certainty, found.line));
    let mut best = matches.clone();
    best.dedup_by_key(|found| found.cause);

    // Where a root cause accounts for the very same line, the vaguer reading adds nothing.
    let is_vaguer_reading = |found: &Finding| {
        let same_line = |root: &Finding| root.line == found.line && explains(root, found);
        matches.iter().any(same_line)
    };
    let mut findings: Vec<Finding> = best
        .iter()
        .filter(|found| !is_vaguer_reading(found))
        .map(|found| Finding {
            follows_from: best.iter().find(|root| explains(root, found)).map(|root| root.cause),
            ..found.clone()
        })
        .collect();
    findings.sort_by_key(|found| {
        let is_guess = found.certainty == Certainty::Possible;
        (is_guess, found.follows_from.is_some(), found.certainty, found.line)
    });
    findings
}

fn explains(root: &Finding, effect: &Finding) -> bool {
    root.certainty != Certainty::Possible
        && effect.certainty != Certainty::Stated
        && CATALOGUE.entry(root.cause).leads_to.contains(&effect.cause)
}
