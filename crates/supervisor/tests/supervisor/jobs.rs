//! Output, time limits and clean-up, with the test as the caller.

use std::{
    fs, io,
    ops::ControlFlow,
    os::unix::process::ExitStatusExt,
    process::{Command, ExitStatus},
    thread,
    time::Duration,
};

use supervisor::{Captured, Ending, Job, Observer, Processes, Stream, output_within};

use crate::support::{ESCAPE, Folder, MINUTE, all_gone, all_running, wait_until};

fn success() -> Ending {
    Ending::Exited(ExitStatus::default())
}

/// Reports the job as queued until it prints `ready`, so that no test depends on a quick start.
#[derive(Default)]
struct QueuedUntilReady {
    output: Captured,
    /// What a job of its own printed in `before_stop`.
    nested_output: Vec<u8>,
    nested: Option<Command>,
}

impl Observer for QueuedUntilReady {
    fn output(&mut self, stream: Stream, bytes: &[u8]) -> ControlFlow<()> {
        self.output.output(stream, bytes)
    }

    fn is_queued(&self) -> bool {
        !self.output.stdout.starts_with(b"ready")
    }

    fn before_stop(&mut self) {
        if let Some(command) = &mut self.nested {
            self.nested_output.extend(output_within(command, MINUTE).unwrap().stdout);
        }
    }
}

fn time_out(job: Job, observer: &mut QueuedUntilReady) {
    let job = job.time_limit(Some(Duration::from_millis(50)));
    assert_eq!(job.run(observer).unwrap(), Ending::TimedOut);
}

#[test]
fn every_byte_and_the_exit_status_come_back() {
    let script = r"head -c 3000000 /dev/zero; printf '\377no newline' >&2; exit 3";
    let output = output_within(&mut Folder::new().shell(script), MINUTE).unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert_eq!(output.stdout.len(), 3_000_000);
    assert_eq!(output.stderr, b"\xffno newline");
}

#[test]
fn a_command_that_dies_of_a_signal_reports_it() {
    let output = output_within(&mut Folder::new().shell("kill -USR1 $$"), MINUTE).unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGUSR1));
}

#[test]
fn a_missing_program_is_an_error() {
    let error = output_within(&mut Command::new("/no/such/program"), MINUTE).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::NotFound);
}

#[test]
fn a_command_can_be_run_again() {
    let mut command = Command::new("echo");
    for _ in 0..2 {
        assert_eq!(output_within(&mut command, Duration::MAX).unwrap().stdout, b"\n");
    }
    assert_eq!(command.output().unwrap().stdout, b"\n");
}

#[test]
fn a_tool_that_never_answers_times_out_even_with_its_pipes_closed() {
    for script in ["sleep 600", "exec sleep 600 >&- 2>&-"] {
        let error = output_within(&mut Folder::new().shell(script), Duration::from_millis(50));
        assert_eq!(error.unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}

#[test]
fn endless_output_is_cut_off() {
    let output = output_within(Command::new("head").args(["-c200M", "/dev/zero"]), MINUTE).unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGPIPE));
    assert!(output.stdout.len() <= 64 << 20);
}

#[test]
fn input_is_fed_while_output_is_read_and_need_not_be_read() {
    let input = vec![b'x'; 1 << 20];
    for (program, expected) in [("cat", &input[..]), ("true", &[])] {
        let mut output = Captured::default();
        let ending = Job::new(Command::new(program)).input(input.clone()).run(&mut output);
        assert_eq!(ending.unwrap(), success());
        assert!(output.stdout == expected, "{program}");
    }
}

#[test]
fn merged_output_keeps_its_order() {
    let (folder, mut output) = (Folder::new(), Captured::default());
    let job = Job::new(folder.shell("echo 1; echo 2 >&2; echo 3")).merge_output(true);
    job.run(&mut output).unwrap();
    assert_eq!(output.stdout, b"1\n2\n3\n");
}

#[test]
fn nothing_is_left_when_the_command_exits() {
    let folder = Folder::new();
    let ending = Job::new(folder.shell(ESCAPE)).run(&mut Captured::default());
    assert_eq!(ending.unwrap(), success());
    assert!(all_gone(&folder.pids()));
}

#[test]
fn nothing_is_left_after_a_timeout_even_if_sigterm_is_ignored() {
    let folder = Folder::new();
    let command = folder.shell(&format!("trap '' TERM; {ESCAPE}; printf ready; sleep 600"));
    let job = Job::new(command).grace_period(Duration::from_millis(100));
    time_out(job, &mut QueuedUntilReady::default());
    assert!(all_gone(&folder.pids()));
}

#[test]
fn a_launcher_inside_a_script_gets_time_to_clean_up() {
    let (folder, mut observer) = (Folder::new(), QueuedUntilReady::default());
    let launcher = "trap 'sleep 0.3; echo , cleaned up; exit' TERM
        printf ready; while :; do sleep 0.05; done";
    folder.write("launcher", launcher);
    time_out(Job::new(folder.shell("sh launcher; true")).grace_period(MINUTE), &mut observer);
    assert_eq!(observer.output.stdout, b"ready, cleaned up\n");
}

#[test]
fn time_in_a_queue_does_not_count() {
    let (folder, mut observer) = (Folder::new(), QueuedUntilReady::default());
    time_out(Job::new(folder.shell("sleep 0.5; printf ready; sleep 600")), &mut observer);
    assert_eq!(observer.output.stdout, b"ready");
}

#[test]
fn before_stop_runs_once_while_the_job_is_alive_and_may_run_a_job() {
    let folder = Folder::new();
    let nested = Some(folder.shell("kill -0 $(cat pids) && echo alive"));
    let mut observer = QueuedUntilReady { nested, ..Default::default() };
    time_out(Job::new(folder.shell("echo $$ > pids; printf ready; sleep 600")), &mut observer);
    assert_eq!(observer.nested_output, b"alive\n");
}

#[test]
fn one_jobs_clean_up_spares_another_jobs_orphans() {
    let folder = Folder::new();
    let mut command = folder.shell(&format!("{ESCAPE}; until [ -e done ]; do sleep 0.01; done"));
    thread::scope(|scope| {
        scope.spawn(|| output_within(&mut command, MINUTE).unwrap());
        let pids = folder.wait_for_pids(3);
        let other = Folder::new();
        output_within(&mut other.shell(ESCAPE), MINUTE).unwrap();
        assert!(all_gone(&other.pids()));
        wait_until("the first job's processes sleep", || all_running(&pids));
        folder.write("done", "");
    });
}

#[test]
fn many_threads_each_get_their_own_output() {
    thread::scope(|scope| {
        for number in 0..8 {
            scope.spawn(move || {
                let text = number.to_string();
                for _ in 0..25 {
                    let output = output_within(Command::new("printf").arg(&text), MINUTE);
                    assert_eq!(output.unwrap().stdout, text.as_bytes());
                }
            });
        }
    });
}

#[test]
fn an_observer_sees_every_process_and_may_cancel() {
    struct CancelAtThreeSleeps;
    impl Observer for CancelAtThreeSleeps {
        fn output(&mut self, _: Stream, _: &[u8]) -> ControlFlow<()> {
            ControlFlow::Continue(())
        }

        fn should_cancel(&mut self, processes: &Processes) -> bool {
            let command_line = |id| fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
            let command_lines = processes.ids().into_iter().map(command_line);
            command_lines.filter(|line| line == b"sleep\x00600\0").count() == 3
        }
    }
    let folder = Folder::new();
    let job = Job::new(folder.shell(&format!("{ESCAPE}; wait"))).time_limit(Some(MINUTE));
    assert_eq!(job.run(&mut CancelAtThreeSleeps).unwrap(), Ending::Cancelled);
    assert!(all_gone(&folder.pids()));
}

#[test]
fn a_job_that_kills_its_reaper_is_an_error_and_is_ended() {
    let folder = Folder::new();
    let mut command = folder.shell("echo $$ > pids; kill -KILL $PPID; exec sleep 600");
    let error = output_within(&mut command, MINUTE).unwrap_err();
    assert!(error.to_string().contains("was killed"), "{error}");
    wait_until("the job is gone", || all_gone(&folder.pids()));
}
