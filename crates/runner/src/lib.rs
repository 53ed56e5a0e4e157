//! Builds a program, plans its launch, runs it, and explains a failure.
//!
//! A [`Program`] is data: where it comes from, what it requires, its arguments, and the output that
//! is expected of it. A step of the course is one kind, read from its [`Description`]. A user's
//! source file, Cargo or CMake project, executable or command is another, and takes the same path:
//!
//! | Stage | Module | Gives |
//! |---|---|---|
//! | Merge the flags, the config file and the site | `setting` | A [`Setting`] |
//! | Decide what the program requires | `requirements` | What to install, or what is missing |
//! | Compile, and see what the result links | `build` | A binary |
//! | Choose the job's size and its launcher | `launch` | A launch plan, which is a plain value |
//! | Run the plan | `execute` | An exit status, and the causes that the output shows |
//! | Judge it | `run`, `explain` | Success, or a failure with its cause and its fix |
//!
//! `debug` and `profile` take that path too, with a [`Monitor`] that has a [`PreloadLibrary`] loaded
//! into each rank.
//!
//! The crate prints nothing. Each command that it runs, and the command's output, go to the
//! caller's [`Reporter`].
//!
//! ```no_run
//! use runner::{Options, Program, Request, Setting, Silent};
//!
//! let setting = Setting::load(Request { ranks: Some(2), ..Request::default() }, &Silent)?;
//! let program = Program::from_path("heat.c".as_ref(), Vec::new(), Options::default(), &setting)?;
//! program.run(&setting)?;
//! # causes::Result::Ok(())
//! ```

mod answer_cache;
mod benchmark;
mod binary;
mod build;
mod cache;
mod clean;
mod command_line;
mod compat;
mod course;
mod cpp_versions;
mod description;
mod directives;
mod doctor;
mod execute;
mod explain;
pub mod for_checks;
mod launch;
mod monitor;
mod pack;
mod preload;
mod probed;
mod program;
mod proof;
mod rank_views;
mod reporter;
mod requirements;
mod result_file;
mod run;
mod script;
mod setting;
mod simulation;
mod simulator;

pub use benchmark::{bench_program, run_bench};
pub use build::rust_linker_variable;
pub use cache::{tools_folder, with_cache, with_tools};
pub use clean::remove_builds;
pub use command_line::quote;
pub use compat::*;
pub use course::Course;
pub use cpp_versions::CppVersions;
pub use description::{Description, Descriptions};
pub use doctor::{Diagnosis, StepReadiness, diagnose};
pub use explain::Here;
pub use monitor::{EndedJob, Monitor, PlannedJob};
pub use pack::{pack, pack_with};
pub use preload::{LoadedMpi, Preload, PreloadLibrary, StaticLinking};
pub use program::{Options, Program};
pub use proof::prove;
pub use rank_views::{RANK_VERB, rank_views};
pub use reporter::{Reporter, Silent, Stream};
pub use requirements::{Installable, Requirements};
pub use setting::{Request, Setting};
pub use simulator::Simulator;
