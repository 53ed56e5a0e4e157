//! Names from earlier releases, which forward to today's. Those that printed still print.

#![allow(deprecated)]

use std::{
    ffi::OsString,
    io::{self, Write},
    path::{Path, PathBuf},
    str::FromStr,
};

use bench_flags::BenchFlags;
use causes::{Failure, Result};
use machine::health::Section;
use toolkits::Env;

use crate::{
    Course, CppVersions, Descriptions, Installable, Options, Program, Reporter, Request, Setting,
    Stream, launch::JobSize,
};

/// Writes to this process's own standard streams.
#[derive(Debug)]
struct Printer;

impl Reporter for Printer {
    fn note(&self, text: &str) {
        note(text);
    }

    fn output(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Stdout => io::stdout().write_all(bytes),
            Stream::Stderr => io::stderr().write_all(bytes),
        }
    }
}

/// Prints a line to standard error.
#[deprecated(note = "print it yourself, or implement `Reporter`")]
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

impl Setting {
    /// Like [`Setting::load`], with progress printed to standard error.
    #[deprecated(note = "use `Setting::load`")]
    pub fn new(request: Request) -> Result<Self> {
        Self::load(request, &Printer)
    }
}

impl Course {
    /// Removes what the course built and installed for itself.
    #[deprecated(note = "use `remove_builds`")]
    pub fn clean(&self, env: &Env) -> Result {
        crate::remove_builds(self, env, &Printer)
    }
}

/// Something that the first release's `scripts/install` can install.
#[deprecated(note = "use `Installable`")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    /// Any MPI.
    Mpi,
    /// The library with which bindgen reads C headers.
    Libclang,
    /// OpenCL's loader, its headers, or a driver for it.
    OpenCl,
}

impl Missing {
    fn among(list: Vec<Installable>) -> Vec<Self> {
        let known = |installable| match installable {
            Installable::Mpi => Some(Self::Mpi),
            Installable::Libclang => Some(Self::Libclang),
            Installable::OpenCl => Some(Self::OpenCl),
            _ => None,
        };
        list.into_iter().filter_map(known).collect()
    }
}

/// One program of the course.
#[deprecated(note = "use `Description`")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its place in the course.
    pub number: u8,
    /// Its Cargo package, and its binary.
    pub package: &'static str,
    /// Whether it links MPI.
    pub mpi: bool,
    /// Whether it uses a device.
    pub gpu: bool,
    /// Whether it links NCCL or RCCL.
    pub collectives: bool,
}

/// The steps of the first release, in order.
#[deprecated(note = "use `Descriptions::steps`")]
#[rustfmt::skip]
pub const STEPS: &[Step] = &[
    Step { number: 0, package: "step0-hello",           mpi: false, gpu: false, collectives: false },
    Step { number: 1, package: "step1-mpi",             mpi: true,  gpu: false, collectives: false },
    Step { number: 2, package: "step2-gpu",             mpi: false, gpu: true,  collectives: false },
    Step { number: 3, package: "step3-mpi-gpu",         mpi: true,  gpu: true,  collectives: false },
    Step { number: 4, package: "step4-collectives",     mpi: false, gpu: true,  collectives: true },
    Step { number: 5, package: "step5-collectives-mpi", mpi: true,  gpu: true,  collectives: true },
    Step { number: 6, package: "step6-linkage",         mpi: false, gpu: false, collectives: false },
    Step { number: 7, package: "step7-build",           mpi: false, gpu: true,  collectives: false },
];

/// The program `bench`.
#[deprecated(note = "use `bench_program`")]
pub const BENCH: Step =
    Step { number: 5, package: "bench", mpi: true, gpu: true, collectives: false };

impl FromStr for Step {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let descriptions = Descriptions::read(None).map_err(|failure| failure.to_string())?;
        let step = descriptions.find(text).and_then(|found| step_named(found.name()));
        step.ok_or_else(|| {
            let names: Vec<&str> = STEPS.iter().map(|step| step.package).collect();
            format!("there is no such step; there are {}", names.join(", "))
        })
    }
}

fn step_named(name: &str) -> Option<Step> {
    STEPS.iter().copied().find(|step| step.package == name)
}

/// The flags that `run` passes on to a step.
#[deprecated(note = "pass the arguments to `Program::of_course`")]
#[derive(Clone, Debug, Default)]
pub struct StepFlags {
    /// `--device`.
    pub device: Option<String>,
    /// `--staged`.
    pub staged: bool,
    /// `--tuned`.
    pub tuned: bool,
    /// `--gpu-aware`.
    pub gpu_aware: bool,
    /// `--force`.
    pub force: bool,
    /// `--count`.
    pub count: Option<i32>,
    /// `--devices`.
    pub devices: Option<u32>,
    /// `--share-gpu`.
    pub share_gpu: bool,
}

impl StepFlags {
    /// Refuses flags that do not suit the step.
    pub fn check(&self, setting: &Setting, step: Step) -> Result {
        // A pack with no files has the built-in descriptions.
        self.program(&Course::Packed("/nonexistent".into()), step)?.check(setting)
    }

    fn given(&self) -> Vec<(String, Option<OsString>)> {
        let switch = |is_on: bool| is_on.then_some(None);
        let valued = |value: Option<String>| value.map(|value| Some(value.into()));
        let flags = [
            ("staged", switch(self.staged)),
            ("tuned", switch(self.tuned)),
            ("gpu-aware", switch(self.gpu_aware)),
            ("force", switch(self.force)),
            ("count", valued(self.count.map(|count| count.to_string()))),
            ("devices", valued(self.devices.map(|devices| devices.to_string()))),
            ("share-gpu", switch(self.share_gpu)),
            ("device", valued(self.device.clone())),
        ];
        flags.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
    }

    fn program(&self, course: &Course, step: Step) -> Result<Program> {
        let descriptions = Descriptions::read(Some(course))?;
        // A caller may have made a `Step` for a package of its own.
        let description = descriptions.find(step.package).cloned();
        let description = description.map_or_else(|| step.description(), Ok)?;
        let (mut given, mut options) = (self.given(), Options::default());
        if step == BENCH {
            given.retain(|(name, _)| name != "device" && name != "share-gpu");
            options.device = self.device.clone();
        }
        Program::of_course(
            course,
            &description,
            descriptions.arguments(&description, &given)?,
            options,
        )
    }
}

impl Step {
    fn description(self) -> Result<crate::Description> {
        let requires = [("mpi", self.mpi), ("gpu", self.gpu), ("collectives", self.collectives)];
        let requires: Vec<&str> =
            requires.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name).collect();
        crate::Description::parse(
            self.package,
            &format!("requires = {requires:?}"),
            self.package.as_ref(),
        )
    }
}

/// Builds a step, and returns its binary.
#[deprecated(note = "use `Program::build`")]
pub fn build(course: &Course, setting: &Setting, step: Step) -> Result<PathBuf> {
    StepFlags::default().program(course, step)?.build(setting)
}

/// Builds a step, launches it, and checks its output.
#[deprecated(note = "use `Program::run`")]
pub fn run(course: &Course, setting: &Setting, step: Step, flags: &StepFlags) -> Result {
    flags.program(course, step)?.run(setting)
}

/// A batch script for a step.
#[deprecated(note = "use `Program::batch_script`")]
pub fn script(
    course: &Course,
    setting: Setting,
    step: Step,
    flags: &StepFlags,
    build: bool,
) -> Result<String> {
    flags.program(course, step)?.batch_script(setting, build)
}

/// Builds `steps`, and packs them into `folder`.
#[deprecated(note = "use `pack`")]
pub fn dist(course: &Course, setting: &Setting, steps: &[Step], folder: &Path) -> Result {
    let programs = steps.iter().map(|&step| StepFlags::default().program(course, step));
    crate::pack(setting, &programs.collect::<Result<Vec<_>>>()?, folder)
}

/// What must be installed before `step` can be built and run.
#[deprecated(note = "use `Program::to_install`")]
pub fn missing(
    course: &Course,
    setting: &Setting,
    step: Step,
    flags: &StepFlags,
) -> Result<Vec<Missing>> {
    // Only the device bears on the answer, and callers pass one set of flags for several steps.
    let mut program = StepFlags::default().program(course, step)?;
    program.options.device = flags.device.clone();
    program.to_install(setting).map(Missing::among)
}

/// Runs the benchmark. With `--json`, `print` gets the JSON.
#[deprecated(note = "use `bench_program` and `run_bench`")]
pub fn bench(
    course: &Course,
    setting: &Setting,
    flags: StepFlags,
    own: &BenchFlags,
    print: impl FnOnce(&str) -> Result,
) -> Result {
    let program = crate::bench_program(course, own, flags.device, flags.share_gpu)?;
    crate::run_bench(course, setting, program, own, print)
}

/// Refuses a request that `--cmake` cannot serve, and returns a step with the same prerequisites.
#[deprecated(note = "use `CppVersions::new`")]
pub fn check_twins(setting: &Setting, step: Step) -> Result<Step> {
    let course = Course::Packed("/nonexistent".into());
    CppVersions::new(&course, Descriptions::read(None)?.get(step.package)?, Vec::new())?;
    JobSize::check_request(setting).map(|()| STEPS[1])
}

/// Builds and runs the steps' C++ versions.
#[deprecated(note = "use `CppVersions::run`")]
pub fn run_twins(course: &Course, setting: &Setting, flags: &StepFlags) -> Result {
    let flags =
        StepFlags { gpu_aware: flags.gpu_aware, devices: flags.devices, ..StepFlags::default() };
    let descriptions = Descriptions::read(Some(course))?;
    CppVersions::new(course, descriptions.get(STEPS[7].package)?, flags.given())?.run(setting)
}

/// What `doctor` found.
#[deprecated(note = "use `Diagnosis`")]
#[derive(Debug)]
pub struct Checkup {
    /// The checklist.
    pub sections: Vec<Section>,
    /// Each step, in order.
    pub steps: Vec<Readiness>,
}

/// Whether a step can run here.
#[deprecated(note = "use `StepReadiness`")]
#[derive(Debug)]
pub struct Readiness {
    /// The step.
    pub step: Step,
    /// How it would run, or the first thing that stops it.
    pub outcome: Result<String>,
}

/// Examines the machine.
#[deprecated(note = "use `diagnose`")]
pub fn checkup(course: Option<&Course>, setting: &Setting) -> Result<Checkup> {
    let diagnosis = crate::diagnose(course, setting)?;
    let steps = diagnosis.steps.into_iter();
    let steps = steps.filter_map(|step| {
        Some(Readiness { step: step_named(&step.name)?, outcome: step.outcome })
    });
    Ok(Checkup { sections: diagnosis.sections, steps: steps.collect() })
}

pub(crate) mod for_checks {
    use std::{ops::ControlFlow, process::ExitStatus, time::Duration};

    use supervisor::{Ending, Job, Observer};
    use toolkits::Mpi;

    use super::*;
    use crate::command_line::CommandLine;

    /// What to put before a program to start it on one node, as a shell reads it.
    #[deprecated(note = "use `launcher_arguments`")]
    pub fn launcher(setting: &Setting, mpi: Option<&Mpi>, ranks: u32, gpus: u32) -> Result<String> {
        let arguments = crate::for_checks::launcher_arguments(setting, mpi, ranks, gpus)?;
        Ok(CommandLine::new(arguments).to_string())
    }

    /// Runs a command, and leaves none of its processes behind. `None` means that it passed `limit`.
    #[deprecated(note = "use `supervisor::Job`")]
    pub fn run_to_end(words: &[String], env: &Env, limit: Duration) -> Result<Option<ExitStatus>> {
        let command = CommandLine::new(words);
        match Job::new(command.to_command(env)).time_limit(Some(limit)).run(&mut Printer) {
            Ok(Ending::Exited(status)) => Ok(Some(status)),
            Ok(Ending::TimedOut) => Ok(None),
            Ok(_) => Err(Failure::new("interrupted; the check was ended")),
            Err(error) => Err(Failure::unavailable(format!("cannot start {command}: {error}"))),
        }
    }

    impl Observer for Printer {
        fn output(&mut self, stream: Stream, bytes: &[u8]) -> ControlFlow<()> {
            let _ = Reporter::output(self, stream, bytes);
            ControlFlow::Continue(())
        }
    }
}
