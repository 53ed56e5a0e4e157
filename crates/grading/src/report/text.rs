//! Removes the characters with which a student's text could control a terminal or break a file.

/// Removes control characters other than tabs and newlines, the characters that XML forbids, and
/// those that reverse the direction of the text after them.
pub(super) fn printable(text: &str) -> String {
    // Logs are long and nearly always plain ASCII, and this test is much faster than the one below.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return text.into();
    }
    let is_special = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t' || is_special(c), "")
}

/// Makes text safe to print on one line of a terminal.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}
