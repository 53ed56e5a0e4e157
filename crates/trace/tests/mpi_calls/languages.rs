//! Fortran's three bindings, and mpi4py, reach the wrappers on both MPIs.

use causes::Cause;
use trace::Ending;

use crate::{
    cases::{assert_clean, assert_found},
    support::{Launch, Mpi, compile, library, source},
};

fn fortran(mpi: Mpi) {
    const PROGRAM: &str = "mpi_calls.F90";
    for binding in ["-DMPIF_H", "-DUSE_MPI", "-DUSE_MPI_F08"] {
        let program = compile(mpi, PROGRAM, &[binding, "-fallow-argument-mismatch"]);
        let run = |case| Launch::of_program(mpi, &program).arg(case).run();
        assert_clean(&run("right"));
        assert_found(&run("wrong"), PROGRAM, Cause::MpiTypeMismatch, &["Send", "Isend", "Test"]);
        assert_found(&run("fatal"), PROGRAM, Cause::MpiBadArgument, &["fatal"]);
    }
}

#[test]
#[ignore = "needs gfortran: just test-cluster"]
fn fortran_on_open_mpi() {
    fortran(Mpi::Default);
}

#[test]
#[ignore = "needs gfortran and MPICH: just test-cluster"]
fn fortran_on_mpich() {
    fortran(Mpi::Mpich);
}

#[test]
#[ignore = "needs Debian's mpi4py: just test-cluster"]
fn mpi4py_on_open_mpi() {
    const PROGRAM: &str = "mpi_calls.py";
    let python = || Launch::of_program(Mpi::Default, "/usr/bin/python3").arg(source(PROGRAM));
    assert_clean(&python().arg("right").run());
    assert_found(&python().arg("wrong").run(), PROGRAM, Cause::MpiTypeMismatch, &["Send"]);
    let deadlock = python().arg("deadlock").run();
    assert_eq!(deadlock.ending, Ending::Deadlocked, "{deadlock}");
    assert_found(&deadlock, PROGRAM, Cause::MpiDeadlock, &["recv"]);
}

#[test]
#[ignore = "needs MPICH: just test-cluster"]
fn a_program_that_loads_the_other_mpi_is_stopped_with_a_message() {
    for (loaded, built_for) in [(Mpi::Default, Mpi::Mpich), (Mpi::Mpich, Mpi::Default)] {
        let launch = Launch::new(loaded, "mpi_calls.c").ranks(1).arg("right");
        let run = launch.library(library(built_for)).unwatched().run();
        assert!(run.output.contains("but this process has loaded"), "{run}");
    }
}
