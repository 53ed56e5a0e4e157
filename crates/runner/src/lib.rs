//! The way from `just run step3` to a verified result: choose a backend, build, plan the launch,
//! launch under a time limit, and check the output. Every command is printed before it runs.

mod asked;
mod backend;
mod bench;
mod build;
mod built;
mod cache;
mod checkup;
mod consult;
mod course;
mod dist;
mod explain;
pub mod for_checks;
mod launch;
mod line;
mod needs;
mod proof;
mod rank_views;
mod remembered;
mod run;
mod script;
mod seed;
mod setting;
mod step;
mod supervise;
mod twins;
mod verify;

pub use bench::{BENCH, bench};
pub use cache::{with_cache, with_tools};
pub use checkup::{Checkup, Readiness, checkup};
pub use course::Course;
pub use dist::dist;
pub use explain::Here;
pub use needs::{Missing, missing};
pub use proof::prove;
pub use rank_views::{RANK_VERB, rank_views};
pub use run::{build, run};
pub use script::script;
pub use setting::{Request, Setting};
pub use step::{STEPS, Step, StepFlags};
pub use twins::{check_twins, run_twins};

/// Progress goes to standard error. A closed stream is no reason to abandon a running job.
pub fn note(text: impl std::fmt::Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{text}");
}
