//! Every kind of MPI call reaches the judges as the program made it.

mod support;

use causes::Cause;
use support::{Launch, Mpi, line_of};

#[test]
fn a_wildcard_receive_is_paired_with_its_send() {
    let run = Launch::new(Mpi::Default, "mpi_calls.c").ranks(4).run();
    let [finding] = &run.report.findings[..] else { panic!("{run}") };
    assert_eq!(finding.cause, Cause::MpiTypeMismatch, "{run}");
    let line = Some(line_of("mpi_calls.c", "int sent"));
    assert!(finding.sites.iter().any(|site| site.location.line == line), "{run}");
}
