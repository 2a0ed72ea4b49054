//! Deciding which loops each op leaves, and saying why it leaves no more.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::AliasAnalysis;
use phiground_ir::{Body, Context, Diagnostic, Label, Meaning, Op, OpRef, Value};

use super::loads::ReadableMemory;
use super::nest::{MAX_WRITES, Nest};
use crate::Log;
use crate::cells::Cell;
use crate::remark::{op_name, remark};

/// The most loops that one op leaves, which keeps the pass linear in a deep nest.
const MAX_LEVELS: usize = 32;

/// An op, and the outermost loop that it leaves.
#[derive(Clone, Copy)]
pub(super) struct Hoist {
    pub op: Op,
    pub out_of: u32,
}

/// The reason why an op stays in a loop.
#[derive(Clone, Copy)]
enum Obstacle {
    Varies,
    NoPreheader,
    VolatileOrAtomic,
    MayFail,
    Clobbered { write: Op },
    TooManyWrites,
}

pub(super) struct Planner<'a> {
    context: &'a Context,
    body: &'a Body,
    nest: &'a Nest,
    aliasing: AliasAnalysis,
    readable: ReadableMemory<'a>,
    /// For each op that is to be hoisted, the innermost loop that will still hold it.
    homes: SecondaryMap<Op, Option<u32>>,
}

impl<'a> Planner<'a> {
    pub fn new(
        context: &'a Context,
        body: &'a Body,
        nest: &'a Nest,
        aliasing: AliasAnalysis,
        readable: ReadableMemory<'a>,
    ) -> Self {
        Self { context, body, nest, aliasing, readable, homes: SecondaryMap::new() }
    }

    /// Lists the hoists, each after those of its operands.
    pub fn plan(mut self, log: &mut Log) -> Vec<Hoist> {
        let Self { context, body, nest, .. } = self;
        let mut hoists = Vec::new();
        for &block in nest.blocks.iter().filter(|&&block| nest.around(block) != 0) {
            for op in body.ops(block).map(|op| body.view(context, op)) {
                if (op.is_pure() || op.meaning() == Meaning::Load)
                    && body.regions(op.op).is_empty()
                    && !is_operand_only(op)
                {
                    hoists.extend(self.decide(op, nest.around(block), log));
                }
            }
        }
        hoists
    }

    fn decide(&mut self, op: OpRef, innermost: u32, log: &mut Log) -> Option<Hoist> {
        let mut home = innermost;
        let mut out_of = None;
        let mut levels = 0;
        while home != 0 && levels < MAX_LEVELS {
            match self.check(op, home, home == innermost && self.nest.is_certain(op.op)) {
                Ok(()) => out_of = Some(home),
                Err(Obstacle::Varies) => break,
                Err(obstacle) => {
                    if levels == 0 {
                        log.remark("licm", || explain_obstacle(op, obstacle));
                    }
                    break;
                }
            }
            home = self.nest[home].parent;
            levels += 1;
        }
        let out_of = out_of?;
        self.homes[op.op] = Some(home);
        log.remark("licm", || self.explain_hoist(op, out_of, levels));
        Some(Hoist { op: op.op, out_of })
    }

    /// Whether the op can leave a loop. `is_certain` says that it runs whenever that loop is entered.
    fn check(&self, op: OpRef, number: u32, is_certain: bool) -> Result<(), Obstacle> {
        let facts = &self.nest[number];
        if !op.operands().iter().all(|&operand| self.is_invariant(operand, number)) {
            return Err(Obstacle::Varies);
        }
        let is_harmless = if op.meaning() == Meaning::Load {
            let cell = Cell::of(op).ok_or(Obstacle::VolatileOrAtomic)?;
            let clobbers =
                |&&write: &&Op| cell.may_be_written_by(self.body.view(self.context, write), &self.aliasing);
            if let Some(&write) = facts.writes.iter().find(clobbers) {
                return Err(Obstacle::Clobbered { write });
            }
            if facts.writes.len() > MAX_WRITES {
                return Err(Obstacle::TooManyWrites);
            }
            self.readable.covers(op, &cell)
        } else {
            op.is_speculatable()
        };
        if !is_harmless && !is_certain {
            return Err(Obstacle::MayFail);
        }
        if facts.can_have_preheader { Ok(()) } else { Err(Obstacle::NoPreheader) }
    }

    fn is_invariant(&self, value: Value, number: u32) -> bool {
        let definition = self.body.defining_op(value);
        if definition.is_some_and(|op| is_operand_only(self.body.view(self.context, op))) {
            return true;
        }
        let home = definition.and_then(|op| self.homes[op]);
        let home = home.or_else(|| Some(self.nest.around(self.body.defining_block(value)?)));
        home.is_some_and(|home| !self.nest.contains(number, home))
    }

    fn explain_hoist(&self, op: OpRef, out_of: u32, levels: usize) -> Diagnostic {
        let loops = if levels == 1 { "its loop".into() } else { format!("{levels} loops") };
        let why = match op.meaning() {
            Meaning::Load => {
                "its address is the same in every iteration, and nothing there may write the cell"
            }
            meaning if meaning.is_constant() => "it is a constant",
            _ => "its operands are the same in every iteration",
        };
        let hoisted = remark(op.span(), format!("hoisted {} out of {loops}", op_name(op)), why);
        let span = self.nest[out_of].span;
        if span.is_empty() { hoisted } else { hoisted.note(span, "it now runs before this loop") }
    }
}

/// Whether the op is a constant that the text shows only as an operand. Such a constant moves when its user does.
pub(super) fn is_operand_only(op: OpRef) -> bool {
    op.body.is_inline(op.op) || op.meaning().is_constant() && op.body.label(op.results()[0]) == Label::None
}

fn explain_obstacle(op: OpRef, obstacle: Obstacle) -> Diagnostic {
    let kept = |why: &str| remark(op.span(), format!("did not hoist {}", op_name(op)), why);
    match obstacle {
        Obstacle::Varies => kept("an operand is computed in the loop"),
        Obstacle::NoPreheader => kept("no block can be put on the way into the loop"),
        Obstacle::VolatileOrAtomic => kept("it is volatile or atomic"),
        Obstacle::MayFail if op.meaning() == Meaning::Load => {
            kept("its address may be invalid, and the loop may not come to it")
        }
        Obstacle::MayFail => kept("it is undefined for some operands, and the loop may not come to it"),
        Obstacle::Clobbered { write } => {
            kept("the loop may write its cell").note(op.body.span(write), "this may write the cell")
        }
        Obstacle::TooManyWrites => {
            kept(&format!("the loop has more than {MAX_WRITES} writes to compare it with"))
        }
    }
}
