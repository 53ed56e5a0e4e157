//! Runs a launch as a PBS job, from a login node.
//!
//! PBS has nothing like `srun`: `qsub -I` needs a terminal and loses the exit status, and a batch
//! job's output is delivered only after its end. So `qsub -W block=true` waits for the exit status,
//! while the job writes its output to files in a shared folder, which are read as they grow.

use std::{
    env,
    fs::{self, File, Permissions},
    io::{Read, Seek, SeekFrom},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use causes::{Context, Failure, Result};
use supervisor::Stream;
use tempfile::TempDir;
use toolkits::Env;

use crate::{
    command_line::{CommandLine, quote_os},
    launch::LaunchPlan,
};

/// A cluster's shared file system should not be asked more often than this.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
const MAX_READ: u64 = 16 << 20;
const SCRIPT: &str = "job.sh";
const STARTED: &str = "started";
/// The job's output files, in the order of [`Stream`].
const OUTPUT: [&str; 2] = ["stdout", "stderr"];

/// A job's folder, which is removed when this is dropped.
pub(super) struct PbsJob {
    folder: TempDir,
    qsub_output: Vec<u8>,
    has_started: bool,
    bytes_read: [u64; 2],
    last_poll: Instant,
}

impl PbsJob {
    /// Writes the job's script, which runs `plan` in the current folder and in `env`.
    pub(super) fn create(plan: &LaunchPlan, env: &Env) -> Result<Self> {
        let here = env::current_dir().context("cannot find the current folder")?;
        // The script holds the user's environment variables, so nobody else may read it.
        let create = |parent: PathBuf| {
            let private = Permissions::from_mode(0o700);
            tempfile::Builder::new()
                .prefix(".pbs-job-")
                .permissions(private)
                .tempdir_in(parent)
                .ok()
        };
        let folder = [here.clone()].into_iter().chain(env.path("HOME")).find_map(create);
        let folder = folder.ok_or_else(|| {
            Failure::unavailable("found no folder in which the job can write its output")
                .fix("change to a folder that you and the compute nodes can write in")
        })?;
        files::write(&folder.path().join(SCRIPT), script(plan, env, &here, folder.path()))?;
        // NFS remembers for a while that a file was missing, so these exist from the start.
        for name in [STARTED, OUTPUT[0], OUTPUT[1]] {
            files::write(&folder.path().join(name), "")?;
        }
        let (qsub_output, last_poll) = (Vec::new(), Instant::now());
        Ok(Self { folder, qsub_output, has_started: false, bytes_read: [0; 2], last_poll })
    }

    /// `qsub` with the job's script. A dry run has no job, and so no folder.
    pub(super) fn submission(job: Option<&Self>, qsub: &CommandLine) -> CommandLine {
        let mut command = qsub.clone();
        // Run this way, the job starts no login shell, which would load other modules.
        command.args(["--", "/bin/bash"]);
        command.arg(job.map_or(SCRIPT.into(), |job| job.folder.path().join(SCRIPT)));
        command
    }

    /// Takes `qsub`'s standard output, whose first line is the job's id.
    pub(super) fn read_qsub(&mut self, bytes: &[u8]) {
        self.qsub_output.extend_from_slice(bytes);
    }

    pub(super) fn id(&self) -> Option<&str> {
        Some(str::from_utf8(&self.qsub_output).ok()?.split_once('\n')?.0.trim())
    }

    pub(super) fn has_started(&self) -> bool {
        self.has_started
    }

    pub(super) fn is_poll_due(&self) -> bool {
        self.last_poll.elapsed() >= POLL_INTERVAL
    }

    /// What the job has written since the last call.
    pub(super) fn poll(&mut self) -> Vec<(Stream, Vec<u8>)> {
        self.last_poll = Instant::now();
        self.has_started = self.has_started
            || fs::read(self.folder.path().join(STARTED)).is_ok_and(|mark| !mark.is_empty());
        let mut output = Vec::new();
        for stream in [Stream::Stdout, Stream::Stderr] {
            let (offset, mut bytes) = (&mut self.bytes_read[stream as usize], Vec::new());
            // NFS shows another node's writes only to a file that was opened after them. A read that
            // fails is tried again at the next poll.
            let _ = File::open(self.folder.path().join(OUTPUT[stream as usize])).and_then(
                |mut file| {
                    file.seek(SeekFrom::Start(*offset))?;
                    file.take(MAX_READ).read_to_end(&mut bytes)
                },
            );
            *offset += bytes.len() as u64;
            if !bytes.is_empty() {
                output.push((stream, bytes));
            }
        }
        output
    }

    /// Fails if the job, which has ended, never ran its script.
    pub(super) fn check_started(&self) -> Result {
        match self.id() {
            _ if self.has_started => Ok(()),
            None => Err(Failure::unavailable("qsub did not accept the job").fix(
                "give what its message asks for, with --account, --partition, --time or --job-arg",
            )),
            Some(id) => {
                Err(Failure::unavailable(format!("job {id} ended before it started the program"))
                    .detail(format!(
                        "it was deleted, or its node cannot read {}",
                        self.folder.path().display()
                    ))
                    .fix("run from a folder that the compute nodes share with this one")
                    .fix(format!("qstat -xf {id} shows what PBS knows of it")))
            }
        }
    }
}

fn script(plan: &LaunchPlan, env: &Env, here: &Path, folder: &Path) -> String {
    let file = |name: &str| quote_os(folder.join(name));
    let mut lines = vec![
        format!("exec >> {} 2>> {}", file(OUTPUT[0]), file(OUTPUT[1])),
        format!("echo yes > {}", file(STARTED)),
        format!("cd {} || exit", quote_os(here)),
    ];
    // `qsub -V` would do this, but ALCF warns that it can keep a job from starting.
    for (name, value) in env.iter() {
        if let Some(name) = name.to_str().filter(|name| is_for_job(name)) {
            lines.push(format!("export {name}={}", quote_os(value)));
        }
    }
    lines.push(plan.shell_command());
    lines.join("\n") + "\n"
}

/// Whether the job should inherit this environment variable from the login node.
fn is_for_job(name: &str) -> bool {
    const OF_THIS_HOST: [&str; 8] = [
        "HOST",
        "HOSTNAME",
        "TMPDIR",
        "XDG_RUNTIME_DIR",
        "DISPLAY",
        "PWD",
        "NCPUS",
        "OMP_NUM_THREADS",
    ];
    const READ_ONLY_IN_BASH: [&str; 5] = ["BASHOPTS", "SHELLOPTS", "UID", "EUID", "PPID"];
    let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_identifier
        && !OF_THIS_HOST.contains(&name)
        && !READ_ONLY_IN_BASH.contains(&name)
        && !name.starts_with("PBS_")
        && !name.ends_with("_VISIBLE_DEVICES")
}
