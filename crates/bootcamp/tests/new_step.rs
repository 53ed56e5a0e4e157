//! A step is described in its own folder, so a course can gain one with no change to the command.

mod fixture;
mod support;

use std::{fs, process::Command};

use fixture::Fixture;
use support::*;

const DESCRIPTION: &str = r#"
version = 1

[[flag]]
name = "word"
help = "What to say"
value = "text"
choices = ["yes", "no"]
default = "yes"

[[expect]]
lines = [{ text = "It is {word}" }]
summary = "it said {word}"
"#;
const RIGHT: &str =
    r#"fn main() { println!("It is {}", std::env::args().nth(2).unwrap_or("yes".into())) }"#;

fn course_with_step42() -> Fixture {
    let course = Fixture::new();
    course.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['step42-new']\n");
    course.write("step42-new/Cargo.toml", "[package]\nname = 'step42-new'\nedition = '2024'\n");
    course.write("step42-new/program.toml", DESCRIPTION);
    course.write("step42-new/src/main.rs", RIGHT);
    course
}

#[test]
fn a_new_step_is_listed_checked_run_and_packed() {
    let course = course_with_step42();
    course.bootcamp("run --help").ends(0).prints("step42: What to say [default: yes]");
    course
        .bootcamp("run 42 --word maybe")
        .ends(2)
        .says("step 42: invalid value 'maybe'")
        .never("cargo");
    course.bootcamp("run 0 --word no").ends(2).says("or run step42, which has it");
    course.bootcamp("run step42").ends(0).says("Passed: step42-new, it said yes");
    course.bootcamp("dist pack 42").ends(0);
    let mut packed = command(course.path("pack/bootcamp"));
    packed.args("run 42 --word no --site none".split(' ')).ends(0).says("it said no");

    course.write("step42-new/program.toml", "requires = ['mip']");
    course.bootcamp("run 42").ends(2).says("step42-new/program.toml, line 1").says("`mip`");
}

#[test]
fn an_edit_is_what_runs_wherever_cargo_puts_the_binary() {
    let host = command("rustc").args(["--print", "host-tuple"]).ends(0).stdout;
    let by_variable = |_: &Fixture, run: &mut Command| {
        run.env("CARGO_BUILD_TARGET", host.trim());
    };
    let by_config = |course: &Fixture, _: &mut Command| {
        course.write(".cargo/config.toml", format!("build.target = '{}'", host.trim()));
    };
    for set_target in [&by_variable as &dyn Fn(&Fixture, &mut Command), &by_config] {
        let course = course_with_step42();
        course.bootcamp("run 42").ends(0);
        course.write("step42-new/src/main.rs", r#"fn main() { println!("edited") }"#);
        let mut run = course.bootcamp("run 42");
        set_target(&course, &mut run);
        run.ends(1).prints("edited").says("never printed `It is yes`");
    }
}

#[test]
fn clean_removes_only_what_was_built_in_the_users_target_directory() {
    let course = course_with_step42();
    let with_shared = |arguments: &str| {
        course.bootcamp(arguments).env("CARGO_TARGET_DIR", course.path("shared")).ends(0)
    };
    let own = ["shared/bin/tool", "shared/steps/notes", "shared/debug/other"];
    own.iter().for_each(|file| course.write(file, "mine"));
    let clean = || {
        let mut clean = course.bootcamp("clean");
        clean
            .env("CARGO_TARGET_DIR", course.path("shared"))
            .env("XDG_CACHE_HOME", course.path("cache"))
            .ends(0)
    };
    with_shared("run 42");
    clean();
    assert!(!course.path("shared/bootcamp").exists());
    own.iter().for_each(|file| assert_eq!(course.read(file), "mine"));

    for file in ["shared/bootcamp/thesis.tex", "shared/bootcamp/bin/tool"] {
        course.write(file, "mine");
        with_shared("run 42");
        clean().says("Kept");
        assert_eq!(course.read(file), "mine");
        fs::remove_dir_all(course.path("shared/bootcamp")).unwrap();
    }
}
