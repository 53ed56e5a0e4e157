//! What the ranks' calls must agree on.

use std::fmt;

use super::reduce::{DataType, Op};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    AllReduce,
    Reduce,
    ReduceScatter,
    Broadcast,
    AllGather,
    Gather,
    Scatter,
    AlltoAll,
    AllToAllv,
    Send,
    Recv,
}

/// A sequence of calls between two ranks. The nth call in one rank's lane meets the nth in the
/// opposite lane of the other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    Collectives,
    Sends,
    Receives,
}

impl Lane {
    pub(super) const ALL: [Self; 3] = [Self::Collectives, Self::Sends, Self::Receives];

    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Collectives => Self::Collectives,
            Self::Sends => Self::Receives,
            Self::Receives => Self::Sends,
        }
    }
}

impl Kind {
    pub(super) fn from_code(code: usize) -> Option<Self> {
        use Kind::*;
        let reductions = [AllReduce, Reduce, ReduceScatter];
        let copies = [Broadcast, AllGather, Gather, Scatter, AlltoAll, AllToAllv, Send, Recv];
        reductions.into_iter().chain(copies).nth(code)
    }

    pub(super) fn lane(self) -> Lane {
        match self {
            Self::Send => Lane::Sends,
            Self::Recv => Lane::Receives,
            _ => Lane::Collectives,
        }
    }

    pub(super) fn reduces(self) -> bool {
        matches!(self, Self::AllReduce | Self::Reduce | Self::ReduceScatter)
    }
}

/// A call's arguments, but for its buffers.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub kind: Kind,
    pub count: usize,
    pub data_type: DataType,
    pub op: Op,
    /// The root, or the peer of a send or a receive.
    pub root: usize,
}

impl Signature {
    pub(super) fn bytes(&self) -> usize {
        self.count.saturating_mul(self.data_type.size())
    }

    /// Whether two calls that meet can work together. NCCL only moves bytes, unless it reduces.
    pub(super) fn fits(&self, other: &Self) -> bool {
        let same_collective = (self.kind, self.root) == (other.kind, other.root);
        let same_reduction = (self.data_type, self.op) == (other.data_type, other.op);
        self.bytes() == other.bytes()
            && (same_collective || self.kind.lane() != Lane::Collectives)
            && (same_reduction || !self.kind.reduces())
    }

    pub(super) fn to_words(self) -> [usize; 5] {
        [self.kind as usize, self.count, self.data_type as usize, self.op as usize, self.root]
    }

    pub(super) fn from_words(words: &[usize]) -> Option<Self> {
        let &[kind, count, data_type, op, root] = words else { return None };
        let (kind, data_type) = (Kind::from_code(kind)?, DataType::from_code(data_type)?);
        Some(Self { kind, count, data_type, op: *Op::ALL.get(op)?, root })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, count, data_type, op, root } = *self;
        write!(formatter, "nccl{kind:?}(")?;
        if kind != Kind::AllToAllv {
            write!(formatter, "count {count}, ")?;
        }
        write!(formatter, "nccl{data_type:?}")?;
        if kind.reduces() {
            write!(formatter, ", nccl{op:?}")?;
        }
        match kind {
            Kind::Reduce | Kind::Broadcast | Kind::Gather | Kind::Scatter => {
                write!(formatter, ", root {root})")
            }
            Kind::Send | Kind::Recv => write!(formatter, ", peer {root})"),
            _ => write!(formatter, ")"),
        }
    }
}
