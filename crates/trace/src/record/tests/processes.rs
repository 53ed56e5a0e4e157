//! A process's stacks, its children, and the ways in which it ends.

use bytemuck::Zeroable;

use super::*;
use crate::{
    Ending, judge,
    record::{clocks, format::Header, ranks},
};

#[test]
fn calls_that_differ_only_in_an_outer_frame_have_different_stacks() {
    for optimisation in [&[][..], &["-O2"]] {
        let program = support::compile(Mpi::Default, PROGRAM, optimisation);
        let run = Launch::of_program(Mpi::Default, program).ranks(1).arg("two-callers").run();
        let (process, symbols) = (&run.job.processes[0], Symbols::default());
        assert_eq!(sends(process).count(), 120);
        for (call, send) in sends(process) {
            let frames = symbols.frames(process, call.stack);
            let caller = if send.buffer.count == 1 { "often" } else { "seldom" };
            let lines = [frames[0].location.line, frames[1].location.line];
            assert_eq!(lines, [line("send"), line(caller)]);
        }
    }
}

#[test]
fn a_rank_s_children_leave_its_record_alone_and_make_none() {
    let run = launch("children").run();
    let [process] = &run.job.processes[..] else { panic!("{:?}", run.job) };
    assert_eq!(sends(process).count(), 3, "{run}");
    assert_eq!((process.exit_status, &process.incidents[..]), (Some(0), &[][..]));
}

#[test]
fn an_exit_before_mpi_finalize_has_its_status_and_its_line() {
    for (case, status) in [("exit", 3), ("_exit", 4)] {
        let run = launch(case).run();
        let process = &run.job.processes[0];
        let IncidentKind::Exit { stack } = process.incidents[0].kind else { panic!("{run}") };
        assert_eq!((process.exit_status, line_at(process, stack)), (Some(status), line(case)));
        assert_eq!(run.status.code(), Some(status));
    }
}

#[test]
fn a_late_mpi_finalize_and_pthread_exit_in_main_end_as_they_would_have() {
    for case in ["finalize-at-exit", "pthread-exit"] {
        let run = launch(case).run();
        let process = &run.job.processes[0];
        assert!(run.status.success() && process.incidents.is_empty(), "{run}");
        assert_eq!((process.phase, process.exit_status), (Phase::Finalized, Some(0)));
    }
}

#[test]
fn recording_goes_on_after_an_error_handler_has_jumped_out_of_a_call() {
    let run = launch("longjmp").run();
    let process = &run.job.processes[0];
    assert!(
        sends(process).any(|(call, send)| send.buffer.count == 1 && call.end.is_some()),
        "{run}"
    );
    assert!(process.current.is_empty() && process.phase == Phase::Finalized, "{run}");
}

#[test]
fn a_crash_keeps_its_line_where_the_stack_cannot_be_unwound() {
    let cases =
        [("smashed", "smashed"), ("null call", "bad pointer"), ("wild call", "bad pointer")];
    for (case, marker) in cases {
        let run = launch(case).run();
        let finding = run.report.findings.first().unwrap_or_else(|| panic!("{run}"));
        assert_eq!(finding.cause, causes::Cause::RankCrashed, "{run}");
        assert_eq!(finding.sites[0].location.line, line(marker), "{run}");
    }
}

#[test]
fn a_killed_rank_is_said_to_be_so_with_its_last_call() {
    let run = launch("killed").run();
    let place = format!("after MPI_Barrier (recorder.c:{})", line("before the kill").unwrap());
    let notes = run.report.notes.concat();
    assert!(notes.contains("killed from outside") && notes.contains(&place), "{run}");
    assert!(run.report.findings.is_empty(), "{run}");
}

#[test]
fn a_missing_rank_and_a_second_job_are_noted_and_give_no_finding() {
    let (first, second) = (launch("two-callers").ranks(2).run(), launch("two-callers").run());
    let pid = format!("-{}-", first.job.processes[1].pid);
    for path in crate::record::record_files(&first.record).unwrap() {
        if files::name_of(&path).contains(&pid) {
            fs::rename(&crate::record::record_files(&second.record).unwrap()[0], path).unwrap();
        }
    }
    let job = Job::read(&first.record).unwrap();
    let report = judge(&job, Ending::Exited { succeeded: true }, &Symbols::default());
    assert!(report.findings.is_empty() && job.processes.len() == 1, "{report:?}");
    assert!(report.notes[0].starts_with("There is no record of rank 1"), "{report:?}");
    assert!(report.notes[1].starts_with("Another MPI job"), "{report:?}");
}

#[test]
fn a_rank_that_mpi_gave_wins_over_the_launcher_s_number() {
    let header =
        |rank, world_size, started| Header { rank, world_size, started, ..Header::zeroed() };
    let world =
        ranks::assign(&[header(1, 0, 1), header(1, 2, 2), header(0, 0, 3), header(5, 0, 4)]);
    let members: Vec<_> = world.members.iter().map(|member| (member.index, member.rank)).collect();
    assert_eq!(members, [(2, Some(0)), (1, Some(1)), (0, None), (3, None)]);
}

#[test]
fn each_node_gets_one_offset_and_that_of_rank_0_none() {
    let header = |rank, clock_id, measured: Option<i64>, wall_clock_offset| Header {
        rank,
        clock_id,
        has_clock_offset: measured.is_some().into(),
        clock_offset: measured.unwrap_or_default(),
        wall_clock_offset,
        ..Header::zeroed()
    };
    let headers = [
        header(0, 10, None, 1000),
        header(1, 10, Some(3), 1001),
        header(2, 20, None, 400),
        header(3, 20, Some(-500), 400),
        header(4, 20, Some(-507), 400),
        header(5, 30, None, 1700),
    ];
    assert_eq!(clocks::offsets(headers.iter()), [0, 0, -500, -500, -500, 700]);
}
