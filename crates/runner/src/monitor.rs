//! Lets another crate watch a job from inside its ranks, as `debug` and `profile` do.

use std::path::PathBuf;

use causes::Result;
use supervisor::Ending;

use crate::{
    LoadedMpi, Preload, Program, Setting,
    binary::Binary,
    preload::{self, StaticLinking},
    result_file::shared_folders,
};

/// Has a library preloaded in each rank, follows the job, and has the last word on it.
pub trait Monitor {
    /// Says what the ranks of `job` preload. It is called before each launch, and in a dry run too.
    fn prepare(&mut self, setting: &Setting, job: &PlannedJob) -> Result<Preload>;

    /// Whether to end the job now. It is asked after each piece of output, and about every 50 ms.
    fn should_stop(&mut self) -> bool;

    /// Called before we end the job for any reason, while no rank has had a signal from us.
    fn before_stop(&mut self);

    /// Called once the job's processes are gone. Its result is that of the run.
    fn conclude(&mut self, job: EndedJob) -> Result;
}

/// What a [`Monitor`] is told of a job before its launch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannedJob {
    /// The MPI that its ranks will load.
    pub mpi: Option<LoadedMpi>,
    /// Folders that its nodes are likely to share with this one, the likeliest first.
    pub shared_folders: Vec<PathBuf>,
}

/// What a [`Monitor`] is told of a job afterwards.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EndedJob {
    /// The program's name.
    pub name: String,
    /// Whether its executable links a shared MPI library, and so should have called it.
    pub links_mpi: bool,
    /// Whether its GPUs were simulated.
    pub is_simulated: bool,
    /// What of it is linked statically, and so out of a preloaded library's reach.
    pub static_linking: Option<StaticLinking>,
    /// Whether the launcher exited with status 0, or `None` if we ended the job.
    pub succeeded: Option<bool>,
    /// What `run` would say: its last line, or its failure.
    pub verdict: Result<String>,
}

impl PlannedJob {
    pub(crate) fn of(program: &Program, setting: &Setting, binary: &Binary) -> Self {
        let course = program.as_course_program().map(|program| &program.course);
        Self {
            mpi: LoadedMpi::of_program(program, setting, binary),
            shared_folders: shared_folders(course, setting),
        }
    }
}

impl EndedJob {
    pub(crate) fn of(
        program: &Program,
        setting: &Setting,
        binary: &Binary,
        ending: Ending,
        verdict: Result<String>,
    ) -> Self {
        let env = &program.loader_env(setting);
        Self {
            name: program.short_name(),
            links_mpi: LoadedMpi::linked_by(env, binary.inspected()).is_some(),
            is_simulated: binary.simulated,
            static_linking: preload::static_linking(env, binary),
            succeeded: if let Ending::Exited(exit) = ending { Some(exit.success()) } else { None },
            verdict,
        }
    }
}
