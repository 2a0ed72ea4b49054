//! The product of two functions: the pairs of events at which two runs on the same arguments can stand.
//!
//! An *event* is an op whose place in the order matters: a terminator, or an op that has an effect or can
//! trap. The walk steps through the original and the submission (the *candidate*) side by side, and pairs
//! each event with a *partner* that does the same. Where it finds none, it records a *gap*, which trial runs
//! must cover. Arrays of two are indexed by [`ORIGINAL`] and [`CANDIDATE`].

use indexmap::IndexMap;
use phiground_ir::{Body, Edge, Meaning, Op};
use rustc_hash::FxBuildHasher;

use super::Gaps;
use super::function::ProofFunction;
use crate::running::pairing::{CANDIDATE, ORIGINAL};

/// Functions that are alike have about as many nodes as ops. The walk gives up at this multiple.
const NODES_PER_OP: usize = 8;
/// How many events ahead the walk looks for the partner of an event, to get back in step.
const LOOKAHEAD: usize = 16;

pub type NodeId = usize;

/// A graph whose nodes are pairs of events. The first node is where both functions start.
#[derive(Default)]
pub struct Product {
    pub nodes: IndexMap<[Op; 2], Node, FxBuildHasher>,
}

#[derive(Default)]
pub struct Node {
    pub arrivals: Vec<Step>,
    /// Whether the two events are the same operation, and so must get equal operands.
    pub is_matched: bool,
    /// Whether the events are branches on opposite conditions, with their edges exchanged.
    pub is_negated: bool,
}

/// An edge of the product, kept at the node where it arrives.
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
    pub fn build(functions: &[ProofFunction; 2], gaps: &mut Gaps) -> Option<Self> {
        let start = |function: &ProofFunction| function.first_event(function.body.entry(Body::ROOT)?);
        let mut product = Self::default();
        product.nodes.insert([start(&functions[ORIGINAL])?, start(&functions[CANDIDATE])?], Node::default());
        let most_nodes =
            NODES_PER_OP * functions.iter().map(|function| function.body.op_count()).sum::<usize>();
        let mut from = 0;
        while let Some((&events, node)) = product.nodes.get_index_mut(from) {
            for moves in successor_moves(functions, events, node, gaps)? {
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
fn successor_moves(
    functions: &[ProofFunction; 2],
    events: [Op; 2],
    node: &mut Node,
    gaps: &mut Gaps,
) -> Option<Vec<[Move; 2]>> {
    let [original, candidate] = [ORIGINAL, CANDIDATE].map(|side| functions[side].view(events[side]));
    let [original_edges, candidate_edges] = [original, candidate].map(|op| op.body.edges(op.op));
    // A side that has an extra empty block passes it alone, so that like computations stay side by side.
    let computes = [ORIGINAL, CANDIDATE].map(|side| functions[side].computes_before(events[side]));
    let goes_alone = |side: usize| {
        let other_jumps = functions[1 - side].body.meaning(events[1 - side]) == Meaning::Branch;
        (!other_jumps || (computes[1 - side] && !computes[side]))
            && !jumps_forever(&functions[side], events[side])
    };
    match [original.meaning(), candidate.meaning()] {
        // The original has undefined behaviour here, so the submission may do anything.
        [Meaning::Unreachable, _] => return Some(Vec::new()),
        [Meaning::Branch, _] if goes_alone(ORIGINAL) => {
            return Some(vec![[Move::Takes(original_edges[0]), Move::Waits]]);
        }
        [_, Meaning::Branch] if goes_alone(CANDIDATE) => {
            return Some(vec![[Move::Waits, Move::Takes(candidate_edges[0])]]);
        }
        [Meaning::Branch, Meaning::Branch] => {
            return Some(vec![[original_edges[0], candidate_edges[0]].map(Move::Takes)]);
        }
        _ if [original, candidate].iter().any(|op| !op.body.regions(op.op).is_empty()) => return None,
        _ => {}
    }
    let ends_block = [original, candidate].map(|op| op.body.next(op.op).is_none());
    if functions[ORIGINAL].key(original.op) == functions[CANDIDATE].key(candidate.op)
        && ends_block[0] == ends_block[1]
    {
        node.is_matched = true;
        if !ends_block[ORIGINAL] {
            return Some(vec![[Move::Advances; 2]]);
        }
        let mut candidate_edges = candidate_edges.to_vec();
        if original.meaning() == Meaning::CondBranch
            && let Some(original_test) = functions[ORIGINAL].predicate(original.operands()[0])
            && let Some(candidate_test) = functions[CANDIDATE].predicate(candidate.operands()[0])
            && [candidate_test, candidate_test.swapped()].contains(&original_test.inverse())
        {
            node.is_negated = true;
            candidate_edges.reverse();
        }
        return Some(
            original_edges
                .iter()
                .zip(candidate_edges)
                .map(|(&one, other)| [one, other].map(Move::Takes))
                .collect(),
        );
    }
    // The events differ, so both blocks are gaps. One side then skips its event: the submission if a partner
    // for the original's event lies a little further on, and otherwise the original. A terminator cannot be
    // skipped.
    gaps.suspects.extend(functions[CANDIDATE].suspect(candidate.op));
    for (side, op) in [original, candidate].into_iter().enumerate() {
        gaps.blocks[side].extend(op.body.block_of(op.op));
    }
    let later_events = std::iter::successors(Some(candidate.op), |&op| functions[CANDIDATE].event_after(op));
    let has_later_partner = later_events
        .take(LOOKAHEAD)
        .any(|op| functions[CANDIDATE].key(op) == functions[ORIGINAL].key(original.op));
    match ends_block {
        [true, true] => None,
        [false, true] => Some(vec![[Move::Advances, Move::Waits]]),
        [false, false] if !has_later_partner => Some(vec![[Move::Advances, Move::Waits]]),
        _ => Some(vec![[Move::Waits, Move::Advances]]),
    }
}

/// Whether a jump leads only to other jumps, for ever. The other side must not wait for such a jump.
fn jumps_forever(function: &ProofFunction, jump: Op) -> bool {
    let body = function.body;
    let next_jump = |&jump: &Op| {
        function
            .first_event(body.target(body.edges(jump)[0]))
            .filter(|&op| body.meaning(op) == Meaning::Branch)
    };
    std::iter::successors(Some(jump), next_jump).nth(body.block_count()).is_some()
}
