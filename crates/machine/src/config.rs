//! The user's config file.

use std::path::PathBuf;

use causes::Result;
use serde::Deserialize;
use toolkits::{Archs, Backend, Env};

use crate::{
    Launcher,
    job::with_job_keys,
    toml_file::{self, parsed},
};

with_job_keys! {
    /// The user's default settings. Each key stands for the flag of the same name.
    #[derive(Clone, Debug, Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Config {
        #[serde(rename = "version")]
        _version: u32,
        /// The name of a built-in site, or the path of a site file.
        #[serde(deserialize_with = "parsed")]
        pub site: Option<String>,
        /// The GPU backend to build for.
        #[serde(deserialize_with = "parsed")]
        pub backend: Option<Backend>,
        /// The architectures of the compute nodes' GPUs.
        #[serde(deserialize_with = "parsed")]
        pub arch: Option<Archs>,
        /// The launcher that starts the ranks.
        #[serde(deserialize_with = "parsed")]
        pub launcher: Option<Launcher>,
    }
}

impl Config {
    /// Reads `BOOTCAMP_CONFIG`, or else `bootcamp/config.toml` in the user's configuration folder.
    pub fn load(env: &Env) -> Result<Self> {
        let folder =
            env.path("XDG_CONFIG_HOME").or_else(|| Some(env.path("HOME")?.join(".config")));
        let default_file =
            folder.map(|folder| folder.join("bootcamp/config.toml")).filter(|file| file.exists());
        let Some(file): Option<PathBuf> = env.path("BOOTCAMP_CONFIG").or(default_file) else {
            return Ok(Self::default());
        };
        let mut config: Self = toml_file::read(&file)?;
        // A site file's path is relative to the config file, not to the working directory.
        if let Some(site) = config.site.as_mut().filter(|site| crate::Site::looks_like_path(site)) {
            let in_home =
                site.strip_prefix("~/").and_then(|rest| Some(env.path("HOME")?.join(rest)));
            *site = in_home
                .unwrap_or_else(|| file.with_file_name("").join(&site))
                .to_string_lossy()
                .into_owned();
        }
        Ok(config)
    }
}
