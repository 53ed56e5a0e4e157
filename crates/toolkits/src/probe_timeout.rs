//! How long to wait for a driver or a tool that may never answer.

use std::time::Duration;

use causes::{Failure, Result};

use crate::Env;

/// The environment variable that sets [`Env::probe_timeout`], in seconds.
pub const PROBE_TIMEOUT_VARIABLE: &str = "BOOTCAMP_PROBE_TIMEOUT";

/// A cold GPU takes several seconds to start.
const DEFAULT: Duration = Duration::from_secs(15);

impl Env {
    /// How long a driver or a tool gets to answer: the user's valid setting, or else 15 s.
    pub fn probe_timeout(&self) -> Duration {
        self.chosen_probe_timeout().ok().flatten().unwrap_or(DEFAULT)
    }

    /// The probe timeout that the user has set, if any. Fails if the setting is not valid.
    pub fn chosen_probe_timeout(&self) -> Result<Option<Duration>> {
        let Some(text) = self.get(PROBE_TIMEOUT_VARIABLE) else { return Ok(None) };
        let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
        seconds.map(|seconds| Some(Duration::from_secs_f64(seconds))).ok_or_else(|| {
            Failure::usage(format!("`{text}` is not a valid {PROBE_TIMEOUT_VARIABLE}"))
                .fix("give a number of seconds above 0, up to a day")
        })
    }
}
