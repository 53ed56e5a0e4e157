//! The toolkits' small programs, with the options that the course and CMake use.

mod amd;
mod cuobjdump;
mod nvidia_smi;

use causes::Failure;

use crate::{
    process::{self, Outcome},
    toolkit::{NOTICE, Toolkit},
};

pub(crate) fn main(name: &str, toolkit: &Toolkit, arguments: &[String]) -> Outcome {
    // hipconfig's version is read by programs, so it has its own form.
    if name != "hipconfig" && arguments == ["--version"] {
        return process::print(&format!("{name} ({NOTICE})\n"));
    }
    let text = match name {
        "hipconfig" => amd::hipconfig(toolkit, arguments)?,
        "rocm_agent_enumerator" => amd::agent_enumerator(arguments)?,
        "amdgpu-arch" => amd::amdgpu_arch()?,
        "rocminfo" => amd::rocminfo()?,
        "rocm-smi" => amd::rocm_smi(arguments)?,
        "nvidia-smi" => nvidia_smi::main(arguments)?,
        "cuobjdump" => cuobjdump::main(arguments)?,
        _ => return Err(Failure::usage(format!("the simulator has no program {name}")).into()),
    };
    process::print(&text)
}

fn unknown_option(option: &str, known: &str) -> Failure {
    Failure::usage(format!("this simulated tool has no option '{option}'"))
        .fix(format!("use {known}"))
}

/// The PCI address that the runtime gives a GPU, without the domain.
fn bus_id(index: usize) -> String {
    format!("{:02X}:00.0", index + 1)
}
