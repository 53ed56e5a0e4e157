//! Generates the `Cause` enum from `causes.tsv`, so that a misspelt cause is a compile error.

use std::{env, error::Error, fmt::Write, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=causes.tsv");
    let (mut variants, mut rows) = (String::new(), String::new());
    for (index, line) in fs::read_to_string("causes.tsv")?.lines().enumerate().skip(1) {
        let [id, meaning, fix] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(
                format!("causes.tsv:{}: expected an id, a meaning and a fix", index + 1).into()
            );
        };
        let name: String = id.split('-').map(capitalized).collect();
        writeln!(variants, "#[doc = {meaning:?}] {name},")?;
        writeln!(rows, "(Cause::{name}, {id:?}, {meaning:?}, {fix:?}),")?;
    }
    let code = format!(
        "/// A known reason for a failure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Cause {{ {variants} }}
        const TABLE: &[(Cause, &str, &str, &str)] = &[{rows}];"
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("table.rs"), code)?)
}

fn capitalized(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
