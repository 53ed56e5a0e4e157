//! `run`, `build`, `script` and `dist` on a user's own program, with no course around it.

mod folder;
#[path = "../support/mod.rs"]
mod support;

use std::{
    ffi::OsStr,
    fs::{self, File},
    os::unix::ffi::OsStrExt,
};

use folder::Folder;
use support::*;

#[test]
fn input_arguments_and_output_pass_through_untouched() {
    let folder = Folder::new();
    folder.write("input", b"\x00\xff binary\nno newline");
    let arguments = ["0", "two words", "", "$HOME", "-n", ":", "--mca", "--dry-run"];
    let mut run = folder.run("echo.c -n 3 --");
    run.args(arguments).arg(OsStr::from_bytes(b"caf\xe9"));
    let output = run.stdin(File::open(folder.path("input")).unwrap()).output().unwrap();
    assert_eq!(
        output.stdout.escape_ascii().to_string(),
        r"3 ranks:[0][two words][][$HOME][-n][:][--mca][--dry-run][caf\xe9]\x00\xff binary\nno newline"
    );
    assert!(output.status.success());
}

#[test]
fn the_exit_status_is_reported_and_is_not_taken_for_ours() {
    let folder = Folder::new();
    let binary = folder.bootcamp("build echo.c").ends(0).binary();
    folder.run("").arg(&binary).ends(0).prints("4 ranks:").says("echo exited with status 0");
    for status in ["2", "3", "42"] {
        let ran = folder.run("-n 1").arg(&binary).args(["--", status]).ends(1);
        ran.says(&format!("error: echo failed (exit status: {status})"));
    }
    folder.run("-- sh -c").arg("kill -SEGV $$").ends(1).says("SIGSEGV");
}

#[test]
fn a_command_runs_once_or_as_the_ranks_that_are_asked_for() {
    let folder = Folder::new();
    assert_eq!(folder.run("-- echo hi").ends(0).never("mpirun").stdout, "hi\n");
    assert_eq!(folder.run("-n 2 -- echo hi").ends(0).says("the loaded one").stdout, "hi\nhi\n");
    let binary = folder.bootcamp("build echo.c").ends(0).binary();
    folder.run("-- env A=1").arg(binary).ends(0).prints("4 ranks:");
    folder
        .run("-c 3 -- printenv OMP_NUM_THREADS")
        .env_remove("OMP_NUM_THREADS")
        .ends(0)
        .prints("3");
}

#[test]
fn only_a_timeout_that_is_asked_for_ends_a_program_but_a_closed_pipe_does() {
    let folder = Folder::new();
    folder.run("--timeout 0.005m -- true").ends(2).says("above 0");
    folder.run("--timeout 0.02m -- sleep 600").ends(1).says("time limit of 1 s");
    folder
        .shell(r#"timeout 60 "$0" run --launcher local -- yes | head -1; ((PIPESTATUS[0] == 1))"#);
}

#[test]
fn a_failure_is_explained_from_its_binary_and_from_its_output() {
    let folder = Folder::new();
    folder.shell(
        "echo 'int f(void) { return 0; }' | cc -shared -x c - -o libgone.so
         echo 'int f(void); int main() { return f(); }' | cc -x c - -L. -lgone -o lost",
    );
    folder.run("./lost").ends(1).says("The linkage check").says("(shared-library-not-found)");
    folder.run("-- sh -c").arg("echo 'Disk quota exceeded'; exit 1").ends(1).says("(disk-full)");
    folder.write("typo.c", "int main() { return missing; }");
    folder.run("typo.c").ends(1).says("typo.c:1").says("typo.c did not build");
}

#[test]
fn a_build_replaces_no_file_of_the_users_and_follows_every_edit() {
    let folder = Folder::new();
    folder.write("hello", "my notes");
    for word in ["one", "two"] {
        folder.write(
            "hello.c",
            "#include <stdio.h>\n#include \"word.h\"\nint main() { puts(WORD); }",
        );
        folder.write("word.h", format!("#define WORD \"{word}\"\n"));
        folder.run("hello.c").ends(0).prints(word).never("mpi");
    }
    assert_eq!(folder.read("hello"), "my notes");
    folder.write("word.h", "");
    folder.run("hello.c --build-arg").arg("-DWORD=\"three\"").ends(0).prints("three");
}

#[test]
fn the_commands_of_a_dry_run_work_when_pasted() {
    let folder = Folder::new();
    let plan = folder.run("echo.c -n 2 --dry-run -- 0 :").ends(0).stderr;
    assert!(!folder.path("bootcamp-build").exists());
    let commands: Vec<_> = plan.lines().filter_map(|line| line.strip_prefix("$ ")).collect();
    folder.shell(&commands.join("\n")).prints("2 ranks:[0][:]");
}

#[test]
fn a_path_that_is_no_program_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.shell("mkdir empty make; touch make/Makefile solver.py; cp /bin/true locked; chmod -x locked; mkfifo pipe");
    for (target, reason) in [
        ("./heat", "there is no file, folder or step named \"./heat\""),
        ("heat.c", "there is no file, folder or step named \"heat.c\""),
        ("true", "run -- true"),
        ("locked", "chmod +x ./locked"),
        ("solver.py", "run -- python3 ./solver.py"),
        ("empty", "no Cargo.toml and no CMakeLists.txt"),
        ("make", "run make there"),
        ("pipe", "neither a regular file nor a folder"),
        ("-- no-such-command", "no command \"no-such-command\" on PATH"),
        ("-- ./empty", "is a folder"),
        ("echo.c --count 9", "after `--`"),
        ("echo.c --bin other", "Cargo or CMake project"),
    ] {
        folder.run(target).ends(2).says(reason).never("$ ");
    }
    folder.command("cp").arg("-r").arg(root().join("step3-mpi-gpu")).arg("mine").ends(0);
    folder.run("mine").ends(2).says("new DIR starts a project like it");
}

#[test]
fn a_cargo_project_is_built_with_its_backend_and_its_own_settings() {
    let folder = Folder::new();
    let features = "default = ['cuda', 'extra']\nextra = []\ncuda = []\nopencl = []";
    folder.write(
        "p/Cargo.toml",
        format!("[package]\nname = 'p'\nedition = '2024'\n[features]\n{features}"),
    );
    let main = r#"fn main() { print!("{} {:?}", env!("WORD"), [cfg!(feature = "opencl"), cfg!(feature = "cuda"), cfg!(feature = "extra")]) }"#;
    folder.write("p/src/main.rs", main);
    folder.write("p/src/bin/other.rs", "fn main() {}");
    let host = command("rustc").args(["--print", "host-tuple"]).ends(0).stdout;
    folder.write(
        "p/.cargo/config.toml",
        format!("build.target = '{}'\nenv.WORD = 'set'", host.trim()),
    );

    folder.run("p").ends(2).says("several executables").says("other, p");
    folder.run("p --bin p --backend hip").ends(2).says("--backend opencl or cuda");
    let built = folder.bootcamp("build p --bin p --backend opencl").ends(0).stdout;
    assert_eq!(folder.bootcamp("build p --bin p --backend opencl --dry-run").ends(0).stdout, built);
    assert_eq!(folder.run("p --bin p --backend opencl").ends(0).stdout, "set [true, false, true]");
}

#[test]
fn a_pack_takes_a_program_s_own_libraries_and_a_command_s_files() {
    let folder = Folder::new();
    folder.write("code/greet.sh", "echo \"hello $1\"\n");
    folder.shell(
        r#"cd code
        echo 'int f(void) { return 0; }' | cc -shared -x c - -o libown.so
        echo 'int f(void); int main() { return f(); }' | cc -x c - -L. -lown -Wl,-rpath,"$PWD" -o solver.v2
        "$0" dist ../pack ../echo.c solver.v2
        "$0" dist ../pack -- sh greet.sh"#,
    );
    folder.shell("rm -r code echo.c bootcamp-build; mv pack moved");
    let run = |arguments: &str| {
        let mut run = folder.command(folder.path("moved/bootcamp"));
        run.args(["run", "--launcher", "local"]).args(arguments.split(' ')).ends(0)
    };
    run("echo -n 2").prints("2 ranks:");
    run("solver.v2").never("linkage check");
    run("greet -- you").prints("hello you");
}

#[test]
fn a_pack_that_the_first_release_wrote_still_runs() {
    let (_turn, folder) = (turn(), Folder::new());
    folder.write("pack/dist.toml", include_str!("pack-of-0.1.0/dist.toml.txt"));
    let kind = toolkits::Mpi::find(&toolkits::Env::current()).unwrap().kind;
    // The record was written against Open MPI, and this machine's may be another.
    let record = include_str!("pack-of-0.1.0/step3-mpi-gpu.toml").replace("Open MPI", kind.id());
    folder.write("pack/bin/step3-mpi-gpu.toml", record);
    let step3 = bootcamp("build 3 --backend opencl --site none").ends(0).binary();
    fs::copy(step3, folder.path("pack/bin/step3-mpi-gpu")).unwrap();
    let mut run = folder.run("step3 --staged -n 2");
    run.env("BOOTCAMP_COURSE", "pack").ends(0).says("opencl, as packed").says("Passed");

    folder.shell(r#"touch pack/bin/bench; printf '#!/bin/sh\necho "its own: $*"' > pack/bootcamp; chmod +x pack/bootcamp"#);
    folder
        .bootcamp("bench --json")
        .env("BOOTCAMP_COURSE", "pack")
        .ends(0)
        .prints("its own: bench --json");
}

#[test]
fn a_batch_script_explains_its_limit_its_output_and_its_cpus() {
    let folder = Folder::new();
    folder.write(
        "lab.toml",
        "scheduler = 'slurm'\nmpi = 'mpich'\nrecognise.hostnames = 'no-such-host'",
    );
    let script = |flags: &str| {
        folder.bootcamp(&format!("script echo.c --site lab.toml {flags} -- a;b")).ends(0).stdout
    };
    let usual = script("-c 4");
    for option in ["--time=00:30:00", "--output=echo-%j.out", "--cpus-per-task=4"] {
        let (before, _) = usual.split_once(&format!("\n#SBATCH {option}\n")).expect(option);
        assert!(before.lines().last().unwrap().starts_with("# "), "{usual}");
    }
    assert!(usual.ends_with("/echo 'a;b'\n"), "{usual}");
    assert!(script("--timeout 2h").contains("#SBATCH --time=02:00:00\n"));
    assert_eq!(script("--job-arg=--output=mine").matches("--output").count(), 1);
}
