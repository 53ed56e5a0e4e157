//! What any build needs.

use causes::{Failure, Result};
use toolkits::Env;

use super::{Check, Prerequisite, Section, State, check::place};

pub(super) fn section(env: &Env) -> Section {
    let get_rust = "install it from https://rustup.rs, which needs no root, or load its module";
    let rust = banner(env, "cargo", get_rust).and_then(|_| banner(env, "rustc", get_rust));
    let cc = banner(env, "cc", "install gcc, or load a compiler's module");
    let libclang = toolkits::libclang(env).map(|found| place(&found));
    let checks = vec![
        Check::of("Rust", rust, State::Missing).meets(Prerequisite::Rust),
        Check::of("C compiler", cc, State::Missing).meets(Prerequisite::Rust),
        Check::of("libclang", libclang, State::Missing).meets(Prerequisite::Libclang),
    ];
    Section { title: "Build tools".into(), checks }
}

fn banner(env: &Env, program: &str, fix: &str) -> Result<String> {
    let failure = |what: String| Failure::unavailable(what).fix(fix);
    let path = env.which(program).ok_or_else(|| failure(format!("found no {program} on PATH")))?;
    let said = env.output(&path, &["--version"]);
    let said = said.ok_or_else(|| failure(format!("`{} --version` fails", path.display())))?;
    let first_line = said.lines().find(|line| !line.is_empty()).unwrap_or(program);
    Ok(format!("{first_line}, {}", path.display()))
}
