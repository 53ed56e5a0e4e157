//! `doctor --prove`: launches the program `prove`, and turns its result into checks.

use std::ffi::OsString;

use causes::{Cause, Failure, Result, Status};
use machine::health::{Check, Section, State};
use serde::Deserialize;

use crate::{
    Course, Descriptions, Options, Program, Setting,
    binary::Binary,
    execute::Stdout,
    result_file::{ResultFile, never_arrived},
};

pub(crate) const NAME: &str = "prove";

/// What `prove --result-file` writes.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Proved(String),
    Failed { rank: u32, what: String, cause: Option<String>, fixes: Vec<String> },
}

/// Sends device buffers between ranks, staged and direct. Each path has its own launch, as one may
/// crash.
///
/// A dry run proves nothing, and returns no checks.
pub fn prove(
    course: &Course,
    setting: &Setting,
    device: Option<String>,
    force: bool,
) -> Result<Section> {
    let descriptions = Descriptions::read(Some(course))?;
    let with = |flags: &[&str]| {
        let device = device.iter().flat_map(|ids| ["--device", ids]);
        let arguments = flags.iter().copied().chain(device).map(OsString::from).collect();
        Program::of_course(course, descriptions.get(NAME)?, arguments, Options::default())
    };
    let staged = with(&["--staged"])?;
    let direct = with(if force { &["--gpu-aware", "--force"] } else { &["--gpu-aware"] })?;
    staged.check(setting)?;
    let binary = staged.binary(setting).map_err(|failure| failure.at("--prove needs a build"))?;

    let mut checks = Vec::new();
    for (name, program) in [("staged", staged), ("direct", direct)] {
        match transfer(course, setting, program, &binary)? {
            Some(Ok(summary)) => checks.push(Check::found(name, summary)),
            Some(Err(failure)) if failure.status() == Status::Usage => return Err(failure),
            Some(Err(failure)) => checks.push(Check::failed(name, State::Problem, failure)),
            None => {}
        }
    }
    Ok(Section { title: "Proof".into(), checks })
}

/// The outer error stops the whole proof. The inner one is this path's result.
fn transfer(
    course: &Course,
    setting: &Setting,
    mut program: Program,
    binary: &Binary,
) -> Result<Option<Result<String>>> {
    let file = ResultFile::create(course, setting)?;
    program.arguments.extend(file.arguments("--result-file").into_iter().map(OsString::from));
    let plan = program.plan(setting, binary)?;
    let Some(outcome) = program.launch(setting, &plan, Stdout::ToStderr)? else { return Ok(None) };

    let written = file.read().and_then(|json| serde_json::from_str(&json).ok());
    Ok(Some(match (program.exit_failure(&outcome), written) {
        (None, Some(Written::Proved(summary))) => Ok(summary + binary.simulation_mark()),
        (None, _) => Err(never_arrived(NAME)),
        (Some(exit), Some(Written::Failed { rank, what, cause, fixes })) => {
            let failure = Failure::with_status(exit.status(), format!("rank {rank}: {what}"))
                .because(cause.as_deref().and_then(Cause::from_id));
            Err(fixes.into_iter().fold(failure, Failure::fix))
        }
        // It crashed. On the staged path MPI sees only host memory, so there the cause is another.
        (Some(exit), _) if program.options.gpu_aware => Err(exit.because(Cause::MpiNotGpuAware)),
        (Some(exit), _) => Err(exit.fix("read the launcher's messages above")),
    }))
}
