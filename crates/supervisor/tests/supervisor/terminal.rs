//! Job control, by typing into an interactive bash on a pseudo-terminal.

use std::{
    fs::File,
    io::{Read, Write},
    os::{
        fd::{AsRawFd, FromRawFd},
        unix::{fs::OpenOptionsExt, process::CommandExt},
    },
    process::Child,
};

use crate::support::{Folder, SUPERVISE, all_gone, all_running, all_suspended, kill, wait_until};

const CTRL_C: &str = "\x03";
const CTRL_Z: &str = "\x1a";
const CTRL_BACKSLASH: &str = "\x1c";
const RANK: &str = "echo $$ >> pids; exec sleep 600";

struct Shell {
    bash: Child,
    terminal: File,
    /// The output that no call of `expect` has matched yet.
    unread: String,
}

impl Shell {
    /// In this shell, `$S` is the caller.
    fn start(folder: &Folder) -> Self {
        let mut options = File::options();
        options.read(true).write(true).custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK);
        let terminal = options.open("/dev/ptmx").unwrap();
        // SAFETY: the file is open, and TIOCGPTPEER returns a new descriptor.
        let shells_end = unsafe {
            libc::unlockpt(terminal.as_raw_fd());
            let flags = libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC;
            File::from_raw_fd(libc::ioctl(terminal.as_raw_fd(), libc::TIOCGPTPEER, flags))
        };
        let end = || shells_end.try_clone().unwrap();
        let mut command = folder.command("bash");
        command.args(["--norc", "--noediting", "-i"]).stdin(end()).stdout(end()).stderr(end());
        command.envs([("S", SUPERVISE), ("PS1", "prompt> "), ("HISTFILE", ""), ("LC_ALL", "C")]);
        // SAFETY: both calls may be made between `fork` and `exec`.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY, 0);
                Ok(())
            })
        };
        let mut shell = Self { bash: command.spawn().unwrap(), terminal, unread: String::new() };
        shell.expect("prompt> ");
        shell
    }

    fn press(&mut self, keys: &str) {
        self.terminal.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn expect(&mut self, text: &str) {
        wait_until(&format!("the terminal shows {text:?}"), || {
            let mut bytes = Vec::new();
            // This fails once nothing more can be read, and keeps what it did read.
            let _ = self.terminal.read_to_end(&mut bytes);
            let new = String::from_utf8_lossy(&bytes);
            print!("{new}");
            self.unread += &new;
            self.unread.contains(text)
        });
        self.unread.drain(..self.unread.find(text).unwrap() + text.len());
    }

    /// Ends the session as a closed window does: bash passes SIGHUP on to its jobs.
    fn hang_up(&mut self) {
        if self.bash.try_wait().unwrap().is_none() {
            kill(self.bash.id() as i32, libc::SIGHUP);
            self.bash.wait().unwrap();
        }
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        self.hang_up();
    }
}

#[test]
fn a_program_prompts_and_reads_a_line_directly_and_under_mpirun() {
    for launcher in ["", "mpirun -n 1"] {
        let folder = Folder::new();
        folder.write("ask", "printf 'name? '; read name; echo \"hello $name\"");
        let mut shell = Shell::start(&folder);
        shell.press(&format!("\"$S\" --interactive {launcher} sh ask\n"));
        shell.expect("name? ");
        shell.press("Ada\n");
        shell.expect("hello Ada\r\n");
        shell.expect("ended: exit status: 0");
    }
}

#[test]
fn a_password_prompt_works_while_the_input_is_a_pipe() {
    let folder = Folder::new();
    folder.write("ask", "printf 'password? '; read word < /dev/tty; echo \"$word and $(cat)\"");
    let mut shell = Shell::start(&folder);
    shell.press("echo data | \"$S\" --interactive sh ask\n");
    shell.expect("password? ");
    shell.press("secret\n");
    shell.expect("secret and data");
}

#[test]
fn the_job_writes_to_a_terminal_only_if_we_do() {
    let folder = Folder::new();
    folder.write("where", "if [ -t 1 ]; then echo to a terminal; else echo to a pipe; fi");
    let mut shell = Shell::start(&folder);
    shell.press("\"$S\" --interactive sh where; \"$S\" --interactive sh where | cat\n");
    // The job's terminal is raw, or there would be a second carriage return.
    shell.expect("to a terminal\r\n");
    shell.expect("to a pipe\r\n");
}

#[test]
fn the_keys_suspend_resume_and_end_the_ranks() {
    for (flag, key) in [("", CTRL_BACKSLASH), ("--interactive", CTRL_C)] {
        let folder = Folder::new();
        let mut shell = Shell::start(&folder);
        shell.press(&format!("\"$S\" {flag} mpirun -n 2 sh -c 'echo $PPID >> pids; {RANK}'\n"));
        let job = folder.wait_for_pids(4);
        shell.press(CTRL_Z);
        shell.expect("Stopped");
        // Until mpirun is suspended too, it reads the terminal and competes with bash for `fg`.
        wait_until("mpirun and the ranks are suspended", || all_suspended(&job));
        shell.press("fg\n");
        wait_until("mpirun and the ranks run", || all_running(&job));
        shell.press(key);
        shell.expect("ended: Interrupted");
        assert!(all_gone(&job));
    }
}

#[test]
fn a_job_in_the_background_runs_to_its_end() {
    let folder = Folder::new();
    let mut shell = Shell::start(&folder);
    shell.press("\"$S\" --interactive mpirun -n 2 true &\n");
    shell.expect("ended: exit status: 0");
}

#[test]
fn a_job_that_reads_in_the_background_stops_until_fg() {
    let folder = Folder::new();
    let mut shell = Shell::start(&folder);
    shell.press("set -b; \"$S\" --interactive sh -c 'read name; echo hello $name' &\n");
    shell.expect("Stopped");
    shell.press("fg\nAda\n");
    shell.expect("hello Ada\r\n");
}

#[test]
fn a_job_that_handles_sigttin_as_mpich_does_is_not_stopped() {
    let folder = Folder::new();
    let mut shell = Shell::start(&folder);
    shell.press("\"$S\" --interactive sh -c 'trap : TTIN; kill -TTIN 0' &\n");
    shell.expect("ended: exit status: 0");
}

#[test]
fn a_hang_up_ends_the_ranks() {
    let folder = Folder::new();
    let mut shell = Shell::start(&folder);
    shell.press(&format!("\"$S\" --interactive mpirun -n 2 sh -c '{RANK}'\n"));
    let ranks = folder.wait_for_pids(2);
    shell.hang_up();
    wait_until("the ranks are gone", || all_gone(&ranks));
}

#[test]
fn under_nohup_the_ranks_survive_a_hang_up() {
    let folder = Folder::new();
    folder.write("rank", "echo $$ >> pids; until [ -e done ]; do sleep 0.01; done; sleep 0.5");
    let mut shell = Shell::start(&folder);
    shell.press("nohup \"$S\" --interactive mpirun -n 2 sh rank &\n");
    folder.wait_for_pids(2);
    shell.hang_up();
    folder.write("done", "");
    wait_until("the job has ended", || folder.read("nohup.out").contains("ended"));
    assert_eq!(folder.read("nohup.out"), "ended: exit status: 0\n");
}

#[test]
fn the_echo_comes_back_after_a_job_that_turned_it_off_is_ended() {
    let folder = Folder::new();
    let mut shell = Shell::start(&folder);
    shell.press(&format!("\"$S\" --interactive sh -c 'stty -echo; {RANK}'\n"));
    folder.wait_for_pids(1);
    shell.press(CTRL_C);
    shell.expect("ended: Interrupted");
    shell.press("stty -a\n");
    shell.expect(" echo ");
}
