//! The verb `run`: builds a program, launches it, and judges the result.

use std::{
    env,
    path::{Path, PathBuf},
    process::ExitStatus,
    time::Duration,
};

use causes::{Cause, Failure, Result, Status};
use supervisor::Ending;
use toolkits::{Backend, MpiKind, Vendor};

use crate::{
    Descriptions, Program, Setting,
    binary::Binary,
    build::BackendChoice,
    cache::check_pocl_cache,
    command_line::{CommandLine, as_typed},
    execute::{self, Outcome, Stdout},
    explain::{explained, linkage_check},
    launch::{DefaultRanks, Facts, LaunchPlan, Workload},
    program::{CourseProgram, Source},
};

/// A step takes seconds, so one that takes this long is stuck. A user's program has no such limit.
pub(crate) const STEP_TIME_LIMIT: Duration = Duration::from_secs(120);

impl Program {
    /// Builds the program and launches it. A step's output is checked too.
    pub fn run(&self, setting: &Setting) -> Result {
        self.check(setting)?;
        self.run_binary(setting, self.binary(setting)?)
    }

    pub(crate) fn run_binary(&self, setting: &Setting, binary: Binary) -> Result {
        let Some(CourseProgram { description, flags, .. }) = self.as_course_program() else {
            return self.run_as_users_own(setting, binary);
        };
        let plan = self.plan(setting, &binary)?;
        if let Some(outcome) = self.launch(setting, &plan, Stdout::ShowAndCapture)? {
            self.explain_failure(setting, &binary, &plan, &outcome)?;
            let summary = description.verify(flags, plan.size.ranks, &outcome.stdout)?;
            setting.note(format_args!("Passed: {}, {summary}", self.name));
        }
        Ok(())
    }

    fn run_as_users_own(&self, setting: &Setting, binary: Binary) -> Result {
        // The check comes first, as a user's job may wait for hours, or run and compute nonsense.
        let mut env = setting.env.clone();
        self.library_path(setting).into_iter().for_each(|list| env.set("LD_LIBRARY_PATH", list));
        linkage_check::report(
            setting,
            &linkage_check::findings(setting, binary.inspected(), &env, false),
        );

        let binary = self.completed(setting, binary)?;
        let plan = self.plan(setting, &binary)?;
        if let Some(outcome) = self.launch(setting, &plan, Stdout::Interactive)? {
            self.explain_failure(setting, &binary, &plan, &outcome)?;
            setting.note(format_args!("Finished: {} exited with status 0", self.name));
        }
        Ok(())
    }

    /// Adds what the flags say of a user's program that loads its libraries only when it runs, as
    /// Python does.
    pub(crate) fn completed(&self, setting: &Setting, mut binary: Binary) -> Result<Binary> {
        if self.as_course_program().is_some() {
            return Ok(binary);
        }
        let (request, options) = (&setting.request, &self.options);
        if !binary.links_mpi && request.ranks.or(request.nodes).is_some() {
            let loaded = Binary::linking(setting, setting.mpi());
            let mpi = loaded.mpi.map_or("unknown".into(), |mpi| format!("{mpi}, the loaded one"));
            setting.note(format_args!("MPI: {mpi}, as {} itself links none", self.name));
            let Binary { mpi, mpi_version, mpirun, links_mpi, .. } = loaded;
            binary = Binary { mpi, mpi_version, mpirun, links_mpi, ..binary };
        }
        if binary.backend.is_none() && (options.gpu_aware || options.share_gpu) {
            let backend = BackendChoice::of(setting, None)?.backend;
            binary.backend = Some(backend).filter(|&backend| backend != Backend::OpenCl);
        }
        Ok(binary)
    }

    pub(crate) fn plan(&self, setting: &Setting, binary: &Binary) -> Result<LaunchPlan> {
        let workload = self.workload(setting, binary);
        let facts = Facts::probe(setting, &workload, binary);
        LaunchPlan::new(setting, &workload, &facts, self.command(setting, binary, as_typed)?)
    }

    pub(crate) fn workload(&self, setting: &Setting, binary: &Binary) -> Workload {
        let (options, linked) = (&self.options, Workload::of(binary));
        let launch_keys = self.as_course_program().map(|program| &program.description.keys.launch);
        let one_per_gpu = launch_keys.is_some_and(|keys| keys.rank_for_each_gpu);
        Workload {
            default_ranks: if one_per_gpu { DefaultRanks::OnePerGpu } else { linked.default_ranks },
            min_ranks: launch_keys.map_or(0, |keys| keys.min_ranks),
            gpus_per_rank: options.gpus_per_rank.unwrap_or(linked.gpus_per_rank),
            gpus_are_named: options.gpus_per_rank.is_some(),
            cpus_per_task: options.cpus_per_task,
            gpu_aware: options.gpu_aware,
            may_be_gpu_aware: launch_keys.is_none() && gpu_switch_is_harmless(setting, binary),
            share_gpu: options.share_gpu,
            has_threads: options.has_threads || options.cpus_per_task > Some(1),
            is_trivial: launch_keys.is_some() && !binary.links_mpi && binary.backend.is_none(),
            ..linked
        }
    }

    /// The program's own command, with no launcher. `spell` says how its paths are written.
    pub(crate) fn command(
        &self,
        setting: &Setting,
        binary: &Binary,
        spell: fn(&Path) -> PathBuf,
    ) -> Result<CommandLine> {
        let mut command = match &self.source {
            Source::Command(path) => CommandLine::new(path.file_name()),
            _ => CommandLine::new([spell(&binary.path)]),
        };
        command.args(&self.arguments);
        if let Some(CourseProgram { course, description, .. }) = self.as_course_program() {
            let keys = &description.keys.launch;
            for name in &keys.forward_env {
                setting.env.get(name).into_iter().for_each(|value| command.set_env(name, value));
            }
            if keys.inspects_built_steps && self.arguments.is_empty() {
                let steps = Descriptions::read(Some(course))?;
                let binaries = steps.steps().map(|step| course.latest_binary(step.name()));
                command.args(binaries.filter(|path| path.exists()).map(|path| spell(&path)));
            }
            if let Some(arch) = setting.named_arch(None).filter(|_| keys.inspects_built_steps) {
                command.set_env("BOOTCAMP_ARCH", arch.to_string());
            }
        }
        if setting.request.verbose && binary.backend.is_some() {
            command.set_env("BOOTCAMP_TRACE", "1");
        }
        self.library_path(setting)
            .into_iter()
            .for_each(|list| command.set_env("LD_LIBRARY_PATH", list));
        Ok(command)
    }

    /// The `LD_LIBRARY_PATH` by which a packed program finds the libraries that were packed with it.
    pub(crate) fn library_path(&self, setting: &Setting) -> Option<String> {
        let Source::Executable { library_dir: Some(dir), .. } = &self.source else { return None };
        let dirs = [dir.clone()].into_iter().chain(setting.env.paths("LD_LIBRARY_PATH"));
        env::join_paths(dirs).ok()?.into_string().ok()
    }

    pub(crate) fn launch(
        &self,
        setting: &Setting,
        plan: &LaunchPlan,
        stdout: Stdout,
    ) -> Result<Option<Outcome>> {
        let own_limit = self.as_course_program().map(|program| {
            program
                .description
                .keys
                .launch
                .timeout_seconds
                .map_or(STEP_TIME_LIMIT, Duration::from_secs)
        });
        execute::launch(setting, plan, stdout, setting.request.timeout.or(own_limit))
    }

    /// Fails if the job did, with what its binary and its output show of the cause.
    pub(crate) fn explain_failure(
        &self,
        setting: &Setting,
        binary: &Binary,
        plan: &LaunchPlan,
        outcome: &Outcome,
    ) -> Result {
        let Some(mut failure) = self.exit_failure(outcome) else { return Ok(()) };
        // The program will have blamed a missing device, where the machine is at fault.
        if binary.backend == Some(Backend::OpenCl) && setting.runs_here() {
            check_pocl_cache(&setting.env).map_err(|broken| broken.at(failure.what()))?;
        }
        let mut env = setting.env.clone();
        plan.command.env.iter().for_each(|(name, value)| env.set(name, value));
        let loader_failed =
            outcome.findings.iter().any(|finding| linkage_check::is_missing_library(finding.cause));
        let findings = linkage_check::findings(setting, binary.inspected(), &env, loader_failed);
        if let Some(first) = findings.first() {
            linkage_check::report(setting, &findings);
            failure = failure.because(first.cause()).fix("correct the first finding above");
        }
        // With no driver at all, CUDA's runtime says that the driver is too old.
        let blames_driver =
            outcome.findings.first().is_some_and(|first| first.cause == Cause::DriverTooOld);
        if blames_driver
            && failure.cause().is_none()
            && setting.runs_here()
            && setting.gpus_present(Vendor::Nvidia).is_empty()
        {
            return Err(failure
                .because(Cause::CudaDriverLibraryMissing)
                .detail("this machine has no NVIDIA GPU with a driver"));
        }
        Err(explained(failure, setting, &outcome.findings))
    }

    /// The failure, if the job did not exit with status 0.
    pub(crate) fn exit_failure(&self, outcome: &Outcome) -> Option<Failure> {
        let exit = failed_status(outcome)?;
        // Only the course's programs are known to use the same exit statuses as the command.
        let status = match exit.code().filter(|_| self.as_course_program().is_some()) {
            Some(2) => Status::Usage,
            Some(3) => Status::Unavailable,
            _ => Status::Failed,
        };
        Some(Failure::with_status(status, format!("{} failed ({exit})", self.name)))
    }
}

/// Whether a user's program gets its MPI's GPU-aware switch without `--gpu-aware`.
fn gpu_switch_is_harmless(setting: &Setting, binary: &Binary) -> bool {
    let Some((mpi, vendor)) = binary.mpi.zip(binary.vendor()) else { return false };
    let switch = mpi.gpu_switch(vendor);
    if switch.is_empty() || switch.iter().any(|(name, _)| setting.env.raw(name).is_some()) {
        return false;
    }
    match mpi {
        MpiKind::Mpich => true,
        // With the switch on and no GTL, MPI_Init aborts.
        MpiKind::CrayMpich => binary.links_gtl,
        // A build without CUDA aborts too, and only this machine's Open MPI can be asked about that.
        MpiKind::OpenMpi => !setting.plans_for_other_machine,
        MpiKind::Mvapich | MpiKind::IntelMpi | MpiKind::Other => false,
    }
}

pub(crate) fn failed_status(outcome: &Outcome) -> Option<ExitStatus> {
    match outcome.ending {
        Ending::Exited(status) if !status.success() => Some(status),
        _ => None,
    }
}
