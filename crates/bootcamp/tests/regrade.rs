//! What `grade` caches, and what it does when a check cannot be trusted. All with `--no-sandbox`.

mod class;
mod fixture;
mod support;

use std::{
    fs::{self, File},
    process::Stdio,
    thread,
    time::{Duration, SystemTime},
};

use class::{Graded, RIGHT_RUST, WRONG_RUST, graded};
use fixture::{Fixture, RIGHT};
use support::Run;

fn grade(course: &Fixture, arguments: &str) -> Graded {
    graded(&mut course.bootcamp(&format!("grade class --no-sandbox {arguments}")))
}

/// Six students with answers of their own, of which every third is wrong.
fn six() -> Fixture {
    let course = Fixture::new();
    course.set("exercises = [\"first\"]");
    for number in 1..=6 {
        let answer = if number % 3 == 0 { "echo 0\n" } else { RIGHT };
        course.hand_in(&format!("s{number}"), &format!("{answer}# {number}\n"));
    }
    course
}

#[test]
fn a_regrade_checks_only_what_changed_and_with_the_same_inputs() {
    let course = six();
    let first = grade(&course, "");
    first.says("6 of them to check").has("s1", "passed").has("s3", "failed");
    assert_eq!(grade(&course, "").says("0 of them to check").results, first.results);
    course.hand_in("s3", RIGHT);
    let second = grade(&course, "");
    second.says("1 of them to check").has("s3", "passed");

    // The reason holds the input.
    fs::remove_dir_all(course.path("grades/verdicts")).unwrap();
    assert_eq!(grade(&course, "").says("6 of them to check").student("s6"), first.student("s6"));
    course.set("exercises = [\"first\"]\nhints = 0\n[points]\nfirst = 5");
    assert_eq!(grade(&course, "").says("0 of them to check").student("s1")["score"], 5);
    course.author("check.sh", "script answer.sh 0\nexpect_line 0\n");
    grade(&course, "").says("6 of them to check").has("s6", "passed");
    grade(&course, "--seed 7").says("6 of them to check").says("the seed 7");
}

#[test]
fn progress_is_a_bar_on_a_terminal_and_plain_lines_in_a_log() {
    let course = six();
    let log = grade(&course, "").ran.says("Checking: 6/6, in ").stderr;
    assert!(!log.contains(['\r', '\x1b']), "{log:?}");

    let mut terminal = support::command("script");
    terminal.args(["-qec", "\"$GRADER\" grade class --no-sandbox --out again", "/dev/null"]);
    terminal.env("GRADER", support::BOOTCAMP).env("TERM", "xterm").env("SHELL", "/bin/sh");
    terminal.env("BOOTCAMP_CONFIG", course.path("config.toml")).current_dir(course.path(""));
    terminal.ends(0).prints("Checking [").prints("] 0/6").prints("Checking: 6/6, in ");
}

#[test]
fn a_wrong_older_answer_after_a_right_one_fails() {
    let course = Fixture::new();
    course.add_rust_exercise();
    course.set("exercises = [\"twice\"]");
    course.write("class/a-right/twice/src/main.rs", RIGHT_RUST);
    grade(&course, "").has("a-right", "passed");
    for (student, answer) in [("b-wrong", WRONG_RUST), ("c-broken", "not Rust")] {
        let file = format!("class/{student}/twice/src/main.rs");
        course.write(&file, answer);
        File::open(course.path(&file)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let class = grade(&course, "--jobs 1");
    class.has("b-wrong", "failed").because("b-wrong", "expected the line");
    class.has("c-broken", "failed").because("c-broken", "the build failed");
    let built = support::command("find").arg(course.path("target/grading/steps")).ends(0);
    built.prints("libhelper").never("twice");
}

#[test]
fn a_killed_run_resumes() {
    let course = six();
    let gate = course.path("gate");
    // The fourth check to start waits for as long as the gate is there, and a minute at most.
    let wait = format!(
        "echo >> \"{0}.count\"\nfor _ in {{1..600}}; do [[ -e \"{0}\" && $(wc -l < \"{0}.count\") -gt 4 ]] || break; sleep 0.1; done\n",
        gate.display()
    );
    course.author("check.sh", &(wait + &course.read(&format!("{}/check.sh", fixture::FIRST))));
    course.write("gate", "");
    let mut run =
        course.bootcamp("grade class --no-sandbox --jobs 1").stderr(Stdio::null()).spawn().unwrap();
    while fs::read(course.path("gate.count")).map_or(0, |lines| lines.len()) < 5 {
        assert!(run.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(20));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    fs::remove_file(gate).unwrap();

    // The solution and three answers were done.
    let resumed = grade(&course, "");
    resumed.says("3 of them to check");
    assert_eq!(resumed.results["students"], grade(&course, "--out afresh").results["students"]);
}

#[test]
fn shards_cover_the_class_and_merge() {
    let course = six();
    for number in 1..=3 {
        let arguments = format!("grade class --no-sandbox --shard {number}/3 --out shard{number}");
        course.bootcamp(&arguments).ends(0).says("2 distinct answers, 2 of them");
    }
    let merged = grade(&course, "--merge shard1 shard2 shard3");
    merged.says("6 distinct answers, 0 of them to check");
    assert_eq!(merged.results["students"], grade(&course, "--out whole").results["students"]);
    course
        .bootcamp("grade class --seed 1 --merge shard1")
        .ends(2)
        .says("grade it again with --seed 1");
    course.bootcamp("grade class --merge class").ends(2).says("holds no results");
}

#[test]
fn a_skip_is_blank_until_another_machine_has_graded_it() {
    let course = Fixture::new();
    course.describe("needs = []", "needs = [\"nvidia-gpu\"]");
    course.hand_in("ada", &format!("touch \"{}\"\n{RIGHT}", course.path("ran").display()));
    let on_laptop = |arguments: &str| {
        let mut command = course.bootcamp(&format!("grade class --no-sandbox {arguments}"));
        graded(command.env("CUDA_VISIBLE_DEVICES", "-1"))
    };
    let before = on_laptop("");
    before.has("ada", "skipped failed").because("ada", "found no NVIDIA GPU");
    assert!(
        before.student("ada")["exercises"][0]["score"].is_null() && !course.path("ran").exists()
    );

    // A stand-in for the driver's tool, which is all that the need looks for.
    course.write("bin/nvidia-smi", "#!/bin/sh\necho 9.0\n");
    support::command("chmod").arg("+x").arg(course.path("bin/nvidia-smi")).ends(0);
    let path = format!("{}:{}", course.path("bin").display(), std::env::var("PATH").unwrap());
    let mut on_gpu = course.bootcamp("grade class --no-sandbox --out gpu --merge grades");
    graded(on_gpu.env("PATH", path).env_remove("CUDA_VISIBLE_DEVICES")).says("1 of them to check");
    on_laptop("--merge gpu").has("ada", "passed failed");
    on_laptop("").has("ada", "passed failed");
}

#[test]
fn an_exercise_whose_solution_fails_is_nobodys_zero() {
    let course = six();
    course.author("check.sh", "run no-such-compiler\n");
    let class = grade(&course, "");
    class
        .has("s1", "error")
        .because("s1", "its own solution does not pass here")
        .says("no-such-compiler");
    assert!(class.student("s1")["exercises"][0]["score"].is_null());
}

#[test]
fn a_check_that_breaks_on_one_answer_is_flagged_and_tried_again() {
    let course = six();
    course.author("check.sh", "script answer.sh 1\ncat answer.sh\n");
    course.hand_in("s1", "rm answer.sh");
    grade(&course, "")
        .has("s1", "error")
        .flags("s1", &["broke on this answer"])
        .has("s2", "passed");
    grade(&course, "").says("1 of them to check");
}

#[test]
fn with_no_bubblewrap_nothing_runs() {
    let course = six();
    course
        .bootcamp("grade class")
        .env("PATH", "/nonexistent")
        .ends(3)
        .says("found no bwrap")
        .says("--no-sandbox");
    assert_eq!(course.verdict_count(), 0);
}

#[test]
fn results_never_hide_other_files_from_git_nor_end_up_in_a_handout() {
    let course = six();
    course.write("docs/page.md", "# A page");
    course.bootcamp("grade class --no-sandbox --out docs").ends(2).says("a part of the course");
    course.write("term/notes.txt", "mine");
    for out in ["--out term", "--out term", ""] {
        grade(&course, out);
    }
    assert!(!course.path("term/.gitignore").exists() && course.path("grades/.gitignore").exists());
}
