//! Finds the course.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};
use toolkits::Env;

use crate::{cache, description::built_in_steps};

/// Marks a folder that `dist` wrote.
pub(crate) const PACK_MARK: &str = "dist.toml";

/// Whether `dist` wrote `folder`. Other tools name a file `dist.toml` too, but add no `bin`.
pub(crate) fn is_pack(folder: &Path) -> bool {
    folder.join(PACK_MARK).is_file() && folder.join("bin").is_dir()
}

/// The steps: as sources, or already built.
#[derive(Clone, Debug)]
pub enum Course {
    /// A copy of the sources.
    Checkout {
        /// The workspace's folder.
        root: PathBuf,
        /// Where everything that is built goes.
        target: PathBuf,
    },
    /// A folder from `dist`.
    Packed(PathBuf),
}

impl Course {
    /// Finds the pack that this command is part of, or else the course at or above
    /// `BOOTCAMP_COURSE` or the current folder.
    pub fn find(env: &Env) -> Result<Self> {
        let own_pack =
            env::current_exe().ok().and_then(|command| Some(command.parent()?.to_owned()));
        let own_pack = own_pack.filter(|folder| is_pack(folder));
        let start = own_pack.or(env.path("BOOTCAMP_COURSE")).unwrap_or(".".into());
        let start = fs::canonicalize(&start).context(format!("cannot open {}", start.display()))?;
        let course = start.ancestors().find_map(|folder| {
            if is_pack(folder) {
                return Some(Self::Packed(folder.into()));
            }
            let is_checkout = folder.join("Cargo.toml").is_file()
                && built_in_steps().any(|step| folder.join(step).is_dir());
            is_checkout.then(|| Self::Checkout {
                root: folder.into(),
                target: cache::target_of(env, folder),
            })
        });
        course.ok_or_else(|| {
            Failure::usage(format!("there is no course in or above {}", start.display()))
                .fix("change to the course's folder, or set BOOTCAMP_COURSE to it")
                .fix("bootcamp init DIR, which writes one")
        })
    }

    /// The place in the cache for a copy of the course, for an installed command that is outside any.
    /// Each `name` has its own. It is `None` if the user has no cache.
    pub fn in_cache(env: &Env, name: &str) -> Option<Self> {
        let root = cache::folder(env)?.join("courses").join(name);
        Some(Self::Checkout { target: cache::target_of(env, &root), root })
    }

    /// The folder with each step's latest build.
    pub fn bin_dir(&self) -> PathBuf {
        match self {
            Self::Checkout { target, .. } => target.join("bin"),
            Self::Packed(root) => root.join("bin"),
        }
    }

    /// The link to the latest build of a step, or its copy in a pack.
    pub fn latest_binary(&self, name: &str) -> PathBuf {
        self.bin_dir().join(name)
    }
}
