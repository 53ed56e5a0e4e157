//! Folds a fault's repeats, on other ranks and in later iterations, into one finding.
//!
//! Repeats are told by their stacks, so symbols are looked up and text is written only once.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use causes::Cause;

use super::rank_list::RankList;
use crate::{
    Finding, Severity, Site, Symbols,
    model::{Call, Frame, FunctionId, Process, StackId},
};

/// No more faults of one cause than this are put into words.
const MAX_OF_A_CAUSE: usize = 100;

/// A kind of fault.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    pub(super) cause: Cause,
    pub(super) severity: Severity,
    /// Tells apart the faults of one cause that one call can have, such as `tag` and `count`.
    pub(super) name: &'static str,
}

/// Where a rank made a call.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    pub(super) process: &'a Process,
    pub(super) function: Called,
    pub(super) stack: StackId,
}

/// What was called.
#[derive(Clone, Copy)]
pub(super) enum Called {
    Recorded(FunctionId),
    /// A function that has no wrapper, such as `exit`.
    Other(&'static str),
}

impl<'a> Caller<'a> {
    pub(super) fn of(process: &'a Process, call: &Call) -> Self {
        Self { process, function: Called::Recorded(call.function), stack: call.stack }
    }

    fn name(&self) -> &'a str {
        match self.function {
            Called::Recorded(function) => self.process.name_of(function),
            Called::Other(name) => name,
        }
    }

    fn rank(&self) -> u32 {
        self.process.rank.unwrap_or_default()
    }
}

/// The words of a [`Finding`].
pub(super) struct Wording {
    pub(super) message: String,
    pub(super) details: Vec<String>,
    pub(super) fix: String,
}

impl Wording {
    pub(super) fn new(message: String, fix: impl Into<String>) -> Self {
        Self { message, details: Vec::new(), fix: fix.into() }
    }
}

/// A frame as it is on every rank. A process numbers its modules in its own way.
#[derive(PartialEq, Eq, Hash)]
enum SharedFrame<'a> {
    Native(Option<&'a Path>, u64),
    Python(&'a str, u32),
}

/// What the repeats of a fault share: the rule, and each call's name and the number of its stack.
type Repeat<'a> = (Rule, Vec<(&'a str, usize)>);

struct Folded {
    rule: Rule,
    finding: Finding,
    repeats: u64,
    /// The ranks that made the first of its calls.
    ranks: BTreeSet<u32>,
}

/// The faults that have been found so far.
pub(super) struct Findings<'a> {
    pub(super) symbols: &'a Symbols,
    folded: Vec<Folded>,
    of_cause: HashMap<Cause, usize>,
    /// Indexes into `folded`, or `None` for a fault past the limit.
    by_stacks: HashMap<Repeat<'a>, Option<usize>>,
    /// Equal stacks have the same number on all ranks.
    stack_numbers: HashMap<Vec<SharedFrame<'a>>, usize>,
    number_of_stack: HashMap<(*const Process, StackId), usize>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(symbols: &'a Symbols) -> Self {
        Self {
            symbols,
            folded: Vec::new(),
            of_cause: HashMap::new(),
            by_stacks: HashMap::new(),
            stack_numbers: HashMap::new(),
            number_of_stack: HashMap::new(),
        }
    }

    /// Adds a fault of these calls. Only the first of its repeats is described.
    pub(super) fn add<const N: usize>(
        &mut self,
        rule: Rule,
        callers: [Caller<'a>; N],
        describe: impl FnOnce(&[Site; N]) -> Wording,
    ) {
        let stacks = callers.iter().map(|caller| (caller.name(), self.stack_number(caller)));
        let key = (rule, stacks.collect());
        let index = match self.by_stacks.get(&key) {
            Some(&known) => known,
            None => {
                let index = self.find_or_describe(rule, &callers, describe);
                self.by_stacks.insert(key, index);
                index
            }
        };
        if let Some(index) = index {
            self.folded[index].repeats += 1;
            self.folded[index].ranks.extend(callers.first().map(Caller::rank));
        }
    }

    /// Whether both calls were made from the same stack.
    pub(super) fn is_same_place(&mut self, one: &Caller<'a>, other: &Caller<'a>) -> bool {
        self.stack_number(one) == self.stack_number(other)
    }

    /// The findings, in the order in which they were first added.
    pub(super) fn finish(self) -> Vec<Finding> {
        self.folded.into_iter().map(Folded::finish).collect()
    }

    fn find_or_describe<const N: usize>(
        &mut self,
        rule: Rule,
        callers: &[Caller<'a>; N],
        describe: impl FnOnce(&[Site; N]) -> Wording,
    ) -> Option<usize> {
        let sites = callers.map(|caller| Site {
            rank: caller.rank(),
            call: caller.name().into(),
            location: self.symbols.locate(caller.process, caller.stack),
        });
        // Stacks that differ only in their outer frames lead to the same line.
        let is_same = |known: &Folded| {
            let same_line = |(a, b): (&Site, &Site)| a.call == b.call && a.location == b.location;
            known.rule == rule && known.finding.sites.iter().zip(&sites).all(same_line)
        };
        if let Some(index) = self.folded.iter().position(is_same) {
            return Some(index);
        }
        let described = self.of_cause.entry(rule.cause).or_default();
        if *described == MAX_OF_A_CAUSE {
            return None;
        }
        *described += 1;
        let Wording { message, details, fix } = describe(&sites);
        let Rule { cause, severity, .. } = rule;
        let finding = Finding { cause, severity, message, details, fix, sites: sites.into() };
        self.folded.push(Folded { rule, finding, repeats: 0, ranks: BTreeSet::new() });
        Some(self.folded.len() - 1)
    }

    fn stack_number(&mut self, &Caller { process, stack, .. }: &Caller<'a>) -> usize {
        *self.number_of_stack.entry((process, stack)).or_insert_with(|| {
            let frames = process.frames(stack).iter().map(|frame| match frame {
                Frame::Native { module, address } => {
                    let path = process.modules.get(*module as usize);
                    SharedFrame::Native(path.map(AsRef::as_ref), *address)
                }
                Frame::Python { file, line, .. } => SharedFrame::Python(file, *line),
            });
            let next = self.stack_numbers.len();
            *self.stack_numbers.entry(frames.collect()).or_insert(next)
        })
    }
}

impl Folded {
    fn finish(self) -> Finding {
        let Self { mut finding, repeats, mut ranks, .. } = self;
        let all: RankList = ranks.iter().copied().collect();
        if repeats > ranks.len() as u64 {
            finding.details.push(format!("This happens {repeats} times, on {all}."));
        } else if repeats > 1 {
            finding.details.push(format!("This happens on {all}."));
        }
        if let Some(first) = finding.sites.first().cloned() {
            ranks.remove(&first.rank);
            finding.sites.extend(ranks.into_iter().map(|rank| Site { rank, ..first.clone() }));
        }
        finding
    }
}
