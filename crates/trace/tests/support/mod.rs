//! Compiles a test's program and the preloaded library, runs the job, and judges its record.
//!
//! What is compiled is kept in Cargo's folder for tests, under a hash of all that went into it.

// Each test file uses its own part of this module.
#![allow(dead_code, unreachable_pub)]

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;
use trace::{Ending, Job, Report, Symbols, Watch, preload};

/// The MPI that a program is compiled for and launched with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mpi {
    /// None: the program is one process, compiled with `cc`.
    None,
    /// That of `mpicc` and `mpiexec`.
    Default,
    /// Debian's MPICH.
    Mpich,
}

impl Mpi {
    /// This MPI's name for a command such as `mpicc`, `mpif90` or `mpiexec`.
    pub fn command(self, name: &str) -> String {
        match self {
            Self::None => if name == "mpicxx" { "c++" } else { "cc" }.into(),
            Self::Default => name.into(),
            Self::Mpich => format!("{name}.mpich"),
        }
    }
}

/// Runs `make` to create the file `name`, unless a test has done so for the same `key`.
pub fn cached(name: &str, key: impl Hash, make: impl FnOnce(&Path)) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    // This is CARGO_TARGET_TMPDIR, which Cargo does not tell a unit test.
    let target = std::env::current_exe().unwrap().ancestors().nth(3).unwrap().to_owned();
    let folder = target.join(format!("tmp/trace/{name}-{:x}", hasher.finish()));
    fs::create_dir_all(&folder).unwrap();
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    let (path, done) = (folder.join(name), folder.join("done"));
    if !done.exists() {
        // The tests that waited for a build that failed would each fail only after trying it again.
        let (tried, this_run) = (folder.join("tried"), std::process::id().to_string());
        assert_ne!(
            fs::read_to_string(&tried).ok().as_ref(),
            Some(&this_run),
            "{name} did not build"
        );
        fs::write(tried, this_run).unwrap();
        make(&path);
        fs::write(done, "").unwrap();
    }
    path
}

/// Runs a command that must succeed, such as a compiler.
pub fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
}

/// The preloaded library for an MPI. A warning fails its build.
pub fn library(mpi: Mpi) -> PathBuf {
    library_with(mpi, &[])
}

/// The library with more C files, named as for [`source`], which may include `record.h`.
pub fn library_with(mpi: Mpi, more: &[&str]) -> PathBuf {
    let more: Vec<PathBuf> = more.iter().map(|name| source(name)).collect();
    let texts: Vec<_> = more.iter().map(|path| fs::read(path).unwrap()).collect();
    let flags = preload::compiler_arguments("".as_ref(), "".as_ref(), mpi != Mpi::None);
    let key = (mpi, preload::sources().collect::<Vec<_>>(), flags, texts);
    cached("librecord.so", key, |library| {
        let folder = library.with_file_name("preload");
        for (name, text) in preload::sources() {
            files::write(&folder.join(name), text).unwrap();
        }
        let arguments = preload::compiler_arguments(&folder, library, mpi != Mpi::None);
        let mut compiler = Command::new(mpi.command("mpicc"));
        succeed(compiler.args(["-g", "-Wall", "-Wextra", "-Werror"]).args(&more).args(arguments));
    })
}

/// The path of a file in `tests/programs`.
pub fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(name)
}

/// The number of the one line of `tests/programs/NAME` that ends with the comment `// MARKER`.
/// In Python the comment starts with `#`, and in Fortran with `!`.
pub fn line_of(name: &str, marker: &str) -> u32 {
    let text = fs::read_to_string(source(name)).unwrap();
    let endings = ["//", "#", "!"].map(|start| format!("{start} {marker}"));
    let is_marked = |line: &str| endings.iter().any(|ending| line.ends_with(ending));
    let lines: Vec<u32> =
        (1..).zip(text.lines()).filter(|(_, line)| is_marked(line)).map(|(n, _)| n).collect();
    assert_eq!(lines.len(), 1, "{name} must have one line that is marked `{marker}`");
    lines[0]
}

/// Compiles a C, C++ or Fortran file of `tests/programs`, with `-g` and then `flags`.
pub fn compile(mpi: Mpi, name: &str, flags: &[&str]) -> PathBuf {
    let path = source(name);
    let compiler = mpi.command(match path.extension().and_then(OsStr::to_str) {
        Some("cpp") => "mpicxx",
        Some("f90" | "F90") => "mpif90",
        _ => "mpicc",
    });
    let headers = files::entries(path.parent().unwrap()).unwrap();
    let headers = headers.iter().filter(|path| path.extension() == Some("h".as_ref()));
    let texts: Vec<_> = headers.chain([&path]).map(|path| fs::read(path).unwrap()).collect();
    let stem = path.file_stem().unwrap().to_str().unwrap();
    cached(stem, (&compiler, &path, texts, flags), |program| {
        let mut compiler = Command::new(&compiler);
        compiler.current_dir(program.parent().unwrap());
        succeed(compiler.args(["-g", "-pthread", "-o"]).arg(program).arg(&path).args(flags));
    })
}

/// A job that is about to be run.
pub struct Launch {
    mpi: Mpi,
    ranks: u32,
    command: Vec<OsString>,
    environment: Vec<(String, OsString)>,
    library: Option<PathBuf>,
    time_limit: Duration,
    stop_at: Option<String>,
    is_watched: bool,
}

impl Launch {
    /// A file of `tests/programs`, which is compiled if need be, on 2 ranks.
    pub fn new(mpi: Mpi, name: &str) -> Self {
        Self::of_program(mpi, compile(mpi, name, &[]))
    }

    /// Any executable, on 2 ranks.
    pub fn of_program(mpi: Mpi, program: impl AsRef<OsStr>) -> Self {
        Self {
            mpi,
            ranks: 2,
            command: vec![program.as_ref().into()],
            environment: Vec::new(),
            library: None,
            time_limit: Duration::from_secs(180),
            stop_at: None,
            is_watched: true,
        }
    }

    pub fn ranks(mut self, ranks: u32) -> Self {
        self.ranks = ranks;
        self
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.push(argument.as_ref().into());
        self
    }

    /// Sets an environment variable in the ranks.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name.into(), value.as_ref().into()));
        self
    }

    /// Preloads this library instead of [`library`].
    pub fn library(mut self, library: PathBuf) -> Self {
        self.library = Some(library);
        self
    }

    /// Stops the job after this time, as `--timeout` does.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Stops the job once it has printed `text`, which unlike a time limit does not depend on load.
    pub fn stop_at(mut self, text: &str) -> Self {
        self.stop_at = Some(text.into());
        self
    }

    /// Lets the job run on after a deadlock or a failure, with no reader.
    pub fn unwatched(mut self) -> Self {
        self.is_watched = false;
        self
    }

    /// The launcher's command, for a test that runs the job itself.
    pub fn command(&self, record: &Path) -> Command {
        let library = self.library.clone().unwrap_or_else(|| library(self.mpi));
        let mut command = Command::new("env");
        if self.mpi != Mpi::None {
            command = Command::new(self.mpi.command("mpiexec"));
            command.args(["-n", &self.ranks.to_string(), "env"]);
        }
        let ours = preload::environment(&library, record);
        let theirs = self.environment.iter().map(|(name, value)| (name.as_str(), value.clone()));
        for (name, value) in ours.into_iter().chain(theirs) {
            command.arg([name.as_ref(), value.as_os_str()].join("=".as_ref()));
        }
        command.args(&self.command).stdin(Stdio::null()).envs([
            ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
            ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
            ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
            ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
            ("OMPI_MCA_hwloc_base_binding_policy", "none"),
            ("OMPI_MCA_mpi_yield_when_idle", "1"),
            ("OMPI_MCA_odls_base_sigkill_timeout", "0"),
            ("OMPI_MCA_pml", "ob1"),
            ("OMPI_MCA_btl", "self,vader"),
            ("OMPI_MCA_oob_tcp_if_include", "lo"),
            ("UCX_TLS", "self,sm"),
        ]);
        command
    }

    /// Runs the job as `debug` does, and judges its record.
    pub fn run(self) -> Run {
        let scratch = tempfile::tempdir().unwrap();
        let (record, log) = (scratch.path().join("record"), scratch.path().join("output"));
        fs::create_dir(&record).unwrap();
        let output = File::create(&log).unwrap();
        let mut command = self.command(&record);
        // Open MPI's jobs race to make and remove a session folder that they share.
        command.current_dir(scratch.path()).env("TMPDIR", scratch.path());
        command.stdout(output.try_clone().unwrap()).stderr(output);
        let read_output = || String::from_utf8_lossy(&fs::read(&log).unwrap()).into_owned();

        let mut watch = self.is_watched.then(|| Watch::new(&record));
        let mut launcher = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let deadline = Instant::now() + self.time_limit;
        let ending = loop {
            if let Some(status) = launcher.try_wait().unwrap() {
                break Ending::Exited { succeeded: status.success() };
            }
            if let Some(ending) = watch.as_mut().and_then(|watch| watch.poll()) {
                break ending;
            }
            let has_printed = |text: &String| read_output().contains(text);
            if Instant::now() > deadline || self.stop_at.as_ref().is_some_and(has_printed) {
                break Ending::Stopped;
            }
            thread::sleep(Duration::from_millis(20));
        };
        if !matches!(ending, Ending::Exited { .. }) {
            if let Some(watch) = &mut watch {
                watch.capture_positions();
            }
            end(&mut launcher);
        }
        let status = launcher.wait().unwrap();
        let job = Job::read(&record).unwrap();
        let report = trace::judge(&job, ending, &Symbols::default());
        Run { ending, status, output: read_output(), job, report, record, _scratch: scratch }
    }
}

/// Kills a launcher that has not been waited for, and all the processes below it.
pub fn end(launcher: &mut Child) {
    let mut family = vec![launcher.id().to_string()];
    let mut next = 0;
    while let Some(parent) = family.get(next).cloned() {
        for task in files::entries(format!("/proc/{parent}/task").as_ref()).unwrap_or_default() {
            let children = fs::read_to_string(task.join("children")).unwrap_or_default();
            family.extend(children.split_whitespace().map(String::from));
        }
        next += 1;
    }
    let signal = |pid: &String, signal| {
        // SAFETY: kill takes no pointer.
        unsafe { libc::kill(pid.parse().unwrap(), signal) };
    };
    family[1..].iter().for_each(|pid| signal(pid, libc::SIGKILL));
    // The launcher gets a moment to remove its shared memory.
    signal(&family[0], libc::SIGTERM);
    let deadline = Instant::now() + Duration::from_secs(5);
    while launcher.try_wait().unwrap().is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(10));
    }
    launcher.kill().unwrap();
}

/// A job that has ended.
pub struct Run {
    pub ending: Ending,
    /// The launcher's exit status.
    pub status: ExitStatus,
    /// Standard output and standard error together.
    pub output: String,
    pub job: Job,
    pub report: Report,
    /// The record's folder, which is removed with this value.
    pub record: PathBuf,
    _scratch: TempDir,
}

/// What a failed assertion should show.
impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}, {}\n{:#?}\n{}", self.ending, self.status, self.report, self.output)
    }
}
