//! Writes mdBook's input folder. It mirrors the course's folders, so links between pages still
//! work.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use causes::{Context, Result};
use files::write;

use crate::{Contents, Link, Page, excerpt, page::Edit, source};

/// Writes mdBook's input for the course in `root` into the new folder `out`, and returns warnings.
///
/// A handout omits some files and a learner edits others, so neither is an error: a broken link
/// becomes plain text, and an excerpt that is not found keeps the text that the page has.
pub fn lay_out(root: &Path, out: &Path) -> Result<Vec<String>> {
    let contents = Contents::read(root)?;
    let mut writer = BookWriter {
        root,
        src: out.join("src"),
        contents: &contents,
        sources: BTreeSet::new(),
        warnings: Vec::new(),
    };
    for page in contents.pages() {
        writer.add(page)?;
    }
    write(&writer.src.join("SUMMARY.md"), contents.summary(&writer.sources))?;
    write(&out.join("book.toml"), include_str!("../mdbook/book.toml"))?;
    write(&out.join("course.css"), include_str!("../mdbook/course.css"))?;
    Ok(writer.warnings)
}

struct BookWriter<'a> {
    root: &'a Path,
    src: PathBuf,
    contents: &'a Contents,
    sources: BTreeSet<PathBuf>,
    warnings: Vec<String>,
}

impl BookWriter<'_> {
    fn add(&mut self, page: &Page) -> Result {
        let mut edits = Vec::new();
        for link in &page.links {
            match self.follow(link) {
                Ok(edit) => edits.extend(edit),
                Err(failure) => {
                    let page_path = page.path.display();
                    self.warnings.push(format!("{page_path}: left out a link: {}", failure.what()));
                    edits.push((link.whole.start..link.label.start, String::new()));
                    edits.push((link.label.end..link.whole.end, String::new()));
                }
            }
        }
        for block in &page.blocks {
            match excerpt::refresh(self.root, page, block) {
                Some(Ok(edit)) => edits.push(edit),
                Some(Err(failure)) => self.warnings.push(failure.to_string()),
                None => {}
            }
        }
        write(&self.src.join(&page.path), page.edited(edits))
    }

    /// Copies the link's target into the book, and returns the edit that the link needs, if any.
    fn follow(&mut self, link: &Link) -> Result<Option<Edit>> {
        let target = &link.target;
        if self.contents.pages().any(|page| &page.path == target) {
            return Ok(None);
        }
        if link.is_image || target.extension().is_some_and(|kind| kind == "svg" || kind == "png") {
            let image = fs::read(source::locate(self.root, target)?).context(target.display())?;
            return write(&self.src.join(target), image).map(|()| None);
        }
        let name = format!("{}.md", target.display());
        write(&self.src.join(name), source::page(self.root, target)?)?;
        self.sources.insert(target.clone());
        let address = link.address.trim_end_matches('/');
        Ok(Some((link.label.end..link.whole.end, format!("](<{address}.md>)"))))
    }
}
