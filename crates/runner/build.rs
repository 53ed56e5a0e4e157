//! Embeds each `program.toml`, for use where the course's own files are absent: with no course, and
//! in a course or a pack from a release that had no such files.

use std::{env, error::Error, fmt::Write, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let mut folders: Vec<PathBuf> = Vec::new();
    for parent in [root.clone(), root.join("crates")] {
        folders.extend(fs::read_dir(parent)?.flatten().map(|entry| entry.path()));
    }
    folders.sort();

    let mut table = String::new();
    for folder in folders {
        let (name, file) = (folder.file_name().unwrap_or_default(), folder.join("program.toml"));
        if file.is_file() {
            println!("cargo::rerun-if-changed={}", file.display());
            writeln!(table, "({name:?}, {:?}),", fs::read_to_string(file)?)?;
        }
    }
    // A new step is a new package, and so changes this file.
    println!("cargo::rerun-if-changed={}", root.join("Cargo.lock").display());
    let table_file = PathBuf::from(env::var("OUT_DIR")?).join("descriptions.rs");
    Ok(fs::write(table_file, format!("&[{table}]"))?)
}
