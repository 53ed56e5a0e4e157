//! Gives a Rust project its own copy of the course's libraries, so that it outlives the checkout.

use std::{collections::BTreeMap, path::Path};

use causes::{Context, Failure, Result};
use toml::{Table, Value};

use super::{Tree, file, folder};

/// The folder of the libraries, both in the course and in a project.
const CRATES: &str = "crates";

/// The folders of a crate that a project does not need.
const UNUSED_FOLDERS: [&str; 4] = ["tests", "benches", "examples", "src/bin"];

/// The manifest's tables for those folders, and the lints, which belong to the course's workspace.
const UNUSED_TABLES: [&str; 5] = ["dev-dependencies", "test", "bench", "example", "lints"];

const DEPENDENCY_TABLES: [&str; 2] = ["dependencies", "build-dependencies"];

/// The names of the packages in the course's lock file. A project must not take one of them.
pub(super) fn locked_names(course: &Tree) -> Result<Vec<String>> {
    let lock = parse(course, "Cargo.lock")?;
    Ok(array(lock.get("package")).iter().map(|package| text(package, "name").into()).collect())
}

/// Adds each crate that the project's manifest leads to, with their licences and a lock file.
pub(super) fn copy_dependencies(course: &Tree, project: &mut Tree, name: &str) -> Result {
    let workspace = parse(course, "Cargo.toml")?.remove("workspace").unwrap_or(Table::new().into());
    let own = parse(project, "Cargo.toml")?;
    let mut wanted = local_dependencies(&own);
    let mut manifests = BTreeMap::from([(name.to_owned(), own)]);
    while let Some(name) = wanted.pop() {
        if manifests.contains_key(&name) {
            continue;
        }
        let manifest = copy_crate(course, project, &workspace, &Path::new(CRATES).join(&name))?;
        wanted.extend(local_dependencies(&manifest));
        manifests.insert(name, manifest);
    }

    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        project.insert(Path::new(CRATES).join(licence), file(course, licence)?.into());
    }
    project.insert("rustfmt.toml".into(), file(course, "rustfmt.toml")?.into());
    let lock = trim_lock(parse(course, "Cargo.lock")?, &manifests);
    project.insert("Cargo.lock".into(), lock.to_string().into());
    Ok(())
}

/// Returns the crate's new manifest, which inherits nothing from the course's workspace.
fn copy_crate(course: &Tree, project: &mut Tree, workspace: &Value, dir: &Path) -> Result<Table> {
    for (path, bytes) in folder(course, dir)? {
        if !UNUSED_FOLDERS.iter().any(|unused| path.starts_with(unused)) {
            project.insert(dir.join(path), bytes.into());
        }
    }
    let path = dir.join("Cargo.toml");
    let mut manifest = parse(course, &path)?;
    manifest.retain(|key, _| !UNUSED_TABLES.contains(&key));
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        package.remove("readme");
    }
    for name in ["package"].into_iter().chain(DEPENDENCY_TABLES) {
        let inherited = workspace.get(if name == "package" { name } else { "dependencies" });
        let Some(Value::Table(table)) = manifest.get_mut(name) else { continue };
        for (key, value) in table.iter_mut().filter(|(_, value)| value.get("workspace").is_some()) {
            let base = inherited.and_then(|table| table.get(key)).ok_or_else(|| {
                Failure::usage(format!(
                    "{} inherits {key}, which the workspace lacks",
                    path.display()
                ))
                .fix("restore the course's Cargo.toml")
            })?;
            *value = inherit(value, base);
        }
    }
    // The unit tests in `src/` need the dev-dependencies, so `cargo test` must not build them.
    if let Value::Table(lib) = manifest.entry("lib").or_insert(Table::new().into()) {
        lib.extend(["test", "doctest", "bench"].map(|kind| (kind.into(), false.into())));
    }
    project.insert(path, manifest.to_string().into());
    Ok(manifest)
}

/// Resolves `{ workspace = true, … }` as Cargo does: the two lists of features add up.
fn inherit(own: &Value, base: &Value) -> Value {
    let mut merged = own.as_table().cloned().unwrap_or_default();
    merged.remove("workspace");
    match base {
        Value::Table(base) => merged.extend(base.clone()),
        _ if merged.is_empty() => return base.clone(),
        version => merged.extend([("version".into(), version.clone())]),
    }
    let features = [array(base.get("features")), array(own.get("features"))].concat();
    if !features.is_empty() {
        merged.insert("features".into(), features.into());
    }
    // The workspace's paths start from its root, which is two folders above a crate.
    if let Some(Value::String(path)) = merged.get_mut("path") {
        path.insert_str(0, "../../");
    }
    merged.into()
}

fn dependencies(manifest: &Table) -> impl Iterator<Item = (&String, &Value)> {
    DEPENDENCY_TABLES.into_iter().filter_map(|name| manifest.get(name)?.as_table()).flatten()
}

/// The names of the folders in `crates/` that a manifest depends on.
fn local_dependencies(manifest: &Table) -> Vec<String> {
    let paths = dependencies(manifest).filter_map(|(_, source)| source.get("path")?.as_str());
    paths.map(|path| files::name_of(Path::new(path))).collect()
}

/// Keeps the pinned versions of all that `manifests` lead to, and drops the rest.
fn trim_lock(mut lock: Table, manifests: &BTreeMap<String, Table>) -> Table {
    let all = array(lock.get("package"));
    // An entry of `dependencies` is a name, followed by a version if the lock file has several.
    let find = |entry: &str| {
        all.iter().find(|package| {
            let name = text(package, "name");
            entry == name || entry == format!("{name} {}", text(package, "version"))
        })
    };
    let entries_of = |package: &Value| -> Vec<String> {
        let entries = array(package.get("dependencies")).iter();
        entries.filter_map(|entry| entry.as_str().map(String::from)).collect()
    };

    let mut kept = Vec::new();
    for (name, manifest) in manifests {
        // The project itself is not in the course's lock file.
        let locked = find(name).map(entries_of).unwrap_or_default();
        let entry_for = |(name, _): (&String, _)| {
            let with_version = locked.iter().find(|entry| entry.starts_with(&format!("{name} ")));
            with_version.unwrap_or(name).clone()
        };
        let mut entries: Vec<String> = dependencies(manifest).map(entry_for).collect();
        entries.sort();
        entries.dedup();
        let version = manifest.get("package").map_or("", |package| text(package, "version"));
        kept.push(Value::Table(Table::from_iter([
            ("name".into(), name.as_str().into()),
            ("version".into(), version.into()),
            ("dependencies".into(), entries.into()),
        ])));
    }
    let mut wanted: Vec<String> = kept.iter().flat_map(entries_of).collect();
    while let Some(entry) = wanted.pop() {
        let from_registry = find(&entry).filter(|package| package.get("source").is_some());
        if let Some(package) = from_registry.filter(|package| !kept.contains(package)) {
            wanted.extend(entries_of(package));
            kept.push(package.clone());
        }
    }
    lock.insert("package".into(), kept.into());
    lock
}

fn parse(files: &Tree, path: impl AsRef<Path>) -> Result<Table> {
    let text = String::from_utf8_lossy(file(files, &path)?);
    text.parse().context(format!("cannot read the course's {}", path.as_ref().display()))
}

fn array(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn text<'a>(table: &'a Value, key: &str) -> &'a str {
    table.get(key).and_then(Value::as_str).unwrap_or_default()
}
