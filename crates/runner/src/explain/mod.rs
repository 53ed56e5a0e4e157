//! Fits the causes that a log shows to this machine: for `explain`, and for a failed `run` or `build`.

mod files;
mod here;
mod installed;

use causes::{
    Failure,
    matcher::{Certainty, Finding},
};
use toolkits::Vendor;

pub use here::Here;

use crate::Setting;

const VENDORS: [Vendor; 2] = [Vendor::Nvidia, Vendor::Amd];

/// Adds to `failure` the likeliest cause in the failed tool's output, and names the others.
pub(crate) fn explained(failure: Failure, setting: &Setting, findings: &[Finding]) -> Failure {
    // A step or a build script that names its cause has said it all, and more exactly.
    let Some((first, others)) = findings.split_first() else { return failure };
    if first.certainty == Certainty::Stated {
        return failure;
    }
    let hedge = if first.certainty == Certainty::Sure { "" } else { "Most likely: " };
    let mut failure = failure
        .because(first.cause)
        .detail(format!("> {}", first.evidence))
        .detail(format!("{hedge}{}", first.cause.meaning()));
    for line in Here::of(setting).advice(first.cause, &first.evidence) {
        failure = failure.detail(format!("here: {line}"));
    }
    for other in others.iter().filter(|other| other.follows_from.is_none()) {
        let command = causes::command_name();
        failure =
            failure.detail(format!("see also: {command} explain --cause {}", other.cause.id()));
    }
    failure.fix(first.cause.fix())
}
