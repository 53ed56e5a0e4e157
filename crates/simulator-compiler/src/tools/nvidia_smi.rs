//! `nvidia-smi`: its table, `-L` and `--query-gpu`.

use causes::{Failure, Result};

use super::{bus_id, unknown_option};
use crate::{
    device_code::Vendor,
    node::Gpus,
    toolkit::{CUDA, NOTICE, NVIDIA_DRIVER},
};

pub(super) fn main(arguments: &[String]) -> Result<String> {
    let gpus = Gpus::of(Vendor::Nvidia)?;
    if gpus.count == 0 {
        return Err(Failure::new(
            "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.",
        )
        .detail("This simulated node has no NVIDIA GPU."));
    }
    let (mut list, mut fields, mut has_header) = (false, None, true);
    for argument in arguments {
        match argument.split_once('=').unwrap_or((argument, "")) {
            ("-L" | "--list-gpus", _) => list = true,
            ("--query-gpu", names) => fields = Some(names.split(',').map(str::trim)),
            ("--format", format) => has_header = !format.contains("noheader"),
            _ => return Err(unknown_option(argument, "none, -L or --query-gpu=… --format=csv")),
        }
    }
    let mut lines = Vec::new();
    if let Some(fields) = fields {
        if has_header {
            lines.push(fields.clone().collect::<Vec<_>>().join(", "));
        }
        for index in 0..gpus.count {
            let values = fields.clone().map(|name| field(&gpus, index, name));
            lines.push(values.collect::<Result<Vec<_>>>()?.join(", "));
        }
    } else if list {
        lines.extend((0..gpus.count).map(|index| format!("GPU {index}: {}", name(&gpus))));
    } else {
        let [major, minor, _] = CUDA;
        lines.push(format!("NVIDIA-SMI ({NOTICE})"));
        lines.push(format!("Driver Version: {NVIDIA_DRIVER}    CUDA Version: {major}.{minor}"));
        lines.push("GPU  Bus-Id            Name".into());
        let row = |index| format!("{index:<5}00000000:{}  {}", bus_id(index), name(&gpus));
        lines.extend((0..gpus.count).map(row));
    }
    Ok(lines.join("\n") + "\n")
}

fn name(gpus: &Gpus) -> String {
    format!("Simulated NVIDIA GPU ({})", gpus.arch)
}

fn field(gpus: &Gpus, index: usize, field: &str) -> Result<String> {
    Ok(match field {
        "index" => index.to_string(),
        "count" => gpus.count.to_string(),
        "name" | "gpu_name" => name(gpus),
        "pci.bus_id" | "gpu_bus_id" => format!("00000000:{}", bus_id(index)),
        "driver_version" => NVIDIA_DRIVER.into(),
        "compute_cap" => {
            let digits = gpus.arch.trim_matches(|c: char| !c.is_ascii_digit());
            let number: u32 = digits.parse().unwrap_or_default();
            format!("{}.{}", number / 10, number % 10)
        }
        _ => {
            return Err(Failure::usage(format!("the simulator has no field \"{field}\" to query"))
                .fix("use index, count, name, pci.bus_id, driver_version or compute_cap"));
        }
    })
}
