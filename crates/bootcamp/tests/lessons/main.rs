//! The lessons' commands that need no GPU toolkit. `on_practice_cluster.rs`, `with_cuda.rs` and
//! `with_rocm.rs` have the rest.

mod desk;
#[path = "../support/mod.rs"]
mod support;

use std::{fs, panic, path::Path};

use book::Page;
use desk::{Desk, lessons};
use support::*;

const LAPTOP: &[&str] = &["console"];

#[test]
fn the_lessons_show_what_a_laptop_prints() {
    let _turn = turn();
    for lesson in lessons(LAPTOP) {
        Desk::in_place(LAPTOP).follow(&lesson);
    }
}

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let _turn = turn();
    let readme = Page::read(&root(), Path::new("README.md")).unwrap();
    let mut blocks = readme.blocks.iter().map(|block| &block.code);
    let shown = blocks.find(|code| code.contains("Passed: step3")).unwrap();
    let shown: Vec<_> = shown.lines().filter(|line| !line.starts_with("$ ./bootstrap")).collect();
    let transcript = format!("$ just run step3 --gpu-aware\n{}", shown.join("\n"));
    Desk::in_place(LAPTOP).replay(&[&transcript]);
}

#[test]
fn a_lesson_that_shows_something_else_is_caught() {
    let holds = |block: &str| panic::catch_unwind(|| Desk::in_place(&[]).replay(&[block])).is_ok();
    assert!(holds("$ echo one two three\none ... three"));
    assert!(!holds("$ echo one two three\nthree ... one"));
    assert!(!holds("$ false"));
    assert!(!holds("$ echo fine # fails\nfine"));
    let plan = "$ just run step0 --dry-run\n$ cargo build -p step0-hello";
    assert!(holds(&format!("{plan} --target-dir DIR")));
    assert!(!holds(plan), "half a line of ours");
}

#[test]
#[ignore = "needs Debian 12's Open MPI, and CMake: just test-cluster"]
fn the_lessons_show_what_open_mpi_and_cmake_print() {
    let _turn = turn();
    // Step 6 reports on every step's latest build, and other tests leave broken ones.
    let _ = fs::remove_dir_all(root().join("target/bin"));
    for lesson in lessons(&["console open-mpi"]) {
        Desk::in_place(&["console", "console open-mpi"]).follow(&lesson);
    }
    for lesson in lessons(&["console cmake"]) {
        Desk::in_place(&["console cmake"]).follow(&lesson);
    }
}
