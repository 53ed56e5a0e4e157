//! Provokes errors from real tools.

use std::{fs, process::Command};

use causes::{Cause, matcher::Scanner};

/// Runs `script` in a new folder that contains `files`, and asserts its output's top-ranked cause.
#[track_caller]
pub(crate) fn assert_shows(files: &[(&str, &str)], script: &str, expected: Option<Cause>) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = Command::new("sh")
        .args(["-ec", &format!("exec 2>&1; {script}")])
        .env("LC_ALL", "C")
        .current_dir(&folder)
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.success(), expected.is_none(), "{script}\n{log}");
    let mut scanner = Scanner::default();
    scanner.feed(&output.stdout);
    let first = scanner.finish().first().map(|finding| finding.cause);
    assert_eq!(first, expected, "{script}\n{log}");
}
