//! No signal lets a rank or a probe outlive the command, and `nohup` protects a run.

mod support;

use std::{
    fs::{self, File},
    io::Write,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use support::*;
use tempfile::TempDir;

/// Each rank records its process id, and then waits until the file `done` exists.
const WAITING_RANKS: &str = r#"
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  FILE *pids = fopen("pids", "a");
  fprintf(pids, "%d\n", getpid());
  fclose(pids);
  while (access("done", F_OK) != 0) usleep(10000);
  puts("finished");
  return MPI_Finalize();
}
"#;

/// It never flushes, so the prompt appears in time only if its standard output is a terminal.
const PROMPT: &str = r#"
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int cells = 0;
  puts("How many cells?");
  if (scanf("%d", &cells) == 1) printf("using %d cells\n", cells);
  return MPI_Finalize();
}
"#;

/// A stand-in for `nvidia-smi` on a wedged GPU. One child is in a session of its own.
const HANGING_TOOL: &str = "#!/bin/sh
sleep 600 & first=$!
setsid sleep 600 &
printf '%s\\n' $$ $first $! >> pids
wait
";

/// A user's folder, with no course around it.
struct Folder(TempDir);

impl Folder {
    /// A folder with this source compiled as `./program`.
    fn with_program(source: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.path("program.c"), source).unwrap();
        folder.command("mpicc program.c -o program").ends(0);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// A shell command that starts with no signal ignored. `$BOOTCAMP` is the command under test.
    fn command(&self, line: &str) -> Command {
        let mut shell = command("env");
        shell.args(["--default-signal", "sh", "-c", &format!("exec {line}")]);
        shell.current_dir(&self.0).env("BOOTCAMP", BOOTCAMP).stdin(Stdio::null());
        shell.env("BOOTCAMP_CONFIG", self.path("config.toml"));
        fs::write(self.path("config.toml"), "site = 'none'").unwrap();
        shell
    }

    /// Starts a command as a shell does, in a process group of its own. Its output goes to `log`.
    fn start(&self, command: &mut Command) -> Started {
        let log = File::create(self.path("log")).unwrap();
        command.process_group(0).stdout(log.try_clone().unwrap()).stderr(log);
        Started(command.spawn().unwrap())
    }

    /// Runs two waiting ranks, with `wrapper` before the command.
    fn start_ranks(&self, wrapper: &str) -> Started {
        let _ = fs::remove_file(self.path("pids"));
        let line = format!(r#"{wrapper} "$BOOTCAMP" run ./program -n 2 --launcher local"#);
        let run = self.start(&mut self.command(&line));
        self.wait_until("both ranks run", || self.states().len() == 2);
        run
    }

    /// The state letter in `/proc` of each recorded process. One that is gone has `X`.
    fn states(&self) -> Vec<char> {
        let state = |pid: &str| {
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
            // Where nothing collects orphans, one stays as a zombie.
            stat.rsplit_once(") ")?.1.chars().next().filter(|&state| state != 'Z')
        };
        self.read("pids").lines().map(|pid| state(pid).unwrap_or('X')).collect()
    }

    fn all_gone(&self) -> bool {
        let states = self.states();
        !states.is_empty() && states.iter().all(|&state| state == 'X')
    }

    #[track_caller]
    fn wait_until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !holds() {
            assert!(Instant::now() < deadline, "never saw that {what}:\n{}", self.read("log"));
            thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn wait_for(&self, started: &mut Started) -> ExitStatus {
        self.wait_until("the command has ended", || started.0.try_wait().unwrap().is_some());
        started.0.wait().unwrap()
    }
}

/// A running command, which is killed if its test fails.
struct Started(Child);

impl Started {
    /// Signals its whole process group, as a terminal or `kill %1` does.
    fn signal(&self, name: &str) {
        command("bash").args(["-c", &format!("kill -{name} -- -{}", self.0.id())]).ends(0);
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn ctrl_backslash_and_sigkill_end_the_ranks() {
    let folder = Folder::with_program(WAITING_RANKS);
    let mut run = folder.start_ranks("");
    run.signal("QUIT");
    assert_eq!(folder.wait_for(&mut run).code(), Some(1), "{}", folder.read("log"));
    assert!(folder.all_gone());

    folder.start_ranks("").signal("KILL");
    folder.wait_until("the ranks are gone", || folder.all_gone());
}

#[test]
fn ctrl_z_suspends_the_ranks_until_fg() {
    let folder = Folder::with_program(WAITING_RANKS);
    let mut run = folder.start_ranks("");
    run.signal("TSTP");
    folder.wait_until("both ranks are suspended", || folder.states() == ['T', 'T']);
    fs::write(folder.path("done"), "").unwrap();
    run.signal("CONT");
    assert!(folder.wait_for(&mut run).success(), "{}", folder.read("log"));
    assert_eq!(folder.read("log").matches("finished\n").count(), 2);
}

#[test]
fn nohup_protects_a_run() {
    let folder = Folder::with_program(WAITING_RANKS);
    let mut run = folder.start_ranks("nohup");
    run.signal("HUP");
    fs::write(folder.path("done"), "").unwrap();
    assert!(folder.wait_for(&mut run).success(), "{}", folder.read("log"));
    assert_eq!(folder.read("log").matches("finished\n").count(), 2);
}

#[test]
fn a_program_prompts_and_reads_on_a_terminal() {
    let folder = Folder::with_program(PROMPT);
    // `script` gives the command a terminal, and types what it reads from its own input.
    let line = r#"script -qec '"$BOOTCAMP" run ./program -n 1 --launcher local' /dev/null"#;
    let mut run = folder.start(folder.command(line).stdin(Stdio::piped()));
    folder.wait_until("it prompts", || folder.read("log").contains("How many cells?"));
    run.0.stdin.as_ref().unwrap().write_all(b"64\n").unwrap();
    assert!(folder.wait_for(&mut run).success(), "{}", folder.read("log"));
    assert!(folder.read("log").contains("using 64 cells"), "{}", folder.read("log"));
}

#[test]
fn the_children_of_a_hanging_probe_do_not_outlive_doctor() {
    let folder = Folder(TempDir::new().unwrap());
    fs::write(folder.path("nvidia-smi"), HANGING_TOOL).unwrap();
    fs::set_permissions(folder.path("nvidia-smi"), fs::Permissions::from_mode(0o755)).unwrap();
    let start_doctor = |timeout: u32| {
        let line = format!(r#"env PATH="$PWD:$PATH" "$BOOTCAMP" doctor --timeout {timeout}"#);
        folder.start(&mut folder.command(&line))
    };

    folder.wait_for(&mut start_doctor(2));
    assert!(folder.all_gone(), "{:?}\n{}", folder.states(), folder.read("log"));

    for signal in ["INT", "KILL"] {
        fs::remove_file(folder.path("pids")).unwrap();
        let mut doctor = start_doctor(600);
        folder.wait_until("the tool hangs", || !folder.states().is_empty());
        doctor.signal(signal);
        assert_eq!(folder.wait_for(&mut doctor).code(), None);
        folder.wait_until("its children are gone", || folder.all_gone());
    }
}
