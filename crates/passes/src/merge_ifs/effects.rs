//! What an op does, and which later op it must therefore stay in front of.
//!
//! A [`MemoryObject`] is what the alias analysis knows of an address: one allocation, one global, whatever an
//! argument points to, or nothing at all. Two ops cannot swap if one writes an object that the other may
//! access, or if one may trap and the other may not return.

use phiground_ir::analysis::{AliasAnalysis, MemoryObject};
use phiground_ir::table::{Effects, IntOp};
use phiground_ir::{Body, Context, Meaning, OpRef, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Reads(MemoryObject),
    Writes(MemoryObject),
    /// The op may trap, so it must not come to run where an op before it would have stopped the program.
    Traps,
    /// Control may never come out of the op.
    MayNotReturn,
    Allocates,
}

/// Adds what the op does, apart from the ops nested in it.
pub(super) fn collect(op: OpRef, aliasing: &AliasAnalysis, effects: &mut Vec<Effect>) {
    use Effect::{Allocates, MayNotReturn, Reads, Traps, Writes};
    let object = |position: usize| aliasing.object(op.operands()[position]);
    let addresses = || {
        let is_address = |&&value: &&Value| may_be_address(op.context, op.body, value);
        op.operands().iter().filter(is_address).map(|&address| aliasing.object(address))
    };
    match (op.meaning(), op.effects()) {
        (Meaning::Debug(_), _) => {}
        (_, Effects::Anything) => effects.extend([MayNotReturn, Writes(MemoryObject::Unknown), Traps]),
        (Meaning::Load, _) => effects.push(Reads(object(0))),
        (Meaning::Store, _) => effects.push(Writes(object(1))),
        (Meaning::MemRefCopy, _) => effects.extend([Reads(object(0)), Writes(object(1))]),
        (Meaning::MemCopy | Meaning::MemMove, _) => effects.extend([Writes(object(0)), Reads(object(1))]),
        (_, Effects::Reads) => effects.extend(addresses().map(Reads)),
        (_, Effects::Writes) => effects.extend(addresses().map(Writes)),
        (_, Effects::Allocates) => effects.push(Allocates),
        _ if op.may_never_end() => effects.push(MayNotReturn),
        _ => {}
    }
    if !matches!(op.effects(), Effects::None | Effects::Anything) && !is_always_defined(op) {
        effects.push(Traps);
    }
}

/// Whether the value can be, or hold, an address.
pub(super) fn may_be_address(context: &Context, body: &Body, value: Value) -> bool {
    context[body.type_of(value)].scalar_width().is_none()
}

/// Whether a division or an access is sure not to trap.
fn is_always_defined(op: OpRef) -> bool {
    let constant = |value: Value| op.body.constant_int(op.context, value);
    let in_bounds = |operands: &[Value]| {
        let address = operands[0];
        let indices = &operands[1..];
        let is_slot =
            op.body.defining_op(address).is_some_and(|source| op.body.meaning(source) == Meaning::Alloca);
        let shape = op.context[op.body.type_of(address)].shape();
        let fits =
            |(&index, &size)| constant(index).is_some_and(|index| (0..i128::from(size)).contains(&index));
        is_slot && shape.is_some_and(|shape| indices.iter().zip(shape).all(fits))
    };
    match op.meaning() {
        Meaning::Int(IntOp::DivU | IntOp::RemU | IntOp::CeilDivU) => {
            constant(op.operands()[1]).is_some_and(|divisor| divisor != 0)
        }
        // A signed division traps for a divisor of 0, and may overflow for -1. In an `i1`, the constant 1 is
        // also -1.
        Meaning::Int(_) => constant(op.operands()[1]).is_some_and(|divisor| !(-1..=1).contains(&divisor)),
        Meaning::Load => in_bounds(op.operands()),
        Meaning::Store => in_bounds(&op.operands()[1..]),
        _ => false,
    }
}

/// For each kind of effect, the greatest position `T` of an op that has it. The table answers for all those ops at
/// once what `MemoryObject::may_overlap` answers for two.
pub(super) struct Barriers<T> {
    reads: FxHashMap<Zone, T>,
    writes: FxHashMap<Zone, T>,
    traps: Option<T>,
    /// The greatest position of an op that may not return.
    stalls: Option<T>,
}

/// A set of objects. An access marks each zone that it is in, so that a query needs at most three look-ups.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Zone {
    Just(MemoryObject),
    /// Globals, and what arguments point at.
    Outside,
    All,
}

impl<T: Copy + Ord> Barriers<T> {
    pub fn new() -> Self {
        Self { reads: FxHashMap::default(), writes: FxHashMap::default(), traps: None, stalls: None }
    }

    /// Records that the op at the position `at` has this effect.
    pub fn mark(&mut self, effect: Effect, at: T) {
        let (marks, object) = match effect {
            Effect::Reads(object) => (&mut self.reads, object),
            Effect::Writes(object) => (&mut self.writes, object),
            Effect::Traps => return self.traps = self.traps.max(Some(at)),
            Effect::MayNotReturn => return self.stalls = self.stalls.max(Some(at)),
            Effect::Allocates => return,
        };
        let outside =
            matches!(object, MemoryObject::Argument | MemoryObject::Global(_)).then_some(Zone::Outside);
        for zone in [Zone::Just(object), Zone::All].into_iter().chain(outside) {
            marks.entry(zone).and_modify(|mark| *mark = at.max(*mark)).or_insert(at);
        }
    }

    /// The greatest mark that an op with this effect cannot swap with.
    pub fn against(&self, effect: Effect) -> Option<T> {
        match effect {
            Effect::Reads(object) => overlapping(&self.writes, object),
            Effect::Writes(object) => overlapping(&self.writes, object).max(overlapping(&self.reads, object)),
            Effect::Traps => self.stalls,
            Effect::MayNotReturn => self.traps,
            Effect::Allocates => None,
        }
    }
}

/// The greatest position among the marked accesses that may overlap `object`.
fn overlapping<T: Copy + Ord>(marks: &FxHashMap<Zone, T>, object: MemoryObject) -> Option<T> {
    let zones: &[Zone] = match object {
        MemoryObject::Unknown => &[Zone::All],
        MemoryObject::Argument => &[Zone::Outside, Zone::Just(MemoryObject::Unknown)],
        MemoryObject::Global(_) => {
            &[Zone::Just(object), Zone::Just(MemoryObject::Argument), Zone::Just(MemoryObject::Unknown)]
        }
        MemoryObject::Allocation(_) => &[Zone::Just(object), Zone::Just(MemoryObject::Unknown)],
    };
    zones.iter().filter_map(|zone| marks.get(zone)).copied().max()
}

#[cfg(test)]
mod tests {
    use phiground_ir::Name;

    use super::*;

    #[test]
    fn zones_give_the_answers_of_the_alias_analysis() {
        use MemoryObject::{Allocation, Argument, Global, Unknown};
        let globals = [0, 1].map(Name::from_u32).map(Global);
        let allocations = [0, 1].map(Value::from_u32).map(Allocation);
        let objects = [[Unknown, Argument], globals, allocations].concat();
        for &written in &objects {
            let mut barriers = Barriers::new();
            barriers.mark(Effect::Writes(written), ());
            for &read in &objects {
                let is_barred = barriers.against(Effect::Reads(read)).is_some();
                assert_eq!(is_barred, written.may_overlap(read), "{written:?}, {read:?}");
            }
        }
    }
}
