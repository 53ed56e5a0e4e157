//! Gets this machine ready for each exercise, and checks answers to it.

use std::{
    fs,
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use causes::{Context, Result};
use course::{Answer, Checker, Outcome, Recipe, Verdict};
use runner::Setting;

use super::round::Round;
use crate::{
    assignment::Limits,
    sandbox::{Build, Job, Sandbox, Sights, gpus_for},
};

/// How one exercise is checked here.
struct Station {
    recipe: Recipe,
    gpus: Vec<PathBuf>,
    /// For a Rust exercise: its built dependencies, the step that they are of, and what builds them.
    dependencies: Option<(PathBuf, String, Recipe)>,
}

pub(super) struct Examiner {
    sandbox: Sandbox,
    limits: Limits,
    seed: u32,
    /// For each exercise. An `Err` is the verdict on all its answers, given before any has run.
    stations: Vec<std::result::Result<Station, Verdict>>,
}

impl Examiner {
    /// Gets ready for the exercises that `is_needed`, by index.
    pub(super) fn new(
        round: &Round,
        setting: &Setting,
        is_needed: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let Round { grading, assignment, stage, seed, .. } = *round;
        let folder = assignment.catalog.target.join("grading");
        let folder = fs::create_dir_all(&folder)
            .and_then(|()| folder.canonicalize())
            .context(format!("cannot make {}", folder.display()))?;
        let catalog = stage.lay_out(folder.clone())?;
        let checker = Checker::new(&catalog, setting);
        let mut stations = Vec::new();
        for exercise in &assignment.catalog.exercises {
            let exercise = catalog.find(&exercise.name)?;
            let skip = Sandbox::skip(exercise)
                .filter(|_| grading.sandboxed)
                .or_else(|| checker.skip(exercise));
            stations.push(match skip {
                Some(verdict) => Err(verdict),
                None => Ok(Station {
                    recipe: checker.recipe(exercise)?,
                    gpus: gpus_for(exercise),
                    dependencies: match &exercise.like {
                        Some(step) => Some((
                            checker.build_folder(exercise),
                            step.clone(),
                            checker.warm_up(exercise)?,
                        )),
                        None => None,
                    },
                }),
            });
        }

        let sandbox = if grading.sandboxed {
            let recipes: Vec<&Recipe> =
                stations.iter().flatten().map(|station| &station.recipe).collect();
            let shown =
                grading.expose.iter().chain([&catalog.root]).map(PathBuf::as_path).collect();
            let ours = [
                &assignment.catalog.root,
                &assignment.catalog.target,
                &grading.submissions,
                &grading.out,
            ];
            let secret = ours.into_iter().chain(&assignment.own_exercises).chain(&grading.merge);
            Sandbox::new(
                setting,
                &recipes,
                &Sights { shown, secret: secret.map(PathBuf::as_path).collect() },
                &folder,
            )?
        } else {
            Sandbox::none(setting)?
        };
        for (built, ..) in
            stations.iter_mut().flatten().filter_map(|station| station.dependencies.as_mut())
        {
            built.as_mut_os_string().push(format!("-{}", sandbox.build_name()));
        }
        let mut examiner = Self { sandbox, limits: assignment.limits, seed, stations };
        examiner.build_dependencies(round, &catalog.root, setting, is_needed);
        Ok(examiner)
    }

    fn build_dependencies(
        &mut self,
        round: &Round,
        course: &Path,
        setting: &Setting,
        is_needed: impl Fn(usize) -> bool,
    ) {
        let mut done: Vec<(PathBuf, String, Verdict)> = Vec::new();
        for index in (0..self.stations.len()).filter(|&index| is_needed(index)) {
            let Ok(Station { dependencies: Some((folder, step, recipe)), .. }) =
                &self.stations[index]
            else {
                continue;
            };
            let earlier = done.iter().find(|(other, like, _)| other == folder && like == step);
            let verdict = earlier.map(|(.., verdict)| verdict.clone()).unwrap_or_else(|| {
                round.say(format!(
                    "Building the dependencies of {step}{}",
                    if folder.exists() { "" } else { ", which takes a few minutes the first time" }
                ));
                let limits = Limits {
                    seconds: NonZeroU32::MAX,
                    memory_mib: NonZeroU32::MAX,
                    processes: NonZeroU32::new(4096).unwrap_or(NonZeroU32::MIN),
                    ..Limits::default()
                };
                let job = Job {
                    recipe,
                    answer: &Answer::default(),
                    seed: 0,
                    limits,
                    gpus: &[],
                    build: Build::Fills(folder),
                };
                match self.sandbox.run(&job) {
                    // A sandbox has no network to get the crates from.
                    verdict
                        if verdict.outcome != Outcome::Passed
                            && fetch_crates(round, course, setting) =>
                    {
                        self.sandbox.run(&job)
                    }
                    verdict => verdict,
                }
            });
            done.push((folder.clone(), step.clone(), verdict.clone()));
            if verdict.outcome != Outcome::Passed {
                self.close(index, "the course's own crates do not build here", verdict);
            }
        }
    }

    /// A name for this machine as it is set up now, until it is started anew.
    pub(super) fn machine(&self) -> String {
        let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
        crate::digest::of(&(boot, self.sandbox.name()))
    }

    /// Gives up on an exercise, as `evidence` shows that no failure would be the student's.
    pub(super) fn close(&mut self, index: usize, why: &str, evidence: Verdict) {
        let reason = format!("not graded, as {why}: {}", evidence.reason);
        self.stations[index] = Err(Verdict { outcome: Outcome::Error, reason, log: evidence.log });
    }

    /// The verdict on every answer to an exercise that cannot be checked.
    pub(super) fn obstacle(&self, index: usize) -> Option<&Verdict> {
        self.stations[index].as_ref().err()
    }

    pub(super) fn uses_gpu(&self, index: usize) -> bool {
        self.stations[index].as_ref().is_ok_and(|station| !station.gpus.is_empty())
    }

    pub(super) fn check(&self, index: usize, answer: &Answer) -> Verdict {
        let Station { recipe, gpus, dependencies } = match &self.stations[index] {
            Ok(station) => station,
            Err(verdict) => return verdict.clone(),
        };
        let build =
            dependencies.as_ref().map_or(Build::Nothing, |(folder, ..)| Build::StartsFrom(folder));
        self.sandbox.run(&Job { recipe, answer, seed: self.seed, limits: self.limits, gpus, build })
    }
}

fn fetch_crates(round: &Round, course: &Path, setting: &Setting) -> bool {
    let about = setting.env.output("rustc", &["-vV"]).unwrap_or_default();
    let Some(host) = about.lines().find_map(|line| line.strip_prefix("host: ")) else {
        return false;
    };
    round.say(format!("$ cargo fetch --target {host}"));
    let fetched =
        setting.env.command("cargo").args(["fetch", "--target", host]).current_dir(course).status();
    fetched.is_ok_and(|status| status.success())
}
