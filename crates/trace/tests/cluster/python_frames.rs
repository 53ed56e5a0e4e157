//! A script's line at a call, at a crash and in a sample.
//!
//! Each release of Python lays out its frames anew. `PYTHONS` may list more interpreters to test.

use crate::support::{Launch, Mpi, line_of, source};

const SCRIPT: &str = "python_frames.py";

#[test]
#[ignore = "needs MPICH and Python: just test-cluster"]
fn each_python_gives_the_script_s_line_and_function() {
    let pythons = std::env::var("PYTHONS").unwrap_or("/usr/bin/python3".into());
    for python in pythons.split_whitespace() {
        let launch = || Launch::of_program(Mpi::Mpich, python).ranks(1).arg(source(SCRIPT));
        for (case, function) in [("send", "échanger"), ("crash", "crash")] {
            let run = launch().arg(case).run();
            let finding = run.report.findings.first().unwrap_or_else(|| panic!("{python}: {run}"));
            let location = &finding.sites[0].location;
            assert_eq!(location.line, Some(line_of(SCRIPT, case)), "{python}: {run}");
            assert_eq!(location.function.as_deref(), Some(function), "{python}: {run}");
        }
        let run = launch().arg("sleep").stop_at("sleeping").run();
        let place = format!("{SCRIPT}:{}", line_of(SCRIPT, "sleep"));
        assert!(run.report.positions.concat().contains(&place), "{python}: {run}");
    }
}
