//! Checks the links and excerpts in the course's own Markdown.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use book::{Contents, Page};

const UPDATE: &str = "UPDATE_DOCS=1 cargo test -p book --test pages";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The anchors that GitHub and GitLab generate from a page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in &page.headings {
        let mut anchor = heading.to_lowercase().replace(' ', "-");
        anchor.retain(|c| c.is_alphanumeric() || "-_".contains(c));
        let mut names = [anchor.clone()].into_iter().chain((1..).map(|n| format!("{anchor}-{n}")));
        anchors.push(names.find(|name| !anchors.contains(name)).unwrap());
    }
    anchors
}

fn link_faults(page: &Page) -> Vec<String> {
    let mut faults = Vec::new();
    for link in &page.links {
        let has_anchor = |anchor: &String| {
            link.target.extension().is_some_and(|extension| extension == "md")
                && anchors(&Page::read(&root(), &link.target).unwrap()).contains(anchor)
        };
        let fault = match &link.anchor {
            _ if !root().join(&link.target).exists() => "is not there".into(),
            _ if link.label.is_empty() => "has no link text".into(),
            Some(anchor) if !has_anchor(anchor) => format!("has no heading for #{anchor}"),
            _ => continue,
        };
        faults.push(format!("{}: {} {fault}", page.path.display(), link.target.display()));
    }
    faults
}

#[test]
fn every_link_leads_to_a_file_and_every_anchor_to_a_heading() {
    let faults: Vec<_> = Contents::read(&root()).unwrap().pages().flat_map(link_faults).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_broken_link_is_caught() {
    let text = "[a](gone.md) [b](../README.md#gone) ![](diagrams/data-paths.svg) \
        [c](../step7-build/README.md#7c-hip-in-a-cpp-file) [d](https://example.com/never-fetched)";
    assert_eq!(
        link_faults(&Page::parse(Path::new("docs/new.md"), text)),
        [
            "docs/new.md: docs/gone.md is not there",
            "docs/new.md: README.md has no heading for #gone",
            "docs/new.md: docs/diagrams/data-paths.svg has no link text",
        ]
    );
}

#[test]
fn every_excerpt_matches_its_source() {
    for page in Contents::read(&root()).unwrap().pages() {
        let fresh = book::with_fresh_excerpts(&root(), page).unwrap();
        if fresh != page.text {
            let path = page.path.display();
            assert!(env::var_os("UPDATE_DOCS").is_some(), "{path} quotes old code; run: {UPDATE}");
            fs::write(root().join(&page.path), fresh).unwrap();
        }
    }
}

#[test]
fn the_book_leaves_nothing_out() {
    let out = tempfile::tempdir().unwrap();
    assert_eq!(book::lay_out(&root(), out.path()).unwrap(), [""; 0]);
}

/// All the Rust in `folder`, without its comments.
fn code_in(folder: &Path) -> String {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let code = |path: PathBuf| match fs::read_to_string(&path) {
        Ok(text) => text.lines().filter(|line| !line.trim().starts_with("//")).collect(),
        Err(_) => code_in(&path),
    };
    paths.map(code).collect()
}

#[test]
fn the_table_names_only_what_the_gpu_crate_has_and_calls() {
    let code = code_in(&root().join("crates/gpu/src"));
    let words: Vec<&str> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let table = fs::read_to_string(root().join("docs/cpp-and-rust.md")).unwrap();
    let (gpu_part, _) = table.split_once("## MPI").unwrap();

    let mut names = Vec::new();
    for cell in gpu_part.lines().filter(|line| line.starts_with('|')).flat_map(|row| row.split('|'))
    {
        // If a cell has parentheses, they contain the call that the gpu crate makes.
        let ours = cell.split_once(" (").map_or(cell, |(_, bracketed)| bracketed);
        for span in ours.split('`').skip(1).step_by(2) {
            let is_vendors = ["cu", "hip", "cl", "nccl"].iter().any(|prefix| {
                span.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase))
            });
            let method = span.split_once('(').and_then(|(path, _)| path.rsplit_once(['.', ':']));
            names.extend(method.map(|(_, name)| name).or(is_vendors.then_some(span)));
        }
    }
    assert!(names.len() > 50, "the table has another shape now: {names:?}");
    names.retain(|name| !words.contains(name));
    assert!(names.is_empty(), "crates/gpu has no {names:?}");
}
