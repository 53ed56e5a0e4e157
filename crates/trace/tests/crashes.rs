//! A real rank that a signal ends is named with its line, and one that recovers is left alone.

mod support;

use causes::Cause;
use support::{Launch, Mpi, Run, compile, line_of};
use trace::Finding;

const PROGRAM: &str = "crashes.c";

fn run(how: &str) -> Run {
    Launch::new(Mpi::Default, PROGRAM).ranks(3).arg(how).run()
}

/// The run's only finding, which is a crash at the marked line.
fn crash<'a>(run: &'a Run, marker: &str) -> &'a Finding {
    let [finding] = run.report.findings.as_slice() else { panic!("{run}") };
    assert_eq!(finding.cause, Cause::RankCrashed, "{run}");
    assert_eq!(finding.sites[0].location.line, Some(line_of(PROGRAM, marker)), "{run}");
    finding
}

#[test]
fn a_null_pointer_is_named_with_its_rank_line_signal_and_stack() {
    let run = run("null");
    let (finding, line) = (crash(&run, "null"), line_of(PROGRAM, "null"));
    let meaning = "with signal 11, SIGSEGV: it dereferenced a null pointer, at address 0x0";
    assert_eq!(finding.message, format!("rank 1 crashed at crashes.c:{line} {meaning}"));
    let functions = finding.details[1..].iter().map(|line| line.split_whitespace().next().unwrap());
    assert_eq!(functions.collect::<Vec<_>>(), ["store", "crash", "main"], "{run}");
}

#[test]
fn a_crash_in_a_library_points_at_the_line_that_called_it() {
    crash(&run("in-libc"), "in-libc");
    assert!(crash(&run("assert"), "assert").fix.contains("assertion"));
    assert_eq!(crash(&run("in-mpi"), "in-mpi").sites[0].call, "MPI_Send");
}

#[test]
fn an_endless_recursion_is_a_stack_overflow_in_a_few_lines() {
    let run = run("recursion");
    let finding = crash(&run, "recursion");
    assert!(finding.message.contains("its stack overflowed") && finding.details.len() < 4, "{run}");
}

#[test]
fn the_programs_own_handler_runs_first_and_may_recover() {
    let gave_up = run("own-handler");
    crash(&gave_up, "null");
    let recovered = run("recovers");
    assert!(recovered.status.success() && recovered.report.findings.is_empty(), "{recovered}");
}

#[test]
fn an_abort_is_recorded_though_a_library_has_removed_the_handler() {
    crash(&run("handler-removed"), "handler-removed");
}

#[test]
fn a_crash_before_mpi_starts_is_found_too() {
    crash(&run("before-init"), "null");
}

#[test]
fn with_no_reader_the_process_dies_of_its_signal_as_it_would_have() {
    let run = Launch::new(Mpi::Default, PROGRAM).arg("own-handler").unwatched().run();
    assert!(!run.status.success() && run.output.contains("own handler ran"), "{run}");
    crash(&run, "null");
}

#[test]
fn with_no_debug_information_the_function_is_named() {
    let program = compile(Mpi::Default, PROGRAM, &["-g0"]);
    let run = Launch::of_program(Mpi::Default, program).arg("null").run();
    assert!(run.report.findings[0].message.starts_with("rank 1 crashed in store with "), "{run}");
    assert!(run.report.notes.iter().any(|note| note.contains("-g")), "{run}");
}
