//! The verb `devices`.

use causes::{Failure, Result, command_name};
use clap::Args;
use machine::devices::{Device, Group, View};
use serde_json::json;
use toolkits::Env;

use crate::{
    console,
    doctor::limit_probes,
    flags::{BuildFlags, LaunchFlags, SimulatorFlag},
    print, table,
};

#[derive(Args)]
pub(crate) struct Devices {
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    launch: LaunchFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    simulator: SimulatorFlag,
}

impl Devices {
    pub(crate) fn list(self) -> Result {
        let request = self.launch.added_to(self.build.request());
        let launches = request.ranks.or(request.nodes).is_some();
        if request.dry_run && !launches {
            return Err(Failure::usage("without -n there is no command for --dry-run to print")
                .fix("add -n 2, or leave out --dry-run"));
        }
        let mut setting = console::setting(request)?;
        self.simulator.apply(&mut setting, None)?;
        limit_probes(&mut setting, launches)?;

        let (text, json, views) = if launches {
            let groups = runner::rank_views(&setting)?;
            let text = groups.iter().map(group_text).collect::<Vec<_>>().join("\n");
            (
                text,
                json!({ "groups": groups }),
                groups.into_iter().map(|group| group.view).collect(),
            )
        } else {
            let view = View::of(&setting.env);
            (view_text(&view), json!(view), vec![view])
        };
        print(&if self.json { format!("{json:#}\n") } else { text })?;
        match views.iter().flat_map(|view| &view.backends).find(|listing| listing.broken) {
            Some(listing) => Err(Failure::new(format!("the {} driver is broken", listing.backend))
                .fix(format!("{} doctor, which says more", command_name()))),
            None => Ok(()),
        }
    }
}

pub(crate) fn report_rank() -> Result {
    machine::devices::write_rank_report(&Env::current(), std::io::stdout())
}

fn group_text(Group { ranks, hosts, view }: &Group) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = ranks.chunk_by(|rank, next| rank + 1 == *next).map(run).collect();
    let noun = if ranks.len() == 1 { "Rank" } else { "Ranks" };
    format!("{noun} {} on {}\n{}", runs.join(","), hosts.join(", "), view_text(view))
}

pub(crate) fn view_text(View { variables, backends }: &View) -> String {
    let heading = ["backend", "id", "name", "type", "memory", "units", "arch", "PCI bus id"];
    let mut rows = vec![heading.map(String::from)];
    for listing in backends {
        rows.extend(listing.devices.iter().map(|device| row(&listing.backend, device)));
    }
    let mut text = if rows.len() > 1 { table::aligned(&rows) } else { String::new() };
    for listing in backends {
        text.extend(
            listing.reason.iter().map(|why| format!("No {} device: {why}\n", listing.backend)),
        );
    }
    text.extend(variables.iter().map(|setting| format!("{setting}\n")));
    text
}

fn row(backend: &str, device: &Device) -> [String; 8] {
    let or_dash = |text: &Option<String>| text.clone().unwrap_or("-".into());
    let gibibytes = (device.memory_bytes as f64 / f64::from(1 << 30) * 10.0).round() / 10.0;
    [
        backend.into(),
        device.id.clone(),
        device.name.clone(),
        device.kind.to_string(),
        format!("{gibibytes} GiB"),
        device.compute_units.to_string(),
        or_dash(&device.arch),
        or_dash(&device.pci_bus_id),
    ]
}
