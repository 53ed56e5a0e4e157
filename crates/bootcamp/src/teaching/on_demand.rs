//! Hands a class's verb to the command that has the grader, which is built when first used.

use std::{env, os::unix::process::CommandExt, process::Command};

use causes::{Context, Failure, Result};
use runner::Course;
use toolkits::Env;

use super::Verb;

impl Verb {
    /// Replaces this process, and so returns only if it fails.
    pub(crate) fn run(self) -> Result {
        let script = match Course::find(&Env::current())? {
            Course::Checkout { root, .. } => Some(root.join("scripts/with-grader")),
            Course::Packed(_) => None,
        };
        let Some(script) = script.filter(|script| script.is_file()) else {
            return Err(Failure::usage(
                "this command was built without the grader, and has no sources to build it from",
            )
            .fix("in a copy of the course, type ./bootstrap with the same arguments"));
        };
        // A script that came out of a zip file may have lost its permission to execute.
        let error = Command::new("bash").arg(&script).args(env::args_os().skip(1)).exec();
        Err(error).context(format!("cannot start bash for {}", script.display()))
    }
}
