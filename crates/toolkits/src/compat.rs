//! Released names that have been replaced.

use std::time::Duration;

use causes::Result;

use crate::{Env, PROBE_TIMEOUT_VARIABLE};

/// The old name of [`PROBE_TIMEOUT_VARIABLE`].
#[deprecated(note = "use PROBE_TIMEOUT_VARIABLE")]
pub const PATIENCE_VARIABLE: &str = PROBE_TIMEOUT_VARIABLE;

impl Env {
    /// The old name of [`Env::probe_timeout`].
    #[deprecated(note = "use probe_timeout")]
    pub fn patience(&self) -> Duration {
        self.probe_timeout()
    }

    /// The old name of [`Env::chosen_probe_timeout`].
    #[deprecated(note = "use chosen_probe_timeout")]
    pub fn chosen_patience(&self) -> Result<Option<Duration>> {
        self.chosen_probe_timeout()
    }
}
