//! Just enough of LLVM's textual IR to take a line apart, and to write constants.
//!
//! Clang prints one instruction, global or metadata node to a line. Only brackets and quotes nest.

/// The pieces of `text` between those separators that are outside brackets and quotes.
fn split_outside_brackets(text: &str, separator: u8) -> Vec<&str> {
    let (mut pieces, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ if byte == separator && depth == 0 => {
                pieces.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(text[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// A list's items, such as an instruction's operands.
pub(super) fn operands(text: &str) -> Vec<&str> {
    split_outside_brackets(text, b',')
}

/// A type such as `[4 x float]` is one word.
pub(super) fn words(text: &str) -> Vec<&str> {
    split_outside_brackets(text, b' ')
}

/// What `word` has in brackets, if it is `name(…)`.
pub(super) fn inside<'a>(word: &'a str, name: &str) -> Option<&'a str> {
    word.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')
}

/// Changes the parts of a line that are not in quotes.
pub(super) fn edit_unquoted(line: &str, edit: impl Fn(&str) -> String) -> String {
    let parts = line.split('"').enumerate();
    let parts = parts.map(|(index, part)| if index % 2 == 0 { edit(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("\"")
}

/// The name at the start of `text`, with its `@` or `%`.
fn leading_name(text: &str) -> &str {
    let rest = text.get(1..).unwrap_or_default();
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => {
            rest.find(|letter: char| !letter.is_ascii_alphanumeric() && !"_.$-".contains(letter))
        }
    };
    length.map_or(text, |length| &text[..=length])
}

/// The functions and globals that a line names.
pub(super) fn symbols(line: &str) -> impl Iterator<Item = &str> {
    line.match_indices('@').map(|(at, _)| leading_name(&line[at..]))
}

/// The bytes of a symbol's name, or of a string in quotes.
pub(super) fn unquote(text: &str) -> Vec<u8> {
    let mut rest = text.trim_start_matches('@').trim_matches('"').as_bytes();
    let mut bytes = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        let digits = rest.get(..2).and_then(|digits| str::from_utf8(digits).ok());
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let (byte, length) = match (byte, escaped) {
            (b'\\', Some(escaped)) => (escaped, 2),
            (b'\\', None) => (byte, usize::from(rest.starts_with(b"\\"))),
            _ => (byte, 0),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}

/// Defines `name` as a C string.
pub(super) fn string(name: &str, bytes: &[u8]) -> String {
    let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
    format!("{name} = private constant [{} x i8] c\"{escaped}\\00\"\n", bytes.len() + 1)
}

/// A constant expression for the bytes that a value of this type takes.
pub(super) fn size_of(of_type: &str) -> String {
    match of_type.strip_prefix('i').and_then(|bits| bits.parse::<usize>().ok()) {
        Some(bits) => bits.div_ceil(8).to_string(),
        None => format!("ptrtoint (ptr getelementptr ({of_type}, ptr null, i32 1) to i64)"),
    }
}

pub(super) fn align_of(of_type: &str) -> String {
    format!("ptrtoint (ptr getelementptr ({{ i8, {of_type} }}, ptr null, i32 0, i32 1) to i64)")
}

/// A type and a value, perhaps with attributes between them: `ptr noundef align 4 %7`.
#[derive(Debug, PartialEq)]
pub(super) struct Operand<'a> {
    pub(super) of_type: &'a str,
    pub(super) attributes: Vec<&'a str>,
    pub(super) value: String,
}

impl<'a> Operand<'a> {
    pub(super) fn from_words(words: &[&'a str]) -> Option<Self> {
        let (&of_type, rest) = words.split_first()?;
        // A constant expression has several words, the last of them in brackets.
        let is_operator = |word: &&str| {
            ["getelementptr", "bitcast", "inttoptr", "ptrtoint", "trunc", "add", "sub"]
                .contains(word)
        };
        let start = rest.iter().position(is_operator).unwrap_or(rest.len().checked_sub(1)?);
        Some(Self { of_type, attributes: rest[..start].to_vec(), value: rest[start..].join(" ") })
    }

    pub(super) fn parse(text: &'a str) -> Option<Self> {
        Self::from_words(&words(text))
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find_map(|attribute| inside(attribute, name))
    }
}

/// A call, a definition or a declaration, cut around its arguments or parameters.
pub(super) struct Signature<'a> {
    pub(super) before: &'a str,
    pub(super) callee: &'a str,
    pub(super) arguments: Vec<&'a str>,
    pub(super) after: &'a str,
}

impl<'a> Signature<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        // A definition's line ends in a brace that it does not close.
        words(line.trim_end_matches('{')).into_iter().find_map(|word| {
            let word = word.trim_end_matches(',');
            let callee = word.starts_with(['@', '%']).then(|| leading_name(word))?;
            let arguments = operands(inside(word, callee)?);
            let start = word.as_ptr() as usize - line.as_ptr() as usize;
            Some(Self {
                before: &line[..start],
                callee,
                arguments,
                after: &line[start + word.len()..],
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_call_is_cut_at_its_own_commas() {
        let line = r#"  %9 = call %"pair<a, b>" (ptr, ...) @"f(x)"(ptr align 4 getelementptr inbounds ([2 x i8], ptr @s, i64 1), i32 -1) #2, !dbg !7"#;
        let call = Signature::parse(line).unwrap();
        assert_eq!((call.callee, call.after), (r#"@"f(x)""#, " #2, !dbg !7"));
        let pointer = Operand::parse(call.arguments[0]).unwrap();
        assert_eq!(pointer.attributes, ["align", "4"]);
        assert_eq!(pointer.value, "getelementptr inbounds ([2 x i8], ptr @s, i64 1)");
        assert_eq!(Operand::parse(call.arguments[1]).unwrap().value, "-1");
        assert_eq!(symbols(line).collect::<Vec<_>>(), [r#"@"f(x)""#, "@s"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_string_reads_back(bytes: Vec<u8>) {
            let definition = string("@s", &bytes);
            let quoted = definition.split('"').nth(1).unwrap();
            prop_assert_eq!(unquote(quoted), [bytes, vec![0]].concat());
        }

        #[test]
        fn quotes_and_brackets_keep_an_item_whole(items in prop::collection::vec(r#""[ -!#-~é]{0,6}"|\[[a-z, ]{0,6}\]"#, 0..5)) {
            let list = items.join(", ");
            prop_assert_eq!(operands(&list), items);
        }
    }
}
