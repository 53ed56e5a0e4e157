//! `new` on a laptop: the files that it writes, and the folders that it refuses.
//! The builds that need CMake or a cold Cargo are in the other suites' files, beside this one.

mod project;
#[path = "../support/mod.rs"]
mod support;

use std::{fs, path::Path};

use project::Project;
use support::*;
use tempfile::tempdir;
use toml::Table;

#[test]
fn the_c_project_is_right_on_any_rank_count_and_notices_a_wrong_value() {
    let project = Project::new("c");
    let build = "mpicc -Wall -Wextra -Werror src/main.c -o heat -lm";
    project.shell(build).ends(0);
    project.is_right_on_any_rank_count("./heat");
    project.shell("./heat --fast").ends(1).says("takes no arguments");

    let run = format!("{build}; mpirun -n 3 ./heat");
    // One cell of the last rank, which must not be hidden by the others' right answers.
    let verify = "bool correct = verify";
    for planted in ["u[5] += 0.001f", "u[5] = NAN"] {
        project.notices(
            "src/main.c",
            verify,
            &format!("if (job->rank == 2) {planted};\n    {verify}"),
            &run,
        );
    }
    project.notices(
        "src/problem.h",
        "part.right = (job->rank + 1) % job->size",
        "part.left = part.right = job->rank",
        &run,
    );
}

#[test]
fn every_project_has_the_files_that_its_readme_names_and_no_placeholder() {
    for language in ["rust", "c", "cpp", "hip", "cuda", "fortran"] {
        let project = Project::new(language);
        let readme = project.read("README.md");
        assert!(readme.starts_with("# heat\n") && readme.contains("## On a cluster"), "{readme}");
        let is_path =
            |code: &&str| ["src/", "kernels/", "cmake/"].iter().any(|top| code.starts_with(top));
        let named: Vec<&str> = readme.split('`').filter(is_path).collect();
        assert!(named.len() >= 3, "{readme}");
        for file in named.into_iter().chain([".gitignore"]) {
            assert!(project.dir.join(file).is_file(), "{language} has no {file}");
        }
        project.shell("grep -r @NAME@ .").ends(1);
    }
}

fn pinned(folder: &Path) -> Vec<(String, String)> {
    let lock: Table = fs::read_to_string(folder.join("Cargo.lock")).unwrap().parse().unwrap();
    let packages = lock["package"].as_array().unwrap().iter();
    let downloaded = packages.filter(|package| package.get("source").is_some());
    downloaded
        .map(|package| (package["name"].to_string(), package["version"].to_string()))
        .collect()
}

#[test]
fn the_rust_project_has_its_own_crates_at_the_courses_versions() {
    let project = Project::new("rust");
    project.shell("ls crates/gpu/src/lib.rs crates/ranks/build.rs crates/LICENSE-MIT").ends(0);
    project.shell("find crates").ends(0).never("runner").never("/tests");
    let written = pinned(&project.dir);
    assert!(written.iter().any(|(name, _)| name == "\"mpi\""));
    assert!(!written.iter().any(|(name, _)| name == "\"proptest\""));

    // Cargo reads every manifest, and would add or replace whatever the lock file lacked.
    project.shell("cargo update --workspace --offline").ends(0);
    let of_course = pinned(&root());
    for package in pinned(&project.dir) {
        assert!(written.contains(&package) && of_course.contains(&package), "{package:?}");
    }
}

#[test]
fn a_folder_whose_name_cargo_would_refuse_gets_a_valid_package() {
    let scratch = tempdir().unwrap();
    for (folder, name) in [("2d heat!", "my-2d-heat"), ("gpu", "my-gpu"), ("build", "my-build")] {
        let dir = scratch.path().join(folder);
        fs::create_dir(&dir).unwrap();
        bootcamp("new .").current_dir(&dir).ends(0).says(&format!("Wrote the project {name}."));
        let mut cargo = command("cargo");
        cargo.args(["update", "--workspace", "--offline"]).current_dir(&dir).ends(0);
    }
}

#[test]
fn a_folder_that_cannot_be_used_is_refused_and_nothing_is_written() {
    let scratch = tempdir().unwrap();
    fs::write(scratch.path().join("README.md"), "mine").unwrap();
    let new = |arguments: &str| bootcamp(&format!("new {arguments}")).current_dir(&scratch).ends(2);
    new(".").says("already holds \"README.md\"");
    new("absent/..").says("already holds");
    new("README.md").says("cannot write in README.md");
    new("README.md/heat").says("cannot write in README.md/heat");
    new("a:b/heat").says("Cargo cannot build in").says("':'");
    new("a;b --lang c").says("CMake cannot build in");
    new("heat --lang python").says("fortran");

    let small_files_only = r#"trap '' XFSZ; ulimit -f 8; exec "$0" new deep/heat"#;
    let mut shell = command("bash");
    shell.args(["-c", small_files_only, BOOTCAMP]).current_dir(&scratch);
    shell.ends(2).says("File too large");

    assert_eq!(fs::read_dir(&scratch).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(scratch.path().join("README.md")).unwrap(), "mine");
}

#[test]
fn a_project_inside_the_course_leaves_the_course_able_to_build() {
    let course = tempdir().unwrap();
    bootcamp("init .").current_dir(&course).ends(0);
    for arguments in ["new stepper --lang c", "new steps/heat", "new crates/heat", "init step9"] {
        bootcamp(arguments).current_dir(&course).ends(2).says("one of the course's crates");
    }
    for folder in ["heat", "step3-mpi-gpu/heat"] {
        bootcamp("new").arg(folder).current_dir(&course).ends(0);
    }
    for folder in [".", "heat", "step3-mpi-gpu/heat"] {
        let mut cargo = command("cargo");
        cargo.args("metadata --no-deps --offline --format-version 1".split(' '));
        cargo.current_dir(course.path().join(folder)).ends(0);
    }
}
