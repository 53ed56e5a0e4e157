//! A library that is loaded into each rank of a job, and never into its launcher.

mod library;
mod loaded_mpi;

use std::{
    ffi::{OsStr, OsString},
    fs,
    path::PathBuf,
};

use linkage::Inspector;
use memchr::memmem;
use toolkits::Env;

pub use self::{library::PreloadLibrary, loaded_mpi::LoadedMpi};
use crate::{Setting, binary::Binary, build::is_launcher, command_line::CommandLine};

/// Preloads the library `$0` by way of a file descriptor, as `LD_PRELOAD` splits a path at spaces and
/// colons. The descriptor is named through this process, so that its children find it too.
const BY_DESCRIPTOR: &str =
    r#"exec {fd}<"$0"; export LD_PRELOAD=/proc/$$/fd/$fd${LD_PRELOAD:+:$LD_PRELOAD}; exec "$@""#;

const ASAN_OPTIONS: &str = "ASAN_OPTIONS";

/// What each rank starts with.
#[derive(Clone, Debug)]
pub struct Preload {
    /// The built library. It comes before any that the user preloads.
    pub library: PathBuf,
    /// The environment variables that it reads.
    pub variables: Vec<(&'static str, OsString)>,
}

/// What of a program is linked statically.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticLinking {
    /// All of it, so it loads no library.
    Whole,
    /// Its MPI, so no library can intercept its MPI calls.
    Mpi,
}

impl Preload {
    /// Puts `env …` before the program. Every launcher can start that on every node.
    pub(crate) fn add_to(&self, command: &mut CommandLine, setting: &Setting) {
        let start = start_of_ranks_command(&command.argv, &setting.env);
        let assignment = |name: &str, value: OsString| [name.into(), value].join("=".as_ref());
        let mut prefix: Vec<OsString> = vec!["env".into()];
        prefix.extend(self.variables.iter().map(|(name, value)| assignment(name, value.clone())));

        if needs_asan_option(&command.argv[start], &setting.env) {
            let users = setting.env.get(ASAN_OPTIONS).map(|options| format!(":{options}"));
            let options = format!("verify_asan_link_order=0{}", users.unwrap_or_default());
            prefix.push(assignment(ASAN_OPTIONS, options.into()));
        }

        let has_any = |text: &OsString, bytes: &[u8]| {
            text.as_encoded_bytes().iter().any(|byte| bytes.contains(byte))
        };
        let library = self.library.clone().into_os_string();
        let launcher_arguments = setting.request.job.launcher_args.iter().map(OsString::from);
        let is_set_by_launcher = launcher_arguments
            .chain(command.argv[..start].iter().cloned())
            .any(|argument| argument.to_string_lossy().contains("LD_PRELOAD"));
        // `env` would take a program with `=` in its path for a variable.
        if has_any(&library, b" :$") || has_any(&command.argv[start], b"=") || is_set_by_launcher {
            prefix.extend(["bash".into(), "-c".into(), BY_DESCRIPTOR.into(), library]);
        } else {
            let users = setting.env.raw("LD_PRELOAD").filter(|list| !list.is_empty());
            let list: Vec<OsString> = [library].into_iter().chain(users.map(Into::into)).collect();
            prefix.push(assignment("LD_PRELOAD", list.join(":".as_ref())));
        }
        command.argv.splice(start..start, prefix);
    }
}

/// Where the ranks' own command starts, which is not at 0 in a user's `mpirun -n 2 ./heat`.
fn start_of_ranks_command(argv: &[OsString], env: &Env) -> usize {
    let Some(launcher) = argv.iter().position(|word| is_launcher(word)) else { return 0 };
    // An option's value may be a program's name too, as in `srun --job-name test`.
    let is_ranks_program = |word: &OsString| {
        let file = word.to_str().and_then(|word| env.which(word));
        file.is_some_and(|file| {
            loaded_mpi::is_python(&file) || LoadedMpi::linked_by(env, &file).is_some()
        })
    };
    argv[launcher + 1..].iter().position(is_ranks_program).map_or(0, |index| launcher + 1 + index)
}

/// AddressSanitizer refuses to start behind another library. A script or a wrapper may start a program
/// that has it, so only a parallel program that is seen to lack it goes without the option.
fn needs_asan_option(program: &OsStr, env: &Env) -> bool {
    let Some(file) = env.which(&program.to_string_lossy()) else { return false };
    let Ok(report) = Inspector::new(env.clone()).inspect(&file) else { return true };
    let is_parallel = report.mpi_library().is_some() || report.backend().is_some();
    !is_parallel || report.libraries().iter().any(|library| library.name().contains("asan"))
}

pub(crate) fn static_linking(env: &Env, binary: &Binary) -> Option<StaticLinking> {
    let report = Inspector::new(env.clone()).inspect(binary.inspected()).ok()?;
    if report.libraries().is_empty() {
        return Some(StaticLinking::Whole);
    }
    // Each MPI names the function in its own error messages, so this holds for a stripped file too.
    let has_mpi_inside = || {
        let bytes = fs::read(binary.inspected()).unwrap_or_default();
        ["MPI_Init\0", "MPI_ERR_TRUNCATE"]
            .iter()
            .all(|text| memmem::find(&bytes, text.as_bytes()).is_some())
            || memmem::find(&bytes, b"**truncate").is_some()
    };
    (report.mpi_library().is_none() && has_mpi_inside()).then_some(StaticLinking::Mpi)
}
