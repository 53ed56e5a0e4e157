//! Runs one check: copies an answer into a scratch folder, and runs the exercise's `check.sh` there.

use std::{
    fs,
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::Duration,
};

use causes::{Context, Result};
use serde::{Deserialize, Serialize};
use supervisor::{Captured, Ending, Job, Observer, Processes, Stream};
use toolkits::Env;

use crate::{
    Answer, CheckEnding, CheckRun, Outcome, Verdict,
    prelude::{self, Arrays},
    search::Variables,
    verdict::printable,
};

// The exit statuses that `shell/running.sh` defines. Any other but 0 means that the check is broken.
const FAILED: i32 = 10;
const NEEDS_NODE: i32 = 11;
const TIMED_OUT: i32 = 12;
const BUILD_FAILED: i32 = 13;

/// Everything that a check takes except the answer and the seed, as data that another process can run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    /// The exercise's name, which is also the name of the answer's folder within the scratch folder.
    pub name: String,
    /// The script's variables. Those whose names do not start with `check_` are exported.
    pub variables: Variables,
    /// The script's arrays, which hold commands.
    #[serde(default)]
    pub(crate) arrays: Arrays,
    /// The files to write, relative to the scratch folder.
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    /// A program that the whole check runs under.
    pub(crate) wrapper: Option<PathBuf>,
    /// On a login node, the command that gets the learner a node.
    pub(crate) allocation_line: String,
}

impl Recipe {
    /// The name of the empty package that [`Checker::warm_up`](crate::Checker::warm_up) builds.
    pub const WARM_UP: &str = "warm-up";

    /// A check that is only this script, and needs nothing of the machine.
    pub fn of_script(name: &str, check: &str) -> Self {
        let variables = [("check_name", name), ("check_runs_here", "true")];
        Self {
            name: name.into(),
            variables: variables.map(|(name, value)| (name.into(), value.into())).into(),
            arrays: Arrays::new(),
            files: vec![(".check/check.sh".into(), check.into())],
            wrapper: None,
            allocation_line: String::new(),
        }
    }

    /// Sets one of the script's variables.
    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.variables.retain(|(other, _)| other != name);
        self.variables.push((name.into(), value.into()));
    }

    /// Puts these arguments in front of every command that builds or runs the answer.
    pub fn set_sandbox(&mut self, command: Vec<String>) {
        self.arrays.insert("check_sandbox".into(), command);
    }

    pub(crate) fn add_given(&mut self, file: &Path, bytes: Vec<u8>) {
        self.files.push((Path::new(&self.name).join(file), bytes));
    }

    /// Checks `answer` in the empty folder `scratch`, for at most `limit`.
    ///
    /// `should_cancel` is called many times a second, and ends the check by returning true.
    /// This fails only if a file cannot be written or bash cannot be started.
    pub fn run(
        mut self,
        answer: &Answer,
        seed: u32,
        scratch: &Path,
        env: &Env,
        limit: Duration,
        should_cancel: impl FnMut(&Processes) -> bool,
    ) -> Result<CheckRun> {
        self.set("check_scratch", scratch.to_string_lossy());
        self.set("check_seed", seed.to_string());
        let script = self.write_files(answer, scratch)?;
        let mut command = env.command(self.wrapper.as_deref().unwrap_or(Path::new("bash")));
        if self.wrapper.is_some() {
            command.arg("bash");
        }
        command.arg(script);

        let mut observer = CheckObserver { output: Captured::default(), should_cancel };
        let job = Job::new(command).time_limit(Some(limit)).merge_output(true);
        let ending = job.run(&mut observer).context("cannot run the check")?;

        let read = |name: &str| {
            printable(&fs::read(scratch.join(".check").join(name)).unwrap_or_default())
        };
        let (outcome, ending, reason) = self.interpret(ending, read("reason").trim(), limit);
        // The scratch folder is gone by the time that anyone reads the log.
        let mut log = read("log").replace(&format!("{}/", scratch.join(&self.name).display()), "");
        if outcome == Outcome::Error {
            // This is what the wrapper printed, or bash before it had opened the log.
            log += &printable(&observer.output.stdout);
        }
        Ok(CheckRun { verdict: Verdict { outcome, reason, log }, ending })
    }

    /// Fills the scratch folder, and returns the script to run.
    ///
    /// Every file gets a new modification time, so Cargo never reuses an earlier answer's build.
    fn write_files(&self, answer: &Answer, scratch: &Path) -> Result<PathBuf> {
        let folder = scratch.join(&self.name);
        fs::create_dir_all(&folder).context(format!("cannot make {}", folder.display()))?;
        for (file, bytes) in &self.files {
            files::write(&scratch.join(file), bytes)?;
        }
        for (file, text) in answer.files() {
            files::write(&folder.join(file), text)?;
        }
        let script = scratch.join(".check/run");
        files::write(&script, prelude::script(&self.variables, &self.arrays)?)?;
        Ok(script)
    }

    /// What the script's ending means. `reason` is what it passed to `fail`.
    fn interpret(
        &self,
        ending: Ending,
        reason: &str,
        limit: Duration,
    ) -> (Outcome, CheckEnding, String) {
        use CheckEnding::*;
        use Outcome::*;

        match ending {
            Ending::Exited(status) => match status.code() {
                Some(0) => (Passed, Ordinary, String::new()),
                Some(FAILED) => (Failed, Ordinary, reason.into()),
                // One of the check's plain commands may exit with the same status, but gives no reason.
                Some(TIMED_OUT) if !reason.is_empty() => (Failed, CommandTimedOut, reason.into()),
                Some(BUILD_FAILED) if !reason.is_empty() => (Failed, BuildFailed, reason.into()),
                Some(NEEDS_NODE) if !self.allocation_line.is_empty() => {
                    let advice = format!("get a node with: {}", self.allocation_line);
                    (Skipped, Ordinary, format!("nothing is launched on a login node; {advice}"))
                }
                _ => (Error, Ordinary, format!("the exercise's check.sh broke ({status})")),
            },
            Ending::TimedOut => {
                let reason = format!("the check passed its limit of {} s", limit.as_secs());
                (Error, CheckTimedOut, reason)
            }
            Ending::Interrupted => (Error, Interrupted, "interrupted; the check was ended".into()),
            _ => (Error, Cancelled, "the check was cancelled".into()),
        }
    }
}

struct CheckObserver<F> {
    output: Captured,
    should_cancel: F,
}

impl<F: FnMut(&Processes) -> bool> Observer for CheckObserver<F> {
    fn output(&mut self, stream: Stream, bytes: &[u8]) -> ControlFlow<()> {
        self.output.output(stream, bytes)
    }

    fn should_cancel(&mut self, processes: &Processes) -> bool {
        (self.should_cancel)(processes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(recipe: Recipe) -> CheckRun {
        let scratch = tempfile::tempdir().unwrap();
        let (answer, env, limit) = (Answer::default(), Env::current(), Duration::from_secs(60));
        recipe.run(&answer, 0, scratch.path(), &env, limit, |_| false).unwrap()
    }

    #[test]
    fn only_a_real_timeout_counts_as_one() {
        assert!(run(Recipe::of_script("slow", "limit=0.1; run sleep 60")).timed_out());
        for check in
            ["run sh -c 'exit 124'", "fail 'it was still running at the time limit of 1 s'"]
        {
            let result = run(Recipe::of_script("quick", check));
            assert_eq!((result.verdict.outcome, result.timed_out()), (Outcome::Failed, false));
        }
    }

    #[test]
    fn a_plain_command_cannot_end_a_check_as_a_helper_does() {
        for status in [NEEDS_NODE, TIMED_OUT, BUILD_FAILED] {
            let result = run(Recipe::of_script("broken", &format!("sh -c 'exit {status}'")));
            assert_eq!(result.verdict.outcome, Outcome::Error, "{status}");
        }
    }

    #[test]
    fn the_sandboxs_arguments_arrive_unchanged() {
        let text = "a 'b' \"c\" $(false) * \\ é";
        let mut recipe = Recipe::of_script("quoted", "run printenv TEXT");
        recipe.set("BOOTCAMP", "bootcamp");
        recipe.set_sandbox(vec!["env".into(), format!("TEXT={text}")]);
        assert_eq!(run(recipe).verdict.log, format!("$ printenv TEXT\n{text}\n"));
    }
}
