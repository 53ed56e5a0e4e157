//! The command with no `bootstrap` before it: `init`, `completions`, and what it does about set-up.

mod support;

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use support::*;
use tempfile::{TempDir, tempdir};

fn new_course() -> (TempDir, PathBuf) {
    let scratch = tempdir().unwrap();
    bootcamp("init").arg("Ann's course").current_dir(&scratch).ends(0).says("cd \"Ann's course\"");
    let course = scratch.path().canonicalize().unwrap().join("Ann's course");
    (scratch, course)
}

fn script_at(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // Written by another process: a file that we held open could not be run by a parallel test.
    let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0"; chmod +x "$0""#;
    command("sh").args(["-ec", write]).arg(path).arg(body).ends(0);
}

/// `program` in `course`, on a machine with no MPI and an empty home beside the course.
fn with_no_mpi(program: &str, course: &Path) -> Command {
    let (bin, here) = (course.with_file_name("bin"), toolkits::Env::current());
    fs::create_dir_all(&bin).unwrap();
    for tool in ["cargo", "cc", "env"] {
        let _ = symlink(here.which(tool).unwrap(), bin.join(tool));
    }
    let mut command = Command::new(here.which(program).unwrap());
    command.current_dir(course.join("docs")).env_clear();
    command.env("PATH", bin).env("HOME", course.with_file_name("home"));
    command
}

const BUILD_STEP1: [&str; 4] = ["build", "step1", "--site", "none"];

#[test]
fn init_writes_every_file_with_its_mode_and_the_verbs_find_them() {
    let (_scratch, course) = new_course();
    for file in contents::files(&root()).unwrap() {
        let written = course.join(&file.path);
        assert!(fs::read(&written).unwrap() == file.bytes, "{written:?}");
        let is_executable = written.metadata().unwrap().permissions().mode() & 0o100 != 0;
        assert_eq!(is_executable, file.executable, "{written:?}");
    }
    bootcamp("list --site none").current_dir(course.join("docs")).ends(0).prints("ring-deadlock");
}

#[test]
fn init_overwrites_nothing_of_the_users() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("justfile"), "mine").unwrap();
    let init = |dir: &str| bootcamp("init").arg(dir).current_dir(&folder).ends(2);
    init(".").says("already holds \"justfile\"").says("fix: name a new or empty folder");
    init("justfile").says("cannot write in justfile");
    init("justfile/below").says("cannot write in justfile/below");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    init("new/..").says("already holds");
    assert_eq!(fs::read_to_string(folder.path().join("justfile")).unwrap(), "mine");
}

#[test]
fn an_init_that_fails_half_way_can_be_tried_again() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join(".git")).unwrap();
    let small_files_only = r#"trap '' XFSZ; ulimit -f 8; exec "$0" init ."#;
    let mut init = command("bash");
    init.args(["-c", small_files_only, BOOTCAMP]).current_dir(&folder);
    init.ends(2).says("File too large");
    bootcamp("init .").current_dir(&folder).ends(0);
    assert!(folder.path().join(".git").is_dir());
}

#[test]
fn with_no_course_a_verb_that_needs_one_names_init() {
    let nowhere = tempdir().unwrap();
    for verb in ["run step3", "learn", "check"] {
        bootcamp(verb).current_dir(&nowhere).ends(2).says("bootcamp init DIR");
    }
}

#[test]
fn what_is_missing_is_installed_only_for_bootstrap_or_after_a_yes() {
    let (_scratch, course) = new_course();
    let installer = course.join("scripts/install");
    command(&installer).arg("mip").ends(2).says("name any of mpi, libclang, opencl");
    script_at(&installer, r#"echo "A stand-in would install $*""#);
    let build = || {
        let mut build = with_no_mpi(BOOTCAMP, &course);
        build.args(BUILD_STEP1);
        build
    };
    build().ends(3).says("/scripts/install\" mpi").says("found no MPI").never("stand-in");

    // The stand-in installs nothing, and must not be called for ever.
    let ran = build().env("BOOTCAMP_INSTALL", "1").ends(3).says("found no MPI");
    assert_eq!(ran.stdout.matches("A stand-in would install mpi").count(), 1);

    let at_a_terminal = |answer: &str| {
        let typed = r#"echo "$1" | "$2" -qec '"$COMMAND" build step1 --site none' /dev/null"#;
        let mut shell = with_no_mpi("bash", &course);
        shell.args(["-c", typed, "-", answer]).env("COMMAND", BOOTCAMP);
        shell.arg(toolkits::Env::current().which("script").expect("util-linux's script")).ends(3)
    };
    at_a_terminal("").prints("Run it now?").never("stand-in");
    at_a_terminal("Yes").prints("A stand-in would install mpi");
}

#[test]
fn tools_that_were_installed_with_no_root_are_found_after_the_machines_own() {
    let (_scratch, course) = new_course();
    let tools = course.with_file_name("home").join(".cache/bootcamp/tools");
    script_at(&tools.join("mpi/bin/mpicc"), "");
    script_at(&tools.join("libclang/bin/clang"), "");
    script_at(&tools.join("opencl/lib/libOpenCL.so"), "");
    let variables = || with_no_mpi(BOOTCAMP, &course).args(["set-up", "env"]).ends(0);
    let in_own_shell = ["-c", r#"eval "$("$0" env)"; command -v mpicc"#, BOOTCAMP];
    let tools = tools.display();
    with_no_mpi("bash", &course)
        .args(in_own_shell)
        .ends(0)
        .prints(&format!("{tools}/mpi/bin/mpicc"));
    variables()
        .prints(&format!("/bin:{tools}/mpi/bin\n"))
        .prints("MPICH_CC=cc\n")
        .prints(&format!("LIBCLANG_PATH={tools}/libclang/lib\n"))
        .prints(&format!("LIBRARY_PATH={tools}/opencl/lib\n"));

    script_at(&course.with_file_name("bin").join("mpicc"), "");
    variables().never("mpi/bin").never("MPICH_CC");
}

#[test]
fn the_command_and_the_scripts_put_downloads_in_the_same_cache() {
    let (scratch, course) = new_course();
    let settings = scratch.path().join("home/.cargo/config.toml");
    script_at(&settings, "");
    let of_cache = |program: &str, arguments: &[&str], cache: &str| {
        let mut command = with_no_mpi(program, &course);
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("BOOTCAMP_CACHE", cache);
        let variables = command.args(arguments).ends(0).stdout;
        let link = course.join("docs").join(cache).join("bootcamp/cargo/config.toml");
        assert_eq!(link.read_link().unwrap(), settings);
        ["BOOTCAMP_CACHE=", "CARGO_HOME=", "POCL_CACHE_DIR="].map(|name| {
            variables.lines().find(|line| line.starts_with(name)).unwrap().replace(cache, "CACHE")
        })
    };
    assert_eq!(
        of_cache(BOOTCAMP, &["set-up", "env"], "first-cache"),
        of_cache("bash", &["-c", ". ../scripts/common.sh; env"], "second-cache")
    );
}

#[test]
fn bash_completes_verbs_flags_and_steps() {
    let complete = |line: &str| {
        let tab = r#"source <("$0" completions bash); COMP_WORDS=(bootcamp "$@") COMP_CWORD=$#
            _bootcamp bootcamp "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}""#;
        command("bash").args(["-c", tab, BOOTCAMP]).args(line.split(' ')).ends(0)
    };
    complete("").prints("doctor").prints("init").never("set-up").never("rank-view");
    assert_eq!(complete("run step3").stdout, "step3-mpi-gpu\n");
    assert_eq!(complete("run step3 --gpu-").stdout, "--gpu-aware\n");
    assert_eq!(complete("run step3 --sta").stdout, "--staged\n");
    assert_eq!(complete("build be").stdout, "bench\n");
    for shell in ["zsh", "Fish"] {
        bootcamp("completions").arg(shell).ends(0).prints("gpu-aware");
    }
    bootcamp("completions csh").ends(2).says("bash");
}
