//! Lists the GPUs in this machine without loading a driver into this process.

use std::fs;

use crate::{Env, Vendor, simulator::simulated_gpus};

/// The architecture of each of this vendor's GPUs, including those that a scheduler has hidden.
/// With the simulator's toolkit loaded, they are its GPUs.
pub fn gpus_present(env: &Env, vendor: Vendor) -> Vec<String> {
    if let Some(simulated) = simulated_gpus(env, vendor) {
        return simulated;
    }
    match vendor {
        Vendor::Nvidia => {
            let listed =
                env.output("nvidia-smi", &["--query-gpu=compute_cap", "--format=csv,noheader"]);
            listed.unwrap_or_default().lines().filter_map(sm_name).collect()
        }
        Vendor::Amd => {
            let nodes =
                fs::read_dir("/sys/class/kfd/kfd/topology/nodes").into_iter().flatten().flatten();
            nodes
                .filter_map(|node| {
                    gfx_name(&fs::read_to_string(node.path().join("properties")).ok()?)
                })
                .collect()
        }
    }
}

fn sm_name(compute_capability: &str) -> Option<String> {
    let (major, minor) = compute_capability.trim().split_once('.')?;
    Some(format!("sm_{}{}", major.parse::<u32>().ok()?, minor.parse::<u32>().ok()?))
}

/// Converts a KFD node's `gfx_target_version`. The kernel writes gfx90a as 90010: the major
/// version, then two decimal digits each for the minor version and the stepping. A CPU has 0.
fn gfx_name(properties: &str) -> Option<String> {
    let version = properties.lines().find_map(|line| line.strip_prefix("gfx_target_version "))?;
    let version: u32 = version.trim().parse().ok().filter(|&version| version != 0)?;
    Some(format!("gfx{}{:x}{:x}", version / 10_000, version / 100 % 100, version % 100))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_drivers_numbers_become_architecture_names() {
        assert_eq!(sm_name("9.0").unwrap(), "sm_90");
        assert_eq!(sm_name("12.0 ").unwrap(), "sm_120");
        assert_eq!(sm_name("[N/A]"), None);
        assert_eq!(gfx_name("simd_count 440\ngfx_target_version 90010\n").unwrap(), "gfx90a");
        assert_eq!(gfx_name("gfx_target_version 90402").unwrap(), "gfx942");
        assert_eq!(gfx_name("gfx_target_version 110000").unwrap(), "gfx1100");
        assert_eq!(gfx_name("gfx_target_version 0"), None);
    }
}
