//! Names a set of ranks in a few words, however many they are.

use std::fmt;

/// More runs of consecutive ranks than this are only counted.
const MAX_RUNS: usize = 6;

/// Displays as `rank 3`, `ranks 0 and 2`, or `ranks 0 to 2, 5 and 7 to 9`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RankList(Vec<u32>);

impl RankList {
    pub(crate) fn ranks(&self) -> &[u32] {
        &self.0
    }

    /// The form of a verb that agrees with these ranks.
    pub(crate) fn verb<'a>(&self, for_one: &'a str, for_many: &'a str) -> &'a str {
        if self.0.len() == 1 { for_one } else { for_many }
    }
}

impl FromIterator<u32> for RankList {
    fn from_iter<I: IntoIterator<Item = u32>>(ranks: I) -> Self {
        let mut ranks: Vec<u32> = ranks.into_iter().collect();
        ranks.sort_unstable();
        ranks.dedup();
        Self(ranks)
    }
}

impl fmt::Display for RankList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut runs = self.0.chunk_by(|a, b| a + 1 == *b);
        let mut parts = Vec::new();
        for run in runs.by_ref().take(MAX_RUNS) {
            match run {
                [first, _, .., last] => parts.push(format!("{first} to {last}")),
                _ => parts.extend(run.iter().map(u32::to_string)),
            }
        }
        let rest: usize = runs.map(<[u32]>::len).sum();
        if rest > 0 {
            parts.push(format!("{rest} more"));
        }
        let noun = self.verb("rank", "ranks");
        match parts.split_last() {
            None => f.write_str("no rank"),
            Some((only, [])) => write!(f, "{noun} {only}"),
            Some((last, others)) => write!(f, "{noun} {} and {last}", others.join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn consecutive_ranks_are_joined_and_a_long_list_is_cut() {
        let text = |ranks: &[u32]| ranks.iter().copied().collect::<RankList>().to_string();
        assert_eq!(text(&[3]), "rank 3");
        assert_eq!(text(&[1, 0, 1]), "ranks 0 and 1");
        assert_eq!(text(&[0, 1, 2]), "ranks 0 to 2");
        assert_eq!(text(&[0, 1, 2, 5, 7, 8, 9]), "ranks 0 to 2, 5 and 7 to 9");
        let even: Vec<u32> = (0..100).step_by(2).collect();
        assert_eq!(text(&even), "ranks 0, 2, 4, 6, 8, 10 and 44 more");
    }
}
