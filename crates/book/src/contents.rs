//! The book's pages in reading order. They are discovered on disk, so none can be forgotten.

use std::{
    collections::BTreeSet,
    fmt::Write,
    path::{Path, PathBuf},
};

use causes::Result;

use crate::{Page, source};

/// The pages of the book.
pub struct Contents {
    /// The README.
    pub front: Page,
    /// Each step's README, followed by the other pages in its folder.
    pub lessons: Vec<Page>,
    /// The pages in `docs/`: first those in the README's table, in its order, and then the others.
    pub docs: Vec<Page>,
}

impl Contents {
    /// Reads the pages of the course in `root`.
    pub fn read(root: &Path) -> Result<Self> {
        let front = Page::read(root, Path::new("README.md"))?;
        let mut lessons = Vec::new();
        for step in source::entries(root, Path::new(""))? {
            if step.to_string_lossy().starts_with("step") {
                let mut pages = pages_in(root, &step)?;
                pages.sort_by_key(|page| !page.path.ends_with("README.md"));
                lessons.extend(pages);
            }
        }
        let mut docs = pages_in(root, Path::new("docs"))?;
        // The table of docs is at the end of the README, so it holds the last link to each page.
        let row = |page: &Page| front.links.iter().rposition(|link| link.target == page.path);
        docs.sort_by_key(|page| row(page).unwrap_or(usize::MAX));
        Ok(Self { front, lessons, docs })
    }

    /// All pages, in reading order.
    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        [&self.front].into_iter().chain(&self.lessons).chain(&self.docs)
    }

    /// The text of mdBook's `SUMMARY.md`. It ends with an entry for each file in `sources`.
    pub(crate) fn summary(&self, sources: &BTreeSet<PathBuf>) -> String {
        let mut summary = format!("{}\n\n# The steps\n\n", entry(&self.front));
        let mut step = None;
        for page in &self.lessons {
            let indent = if step == page.path.parent() { "  " } else { "" };
            step = page.path.parent();
            _ = writeln!(summary, "{indent}- {}", entry(page));
        }
        summary += "\n# Reference\n\n";
        for page in &self.docs {
            _ = writeln!(summary, "- {}", entry(page));
        }
        summary += "\n# Source files\n\n";
        let mut group = None;
        for path in sources {
            let path = path.to_string_lossy();
            let (folder, name) = path.split_once('/').unwrap_or((".", &path));
            if group.replace(folder.to_owned()).as_deref() != Some(folder) {
                _ = writeln!(summary, "- [{}/]()", escape_markdown(folder));
            }
            _ = writeln!(summary, "  - [{}](<{path}.md>)", escape_markdown(name));
        }
        summary
    }
}

fn pages_in(root: &Path, folder: &Path) -> Result<Vec<Page>> {
    let mut pages = Vec::new();
    if !root.join(folder).is_dir() {
        return Ok(pages);
    }
    for path in source::entries(root, folder)? {
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(Page::read(root, &path)?);
        } else if folder.starts_with("docs") {
            pages.extend(pages_in(root, &path)?);
        }
    }
    Ok(pages)
}

fn entry(page: &Page) -> String {
    let path = page.path.to_string_lossy();
    format!("[{}](<{path}>)", escape_markdown(page.headings.first().map_or(&path, |title| title)))
}

/// Escapes `text`, so that Markdown shows it literally.
pub(crate) fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_ascii_punctuation() {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
