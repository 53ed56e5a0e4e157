//! The job settings that both the config file and a site file can give.

use crate::WallTime;

/// A job's scheduler and launcher options, other than its size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JobSettings {
    /// The account to charge. Flux calls it a bank.
    pub account: Option<String>,
    /// The partition to run in. Flux calls it a queue.
    pub partition: Option<String>,
    /// The job's time limit.
    pub time: Option<WallTime>,
    /// A reservation, such as one made for a class.
    pub reservation: Option<String>,
    /// Extra arguments for the allocation request, such as `--qos=debug`.
    pub job_args: Vec<String>,
    /// Extra arguments for the launcher, such as `--cpu-bind=cores`.
    pub launcher_args: Vec<String>,
}

impl JobSettings {
    /// Fills the unset values from `fallback`. In the argument lists, `fallback`'s come first,
    /// because the later of two conflicting arguments wins.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            account: self.account.or(fallback.account),
            partition: self.partition.or(fallback.partition),
            time: self.time.or(fallback.time),
            reservation: self.reservation.or(fallback.reservation),
            job_args: [fallback.job_args, self.job_args].concat(),
            launcher_args: [fallback.launcher_args, self.launcher_args].concat(),
        }
    }
}

/// Declares a TOML file's struct with the keys of [`JobSettings`] added, and its `job` method.
///
/// `#[serde(flatten)]` would be simpler, but it cannot reject unknown keys, and it loses the line
/// number of an error.
macro_rules! with_job_keys {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($fields)*
            #[serde(deserialize_with = "crate::toml_file::non_empty", alias = "bank")]
            account: Option<String>,
            #[serde(deserialize_with = "crate::toml_file::non_empty", alias = "queue")]
            partition: Option<String>,
            #[serde(deserialize_with = "crate::toml_file::parsed")]
            time: Option<crate::WallTime>,
            #[serde(deserialize_with = "crate::toml_file::non_empty")]
            reservation: Option<String>,
            #[serde(deserialize_with = "crate::toml_file::list", alias = "job-args")]
            job_args: Vec<String>,
            #[serde(deserialize_with = "crate::toml_file::list", alias = "launcher-args")]
            launcher_args: Vec<String>,
        }

        impl $name {
            /// The job settings in this file.
            $visibility fn job(&self) -> crate::JobSettings {
                let Self { account, partition, time, reservation, job_args, launcher_args, .. } =
                    self.clone();
                crate::JobSettings { account, partition, time, reservation, job_args, launcher_args }
            }
        }
    };
}
pub(crate) use with_job_keys;
