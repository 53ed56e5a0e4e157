//! The command's half of `bootstrap`. It knows what a step lacks, by the searches that a build
//! uses, and the script knows how to install it.

use std::{collections::BTreeSet, env, os::unix::process::CommandExt, process::Command};

use causes::{Context, Result};
use machine::Launcher;
use runner::{Course, Missing, Request, STEPS, Setting, Step, StepFlags};
use toolkits::{Backend, Env};

/// If something is missing and `bootstrap` started us, hands over to its installer, which then starts us anew.
pub(crate) fn install_missing(
    course: &Course,
    setting: &Setting,
    steps: &[Step],
    flags: &StepFlags,
) -> Result {
    let Some(installer) = setting.env.path("BOOTCAMP_INSTALLER") else { return Ok(()) };
    let mut missing = BTreeSet::new();
    for &step in steps {
        missing.extend(runner::missing(course, setting, step, flags)?);
    }
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.into_iter().map(|what| match what {
        Missing::Mpi => "mpi",
        Missing::Libclang => "libclang",
        Missing::OpenCl => "opencl",
    });
    let error = Command::new(&installer).args(names).arg("--").args(env::args_os().skip(1)).exec();
    Err(error).context(format!("cannot start {}", installer.display()))
}

/// The laptop's tests run every step here, on OpenCL.
pub(crate) fn for_tests() -> Result {
    let (backend, launcher) = (Some(Backend::OpenCl), Some(Launcher::Local));
    let setting = Setting::new(Request {
        backend,
        launcher,
        site: Some("none".into()),
        ..Request::default()
    })?;
    install_missing(&Course::find(&Env::current())?, &setting, STEPS, &StepFlags::default())
}
