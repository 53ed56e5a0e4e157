//! Answers, grades, backups and build output in a used course are not taken as part of it.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
};

const COURSE: &[&str] = &[
    ".ci/run",
    ".gitignore",
    "Cargo.toml",
    "bootstrap",
    "crates/causes/tests/logs/none.txt",
    "step0-hello/Cargo.toml",
    "step0-hello/cpp/hello.cpp",
    "step0-hello/exercises/10-first/solution/build.sh",
    "templates/rust/Cargo.toml.in",
];

const STRAYS: &[(&str, &str)] = &[
    (".git/config", ""),
    ("roster.csv", ""),
    ("results/grades.json", ""),
    ("work/first/build.sh", ""),
    ("private/step0-hello/exercises/10-exam/task.md", ""),
    ("target/bin/step0-hello", ""),
    ("step3.log", ""),
    ("step3-results/grades.csv", ""),
    ("crates/causes/target/notes", ""),
    ("crates/causes/.lib.rs.swp", ""),
    ("step0-hello/README.md~", ""),
    ("step0-hello/slurm-7.out", ""),
    ("step0-hello/hello-profile.html", ""),
    ("step0-hello/hello-profile.trace.json", ""),
    ("step0-hello/cpp/hello", "\x7fELF"),
    ("step0-hello/cpp/libgreet.a", "!<arch>\n"),
    ("step0-hello/build/7a/CMakeCache.txt", ""),
    ("step0-hello/build/7a/Makefile", ""),
    ("step0-hello/packed/dist.toml", ""),
    ("step0-hello/handout/bootstrap", ""),
    ("step0-hello/results/.gitignore", "*\n"),
    ("step0-hello/results/grades.json", ""),
];

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

#[test]
fn only_the_course_is_taken_with_its_bytes_and_modes() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    COURSE.iter().for_each(|path| write(root, path, path));
    STRAYS.iter().for_each(|(path, text)| write(root, path, text));
    symlink("../private", root.join("step0-hello/linked")).unwrap();
    symlink("nowhere", root.join("step0-hello/dangling")).unwrap();
    fs::set_permissions(root.join("bootstrap"), fs::Permissions::from_mode(0o700)).unwrap();

    let files = contents::files(root).unwrap();
    let paths: Vec<&str> = files.iter().map(|file| file.path.to_str().unwrap()).collect();
    assert_eq!(paths, COURSE);
    for (file, path) in files.iter().zip(paths) {
        assert_eq!(file.bytes, path.as_bytes());
        assert_eq!(file.executable, path == "bootstrap");
    }
}
