//! `--simulate-gpus`: the steps, a user's own programs and the grader, with no GPU and no toolkit.

#[path = "../class/mod.rs"]
mod class;
mod cpp_solver;
mod debug;
#[path = "../fixture/mod.rs"]
mod fixture;
mod grading;
mod own_code;
mod plans;
mod steps;
#[path = "../support/mod.rs"]
mod support;
