//! Verdicts on slots whose address is one of several that a `select`, a φ or an `scf.if` chooses between.
//!
//! The usual remedy is to make the choice later, between values. That works only if the chosen address is merely
//! loaded and stored through. A pointer that walks through an array in a loop is a φ too, and has no such remedy.

use phiground_ir::analysis::{Use, Uses};
use phiground_ir::table::Effects;
use phiground_ir::{Body, Meaning, OpRef, Value};
use rustc_hash::FxHashSet;

use super::FinalVerdict;
use super::calls::{is_derived_address, is_field_address};
use crate::pipeline::Run;

/// Any number of slots may share one choice, so the search from each slot gives up after this many uses.
const MOST_USES_AFTER_CHOICE: usize = 200;
/// How far above a load the search for its φ goes.
const MOST_OPS_BEFORE_LOAD: usize = 20;

/// How an address relates to the slot from which the search started.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Address {
    InSlot,
    Chosen,
    FieldOfChosen,
}

/// What the program does with the chosen addresses.
struct ChosenUses {
    has_store: bool,
    /// Whether LLVM's `sroa` could move each access to the addresses that are chosen between.
    can_speculate: bool,
}

/// Gives a hint, and a word on LLVM, to each slot that only a choice of address keeps in memory.
pub fn explain(run: &Run, verdicts: &mut [FinalVerdict]) {
    for function in verdicts.chunk_by_mut(|a, b| a.verdict.body == b.verdict.body) {
        let mut uses = None;
        for FinalVerdict { verdict, .. } in function {
            let Some(blocker) = verdict.blocker.filter(|blocker| blocker.is_only_kind) else { continue };
            let op = run.module.view(verdict.body, blocker.op);
            if op.body.block_of(op.op).is_none() || !may_choose(op) {
                continue;
            }
            let alloca = run.module.view(verdict.body, verdict.alloca);
            let uses = uses.get_or_insert_with(|| Uses::new(op.body));
            let Some(found) = follow(alloca, uses) else { continue };
            let hint = if found.has_store {
                "branch on the condition, and access the variable itself in each arm"
            } else {
                "choose between the values, not between their addresses"
            };
            verdict.hint = Some(hint.into());
            let is_in_entry = op.body.block_of(alloca.op) == op.body.entry(Body::ROOT);
            if found.can_speculate && is_in_entry && op.context.language.promotes_only_entry_slots {
                verdict.llvm = Some(
                    "LLVM's sroa may free it, perhaps only in a second run, by accessing each address directly",
                );
            }
        }
    }
}

fn may_choose(op: OpRef) -> bool {
    use Meaning::{Branch, CondBranch, Select, Switch, Yield};
    matches!(op.meaning(), Select | Yield | Branch | CondBranch | Switch)
}

/// Follows a slot's address through the choices. Returns `None` if there is no choice, or if a chosen address is more
/// than loaded and stored through.
fn follow(alloca: OpRef, uses: &Uses) -> Option<ChosenUses> {
    let body = alloca.body;
    let mut found = ChosenUses { has_store: false, can_speculate: true };
    let mut uses_left = MOST_USES_AFTER_CHOICE;
    let mut seen = FxHashSet::default();
    let mut pending = vec![(alloca.results()[0], Address::InSlot)];
    while let Some((pointer, address)) = pending.pop() {
        if !seen.insert((pointer, address)) {
            continue;
        }
        if address != Address::InSlot {
            uses_left = uses_left.checked_sub(uses[pointer].len())?;
        }
        for &used in &uses[pointer] {
            let op = body.view(alloca.context, used.user);
            match (op.meaning(), used.position, address) {
                (_, _, Address::FieldOfChosen) if may_choose(op) => return None,
                _ if may_choose(op) => {
                    found.can_speculate &= address == Address::InSlot;
                    pending.push((chosen_value(op, used)?, Address::Chosen));
                }
                (_, 0, Address::InSlot) if is_derived_address(op) => pending.push((op.results()[0], address)),
                // The pass has found no other obstacle among the slot's own uses.
                (_, _, Address::InSlot) | (Meaning::Debug(_), ..) => {}
                (Meaning::Load, 0, _) | (Meaning::Store, 1, _) if is_plain_access(op, used) => {
                    found.has_store |= op.meaning() == Meaning::Store;
                    found.can_speculate &= address == Address::Chosen && can_speculate(op, pointer);
                }
                (_, 0, _) if is_field_address(op) => pending.push((op.results()[0], Address::FieldOfChosen)),
                _ => return None,
            }
        }
    }
    seen.iter().any(|&(_, address)| address == Address::Chosen).then_some(found)
}

/// The value that may be the address which `op` passes on.
fn chosen_value(op: OpRef, used: Use) -> Option<Value> {
    let body = op.body;
    let position = used.position as usize;
    match (used.edge, op.meaning()) {
        (Some(edge), _) => body.arguments(body.target(edge)).get(position).copied(),
        (None, Meaning::Select) => op.results().first().copied(),
        _ => {
            let parent = body.parent(op.op).filter(|&parent| body.meaning(parent) == Meaning::If)?;
            body.results(parent).get(position).copied()
        }
    }
}

/// Whether a load or store is not volatile, and has only constants for the indices that follow its address.
fn is_plain_access(op: OpRef, address: Use) -> bool {
    let indices = &op.operands()[address.position as usize + 1..];
    let is_constant = |&index: &Value| op.body.constant_int(op.context, op.body.resolve(index)).is_some();
    !op.is_volatile() && indices.iter().all(is_constant)
}

/// LLVM moves any access through a `select`. Through a φ it moves only a load that stands in the φ's block, with no
/// write to memory above it.
fn can_speculate(access: OpRef, chosen: Value) -> bool {
    let body = access.body;
    if body.defining_op(chosen).is_some() {
        return true;
    }
    let may_write =
        |op| matches!(body.view(access.context, op).effects(), Effects::Writes | Effects::Anything);
    let mut above = std::iter::successors(body.previous(access.op), |&op| body.previous(op));
    access.meaning() == Meaning::Load
        && body.block_of(access.op) == body.defining_block(chosen)
        && !above.by_ref().take(MOST_OPS_BEFORE_LOAD).any(may_write)
        && above.next().is_none()
}
