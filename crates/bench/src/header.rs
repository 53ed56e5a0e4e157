//! The report's header: the machine and the settings, which a reader needs to compare results.

use std::{collections::BTreeSet, env, fs, thread};

use bench_flags::Size;

use crate::{collectives, testbed::Testbed};

/// Prefixes of the environment variables that choose how MPI, UCX, UCC, libfabric and NCCL move data.
/// Launchers set many others, which are left out.
const SETTINGS: [&str; 18] = [
    "OMPI_MCA_pml",
    "OMPI_MCA_btl",
    "OMPI_MCA_mtl",
    "OMPI_MCA_coll",
    "OMPI_MCA_osc",
    "OMPI_MCA_opal_cuda",
    "OMPI_MCA_accelerator",
    "MPICH_GPU",
    "MPICH_OFI",
    "MPIR_CVAR_ENABLE",
    "MV2_",
    "MVP_",
    "I_MPI_OFFLOAD",
    "UCX_",
    "UCC_",
    "FI_",
    "NCCL_",
    "RCCL_",
];

/// The header's lines, each as a label and a text. It is a collective.
pub(crate) fn gather(testbed: &Testbed<'_>) -> Vec<(&'static str, String)> {
    let distinct =
        |text: &str| ranks::gather_text(testbed.world, text).into_iter().collect::<BTreeSet<_>>();
    let (device, nodes) = (testbed.device.info(), distinct(&ranks::host()).len());
    let other_kinds: Vec<String> =
        distinct(&device.name).into_iter().filter(|name| *name != device.name).collect();

    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field =
        |line: &str| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned());
    let model = processors.lines().find_map(field).unwrap_or(env::consts::ARCH.into());
    let cpus = processors.lines().filter(|line| line.starts_with("processor")).count();
    let own_cpus = thread::available_parallelism().map_or(1, usize::from);

    let (chunk, group) = (Size(testbed.params.chunk_bytes), testbed.params.work_group);
    let mut facts = vec![
        (
            "Ranks",
            format!("{} on {nodes} node(s), the first of them {}", testbed.ranks(), ranks::host()),
        ),
        ("Host", format!("{model}, {cpus} CPU(s), of which rank 0 may use {own_cpus}")),
        ("Device", [vec![device.to_string()], other_kinds].concat().join(", and ")),
        ("MPI", ranks::library()),
        ("Settings", settings()),
        ("Collectives", collectives::library().unwrap_or("none in this build".into())),
        (
            "Sizes",
            format!("chunks of {chunk}, work-groups of {group}, from {}", testbed.params_source),
        ),
    ];
    if testbed.is_on_cpu() {
        facts.push((
            "Stand-in",
            "the device is the host's own CPU, so this shows nothing of a GPU".into(),
        ));
    } else if testbed.ranks_per_device > 1 {
        let ranks_per_device = testbed.ranks_per_device;
        facts.push(("Sharing", format!("{ranks_per_device} ranks share a GPU and its link, so this shows nothing of NVLink or a network")));
    }
    facts
}

fn settings() -> String {
    let variables =
        env::vars_os().map(|(name, value)| format!("{}={}", name.display(), value.display()));
    let chosen =
        variables.filter(|variable| SETTINGS.iter().any(|start| variable.starts_with(start)));
    let chosen: BTreeSet<String> = chosen.collect();
    if chosen.is_empty() {
        "none in the environment".into()
    } else {
        Vec::from_iter(chosen).join(" ")
    }
}
