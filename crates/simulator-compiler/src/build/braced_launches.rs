//! nvcc takes braces in a launch, as in `kernel<<<grid, {32, 32}>>>`, and clang does not.
//! So clang gets a copy of such a source file, with `dim3(32, 32)` in their place.

use std::{ffi::OsString, fs, path::Path};

use causes::{Context, Result};

/// The flags that have clang read `copy` under the name of `source`, if it needs one.
pub(super) fn flags(source: &str, copy: &Path) -> Result<Vec<OsString>> {
    // Clang reports a file that cannot be read. A pipe can be read only once, so it is left alone.
    let text = Path::new(source).is_file().then(|| fs::read(source).ok()).flatten();
    let Some(rewritten) = text.and_then(|text| rewrite(&text)) else { return Ok(Vec::new()) };
    fs::write(copy, rewritten).context(format!("cannot write {}", copy.display()))?;
    let mut names = OsString::from(format!("{source};"));
    names.push(copy);
    Ok(vec!["-Xclang".into(), "-remap-file".into(), "-Xclang".into(), names])
}

/// Returns `None` if there is nothing to change.
fn rewrite(text: &[u8]) -> Option<Vec<u8>> {
    let mut rewritten = Vec::with_capacity(text.len());
    let mut is_in_string = false;
    // Within a launch: for each open bracket, whether it became `dim3(`.
    let mut launch: Option<Vec<bool>> = None;
    for (index, &byte) in text.iter().enumerate() {
        let before = &text[..index];
        let mut output = std::slice::from_ref(&byte);
        match (byte, &mut launch) {
            (b'\n', _) => is_in_string = false,
            (b'"', _) if !before.ends_with(b"\\") => is_in_string = !is_in_string,
            _ if is_in_string => {}
            (b'<', None) if before.ends_with(b"<<") && is_closed(&text[index..]) => {
                launch = Some(Vec::new());
            }
            (b'>', Some(_)) if before.ends_with(b">>") => launch = None,
            (b'(' | b'[' | b'{', Some(brackets)) => {
                let starts_argument = matches!(before.trim_ascii_end(), [.., b',' | b'<']);
                brackets.push(byte == b'{' && brackets.is_empty() && starts_argument);
                if brackets == &[true] {
                    output = b"dim3(";
                }
            }
            (b')' | b']' | b'}', Some(brackets)) => {
                let was_replaced = brackets.pop() == Some(true);
                if was_replaced {
                    output = b")";
                }
            }
            _ => {}
        }
        rewritten.extend(output);
    }
    (rewritten != text).then_some(rewritten)
}

/// Whether a `>>>` follows in the same statement. A comment may hold a `<<<` that has none.
fn is_closed(rest: &[u8]) -> bool {
    rest.windows(3).take_while(|next| next[0] != b';').any(|next| next == b">>>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_launch_s_own_braces_change() {
        let rewritten = rewrite(b"k<T><<<{f({1}), 2},\n {3}, 0, s>>>(a, {4});").unwrap();
        assert_eq!(rewritten, b"k<T><<<dim3(f({1}), 2),\n dim3(3), 0, s>>>(a, {4});");
        for text in [
            "k<<<dim3{1, 2}, f(1, {2})>>>({3});",
            "puts(\"k<<<{1}, 1>>>\");",
            "// <<<\nint a[][1] = {{1}, {2}}; using b = c<d<e<f>>>;",
            "// <<<\nPair a, {b}; k<<<1, 1>>>();",
        ] {
            assert_eq!(rewrite(text.as_bytes()), None, "{text}");
        }
    }
}
