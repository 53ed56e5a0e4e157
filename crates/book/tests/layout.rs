//! The input that mdBook gets for a small sample course.

use std::{fs, os::unix::fs::symlink, path::Path};

use proptest::{prelude::*, test_runner::RngSeed};
use tempfile::TempDir;

const MAIN: &str = "fn main() {\n    if ready {\n        go(2);\n    }\n    stop();\n}\n";

struct Course(TempDir);

impl Course {
    fn with_lesson(lesson: &str) -> Self {
        let course = Self(tempfile::tempdir().unwrap());
        course.write("README.md", "# Course\n[z](docs/z.md) [a](docs/a.md)");
        course.write("docs/a.md", "# A");
        course.write("docs/z.md", "# Z");
        course.write("step0/README.md", lesson);
        course.write("step0/src/main.rs", MAIN);
        course
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join("course").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn warnings(&self) -> Vec<String> {
        book::lay_out(&self.0.path().join("course"), &self.0.path().join("out")).unwrap()
    }

    fn laid_out(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join("out/src").join(path)).unwrap()
    }
}

#[test]
fn a_page_that_nothing_links_to_is_in_the_contents() {
    let course = Course::with_lesson("# Step");
    course.write("step0/More.md", "# More [x]");
    course.write("docs/deep/new page.md", "# New");
    course.write("step0/exercises/10-one/task.md", "Not a page");
    assert!(course.warnings().is_empty());
    let summary = course.laid_out("SUMMARY.md");
    assert_eq!(
        summary.lines().filter(|line| line.contains("](")).collect::<Vec<_>>(),
        [
            "[Course](<README.md>)",
            "- [Step](<step0/README.md>)",
            r"  - [More \[x\]](<step0/More.md>)",
            "- [Z](<docs/z.md>)",
            "- [A](<docs/a.md>)",
            "- [New](<docs/deep/new page.md>)",
        ]
    );
}

#[test]
fn a_linked_file_or_folder_gets_a_page() {
    let course =
        Course::with_lesson("[`main`][m], [all](src/), [a](../docs/a.md#a)\n\n[m]: src/main.rs");
    assert!(course.warnings().is_empty());
    let links = "[`main`](<src/main.rs.md>), [all](<src.md>), [a](../docs/a.md#a)\n";
    assert!(course.laid_out("step0/README.md").starts_with(links));
    assert!(course.laid_out("step0/src/main.rs.md").ends_with(&format!("```rust\n{MAIN}```\n")));
    assert!(course.laid_out("step0/src.md").contains("step0/src/main.rs"));
}

#[test]
fn backticks_in_a_file_do_not_end_its_code_block() {
    let course = Course::with_lesson("[it](notes.txt)");
    course.write("step0/notes.txt", "```\n<b>bold</b>\n");
    course.warnings();
    let page = book::Page::parse(Path::new("x"), &course.laid_out("step0/notes.txt.md"));
    assert_eq!(page.blocks[0].code, "```\n<b>bold</b>\n");
}

#[test]
fn an_excerpt_follows_its_source_however_the_page_was_saved() {
    let lesson = "```rust from=src/main.rs\nif ready {\n    go(1);\n}\n```\n";
    for saved in [lesson.into(), format!("\u{feff}{}", lesson.replace('\n', "\r\n"))] {
        let course = Course::with_lesson(&saved);
        assert!(course.warnings().is_empty());
        assert_eq!(course.laid_out("step0/README.md"), lesson.replace('1', "2"));
    }
}

#[test]
fn an_excerpt_that_is_not_found_stays_and_is_reported() {
    for (quoted, why) in [
        ("gone();", "0 times"),
        ("}", "2 times"),
        ("stop();\ngone();", "no `gone();`"),
        ("", "empty"),
    ] {
        let lesson = format!("```rust from=src/main.rs\n{quoted}\n```\n");
        let course = Course::with_lesson(&lesson);
        let warnings = course.warnings().concat();
        assert!(warnings.contains("step0/src/main.rs") && warnings.contains(why), "{warnings}");
        assert_eq!(course.laid_out("step0/README.md"), lesson);
    }
}

#[test]
fn links_to_answers_missing_files_and_outside_files_become_plain_text() {
    let links =
        ["e/solution/a.rs", "e/right/b/a.rs", "../work/a.rs", "alias.rs", "../../a.rs", "gone"];
    let course = Course::with_lesson(&links.map(|link| format!("[*it*]({link})")).join(" "));
    for path in ["step0/e/solution/a.rs", "step0/e/right/b/a.rs", "work/a.rs", "../a.rs"] {
        course.write(path, "the answer");
    }
    symlink("e/solution/a.rs", course.0.path().join("course/step0/alias.rs")).unwrap();
    assert_eq!(course.warnings().len(), links.len());
    assert_eq!(course.laid_out("step0/README.md"), ["*it*"; 6].join(" "));
    assert!(course.laid_out("SUMMARY.md").ends_with("# Source files\n\n"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_markdown_is_laid_out(
        lesson in r"(\[|!\[|\]|\]\((src/main\.rs|gone|#a|)\)|```| from=src/main\.rs|stop\(\);|[\n\né*`|<>#\\ ]){0,30}"
    ) {
        Course::with_lesson(&lesson).warnings();
    }
}
