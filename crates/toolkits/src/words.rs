//! The flags that a compiler wrapper or pkg-config prints.

/// Splits a command line as a shell would, as far as quotes and backslashes go.
pub(crate) fn split(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut chars, mut quote) = (line.chars(), None);
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', None | Some('"')) => word.extend(chars.next()),
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            (_, None) if c.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// What follows `flag` in each word that starts with it: the folders of `-L`, say.
pub(crate) fn values<T: From<String>>(words: &[String], flag: &str) -> Vec<T> {
    words
        .iter()
        .filter_map(|word| word.strip_prefix(flag))
        .map(|value| value.to_owned().into())
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_quoted_folder_stays_one_flag() {
        let words = split("gcc -I\"/my mpi/include\" -L/my\\ mpi/lib '-lmpi'\n");
        assert_eq!(words, ["gcc", "-I/my mpi/include", "-L/my mpi/lib", "-lmpi"]);
        assert_eq!(values::<String>(&words, "-L"), ["/my mpi/lib"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn quoted_words_come_back_whole(words in prop::collection::vec(".+", 0..5)) {
            let quoted: Vec<_> = words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect();
            prop_assert_eq!(split(&quoted.join(" ")), words);
        }
    }
}
