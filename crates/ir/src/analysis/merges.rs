//! Where the values of merges come from.
//!
//! A *merge* is a phi in any form: an argument of a block, a value that a loop carries, or a result of an `scf.if`.
//! Merges come in lists, such as all the arguments of one block. A *source* passes one value to each merge of a list.

use smallvec::SmallVec;

use super::{Lists, Transfer, transfers};
use crate::{Block, Body, Edge, Meaning, Op, Value};

/// The sources of each list of merges in one body, found by the list's first value.
pub struct Merges(Lists<Source>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Edge(Edge),
    /// The operands of a loop or of a region's terminator, after the first `skipped`.
    Operands {
        op: Op,
        skipped: usize,
    },
    /// An unknown op, which may pass anything.
    Unknown,
}

impl Merges {
    pub fn new(body: &Body) -> Self {
        let mut pairs = Vec::new();
        let mut add =
            |merges: &[Value], source| pairs.extend(merges.first().map(|first| (first.as_u32(), source)));
        for op in body.nested_ops(Body::ROOT) {
            let is_unknown = body.meaning(op) == Meaning::Unknown;
            for &edge in body.edges(op) {
                add(
                    body.arguments(body.target(edge)),
                    if is_unknown { Source::Unknown } else { Source::Edge(edge) },
                );
            }
            for Transfer { skipped, to } in known_transfers(body, op) {
                add(to.values(body), Source::Operands { op, skipped });
            }
            if is_unknown
                && body.next(op).is_none()
                && let Some(parent) = body.parent(op)
            {
                add(body.results(parent), Source::Unknown);
            }
        }
        Self(Lists::group(body.value_count(), &pairs))
    }

    /// The sources of a list of values. There are none if the values are not merges, as a function's parameters are
    /// not, or if one of the sources is unknown.
    pub fn sources(&self, merges: &[Value]) -> &[Source] {
        let sources = merges.first().map_or(&[][..], |first| &self.0[first.as_u32()]);
        if sources.contains(&Source::Unknown) { &[] } else { sources }
    }
}

impl Source {
    /// The value that this source passes to each merge.
    pub fn values(self, body: &Body) -> &[Value] {
        match self {
            Self::Edge(edge) => body.edge_arguments(edge),
            Self::Operands { op, skipped } => &body.operands(op)[skipped..],
            Self::Unknown => &[],
        }
    }
}

/// The [`transfers`] of an op, unless the op ends a region whose owner we do not interpret.
#[inline]
pub fn known_transfers(body: &Body, op: Op) -> SmallVec<[Transfer; 2]> {
    let is_known = match body.meaning(op) {
        Meaning::For | Meaning::While => true,
        Meaning::Yield | Meaning::Condition => {
            body.parent(op).is_some_and(|parent| body.meaning(parent).is_structured())
        }
        _ => false,
    };
    if is_known { transfers(body, op) } else { SmallVec::new() }
}

impl Body {
    /// A block's arguments in two parts: the counter of an `scf.for`, if the block is its body, and the others.
    pub fn split_counter(&self, block: Block) -> (&[Value], &[Value]) {
        let owner = self.region_of(block).and_then(|region| self.region_owner(region));
        let has_counter = owner.is_some_and(|owner| self.meaning(owner) == Meaning::For);
        self.arguments(block).split_at(usize::from(has_counter))
    }
}
