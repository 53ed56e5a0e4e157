//! What becomes of a job when its caller gets a signal.

use std::{
    fs::{self, File},
    io::{Read, Seek},
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::Duration,
};

use libc::{SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGUSR1};

use crate::support::{
    ESCAPE, Folder, SUPERVISE, all_gone, all_running, all_suspended, kill, wait_until,
};

const TWO_RANKS: [&str; 6] = ["mpirun", "-n", "2", "sh", "-c", "echo $$ >> pids; exec sleep 600"];
const UNTIL_DONE: &str = "echo $$ >> pids; until [ -e done ]; do sleep 0.01; done";

/// The caller, in a process group of its own, as a shell would start it.
struct Caller(Child);

impl Caller {
    fn start(command: &mut Command) -> Self {
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }

    fn signal_group(&self, signal: i32) {
        kill(-(self.0.id() as i32), signal);
    }

    /// Its exit status, and the last line that it printed.
    fn finish(&mut self) -> (ExitStatus, String) {
        wait_until("the caller has exited", || self.0.try_wait().unwrap().is_some());
        let mut output = String::new();
        self.0.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        (self.0.wait().unwrap(), output.lines().last().unwrap_or_default().into())
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn escaping_job(folder: &Folder, flags: &[&str]) -> (Caller, Vec<i32>) {
    let script = format!("{ESCAPE}; wait");
    let caller = Caller::start(folder.command(SUPERVISE).args(flags).args(["sh", "-c", &script]));
    (caller, folder.wait_for_pids(3))
}

#[test]
fn an_interrupt_ends_the_job_before_the_caller_returns() {
    for signal in [SIGINT, SIGQUIT, SIGTERM, SIGHUP] {
        let folder = Folder::new();
        let (mut caller, pids) = escaping_job(&folder, &[]);
        caller.signal_group(signal);
        assert_eq!(caller.finish().1, "ended: Interrupted", "signal {signal}");
        assert!(all_gone(&pids), "signal {signal}");
    }
}

#[test]
fn a_caller_that_dies_takes_the_job_with_it() {
    for (signal, flags) in [(SIGKILL, &[][..]), (SIGUSR1, &[]), (SIGINT, &["--uncaught"])] {
        let folder = Folder::new();
        let (mut caller, pids) = escaping_job(&folder, flags);
        caller.signal_group(signal);
        assert_eq!(caller.finish().0.signal(), Some(signal));
        wait_until("the job is gone", || all_gone(&pids));
    }
}

#[test]
fn ranks_are_suspended_and_resumed_with_the_caller_and_die_with_it() {
    let folder = Folder::new();
    let caller = Caller::start(folder.command(SUPERVISE).args(TWO_RANKS));
    let ranks = folder.wait_for_pids(2);
    for signal in [SIGTSTP, SIGSTOP] {
        caller.signal_group(signal);
        wait_until("the ranks are suspended", || all_suspended(&ranks));
        caller.signal_group(SIGCONT);
        wait_until("the ranks run", || all_running(&ranks));
    }
    caller.signal_group(SIGTSTP);
    wait_until("the ranks are suspended", || all_suspended(&ranks));
    caller.signal_group(SIGKILL);
    wait_until("the ranks are gone", || all_gone(&ranks));
}

#[test]
fn suspended_time_does_not_count_and_the_limit_still_holds() {
    let folder = Folder::new();
    let script = format!("{UNTIL_DONE}; sleep 0.2; echo > resumed; sleep 600");
    let mut caller =
        Caller::start(folder.command(SUPERVISE).args(["--limit=4", "sh", "-c", &script]));
    folder.wait_for_pids(1);
    caller.signal_group(SIGTSTP);
    thread::sleep(Duration::from_secs(5));
    folder.write("done", "");
    caller.signal_group(SIGCONT);
    assert_eq!(caller.finish().1, "ended: TimedOut");
    assert!(folder.path("resumed").exists());
}

#[test]
fn a_remote_job_is_ended_at_its_limit_though_the_caller_is_suspended() {
    let folder = Folder::new();
    let script = "echo $$ >> pids; exec sleep 600";
    let mut caller = Caller::start(folder.command(SUPERVISE).args([
        "--remote",
        "--limit=3",
        "sh",
        "-c",
        script,
    ]));
    let pids = folder.wait_for_pids(1);
    caller.signal_group(SIGSTOP);
    assert_eq!(caller.finish().1, "ended: TimedOut");
    assert!(all_gone(&pids));
}

#[test]
fn ignored_signals_stay_ignored() {
    let folder = Folder::new();
    // `nohup` ignores SIGHUP, and a script's `&` ignores the other two.
    let script = format!("trap '' INT QUIT; exec nohup \"$0\" mpirun -n 2 sh -c '{UNTIL_DONE}'");
    let mut caller = Caller::start(folder.shell(&script).arg(SUPERVISE));
    folder.wait_for_pids(2);
    for signal in [SIGHUP, SIGINT, SIGQUIT] {
        caller.signal_group(signal);
    }
    folder.write("done", "");
    assert_eq!(caller.finish().1, "ended: exit status: 0");
}

#[test]
fn a_second_interrupt_ends_a_caller_whose_output_is_not_read() {
    let folder = Folder::new();
    // The caller cannot pass all of this on, but the job can write it: each pipe holds 64 KiB.
    let script = "head -c 100000 /dev/zero; echo $$ >> pids; exec sleep 600";
    let mut caller = Caller::start(folder.command(SUPERVISE).args(["sh", "-c", script]));
    let pids = folder.wait_for_pids(1);
    wait_until("SIGTERM has killed the caller", || {
        caller.signal_group(SIGTERM);
        caller.0.try_wait().unwrap().is_some()
    });
    wait_until("the job is gone", || all_gone(&pids));
}

#[test]
fn after_a_job_no_interrupt_is_caught() {
    let folder = Folder::new();
    // With its standard output full, the caller blocks as it prints how the job ended.
    let (_reader, writer) = std::io::pipe().unwrap();
    let fill = folder.shell("timeout 1 cat /dev/zero").stdout(writer.try_clone().unwrap()).status();
    assert_eq!(fill.unwrap().code(), Some(124));
    let mut command = folder.command(SUPERVISE);
    let child = command.args(["sh", "-c", "echo $$ >> pids"]).stdout(writer).spawn();
    let caller = Caller(child.unwrap());
    folder.wait_for_pids(1);
    wait_until("SIGTERM has its default action", || {
        let status = fs::read_to_string(format!("/proc/{}/status", caller.0.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:\t")).unwrap();
        u64::from_str_radix(caught, 16).unwrap() & (1 << (SIGTERM - 1)) == 0
    });
}

#[test]
fn only_an_interactive_job_gets_our_input_and_leaves_what_it_does_not_read() {
    let folder = Folder::new();
    folder.write("input", "first\nsecond\n");
    for (flags, expected, position) in [(&["--interactive"][..], "[first]", 6), (&[], "[]", 0)] {
        let mut input = File::open(folder.path("input")).unwrap();
        let mut command = folder.command(SUPERVISE);
        command.args(flags).args(["bash", "-c", "read line; echo \"[$line]\""]);
        let output = command.stdin(input.try_clone().unwrap()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).lines().next(), Some(expected));
        assert_eq!(input.stream_position().unwrap(), position);
    }
}
