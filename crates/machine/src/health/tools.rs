//! Checks the tools that every build needs.

use causes::{Failure, Result};
use toolkits::Env;

use super::{Check, Prerequisite, Section, State, check::location};

pub(super) fn section(env: &Env) -> Section {
    let get_rust = "install it from https://rustup.rs, which needs no root, or load its module";
    let rust = version_and_path(env, "cargo", get_rust)
        .and_then(|_| version_and_path(env, "rustc", get_rust));
    let cc = version_and_path(env, "cc", "install gcc, or load a compiler's module");
    let libclang = toolkits::libclang(env).map(|found| location(&found));
    let checks = vec![
        Check::of("Rust", rust, State::Missing).tests_for(Prerequisite::Rust),
        Check::of("C compiler", cc, State::Missing).tests_for(Prerequisite::Rust),
        Check::of("libclang", libclang, State::Missing).tests_for(Prerequisite::Libclang),
    ];
    Section { title: "Build tools".into(), checks }
}

/// The first line of a program's `--version`, followed by its path.
fn version_and_path(env: &Env, program: &str, fix: &str) -> Result<String> {
    let failure = |what: String| Failure::unavailable(what).fix(fix);
    let path = env.which(program).ok_or_else(|| failure(format!("found no {program} on PATH")))?;
    let stdout = env.output(&path, &["--version"]);
    let stdout = stdout.ok_or_else(|| failure(format!("`{} --version` fails", path.display())))?;
    let first_line = stdout.lines().find(|line| !line.is_empty()).unwrap_or(program);
    Ok(format!("{first_line}, {}", path.display()))
}
