//! `./bootstrap` and `scripts/test`, with the real Cargo on a tiny workspace.
//!
//! The workspace's `bootcamp` is a stand-in that prints its arguments, so a cold build takes a second.

mod support;

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::symlink,
    path::PathBuf,
    process::{Command, Stdio},
};

use support::{Run, command};
use tempfile::TempDir;

const MANIFEST: &str = r#"
package = { name = "bootcamp", edition = "2024" }
features = { grader = [] }
"#;
const STAND_IN: &str = r#"fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    println!("first edition, grader {}: {}", cfg!(feature = "grader"), arguments.join(" "));
}"#;
const MAIN: &str = "crates/bootcamp/src/main.rs";
const BUILDS: &str = "$ cargo build";

struct Checkout(TempDir);

impl Checkout {
    fn new() -> Self {
        let checkout = Self(tempfile::Builder::new().prefix("Ann's \"own\" ").tempdir().unwrap());
        checkout.write("Cargo.toml", "workspace = { members = ['crates/*'], resolver = '3' }");
        checkout.write("crates/bootcamp/Cargo.toml", MANIFEST);
        checkout.write(MAIN, STAND_IN);
        checkout.write("step0-hello/program.toml", "");
        let ours = ["bootstrap", "scripts", "crates/bootcamp/first-run.toml"];
        command("cp").args(["-R", "--parents"]).args(ours).arg(checkout.path("")).ends(0);
        checkout.command("cargo").arg("generate-lockfile").ends(0);
        checkout
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("course").join(file)
    }

    /// A folder beside the checkout.
    fn outside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, file: &str, text: &str) {
        files::write(&self.path(file), text).unwrap();
    }

    fn command(&self, program: &str) -> Command {
        let mut command = command(program);
        command.current_dir(self.path(""));
        for name in
            ["BOOTCAMP_CACHE", "BOOTCAMP_EVERY_SUITE", "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET"]
        {
            command.env_remove(name);
        }
        command
    }

    fn bootstrap(&self) -> Command {
        self.command("./bootstrap")
    }

    /// `bootstrap` must run the code that is on disk now, and build only when that has changed.
    fn follows_an_edit(&self, bootstrap: &mut Command) {
        bootstrap.ends(0).says(BUILDS).prints("first edition");
        bootstrap.ends(0).never(BUILDS);
        self.write(MAIN, &STAND_IN.replace("first", "second"));
        bootstrap.ends(0).prints("second edition");
        self.write(MAIN, STAND_IN);
    }
}

#[test]
fn the_grader_is_built_once_and_only_when_it_is_used() {
    let checkout = Checkout::new();
    let with_grader = || {
        checkout.command("bash").args(["-c", r#""$(scripts/build-command grader)" grade"#]).ends(0)
    };
    checkout.bootstrap().arg("list").ends(0).prints("grader false: list");
    with_grader().says("first use").prints("grader true: grade");
    checkout.bootstrap().ends(0).never(BUILDS).prints("grader false");
    with_grader().never(BUILDS).prints("grader true");
}

#[test]
fn a_step_that_is_changed_added_or_removed_makes_the_command_stale() {
    let checkout = Checkout::new();
    let builds = || checkout.bootstrap().ends(0).stderr.contains(BUILDS);
    assert!(builds());
    checkout.write("step0-hello/src/main.rs", "");
    assert!(!builds(), "a step's source is no input of the command");
    checkout.write("step0-hello/program.toml", "# changed");
    assert!(builds());
    checkout.write("step1-mpi/program.toml", "");
    assert!(builds());
    fs::remove_dir_all(checkout.path("step1-mpi")).unwrap();
    assert!(builds());
    assert!(!builds());
}

#[test]
fn a_failed_build_does_not_leave_the_old_command_to_run() {
    let checkout = Checkout::new();
    checkout.bootstrap().ends(0);
    checkout.write(MAIN, "fn main() { mistake }");
    for _ in 0..2 {
        checkout.bootstrap().ends(101).says("cannot find value `mistake`").never("first edition");
    }
}

#[test]
fn cargos_settings_for_the_target_and_its_folder_do_not_hide_the_command() {
    let checkout = Checkout::new();
    let host = command("rustc").args(["--print", "host-tuple"]).ends(0).stdout;
    checkout.follows_an_edit(checkout.bootstrap().env("CARGO_BUILD_TARGET", host.trim()));
    // No standard library need be installed for this target, as the command must run here.
    let foreign = "powerpc64le-unknown-linux-gnu";
    checkout.follows_an_edit(checkout.bootstrap().env("CARGO_BUILD_TARGET", foreign));
    for setting in [format!("target = '{foreign}'"), "target-dir = 'elsewhere'".into()] {
        checkout.write(".cargo/config.toml", &format!("[build]\n{setting}"));
        checkout.follows_an_edit(&mut checkout.bootstrap());
    }
    assert!(!checkout.path("elsewhere").exists());
}

#[test]
fn in_the_users_target_directory_everything_goes_in_one_folder() {
    let checkout = Checkout::new();
    checkout.follows_an_edit(checkout.bootstrap().env("CARGO_TARGET_DIR", "../shared"));
    checkout.command("scripts/test").arg("test").env("CARGO_TARGET_DIR", "../shared").ends(0);
    let shared = checkout.outside("shared");
    assert_eq!(files::entries(&shared).unwrap(), [shared.join("bootcamp")]);
    assert!(!checkout.path("target").exists());
}

#[test]
fn it_works_with_no_home() {
    let checkout = Checkout::new();
    checkout.bootstrap().env_remove("HOME").ends(0).prints("first edition");
    checkout.bootstrap().env("HOME", "").ends(0).prints("first edition");
    let mut with_cache = checkout.bootstrap();
    with_cache.env_remove("HOME").env("BOOTCAMP_CACHE", checkout.outside("cache"));
    with_cache.ends(0).prints("first edition");
}

#[test]
fn a_read_only_checkout_is_named_with_a_fix_that_works() {
    let checkout = Checkout::new();
    let chmod = |mode| checkout.command("chmod").args(["-R", mode, "."]).ends(0);
    // Root ignores permissions, unless it gives up that capability.
    let obeying_permissions = |arguments: &[&str]| {
        let mut env = checkout.command("env");
        if command("id").arg("-u").ends(0).stdout == "0\n" {
            env.args(["setpriv", "--bounding-set=-dac_override"]);
        }
        env.args(arguments);
        env
    };
    chmod("a-w");
    for arguments in [&["./bootstrap"][..], &["./bootstrap", "book"], &["scripts/test", "test"]] {
        let refused = obeying_permissions(arguments).ends(3);
        refused.says("is read-only").says("fix: set BOOTCAMP_CACHE").never(BUILDS);
    }
    let mut fixed = obeying_permissions(&["./bootstrap"]);
    fixed.env("BOOTCAMP_CACHE", "cache").ends(3).says("is read-only");
    fixed.env("BOOTCAMP_CACHE", checkout.outside("cache")).ends(0).prints("first edition");
    chmod("u+w");
}

#[test]
fn a_suite_proves_its_exercises_unless_told_not_to() {
    let checkout = Checkout::new();
    let suite =
        |arguments: &[&str]| checkout.command("scripts/test").arg("test").args(arguments).ends(0);
    for arguments in [&[][..], &["some_filter"], &["--", "--nocapture"]] {
        suite(arguments).prints("test result: ok").says("grader false: author check");
    }
    suite(&["--no-exercises", "some_filter"]).says("No exercise was proved").never("author check");
}

/// The crates that building `package` compiles, each with its features.
fn dependencies(package: &str) -> Vec<String> {
    let mut tree = command("cargo");
    tree.args("tree --edges normal,build --prefix none --no-dedupe --format".split(' '));
    let tree = tree.arg("{p} {f}").arg("-p").args(package.split(' ')).ends(0).stdout;
    tree.lines().map(String::from).collect()
}

#[test]
fn a_first_run_compiles_no_grader_and_compiles_the_shared_crates_once() {
    let (first_command, step) =
        (dependencies("bootcamp --no-default-features"), dependencies("step3-mpi-gpu"));
    let find = |crates: &[String], name: &str| {
        crates.iter().find(|line| line.split(' ').next() == Some(name)).cloned()
    };
    assert!(find(&dependencies("bootcamp"), "grading").is_some(), "cargo install needs it");
    for name in
        ["grading", "zip", "jiff", "minijinja", "quick-junit", "indicatif", "trace", "gimli"]
    {
        assert_eq!(find(&first_command, name), None);
    }
    // Cargo reuses a crate only if it has the same features.
    let with_grader = dependencies("bootcamp --no-default-features --features grader");
    for name in ["serde_core", "syn", "rustix"] {
        assert_eq!(find(&first_command, name), Some(find(&with_grader, name).unwrap()));
    }
    for name in ["clap_builder", "clap_derive", "libc"] {
        assert_eq!(find(&first_command, name), Some(find(&step, name).unwrap()));
    }
}

#[test]
#[ignore = "builds the real command and step 3 from nothing: just test-cluster"]
fn a_read_only_course_runs_step3_and_then_builds_the_grader() {
    let scratch = tempfile::tempdir().unwrap();
    let (course, cache) = (scratch.path().join("course"), scratch.path().join("cache"));
    support::bootcamp("init").arg(&course).ends(0);
    // The crates are downloaded already.
    let env = toolkits::Env::current();
    let cargo = env.path("CARGO_HOME").unwrap_or_else(|| env.path("HOME").unwrap().join(".cargo"));
    fs::create_dir_all(cache.join("bootcamp/cargo")).unwrap();
    symlink(cargo.join("registry"), cache.join("bootcamp/cargo/registry")).unwrap();
    let bootstrap = |arguments: &str| {
        let mut bwrap = command("bwrap");
        bwrap.args(["--dev-bind", "/", "/", "--ro-bind"]).args([&course, &course]);
        bwrap.arg(course.join("bootstrap")).args(arguments.split(' '));
        bwrap.current_dir(scratch.path()).env("BOOTCAMP_CACHE", &cache);
        bwrap.env_remove("CARGO_TARGET_DIR").env_remove("CARGO_BUILD_TARGET");
        bwrap
    };

    let run = "run step3 --gpu-aware --backend opencl --launcher local --site none";
    bootstrap(run).env_remove("BOOTCAMP_CACHE").ends(3).says("set BOOTCAMP_CACHE");
    let first = bootstrap(run).ends(0).prints("each 4 (gpu-aware)");
    first.says("Compiling mpi ").never("Compiling clap_builder").never("--features grader");

    bootstrap("--help").ends(0).prints("gradescope").never(BUILDS);
    bootstrap("grade --help").ends(0).prints("--roster").never(BUILDS);
    bootstrap("completions bash").ends(0).prints("--roster").never(BUILDS);
    bootstrap("handout first").ends(0).says("Building the grader").prints("no solution");
    bootstrap(run).ends(0).never("Compiling").never("-p bootcamp");
    bootstrap("handout second").ends(0).never(BUILDS);
}

#[test]
fn killing_bootstrap_ends_a_run_that_it_waits_for() {
    let checkout = Checkout::new();
    let waits = r#"fn main() {
        println!("started");
        std::thread::sleep(std::time::Duration::from_secs(60));
        println!("survived");
    }"#;
    checkout.write(MAIN, waits);
    checkout.command("bash").args(["-ec", ". scripts/common.sh; build_command"]).ends(0);
    // With no `just`, bootstrap stays to install it after the run.
    let bin = checkout.outside("bin");
    fs::create_dir(&bin).unwrap();
    for program in ["bash", "dirname", "find", "realpath", "setpriv", "true"] {
        symlink(toolkits::Env::current().which(program).unwrap(), bin.join(program)).unwrap();
    }
    let mut bootstrap = checkout.bootstrap();
    bootstrap.arg("run").env("PATH", bin).env("HOME", checkout.outside("home"));
    let mut bootstrap = bootstrap.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(bootstrap.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "started");
    bootstrap.kill().unwrap();
    bootstrap.wait().unwrap();
    assert!(lines.next().is_none());
}

#[test]
#[ignore = "needs MPICH and g++: just test-cluster"]
fn under_prgenv_cray_the_command_links_and_gets_no_mpi() {
    let (checkout, tree) = (Checkout::new(), tempfile::tempdir().unwrap());
    support::script("make-cray-tree").arg(tree.path()).ends(0);
    let links = |first: &str| {
        let commands = format!(
            r#"source "$0/activate-PrgEnv-cray"; rm -rf target; {first}
            ./bootstrap list; readelf -d target/command/bootcamp"#
        );
        let ran = checkout.command("bash").args(["-ec", &commands]).arg(tree.path()).ends(0);
        ran.prints("first edition").never("libmpi")
    };
    links("").says(r#"linker="gcc""#);
    checkout.write(".cargo/config.toml", "[target.'cfg(unix)']\nlinker = 'g++'\n");
    links("").never("gcc\"");

    // With GNU ld behind it, as before Rust 1.90, Cray's cc does link. The build script must then
    // keep MPI out, for `cargo install` too.
    checkout.write(".cargo/config.toml", "[target.'cfg(unix)']\nlinker = 'cc'\n");
    checkout.write("crates/bootcamp/build.rs", include_str!("../build.rs"));
    links("export RUSTFLAGS=-Clink-arg=-fuse-ld=bfd");
}
