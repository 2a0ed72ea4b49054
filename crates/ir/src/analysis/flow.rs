//! How values enter and leave the regions of structured ops.

use smallvec::SmallVec;

use crate::{Body, Meaning, Op, Region, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Results(Op),
    /// The arguments of the region's entry block, after the first `skipped`.
    Arguments {
        region: Region,
        skipped: usize,
    },
}

/// The operands of an op, after the first `skipped`, become the values of a destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub skipped: usize,
    pub to: Destination,
}

impl Destination {
    pub fn values(self, body: &Body) -> &[Value] {
        match self {
            Self::Results(op) => body.results(op),
            Self::Arguments { region, skipped } => {
                body.entry(region).and_then(|entry| body.arguments(entry).get(skipped..)).unwrap_or_default()
            }
        }
    }
}

/// Where a loop sends its initial values, or a terminator of a sequential region its operands.
pub fn transfers(body: &Body, op: Op) -> SmallVec<[Transfer; 2]> {
    let into = |owner: Op, position: usize, skipped: usize| {
        body.regions(owner).get(position).map(|&region| Destination::Arguments { region, skipped })
    };
    let parent = body.parent(op).map(|parent| (parent, body.meaning(parent)));
    let (skipped, destinations) = match (body.meaning(op), parent) {
        (Meaning::For, _) => (3, [into(op, 0, 1), Some(Destination::Results(op))]),
        (Meaning::While, _) => (0, [into(op, 0, 0), None]),
        (Meaning::Condition, Some((parent, _))) => {
            (1, [into(parent, 1, 0), Some(Destination::Results(parent))])
        }
        (Meaning::Yield, Some((parent, meaning))) => match meaning {
            Meaning::For => (0, [Some(Destination::Results(parent)), into(parent, 0, 1)]),
            Meaning::While => (0, [into(parent, 0, 0), None]),
            Meaning::Reduce => (0, [None; 2]),
            _ => (0, [Some(Destination::Results(parent)), None]),
        },
        _ => (0, [None; 2]),
    };
    destinations.into_iter().flatten().map(|to| Transfer { skipped, to }).collect()
}
