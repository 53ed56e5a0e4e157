//! Checks the lines that contain phrases against the rules, and keeps each rule's first match.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hasher},
};

use super::{
    Certainty, Finding,
    rule_set::{LogRule, PatternId, RULES, Scope},
    search::MatchedLine,
    text::Excerpt,
};

/// How many lines a `near` condition covers, in each direction.
const NEAR: u64 = 12;
/// How many lines `after` looks back.
const AFTER: u64 = 4;

/// A line that matches a rule, except that its `near` conditions are not yet checked.
struct Candidate {
    rule: usize,
    row: u64,
    line: u64,
    excerpt: Excerpt,
}

#[derive(Default)]
struct RuleState {
    matched: Option<Candidate>,
    last_tried_row: u64,
    /// For a `repeated` rule: the hash and the row of the last line that matched.
    last_hash: Option<(u64, u64)>,
}

#[derive(Default)]
pub(super) struct RuleTracker {
    /// The position used for distances. It advances with the line number, and also at a carriage
    /// return or where a long line is split.
    row: u64,
    line: u64,
    last_row_by_pattern: Vec<Option<u64>>,
    states: Vec<RuleState>,
    waiting: VecDeque<Candidate>,
}

impl RuleTracker {
    pub(super) fn add(&mut self, line: &MatchedLine) {
        let rule_set = &*RULES;
        if self.states.is_empty() {
            self.states.resize_with(rule_set.rules.len(), RuleState::default);
            self.last_row_by_pattern = vec![None; rule_set.rules_by_pattern.len()];
        }
        self.row += (line.number - self.line).max(1);
        self.line = line.number;
        self.resolve_before(self.row.saturating_sub(NEAR));

        for hit in line.hits {
            for &pattern_id in hit.pattern_ids {
                self.last_row_by_pattern[pattern_id] = Some(self.row);
            }
        }
        if rule_set.ignored.iter().any(|&pattern_id| self.seen_since(pattern_id, self.row)) {
            return;
        }
        for hit in line.hits {
            for &rule in hit.pattern_ids.iter().flat_map(|&id| &rule_set.rules_by_pattern[id]) {
                if self.line_matches(rule, line.text) {
                    self.waiting.push_back(Candidate {
                        rule,
                        row: self.row,
                        line: line.number,
                        excerpt: Excerpt::new(line.text, hit.end),
                    });
                }
            }
        }
    }

    /// A finding for each rule that matched.
    pub(super) fn finish(mut self) -> Vec<Finding> {
        self.resolve_before(u64::MAX);
        let matches = self.states.iter().filter_map(|rule| rule.matched.as_ref());
        matches
            .map(|matched| (matched, &RULES.rules[matched.rule]))
            .filter(|(_, rule)| self.conditions_hold(rule, Scope::Log, 0))
            .map(|(matched, rule)| Finding {
                cause: rule.cause,
                certainty: rule.certainty,
                evidence: matched.excerpt.printable(),
                line: matched.line,
                follows_from: None,
            })
            .collect()
    }

    fn line_matches(&mut self, index: usize, text: &[u8]) -> bool {
        let (rule, state) = (&RULES.rules[index], &mut self.states[index]);
        if state.matched.is_some() || state.last_tried_row == self.row {
            return false;
        }
        state.last_tried_row = self.row;
        self.conditions_hold(rule, Scope::Line, self.row)
            && self.conditions_hold(rule, Scope::After, self.row.saturating_sub(AFTER))
            && (rule.certainty != Certainty::Stated || has_in_parentheses(text, rule.cause.id()))
            && (!rule.repeated || self.is_repeat(index, text))
    }

    /// Whether this line equals the rule's previous one, ignoring numbers such as a time or a pid.
    fn is_repeat(&mut self, rule: usize, text: &[u8]) -> bool {
        let letters: Vec<u8> = text.iter().copied().filter(u8::is_ascii_alphabetic).collect();
        let mut hasher = DefaultHasher::new();
        hasher.write(&letters);
        let hash = hasher.finish();
        let earlier = self.states[rule].last_hash.replace((hash, self.row));
        earlier.is_some_and(|(earlier, row)| earlier == hash && self.row - row <= NEAR)
    }

    /// Checks the `near` conditions of the candidates before `row`, whose context is now complete.
    fn resolve_before(&mut self, row: u64) {
        while self.waiting.front().is_some_and(|waiting| waiting.row < row)
            && let Some(candidate) = self.waiting.pop_front()
        {
            let index = candidate.rule;
            let since = candidate.row.saturating_sub(NEAR);
            if self.conditions_hold(&RULES.rules[index], Scope::Near, since) {
                self.states[index].matched.get_or_insert(candidate);
            }
        }
    }

    fn conditions_hold(&self, rule: &LogRule, scope: Scope, since: u64) -> bool {
        let mut in_scope = rule.conditions.iter().filter(|c| c.scope == scope);
        in_scope.all(|condition| self.seen_since(condition.pattern_id, since) == condition.wanted)
    }

    fn seen_since(&self, pattern_id: PatternId, row: u64) -> bool {
        self.last_row_by_pattern[pattern_id] >= Some(row)
    }
}

/// Whether `text` contains `(id)`, as the course's errors do. The id's words alone could occur in
/// any log.
fn has_in_parentheses(text: &[u8], id: &str) -> bool {
    memchr::memchr_iter(b'(', text)
        .filter_map(|at| text[at + 1..].strip_prefix(id.as_bytes()))
        .any(|rest| rest.starts_with(b")"))
}
