//! Checks an answer: lays it out in a scratch folder, and runs the exercise's `check.sh` there.

use std::{
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    path::Path,
    time::Duration,
};

use causes::{Context, Failure, Result};
use runner::{Setting, for_checks};
use tempfile::TempDir;

use crate::{
    Answer, Catalog, Exercise, Need, Outcome, Verdict, answer::as_on_unix, files, manifests,
    needs::Survey, prelude, verdict::printable,
};

// The statuses in which `shell/` ends a check. Any other but 0 is a fault of the check.
const FAILED: i32 = 10;
const NEEDS_A_NODE: i32 = 11;
/// Each command has a short limit of its own. This one must outlast a first build on a slow disk.
const OVERALL_LIMIT: Duration = Duration::from_secs(1200);

/// Checks answers on this machine, one at a time.
pub struct Checker<'a> {
    catalog: &'a Catalog,
    setting: &'a Setting,
    survey: Survey<'a>,
}

/// A seed that differs from run to run.
pub fn fresh_seed() -> u32 {
    RandomState::new().hash_one(()) as u32
}

impl<'a> Checker<'a> {
    /// A checker for the machine and the modules of `setting`.
    pub fn new(catalog: &'a Catalog, setting: &'a Setting) -> Self {
        Self { catalog, setting, survey: Survey::new(&setting.env) }
    }

    /// Why this machine cannot check the exercise, if it cannot. No answer has a say in that.
    pub fn obstacle(&self, exercise: &Exercise) -> Option<Failure> {
        prelude::variables(self.catalog, self.setting, &self.survey, exercise).err()
    }

    /// Checks `answer`. The same seed gives the same inputs. Only an interrupt, or a file that
    /// cannot be copied, is an `Err`.
    pub fn check(&self, exercise: &Exercise, answer: &Answer, seed: u32) -> Result<Verdict> {
        let mut variables =
            match prelude::variables(self.catalog, self.setting, &self.survey, exercise) {
                Ok(variables) => variables,
                Err(failure) => return Ok(Verdict::new(Outcome::Skipped, in_one_line(failure))),
            };
        let (scratch, _turn) = self.scratch(exercise)?;
        let scratch = scratch.path();
        self.lay_out(exercise, answer, scratch)?;
        variables.push(("check_scratch".into(), scratch.to_string_lossy().into_owned()));
        variables.push(("check_seed".into(), seed.to_string()));
        if let Some(limit) = self.setting.request.timeout {
            variables.push(("check_limit".into(), limit.as_secs_f64().to_string()));
        }
        let script = scratch.join(".check/run");
        files::write(&script, prelude::script(&variables))?;

        let private_slurm =
            exercise.has(Need::Slurm).then(|| self.catalog.root.join("scripts/with-slurm"));
        let words = private_slurm.into_iter().chain(["bash".into(), script]);
        let words: Vec<String> = words.map(|word| word.to_string_lossy().into_owned()).collect();
        let status = for_checks::run_to_end(&words, &self.setting.env, OVERALL_LIMIT)?;

        let left = |name: &str| {
            printable(&fs::read(scratch.join(".check").join(name)).unwrap_or_default())
        };
        let (outcome, reason) = match status.map(|status| (status.code(), status)) {
            Some((Some(0), _)) => (Outcome::Passed, String::new()),
            Some((Some(FAILED), _)) => (Outcome::Failed, left("reason").trim().into()),
            Some((Some(NEEDS_A_NODE), _)) => {
                let line = for_checks::allocation_line(self.setting)?.unwrap_or_default();
                (
                    Outcome::Skipped,
                    format!("nothing is launched on a login node; get a node with: {line}"),
                )
            }
            Some((_, status)) => {
                (Outcome::Error, format!("the exercise's check.sh broke ({status})"))
            }
            None => (
                Outcome::Error,
                format!("the check passed its limit of {} s", OVERALL_LIMIT.as_secs()),
            ),
        };
        // The scratch folder is gone by the time that anyone reads this.
        let log = left("log").replace(&format!("{}/", scratch.join(&exercise.name).display()), "");
        Ok(Verdict { outcome, reason, log })
    }

    /// An empty folder, and a lock: two checks of one exercise would share its binary in the build folder.
    fn scratch(&self, exercise: &Exercise) -> Result<(TempDir, File)> {
        let shared = self.catalog.target.join("checks");
        let turn = files::lock(&shared.join(&exercise.name).with_extension("lock"))?;
        // A compute node does not see this machine's temporary folder.
        let parent =
            if for_checks::runs_here(self.setting) { std::env::temp_dir() } else { shared };
        let scratch = tempfile::Builder::new().prefix("check-").tempdir_in(&parent);
        Ok((scratch.context(format!("cannot make a folder in {}", parent.display()))?, turn))
    }

    /// Every file is written anew, so Cargo, which goes by their times, never takes an earlier answer's build.
    fn lay_out(&self, exercise: &Exercise, answer: &Answer, scratch: &Path) -> Result {
        let (root, folder) = (&self.catalog.root, scratch.join(&exercise.name));
        for file in files::below(&exercise.given())? {
            files::write(&folder.join(&file), files::read(&exercise.given().join(&file))?)?;
        }
        for (file, text) in answer.files() {
            files::write(&folder.join(file), text)?;
        }
        let check = files::read_text(&exercise.folder.join("check.sh"))?;
        files::write(&scratch.join(".check/check.sh"), as_on_unix(&check))?;
        if exercise.like.is_some() {
            files::write(
                &scratch.join("Cargo.toml"),
                manifests::workspace(root, root, &[&exercise.name])?,
            )?;
            files::write(&scratch.join("Cargo.lock"), files::read(&root.join("Cargo.lock"))?)?;
        }
        match manifests::package(root, root, exercise)? {
            Some(manifest) => files::write(&folder.join("Cargo.toml"), manifest),
            None => Ok(()),
        }
    }
}

fn in_one_line(failure: Failure) -> String {
    [failure.what()]
        .into_iter()
        .chain(failure.fixes().into_iter().take(1))
        .collect::<Vec<_>>()
        .join("; ")
}
