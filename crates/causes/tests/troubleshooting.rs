//! Generates `docs/troubleshooting.md`, and checks that the committed page is current.

use std::{env, fs, path::Path};

use causes::Cause;

const UPDATE: &str = "UPDATE_DOCS=1 cargo test -p causes --test troubleshooting";

fn page() -> String {
    let mut page = format!(
        "# Troubleshooting\n\n\
        <!-- Generated from crates/causes by `{UPDATE}`. -->\n\n\
        Every cause of failure that the course knows, each with a typical message. [`just explain`](explain.md) finds\n\
        them in a log, and `just explain --cause ID` adapts an entry's fix to your machine.\n"
    );
    for cause in Cause::all() {
        let (id, example) = (cause.id(), cause.example().join("\n"));
        let (meaning, fix) = (cause.meaning(), cause.fix());
        page += &format!("\n## {id}\n```text\n{example}\n```\n{meaning}\n\n**Fix:** {fix}\n");
    }
    page
}

#[test]
fn the_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/troubleshooting.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, page()).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap_or_default();
    assert!(committed == page(), "the page is out of date; run: {UPDATE}");
}
