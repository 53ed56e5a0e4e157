//! The environment variables, such as `CUDA_VISIBLE_DEVICES`, with which a scheduler hides GPUs.
//! The course reads them and never changes them.

use toolkits::{Env, Vendor};

pub(crate) const VISIBILITY_VARIABLES: [&str; 4] =
    ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"];

/// The visible-devices environment variables that are set, as `NAME=value`. An empty one is
/// included, because it hides every GPU.
pub fn visibility(env: &Env) -> Vec<String> {
    let setting = |name| Some(format!("{name}={}", env.raw(name)?.to_string_lossy()));
    VISIBILITY_VARIABLES.into_iter().filter_map(setting).collect()
}

/// How many of the machine's GPUs a process may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VisibleGpus {
    /// The number of visible GPUs.
    pub count: usize,
    /// The setting that hides the others, such as `CUDA_VISIBLE_DEVICES=-1`.
    pub limited_by: Option<String>,
}

/// Applies the visible-devices environment variables to `present` GPUs, as the vendor's runtime
/// does.
pub fn visible_gpus(env: &Env, vendor: Vendor, present: usize) -> VisibleGpus {
    // On AMD, ROCr filters the GPUs first. HIP renumbers the rest and filters again, using
    // CUDA_VISIBLE_DEVICES if HIP_VISIBLE_DEVICES is unset.
    let layers: &[&[&str]] = match vendor {
        Vendor::Nvidia => &[&["CUDA_VISIBLE_DEVICES"]],
        Vendor::Amd => {
            &[&["ROCR_VISIBLE_DEVICES"], &["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"]]
        }
    };
    let mut visible = VisibleGpus { count: present, limited_by: None };
    for names in layers {
        let Some((name, list)) =
            names.iter().find_map(|name| Some((name, env.raw(name)?.to_string_lossy())))
        else {
            continue;
        };
        let count = count_listed(&list, visible.count);
        if count < visible.count {
            visible = VisibleGpus { count, limited_by: Some(format!("{name}={list}")) };
        }
    }
    visible
}

/// Counts the GPUs in a list. It ends at the first invalid entry, so `""` and `-1` hide every GPU.
fn count_listed(list: &str, available: usize) -> usize {
    let is_gpu = |entry: &&str| {
        entry.starts_with("GPU-")
            || entry.starts_with("MIG-")
            || entry.parse::<usize>().is_ok_and(|index| index < available)
    };
    let listed: std::collections::BTreeSet<&str> =
        list.split(',').map(str::trim).take_while(is_gpu).collect();
    listed.len().min(available)
}
