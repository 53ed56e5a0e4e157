//! The `bootcamp` command, which `just` and `./bootstrap` both start. Arguments and printing, little else.

mod bench;
mod completions;
mod course_files;
mod devices;
mod doctor;
mod exercises;
mod explain;
mod flags;
#[cfg(test)]
mod help_examples;
mod init;
mod linkage;
mod new;
mod new_folder;
mod setup;
mod steps;
mod table;
mod teaching;
mod terminal;

use std::{
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

use causes::{Context, Result};
use clap::{Parser, Subcommand};

/// Learn to compile, link, launch and debug MPI and GPU programs.
#[derive(Parser)]
#[command(name = "bootcamp", version, args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Build a step, launch it and verify its output
    #[command(after_help = "Example: bootcamp run step3 --gpu-aware -n 2")]
    Run(steps::Run),
    /// Build a step, and print where its binary is
    #[command(after_help = "Example: bootcamp build step5 --arch gfx942")]
    Build(steps::Build),
    /// Print a batch script for sbatch or flux batch
    #[command(after_help = "Example: bootcamp script step5 --site tuolumne -N 2 > job.sh")]
    Script(steps::Run),
    /// Start a small MPI and GPU project of your own, which builds and checks its result
    #[command(after_help = "Example: bootcamp new heat --lang cuda")]
    New(new::New),
    /// Show what programs will load and the GPU code in them, and what is wrong with either
    #[command(after_help = "Example: bootcamp linkage ./my-program --arch gfx942")]
    Linkage(linkage::Linkage),
    /// Name the cause of a log's failure, and its fix
    #[command(after_help = "Example: make 2>&1 | bootcamp explain")]
    Explain(explain::Explain),
    /// Say what this machine has and lacks, and which steps can run
    #[command(after_help = "Example: bootcamp doctor --prove")]
    Doctor(doctor::Doctor),
    /// List the CUDA, HIP and OpenCL devices; with -n, as each rank sees them
    #[command(after_help = "Example: bootcamp devices -n 4")]
    Devices(devices::Devices),
    #[command(flatten)]
    Exercises(exercises::Verb),
    #[command(flatten)]
    Teaching(teaching::Verb),
    /// Write out the course, into a new folder
    #[command(after_help = "Example: bootcamp init my-course")]
    Init(init::Init),
    /// Measure what each data path costs, with the data checked
    #[command(after_help = "Example: bootcamp bench --test allreduce -b 1M -e 64M --svg paths.svg")]
    Bench(bench::Bench),
    /// Pack built steps into a folder that runs with no Rust toolchain
    #[command(after_help = "Example: bootcamp dist packed --arch sm_90")]
    Dist(steps::Dist),
    /// Free the disk: remove all builds, and the tools that were installed without root
    #[command(after_help = "Example: bootcamp clean")]
    Clean,
    /// Print a script with which your shell completes this command's words
    #[command(after_help = "Example: source <(bootcamp completions bash)")]
    Completions(completions::Completions),
    /// Print the exports with which your shell finds the tools that were installed without root
    #[command(after_help = "Example: eval \"$(bootcamp env)\"")]
    Env,
    /// Run a program, with all that the tests need
    #[command(hide = true)]
    SetUp {
        program: OsString,
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Load one driver for doctor or devices
    #[command(hide = true, name = machine::probe::VERB)]
    Probe { request: String },
    /// Report one rank's devices to devices -n
    #[command(hide = true, name = runner::RANK_VERB)]
    RankView,
    /// Run one check for grade
    #[cfg(feature = "grader")]
    #[command(hide = true, name = grading::worker::VERB)]
    GradingWorker,
}

fn main() -> ExitCode {
    let result = run(Arguments::parse().verb);
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn run(verb: Verb) -> Result {
    match verb {
        Verb::Env => {}
        // The grader chooses each of this process's environment variables.
        #[cfg(feature = "grader")]
        Verb::GradingWorker => {}
        _ => setup::use_cache()?,
    }
    match verb {
        Verb::Run(arguments) => arguments.run(),
        Verb::Build(arguments) => arguments.build(),
        Verb::Script(arguments) => arguments.script(),
        Verb::New(arguments) => arguments.write_project(),
        Verb::Linkage(arguments) => arguments.check(),
        Verb::Explain(arguments) => arguments.explain(),
        Verb::Doctor(arguments) => arguments.examine(),
        Verb::Devices(arguments) => arguments.list(),
        Verb::Exercises(verb) => verb.run(),
        Verb::Teaching(verb) => verb.run(),
        Verb::Init(arguments) => arguments.write_out(),
        Verb::Bench(arguments) => arguments.measure(),
        Verb::Dist(arguments) => arguments.pack(),
        Verb::Clean => steps::clean(),
        Verb::Completions(arguments) => arguments.print(),
        Verb::Env => setup::print_exports(),
        Verb::SetUp { program, arguments } => setup::for_tests(program, arguments),
        Verb::Probe { request } => machine::probe::serve(&request),
        Verb::RankView => devices::report_rank(),
        #[cfg(feature = "grader")]
        Verb::GradingWorker => print(&grading::worker::serve()?),
    }
}

/// Writes a result to standard output. A reader that has gone, as after `| head`, is no error.
fn print(text: &str) -> Result {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
