//! Whether this user may make the namespaces that a private Slurm runs in.

use std::process::Stdio;

use causes::{Context, Failure, Result, command_name};
use toolkits::Env;

/// `slurm/start` sources this file too, so the test and the real thing cannot differ.
const SCRIPT: &str = concat!(include_str!("../slurm/namespaces.sh"), "\ntry_namespaces");

/// Fails if this machine forbids the namespaces, as many clusters and containers do.
pub fn check_namespaces(env: &Env) -> Result {
    let output = env.command("bash").args(["-c", SCRIPT]).stdin(Stdio::null()).output();
    let output = output.context("cannot start bash")?;
    if output.status.success() {
        return Ok(());
    }
    Err(Failure::unavailable("this machine forbids the user namespaces that a private Slurm needs")
        .detail(String::from_utf8_lossy(&output.stderr).trim())
        .fix(format!(
            "simulate GPUs with no cluster around them: {} run step3 --simulate-gpus 4",
            command_name()
        ))
        .fix("on a machine of your own, allow them as docs/practice.md describes"))
}
