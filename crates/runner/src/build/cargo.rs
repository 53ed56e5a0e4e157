//! Runs Cargo, for a step and for a user's project alike, and takes the executable's path from it.

use std::{
    io::{self, IsTerminal},
    path::{self, Path, PathBuf},
};

use causes::{Failure, Result};
use machine::health::Prerequisite;
use serde::Deserialize;
use toolkits::{Cuda, Env, Vendor};

use super::{find_tools, require_success, rust_linker_variable};
use crate::{
    Requirements, Setting,
    command_line::CommandLine,
    execute::{self, Stdout},
};

/// One line of Cargo's JSON output.
#[derive(Deserialize)]
struct Artifact {
    target: Target,
    executable: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub(super) name: String,
    pub(super) kind: Vec<String>,
}

/// Checks for the tools, and sets the environment variables by which other crates find them.
pub(super) fn find_toolchain(
    setting: &Setting,
    requirements: Requirements,
    cargo: &mut CommandLine,
) -> Result {
    let env = &setting.env;
    setting.add_simulator_to_build(cargo);
    find_tools(setting, || {
        requirements.check(setting)?;
        let prerequisites = requirements.to_build(env);
        if prerequisites.contains(&Prerequisite::Toolkit(Some(Vendor::Nvidia))) {
            // `cudarc` does not look on PATH, and would add another toolkit's folders.
            cargo.set_env("CUDA_HOME", Cuda::find(env)?.root.to_string_lossy());
        }
        if prerequisites.contains(&Prerequisite::Libclang) {
            for (name, path) in toolkits::bindgen_variables(env)? {
                cargo.set_env(name, path.to_string_lossy());
            }
        }
        Ok(())
    })
}

/// Runs `cargo`, and returns the path of the executable `bin`. A dry run returns `None`.
pub(super) fn run(setting: &Setting, cargo: &CommandLine, bin: &str) -> Result<Option<PathBuf>> {
    let mut cargo = cargo.clone();
    let folder = path::absolute(cargo.folder.as_deref().unwrap_or(".".as_ref()));
    if !setting.plans_for_other_machine
        && let Some((name, linker)) =
            rust_linker_variable(&setting.env, &folder.unwrap_or_default())
    {
        setting.note(format_args!(
            "Linker: {linker}, as Cray's cc adds libraries and options that do not suit Rust"
        ));
        cargo.set_env(&name, linker);
    }
    setting.note(format_args!("$ {cargo}"));
    if setting.request.dry_run {
        return Ok(None);
    }
    // These two change only how Cargo reports, so the printed command does without them.
    cargo.arg("--message-format=json-render-diagnostics");
    if io::stderr().is_terminal() && setting.env.get("NO_COLOR").is_none() {
        cargo.set_env("CARGO_TERM_COLOR", "always");
    }
    let outcome = execute::tool(setting, &cargo, Stdout::Capture)?;
    require_success(setting, &outcome, bin)?;

    let artifacts = outcome.stdout.lines().filter(|line| !line.contains("\"executable\":null"));
    let mut artifacts = artifacts.filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
    let artifact = artifacts.find(|artifact| artifact.target.name == bin).ok_or_else(|| {
        Failure::new(format!("Cargo built no executable named {bin}"))
            .fix("check the package's name, and its [[bin]] tables, in Cargo.toml")
    })?;
    Ok(Some(artifact.executable))
}

/// Where Cargo, started in `folder`, would put a profile's executables. It is for a dry run, which
/// cannot ask Cargo.
pub(super) fn predicted_folder(
    setting: &Setting,
    folder: &Path,
    target_dir: &Path,
    profile: &str,
) -> PathBuf {
    let triple = build_target(&setting.env, folder).filter(|_| !setting.plans_for_other_machine);
    target_dir.join(triple.unwrap_or_default()).join(profile)
}

/// `CARGO_BUILD_TARGET`, or `[build] target` from the nearest config file that sets it.
fn build_target(env: &Env, folder: &Path) -> Option<String> {
    let configured = |config: toml::Table| {
        let target = config.get("build")?.get("target")?;
        Some(target.get(0).unwrap_or(target).as_str()?.to_owned())
    };
    let from_env = env.get("CARGO_BUILD_TARGET").map(String::from);
    from_env.or_else(|| config_files(env, folder).find_map(configured))
}

/// The config files that Cargo reads when it is started in `folder`, the nearest first.
pub(super) fn config_files(env: &Env, folder: &Path) -> impl Iterator<Item = toml::Table> {
    let home = env.path("CARGO_HOME").or_else(|| Some(env.path("HOME")?.join(".cargo")));
    let folders = folder.ancestors().map(|folder| folder.join(".cargo")).chain(home);
    let paths = folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name)));
    paths.filter_map(|path| files::read_text(&path).ok()?.parse().ok())
}
