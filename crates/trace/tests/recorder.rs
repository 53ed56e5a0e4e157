//! The preloaded library's core, through wrappers of a made-up library.

mod support;

use support::{Launch, Mpi};

#[test]
fn calls_are_recorded() {
    let library = support::library_with(Mpi::None, &["recorder_wrappers.c"]);
    let program = support::compile(Mpi::None, "recorder.c", &["-fPIC"]);
    let run = Launch::of_program(Mpi::None, program).library(library).run();
    assert!(run.status.success(), "{run}");
    println!("{:?}", run.job);
    assert!(format!("{:?}", run.job).contains("count: 3"), "{run}");
}
