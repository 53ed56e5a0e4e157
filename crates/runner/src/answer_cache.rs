//! Caches answers for which a tool takes tenths of a second, such as `nvidia-smi`'s.
//!
//! Each answer is stored under a key that describes all that it depends on. It is reused only while
//! that key is unchanged.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use toolkits::Env;

use crate::Course;

/// The file that caches the answer to `question`. With no course, nothing is cached.
pub(crate) fn file_for(env: &Env, question: &str) -> Option<PathBuf> {
    Some(Course::find(env).ok()?.bin_dir().join(format!(".{question}")))
}

/// The answer that is cached for `key`, or else what `ask` returns. A failure is never cached.
pub(crate) fn cached(
    file: Option<PathBuf>,
    key: Option<String>,
    ask: impl FnOnce() -> Option<String>,
) -> Option<String> {
    let Some((file, key)) = file.zip(key) else { return ask() };
    let heading = format!("{key}\nanswer: ");
    if let Some(answer) = fs::read_to_string(&file).unwrap_or_default().strip_prefix(&heading) {
        return Some(answer.into());
    }
    let answer = ask()?;
    // In a read-only course, the only cost is to ask again next time.
    let _ = files::write(&file, heading + &answer);
    Some(answer)
}

/// A key that changes when the file is edited or replaced, even by one with the same date.
pub(crate) fn file_key(path: &Path) -> Option<String> {
    let file = path.metadata().ok()?;
    Some(format!("{} {} {}.{}\n", path.display(), file.ino(), file.ctime(), file.ctime_nsec()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_reused_until_its_key_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (tool, file) = (folder.path().join("tool"), folder.path().join("bin/.answer"));
        let ask = |truth: Option<&str>| {
            cached(Some(file.clone()), file_key(&tool), || truth.map(String::from))
        };
        assert_eq!(ask(Some("no key")).unwrap(), "no key");
        assert!(!file.exists());

        fs::write(&tool, "").unwrap();
        assert_eq!(ask(None), None);
        assert_eq!(ask(Some("first")).unwrap(), "first");
        assert_eq!(ask(Some("not asked")).unwrap(), "first");

        files::write(&tool, "").unwrap();
        assert_eq!(ask(Some("second")).unwrap(), "second");
    }
}
