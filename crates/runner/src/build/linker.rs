//! Keeps Cray's compiler wrapper out of Rust builds.
//!
//! rustc links through `cc`, which on a Cray is a wrapper. Under PrgEnv-cray it passes options that
//! rust-lld, the default since Rust 1.90, rejects. It also adds GTL, and with it the GPU's runtime,
//! to every program. `scripts/common.sh` does the same for the build of the command itself.

use std::path::Path;

use toolkits::Env;

use super::cargo::config_files;

/// The environment variable, with its value, that makes Cargo link through `gcc` on a Cray.
///
/// It is `None` on other machines, and if the user has chosen a linker for builds in `folder`.
pub fn rust_linker_variable(env: &Env, folder: &Path) -> Option<(String, &'static str)> {
    env.get("CRAYPE_VERSION")?;
    env.which("gcc")?;
    // Only Cray's wrapper knows this option.
    env.output("cc", &["--cray-print-opts=cflags"])?;
    let host = env.output(env.get("RUSTC").unwrap_or("rustc"), &["--print", "host-tuple"])?;
    let host = host.trim();
    let name = format!("CARGO_TARGET_{}_LINKER", host.to_uppercase().replace('-', "_"));

    let in_flags = |flags: &str| env.get(flags).is_some_and(|flags| flags.contains("linker="));
    let is_chosen = env.get(&name).is_some()
        || in_flags("RUSTFLAGS")
        || in_flags("CARGO_ENCODED_RUSTFLAGS")
        || config_files(env, folder).any(|config| names_linker(&config, host));
    (!is_chosen).then_some((name, "gcc"))
}

/// Whether a Cargo config file names a linker that may be for `host`.
fn names_linker(config: &toml::Table, host: &str) -> bool {
    let mut targets = config.get("target").and_then(toml::Value::as_table).into_iter().flatten();
    targets.any(|(target, keys)| {
        (target == host || target.starts_with("cfg(")) && keys.get("linker").is_some()
    })
}
