//! Writes a program's `Args` struct, as one would write it by hand with clap's derive macro.

use std::{env, fs, path::Path};

use causes::{Context, Result};

use crate::declaration::{Flag, Value, parse};

/// For a `build.rs`: writes `$OUT_DIR/args.rs`, with a field for each flag in `program.toml`.
///
/// A flag that takes device ids uses the type `DeviceId`, which the program must have in scope.
pub fn generate_args() -> Result {
    println!("cargo::rerun-if-changed=program.toml");
    let text = fs::read_to_string("program.toml").context("cannot read program.toml")?;
    let fields: String = parse(&text)?.iter().map(field).collect();
    let source =
        format!("#[derive(clap::Parser)]\n#[command(about)]\nstruct Args {{\n{fields}}}\n");
    let folder = env::var("OUT_DIR").context("OUT_DIR, which Cargo sets for a build script")?;
    fs::write(Path::new(&folder).join("args.rs"), source).context("cannot write args.rs")
}

fn field(flag: &Flag) -> String {
    let mut attributes =
        vec![format!("id = {0:?}, long = {0:?}, help = {1:?}", flag.name, flag.help)];
    let optional =
        [("default_value", &flag.default), ("group", &flag.group), ("requires", &flag.requires)];
    for (name, value) in optional {
        attributes.extend(value.iter().map(|value| format!("{name} = {value:?}")));
    }
    if flag.takes_value() {
        attributes.push(format!("value_name = {:?}", flag.value_name()));
    }
    match &flag.value {
        Value::Integer { min, max } => {
            attributes
                .push(format!("value_parser = clap::value_parser!(i32).range({min}..={max})"));
        }
        Value::Text { choices } if !choices.is_empty() => {
            attributes.push(format!("value_parser = {choices:?}"));
        }
        Value::Devices => attributes.push("value_delimiter = ','".into()),
        _ => {}
    }
    let (attributes, name) = (attributes.join(", "), flag.name.replace('-', "_"));
    format!("    #[arg({attributes})]\n    {name}: {},\n", rust_type(flag))
}

fn rust_type(flag: &Flag) -> String {
    let single = match flag.value {
        Value::None => return "bool".into(),
        Value::Devices => return "Vec<DeviceId>".into(),
        Value::Integer { .. } => "i32",
        Value::Number => "f64",
        Value::Text { .. } => "String",
        Value::Path => "std::path::PathBuf",
        Value::Device => "DeviceId",
    };
    if flag.default.is_some() { single.into() } else { format!("Option<{single}>") }
}
