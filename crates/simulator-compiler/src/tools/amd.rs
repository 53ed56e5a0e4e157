//! ROCm's small programs. Each returns what it prints.

use causes::{Failure, Result};

use super::{bus_id, unknown_option};
use crate::{
    device_code::Vendor,
    node::Gpus,
    toolkit::{NOTICE, Toolkit},
};

/// Like the real one, it ends an answer with no newline, which CMake relies on.
pub(super) fn hipconfig(toolkit: &Toolkit, arguments: &[String]) -> Result<String> {
    let root = toolkit.root.display().to_string();
    let version = format!("{}-simulated", toolkit.rocm()?.hip_version());
    let (compilers, include) = (toolkit.path("lib/llvm/bin"), toolkit.path("include"));
    let answer = |option: &str| {
        Ok(match option {
            "-p" | "--path" | "-R" | "--rocmpath" => root.clone(),
            "-l" | "--hipclangpath" => compilers.clone(),
            "-v" | "--version" => version.clone(),
            "-P" | "--platform" => "amd".into(),
            "-c" | "--compiler" => "clang".into(),
            "-r" | "--runtime" => "rocclr".into(),
            "-C" | "--cpp_config" => format!(" -D__HIP_PLATFORM_AMD__= -I{include}"),
            "-n" | "--newline" => "\n".into(),
            "-f" | "--full" => format!(
                "HIP version: {version} ({NOTICE})\n\n==hipconfig\nHIP_PATH           :{root}\n\
                 ROCM_PATH          :{root}\nHIP_COMPILER       :clang\nHIP_PLATFORM       :amd\n\
                 HIP_CLANG_PATH     :{compilers}\n"
            ),
            _ => {
                let known = "--path, --hipclangpath, --version, --platform, --cpp_config or --full";
                return Err(unknown_option(option, known));
            }
        })
    };
    if arguments.is_empty() {
        return answer("--full");
    }
    arguments.iter().map(|option| answer(option)).collect()
}

/// Lists each agent's architecture. `gfx000` stands for the CPU.
pub(super) fn agent_enumerator(arguments: &[String]) -> Result<String> {
    let gpus = Gpus::of(Vendor::Amd)?;
    let listed = format!("{}\n", gpus.arch).repeat(gpus.count);
    match arguments.join(" ").as_str() {
        "" | "-t ALL" => Ok(format!("gfx000\n{listed}")),
        "-t GPU" | "-name" => Ok(listed),
        other => Err(unknown_option(other, "-t GPU or -t ALL")),
    }
}

pub(super) fn amdgpu_arch() -> Result<String> {
    let gpus = required_gpus("Failed to get device count")?;
    Ok(format!("{}\n", gpus.arch).repeat(gpus.count))
}

pub(super) fn rocminfo() -> Result<String> {
    let gpus = required_gpus("ROCk module is NOT loaded, possibly no GPU devices")?;
    let arch = &gpus.arch;
    // RDNA's names have four digits, and its wavefronts half the width.
    let wavefront = if arch.starts_with("gfx1") { 32 } else { 64 };
    let agent = |number: usize, fields: &[(&str, &str)]| {
        let lines =
            fields.iter().map(|(key, value)| format!("  {:<25}{value}\n", format!("{key}:")));
        format!("*******\nAgent {number}\n*******\n{}", lines.collect::<String>())
    };
    let mut text =
        format!("ROCk module is loaded ({NOTICE})\n==========\nHSA Agents\n==========\n");
    text += &agent(1, &[("Name", "Host CPU"), ("Device Type", "CPU")]);
    for index in 0..gpus.count {
        text += &agent(
            index + 2,
            &[
                ("Name", arch),
                ("Marketing Name", &format!("Simulated AMD GPU ({arch})")),
                ("Device Type", "GPU"),
                ("Wavefront Size", &wavefront.to_string()),
                ("Workgroup Max Size", "1024"),
            ],
        );
    }
    Ok(text + "*** Done ***\n")
}

pub(super) fn rocm_smi(arguments: &[String]) -> Result<String> {
    // Its one table answers all of these.
    let known = ["--showproductname", "--showbus", "--showid", "-i", "--showhw"];
    if let Some(option) = arguments.iter().find(|option| !known.contains(&option.as_str())) {
        return Err(unknown_option(option, "none, --showproductname or --showbus"));
    }
    let gpus = required_gpus("Driver not initialized (amdgpu not found in modules)")?;
    let mut text =
        format!("ROCm System Management Interface ({NOTICE})\nDevice  PCI Bus       Name\n");
    for index in 0..gpus.count {
        text += &format!("{index:<8}0000:{}  Simulated AMD GPU ({})\n", bus_id(index), gpus.arch);
    }
    Ok(text)
}

/// The node's GPUs, or else the error that the real tool gives on a node with none.
fn required_gpus(error: &str) -> Result<Gpus> {
    let gpus = Gpus::of(Vendor::Amd)?;
    if gpus.count == 0 {
        return Err(Failure::new(error).detail("This simulated node has no AMD GPU."));
    }
    Ok(gpus)
}
