//! Finds libraries that lack a required symbol version, such as `GLIBCXX_3.4.32`.

use std::{collections::BTreeSet, ffi::OsString};

use causes::{Cause, Failure};

use crate::{Library, Report, report::comma_separated};

/// One finding for each library that lacks a symbol version that another file was linked against.
pub(super) fn too_old(report: &Report) -> impl Iterator<Item = Failure> {
    report.libraries().iter().filter_map(|library| missing_versions(report, library))
}

fn missing_versions(report: &Report, library: &Library) -> Option<Failure> {
    let defined = &library.elf()?.dynamic.versions_defined;
    // If a library has no symbol versions at all, the loader only prints a warning.
    if defined.is_empty() {
        return None;
    }
    let mut lacking = BTreeSet::new();
    let mut evidence = Vec::new();
    for user in &report.process {
        let needs = user.elf().into_iter().flat_map(|elf| &elf.dynamic.versions_needed);
        for (_, versions) in needs.filter(|(name, _)| library.has_name(name)) {
            let absent: Vec<_> =
                versions.iter().filter(|v| !defined.contains(v)).map(Version::new).collect();
            if !absent.is_empty() {
                evidence.push(format!(
                    "{} needs {}",
                    user.name(),
                    comma_separated(absent.iter().map(|v| &v.name))
                ));
                lacking.extend(absent);
            }
        }
    }

    let wanted = lacking.last()?;
    let offered = defined.iter().map(Version::new).filter(|v| v.family == wanted.family).max();
    evidence.push(report.provenance(library));
    if let Some(newest) = offered {
        evidence.push(format!("the newest that it has is {}", newest.name));
    }
    let fix = match &*wanted.family {
        "GLIBC" => "build on this system, or on one whose glibc is no newer",
        "GLIBCXX" | "CXXABI" | "GCC" | "GFORTRAN" | "GOMP" => {
            "load the module of the compiler that built it, ahead of any conda environment"
        }
        _ => {
            "load the release of this library that it was built with, or build it again with this one"
        }
    };
    let failure =
        Failure::new(format!("{} lacks the symbol version {}", library.name(), wanted.name));
    Some(failure.because(Cause::SymbolVersionTooOld).detail(evidence.join("\n")).fix(fix))
}

/// A symbol version such as `GLIBC_2.34`. Versions compare numerically, so 2.9 is before 2.34.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    family: String,
    numbers: Vec<u32>,
    name: String,
}

impl Version {
    fn new(name: &OsString) -> Self {
        let name = name.to_string_lossy();
        let (family, numbers) = name.split_once('_').unwrap_or((&name, ""));
        Self {
            family: family.into(),
            numbers: numbers.split('.').map_while(|number| number.parse().ok()).collect(),
            name: name.to_string(),
        }
    }
}
