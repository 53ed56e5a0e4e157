//! Hands a verb to a build of this command that has the feature for it: `tracer` or `grader`.
//!
//! `bootstrap` leaves both out, so that a learner's first run does not wait for them.

use std::{
    env,
    ffi::OsString,
    os::unix::ffi::OsStringExt,
    path::PathBuf,
    process::{Command, Stdio},
};

use causes::{Context, Failure, Result};
use runner::Course;
use toolkits::Env;

use crate::setup;

/// Replaces this process, and so returns only if it fails.
pub(crate) fn hand_over(feature: &str) -> Result {
    restart_as(command_with(feature)?)
}

/// Replaces this process by `command`, with the same arguments.
pub(crate) fn restart_as(command: PathBuf) -> Result {
    setup::exec(Command::new(command).args(env::args_os().skip(1)))
}

/// The command that has `feature`, which is built if it is stale.
pub(crate) fn command_with(feature: &str) -> Result<PathBuf> {
    let script = match Course::find(&Env::current())? {
        Course::Checkout { root, .. } => Some(root.join("scripts/build-command")),
        Course::Packed(_) => None,
    };
    let Some(script) = script.filter(|script| script.is_file()) else {
        return Err(Failure::usage(format!(
            "this command was built without the {feature}, and has no sources to build it from"
        ))
        .fix("in a copy of the course, type ./bootstrap with the same arguments"));
    };
    // A script that came out of a zip file may have lost its permission to execute.
    let built = Command::new("bash").arg(&script).arg(feature).stderr(Stdio::inherit()).output();
    let built = built.context(format!("cannot start bash for {}", script.display()))?;
    if !built.status.success() {
        return Err(Failure::unavailable(format!("the {feature} did not build")).fix(
            "correct the error above; its first build downloads crates, and needs a network",
        ));
    }
    Ok(OsString::from_vec(built.stdout).into())
}
