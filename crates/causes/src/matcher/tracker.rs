//! Checks the lines that contain phrases against the rules, and keeps each rule's first match.

use std::{collections::VecDeque, mem};

use super::{
    Certainty,
    error_stack::ErrorStack,
    rule_set::{LayerId, LineKind, LogRule, PatternId, RULES, RuleSet, Scope, Shows, Spelling},
    search::{Hit, Line, LineReader},
    text::Excerpt,
    words::WordHash,
};

/// How many lines a `near` condition covers, in each direction.
const NEAR: u64 = 12;
/// How many lines `after` looks back.
const AFTER: u64 = 4;
/// How many lines below its first an error's message can reach, for a `fallback` rule.
pub(super) const MESSAGE_ROWS: u64 = 2;
/// The row before the first. Rows start above `NEAR`, so that 0 means "never" in any comparison.
const START_ROW: u64 = NEAR + 1;

/// The last row of a rule that is not tried: it has its match, or records none.
const SWITCHED_OFF: u64 = u64::MAX;

/// A line that matches a rule.
pub(super) struct Match {
    rule: usize,
    pub(super) row: u64,
    pub(super) line: u64,
    pub(super) excerpt: Excerpt,
    pub(super) kind: LineKind,
    /// The first layer that has a mark on the line.
    pub(super) marked_layer: Option<LayerId>,
    /// For a code: whether its family's context is on the line.
    pub(super) has_context: bool,
    pub(super) quotes_next_line: bool,
}

impl Match {
    pub(super) fn rule(&self) -> &'static LogRule {
        &RULES.rules[self.rule]
    }

    /// Whether the line is a real error, whatever the rest of the log holds.
    fn is_certain_error(&self) -> bool {
        let rule = self.rule();
        matches!(rule.shows, Shows::Error(_))
            && self.kind == LineKind::Plain
            && rule.conditions.iter().all(|condition| condition.scope != Scope::Log)
    }
}

/// The row in which each pattern was last seen.
pub(super) struct Sightings(Vec<u64>);

impl Sightings {
    pub(super) fn since(&self, pattern_id: PatternId, row: u64) -> bool {
        self.0[pattern_id] >= row
    }

    pub(super) fn in_log(&self, pattern_id: PatternId) -> bool {
        self.since(pattern_id, START_ROW)
    }

    fn satisfy(&self, rule: &LogRule, scope: Scope, since: u64) -> bool {
        let mut in_scope = rule.conditions.iter().filter(|c| c.scope == scope);
        in_scope.all(|condition| self.since(condition.pattern_id, since) == condition.wanted)
    }

    /// Whether the rule's conditions hold, as far as the lines up to `row` can tell.
    fn allow(&self, rule: &LogRule, row: u64) -> bool {
        rule.conditions.iter().all(|condition| {
            let since = match (condition.scope, condition.wanted) {
                (Scope::Line, _) => row,
                (Scope::After, _) => row - AFTER,
                (Scope::Near, false) => row - NEAR,
                (Scope::Near, true) | (Scope::Log, _) => return true,
            };
            self.since(condition.pattern_id, since) == condition.wanted
        })
    }
}

/// All that a log matched.
pub(super) struct Matches {
    /// The first match of each rule that has one.
    pub(super) by_rule: Vec<Match>,
    /// The same for the `fallback` rules, in the order of the rules.
    pub(super) fallbacks: Vec<Match>,
    pub(super) stack: Option<ErrorStack>,
    pub(super) sightings: Sightings,
}

pub(super) struct RuleTracker {
    rule_set: &'static RuleSet,
    /// The position used for distances. It advances with the line number, and also at a carriage
    /// return or where a long line is split.
    row: u64,
    line: u64,
    sightings: Sightings,
    /// For each rule, the last row in which it was tried.
    tried_rows: Vec<u64>,
    /// For each `repeated` rule, the hash and the row of the last line that matched.
    last_hashes: Vec<(WordHash, u64)>,
    /// The current line's hits whose rules match.
    triggered: Vec<Hit>,
    /// Matches whose `near` conditions still depend on lines to come.
    waiting: VecDeque<Match>,
    matched: Vec<Option<Match>>,
    /// The last row that looked like an error.
    error_row: u64,
    wants_next_line: bool,
    stack: Option<ErrorStack>,
}

impl Default for RuleTracker {
    fn default() -> Self {
        let rule_set = &*RULES;
        Self {
            rule_set,
            row: START_ROW,
            line: 0,
            sightings: Sightings(vec![0; rule_set.patterns.len()]),
            tried_rows: rule_set
                .rules
                .iter()
                .map(|rule| if rule.shows == Shows::Harmless { SWITCHED_OFF } else { 0 })
                .collect(),
            last_hashes: vec![Default::default(); rule_set.rules.len()],
            triggered: Vec::new(),
            waiting: VecDeque::new(),
            matched: rule_set.rules.iter().map(|_| None).collect(),
            error_row: 0,
            wants_next_line: false,
            stack: None,
        }
    }
}

impl LineReader for RuleTracker {
    fn read(&mut self, line: &Line) {
        if mem::take(&mut self.wants_next_line) {
            self.quote(line);
        }
        self.row += (line.number - self.line).max(1);
        self.line = line.number;
        self.resolve_before(self.row - NEAR);
        let (last_rows, row) = (&mut self.sightings.0[..], self.row);
        for pattern_ids in line.watched_patterns() {
            pattern_ids.iter().for_each(|&id| last_rows[id as usize] = row);
        }

        let mut triggered = mem::take(&mut self.triggered);
        if !self.rule_set.ignored.iter().any(|&id| self.sightings.since(id, row)) {
            line.hits().for_each(|hit| {
                if self.tried_rows[hit.rule] < row && self.is_new_match(hit, line) {
                    triggered.push(hit);
                }
            });
        }
        if !triggered.is_empty() && is_advice(line.text()) {
            triggered.clear();
        }
        let is_in_stack = self.stack.as_ref().is_some_and(ErrorStack::is_open);
        if is_in_stack || !triggered.is_empty() {
            let kind = self.kind_of(line);
            if let Some(stack) = self.stack.as_mut().filter(|_| is_in_stack) {
                stack.read(line, kind);
            }
            let is_error = |hit: &Hit| !self.rule_set.rules[hit.rule].is_fallback;
            if kind != LineKind::Harmless && triggered.iter().any(is_error) {
                self.error_row = row;
            }
            triggered.drain(..).for_each(|hit| self.record(hit, line, kind));
        }
        self.triggered = triggered;
    }

    fn wants_every_line(&self) -> bool {
        self.wants_next_line || self.stack.as_ref().is_some_and(ErrorStack::is_open)
    }
}

impl RuleTracker {
    pub(super) fn finish(mut self) -> Matches {
        self.resolve_before(u64::MAX);
        let holds = |found: &Match| self.sightings.satisfy(found.rule(), Scope::Log, START_ROW);
        let matches = self.matched.into_iter().flatten().filter(holds);
        let (fallbacks, by_rule) = matches.partition(|found| found.rule().is_fallback);
        Matches { by_rule, fallbacks, stack: self.stack, sightings: self.sightings }
    }

    fn is_new_match(&mut self, hit: Hit, line: &Line) -> bool {
        self.tried_rows[hit.rule] = self.row;
        let rule = &self.rule_set.rules[hit.rule];
        self.holds(rule, line)
            && (!rule.repeated || self.is_repeat(hit.rule, line.text()))
            && (rule.code.is_none() || self.gives_code(hit, line))
    }

    fn holds(&self, rule: &LogRule, line: &Line) -> bool {
        (line.is_at_end || !rule.at_end)
            && self.sightings.allow(rule, self.row)
            && has_exact_text(rule, line.text())
    }

    /// Unlike other rules, those that tell a line's kind count every time that they match.
    fn kind_of(&self, line: &Line) -> LineKind {
        line.hits().fold(LineKind::Plain, |kind, hit| {
            let rule = &self.rule_set.rules[hit.rule];
            if rule.line_kind() > kind && self.holds(rule, line) { rule.line_kind() } else { kind }
        })
    }

    /// Whether this line equals the rule's previous one, ignoring numbers such as a time or a pid.
    fn is_repeat(&mut self, rule: usize, text: &[u8]) -> bool {
        let letters: Vec<u8> = text.iter().copied().filter(u8::is_ascii_alphabetic).collect();
        let hash = WordHash::of(&letters);
        let (earlier, row) = mem::replace(&mut self.last_hashes[rule], (hash, self.row));
        earlier == hash && self.row - row <= NEAR
    }

    /// Whether `hit` really gives the code that its rule was made from.
    fn gives_code(&self, hit: Hit, line: &Line) -> bool {
        let RuleSet { rules, codes, .. } = self.rule_set;
        let Some((code, spelling)) = rules[hit.rule].code else { return false };
        let (code, is_number, span) =
            (&codes[code], spelling == Spelling::Number, line.span_of(hit));
        if is_number && !line.own_text(hit).is_some_and(|text| code.has_number_at_end(text)) {
            return false;
        }
        // One message can start another, as `invalid device` does. And numbers change between
        // releases, so a name or a message of the same family overrules one.
        !line.hits().any(|other| {
            let Some((other_code, other_spelling)) = rules[other.rule].code else { return false };
            let around = line.span_of(other);
            let is_longer = around != span && around.start <= span.start && span.end <= around.end;
            let is_clearer = is_number
                && other_spelling != Spelling::Number
                && codes[other_code].family == code.family;
            (is_longer || is_clearer) && self.holds(&rules[other.rule], line)
        })
    }

    fn record(&mut self, hit: Hit, line: &Line, kind: LineKind) {
        let rule = &self.rule_set.rules[hit.rule];
        match rule.shows {
            _ if rule.is_fallback
                && (kind == LineKind::Harmless || self.row > self.error_row + MESSAGE_ROWS) => {}
            Shows::Error(_) | Shows::Aftermath(_) if kind == LineKind::Harmless => {}
            // A summary's code is kept, so that its meaning can be shown.
            Shows::Error(_) if kind == LineKind::Aftermath && rule.code.is_none() => {}
            Shows::ErrorStack(_) => match &mut self.stack {
                // The first stack is kept, unless it is that of a rank whose peer had died.
                Some(stack) if stack.deepest.kind == LineKind::Plain => stack.close(),
                _ => self.stack = Some(ErrorStack::new(self.matching(hit, line, kind))),
            },
            _ => {
                let found = self.matching(hit, line, kind);
                self.wants_next_line |= found.quotes_next_line;
                self.waiting.push_back(found);
            }
        }
    }

    fn matching(&self, hit: Hit, line: &Line, kind: LineKind) -> Match {
        let RuleSet { layers, rules, codes, .. } = self.rule_set;
        let is_on_line = |&pattern_id: &PatternId| self.sightings.since(pattern_id, self.row);
        let rule = &rules[hit.rule];
        // A heading such as `Fatal error:` has its message below it.
        let is_heading =
            matches!(rule.shows, Shows::Error(_)) && line.text().trim_ascii_end().ends_with(b":");
        Match {
            rule: hit.rule,
            row: self.row,
            line: line.number,
            excerpt: line.excerpt(hit),
            kind,
            marked_layer: layers.iter().position(|layer| layer.marks.iter().any(is_on_line)),
            has_context: rule
                .code
                .is_some_and(|(code, _)| codes[code].context.iter().any(is_on_line)),
            quotes_next_line: rule.quotes_next_line || is_heading,
        }
    }

    /// Adds `line` to the matches of the line before it that ask for that.
    fn quote(&mut self, line: &Line) {
        let latest = self.waiting.iter_mut().rev().take_while(|found| found.row == self.row);
        for found in latest.filter(|found| found.quotes_next_line) {
            found.excerpt.append(line.text());
        }
    }

    /// Checks the `near` conditions of the matches before `row`, whose context is now complete.
    fn resolve_before(&mut self, row: u64) {
        while self.waiting.front().is_some_and(|waiting| waiting.row < row)
            && let Some(found) = self.waiting.pop_front()
        {
            let (index, rule) = (found.rule, &self.rule_set.rules[found.rule]);
            if self.sightings.satisfy(rule, Scope::Near, found.row - NEAR) {
                // A line of an error stack gives way to the deepest, which may not be an error.
                if self.stack.is_none() && found.is_certain_error() {
                    self.stop_seeking_errors();
                }
                self.matched[index].get_or_insert(found);
                self.tried_rows[index] = SWITCHED_OFF;
            }
        }
    }

    /// Only the first error is reported, and the rules for errors are the ones that match most often.
    fn stop_seeking_errors(&mut self) {
        for (rule, tried_row) in self.rule_set.rules.iter().zip(&mut self.tried_rows) {
            let is_error = matches!(rule.shows, Shows::Error(_) | Shows::Aftermath(_));
            if rule.is_fallback || (is_error && rule.code.is_none()) {
                *tried_row = SWITCHED_OFF;
            }
        }
    }
}

/// Whether the line is a fix from one of the course's errors. A fix may name faults that the job
/// does not have, as in "with no GPU, add ...".
fn is_advice(text: &[u8]) -> bool {
    memchr::memchr_iter(b':', text)
        .any(|at| text[..at].ends_with(b"  fix") || text[..at].ends_with(b"   or"))
}

fn has_exact_text(rule: &LogRule, text: &[u8]) -> bool {
    if let Shows::Cause(cause, Certainty::Stated) = rule.shows {
        return has_in_parentheses(text, cause.id());
    }
    rule.exact_texts.is_empty() || rule.exact_texts.iter().any(|exact| exact.find(text).is_some())
}

/// Whether `text` contains `(id)`, as the course's errors do. The id's words alone could occur in
/// any log.
fn has_in_parentheses(text: &[u8], id: &str) -> bool {
    memchr::memchr_iter(b'(', text)
        .filter_map(|at| text[at + 1..].strip_prefix(id.as_bytes()))
        .any(|rest| rest.starts_with(b")"))
}
