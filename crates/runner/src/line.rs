use std::{borrow::Cow, env, fmt, path::Path, process::Command};

use toolkits::Env;

/// A command, which prints as a line that can be pasted into a shell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) variables: Vec<(String, String)>,
    /// The program, then its arguments.
    pub(crate) words: Vec<String>,
    /// Whether its standard output is only for us to read, and is not passed on.
    pub(crate) captured: bool,
}

impl Line {
    pub(crate) fn new(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub(crate) fn args(&mut self, words: impl IntoIterator<Item = impl Into<String>>) {
        self.words.extend(words.into_iter().map(Into::into));
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Into<String>) {
        self.variables.push((name.into(), value.into()));
    }

    pub(crate) fn program(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub(crate) fn command(&self, env: &Env) -> Command {
        let mut command = env.command(self.program());
        command.args(self.words.iter().skip(1)).envs(self.variables.iter().cloned());
        command
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variables =
            self.variables.iter().map(|(name, value)| format!("{name}={}", quote(value)));
        let words = self.words.iter().map(|word| quote(word).into_owned());
        f.write_str(&variables.chain(words).collect::<Vec<_>>().join(" "))
    }
}

/// Keeps a word text in a shell. `shlex` would also quote `--mpi=pmix`, which nobody types so.
pub fn quote(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+=.,:/@%".contains(c);
    match !word.is_empty() && word.chars().all(plain) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")).into(),
    }
}

/// A path as a person would type it from here.
pub(crate) fn short(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    // With no slash, a shell would look for it on PATH.
    let below = path.strip_prefix(here).ok().filter(|rest| rest.components().count() > 1);
    below.unwrap_or(path).to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_real_shell_reads_a_printed_line_back(words in prop::collection::vec("[ -~é\n]{0,12}", 1..5)) {
            let mut line = Line::new(["printf", r"%s\0"]);
            line.args(&words);
            let output = Command::new("sh").args(["-c", &line.to_string()]).output().unwrap();
            prop_assert_eq!(String::from_utf8(output.stdout).unwrap(), words.join("\0") + "\0");
        }
    }
}
