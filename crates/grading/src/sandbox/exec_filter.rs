//! Compiles and loads `exec_filter.c`, which keeps an answer's files out of the check's own programs.

use std::path::{Path, PathBuf};

use causes::{Context, Failure, Result};
use toolkits::Env;

use super::layers;
use crate::digest;

const SOURCE: &str = include_str!("exec_filter.c");

/// A check that passes only if the filter works. No answer runs before it has passed.
pub(super) const SELF_TEST: &str = r#"
export PATH=$PWD:$PATH
[[ $(printenv PATH) != "$PWD":* ]] || fail "this bash does not load a preloaded library"
run printenv PATH
[[ $out == "$PWD":* ]] || fail "an answer does not get the check's PATH"
"#;

/// Returns the library in `folder`, and compiles it if no earlier run has.
pub(super) fn build(env: &Env, folder: &Path) -> Result<PathBuf> {
    let library = folder.join(format!("exec-filter-{}.so", &digest::of(&SOURCE)[..8]));
    if library.exists() {
        return Ok(library);
    }
    let scratch =
        tempfile::tempdir_in(folder).context(format!("cannot write in {}", folder.display()))?;
    files::write(&scratch.path().join("filter.c"), SOURCE)?;
    // On a Cray, `cc` would link MPI into the library.
    let mut command = env.command(env.which("gcc").unwrap_or_else(|| "cc".into()));
    command.args(["-std=gnu11", "-shared", "-fPIC", "filter.c", "-o", "filter.so"]);
    command.current_dir(scratch.path()).env("TMPDIR", scratch.path());
    let cannot_compile = |evidence: String| {
        Failure::unavailable("cannot compile the sandbox's helper library, so no answer was run")
            .detail(evidence)
            .fix("install gcc, or load its module")
    };
    let output = supervisor::output_within(&mut command, super::TOOL_TIMEOUT)
        .map_err(|error| cannot_compile(error.to_string()))?;
    if !output.status.success() {
        return Err(cannot_compile(String::from_utf8_lossy(&output.stderr).into()));
    }
    files::write_if_absent(&library, &files::read(&scratch.path().join("filter.so"))?)?;
    Ok(library)
}

/// Inside the sandbox, makes the shell that starts with `env` load the filter.
pub(crate) fn preload(env: &mut Env, answer_folder: &Path) {
    env.set("LD_PRELOAD", layers::EXEC_FILTER);
    env.set("BOOTCAMP_ANSWER_FOLDER", answer_folder);
}
