//! Extracts version numbers from the output of tools.

/// The components of the first dotted version in `text`, such as `[4, 1, 4]`. The list is empty if
/// there is no version with at least two components.
pub(crate) fn version_in(text: &str) -> Vec<u32> {
    let words = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    let numbers = |word: &str| word.split('.').map_while(|part| part.parse().ok()).collect();
    words.map(numbers).find(|numbers: &Vec<u32>| numbers.len() > 1).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_version_is_found_among_other_words(
            before in "[^0-9.]*( x86_64 )?",
            version in prop::collection::vec(any::<u32>(), 2..4),
            after in "([^0-9.].*)?",
        ) {
            let dotted = version.iter().map(u32::to_string).collect::<Vec<_>>().join(".");
            prop_assert_eq!(version_in(&format!("{before}{dotted}{after}")), version);
        }
    }
}
