//! The options of `bsub`.

use causes::Failure;

use super::{JobSize, wants_whole_nodes};
use crate::{Setting, command_line::CommandLine};

/// `-n`, which counts slots. A slot is one CPU.
pub(crate) fn slots(size: &JobSize, cpus_per_task: Option<u32>) -> String {
    (size.nodes * slots_per_node(size, cpus_per_task)).to_string()
}

fn slots_per_node(size: &JobSize, cpus_per_task: Option<u32>) -> u32 {
    size.ranks_per_node() * cpus_per_task.unwrap_or(1)
}

/// All that `bsub` is told about the job's nodes. `-n` is left to the caller if `slots` is `None`.
pub(crate) fn allocation(
    setting: &Setting,
    size: &JobSize,
    cpus_per_task: Option<u32>,
    slots: Option<String>,
) -> Vec<String> {
    let job = &setting.request.job;
    let options = [
        ("-n", slots),
        ("-R", Some(format!("span[ptile={}]", slots_per_node(size, cpus_per_task)))),
        ("-gpu", (size.gpus_per_node > 0).then(|| format!("num={}", size.gpus_per_node))),
        ("-P", job.account.clone()),
        ("-q", job.partition.clone()),
        ("-W", job.time.map(|time| time.for_lsf())),
        ("-U", job.reservation.clone()),
    ];
    let mut argv = Vec::new();
    for (flag, value) in options {
        // bsub combines several -R. Any other option that the user passes replaces ours.
        let is_replaced = flag != "-R" && job.job_args.iter().any(|argument| argument == flag);
        if let Some(value) = value.filter(|_| !is_replaced) {
            argv.extend([flag.to_owned(), value]);
        }
    }
    if wants_whole_nodes(setting) {
        argv.push("-x".into());
    }
    [argv, job.job_args.clone()].concat()
}

/// The command that gets a shell in a job of this size.
fn interactive_job(setting: &Setting, size: &JobSize, cpus_per_task: Option<u32>) -> CommandLine {
    let mut bsub = CommandLine::new(["bsub", "-Is"]);
    bsub.args(allocation(setting, size, cpus_per_task, Some(slots(size, cpus_per_task))));
    bsub.arg("bash");
    bsub
}

/// The refusal to launch from a login node.
pub(super) fn needs_a_job(
    setting: &Setting,
    size: &JobSize,
    cpus_per_task: Option<u32>,
) -> Failure {
    let bsub = interactive_job(setting, size, cpus_per_task);
    Failure::unavailable("this is an LSF login node, and programs start only inside a job")
        .fix(format!("get a job, and run this again in its shell: {bsub}"))
        .fix("or write a batch script with `script`, and submit it: bsub < FILE")
        .fix("--launcher local, to run on this node")
}
