//! Names and paths that Cargo and CMake accept.

use std::path::Path;

use causes::{Failure, Result};

use super::Language;

/// Names that a program cannot have, in lower case.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    // Cargo's folders, which stand beside the binary.
    "build", "deps", "examples", "incremental",
    // CMake's own targets and files.
    "all", "all_build", "clean", "cmake_check_build_system", "cmake_force", "cmakefiles", "codegen",
    "default_target", "depend", "edit_cache", "help", "install", "list_install_components",
    "makefile", "package", "package_source", "preinstall", "rebuild_cache", "run_tests", "test",
    "zero_check",
    // Libraries that the templates link by name. CMake would take these for the program itself.
    "dl", "gtl", "m",
];

/// Cargo adds a hash to the name, and the result must still be a valid file name.
const LONGEST: usize = 64;

/// The name of the package, target and program in `dir`. It is none of `taken`.
pub(super) fn of_project(dir: &Path, taken: &[String]) -> String {
    let folder = files::name_of(dir);
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let words: Vec<&str> = folder.split(is_separator).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("-");
    name.truncate(LONGEST);

    // Rust's crate names have `_` in place of `-`.
    let is_same =
        |other: &str| other.replace('-', "_").eq_ignore_ascii_case(&name.replace('-', "_"));
    let is_taken = RESERVED.iter().copied().chain(taken.iter().map(String::as_str)).any(is_same);
    match name.chars().next() {
        None => "heat".into(),
        Some(first) if is_taken || !first.is_ascii_alphabetic() => format!("my-{name}"),
        Some(_) => name,
    }
}

/// Refuses a folder in which the language's build tool would fail, whatever the project's name.
pub(super) fn check_path(dir: &Path, language: Language) -> Result {
    // Cargo puts the path in LD_LIBRARY_PATH, and its linker replaces `%`. CMake puts the path in
    // its lists and in makefiles.
    let (tool, refused) = match language {
        Language::Rust => ("Cargo", ":%\u{fffd}"),
        _ => ("CMake", ":;\"\\|"),
    };
    match dir.to_string_lossy().chars().find(|&c| refused.contains(c) || c.is_control()) {
        None => Ok(()),
        Some(c) => {
            Err(Failure::usage(format!("{tool} cannot build in {dir:?}, as that path has {c:?}"))
                .fix("name a folder whose whole path is without it"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folders_name_is_kept_if_it_can_be_and_made_valid_if_not() {
        for (folder, name) in [
            ("heat-2d", "heat-2d"),
            ("Heat_Solver", "Heat_Solver"),
            ("Ann's solver (v1.2)", "Ann-s-solver-v1-2"),
            ("2d", "my-2d"),
            ("_", "my-_"),
            ("--help", "my-help"),
            ("Makefile", "my-Makefile"),
            ("mpi_sys", "my-mpi_sys"),
            ("热", "heat"),
            (&"x".repeat(200), &"x".repeat(LONGEST)),
        ] {
            assert_eq!(of_project(&Path::new("/home").join(folder), &["mpi-sys".into()]), name);
        }
    }
}
