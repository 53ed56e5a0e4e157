//! The caller's side of a job: passes its output on, and decides when it must end.

use std::{
    fs::File,
    io::{self, IsTerminal, Read, Write},
    net::Shutdown,
    os::{
        fd::{AsFd, OwnedFd},
        unix::net::UnixStream,
    },
    process::{self, Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::{
    Ending, Observer, Processes, Stream,
    clock::Clock,
    job::Options,
    reaper::{self, KILL_TIMEOUT, Setup},
    report::Report,
    signals::{self, Interrupts},
    sys,
    terminal::{self, InputRelay, Terminal},
};

const TICK: Duration = Duration::from_millis(50);
/// How long a job that got the terminal's Ctrl-C itself may take to end, before it gets SIGTERM too.
/// Open MPI takes a second signal as an order to skip its clean-up, but `srun` waits for one.
const CTRL_C_TIME: Duration = Duration::from_secs(3);
/// Output that has paused for this long is taken to be complete.
const OUTPUT_PAUSE: Duration = Duration::from_millis(100);
/// Enough reads to empty a full pipe or pseudo-terminal.
const MAX_FINAL_READS: usize = 256;

pub(crate) fn run(
    command: &mut Command,
    options: Options,
    observer: &mut dyn Observer,
) -> io::Result<Ending> {
    let interrupts = options.catch_signals.then(Interrupts::catch);
    let shares_terminal = options.interactive && !options.keep_terminal;
    let terminal = if shares_terminal { Terminal::to_share() } else { None };
    let Options { grace_period, drain_time, .. } = options;
    let mut job = Running::start(command, options, terminal.is_some())?;

    let ending = job.watch(observer, interrupts.as_ref());
    if !matches!(ending, Ok(Ending::Exited(_))) {
        observer.before_stop();
        job.drain(observer, drain_time);
        observer.before_signal();
    }
    if terminal.is_some() && matches!(ending, Ok(Ending::Interrupted)) && signals::was_ctrl_c() {
        job.wait_for_reaper(observer, CTRL_C_TIME);
    }
    job.end(observer, grace_period);

    let exited_by_itself = matches!(ending, Ok(Ending::Exited(status)) if status.code().is_some());
    if let Some(terminal) = terminal.filter(|_| !exited_by_itself) {
        terminal.restore();
    }
    // An interrupt during the clean-up must reach the caller too.
    if interrupts.is_some_and(Interrupts::finish) { Ok(Ending::Interrupted) } else { ending }
}

struct Running {
    reaper: Child,
    /// `None` once the reaper has exited.
    socket: Option<UnixStream>,
    /// Standard output and standard error, each until it ends.
    pipes: [Option<File>; 2],
    clock: Clock,
    status: Option<ExitStatus>,
    _input_relay: Option<InputRelay>,
}

impl Running {
    fn start(command: &mut Command, options: Options, share_group: bool) -> io::Result<Self> {
        let Options { input, interactive, grace_period, merge_output, .. } = options;
        let relays_input = interactive && options.keep_terminal && io::stdin().is_terminal();
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).stdin(match input {
            Some(_) => Stdio::piped(),
            None if relays_input => Stdio::piped(),
            None if interactive => Stdio::inherit(),
            None => Stdio::null(),
        });
        let mut pty = None;
        // Where no pseudo-terminal is to be had, a pipe only delays the output.
        if interactive
            && io::stdout().is_terminal()
            && let Ok((our_end, jobs_end)) = terminal::open_pty()
        {
            command.stdout(jobs_end);
            pty = Some(our_end);
        }

        // The clock starts first, because we may be suspended as soon as the job runs.
        let clock = Clock::start(options.time_limit, options.remote);
        let setup = Setup { caller: process::id(), grace_period, merge_output, share_group };
        let (mut reaper, socket) = reaper::spawn(command, setup)?;
        let stdout = pty.or(reaper.stdout.take().map(|pipe| OwnedFd::from(pipe).into()));
        let stderr = reaper.stderr.take().map(|pipe| OwnedFd::from(pipe).into());
        let _input_relay = match (reaper.stdin.take(), input) {
            (Some(mut pipe), Some(bytes)) => {
                // The job need not read it all: the write fails when the job is gone.
                thread::Builder::new().spawn(move || pipe.write_all(&bytes))?;
                None
            }
            (pipe, _) => pipe.map(InputRelay::start).transpose()?,
        };
        let pipes = [stdout, stderr];
        Ok(Self { reaper, socket: Some(socket), pipes, clock, status: None, _input_relay })
    }

    /// Returns when the command has ended, or has to be ended.
    fn watch(
        &mut self,
        observer: &mut dyn Observer,
        interrupts: Option<&Interrupts>,
    ) -> io::Result<Ending> {
        let processes = Processes { reaper: self.reaper.id() as libc::pid_t };
        loop {
            // The time is taken first, so that any pause before it is among the reports read next.
            let now = Instant::now();
            self.receive(observer, TICK);
            if observer.is_queued() {
                self.clock.reset();
            }
            if interrupts.is_some_and(Interrupts::arrived) {
                return Ok(Ending::Interrupted);
            } else if let Some(status) = self.status {
                return Ok(Ending::Exited(status));
            } else if self.socket.is_none() {
                return Err(io::Error::other("the process that supervised the job was killed"));
            } else if observer.should_cancel(&processes) {
                return Ok(Ending::Cancelled);
            } else if self.clock.has_expired(now) {
                return Ok(Ending::TimedOut);
            }
        }
    }

    /// Has the reaper end what is left of the job, and passes on the last of its output.
    fn end(mut self, observer: &mut dyn Observer, grace_period: Duration) {
        if let Some(socket) = &self.socket {
            let _ = socket.shutdown(Shutdown::Write);
        }
        // The job may have suspended its parent.
        sys::kill(self.reaper.id() as libc::pid_t, libc::SIGCONT);
        self.wait_for_reaper(observer, grace_period.saturating_add(KILL_TIMEOUT * 2));
        if self.socket.take().is_some() {
            let _ = self.reaper.kill();
        }
        let _ = self.reaper.wait();
        // A process that could not be killed keeps its pipes open, so do not wait for their end.
        for _ in 0..MAX_FINAL_READS {
            if !self.receive(observer, Duration::ZERO) {
                break;
            }
        }
    }

    fn drain(&mut self, observer: &mut dyn Observer, limit: Duration) {
        let start = Instant::now();
        while start.elapsed() < limit && self.receive(observer, OUTPUT_PAUSE) {}
    }

    fn wait_for_reaper(&mut self, observer: &mut dyn Observer, timeout: Duration) {
        let start = Instant::now();
        while self.socket.is_some() && start.elapsed() < timeout {
            self.receive(observer, TICK);
        }
    }

    /// Waits for output or reports, and handles them. Says whether there were any.
    fn receive(&mut self, observer: &mut dyn Observer, timeout: Duration) -> bool {
        let [stdout, stderr] = self.pipes.each_ref().map(|pipe| pipe.as_ref().map(File::as_fd));
        let socket = self.socket.as_ref().map(UnixStream::as_fd);
        let ready = sys::wait_readable([stdout, stderr, socket], timeout);
        for (index, stream) in [Stream::Stdout, Stream::Stderr].into_iter().enumerate() {
            if ready[index] {
                pass_on(&mut self.pipes[index], stream, observer);
            }
        }
        self.read_reports();
        ready.contains(&true)
    }

    fn read_reports(&mut self) {
        while let Some(socket) = &self.socket
            && sys::wait_readable([Some(socket.as_fd())], Duration::ZERO) == [true]
        {
            match Report::receive(socket) {
                Some(Report::Suspended) => self.clock.suspend(),
                Some(Report::Resumed(pause)) => self.clock.resume(pause),
                Some(Report::Exited(status)) => self.status = Some(status),
                None => self.socket = None,
            }
        }
    }
}

/// Reads once from a pipe that is ready. Closes it at its end, or if the observer wants no more.
fn pass_on(pipe: &mut Option<File>, stream: Stream, observer: &mut dyn Observer) {
    let Some(file) = pipe else { return };
    let mut buffer = [0; 64 << 10];
    let stays_open = match file.read(&mut buffer) {
        Ok(0) => false,
        Ok(length) => observer.output(stream, &buffer[..length]).is_continue(),
        Err(error) => error.kind() == io::ErrorKind::Interrupted,
    };
    if !stays_open {
        *pipe = None;
    }
}
