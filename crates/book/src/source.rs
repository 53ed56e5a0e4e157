//! The files that pages link to and quote, and which of them the book may show.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};

use crate::{contents::escape_markdown, page::fenced};

/// An exercise keeps its answers in folders with these names.
const ANSWERS: [&str; 3] = ["solution", "right", "wrong"];
/// The top-level folders for the learner's work and the instructor's private files.
const PERSONAL: [&str; 2] = ["work", "private"];

/// Resolves the symlinks in `path`. It fails for a file that the book must not show.
pub(crate) fn locate(root: &Path, path: &Path) -> Result<PathBuf> {
    let real = root.join(path).canonicalize().context(path.display())?;
    let refusal = |why: &str| Failure::new(format!("{} {why}", path.display()));
    let root = root.canonicalize().context(root.display())?;
    let inside = real.strip_prefix(root).ok().filter(|_| path.is_relative());
    let inside = inside.filter(|_| !path.starts_with(".."));
    let inside = inside.ok_or_else(|| refusal("is outside the course"))?;
    let is_answer = inside.iter().any(|folder| ANSWERS.iter().any(|name| folder == *name));
    if is_answer || PERSONAL.iter().any(|folder| inside.starts_with(folder)) {
        return Err(refusal("may hold answers, which the book never shows"));
    }
    Ok(real)
}

pub(crate) fn read(root: &Path, path: &Path) -> Result<String> {
    fs::read_to_string(locate(root, path)?).context(path.display())
}

/// The entries of `folder`, sorted and relative to `root`, without hidden files.
pub(crate) fn entries(root: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::entries(&root.join(folder))?;
    paths.retain(|path| !files::name_of(path).starts_with('.'));
    Ok(paths.iter().filter_map(|path| Some(folder.join(path.file_name()?))).collect())
}

/// A Markdown page that shows a whole file or lists a folder.
pub(crate) fn page(root: &Path, path: &Path) -> Result<String> {
    let block = if locate(root, path)?.is_dir() {
        let names = entries(root, path)?.into_iter().map(|path| format!("{}\n", path.display()));
        fenced("text", &names.collect::<String>())
    } else {
        let text = read(root, path)?;
        fenced(language(path, &text), &text)
    };
    Ok(format!("# {}\n\n{block}\n", escape_markdown(&path.to_string_lossy())))
}

fn language(path: &Path, text: &str) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("rs") => "rust",
        Some("c" | "cl" | "cpp" | "cu" | "h" | "hip") => "cpp",
        Some("toml") => "toml",
        Some("sh") => "sh",
        _ if text.starts_with("#!") => "sh",
        _ => "text",
    }
}
