//! The same flags as clap arguments, for the command, which reads `program.toml` when it runs.

use clap::{Arg, ArgAction, builder::PossibleValuesParser, value_parser};

use crate::declaration::{Flag, Value};

impl Flag {
    /// An argument that accepts what the program's own `Args` accepts. Its id is the flag's name.
    pub fn to_arg(&self) -> Arg {
        let mut arg = Arg::new(&self.name).long(&self.name).help(&self.help);
        if let Some(group) = &self.group {
            arg = arg.group(group);
        }
        if let Some(other) = &self.requires {
            arg = arg.requires(other);
        }
        if self.takes_value() {
            arg = arg.value_name(self.value_name()).default_values(&self.default);
        }
        match &self.value {
            Value::None => arg.action(ArgAction::SetTrue),
            &Value::Integer { min, max } => {
                arg.value_parser(value_parser!(i32).range(i64::from(min)..=i64::from(max)))
            }
            Value::Number => arg.value_parser(value_parser!(f64)),
            Value::Text { choices } if choices.is_empty() => arg,
            Value::Text { choices } => arg.value_parser(PossibleValuesParser::new(choices)),
            Value::Path => arg.value_parser(value_parser!(std::path::PathBuf)),
            Value::Device | Value::Devices => arg.value_parser(device_ids),
        }
    }
}

/// Checks the form of a list such as `0,1` or `0:1`. Only the program can tell which devices exist.
pub fn device_ids(text: &str) -> Result<String, &'static str> {
    let is_id = |id: &str| id.splitn(2, ':').all(|number| number.trim().parse::<u32>().is_ok());
    if text.split(',').all(is_id) {
        Ok(text.into())
    } else {
        Err("write 1, or on OpenCL PLATFORM:DEVICE such as 0:1")
    }
}
