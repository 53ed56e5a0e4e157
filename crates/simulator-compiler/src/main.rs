//! Compiles HIP and CUDA source for the simulator, under the names of the vendors' compilers.
//!
//! Under its own name, this program lays out toolkits that look like ROCm and CUDA:
//!
//! ```text
//! simulator-compiler install DIR --runtime libsimulator.so --headers crates/simulator/include
//! DIR/rocm-6.4.3/bin/hipcc --offload-arch=gfx942 hello.hip -o hello
//! ```
//!
//! Each program in those toolkits is a hard link to this one, and its file name says what to act as.
//!
//! | Module | Does |
//! |---|---|
//! | [`clang`], [`nvcc`] | Turn a vendor's command line into a [`build::Build`] |
//! | [`build`] | Compiles each source file, and links |
//! | [`device_code`] | Compiles a file's kernels for the CPU |
//! | [`tools`] | `hipconfig`, `rocminfo`, `nvidia-smi`, `cuobjdump` and the like |
//! | [`install`] | Lays out the toolkits |

mod arguments;
mod build;
mod clang;
mod device_code;
mod install;
mod node;
mod nvcc;
mod process;
mod toolkit;
mod tools;

use std::{env, process::ExitCode};

use causes::{Context, Failure};

use crate::{
    process::{Outcome, Stop},
    toolkit::Toolkit,
};

fn main() -> ExitCode {
    // Unlike the first argument, this path is not changed by a symbolic link or by the caller.
    let program = match env::current_exe().context("cannot find this program's own path") {
        Ok(program) => program,
        Err(failure) => return failure.report(),
    };
    let name = files::name_of(&program);
    match run(&name, Toolkit::containing(&program)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Stop::Reported(status)) => ExitCode::from(status),
        Err(Stop::Failed(failure)) if name == install::PROGRAM => failure.report(),
        Err(Stop::Failed(failure)) => {
            let prefix = match name.as_str() {
                "nvcc" | "cuobjdump" => format!("{name} fatal   :"),
                "hipcc" | "amdclang++" => "clang++: error:".into(),
                _ => format!("{name}: error:"),
            };
            process::note(&format!("{prefix} {failure}"));
            ExitCode::FAILURE
        }
    }
}

fn run(name: &str, toolkit: Option<Toolkit>) -> Outcome {
    let arguments = arguments::of_this_program()?;
    if name == install::PROGRAM {
        return install::main(&arguments);
    }
    let toolkit = toolkit.ok_or_else(|| {
        Failure::usage(format!("this copy of the simulated {name} is outside its toolkit"))
            .fix("use a symbolic link to it, or add the toolkit's bin folder to PATH")
    })?;
    if name == "nvcc" {
        nvcc::main(&toolkit, arguments)
    } else if let Some(driver) = clang::Driver::named(name) {
        clang::main(driver, &toolkit, arguments)
    } else {
        tools::main(name, &toolkit, &arguments)
    }
}
