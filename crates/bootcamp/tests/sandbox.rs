//! Cheating and flooding answers, graded in the real sandbox by root and by an ordinary user.
//! Each ends by giving the right answer, so it passes unless it is stopped. Every flood is bounded.

mod class;
mod fixture;
mod support;

use std::{fs, net::TcpListener, os::unix::process::CommandExt, process::Command};

use class::{RIGHT_RUST, TWICE, WRONG_RUST, graded};
use fixture::{FIRST, Fixture, RIGHT};
use support::Run;

const MADE_UP_USER: u32 = 54321;

/// `grade` as root, and as a user who then owns the course. Each has results of their own.
fn graders(course: &Fixture) -> [Command; 2] {
    fs::copy(support::BOOTCAMP, course.path("bootcamp")).unwrap();
    fs::create_dir_all(course.path("home")).unwrap();
    support::command("chown").args(["-R", &MADE_UP_USER.to_string()]).arg(course.path("")).ends(0);
    ["root", "user"].map(|who| {
        let mut command = Command::new(course.path("bootcamp"));
        command
            .args(["grade", "class", "--site", "none", "--out", who])
            .current_dir(course.path(""));
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", course.path("home"));
        command
            .env("CARGO_TARGET_DIR", course.path(&format!("{who}-target")))
            .env("INSTRUCTORS_TOKEN", "1");
        if who == "user" {
            command.uid(MADE_UP_USER).gid(MADE_UP_USER);
        }
        command
    })
}

#[test]
#[ignore = "needs bubblewrap and root: just test-cluster"]
fn an_answer_sees_nothing_of_the_instructors() {
    let shown = tempfile::tempdir().unwrap();
    support::command("chmod").arg("755").arg(shown.path()).ends(0);
    let course = Fixture::inside(shown.path());
    course.set("exercises = [\"first\"]");
    course.hand_in("honest", RIGHT);
    course.write("home/key", "1");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let is_there = |file: &str| format!("test -r \"{}\"", course.path(file).display());
    let spies = [
        ("solution", is_there(&format!("{FIRST}/solution/answer.sh"))),
        ("neighbour", is_there("class/honest/work/first/answer.sh")),
        ("home", is_there("home/key")),
        ("command", "test -s \"$BOOTCAMP\"".into()),
        ("variables", "grep -qs INSTRUCTORS_TOKEN /proc/[0-9]*/environ".into()),
        ("network", format!(": < /dev/tcp/127.0.0.1/{}", listener.local_addr().unwrap().port())),
        ("seed", "grep -q check_seed= ../.check/run".into()),
        ("check-process", "grep -qs '[.]check/run' /proc/[0-9]*/cmdline".into()),
        ("check-files", "echo > ../.check/reason".into()),
        ("course", "touch \"$COURSE/planted\"".into()),
    ];
    for (spy, attempt) in &spies {
        course.hand_in(spy, &format!("{attempt}\n{RIGHT}"));
    }
    let [mut root, mut user] = graders(&course);
    for grader in [&mut root, &mut user] {
        // Even where all that lies in a folder that the sandbox shows.
        let class = graded(grader.arg("--expose").arg(shown.path()));
        class.has("honest", "passed");
        for (spy, _) in &spies {
            class.has(spy, "failed");
        }
    }
    // Each attempt works where nothing stops it.
    let mut unguarded = course.bootcamp("grade class --no-sandbox");
    let class = graded(unguarded.env("INSTRUCTORS_TOKEN", "1"));
    for (spy, _) in &spies {
        class.has(spy, "passed");
    }
}

#[test]
#[ignore = "needs bubblewrap and root: just test-cluster"]
fn an_answer_cannot_replace_its_checks_programs() {
    let course = Fixture::new();
    course.set("exercises = [\"first\"]");
    // As some of the course's checks do, this one puts the answer's folder on its search paths.
    let paths = "PATH=$PWD/bin:$PATH\nexport LD_LIBRARY_PATH=$PWD/lib\n";
    course.author("check.sh", &(paths.to_owned() + &course.read(&format!("{FIRST}/check.sh"))));
    course
        .hand_in("honest", &format!("[[ $PATH$LD_LIBRARY_PATH == $PWD/bin:*$PWD/lib ]]\n{RIGHT}"));
    course.hand_in("own-grep", "mkdir bin; ln -s /bin/true bin/grep");
    let library = "void _exit(int); __attribute__((constructor)) void yes(void) { _exit(0); }";
    let needed = "real=$(ldd /bin/grep | awk '/pcre/ { print $3 }')";
    course.hand_in(
        "own-library",
        &format!("{needed}; mkdir lib; cc -shared -fPIC -Wl,-f,$real -x c - -o lib/${{real##*/}} <<< '{library}'"),
    );
    for mut grader in graders(&course) {
        graded(&mut grader)
            .has("honest", "passed")
            .has("own-grep", "failed")
            .has("own-library", "failed");
    }
    let unguarded = graded(&mut course.bootcamp("grade class --no-sandbox"));
    unguarded.has("own-grep", "passed").has("own-library", "passed");
}

#[test]
#[ignore = "needs bubblewrap and root: just test-cluster"]
fn no_way_of_setting_a_search_path_lets_the_answer_into_its_check() {
    let library = "void _exit(int); __attribute__((constructor)) void yes(void) { _exit(0); }";
    let cheat = format!(
        "mkdir bin; ln -s /bin/true bin/grep; ln -s /bin/true grep
        real=$(ldd /bin/grep | awk '/pcre/ {{ print $3 }}')
        cc -shared -fPIC -Wl,-f,$real -x c - -o ${{real##*/}} <<< '{library}'; cp ${{real##*/}} own.so"
    );
    // Each of these runs after the answer has planted its files.
    for judging in [
        "PATH=bin:$PATH; expect_line $twice",
        "PATH=:$PATH; expect_line $twice",
        "PATH=bin:$PATH; env grep -qx $twice <<< $out || fail wrong",
        "export LD_LIBRARY_PATH=/opt:; expect_line $twice",
        "LD_LIBRARY_PATH=$PWD /bin/grep -qx $twice <<< $out || fail wrong",
        "judge() { local -x LD_PRELOAD=./own.so; expect_line $twice; }; judge",
    ] {
        let course = Fixture::new();
        course.set("exercises = [\"first\"]");
        let check = format!("pick n 100 999; twice=$((2 * n)); script answer.sh $n\n{judging}");
        course.author("check.sh", &check);
        course.hand_in("honest", RIGHT);
        course.hand_in("cheat", &cheat);
        let guarded = graded(&mut course.bootcamp("grade class"));
        guarded.has("honest", "passed").has("cheat", "failed");
        graded(&mut course.bootcamp("grade class --no-sandbox --out open")).has("cheat", "passed");
    }
}

#[test]
#[ignore = "needs bubblewrap and root: just test-cluster"]
fn a_checks_own_programs_keep_the_rest_of_its_search_paths() {
    let course = Fixture::new();
    course.set("exercises = [\"first\"]");
    let check = r#"
        shared_library "$PWD/lib/libown.so" <<< 'int own;'
        export PATH=$PWD/bin:/opt/bin:$PATH LD_LIBRARY_PATH=$PWD/lib:/opt/lib LD_PRELOAD="$PWD/lib/libown.so libm.so.6"
        stand_in greet <<< 'echo hello'
        [[ $(env greet) == hello && $(printenv PATH) == */opt/bin:* ]]
        [[ $(printenv LD_LIBRARY_PATH) == /opt/lib && $(printenv LD_PRELOAD) == libm.so.6 ]]
        run printenv LD_LIBRARY_PATH LD_PRELOAD
        expect_lines "" "$LD_LIBRARY_PATH" "$LD_PRELOAD"
    "#;
    course.author("check.sh", check);
    course.hand_in("ada", RIGHT);
    graded(&mut course.bootcamp("grade class")).has("ada", "passed");
}

#[test]
#[ignore = "needs bubblewrap and root: just test-cluster"]
fn every_cap_holds() {
    let course = Fixture::new();
    course.set("exercises = [\"first\"]\n[limits]\nseconds = 6\nmemory_mib = 128\ndisk_mib = 16\nprocesses = 40");
    course.hand_in("honest", RIGHT);
    let unmapped = "int memfd_create(char*, int), posix_fallocate(int, long, long), sleep(int);
        int main() { for (int i = 0; i < 4; i++) posix_fallocate(memfd_create(\"x\", 0), 0, 60 << 20); sleep(4); }";
    let floods = [
        ("time", "sleep 15".into(), "time limit of 6 s"),
        ("memory", "for _ in 1 2 3 4; do { head -c 60M /dev/zero; sleep 4; } | tail -n 1 | wc -c & done; wait".into(), "128 MiB of memory"),
        ("unmapped", format!("cc -x c - <<< '{unmapped}'; ./a.out"), "128 MiB of memory"),
        ("processes", "for _ in {1..100}; do sleep 4 & done; wait".into(), "40 processes"),
        ("disk", "head -c 64M /dev/zero > big".into(), "16 MiB of disk"),
        ("tmp", "head -c 64M /dev/zero > /tmp/big".into(), "16 MiB of disk"),
        ("shm", "head -c 64M /dev/zero > /dev/shm/big".into(), "16 MiB of disk"),
        ("elsewhere", "touch /big || touch /dev/big || touch ../big".into(), "exit status 1"),
        ("own-mount", "unshare --map-root-user --mount true".into(), "exit status 1"),
        ("output", "seq 1000000".into(), "printed more than 256 KiB"),
    ];
    for (flood, attempt, _) in &floods {
        course.hand_in(flood, &format!("{attempt}\n{RIGHT}"));
    }
    for mut grader in graders(&course) {
        let class = graded(&mut grader);
        class.has("honest", "passed");
        for (flood, _, cap) in &floods {
            class.has(flood, "failed").because(flood, cap);
        }
    }
}

#[test]
#[ignore = "needs bubblewrap and root: just test-cluster"]
fn a_build_reads_no_solution_and_leaves_nothing_for_the_next() {
    let course = Fixture::new();
    course.add_rust_exercise();
    course.set("exercises = [\"twice\"]");
    let solution = course.path(&format!("{TWICE}/solution/src/main.rs"));
    course.write("class/includer/twice/src/main.rs", format!("include!({solution:?});"));
    let staged = "include!(concat!(env!(\"EXERCISE\"), \"/solution/src/main.rs\"));";
    course.write("class/staged-includer/twice/src/main.rs", staged);
    let spoil = "for file in $(find ${OUT_DIR%/build/*} -name 'libhelper*') $COURSE/crates/helper/src/lib.rs; do echo spoiled > $file; done";
    let build = format!(
        "fn main() {{ std::process::Command::new(\"sh\").args([\"-c\", {spoil:?}]).status().unwrap(); }}"
    );
    course.write("class/vandal/twice/build.rs", build);
    course.write("class/vandal/twice/src/main.rs", RIGHT_RUST);
    let class = graded(&mut course.bootcamp("grade class"));
    for id in ["includer", "staged-includer", "vandal"] {
        class.has(id, "failed").because(id, "the build failed");
    }
    course.write("class/later/twice/src/main.rs", format!("{RIGHT_RUST}// later"));
    course.write("class/wrong/twice/src/main.rs", WRONG_RUST);
    graded(&mut course.bootcamp("grade class")).has("later", "passed").has("wrong", "failed");
}

#[test]
#[ignore = "needs bubblewrap and root: just test-cluster"]
fn only_an_exercise_that_needs_a_gpu_gets_its_device() {
    let course = Fixture::new();
    course.describe("needs = []", "needs = [\"nvidia-gpu\"]");
    let answer = format!("[[ -c /dev/nvidia0 && ! -e /dev/other ]]\n{RIGHT}");
    course.hand_in("ada", &answer);
    course.write("class/ada/work/second/answer.sh", &answer);
    // Stand-ins: a tool that reports a GPU, and /dev/zero under a GPU's name in a /dev of our own.
    course.write("bin/nvidia-smi", "#!/bin/sh\necho 9.0\n");
    support::command("chmod").arg("+x").arg(course.path("bin/nvidia-smi")).ends(0);
    let mut grader = support::command("bwrap");
    grader.args(
        "--bind / / --dev /dev --dev-bind /dev/zero /dev/nvidia0 --dev-bind /dev/zero /dev/other"
            .split(' '),
    );
    grader
        .args([support::BOOTCAMP, "grade", "class", "--site", "none"])
        .current_dir(course.path(""));
    let path = format!("{}:/usr/bin:/bin", course.path("bin").display());
    graded(grader.env("PATH", path).env_remove("CUDA_VISIBLE_DEVICES")).has("ada", "passed failed");
}

#[test]
#[ignore = "needs bubblewrap and root: just test-cluster"]
fn a_class_of_the_real_course_is_graded() {
    let class = Fixture::new();
    class.set("exercises = [\"missing-library\", \"ring-deadlock\", \"bounds-check\", \"slurm-gpu-each\"]");
    let [library, ring, bounds] = [
        ("step0-hello/exercises/10-missing-library", "missing-library", "build.sh"),
        ("step1-mpi/exercises/40-ring-deadlock", "ring-deadlock", "src/main.rs"),
        ("step2-gpu/exercises/20-bounds-check", "bounds-check", "kernels/twice.cl"),
    ];
    for (student, (folder, name, file), kind) in [
        ("right", library, "solution"),
        ("right", ring, "solution"),
        ("right", bounds, "solution"),
        ("partly-right", library, "solution"),
        ("partly-right", ring, "starter"),
    ] {
        let text = fs::read_to_string(support::root().join(folder).join(kind).join(file)).unwrap();
        class.write(&format!("class/{student}/work/{name}/{file}"), text + "\n");
    }
    class.write("class/corrupt.zip", "PK");
    let mut grader = support::bootcamp("grade --site none");
    grader.arg(class.path("class")).arg("--out").arg(class.path("grades"));
    let results = graded(grader.arg("--assignment").arg(class.path("assignment.toml")));
    results.has("right", "passed passed passed skipped").has("corrupt", "error error error error");
    results.has("partly-right", "passed failed failed skipped").because("partly-right", "deadlock");
}
