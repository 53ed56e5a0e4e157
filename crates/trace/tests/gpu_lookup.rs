//! The wrappers that a program gets from `dlsym` and `cuGetProcAddress`, with a library that plays
//! the vendors' own.

mod support;

use support::{Launch, Mpi, Run, compile};
use trace::Ending;

fn run(case: &str) -> Run {
    // As in the driver, its functions' addresses are its own, and not those of a preloaded library.
    let library = compile(Mpi::None, "fake_gpu.c", &["-shared", "-fPIC", "-Wl,-Bsymbolic", "-ldl"]);
    let program = compile(Mpi::Default, "gpu_lookup.c", &["-ldl"]);
    let run = Launch::of_program(Mpi::Default, program).ranks(1).arg(library).arg(case).run();
    assert_eq!(run.ending, Ending::Exited { succeeded: true }, "{run}");
    run
}

#[test]
fn a_fetched_function_is_recorded_under_the_runtimes_name() {
    let wrong = run("no-wait");
    let [finding] = &wrong.report.findings[..] else { panic!("{wrong}") };
    assert_eq!(finding.sites[1].call, "cudaMemcpyAsync", "{wrong}");
    let right = run("wait");
    assert!(right.report.findings.is_empty() && right.report.notes.is_empty(), "{right}");
}

#[test]
fn an_unknown_version_of_a_call_gives_a_note_and_no_finding() {
    let run = run("future-wait");
    assert!(run.report.findings.is_empty(), "{run}");
    assert!(run.report.notes.concat().contains("this version of a call"), "{run}");
}

#[test]
fn hips_pointer_arguments_are_read_from_the_kernels_name() {
    // This is `void fill<Pair<int*, int>>(Pair<int*, int>, int, float*)`.
    let mangled = run("_Z4fillI4PairIPiiEEvT_iPf");
    let [finding] = &mangled.report.findings[..] else { panic!("{mangled}") };
    assert!(finding.details.concat().contains("argument 3"), "{mangled}");
    let plain = run("fill");
    assert!(plain.report.findings.is_empty(), "{plain}");
    assert!(plain.report.notes.concat().contains("whose parameters"), "{plain}");
}
