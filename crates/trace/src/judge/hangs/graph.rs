//! An AND/OR wait-for graph, which tells what is stuck for ever.

use crate::judge::rank_list::RankList;
use std::collections::HashSet;

/// Something that may be stuck: a rank, a call, an operation or a set of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node(usize);

impl Node {
    /// What can go on by itself.
    pub(super) const FREE: Self = Self(0);
}

/// When a node is stuck.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StuckIf {
    /// Any one input can release it, as any sender can a wildcard receive.
    AllAre,
    /// It needs all its inputs, as a barrier needs all ranks.
    AnyIs,
}

struct Gate {
    rule: StuckIf,
    inputs: Vec<Node>,
    /// The rank to name when another waits for this node.
    rank: Option<u32>,
    is_stuck: bool,
}

/// Nodes are shared, so that 4,096 ranks in a collective need 4,096 edges and not their square.
pub(super) struct Graph(Vec<Gate>);

impl Graph {
    pub(super) fn new() -> Self {
        let mut graph = Self(Vec::new());
        graph.add(StuckIf::AnyIs, []);
        graph
    }

    pub(super) fn add(&mut self, rule: StuckIf, inputs: impl IntoIterator<Item = Node>) -> Node {
        let inputs = inputs.into_iter().collect();
        self.0.push(Gate { rule, inputs, rank: None, is_stuck: true });
        Node(self.0.len() - 1)
    }

    /// Adds a node that stands for a rank, or for a piece of its work.
    pub(super) fn add_for_rank(&mut self, rule: StuckIf, rank: u32) -> Node {
        let node = self.add(rule, []);
        self.0[node.0].rank = Some(rank);
        node
    }

    pub(super) fn connect(&mut self, node: Node, input: Node) {
        self.0[node.0].inputs.push(input);
    }

    /// Releases each node that can go on, and then those that it releases. The rest are stuck.
    pub(super) fn solve(&mut self) {
        let mut dependents = vec![Vec::new(); self.0.len()];
        let mut still_needs = Vec::with_capacity(self.0.len());
        for (index, gate) in self.0.iter().enumerate() {
            gate.inputs.iter().for_each(|input| dependents[input.0].push(index));
            still_needs.push(if gate.rule == StuckIf::AllAre { 1 } else { gate.inputs.len() });
        }
        let mut released: Vec<usize> = (0..self.0.len()).filter(|&i| still_needs[i] == 0).collect();
        while let Some(index) = released.pop() {
            self.0[index].is_stuck = false;
            for &dependent in &dependents[index] {
                if still_needs[dependent] == 1 {
                    released.push(dependent);
                }
                still_needs[dependent] = still_needs[dependent].saturating_sub(1);
            }
        }
    }

    pub(super) fn is_stuck(&self, node: Node) -> bool {
        self.0[node.0].is_stuck
    }

    /// The nearest ranks that `nodes` lead to: all of them, or `only_stuck` ones.
    pub(super) fn ranks_behind(&self, mut nodes: Vec<Node>, only_stuck: bool) -> RankList {
        let mut seen = HashSet::new();
        let mut ranks = Vec::new();
        while let Some(node) = nodes.pop() {
            let gate = &self.0[node.0];
            if (gate.is_stuck || !only_stuck) && seen.insert(node) {
                match gate.rank {
                    Some(rank) => ranks.push(rank),
                    None => nodes.extend(&gate.inputs),
                }
            }
        }
        ranks.into_iter().collect()
    }
}
