//! Translates ops with regions into jumps between the code of their regions.
//!
//! The walk calls `enter` before an op's regions and `leave` after them, and the op is *open* in between. A
//! *label* stands for a position in the code, a [`FrameSlot`] is the registers that hold a value, and a
//! *trip* is one iteration of a loop. An *allocation scope* is an op that frees the `memref.alloca`s made
//! inside it.

use phiground_ir::table::{IntOp, IntPredicate};
use phiground_ir::{Block, Meaning, Op, OpRef};

use super::edges::label_of;
use super::{Translator, refuse};
use crate::code::{Action, FrameSlot, SlowAction};
use crate::stop::Result;

/// An op whose regions are being translated.
pub struct OpenOp {
    op: Op,
    /// The label after the op.
    exit: u32,
    /// The registers that a yield fills.
    yielded: Vec<FrameSlot>,
    /// The counters of a counted loop, from the outermost dimension inwards.
    counters: Vec<Counter>,
    /// For an allocation scope, the height of the stack at its start.
    height: Option<FrameSlot>,
    /// Whether the scope has slots to release when control leaves its region.
    has_slots: bool,
}

/// The induction variable of one dimension of a loop.
#[derive(Clone, Copy)]
struct Counter {
    value: FrameSlot,
    lower: FrameSlot,
    upper: FrameSlot,
    step: FrameSlot,
    /// The signed or unsigned "less than" that compares the counter with its upper bound.
    is_below: IntPredicate,
}

impl Translator<'_> {
    /// Starts an op that has regions.
    pub(super) fn enter(&mut self, op: OpRef) -> Result<()> {
        let regions = self.body.regions(op.op);
        let exit = self.label();
        let yielded = self.slots(op.results())?;
        let mut open_op =
            OpenOp { op: op.op, exit, yielded, counters: Vec::new(), height: None, has_slots: false };
        let operands = self.slots(op.operands())?;
        if op.meaning().is_allocation_scope() {
            let height = *open_op.height.insert(self.fresh(64)?);
            self.emit(SlowAction::StackSave(height.register));
        }
        match op.meaning() {
            Meaning::If => {
                let otherwise = self.body.entry(regions[1]).map_or(exit, label_of);
                let edges = [self.edge_into(regions[0], &[])?, self.edge(otherwise, &[], &[])?];
                self.emit(Action::Branch { condition: operands[0].register, edges });
            }
            Meaning::IndexSwitch => {
                let edges =
                    regions.iter().map(|&region| self.edge_into(region, &[])).collect::<Result<_>>()?;
                let switch = self.switch(op, edges)?;
                self.emit(switch);
            }
            Meaning::While => {
                self.edge_into(regions[0], &operands).map(|edge| self.emit(Action::Jump(edge)))?
            }
            Meaning::AllocaScope => open_op.has_slots = true,
            Meaning::For | Meaning::Parallel | Meaning::Forall => self.enter_loop(op, &mut open_op)?,
            // The first region comes next, so it needs no jump.
            _ => {}
        }
        // The walk never leaves an op that has no regions, such as an `scf.reduce` of nothing.
        if !regions.is_empty() {
            self.open.push(open_op);
        }
        Ok(())
    }

    /// Has the nearest allocation scope release the slot that is being allocated.
    pub(super) fn release_at_end_of_scope(&mut self) {
        if let Some(scope) = self.open.iter_mut().rfind(|open_op| open_op.height.is_some()) {
            scope.has_slots = true;
        }
    }

    /// Emits the start of a counted loop: sets the carried values and the counters, and skips to the exit if
    /// there is no trip. A parallel loop runs its iterations in order.
    fn enter_loop(&mut self, op: OpRef, open_op: &mut OpenOp) -> Result<()> {
        let arguments = self.body.arguments(self.entry(self.body.regions(op.op)[0])?);
        let values = |port: &str| op.port(port).iter().copied().map(Err).collect::<Vec<_>>();
        let [lower, upper, step] = match op.meaning() {
            Meaning::For => ["lower bound", "upper bound", "step"].map(values),
            Meaning::Parallel => ["lower bounds", "upper bounds", "steps"].map(values),
            _ => [
                ("lower bounds", "staticLowerBound"),
                ("upper bounds", "staticUpperBound"),
                ("steps", "staticStep"),
            ]
            .map(|(port, statics)| op.mixed_list(port, statics)),
        };
        if op.meaning() == Meaning::For {
            open_op.yielded = self.slots(&arguments[1..])?;
        }
        let initial = self.slots(op.port("initial values"))?;
        self.assign(&open_op.yielded, &initial)?;
        let is_below = if op.flag("unsignedCmp") { IntPredicate::Ult } else { IntPredicate::Slt };
        for (dimension, &value) in arguments.iter().enumerate().take(lower.len()) {
            let value = self.field(value)?.slot;
            let lower = self.number_or_value(lower[dimension])?;
            let upper = self.number_or_value(upper[dimension])?;
            let step = self.number_or_value(step[dimension])?;
            self.copy(value, lower);
            let has_trips = self.compare(is_below, [lower, upper])?;
            let next = self.label();
            self.branch(has_trips, [next, open_op.exit])?;
            self.bind(next);
            let zero = self.zero(step.bits)?;
            self.require(is_below, [zero, step], "the step of this loop is not positive")?;
            open_op.counters.push(Counter { value, lower, upper, step, is_below });
        }
        Ok(())
    }

    /// Starts a block. A region of an `scf.reduce` first receives the loop's running result and this trip's
    /// value, and its yield will update that result.
    pub(super) fn enter_block(&mut self, block: Block) -> Result<()> {
        self.bind(label_of(block));
        let region = self.body.region_of(block);
        if let [.., parallel, OpenOp { op: reduce, .. }] = &self.open[..]
            && self.body.meaning(*reduce) == Meaning::Reduce
            && let Some(position) = self.body.regions(*reduce).iter().position(|&other| Some(other) == region)
        {
            let so_far = parallel.yielded[position];
            let operand = self.body.operands(*reduce)[position];
            if let Some(reduce) = self.open.last_mut() {
                reduce.yielded = vec![so_far];
            }
            let arguments = self.slots(self.body.arguments(block))?;
            let operand = self.slot(operand)?;
            self.assign(&arguments, &[so_far, operand])?;
        }
        Ok(())
    }

    /// Translates `scf.condition`, which passes its values to the loop's second region, or out as the
    /// results.
    pub(super) fn condition(&mut self, op: OpRef) -> Result<()> {
        let open_op = self.open.last().ok_or_else(|| refuse(op))?;
        let after = self.body.regions(open_op.op)[1];
        let exit = open_op.exit;
        let results = open_op.yielded.clone();
        let condition = self.operand(op, 0)?.register;
        let values = self.slots(&op.operands()[1..])?;
        let edges = [self.edge_into(after, &values)?, self.edge(exit, &results, &values)?];
        self.emit(Action::Branch { condition, edges });
        Ok(())
    }

    /// Translates a yield. In a `for` or a reduction it needs no jump, since the code that follows comes next
    /// anyway.
    pub(super) fn yield_values(&mut self, op: OpRef) -> Result<()> {
        let open_op = self.open.last().ok_or_else(|| refuse(op))?;
        let owner = open_op.op;
        let exit = open_op.exit;
        let yielded = open_op.yielded.clone();
        let values = self.slots(op.operands())?;
        let edge = match self.body.meaning(owner) {
            Meaning::For | Meaning::Reduce => return self.assign(&yielded, &values),
            Meaning::While => self.edge_into(self.body.regions(owner)[0], &values)?,
            _ => self.edge(exit, &yielded, &values)?,
        };
        self.emit(Action::Jump(edge));
        Ok(())
    }

    /// Ends an op that has regions: emits a loop's way back, binds the exit, and releases the scope's
    /// allocas.
    pub(super) fn leave(&mut self, op: Op) -> Result<()> {
        let Some(open_op) = self.open.pop_if(|open_op| open_op.op == op) else { return Ok(()) };
        self.span = self.body.span(op);
        // A loop releases its slots after each trip, and any other scope after its exit.
        let saved_height = if open_op.has_slots { open_op.height } else { None };
        let is_loop = !open_op.counters.is_empty();
        if is_loop && let Some(height) = saved_height {
            self.emit(SlowAction::StackRestore(height.register));
        }
        let counted = open_op.counters.iter().rev().try_for_each(|counter| self.advance(op, counter));
        self.bind(open_op.exit);
        counted?;
        if !is_loop && let Some(height) = saved_height {
            self.emit(SlowAction::StackRestore(height.register));
        }
        if self.body.meaning(op) == Meaning::For {
            let results = self.slots(self.body.results(op))?;
            self.assign(&results, &open_op.yielded)?;
        }
        Ok(())
    }

    /// Emits the end of a trip. The code jumps back to the body, or else resets the counter for the next trip
    /// of the enclosing dimension.
    fn advance(&mut self, op: Op, counter: &Counter) -> Result<()> {
        self.arithmetic(IntOp::Add, counter.value, [counter.value, counter.step]);
        let goes_on = self.compare(counter.is_below, [counter.value, counter.upper])?;
        let done = self.label();
        self.branch(goes_on, [label_of(self.entry(self.body.regions(op)[0])?), done])?;
        self.bind(done);
        self.copy(counter.value, counter.lower);
        Ok(())
    }
}
