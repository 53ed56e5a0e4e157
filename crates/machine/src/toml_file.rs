//! Reads the course's TOML files, with errors that give the line of a mistake.

use std::{fmt::Display, fs::File, io::Read, path::Path, str::FromStr};

use causes::{Failure, Result};
use serde::{Deserialize, Deserializer, de::DeserializeOwned, de::Error};

/// The newest format version that this release reads. A file without `version` is version 1.
pub const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 * 1024;

/// Reads a file of at most 256 KiB, checks its format version, and deserializes it.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let mut text = String::new();
    File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text)).map_err(
        |error| {
            Failure::usage(format!("cannot read {}: {error}", path.display()))
                .fix("give a TOML file, saved as UTF-8")
        },
    )?;
    if text.len() as u64 > MAX_BYTES {
        return Err(Failure::usage(format!(
            "{} is over the limit of {} KiB",
            path.display(),
            MAX_BYTES / 1024
        ))
        .fix("check that it is the file you meant"));
    }
    parse(&text, &path.display().to_string())
}

/// Like [`read`], for text that is already in memory. `name` stands for the file in errors.
pub fn parse<T: DeserializeOwned>(text: &str, name: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }

    let locate_error = |error: toml::de::Error| {
        let before = text.as_bytes().iter().take(error.span().map_or(0, |span| span.start));
        let index = before.filter(|&&byte| byte == b'\n').count();
        let line: String = text
            .lines()
            .nth(index)
            .unwrap_or_default()
            .chars()
            .filter(|c| !c.is_control())
            .take(200)
            .collect();
        Failure::usage(format!("{name}, line {}: {}", index + 1, error.message()))
            .detail(line)
            .fix("correct that line, which should look like key = \"text\"; docs/clusters.md lists the keys")
    };
    // The version is checked first, or a newer format's keys would be reported as typos.
    match toml::from_str::<Versioned>(text).map_err(locate_error)?.version {
        Some(version) if version > VERSION => Err(Failure::usage(format!(
            "{name} is in format {version}, but this release reads only up to format {VERSION}"
        ))
        .fix("use a newer release of the course")),
        _ => toml::from_str(text).map_err(locate_error),
    }
}

/// A value as text. People often omit the quotes, as in `account = 4711` or `time = 00:30:00`.
fn as_text(value: toml::Value) -> std::result::Result<String, String> {
    let text = match value {
        toml::Value::String(text) => text,
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Datetime(time) => time.to_string(),
        other => return Err(format!("expected text in quotes, found a {}", other.type_str())),
    };
    if text.contains(char::is_control) {
        return Err("expected one line of text, found a control character".into());
    }
    Ok(text)
}

fn parse_value<T: FromStr<Err: Display>, E: Error>(
    value: toml::Value,
) -> std::result::Result<T, E> {
    as_text(value).map_err(E::custom)?.trim().parse().map_err(E::custom)
}

/// For `deserialize_with`: an optional value, parsed with `FromStr`.
pub fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    input: D,
) -> std::result::Result<Option<T>, D::Error> {
    parse_value(toml::Value::deserialize(input)?).map(Some)
}

/// For `deserialize_with`: an optional string. An empty string counts as absent.
pub(crate) fn non_empty<'de, D: Deserializer<'de>>(
    input: D,
) -> std::result::Result<Option<String>, D::Error> {
    Ok(parsed(input)?.filter(|text: &String| !text.is_empty()))
}

/// For `deserialize_with`: a list of strings. A single string needs no brackets.
pub(crate) fn list<'de, D: Deserializer<'de>>(
    input: D,
) -> std::result::Result<Vec<String>, D::Error> {
    match toml::Value::deserialize(input)? {
        toml::Value::Array(values) => values.into_iter().map(parse_value).collect(),
        value => Ok(vec![parse_value(value)?]),
    }
}

/// For `deserialize_with`: a table of environment variables.
pub(crate) fn variables<'de, D: Deserializer<'de>>(
    input: D,
) -> std::result::Result<Vec<(String, String)>, D::Error> {
    #[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
    #[serde(try_from = "String")]
    struct Name(String);

    impl TryFrom<String> for Name {
        type Error = String;

        fn try_from(name: String) -> std::result::Result<Self, String> {
            let is_valid = name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if is_valid {
                Ok(Self(name))
            } else {
                Err(format!(
                    "{name:?} is not an environment variable's name: use letters, digits and _"
                ))
            }
        }
    }

    #[derive(Deserialize)]
    struct Value(#[serde(deserialize_with = "parsed")] Option<String>);

    let table = std::collections::BTreeMap::<Name, Value>::deserialize(input)?;
    Ok(table.into_iter().map(|(name, value)| (name.0, value.0.unwrap_or_default())).collect())
}
