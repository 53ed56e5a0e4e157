//! Finds all the rules' phrases in one pass over the log, and reports the lines that contain any.

use std::sync::LazyLock;

use aho_corasick::{
    Anchored,
    automaton::{Automaton, StateID},
    dfa::DFA,
};
use memchr::{memchr_iter, memchr2, memrchr2};

use super::{
    rule_set::{PatternId, RULES},
    text::{GAP, IGNORED, NORMALISED},
};

struct Phrases {
    automaton: DFA,
    start: StateID,
    pattern_ids: Vec<&'static [PatternId]>,
}

static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let phrases = &RULES.patterns_by_phrase;
    let automaton = DFA::builder().prefilter(false).build(phrases.keys());
    let automaton = automaton.expect("the phrases are far below the automaton's limits");
    let start = automaton.start_state(Anchored::No);
    let start = start.expect("an automaton is unanchored by default");
    Phrases {
        // Start as if a gap had been read, so that a phrase can match the log's first word.
        start: automaton.next_state(Anchored::No, start, GAP),
        pattern_ids: phrases.values().map(Vec::as_slice).collect(),
        automaton,
    }
});

/// A phrase that was found.
pub(super) struct Hit {
    pub(super) pattern_ids: &'static [PatternId],
    /// Where it ends in the line's text.
    pub(super) end: usize,
}

/// A line that contains at least one phrase. If the first phrase spans a line break, the text
/// includes the earlier line.
pub(super) struct MatchedLine<'a> {
    pub(super) text: &'a [u8],
    pub(super) number: u64,
    pub(super) hits: &'a [Hit],
}

/// The state that carries over between blocks, so that a phrase can span two of them.
#[derive(Default)]
pub(super) struct PhraseSearch {
    state: Option<StateID>,
    inside_word: bool,
    newlines: u64,
}

impl PhraseSearch {
    pub(super) fn scan(&mut self, block: &[u8], mut on_line: impl FnMut(&MatchedLine)) {
        let found = self.find_phrases(block);
        let (mut rest, mut counted, mut hits) = (found.as_slice(), 0, Vec::new());
        while let [first, ..] = rest {
            let start = memrchr2(b'\n', b'\r', &block[..first.start]).map_or(0, |at| at + 1);
            let end = memchr2(b'\n', b'\r', &block[first.end..]);
            let end = end.map_or(block.len(), |at| first.end + at);
            let on_this_line = rest.iter().take_while(|phrase| phrase.end <= end);
            hits.clear();
            hits.extend(
                on_this_line
                    .map(|phrase| Hit { pattern_ids: phrase.pattern_ids, end: phrase.end - start }),
            );
            rest = &rest[hits.len()..];
            self.count_newlines(&block[counted..end]);
            counted = end;
            on_line(&MatchedLine {
                text: &block[start..end],
                number: self.newlines + 1,
                hits: &hits,
            });
        }
        self.count_newlines(&block[counted..]);
    }

    /// Runs the automaton over a block. This is the hot loop: every byte of the log goes through
    /// it.
    fn find_phrases(&mut self, block: &[u8]) -> Vec<PhraseMatch> {
        let Phrases { automaton, start, pattern_ids } = &*PHRASES;
        let (mut state, mut inside_word) = (self.state.unwrap_or(*start), self.inside_word);
        let mut found = Vec::new();
        for (at, &byte) in block.iter().enumerate() {
            let symbol = NORMALISED[byte as usize];
            if symbol == IGNORED || (symbol == GAP && !inside_word) {
                continue;
            }
            inside_word = symbol != GAP;
            state = automaton.next_state(Anchored::No, state, symbol);
            if automaton.is_match(state) {
                found.extend((0..automaton.match_len(state)).map(|index| {
                    let phrase = automaton.match_pattern(state, index);
                    PhraseMatch {
                        pattern_ids: pattern_ids[phrase],
                        // Exclude the gap at each end, which may belong to a neighbouring line.
                        start: at.saturating_sub(automaton.pattern_len(phrase).saturating_sub(2)),
                        end: at,
                    }
                }));
            }
        }
        (self.state, self.inside_word) = (Some(state), inside_word);
        found
    }

    fn count_newlines(&mut self, text: &[u8]) {
        self.newlines += memchr_iter(b'\n', text).count() as u64;
    }
}

/// A phrase, and its position in the block.
struct PhraseMatch {
    pattern_ids: &'static [PatternId],
    start: usize,
    end: usize,
}
