//! The product of two functions: the pairs of events at which two runs on the same arguments can stand.

use indexmap::IndexMap;
use phiground_ir::{Body, Edge, Meaning, Op};
use rustc_hash::FxBuildHasher;

use super::Gaps;
use super::function::{Function, mirrored, negated};
use crate::running::pairing::{CANDIDATE, ORIGINAL};

/// Functions that are alike have about as many nodes as ops. The walk gives up at this multiple.
const NODES_PER_OP: usize = 8;
/// How many events ahead the walk looks for the partner of an event, to get back in step.
const LOOKAHEAD: usize = 16;

pub type NodeId = usize;

/// The first node is where both functions start.
#[derive(Default)]
pub struct Product {
    pub nodes: IndexMap<[Op; 2], Node, FxBuildHasher>,
}

#[derive(Default)]
pub struct Node {
    pub arrivals: Vec<Step>,
    /// Whether the two events are the same, and so must get equal operands.
    pub is_matched: bool,
    /// Whether the events are branches on opposite conditions, with their edges exchanged.
    pub is_negated: bool,
}

/// The way from one node to another.
#[derive(Clone, Copy)]
pub struct Step {
    pub from: NodeId,
    pub moves: [Move; 2],
}

/// What one side does in a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Waits,
    /// The side goes on to the next event of its block.
    Advances,
    Takes(Edge),
}

impl Product {
    /// Adds a gap for each event without a partner. Gives up if the functions branch in different ways.
    pub fn build(functions: &[Function; 2], gaps: &mut Gaps) -> Option<Self> {
        let start = |function: &Function| function.first_event(function.body.entry(Body::ROOT)?);
        let mut product = Self::default();
        product.nodes.insert([start(&functions[ORIGINAL])?, start(&functions[CANDIDATE])?], Node::default());
        let most_nodes =
            NODES_PER_OP * functions.iter().map(|function| function.body.op_count()).sum::<usize>();
        let mut from = 0;
        while let Some((&events, node)) = product.nodes.get_index_mut(from) {
            for moves in ways_on(functions, events, node, gaps)? {
                let arrive = |side: usize| match moves[side] {
                    Move::Waits => Some(events[side]),
                    Move::Advances => functions[side].event_after(events[side]),
                    Move::Takes(edge) => functions[side].first_event(functions[side].body.target(edge)),
                };
                let target = [arrive(ORIGINAL)?, arrive(CANDIDATE)?];
                product.nodes.entry(target).or_default().arrivals.push(Step { from, moves });
            }
            from += 1;
            if from > most_nodes {
                return None;
            }
        }
        Some(product)
    }
}

/// The moves that lead on from a node. Also fills in whether the node's events match.
fn ways_on(
    functions: &[Function; 2],
    events: [Op; 2],
    node: &mut Node,
    gaps: &mut Gaps,
) -> Option<Vec<[Move; 2]>> {
    let [ours, theirs] = [ORIGINAL, CANDIDATE].map(|side| functions[side].view(events[side]));
    let [our_edges, their_edges] = [ours, theirs].map(|op| op.body.edges(op.op));
    // A side that has an extra empty block passes it alone, so that like computations stay side by side.
    let computes = [ORIGINAL, CANDIDATE].map(|side| functions[side].computes_before(events[side]));
    let goes_alone = |side: usize| {
        let other_jumps = functions[1 - side].body.meaning(events[1 - side]) == Meaning::Branch;
        (!other_jumps || (computes[1 - side] && !computes[side])) && !spins(&functions[side], events[side])
    };
    match [ours.meaning(), theirs.meaning()] {
        // The original has undefined behaviour here, so the submission may do anything.
        [Meaning::Unreachable, _] => return Some(Vec::new()),
        [Meaning::Branch, _] if goes_alone(ORIGINAL) => {
            return Some(vec![[Move::Takes(our_edges[0]), Move::Waits]]);
        }
        [_, Meaning::Branch] if goes_alone(CANDIDATE) => {
            return Some(vec![[Move::Waits, Move::Takes(their_edges[0])]]);
        }
        [Meaning::Branch, Meaning::Branch] => {
            return Some(vec![[our_edges[0], their_edges[0]].map(Move::Takes)]);
        }
        _ if [ours, theirs].iter().any(|op| !op.body.regions(op.op).is_empty()) => return None,
        _ => {}
    }
    let ends_block = [ours, theirs].map(|op| op.body.next(op.op).is_none());
    if functions[ORIGINAL].key(ours.op) == functions[CANDIDATE].key(theirs.op)
        && ends_block[0] == ends_block[1]
    {
        node.is_matched = true;
        if !ends_block[ORIGINAL] {
            return Some(vec![[Move::Advances; 2]]);
        }
        let mut their_edges = their_edges.to_vec();
        if ours.meaning() == Meaning::CondBranch
            && let Some(our_test) = functions[ORIGINAL].predicate(ours.operands()[0])
            && let Some(their_test) = functions[CANDIDATE].predicate(theirs.operands()[0])
            && [their_test, mirrored(their_test)].contains(&negated(our_test))
        {
            node.is_negated = true;
            their_edges.reverse();
        }
        return Some(
            our_edges.iter().zip(their_edges).map(|(&one, other)| [one, other].map(Move::Takes)).collect(),
        );
    }
    gaps.suspects.extend(functions[CANDIDATE].suspect(theirs.op));
    for (side, op) in [ours, theirs].into_iter().enumerate() {
        gaps.blocks[side].extend(op.body.block_of(op.op));
    }
    let later_events = std::iter::successors(Some(theirs.op), |&op| functions[CANDIDATE].event_after(op));
    let has_later_partner = later_events
        .take(LOOKAHEAD)
        .any(|op| functions[CANDIDATE].key(op) == functions[ORIGINAL].key(ours.op));
    match ends_block {
        [true, true] => None,
        [false, true] => Some(vec![[Move::Advances, Move::Waits]]),
        [false, false] if !has_later_partner => Some(vec![[Move::Advances, Move::Waits]]),
        _ => Some(vec![[Move::Waits, Move::Advances]]),
    }
}

/// Whether a jump leads through nothing but other jumps for ever, while the other side would wait.
fn spins(function: &Function, jump: Op) -> bool {
    let body = function.body;
    let next_jump = |&jump: &Op| {
        function
            .first_event(body.target(body.edges(jump)[0]))
            .filter(|&op| body.meaning(op) == Meaning::Branch)
    };
    std::iter::successors(Some(jump), next_jump).nth(body.block_count()).is_some()
}
