//! Every kind of MPI call reaches the judges as the program made it.

mod cases;
mod clocks;
mod languages;
#[path = "../support/mod.rs"]
mod support;

use support::Mpi;

/// Makes each function of `cases` a test on the default MPI, and one on MPICH.
macro_rules! on_both_mpis {
    ($($name:ident,)*) => {
        $(#[test]
        fn $name() {
            cases::$name(Mpi::Default);
        })*

        mod mpich {
            $(#[test]
            #[ignore = "needs MPICH: just test-cluster"]
            fn $name() {
                crate::cases::$name(crate::Mpi::Mpich);
            })*
        }
    };
}

on_both_mpis![
    a_right_program_runs_unchanged_and_has_no_finding,
    every_send_is_paired_with_its_receive,
    every_receive_wait_and_test_gives_the_message_that_matched,
    the_data_of_collectives_is_compared,
    a_new_communicator_is_the_same_on_all_its_members,
    derived_datatypes_are_decoded,
    a_change_to_the_bytes_of_a_send_in_flight_is_seen,
    a_leak_is_found_among_requests_that_share_a_handle,
    calls_that_are_not_followed_run_and_are_noted,
    a_refused_call_is_no_message_and_no_collective,
    a_call_that_ends_the_job_is_named,
    a_fatal_error_still_ends_a_job_that_nobody_watches,
    another_tool_that_wraps_mpi_still_sees_each_call,
];
