//! Describes the host, its site, its scheduler and its modules. These checks never fail.

use std::fs;

use toolkits::Env;

use super::{Check, Section};
use crate::{Location, Site, loaded_modules, module_init_script};

/// The checklist's first section, `Machine`.
pub fn section(env: &Env, location: Location, site: Option<&Site>) -> Section {
    let site = match site {
        Some(site) if site.is_here(env) == Some(false) => {
            format!("{}, though this machine does not look like it", site.name)
        }
        Some(site) => site.name.clone(),
        None => "none; --site names a cluster's profile".into(),
    };
    let scheduler = match location {
        Location::Workstation => "none, so ranks start on this machine".into(),
        _ => format!("this is {location}"),
    };
    let modules = match (loaded_modules(env), module_init_script(env)) {
        (loaded, _) if !loaded.is_empty() => loaded.join(" "),
        (_, Some(_)) => "none is loaded".into(),
        (_, None) => "this machine has no module system".into(),
    };
    let facts =
        [("host", system()), ("site", site), ("scheduler", scheduler), ("modules", modules)];
    let checks = facts.map(|(name, text)| Check::found(name, text)).into();
    Section { title: "Machine".into(), checks }
}

/// The host name, Linux distribution, kernel version and CPU architecture.
fn system() -> String {
    let read = |path: &str| fs::read_to_string(path).unwrap_or_default();
    let release = read("/etc/os-release");
    let name = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="));
    format!(
        "{}: {}, kernel {}, {}",
        toolkits::host_name(),
        name.unwrap_or("Linux").trim_matches('"'),
        read("/proc/sys/kernel/osrelease").trim(),
        std::env::consts::ARCH
    )
}
