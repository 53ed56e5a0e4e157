//! No verb of a class replaces or removes a user's file without a backup.

mod class;
mod fixture;
mod support;

use std::{
    fs,
    os::unix::fs::{FileTypeExt, symlink},
};

use class::zipped;
use fixture::{Fixture, RIGHT};
use support::Run;

const GRADE: &str = "grade class --no-sandbox";

fn bytes(course: &Fixture, file: &str) -> Vec<u8> {
    fs::read(course.path(file)).unwrap()
}

#[test]
fn a_zip_of_another_kind_is_never_replaced() {
    let course = Fixture::new();
    let document = zipped(&[("word/document.xml", b"my thesis")]);
    for (file, arguments, cause) in [
        ("report.docx", "submit --id s1 --out report.docx", "not an earlier submission"),
        ("report.docx", "submit --id s1 --out new/../report.docx", "not an earlier submission"),
        ("s1.zip", "submit --id s1", "not an earlier submission"),
        ("download.zip", "gradescope download.zip", "not an earlier autograder"),
    ] {
        course.write(file, &document);
        course.bootcamp(arguments).ends(2).says(cause);
        assert_eq!(bytes(&course, file), document);
    }
}

#[test]
fn a_submission_from_another_machine_is_backed_up() {
    let (laptop, cluster) = (Fixture::new(), Fixture::new());
    laptop.answer(RIGHT);
    laptop.bootcamp("submit --id s1").ends(0).never("backed up");
    laptop.bootcamp("submit").ends(0).never("backed up");
    cluster.write("s1.zip", bytes(&laptop, "s1.zip"));
    cluster.bootcamp("submit --id s1").ends(0).says("work/.backups/submit-1");
    assert_ne!(bytes(&cluster, "s1.zip"), bytes(&laptop, "s1.zip"));
    cluster.bootcamp("submit --restore work/.backups/submit-1/s1.zip").ends(0);
    assert_eq!(cluster.read("work/first/answer.sh"), RIGHT);
}

#[test]
fn an_earlier_autograder_is_backed_up() {
    let course = Fixture::new();
    let by_hand = zipped(&[("run_autograder", b"my own")]);
    course.write("lab/autograder.zip", &by_hand);
    course.bootcamp("gradescope lab/autograder.zip").ends(0).says("lab/.backups/gradescope-1");
    assert_eq!(bytes(&course, "lab/.backups/gradescope-1/autograder.zip"), by_hand);
}

/// The pipe stands in for a device such as /dev/full, which a failing test must not replace.
#[test]
fn a_special_file_is_neither_read_nor_replaced() {
    let course = Fixture::new();
    support::command("mkfifo").arg(course.path("pipe.zip")).ends(0);
    symlink("pipe.zip", course.path("link.zip")).unwrap();
    symlink("nothing", course.path("dangling.zip")).unwrap();
    for file in ["pipe.zip", "link.zip", "dangling.zip"] {
        for verb in ["submit --id s1 --out", "gradescope"] {
            // Opening the pipe would block for ever.
            let mut command = support::command("timeout");
            command.args(["60", support::BOOTCAMP]).args(verb.split(' ')).arg(file);
            command.current_dir(course.path("")).ends(2).says("is not a regular file");
        }
    }
    assert!(course.path("link.zip").metadata().unwrap().file_type().is_fifo());
    assert!(course.path("link.zip").is_symlink() && course.path("dangling.zip").is_symlink());
}

#[test]
fn a_handout_never_goes_into_a_folder_that_has_files() {
    let course = Fixture::new();
    course.write("mine/Cargo.toml", "mine");
    course.bootcamp("handout mine/new/..").ends(2).says("not empty");
    course.bootcamp("handout mine/Cargo.toml").ends(2).says("cannot create the folder");
    assert_eq!(course.read("mine/Cargo.toml"), "mine");
}

#[test]
fn an_update_from_the_learners_own_files_loses_no_edit() {
    let (mine, copy, newer) = (Fixture::new(), Fixture::new(), Fixture::new());
    for course in [&mine, &copy] {
        course.write("bootstrap", "");
        course.write("README.md", "my edit");
        course.write("docs/mine.md", "my page");
    }
    newer.write("bootstrap", "");
    newer.write("README.md", "new");
    mine.bootcamp("update .").ends(2).says("this course itself");
    // This records the edits in the manifest, as if a handout had brought them.
    mine.bootcamp("update").arg(copy.path("")).ends(0).never("backed up");
    mine.bootcamp("update").arg(newer.path("")).ends(0).says(".backups/update-1");
    assert_eq!(mine.read("work/.backups/update-1/README.md"), "my edit");
    assert_eq!(mine.read("work/.backups/update-1/docs/mine.md"), "my page");
}

#[test]
fn an_update_backs_up_a_half_merged_file() {
    let (mine, newer) = (Fixture::new(), Fixture::new());
    newer.write("bootstrap", "");
    let update_to = |readme: &str| {
        newer.write("README.md", readme);
        mine.bootcamp("update").arg(newer.path("")).ends(0)
    };
    update_to("first");
    mine.write("README.md", "my edit");
    update_to("second").prints("work/.updates/README.md");
    mine.write("work/.updates/README.md", "half merged");
    update_to("third");
    assert_eq!(mine.read("README.md"), "my edit");
    assert_eq!(mine.read("work/.backups/update-1/work/.updates/README.md"), "half merged");
}

#[test]
fn grading_backs_up_the_files_that_were_in_its_folder() {
    let course = Fixture::new();
    course.hand_in("ada", RIGHT);
    let own = ["results.csv", "results.json", "report.html", "junit.xml", "feedback/ada.txt"];
    for file in own.iter().chain(&["written.json"]) {
        course.write(&format!("term/{file}"), "mine");
    }
    let experiment = r#"{"version": 1, "seed": 42, "rate": 0.1}"#;
    course.write("term/run.json", experiment);
    course.bootcamp(&format!("{GRADE} --out term")).ends(0).says("term/.backups/grade-2");
    assert_eq!(course.read("term/.backups/grade-1/run.json"), experiment);
    for file in own.iter().chain(&["written.json"]) {
        assert_eq!(course.read(&format!("term/.backups/grade-2/{file}")), "mine");
    }
    course.hand_in("ada", "echo 0");
    course.bootcamp(&format!("{GRADE} --out term")).ends(0).never("backed up");
}

#[test]
fn a_project_is_refused_as_a_results_folder_whatever_else_it_holds() {
    let course = Fixture::new();
    course.hand_in("ada", RIGHT);
    course.write("answers/1.txt", "mine");
    course.write("run.json", "{}");
    for out in [".", "new/.."] {
        course
            .bootcamp(&format!("{GRADE} --out {out}"))
            .ends(2)
            .says("the results cannot go there");
    }
}
