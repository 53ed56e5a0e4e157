//! Compares the sequences of basic types in two buffers.
//!
//! A sequence is kept as runs of one type, so a huge count costs nothing. Only its first runs are
//! kept, which is enough for any array of structs that have up to half as many fields.

use std::{fmt, rc::Rc};

use foldhash::HashMap;

use super::{
    basic_types::{Class, class_of, halves_of},
    counted,
};
use crate::{
    Severity,
    model::{Buffer, Datatype, DatatypeId, Process, Signature},
};

const MAX_RUNS: usize = 128;
/// A damaged record may have a datatype that contains itself.
const MAX_DEPTH: usize = 32;

/// Values of one basic type in a row.
#[derive(Clone, Copy, PartialEq)]
struct Run<'a> {
    name: &'a str,
    class: Class,
    /// The size of one value.
    size: u64,
    /// The size of them all.
    bytes: u64,
}

/// A count of elements of one datatype.
#[derive(Clone, Copy)]
pub(super) struct Data<'a> {
    process: &'a Process,
    count: u64,
    id: DatatypeId,
    datatype: &'a Datatype,
}

impl<'a> Data<'a> {
    /// It is `None` if the count is negative, or the datatype is invalid or unknown.
    pub(super) fn new(process: &'a Process, count: i64, id: DatatypeId) -> Option<Self> {
        let datatype = process.datatypes.get(&id)?;
        Some(Self { process, count: count.try_into().ok()?, id, datatype })
    }

    pub(super) fn of(process: &'a Process, buffer: &Buffer) -> Option<Self> {
        Self::new(process, buffer.count, buffer.datatype)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.count.saturating_mul(self.datatype.size)
    }

    /// How many of these elements it takes to hold `bytes`.
    pub(super) fn count_for(&self, bytes: u64) -> u64 {
        bytes.div_ceil(self.datatype.size.max(1))
    }

    pub(super) fn is_derived(&self) -> bool {
        !matches!(self.datatype.signature, Signature::Named(_))
    }
}

/// Such as `100 MPI_INT`.
impl fmt::Display for Data<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.datatype.signature {
            Signature::Named(name) => write!(f, "{} {name}", self.count),
            _ => {
                let size = counted(self.datatype.size, "byte");
                write!(f, "{} of a derived datatype of {size}", self.count)
            }
        }
    }
}

/// The first place at which two sequences differ.
pub(super) struct Difference<'a> {
    /// How many bytes agree before it.
    pub(super) offset: u64,
    /// The basic type that each has there.
    pub(super) names: [&'a str; 2],
    /// Raw bytes in place of values break the standard, but arrive unchanged on today's machines.
    pub(super) severity: Severity,
}

type Runs<'a> = Rc<[Run<'a>]>;

/// The runs in one element of each datatype that has been compared.
#[derive(Default)]
pub(super) struct Signatures<'a> {
    known: HashMap<(Option<u32>, DatatypeId), Option<Runs<'a>>>,
    pub(super) met_unknown: bool,
}

impl<'a> Signatures<'a> {
    /// Compares the types as far as the shorter side goes.
    pub(super) fn difference(&mut self, one: Data<'a>, other: Data<'a>) -> Option<Difference<'a>> {
        let runs = [one, other].map(|data| self.runs(data.process, data.id, 0));
        let [Some(left), Some(right)] = runs else {
            self.met_unknown = true;
            return None;
        };
        if left == right {
            return None;
        }
        let [mut left, mut right] =
            [(left, one.count), (right, other.count)].map(|(runs, count)| {
                let mut all = Vec::new();
                append(&mut all, &runs, count);
                all.into_iter()
            });

        let (mut a, mut b) = (left.next()?, right.next()?);
        let (mut offset, mut as_bytes) = (0u64, None);
        loop {
            let names = [a.name, b.name];
            let has = |class| a.class == class || b.class == class;
            if has(Class::Packed) {
                return None;
            }
            if !are_alike(&a, &b) {
                if !has(Class::Byte) {
                    return Some(Difference { offset, names, severity: Severity::Error });
                }
                as_bytes.get_or_insert(Difference { offset, names, severity: Severity::Warning });
            }
            let step = a.bytes.min(b.bytes);
            offset = offset.saturating_add(step);
            for (run, rest) in [(&mut a, &mut left), (&mut b, &mut right)] {
                run.bytes -= step;
                if run.bytes == 0 {
                    let Some(next) = rest.next() else { return as_bytes };
                    *run = next;
                }
            }
        }
    }

    fn runs(&mut self, process: &'a Process, id: DatatypeId, depth: usize) -> Option<Runs<'a>> {
        if let Some(known) = self.known.get(&(process.rank, id)) {
            return known.clone();
        }
        let datatype = process.datatypes.get(&id).filter(|_| depth < MAX_DEPTH)?;
        let runs = match &datatype.signature {
            _ if datatype.size == 0 => Some(Vec::new()),
            Signature::Named(name) => runs_of_named(name, datatype.size),
            Signature::Derived(parts) => parts.iter().try_fold(Vec::new(), |mut all, part| {
                append(&mut all, &self.runs(process, part.1, depth + 1)?, part.0);
                Some(all)
            }),
            Signature::Unknown => None,
        };
        let runs = runs.map(Rc::from);
        self.known.insert((process.rank, id), runs.clone());
        runs
    }
}

fn runs_of_named(name: &str, bytes: u64) -> Option<Vec<Run<'_>>> {
    let run = |name, size| Some(Run { name, class: class_of(name)?, size, bytes: size });
    let runs = match halves_of(name) {
        Some([value, index]) if value == index => vec![Run { bytes, ..run(value, bytes / 2)? }],
        // The index is a C int.
        Some([value, index]) => vec![run(value, bytes.checked_sub(4)?)?, run(index, 4)?],
        // Programs often send a complex number as its two parts.
        None if class_of(name)? == Class::Complex => {
            vec![Run { name, class: Class::Real, size: bytes / 2, bytes }]
        }
        None => vec![run(name, bytes)?],
    };
    Some(runs)
}

/// Appends `element` so many `times`, until `all` is full.
fn append<'a>(all: &mut Vec<Run<'a>>, element: &[Run<'a>], times: u64) {
    let room = MAX_RUNS - all.len();
    match (all.last_mut(), element) {
        _ if times == 0 || room == 0 => {}
        (Some(last), [only]) if last.name == only.name => {
            last.bytes = last.bytes.saturating_add(only.bytes.saturating_mul(times));
        }
        (_, [only]) => all.push(Run { bytes: only.bytes.saturating_mul(times), ..*only }),
        _ => {
            let runs = (element.len() as u64).saturating_mul(times).min(room as u64);
            all.extend(element.iter().cycle().take(runs as usize));
        }
    }
}

/// Whether the values are the same in all but name. C's `char` is signed on some machines and not
/// on others, so it goes with either.
fn are_alike(a: &Run, b: &Run) -> bool {
    let is_untyped = |run: &Run| matches!(run.class, Class::Byte | Class::Character);
    a.size == b.size && (a.class == b.class || is_untyped(a) || is_untyped(b))
}
