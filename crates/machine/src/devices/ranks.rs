//! Collects the devices that each rank sees under a launcher.
//!
//! Each rank writes a report as lines of JSON. The command reads the reports from the launcher's
//! output, and groups the ranks that see the same devices.

use std::{collections::BTreeMap, io::Write, thread, time::Duration};

use causes::{Context, Failure, Result};
use serde::{Deserialize, Serialize};
use toolkits::Env;

use super::{Device, Listing, View};

/// Precedes each line of a report, to set it apart from the launcher's own output.
const PREFIX: &str = "bootcamp-rank:";

/// The environment variables in which launchers pass the rank. The MPIs' come first, because mpirun
/// may run inside a scheduler's job, which sets its own.
const RANK_ENV_VARS: [&str; 6] = [
    "OMPI_COMM_WORLD_RANK",
    "PMI_RANK",
    "PMIX_RANK",
    "PALS_RANKID",
    "FLUX_TASK_RANK",
    "SLURM_PROCID",
];

/// One line of a rank's report. Lines are short, because a launcher may mix another rank's output
/// into a long one.
#[derive(Debug, Serialize, Deserialize)]
enum Part {
    Backend(Listing),
    Device(Device),
    End { host: String, variables: Vec<String>, parts: usize },
}

/// Ranks that see the same devices.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Group {
    /// The ranks, in ascending order.
    pub ranks: Vec<u32>,
    /// The hosts that they run on.
    pub hosts: Vec<String>,
    /// What each of them sees.
    #[serde(flatten)]
    pub view: View,
}

/// Writes this rank's report to `output`, which the launcher forwards to [`group_ranks`].
pub fn write_rank_report(env: &Env, mut output: impl Write) -> Result {
    let rank = RANK_ENV_VARS.iter().find_map(|name| env.get(name)?.parse().ok());
    let rank = rank.ok_or_else(|| {
        Failure::usage("the launcher did not tell this process its rank")
            .detail(format!("tried {}", RANK_ENV_VARS.join(", ")))
    })?;
    for line in lines(rank, &toolkits::host_name(), View::of(env)) {
        output.write_all(line.as_bytes()).context("cannot write to the launcher")?;
        // The pause lets the launcher forward each line whole, instead of cutting a block mid-line.
        thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}

fn lines(rank: u32, host: &str, View { variables, backends }: View) -> Vec<String> {
    let mut parts = Vec::new();
    for mut listing in backends {
        let devices = std::mem::take(&mut listing.devices);
        parts.push(Part::Backend(listing));
        parts.extend(devices.into_iter().map(Part::Device));
    }
    parts.push(Part::End { host: host.into(), variables, parts: parts.len() });
    let json = |part| serde_json::to_string(&(rank, part)).unwrap_or_default();
    parts.into_iter().map(|part| format!("{PREFIX}{}\n", json(part))).collect()
}

/// Reads the reports of `count` ranks from a launcher's output, and groups identical ones.
pub fn group_ranks(output: &str, count: u32) -> Result<Vec<Group>> {
    let mut reports = BTreeMap::<u32, Vec<Part>>::new();
    let parse = |line: &str| serde_json::from_str(line.split_once(PREFIX)?.1).ok();
    for (rank, part) in output.lines().filter_map(parse) {
        reports.entry(rank).or_default().push(part);
    }

    let mut groups: Vec<Group> = Vec::new();
    for rank in 0..count {
        let (host, view) = reports.remove(&rank).and_then(assemble).ok_or_else(|| {
            Failure::new(format!("the report of rank {rank} of {count} is missing or incomplete"))
                .fix("run it again, and check that every node can read the bootcamp executable")
        })?;
        match groups.iter_mut().find(|group| group.view == view) {
            Some(group) => {
                group.ranks.push(rank);
                if !group.hosts.contains(&host) {
                    group.hosts.push(host);
                }
            }
            None => groups.push(Group { ranks: vec![rank], hosts: vec![host], view }),
        }
    }
    Ok(groups)
}

/// Rebuilds a rank's host name and view, or returns `None` if a line was lost.
fn assemble(mut report: Vec<Part>) -> Option<(String, View)> {
    let Part::End { host, variables, parts } = report.pop()? else { return None };
    let (mut backends, is_complete) = (Vec::<Listing>::new(), parts == report.len());
    for part in report {
        match part {
            Part::Backend(listing) => backends.push(listing),
            Part::Device(device) => backends.last_mut()?.devices.push(device),
            Part::End { .. } => return None,
        }
    }
    is_complete.then_some((host, View { variables, backends }))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::devices::Kind;

    fn view(device_name: &str) -> View {
        let device = Device {
            id: "0".into(),
            name: device_name.into(),
            kind: Kind::Gpu,
            memory_bytes: 1,
            compute_units: 1,
            arch: None,
            pci_bus_id: None,
        };
        let listing =
            Listing { backend: "cuda".into(), devices: vec![device], reason: None, broken: false };
        View { variables: Vec::new(), backends: vec![listing] }
    }

    #[test]
    fn ranks_with_the_same_devices_are_grouped_across_hosts() {
        let ranks = [(2, "b", "x"), (1, "a", "y"), (0, "a", "x")];
        let output = ranks.map(|(rank, host, name)| lines(rank, host, view(name)).concat());
        let groups = group_ranks(&output.join("a launcher's remark\n"), 3).unwrap();
        let grouped: Vec<_> = groups.iter().map(|g| (&g.ranks[..], g.hosts.join(" "))).collect();
        assert_eq!(grouped, [(&[0, 2][..], "a b".into()), (&[1][..], "a".into())]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_report_arrives_whole_or_is_refused(name in "(?s).*", lost in 0..6_usize) {
            let mut sent = lines(0, "host", view(&name));
            let damaged = lost < sent.len();
            if damaged {
                sent.remove(lost);
            }
            let tagged: String = sent.iter().map(|line| format!("[0] {line}")).collect();
            let read = group_ranks(&tagged, 1).ok().map(|mut groups| groups.remove(0).view);
            prop_assert_eq!(read, (!damaged).then(|| view(&name)));
        }
    }
}
