//! The clang that the simulated compilers run.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use causes::{Context, Result};
use toolkits::Env;

use crate::process;

/// Checks the user's choice of clang, or else searches for one.
pub(super) fn find(chosen: Option<PathBuf>) -> Result<PathBuf> {
    let mut env = Env::current();
    if let Some(chosen) = chosen {
        env.set("BOOTCAMP_CLANG", chosen);
    }
    // A link on the way to it, such as one in /etc/alternatives, may be missing in a sandbox.
    let clang = toolkits::clang(&env)?.path;
    fs::canonicalize(&clang).context(format!("cannot read {}", clang.display()))
}

/// A script that points conda's clang at this machine's C and C++ libraries.
///
/// Left alone it would use conda's own, and then its objects might not link with g++'s or with MPI.
/// There is no script for any other clang, or on a machine with no g++.
pub(super) fn wrapper(clang: &Path) -> Result<Option<String>> {
    let ask = |program: &Path, question| {
        process::output_of(Command::new(program).arg(question)).map(|line| line.trim().to_owned())
    };
    let gcc = Env::current().which("g++");
    let is_condas = ask(clang, "-dumpmachine")?.contains("-conda-");
    let Some(gcc) = gcc.filter(|_| is_condas) else { return Ok(None) };
    let libgcc = PathBuf::from(ask(&gcc, "-print-libgcc-file-name")?);
    let command = process::quoted([
        clang.display().to_string(),
        format!("--target={}", ask(&gcc, "-dumpmachine")?),
        format!("--gcc-install-dir={}", libgcc.parent().unwrap_or(&libgcc).display()),
    ]);
    Ok(Some(format!("#!/bin/sh\nexec {command} \"$@\"\n")))
}
