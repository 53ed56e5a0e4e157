//! Names from earlier releases. Each forwards to its replacement.

use std::path::Path;

use causes::Result;
use toolkits::Env;

use crate::Site;

/// The old name of [`prefer_loaded_versions`](crate::prefer_loaded_versions).
#[deprecated(note = "use `prefer_loaded_versions`")]
pub fn keeping_loaded(env: &Env, wanted: &[String]) -> Vec<String> {
    crate::prefer_loaded_versions(env, wanted)
}

impl Site {
    /// The old name of [`Site::HANDOUT_FILE`].
    #[deprecated(note = "use `Site::HANDOUT_FILE`")]
    pub const OF_COURSE: &str = Self::HANDOUT_FILE;

    /// The old name of [`Site::from_handout`].
    #[deprecated(note = "use `Site::from_handout`")]
    pub fn of_course(env: &Env, root: &Path) -> Result<Option<Self>> {
        Self::from_handout(env, root)
    }
}

/// The old names in `devices`.
pub(crate) mod devices {
    use causes::Result;
    use toolkits::Env;

    use crate::devices::{Group, group_ranks, write_rank_report};

    /// Calls [`write_rank_report`] with standard output.
    #[deprecated(note = "use `write_rank_report(env, std::io::stdout())`")]
    pub fn report_rank(env: &Env) -> Result {
        write_rank_report(env, std::io::stdout())
    }

    /// The old name of [`group_ranks`].
    #[deprecated(note = "use `group_ranks`")]
    pub fn fold_ranks(output: &str, count: u32) -> Result<Vec<Group>> {
        group_ranks(output, count)
    }
}

/// The old names in `health`.
pub(crate) mod health {
    use toolkits::Env;

    use crate::health::{Prerequisite, relevant_env_vars};

    /// The old name of [`Prerequisite`].
    #[deprecated(note = "use `Prerequisite`")]
    pub type Need = Prerequisite;

    /// The old name of [`relevant_env_vars`].
    #[deprecated(note = "use `relevant_env_vars`")]
    pub fn variables_that_matter(env: &Env) -> Vec<String> {
        relevant_env_vars(env)
    }
}
