//! Gradescope: the autograder that it runs, and the results that it reads.

mod autograder;
mod results;

pub use autograder::create_autograder;
pub(crate) use results::GradescopeRun;
