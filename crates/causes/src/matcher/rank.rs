//! Orders a log's causes: root causes before their effects, then by certainty, then by line.

use super::{Certainty, Finding, rule_set::RULES};

pub(super) fn rank(mut matches: Vec<Finding>) -> Vec<Finding> {
    // A `Possible` cause is only listed next to a more certain one.
    if matches.iter().all(|found| found.certainty == Certainty::Possible) {
        return Vec::new();
    }
    matches.sort_by_key(|found| (found.cause, found.certainty, found.line));
    let mut best = matches.clone();
    best.dedup_by_key(|found| found.cause);

    // If a root cause matches the same line as its effect, the effect adds nothing and is dropped.
    let is_redundant = |found: &Finding| {
        let same_line = |root: &Finding| root.line == found.line && explains(root, found);
        matches.iter().any(same_line)
    };
    let mut findings: Vec<Finding> = best
        .iter()
        .filter(|found| !is_redundant(found))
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
        && RULES.info(root.cause).leads_to.contains(&effect.cause)
}
