//! A command as a value, which can be run, or printed ready to paste into a shell.

use std::{
    borrow::Cow,
    env,
    ffi::{OsStr, OsString},
    fmt,
    path::{Path, PathBuf},
    process::Command,
};

use toolkits::Env;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CommandLine {
    /// The environment variables that are set for this command alone.
    pub(crate) env: Vec<(String, String)>,
    /// The environment variables that this command must not inherit.
    pub(crate) unset_env: Vec<&'static str>,
    /// The program, then its arguments.
    pub(crate) argv: Vec<OsString>,
    /// The folder to run in, if it is not the current one.
    pub(crate) folder: Option<PathBuf>,
}

impl CommandLine {
    pub(crate) fn new(argv: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { argv: argv.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub(crate) fn arg(&mut self, argument: impl Into<OsString>) -> &mut Self {
        self.argv.push(argument.into());
        self
    }

    pub(crate) fn args(&mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) {
        self.argv.extend(arguments.into_iter().map(Into::into));
    }

    /// Sets an environment variable, unless this command already sets it.
    pub(crate) fn set_env(&mut self, name: &str, value: impl Into<String>) {
        if self.env.iter().all(|(set, _)| set != name) {
            self.env.push((name.into(), value.into()));
        }
    }

    /// This command, started by `launcher`.
    pub(crate) fn under(mut self, launcher: impl IntoIterator<Item = String>) -> Self {
        self.argv.splice(..0, launcher.into_iter().map(OsString::from));
        self
    }

    pub(crate) fn program(&self) -> &OsStr {
        self.argv.first().map(OsString::as_os_str).unwrap_or_default()
    }

    pub(crate) fn to_command(&self, env: &Env) -> Command {
        let mut command = env.command(self.program());
        command.args(self.argv.iter().skip(1)).envs(self.env.iter().cloned());
        for name in &self.unset_env {
            command.env_remove(name);
        }
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let env = self.env.iter().map(|(name, value)| format!("{name}={}", quote(value)));
        let mut command: Vec<String> =
            self.unset_env.iter().map(|name| format!("-u {name}")).collect();
        if !command.is_empty() {
            command.insert(0, "env".into());
        }
        command.extend(env.chain(self.argv.iter().map(quote_os)));
        match &self.folder {
            Some(folder) => write!(f, "(cd {} && {})", quote_os(folder), command.join(" ")),
            None => f.write_str(&command.join(" ")),
        }
    }
}

/// Quotes `text` so that a shell reads it as one argument.
pub fn quote(text: &str) -> Cow<'_, str> {
    // shlex would also quote `--mpi=pmix`, which nobody types that way.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+=.,:/@%".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.into();
    }
    // With NUL allowed, shlex has no other reason to fail.
    shlex::Quoter::new().allow_nul(true).quote(text).unwrap_or_default()
}

/// Like [`quote`]. Bytes that are not UTF-8 are written in bash's `$'\xff'` form.
pub(crate) fn quote_os(text: impl AsRef<OsStr>) -> String {
    match text.as_ref().to_str() {
        Some(text) => quote(text).into_owned(),
        None => format!("$'{}'", text.as_ref().as_encoded_bytes().escape_ascii()),
    }
}

/// An absolute path as a person would type it in the current folder.
pub(crate) fn as_typed(path: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    let Ok(relative) = path.strip_prefix(here) else { return path.into() };
    // A shell would look for a bare name on PATH, and a tool would read `-x/y` as an option.
    let looks_like_option = relative.as_os_str().as_encoded_bytes().starts_with(b"-");
    match relative.components().count() {
        0 => ".".into(),
        count if count == 1 || looks_like_option => Path::new(".").join(relative),
        _ => relative.into(),
    }
}

/// The program's bare name if a shell would find this very file by it, and otherwise its path.
pub(crate) fn by_name_if_on_path(env: &Env, program: PathBuf) -> PathBuf {
    let name = files::name_of(&program);
    if env.which(&name).as_ref() == Some(&program) { name.into() } else { program }
}

/// An option with a path joined to it, such as `-I/opt/include`.
pub(crate) fn with_path(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].join(OsStr::new(""))
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStringExt;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_real_shell_reads_a_printed_command_back(
            texts in prop::collection::vec("[ -~é\n]{0,12}", 1..5),
            bytes in prop::collection::vec(1..=u8::MAX, 0..12),
        ) {
            let mut command = CommandLine::new(["printf", r"%s\0"]);
            command.args(&texts);
            command.arg(OsString::from_vec(bytes.clone()));
            let output = Command::new("bash").args(["-c", &command.to_string()]).output().unwrap();
            prop_assert_eq!(output.stdout, [texts.join("\0").as_bytes(), b"\0", &bytes, b"\0"].concat());
        }
    }
}
