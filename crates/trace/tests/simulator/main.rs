//! Programs that use CUDA and HIP, on simulated GPUs.

mod calls;
mod faults;
mod nccl;
#[path = "../support/mod.rs"]
mod support;

use std::{fs, path::Path, process::Command};

use support::{Launch, Mpi, cached, source, succeed};

/// The vendors, as `scripts/with-simulator` names them.
const VENDORS: [&str; 2] = ["nvidia", "amd"];

/// A command that runs the arguments that follow with the vendor's simulated toolkit loaded.
fn with_simulator(vendor: &str) -> Command {
    let mut command =
        Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/with-simulator"));
    command.arg(vendor).env_remove("BOOTCAMP_SIMULATED_ARCH");
    command
}

/// A CUDA file of `tests/programs` on 2 ranks. For AMD it is compiled as HIP, with `AS_HIP` defined.
fn launch(vendor: &str, name: &str) -> Launch {
    launch_with(vendor, name, "")
}

/// As [`launch`], with more flags for the compiler, as a shell would read them.
fn launch_with(vendor: &str, name: &str, flags: &str) -> Launch {
    let print =
        r#"echo "$LD_LIBRARY_PATH${ROCM_PATH:+:$ROCM_PATH/lib}"; cksum "$(command -v nvcc hipcc)""#;
    let output = with_simulator(vendor).args(["bash", "-c", print]).output().unwrap();
    let toolkit = String::from_utf8(output.stdout).unwrap();
    let library_path = toolkit.lines().next().expect("the simulator does not build");
    let compile = if vendor == "amd" {
        r#"hipcc -g -DAS_HIP --offload-arch=gfx942 -x hip "$1" -o "$2" $(mpicxx -show | cut -d' ' -f2-)"#
    } else {
        r#"nvcc -g --extended-lambda -arch=sm_90 -ccbin mpicxx "$1" -o "$2""#
    };
    let compile = format!("{compile} {flags}");
    let texts = [name, "gpu.h"].map(|name| fs::read(source(name)).unwrap());
    let program = cached("program", (&toolkit, &compile, texts), |program| {
        let mut shell = with_simulator(vendor);
        succeed(shell.args(["bash", "-c", &compile, "-"]).arg(source(name)).arg(program));
    });
    Launch::of_program(Mpi::Default, program).env("LD_LIBRARY_PATH", library_path)
}
