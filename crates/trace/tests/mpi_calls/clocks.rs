//! `MPI_Init` measures the clocks of several hosts, but only if that cannot hang.

use trace::Ending;

use crate::{
    cases::assert_clean,
    support::{Launch, Mpi, Run, compile},
};

/// Runs the right program with each rank on a "host" that has its own name and monotonic clock.
fn run_on_three_hosts(rank_without_library: &str) -> Run {
    let script = r#"rank=$OMPI_COMM_WORLD_RANK
        [ "$rank" != "$1" ] || unset LD_PRELOAD
        exec unshare --uts --time --monotonic "${rank}000" --fork \
            sh -c 'hostname "host$0" && exec "$1" right' "$rank" "$0""#;
    let program = compile(Mpi::Default, "mpi_calls.c", &[]);
    let launch = Launch::of_program(Mpi::Default, "sh").arg("-c").arg(script).arg(program);
    launch.arg(rank_without_library).ranks(3).run()
}

#[test]
#[ignore = "needs root: just test-cluster"]
fn the_clocks_are_measured_only_if_every_rank_has_the_library() {
    // The ranks remove their files once they have measured.
    let files_left = |run: &Run| std::fs::read_dir(run.record.join("clocks")).unwrap().count();
    let all = run_on_three_hosts("none");
    assert_clean(&all);
    assert_eq!(files_left(&all), 0, "{all}");

    let some = run_on_three_hosts("1");
    assert_eq!(some.ending, Ending::Exited { succeeded: true }, "{some}");
    assert_ne!(files_left(&some), 0, "{some}");
}
