//! Finds every phrase of the catalogue in one pass, and hands over the lines that have any.

use std::sync::LazyLock;

use aho_corasick::{
    Anchored,
    automaton::{Automaton, StateID},
    dfa::DFA,
};
use memchr::{memchr_iter, memchr2, memrchr2};

use super::{
    catalogue::{CATALOGUE, Term},
    text::{FOLDED, GAP, IGNORED},
};

struct Phrases {
    automaton: DFA,
    start: StateID,
    terms: Vec<&'static [Term]>,
}

static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let phrases = &CATALOGUE.terms_of_phrase;
    let automaton = DFA::builder().prefilter(false).build(phrases.keys());
    let automaton = automaton.expect("the catalogue is far below the automaton's limits");
    let start = automaton.start_state(Anchored::No);
    let start = start.expect("an automaton is unanchored by default");
    Phrases {
        // The log's first word has no gap before it, as all the others have.
        start: automaton.next_state(Anchored::No, start, GAP),
        terms: phrases.values().map(Vec::as_slice).collect(),
        automaton,
    }
});

/// A phrase that was found.
pub(super) struct Hit {
    pub(super) terms: &'static [Term],
    /// Where it ends in the line's text.
    pub(super) end: usize,
}

/// A line with at least one phrase. If the first was wrapped, the text starts a line earlier.
pub(super) struct Line<'a> {
    pub(super) text: &'a [u8],
    pub(super) number: u64,
    pub(super) hits: &'a [Hit],
}

/// What carries over from one block to the next, so that a phrase may lie across the two.
#[derive(Default)]
pub(super) struct Search {
    state: Option<StateID>,
    inside_word: bool,
    newlines: u64,
}

impl Search {
    pub(super) fn scan(&mut self, block: &[u8], mut on_line: impl FnMut(&Line)) {
        let found = self.find_phrases(block);
        let (mut rest, mut counted, mut hits) = (found.as_slice(), 0, Vec::new());
        while let [first, ..] = rest {
            let start = memrchr2(b'\n', b'\r', &block[..first.start]).map_or(0, |at| at + 1);
            let end = memchr2(b'\n', b'\r', &block[first.end..]);
            let end = end.map_or(block.len(), |at| first.end + at);
            let on_this_line = rest.iter().take_while(|phrase| phrase.end <= end);
            hits.clear();
            hits.extend(
                on_this_line.map(|phrase| Hit { terms: phrase.terms, end: phrase.end - start }),
            );
            rest = &rest[hits.len()..];
            self.count_newlines(&block[counted..end]);
            counted = end;
            on_line(&Line { text: &block[start..end], number: self.newlines + 1, hits: &hits });
        }
        self.count_newlines(&block[counted..]);
    }

    /// The one loop that every byte of the log goes through.
    fn find_phrases(&mut self, block: &[u8]) -> Vec<Found> {
        let Phrases { automaton, start, terms } = &*PHRASES;
        let (mut state, mut inside_word) = (self.state.unwrap_or(*start), self.inside_word);
        let mut found = Vec::new();
        for (at, &byte) in block.iter().enumerate() {
            let symbol = FOLDED[byte as usize];
            if symbol == IGNORED || (symbol == GAP && !inside_word) {
                continue;
            }
            inside_word = symbol != GAP;
            state = automaton.next_state(Anchored::No, state, symbol);
            if automaton.is_match(state) {
                found.extend((0..automaton.match_len(state)).map(|index| {
                    let phrase = automaton.match_pattern(state, index);
                    Found {
                        terms: terms[phrase],
                        // Less the gap at each end, which may be another line's.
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

/// A phrase, and its place in the block.
struct Found {
    terms: &'static [Term],
    start: usize,
    end: usize,
}
