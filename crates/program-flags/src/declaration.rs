//! Reads the `[[flag]]` tables. `docs/architecture.md` lists their keys.

use causes::{Failure, Result};
use toml::de::{DeTable, DeValue};

const KEYS: [&str; 9] =
    ["name", "help", "value", "default", "min", "max", "choices", "group", "requires"];

/// One `--flag` of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    pub(crate) name: String,
    pub(crate) help: String,
    pub(crate) value: Value,
    pub(crate) default: Option<String>,
    /// At most one flag of a group may be given.
    pub(crate) group: Option<String>,
    /// A flag or a group that must be given with this flag.
    pub(crate) requires: Option<String>,
}

/// What follows the flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    None,
    /// An `i32`, as MPI's counts are.
    Integer {
        min: i32,
        max: i32,
    },
    Number,
    /// Any text, unless there are `choices`.
    Text {
        choices: Vec<String>,
    },
    Path,
    Device,
    Devices,
}

impl Flag {
    /// Its name without the dashes, such as `gpu-aware`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a value follows it.
    pub fn takes_value(&self) -> bool {
        self.value != Value::None
    }

    /// Whether its value is one or more device ids.
    pub fn selects_devices(&self) -> bool {
        matches!(self.value, Value::Device | Value::Devices)
    }

    /// Its line in `--help`, with its default.
    pub fn help(&self) -> String {
        match &self.default {
            Some(default) => format!("{} [default: {default}]", self.help),
            None => self.help.clone(),
        }
    }

    /// What stands for its value in `--help`.
    pub fn value_name(&self) -> String {
        if self.selects_devices() { "ID".into() } else { self.name.to_uppercase() }
    }
}

/// The flags that the text of a `program.toml` declares, in order.
pub fn parse(text: &str) -> Result<Vec<Flag>> {
    let document = DeTable::parse(text).map_err(|error| mistake(error.to_string()))?;
    let Some(tables) = document.get_ref().get("flag") else { return Ok(Vec::new()) };
    let tables =
        tables.get_ref().as_array().ok_or_else(|| mistake("write [[flag]], not [flag]"))?;
    let flags: Vec<Flag> =
        tables.iter().map(|table| flag(table.get_ref())).collect::<Result<_>>()?;
    check_references(&flags)?;
    Ok(flags)
}

fn flag(table: &DeValue) -> Result<Flag> {
    let table = table.as_table().ok_or_else(|| mistake("a flag must be a [[flag]] table"))?;
    if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.get_ref().as_ref())) {
        let (key, known) = (key.get_ref(), KEYS.join(", "));
        return Err(mistake(format!("a flag has no key `{key}`; its keys are {known}")));
    }
    let text = |key: &str| table.get(key).map(|value| scalar(key, value.get_ref())).transpose();
    let required = |key: &str| text(key)?.ok_or_else(|| mistake(format!("a flag lacks `{key}`")));
    let bound = |key: &str, otherwise: i32| match text(key)? {
        Some(number) => number.parse().map_err(|_| mistake(format!("`{key}` must be an integer"))),
        None => Ok(otherwise),
    };
    let value = match text("value")?.as_deref() {
        None => Value::None,
        Some("integer") => {
            Value::Integer { min: bound("min", i32::MIN)?, max: bound("max", i32::MAX)? }
        }
        Some("number") => Value::Number,
        Some("text") => {
            let choices = table.get("choices").and_then(|list| list.get_ref().as_array());
            let choices = choices.into_iter().flatten().map(|one| scalar("choices", one.get_ref()));
            Value::Text { choices: choices.collect::<Result<_>>()? }
        }
        Some("path") => Value::Path,
        Some("device") => Value::Device,
        Some("devices") => Value::Devices,
        Some(other) => {
            let known = "integer, number, text, path, device or devices";
            return Err(mistake(format!("`value` is {other:?}, and must be {known}")));
        }
    };
    let (default, group, requires) = (text("default")?, text("group")?, text("requires")?);
    Ok(Flag { name: required("name")?, help: required("help")?, value, default, group, requires })
}

fn scalar(key: &str, value: &DeValue) -> Result<String> {
    match value {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) => Ok(number.to_string()),
        DeValue::Float(number) => Ok(number.to_string()),
        _ => Err(mistake(format!("a flag's `{key}` must be text or a number"))),
    }
}

/// clap panics on each of these mistakes, so they are refused here.
fn check_references(flags: &[Flag]) -> Result {
    let is_flag = |name: &String| flags.iter().any(|flag| flag.name == *name);
    let is_group = |name: &String| flags.iter().any(|flag| flag.group.as_ref() == Some(name));
    for (index, flag) in flags.iter().enumerate() {
        let Flag { name, group, requires, .. } = flag;
        let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
        let problem = if !is_plain || name == "help" {
            "needs another name, of lower-case letters, digits and dashes"
        } else if flags[..index].iter().any(|earlier| earlier.name == *name) {
            "is declared twice"
        } else if group.as_ref().is_some_and(|group| is_flag(group) || group == "help") {
            "is in a group that has a flag's name"
        } else if requires.as_ref().is_some_and(|other| other == name) {
            "requires itself"
        } else if requires.as_ref().is_some_and(|other| !is_flag(other) && !is_group(other)) {
            "requires something that is neither a flag nor a group"
        } else if flag.default.is_some() && !flag.takes_value() {
            "has a default, and takes no value"
        } else {
            continue;
        };
        return Err(mistake(format!("the flag {name:?} {problem}")));
    }
    Ok(())
}

fn mistake(what: impl Into<String>) -> Failure {
    Failure::usage(what).fix("correct program.toml; docs/architecture.md lists its keys")
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_mistake_is_named() {
        for (keys, message) in [
            ("name = 'a'", "lacks `help`"),
            ("name = 'a'\nhelp = ''\nvalu = 'text'", "no key `valu`"),
            ("name = 'a'\nhelp = ''\nvalue = 'int'", "must be integer,"),
            ("name = '--a'\nhelp = ''", "needs another name"),
            ("name = 'a'\nhelp = ''\nrequires = 'b'", "neither a flag nor a group"),
            ("name = 'a'\nhelp = ''\n[[flag]]\nname = 'a'\nhelp = ''", "declared twice"),
        ] {
            let failure = parse(&format!("[[flag]]\n{keys}")).unwrap_err();
            assert!(failure.what().contains(message), "{failure}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_declaration_reads_back(name in "[a-g][a-z0-9-]{0,8}", help in "[ -&(-~]{0,20}", min: i32) {
            let text = format!("[[flag]]\nname = '{name}'\nhelp = '{help}'\nvalue = 'integer'\nmin = {min}");
            let value = Value::Integer { min, max: i32::MAX };
            let flag = Flag { name, help, value, default: None, group: None, requires: None };
            prop_assert_eq!(parse(&text), Ok(vec![flag]));
        }
    }
}
