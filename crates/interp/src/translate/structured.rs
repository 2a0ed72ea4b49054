//! Ops with regions, as jumps between the regions' code.

use phiground_ir::table::{IntOp, IntPredicate};
use phiground_ir::{Block, Meaning, Op, OpRef};

use super::edges::label_of;
use super::{Translator, refuse};
use crate::code::{Action, Rare, Slot};
use crate::stop::Result;

/// An op with regions, while they are being translated.
pub struct Construct {
    op: Op,
    /// The label after the op, and the registers that a yield fills on its way there.
    exit: u32,
    yielded: Vec<Slot>,
    /// For a counted loop, from the outermost dimension in.
    counters: Vec<Counter>,
    /// For an allocation scope, the height of the stack at its start.
    height: Option<Slot>,
    /// Whether the scope has slots to release when control leaves its region.
    has_slots: bool,
}

#[derive(Clone, Copy)]
struct Counter {
    value: Slot,
    lower: Slot,
    upper: Slot,
    step: Slot,
    is_below: IntPredicate,
}

impl Translator<'_> {
    /// Starts an op that has regions.
    pub(super) fn enter(&mut self, op: OpRef) -> Result<()> {
        let (regions, exit, yielded) = (self.body.regions(op.op), self.label(), self.slots(op.results())?);
        let mut construct =
            Construct { op: op.op, exit, yielded, counters: Vec::new(), height: None, has_slots: false };
        let operands = self.slots(op.operands())?;
        if op.meaning().is_allocation_scope() {
            let height = *construct.height.insert(self.fresh(64)?);
            self.emit(Rare::StackSave(height.register));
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
                self.switch(op, edges).map(|switch| self.emit(switch))?;
            }
            Meaning::While => {
                self.edge_into(regions[0], &operands).map(|edge| self.emit(Action::Jump(edge)))?
            }
            Meaning::AllocaScope => construct.has_slots = true,
            Meaning::For | Meaning::Parallel | Meaning::Forall => self.enter_loop(op, &mut construct)?,
            // The first region comes next, so it needs no jump.
            _ => {}
        }
        // The walk never leaves an op that has no regions, such as an `scf.reduce` of nothing.
        if !regions.is_empty() {
            self.open.push(construct);
        }
        Ok(())
    }

    /// Has the nearest allocation scope release the slot that is being allocated.
    pub(super) fn release_at_end_of_scope(&mut self) {
        if let Some(scope) = self.open.iter_mut().rfind(|construct| construct.height.is_some()) {
            scope.has_slots = true;
        }
    }

    /// A parallel loop runs its iterations in order.
    fn enter_loop(&mut self, op: OpRef, construct: &mut Construct) -> Result<()> {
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
            construct.yielded = self.slots(&arguments[1..])?;
        }
        let initial = self.slots(op.port("initial values"))?;
        self.assign(&construct.yielded, &initial)?;
        let is_below = if op.flag("unsignedCmp") { IntPredicate::Ult } else { IntPredicate::Slt };
        for (dimension, &value) in arguments.iter().enumerate().take(lower.len()) {
            let (value, lower) = (self.field(value)?.slot, self.item(lower[dimension])?);
            let (upper, step) = (self.item(upper[dimension])?, self.item(step[dimension])?);
            self.copy(value, lower);
            let (has_trips, next) = (self.test(is_below, [lower, upper])?, self.label());
            self.branch(has_trips, [next, construct.exit])?;
            self.bind(next);
            let zero = self.zero(step.bits)?;
            self.require(is_below, [zero, step], "the step of this loop is not positive")?;
            construct.counters.push(Counter { value, lower, upper, step, is_below });
        }
        Ok(())
    }

    pub(super) fn enter_block(&mut self, block: Block) -> Result<()> {
        self.bind(label_of(block));
        let region = self.body.region_of(block);
        if let [.., parallel, Construct { op: reduce, .. }] = &self.open[..]
            && self.body.meaning(*reduce) == Meaning::Reduce
            && let Some(position) = self.body.regions(*reduce).iter().position(|&it| Some(it) == region)
        {
            let (so_far, operand) = (parallel.yielded[position], self.body.operands(*reduce)[position]);
            if let Some(reduce) = self.open.last_mut() {
                reduce.yielded = vec![so_far];
            }
            let (arguments, operand) = (self.slots(self.body.arguments(block))?, self.slot(operand)?);
            self.assign(&arguments, &[so_far, operand])?;
        }
        Ok(())
    }

    pub(super) fn condition(&mut self, op: OpRef) -> Result<()> {
        let construct = self.open.last().ok_or_else(|| refuse(op))?;
        let (after, exit, results) =
            (self.body.regions(construct.op)[1], construct.exit, construct.yielded.clone());
        let (condition, values) = (self.operand(op, 0)?.register, self.slots(&op.operands()[1..])?);
        let edges = [self.edge_into(after, &values)?, self.edge(exit, &results, &values)?];
        self.emit(Action::Branch { condition, edges });
        Ok(())
    }

    pub(super) fn yield_values(&mut self, op: OpRef) -> Result<()> {
        let construct = self.open.last().ok_or_else(|| refuse(op))?;
        let (owner, exit, yielded) = (construct.op, construct.exit, construct.yielded.clone());
        let values = self.slots(op.operands())?;
        let edge = match self.body.meaning(owner) {
            Meaning::For | Meaning::Reduce => return self.assign(&yielded, &values),
            Meaning::While => self.edge_into(self.body.regions(owner)[0], &values)?,
            _ => self.edge(exit, &yielded, &values)?,
        };
        self.emit(Action::Jump(edge));
        Ok(())
    }

    pub(super) fn leave(&mut self, op: Op) -> Result<()> {
        let Some(construct) = self.open.pop_if(|construct| construct.op == op) else { return Ok(()) };
        self.span = self.body.span(op);
        // A loop releases its slots after each trip, and any other scope after its exit.
        let release =
            construct.height.filter(|_| construct.has_slots).map(|it| Rare::StackRestore(it.register));
        let (after_trip, after_exit) =
            if construct.counters.is_empty() { (None, release) } else { (release, None) };
        after_trip.into_iter().for_each(|release| self.emit(release));
        let counted = construct.counters.iter().rev().try_for_each(|counter| self.advance(op, counter));
        self.bind(construct.exit);
        counted?;
        after_exit.into_iter().for_each(|release| self.emit(release));
        if self.body.meaning(op) == Meaning::For {
            let results = self.slots(self.body.results(op))?;
            self.assign(&results, &construct.yielded)?;
        }
        Ok(())
    }

    /// Goes round again, or else winds the counter back for the next trip of the dimension around it.
    fn advance(&mut self, op: Op, counter: &Counter) -> Result<()> {
        self.arithmetic(IntOp::Add, counter.value, [counter.value, counter.step]);
        let (goes_on, done) = (self.test(counter.is_below, [counter.value, counter.upper])?, self.label());
        self.branch(goes_on, [label_of(self.entry(self.body.regions(op)[0])?), done])?;
        self.bind(done);
        self.copy(counter.value, counter.lower);
        Ok(())
    }
}
