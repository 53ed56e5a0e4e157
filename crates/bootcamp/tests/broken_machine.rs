//! A right answer never fails, or loses its pass, because of how the machine is set up.

mod class;
mod fixture;
mod support;

use std::process::Command;

use class::{RIGHT_RUST, graded};
use fixture::*;
use support::*;

/// Prints twice its argument, but only if OpenCL finds a device.
const NEEDS_A_DEVICE: &str = r#"
cc -x c - -l:libOpenCL.so.1 <<< 'int clGetPlatformIDs(int, void**, void*), clGetDeviceIDs(void*, long, int, void**, void*);
int main() { void *platform, *device; return clGetPlatformIDs(1, &platform, 0) || clGetDeviceIDs(platform, -1u, 1, &device, 0); }'
./a.out || { echo 'OpenCL sees no device (no-gpu-visible)'; exit 1; }
echo $(($1 * 2))
"#;

fn host() -> String {
    command("rustc").args(["--print", "host-tuple"]).ends(0).stdout.trim().into()
}

/// A course whose exercise `first` needs PoCL, and has been passed.
fn passed_on_pocl() -> Fixture {
    let course = Fixture::new();
    course.describe("needs = []", "needs = [\"pocl\"]");
    course.answer(NEEDS_A_DEVICE);
    course.bootcamp("check first").ends(0);
    course
}

/// `bootcamp ARGUMENTS` in a mount namespace of its own, after the shell commands `mounts`.
fn after_mounting(course: &Fixture, mounts: &str, arguments: &str) -> Command {
    let mut shell = command("unshare");
    shell.args(["--mount", "bash", "-ec", &format!("{mounts}\nexec \"$0\" {arguments}"), BOOTCAMP]);
    shell.current_dir(course.path("")).env("BOOTCAMP_CONFIG", course.path("config.toml"));
    for name in ["CARGO_TARGET_DIR", "BOOTCAMP_CACHE", "XDG_CACHE_HOME", "POCL_CACHE_DIR"] {
        shell.env_remove(name);
    }
    shell
}

fn fill(folder: &str) -> String {
    format!(
        "mkdir -p {folder}; mount -t tmpfs -o size=64k none {folder}; head -c 64k /dev/zero > {folder}/big"
    )
}

#[test]
fn a_right_answer_passes_wherever_cargo_puts_its_program() {
    let course = Fixture::new();
    course.add_rust_exercise();
    course.write("work/twice/src/main.rs", RIGHT_RUST);
    course.describe("needs = []", "needs = [\"rust\"]");
    course.author(
        "given/Cargo.toml",
        "[workspace]\n[package]\nname = \"first\"\nedition = \"2024\"\n",
    );
    course.author("given/src/main.rs", "fn main() { println!(\"built\") }");
    course.author("check.sh", "run_cargo build; run \"$executable\"; expect_line built");
    let mut check = course.bootcamp("check first twice");
    check.env("CARGO_BUILD_TARGET", host()).env("CARGO_TARGET_DIR", course.path("a \"b\" \\ é"));
    check.ends(0).prints("passed first").prints("passed twice");

    course.write("cargo-home/config.toml", format!("[build]\ntarget = \"{}\"\n", host()));
    let configured = |arguments| {
        let mut command = course.bootcamp(arguments);
        command.env("CARGO_HOME", course.path("cargo-home"));
        command
    };
    // The first release's manual recommended this form.
    let check = "run cargo build --quiet --target-dir target; run target/debug/first";
    course.author("check.sh", check);
    configured("check first").ends(0);
    configured("check twice").ends(0).never("compiler-artifact");
    course.set("exercises = [\"twice\"]");
    course.write("class/ada/twice/src/main.rs", RIGHT_RUST);
    graded(&mut configured("grade class --no-sandbox")).has("ada", "passed");
}

#[test]
fn a_toolchain_that_builds_nothing_is_an_error_and_a_compile_error_is_not() {
    let course = Fixture::new();
    course.add_rust_exercise();
    course.write("work/twice/src/main.rs", RIGHT_RUST);
    course.bootcamp("check twice").ends(0);
    let mut check = course.bootcamp("check twice");
    check.env("CARGO_BUILD_TARGET", "no-such-target").ends(3).prints("error twice: this machine");
    course.bootcamp("list").ends(0).prints("1 of 3 passed");

    course.write("work/twice/src/main.rs", "compile_error!(\"No space left on device\");");
    course.bootcamp("check twice").ends(1).prints("failed twice: the build failed");
}

#[test]
fn an_unusable_cache_or_temporary_folder_is_named_and_revokes_nothing() {
    let course = passed_on_pocl();
    // No folder can be made below a file, not even by root.
    let unusable = course.path("config.toml/folder");
    for variable in ["POCL_CACHE_DIR", "TMPDIR", "CARGO_TARGET_DIR"] {
        let ran = course.bootcamp("check first --json").env(variable, &unusable).ends(3);
        let ran = ran.prints(r#""outcome": "error""#).never("no-gpu-visible");
        ran.prints("config.toml/folder").prints(&format!("set {variable} to another folder"));
    }
    course.bootcamp("list").ends(0).prints("1 of 2 passed");
}

#[test]
fn an_answer_cannot_blame_the_machine() {
    let course = Fixture::new();
    course.answer(
        "echo 'cannot write in /tmp: No space left on device, Read-only file system' >&2; exit 3",
    );
    course.bootcamp("check first").ends(1).prints("failed first");
    // This exercise does not use PoCL's cache.
    let unusable = course.path("config.toml/folder");
    course.bootcamp("check first").env("POCL_CACHE_DIR", unusable).ends(1).prints("failed first");
}

#[test]
#[ignore = "needs root: just test-cluster"]
fn a_full_or_read_only_home_is_named_and_revokes_nothing() {
    let course = passed_on_pocl();
    let read_only = "mkdir -p home; mount -t tmpfs -o ro none home".to_owned();
    for (mounts, reason) in [(read_only, "read-only"), (fill("home"), "no storage space")] {
        let mut check = after_mounting(&course, &mounts, "check first");
        // On a full disk PoCL finds its device, and then cannot compile a kernel.
        course.answer(format!(
            "{NEEDS_A_DEVICE}\nhead -c 8k /dev/zero > ~/.cache/pocl/kcache/kernel"
        ));
        let ran = check.env("HOME", course.path("home")).ends(3).prints("error first");
        ran.prints("home/.cache/pocl").prints(reason).never("no-gpu-visible");
    }
    course.bootcamp("list").ends(0).prints("1 of 2 passed");
}

#[test]
#[ignore = "needs root: just test-cluster"]
fn a_full_temporary_folder_is_an_error_for_check_and_for_grade() {
    let course = passed_on_pocl();
    // The check's own files fit, and the answer's program does not.
    let nearly_full =
        "mkdir -p small; mount -t tmpfs -o size=48k none small; export TMPDIR=$PWD/small";
    after_mounting(&course, nearly_full, "check first").ends(3).prints("small has only 0 MiB free");
    course.bootcamp("list").ends(0).prints("1 of 2 passed");

    course.set("exercises = [\"first\"]");
    course.hand_in("ada", NEEDS_A_DEVICE);
    graded(&mut after_mounting(&course, nearly_full, "grade class --no-sandbox \"$@\""))
        .has("ada", "error")
        .because("ada", "set TMPDIR");
    graded(&mut course.bootcamp("grade class --no-sandbox")).has("ada", "passed");
}

#[test]
#[ignore = "needs root: just test-cluster"]
fn a_read_only_checkout_gets_the_cause_and_the_fix() {
    let course = Fixture::new();
    let (read_only, fix) = ("mount -o bind,ro . .; cd \"$PWD\"", "copy the course to a folder");
    for verb in ["list", "check", "learn", "hint"] {
        after_mounting(&course, read_only, verb).ends(3).says("read-only").says(fix);
    }
    // Once `work/` is there, whatever only reads it works.
    course.answer(RIGHT);
    course.bootcamp("check first").ends(0);
    after_mounting(&course, read_only, "list").ends(0).prints("1 of 2 passed");
    after_mounting(&course, read_only, "check first").ends(3).prints("read-only").prints(fix);
    for verb in ["learn", "hint", "reset first"] {
        after_mounting(&course, read_only, verb).ends(3).says("read-only").says(fix);
    }
}
