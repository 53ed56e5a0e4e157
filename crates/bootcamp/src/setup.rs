//! The command's half of `bootstrap`. It knows what a step lacks, by the searches that a build
//! uses, and the script knows how to install it.

use std::{collections::BTreeSet, env, os::unix::process::CommandExt, process::Command};

use causes::{Context, Result};
use machine::Launcher;
use runner::{Course, Missing, Request, STEPS, Setting, Step, StepFlags};
use toolkits::{Backend, Env};

/// If something is missing and `bootstrap` started us, hands over to its installer, which then
/// starts us anew.
pub(crate) fn install_missing(
    course: &Course,
    setting: &Setting,
    steps: &[Step],
    flags: &StepFlags,
) -> Result {
    install(setting, || missing(course, setting, steps, flags))
}

/// The laptop's tests run every step here, and on PoCL, whatever other driver there is.
pub(crate) fn for_tests() -> Result {
    let (backend, launcher) = (Some(Backend::OpenCl), Some(Launcher::Local));
    let setting = Setting::new(Request {
        backend,
        launcher,
        site: Some("none".into()),
        ..Request::default()
    })?;
    install(&setting, || {
        let mut missing =
            missing(&Course::find(&Env::current())?, &setting, STEPS, &StepFlags::default())?;
        if !toolkits::opencl_drivers(&setting.env).iter().any(|driver| driver.ends_with("pocl.icd"))
        {
            missing.insert(Missing::OpenCl);
        }
        Ok(missing)
    })
}

fn missing(
    course: &Course,
    setting: &Setting,
    steps: &[Step],
    flags: &StepFlags,
) -> Result<BTreeSet<Missing>> {
    let of_each: Result<Vec<_>> =
        steps.iter().map(|&step| runner::missing(course, setting, step, flags)).collect();
    Ok(of_each?.into_iter().flatten().collect())
}

fn install(setting: &Setting, find_missing: impl FnOnce() -> Result<BTreeSet<Missing>>) -> Result {
    let Some(installer) = setting.env.path("BOOTCAMP_INSTALLER") else { return Ok(()) };
    let missing = find_missing()?;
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
