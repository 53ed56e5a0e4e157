use std::{
    collections::HashMap,
    env,
    ffi::{OsStr, OsString},
    path::PathBuf,
};

/// The surroundings in which a file would be started.
#[derive(Clone, Debug)]
pub struct Environment {
    variables: HashMap<OsString, OsString>,
    pub(crate) cache_file: PathBuf,
}

impl Environment {
    /// One with no variable set.
    pub fn empty() -> Self {
        Self { variables: HashMap::new(), cache_file: "/etc/ld.so.cache".into() }
    }

    /// This process's own.
    pub fn current() -> Self {
        Self::empty().with(env::vars_os())
    }

    /// Sets variables, as a job's launcher would.
    #[must_use]
    pub fn with(
        mut self,
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Self {
        let variables = variables.into_iter();
        self.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// Reads another `ld.so.cache` than the system's.
    #[must_use]
    pub fn with_cache_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.cache_file = file.into();
        self
    }

    /// To the loader, an empty variable is one that is not set.
    pub(crate) fn get(&self, name: &str) -> Option<&OsStr> {
        let value = self.variables.get(OsStr::new(name))?;
        (!value.is_empty()).then_some(value)
    }
}
