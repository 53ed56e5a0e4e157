//! Site profiles: what a cluster needs in order to build and run a program.

use std::path::Path;

use causes::{Failure, Result};
use serde::Deserialize;
use toolkits::{Archs, Backend, Env, MpiKind};

use crate::{
    BatchSystem, JobSettings, Launcher,
    job::with_job_keys,
    toml_file::{self, list, non_empty, parsed, variables},
};

const BUILT_IN_SITES: [&str; 8] = [
    include_str!("../sites/alice.toml"),
    include_str!("../sites/alps.toml"),
    include_str!("../sites/dane.toml"),
    include_str!("../sites/delta.toml"),
    include_str!("../sites/frontier.toml"),
    include_str!("../sites/lumi.toml"),
    include_str!("../sites/polaris.toml"),
    include_str!("../sites/tuolumne.toml"),
];

/// A cluster's profile: the settings that its user guide prescribes. Every key is optional.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "SiteFile")]
#[allow(deprecated)]
pub struct Site {
    /// The site's name. It defaults to the file's name.
    pub name: String,
    /// Its scheduler, if that is Slurm or Flux.
    #[deprecated(note = "use `Site::batch_system`, which also knows PBS and LSF")]
    pub scheduler: Option<crate::Scheduler>,
    /// Its scheduler, if the deprecated field cannot hold it.
    other_scheduler: Option<BatchSystem>,
    /// Its launcher, if that is not the scheduler's own.
    pub launcher: Option<Launcher>,
    /// The backend for its devices.
    pub backend: Option<Backend>,
    /// The architectures of its compute nodes' GPUs.
    pub arch: Option<Archs>,
    /// The MPI that its modules provide. Only a dry run on another machine uses this.
    pub mpi: Option<MpiKind>,
    /// How many GPUs a node has.
    pub gpus_per_node: Option<u32>,
    /// Whether jobs should request whole nodes.
    pub exclusive: bool,
    /// What PBS's `select` requests of each node, in place of its CPUs, ranks and GPUs.
    pub pbs_chunk: Option<String>,
    /// The modules to load for building and running, in order.
    pub modules: Vec<String>,
    /// The environment variables to set for building and running.
    pub variables: Vec<(String, String)>,
    /// Whether the profile is built in. Those come from public documentation, and are untested.
    pub shipped: bool,
    job: JobSettings,
    recognise: Recognition,
}

with_job_keys! {
    /// The keys of a site file.
    #[derive(Clone, Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct SiteFile {
        #[serde(rename = "version")]
        _version: u32,
        name: String,
        #[serde(deserialize_with = "parsed")]
        scheduler: Option<BatchSystem>,
        #[serde(deserialize_with = "parsed")]
        launcher: Option<Launcher>,
        #[serde(deserialize_with = "parsed")]
        backend: Option<Backend>,
        #[serde(deserialize_with = "parsed")]
        arch: Option<Archs>,
        #[serde(deserialize_with = "parsed")]
        mpi: Option<MpiKind>,
        #[serde(deserialize_with = "parsed", alias = "gpus-per-node")]
        gpus_per_node: Option<u32>,
        exclusive: bool,
        #[serde(deserialize_with = "non_empty", alias = "pbs-chunk")]
        pbs_chunk: Option<String>,
        #[serde(deserialize_with = "module_names")]
        modules: Vec<String>,
        #[serde(deserialize_with = "variables")]
        variables: Vec<(String, String)>,
        #[serde(alias = "recognize")]
        recognise: Recognition,
    }
}

#[allow(deprecated)]
impl From<SiteFile> for Site {
    fn from(file: SiteFile) -> Self {
        let batch_system = file.scheduler.or(file.launcher.and_then(Launcher::batch_system));
        let scheduler = batch_system.and_then(crate::Scheduler::of);
        Self {
            job: file.job(),
            name: file.name,
            scheduler,
            other_scheduler: batch_system.filter(|_| scheduler.is_none()),
            launcher: file.launcher,
            backend: file.backend,
            arch: file.arch,
            mpi: file.mpi,
            gpus_per_node: file.gpus_per_node,
            exclusive: file.exclusive,
            pbs_chunk: file.pbs_chunk,
            modules: file.modules,
            variables: file.variables,
            shipped: false,
            recognise: file.recognise,
        }
    }
}

/// How to recognise the site. A machine belongs to it if any host name or environment variable
/// matches. In either, one `*` matches any text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Recognition {
    #[serde(deserialize_with = "list", alias = "hostname")]
    hostnames: Vec<String>,
    #[serde(deserialize_with = "variables")]
    variables: Vec<(String, String)>,
}

fn matches_pattern(text: &str, pattern: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => text == pattern,
    }
}

/// Reads a list of modules. Names contain no spaces or commas, so `"gcc openmpi"` is two modules.
fn module_names<'de, D: serde::Deserializer<'de>>(
    input: D,
) -> std::result::Result<Vec<String>, D::Error> {
    Ok(list(input)?
        .join(" ")
        .split([' ', ','])
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect())
}

impl Site {
    /// The name of the site file that an instructor can put in the root of a handout.
    pub const HANDOUT_FILE: &str = "site.toml";

    /// The site's scheduler.
    #[allow(deprecated)]
    pub fn batch_system(&self) -> Option<BatchSystem> {
        self.scheduler.map(BatchSystem::from).or(self.other_scheduler)
    }

    /// The job settings in the profile.
    pub fn job(&self) -> JobSettings {
        self.job.clone()
    }

    /// Reads the handout's site file, if this machine appears to be that site. Students also use
    /// the handout on their laptops, where the profile must not apply.
    pub fn from_handout(env: &Env, root: &Path) -> Result<Option<Self>> {
        let file = root.join(Self::HANDOUT_FILE);
        let site = file.is_file().then(|| Self::read(&file)).transpose()?;
        let has_its_scheduler = |site: &Self| {
            site.batch_system().is_some()
                && crate::Location::detect(env).batch_system() == site.batch_system()
        };
        Ok(site.filter(|site| site.is_here(env).unwrap_or_else(|| has_its_scheduler(site))))
    }

    /// The built-in sites, in alphabetical order.
    pub fn built_in() -> Result<Vec<Self>> {
        let parse = |text| Ok(Self { shipped: true, ..toml_file::parse(text, "a built-in site")? });
        BUILT_IN_SITES.into_iter().map(parse).collect()
    }

    /// Returns the site that `choice` names: a built-in site, a file, or `none`. Without a choice,
    /// it returns the built-in site that this machine belongs to, if any.
    pub fn find(env: &Env, choice: Option<&str>) -> Result<Option<Self>> {
        let shipped = Self::built_in()?;
        let Some(choice) = choice.filter(|choice| !choice.is_empty()) else {
            return Ok(shipped.into_iter().find(|site| site.is_here(env) == Some(true)));
        };
        if let Some(site) = shipped.iter().find(|site| site.name.eq_ignore_ascii_case(choice)) {
            Ok(Some(site.clone()))
        } else if choice.eq_ignore_ascii_case("none") {
            Ok(None)
        } else if Self::looks_like_path(choice) || Path::new(choice).is_file() {
            Self::read(Path::new(choice)).map(Some)
        } else {
            let names: Vec<&str> = shipped.iter().map(|site| site.name.as_str()).collect();
            Err(Failure::usage(format!("there is no site `{choice}`"))
                .fix(format!("name one of {}, or a site's .toml file, or none", names.join(", "))))
        }
    }

    pub(crate) fn looks_like_path(choice: &str) -> bool {
        choice.contains(['/', '.'])
    }

    fn read(file: &Path) -> Result<Self> {
        let mut site: Self = toml_file::read(file)?;
        if site.name.is_empty() {
            site.name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        }
        site.name.retain(|c| !c.is_control());
        Ok(site)
    }

    /// Whether this machine belongs to the site, or `None` if the profile has no `[recognise]`
    /// table.
    pub fn is_here(&self, env: &Env) -> Option<bool> {
        let Recognition { hostnames, variables } = &self.recognise;
        let host = toolkits::host_name().to_lowercase();
        let names_host = |pattern: &String| matches_pattern(&host, &pattern.to_lowercase());
        let is_set = |(name, pattern): &(String, String)| {
            env.get(name).is_some_and(|value| matches_pattern(value, pattern))
        };
        (self.recognise != Recognition::default())
            .then(|| hostnames.iter().any(names_host) || variables.iter().any(is_set))
    }
}
