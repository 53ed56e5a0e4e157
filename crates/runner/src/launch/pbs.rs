//! The options of `qsub`, and the arguments of PALS, the launcher of a Cray that runs PBS.

use machine::WallTime;

use super::{JobSize, wants_whole_nodes};
use crate::{Setting, command_line::CommandLine};

/// `mpiexec` of HPE's Parallel Application Launch Service. It reads the job's node file itself, and
/// passes on all environment variables.
pub(super) fn pals(size: &JobSize, cpus_per_task: Option<u32>) -> Vec<String> {
    let mut argv = vec!["mpiexec".into(), "-n".into(), size.ranks.to_string()];
    argv.extend(["--ppn".into(), size.ranks_per_node().to_string()]);
    if let Some(cpus) = cpus_per_task {
        argv.extend([format!("--depth={cpus}"), "--cpu-bind".into(), "depth".into()]);
    }
    argv
}

/// The resource `select`, with one chunk for each node.
pub(crate) fn select(setting: &Setting, size: &JobSize, cpus_per_task: Option<u32>) -> String {
    let JobSize { nodes, gpus_per_node, .. } = size;
    if let Some(chunk) = site_chunk(setting) {
        return format!("select={nodes}:{chunk}");
    }
    let (ranks, cpus) = (size.ranks_per_node(), cpus_per_task.unwrap_or(1));
    // Without ompthreads, PBS sets OMP_NUM_THREADS to all of the chunk's CPUs, for every rank.
    let select =
        format!("select={nodes}:ncpus={}:mpiprocs={ranks}:ompthreads={cpus}", ranks * cpus);
    if *gpus_per_node > 0 { format!("{select}:ngpus={gpus_per_node}") } else { select }
}

pub(super) fn site_chunk(setting: &Setting) -> Option<&str> {
    setting.site.as_ref()?.pbs_chunk.as_deref()
}

/// All that `qsub` is told about the job's nodes. `select` is left to the caller if it is `None`.
pub(crate) fn allocation(setting: &Setting, select: Option<String>) -> Vec<String> {
    let job = &setting.request.job;
    // PBS would otherwise be free to put two chunks on one node.
    let place = if wants_whole_nodes(setting) { "place=scatter:excl" } else { "place=scatter" };
    let options = [
        ("-l", select),
        ("-l", Some(place.into())),
        ("-l", job.time.map(walltime)),
        ("-A", job.account.clone()),
        // A PBS reservation is a queue, which has the reservation's name.
        ("-q", job.reservation.clone().or(job.partition.clone())),
    ];
    let ours = options.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
    without_overruled_resources(&ours.flatten().chain(job.job_args.clone()).collect::<Vec<_>>())
}

pub(crate) fn walltime(time: WallTime) -> String {
    format!("walltime={}", time.for_slurm())
}

/// Whether one of these `qsub` arguments requests the resource `name`.
pub(crate) fn requests(arguments: &[String], name: &str) -> bool {
    options(arguments).any(|option| resources(option).contains(&name))
}

/// Drops each `-l` whose resources are all requested again later. Among a script's directives PBS
/// keeps the first request, which would let a site's default beat the user's `--job-arg`.
fn without_overruled_resources(arguments: &[String]) -> Vec<String> {
    let (mut kept, mut rest) = (Vec::new(), arguments);
    for option in options(arguments) {
        rest = &rest[option.len()..];
        let names = resources(option);
        if names.is_empty() || !names.iter().all(|name| requests(rest, name)) {
            kept.extend_from_slice(option);
        }
    }
    kept
}

/// Groups arguments into options, each with its value.
fn options(arguments: &[String]) -> impl Iterator<Item = &[String]> {
    arguments.chunk_by(|_, next| !next.starts_with('-'))
}

/// The names in `-l a=1,b=2`, whether that is one argument or two.
fn resources(option: &[String]) -> Vec<&str> {
    let list = match option {
        [flag, list] if flag == "-l" => Some(list.as_str()),
        [joined] => joined.strip_prefix("-l"),
        _ => None,
    };
    let requests = list.into_iter().flat_map(|list| list.split(','));
    requests.filter_map(|request| Some(request.split_once('=')?.0.trim())).collect()
}

/// `qsub` for a job that we wait for, without the job's command. The job redirects its own output.
pub(super) fn blocking_qsub(
    setting: &Setting,
    size: &JobSize,
    cpus_per_task: Option<u32>,
) -> CommandLine {
    let mut qsub = CommandLine::new([
        "qsub",
        "-N",
        "bootcamp",
        "-W",
        "block=true",
        "-j",
        "oe",
        "-o",
        "/dev/null",
    ]);
    qsub.args(allocation(setting, Some(select(setting, size, cpus_per_task))));
    qsub
}

/// The `OMP_NUM_THREADS` that the user exported. In a job, PBS sets it too, to the same as `NCPUS`.
pub(super) fn users_thread_count(setting: &Setting) -> Option<&str> {
    setting.env.get("OMP_NUM_THREADS").filter(|&count| setting.env.get("NCPUS") != Some(count))
}
