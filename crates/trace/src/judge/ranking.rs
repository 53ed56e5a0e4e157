//! Leaves out the findings that follow from others, and puts the likeliest first cause on top.

use causes::Cause;

use super::misuse::Failures;
use crate::{Finding, Report, Severity};

/// A report has no more findings than this.
const MAX_FINDINGS: usize = 20;
/// A finding lists no more calls than this.
const MAX_SITES: usize = 64;

/// Each of these can bring about those below it.
const ORDER: [Cause; 14] = [
    Cause::MpiNotGpuAware,
    Cause::GpuIllegalAddress,
    Cause::MpiBadArgument,
    Cause::MpiCollectiveMismatch,
    Cause::MpiTypeMismatch,
    Cause::MpiMessageTruncated,
    Cause::MpiBufferInUse,
    Cause::GpuBufferNotSynchronized,
    Cause::RankCrashed,
    Cause::MpiNotFinalized,
    Cause::MpiDeadlock,
    Cause::MpiMessageUnreceived,
    Cause::MpiRequestLeak,
    Cause::MpiDeadlockIfUnbuffered,
];

/// Errors come before warnings. A cause that is not listed is a fault on the GPU, and leads.
pub(super) fn sort(findings: &mut [Finding]) {
    findings.sort_by_key(|it| (it.severity, ORDER.iter().position(|&cause| cause == it.cause)));
}

/// The findings must be sorted.
pub(super) fn drop_consequences(findings: &mut Vec<Finding>, failures: &Failures) {
    let has_error = |cause| findings.iter().any(|it| it.cause == cause && is_error(it));
    // With a message or a collective missing, the run cannot be replayed without buffering.
    let lacks_calls =
        has_error(Cause::MpiCollectiveMismatch) || has_error(Cause::MpiMessageUnreceived);
    findings.retain(|finding| match finding.cause {
        Cause::RankCrashed => finding
            .sites
            .first()
            .is_none_or(|site| !failures.explained_crashes.contains(&site.rank)),
        Cause::MpiDeadlockIfUnbuffered => !lacks_calls,
        _ => true,
    });

    // A count that is too large can take MPI past the end of the buffer.
    fold_into_cause(findings, Cause::RankCrashed, "After that,", |finding, crash| {
        let is_about_size = matches!(
            finding.cause,
            Cause::MpiMessageTruncated | Cause::MpiTypeMismatch | Cause::MpiCollectiveMismatch
        );
        is_about_size && share_a_call(finding, crash)
    });
    fold_into_cause(findings, Cause::MpiDeadlock, "The job then hangs:", |finding, deadlock| {
        match finding.cause {
            Cause::MpiCollectiveMismatch if share_a_call(finding, deadlock) => true,
            Cause::MpiBufferInUse | Cause::GpuBufferNotSynchronized => false,
            _ => failures.has_failed_rank,
        }
    });
}

/// Turns the finding of an `effect` into a detail of the nearest earlier error that `explains` it.
fn fold_into_cause(
    findings: &mut Vec<Finding>,
    effect: Cause,
    opening: &str,
    explains: impl Fn(&Finding, &Finding) -> bool,
) {
    let Some(index) = findings.iter().position(|it| it.cause == effect) else { return };
    let (earlier, later) = findings.split_at_mut(index);
    let effect = &later[0];
    if let Some(cause) = earlier.iter_mut().rfind(|it| is_error(it) && explains(it, effect)) {
        cause.details.push(format!("{opening} {}", effect.message));
        findings.remove(index);
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

fn share_a_call(one: &Finding, other: &Finding) -> bool {
    one.sites.iter().take(MAX_SITES).any(|mine| {
        other
            .sites
            .iter()
            .any(|theirs| mine.call == theirs.call && mine.location == theirs.location)
    })
}

/// Cuts the report to a size that can be read, and says what it left out.
pub(super) fn cap(report: &mut Report) {
    if report.findings.len() > MAX_FINDINGS {
        report.findings.truncate(MAX_FINDINGS);
        report.notes.push(format!(
            "There are more findings than these {MAX_FINDINGS}. Fix these, and run it again."
        ));
    }
    for finding in report.findings.iter_mut().filter(|it| it.sites.len() > MAX_SITES) {
        let all = finding.sites.len();
        finding.sites.truncate(MAX_SITES);
        finding.details.push(format!("Only {MAX_SITES} of its {all} calls are listed."));
    }
}
