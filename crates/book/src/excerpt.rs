//! Keeps the code that a page quotes in step with its source file.
//!
//! A code block names its file, as in `rust from=src/main.rs`. The block's own first and last lines
//! identify the part to quote, so the source file needs no markers.

use std::path::Path;

use causes::{Failure, Result};

use crate::{
    Block, Page,
    page::{Edit, fenced},
    source,
};

/// The page's text, with each excerpt copied again from its source file.
pub fn with_fresh_excerpts(root: &Path, page: &Page) -> Result<String> {
    let edits = page.blocks.iter().filter_map(|block| refresh(root, page, block));
    Ok(page.edited(edits.collect::<Result<_>>()?))
}

/// The edit that updates an excerpt, or `None` if the block has no `from=`.
pub(crate) fn refresh(root: &Path, page: &Page, block: &Block) -> Option<Result<Edit>> {
    let address = block.info.split(' ').find_map(|word| word.strip_prefix("from="))?;
    let path = page.resolve(address);
    let code = source::read(root, &path).and_then(|source| {
        find_excerpt(&source, &block.code).map_err(|failure| failure.at(path.display()))
    });
    let edit = code.map(|code| (block.whole.clone(), fenced(&block.info, &code)));
    Some(edit.map_err(|failure| failure.at(page.path.display())))
}

/// The current text of an excerpt. It starts at the only line of `source` that equals the first
/// line of `quoted`, and ends at the next line that equals its last line, indentation included.
fn find_excerpt(source: &str, quoted: &str) -> Result<String> {
    let not_found = |what: String| {
        Failure::new(what)
            .fix("copy the excerpt again, starting at a line that occurs only once in the file")
    };
    let mut quoted = quoted.trim().lines();
    let first = quoted.next().ok_or_else(|| not_found("the excerpt is empty".into()))?;
    let last = quoted.next_back().unwrap_or(first);

    let lines: Vec<&str> = source.lines().collect();
    let starts: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].trim() == first).collect();
    let [start] = starts[..] else {
        return Err(not_found(format!("it has `{first}` {} times, not once", starts.len())));
    };
    let indent = &lines[start][..lines[start].len() - lines[start].trim_start().len()];
    let mut code = String::new();
    for line in &lines[start..] {
        let line = line.strip_prefix(indent).unwrap_or(line);
        code += &format!("{line}\n");
        if line == last {
            return Ok(code);
        }
    }
    Err(not_found(format!("it has no `{last}` after `{first}`")))
}
