//! Checks that a submission has promoted every slot that can be promoted, and no other.
//!
//! Correct implementations differ in strength, so a slot is of one of three kinds:
//!
//! - A *plain* slot must go. It is one cell that is only loaded and stored, with its own type. In LLVM IR it stands
//!   in the entry block. In MLIR it may stand and be used in any region through which our `mem2reg` promotes.
//! - A slot whose address leaves the function must stay, which [`super::pinned`] checks.
//! - Any other slot may stay or go: a struct, say, or a slot that is read as another type.
//!
//! Slots may be renamed and split, so the two programs are compared by counts. Names only say where to look.

use phiground_ir::table::Marker;
use phiground_ir::{Body, Diagnostic, Label, Meaning, Op, OpRef, Severity, Value, plural};
use rustc_hash::{FxHashMap, FxHashSet};

use super::FindingKind;
use super::findings::Findings;
use super::versions::{ProgramVersions, Promotion};
use crate::running::entries::Entry;
use crate::running::pairing::{CANDIDATE, ORIGINAL, Pair};

/// Reports each slot of one function that should have been promoted.
pub fn check(versions: [&ProgramVersions; 2], pair: &Pair, findings: &mut Findings) {
    let [original, submission] =
        [ORIGINAL, CANDIDATE].map(|side| slots_of(versions[side], &pair.entries[side]));
    let entry = &pair.entries[CANDIDATE];
    let body = &versions[CANDIDATE].written(entry).bodies[entry.body];
    let plain_names: FxHashSet<&str> = original
        .iter()
        .filter(|slot| slot.is_plain && slot.has_lasting_name)
        .map(|slot| &*slot.name)
        .collect();
    // LLVM's `sroa` can free a slot that we cannot, such as one behind a `select`, and then leave it
    // unpromoted.
    let [left_in_original, left_in_submission] =
        [ORIGINAL, CANDIDATE].map(|side| count_slots_left(versions[side], &pair.entries[side]));
    let were_freed =
        left_in_submission + submission.iter().filter(|slot| slot.is_plain).count() <= left_in_original;
    let mut others = Vec::new();
    for slot in &submission {
        let span = body.span(slot.alloca);
        let name = &slot.name;
        if slot.is_plain && !were_freed {
            findings.add(FindingKind::SlotLeft, still_in_memory(body, slot));
        } else if plain_names.contains(&**name) {
            let error = Diagnostic::error(
                span,
                format!("{name} can be promoted in the original, and is still a stack slot"),
            );
            findings.add(FindingKind::SlotLeft, error);
        } else {
            others.push(slot);
        }
    }
    // Splitting a slot makes more slots, but not more bytes.
    let allowed: Vec<&Slot> = original.iter().filter(|slot| !slot.is_plain).collect();
    let bytes = |slots: &[&Slot]| slots.iter().fold(0u64, |sum, slot| sum.saturating_add(slot.bytes));
    let function = versions[CANDIDATE].side.function_name(entry);
    if others.len() > allowed.len() && bytes(&others) > bytes(&allowed) {
        let is_new = |slot: &&&Slot| allowed.iter().all(|allowed| allowed.name != slot.name);
        let span = others.iter().find(is_new).map_or(entry.span, |slot| body.span(slot.alloca));
        let kept = plural(others.len(), "stack slot");
        let needed = allowed.len();
        let message =
            format!("{function} keeps {kept}, where all but {needed} of the original's can be promoted");
        findings.add(FindingKind::SlotLeft, Diagnostic::error(span, message));
    } else {
        for slot in others.iter().filter(|slot| slot.is_promotable) {
            let message =
                format!("{} may stay, though a stronger mem2reg such as ours promotes it", slot.name);
            findings
                .add(FindingKind::SlotLeft, Diagnostic::new(Severity::Note, body.span(slot.alloca), message));
        }
    }
}

/// The memory of one alloca.
struct Slot {
    alloca: Op,
    name: String,
    /// Whether its name survives LLVM's `opt`, which renumbers the others.
    has_lasting_name: bool,
    bytes: u64,
    is_plain: bool,
    /// Whether our own `mem2reg` promotes the slot.
    is_promotable: bool,
}

/// Reports the plain slots of functions that only the submission has. Moving code there does not excuse it.
pub fn check_added_functions(
    submission: &ProgramVersions,
    partners: &[(Entry, Option<Entry>)],
    findings: &mut Findings,
) {
    let paired: FxHashSet<_> =
        partners.iter().flat_map(|(_, partner)| partner).map(|entry| (entry.section, entry.body)).collect();
    for entry in
        submission.side.functions().iter().filter(|entry| !paired.contains(&(entry.section, entry.body)))
    {
        let body = &submission.written(entry).bodies[entry.body];
        for slot in slots_of(submission, entry).iter().filter(|slot| slot.is_plain) {
            findings.add(FindingKind::SlotLeft, still_in_memory(body, slot));
        }
    }
}

fn still_in_memory(body: &Body, slot: &Slot) -> Diagnostic {
    Diagnostic::error(
        body.span(slot.alloca),
        format!("{} can be promoted, and is still a stack slot", slot.name),
    )
    .help("nothing but plain loads and stores uses its address, so they and the alloca must go")
}

/// Reports the global variables that the submission has added, since a slot that has become one is still in
/// memory.
pub fn check_globals(original: &ProgramVersions, submission: &ProgramVersions, findings: &mut Findings) {
    let count = |versions: &ProgramVersions| {
        versions.symbols.values().flatten().filter(|symbol| symbol.is_variable).count()
    };
    if count(submission) <= count(original) {
        return;
    }
    for (name, symbols) in submission.symbols.iter().filter(|(name, _)| !original.symbols.contains_key(*name))
    {
        for symbol in symbols.iter().filter(|symbol| symbol.is_variable) {
            let message = format!("@{name} keeps a value in memory, and the original has no such variable");
            findings.add(FindingKind::SlotLeft, Diagnostic::error(symbol.span, message));
        }
    }
}

/// The number of slots that our own `sroa` and `mem2reg` leave in a function.
fn count_slots_left(versions: &ProgramVersions, entry: &Entry) -> usize {
    let body = &versions.promoted(entry, Promotion::SplitSlots).bodies[entry.body];
    body.nested_ops(Body::ROOT).filter(|&op| body.meaning(op) == Meaning::Alloca).count()
}

fn slots_of(versions: &ProgramVersions, entry: &Entry) -> Vec<Slot> {
    let module = versions.written(entry);
    let context = &module.context;
    let body = &module.bodies[entry.body];
    let mut users = FxHashMap::<Value, Vec<OpRef>>::default();
    let ops = || body.nested_ops(Body::ROOT).map(|op| body.view(context, op));
    ops().for_each(|op| body.uses(op.op).for_each(|value| users.entry(value).or_default().push(op)));
    let slot = |alloca: OpRef| {
        let address = *alloca.results().first()?;
        let allocation = alloca.allocation()?;
        let element_bytes = context.layout(allocation.element).map_or(8, |layout| layout.size);
        let is_promotable = versions.is_promotable(entry, alloca.op);
        Some(Slot {
            alloca: alloca.op,
            name: body.show_value(context, address),
            has_lasting_name: context.language.keeps_llvm_text
                && matches!(body.label(address), Label::Text(_)),
            bytes: allocation.count.unwrap_or(u32::MAX.into()).saturating_mul(element_bytes),
            is_plain: is_promotable && is_plain(alloca, &users),
            is_promotable,
        })
    };
    ops().filter(|op| op.meaning() == Meaning::Alloca).filter_map(slot).collect()
}

/// Whether every correct `mem2reg` for the language promotes the slot.
fn is_plain(alloca: OpRef, users: &FxHashMap<Value, Vec<OpRef>>) -> bool {
    let context = alloca.context;
    let body = alloca.body;
    let address = alloca.results()[0];
    let Some(allocation) = alloca.allocation() else { return false };
    let users_of = |value: Value| users.get(&value).map_or(&[][..], Vec::as_slice);
    let is_marker =
        |op: &OpRef| matches!(op.meaning(), Meaning::Marker(Marker::LifetimeStart | Marker::LifetimeEnd));
    let is_plain_use = |op: &OpRef| match op.meaning() {
        _ if op.is_volatile() || op.is_atomic() => false,
        Meaning::Load => op.result_type(0) == allocation.element,
        Meaning::Store => op.operands()[0] != address && op.operand_type(0) == allocation.element,
        Meaning::Debug(_) => true,
        _ => is_marker(op) || (op.forwards_address() && users_of(op.results()[0]).iter().all(is_marker)),
    };
    // MLIR's pass overlooks a slot that has no use, and a memref that holds no number.
    let is_memref = context[alloca.result_type(0)].as_memref().is_some();
    let is_number =
        context[allocation.element].scalar_width().or(context[allocation.element].int_width()).is_some();
    let is_overlooked = !context.language.promotes_only_entry_slots
        && (users_of(address).is_empty() || (is_memref && !is_number));
    // LLVM's pass looks only at the entry block.
    (!context.language.promotes_only_entry_slots || body.block_of(alloca.op) == body.entry(Body::ROOT))
        && allocation.count == Some(1)
        && !is_overlooked
        && users_of(address).iter().all(is_plain_use)
}
