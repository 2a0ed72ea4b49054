//! Whether a submission has promoted every slot that can be promoted, and no other.
//!
//! Correct implementations differ in strength, so a slot is of one of three kinds:
//!
//! - A *plain* slot must go. It is one cell that is only loaded and stored, with its own type. In LLVM IR it stands
//!   in the entry block. In MLIR it may stand and be used in any region through which our `mem2reg` promotes.
//! - A slot whose address leaves the function must stay, and so must every volatile access.
//! - Any other slot may stay or go: a struct, say, or a slot that is read as another type.
//!
//! Slots may be renamed and split, so the two programs are compared by counts. Names only say where to look.

use phiground_ir::analysis::Cfg;
use phiground_ir::table::Marker;
use phiground_ir::{Body, Diagnostic, Label, Meaning, Module, Op, OpRef, Severity, Value, plural};
use rustc_hash::{FxHashMap, FxHashSet};

use super::FindingKind;
use super::findings::Findings;
use super::forms::{Forms, Promotion};
use crate::running::entries::Entry;
use crate::running::pairing::{CANDIDATE, ORIGINAL, Pair};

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

pub fn check(forms: [&Forms; 2], pair: &Pair, findings: &mut Findings) {
    let [ours, theirs] = [ORIGINAL, CANDIDATE].map(|side| slots_of(forms[side], &pair.entries[side]));
    let entry = &pair.entries[CANDIDATE];
    let body = &forms[CANDIDATE].written(entry).bodies[entry.body];
    let plain_names: FxHashSet<&str> =
        ours.iter().filter(|it| it.is_plain && it.has_lasting_name).map(|it| &*it.name).collect();
    // LLVM's `sroa` can free a slot that we cannot, such as one behind a `select`, and then leave it unpromoted.
    let [our_survivors, their_survivors] =
        [ORIGINAL, CANDIDATE].map(|side| survivors(forms[side], &pair.entries[side]));
    let were_freed = their_survivors + theirs.iter().filter(|slot| slot.is_plain).count() <= our_survivors;
    let mut others = Vec::new();
    for slot in &theirs {
        let (span, name) = (body.span(slot.alloca), &slot.name);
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
    let allowed: Vec<&Slot> = ours.iter().filter(|slot| !slot.is_plain).collect();
    let bytes = |slots: &[&Slot]| slots.iter().fold(0u64, |sum, slot| sum.saturating_add(slot.bytes));
    let function = forms[CANDIDATE].side.function_name(entry);
    if others.len() > allowed.len() && bytes(&others) > bytes(&allowed) {
        let is_new = |slot: &&&Slot| allowed.iter().all(|allowed| allowed.name != slot.name);
        let span = others.iter().find(is_new).map_or(entry.span, |slot| body.span(slot.alloca));
        let (kept, needed) = (plural(others.len(), "stack slot"), allowed.len());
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
    check_what_must_stay(forms, pair, findings);
}

/// Code that has moved to a function of the student's own must be promoted there.
pub fn check_added_functions(
    submission: &Forms,
    partners: &[(Entry, Option<Entry>)],
    findings: &mut Findings,
) {
    let paired: FxHashSet<_> =
        partners.iter().flat_map(|(_, partner)| partner).map(|it| (it.section, it.body)).collect();
    for entry in submission.side.functions().iter().filter(|it| !paired.contains(&(it.section, it.body))) {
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

/// A slot that has become a global variable is still in memory.
pub fn check_globals(original: &Forms, submission: &Forms, findings: &mut Findings) {
    let count = |forms: &Forms| forms.symbols.values().flatten().filter(|symbol| symbol.is_variable).count();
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
fn survivors(forms: &Forms, entry: &Entry) -> usize {
    let body = &forms.promoted(entry, Promotion::SplitSlots).bodies[entry.body];
    body.nested_ops(Body::ROOT).filter(|&op| body.meaning(op) == Meaning::Alloca).count()
}

fn slots_of(forms: &Forms, entry: &Entry) -> Vec<Slot> {
    let module = forms.written(entry);
    let (context, body) = (&module.context, &module.bodies[entry.body]);
    let mut users = FxHashMap::<Value, Vec<OpRef>>::default();
    let ops = || body.nested_ops(Body::ROOT).map(|op| body.view(context, op));
    ops().for_each(|op| body.uses(op.op).for_each(|value| users.entry(value).or_default().push(op)));
    let slot = |alloca: OpRef| {
        let (address, allocation) = (*alloca.results().first()?, alloca.allocation()?);
        let element_bytes = context.layout(allocation.element).map_or(8, |layout| layout.size);
        let is_promotable = forms.is_promotable(entry, alloca.op);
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

fn is_plain(alloca: OpRef, users: &FxHashMap<Value, Vec<OpRef>>) -> bool {
    let (context, body, address) = (alloca.context, alloca.body, alloca.results()[0]);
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

/// What keeps memory in a function that has been promoted as far as we can. Each list has names of slots.
#[derive(Default)]
struct Pinned {
    /// The slots whose addresses are passed to a call, returned, or stored outside the function's slots.
    escaping: Vec<String>,
    /// The slots whose addresses are used in any way but for an access.
    maybe_escaping: FxHashSet<Op>,
    /// For each volatile load and for each volatile store, its slot if it has one.
    volatile: [Vec<Option<String>>; 2],
}

fn check_what_must_stay(forms: [&Forms; 2], pair: &Pair, findings: &mut Findings) {
    let [ours, theirs] = [ORIGINAL, CANDIDATE].map(|side| {
        Pinned::find(forms[side].promoted(&pair.entries[side], Promotion::SplitSlots), &pair.entries[side])
    });
    let entry = &pair.entries[CANDIDATE];
    let function = forms[CANDIDATE].side.function_name(entry);
    let mut fail =
        |message: String| findings.add(FindingKind::SlotRemoved, Diagnostic::error(entry.span, message));
    if theirs.maybe_escaping.len() < ours.escaping.len() {
        let gone: Vec<&str> =
            ours.escaping.iter().filter(|name| !theirs.escaping.contains(name)).map(|it| &**it).collect();
        fail(format!(
            "{function} has promoted a slot that must stay, since its address escapes: the original's {}",
            gone.join(" or ")
        ));
    }
    for ((ours, theirs), access) in
        ours.volatile.iter().zip(&theirs.volatile).zip(["volatile load", "volatile store"])
    {
        if theirs.len() < ours.len() {
            let count = |list: &[Option<String>], name: &String| {
                list.iter().flatten().filter(|it| *it == name).count()
            };
            let slot = ours.iter().flatten().find(|name| count(theirs, name) < count(ours, name));
            let advice = slot
                .map_or("each".into(), |name| format!("a slot such as {name}, with its volatile accesses,"));
            fail(format!(
                "{function} has {}, and the original has {}: {advice} must stay",
                plural(theirs.len(), access),
                ours.len()
            ));
        }
    }
}

impl Pinned {
    fn find(module: &Module, entry: &Entry) -> Self {
        let (context, body) = (&module.context, &module.bodies[entry.body]);
        let reachable = Cfg::new(body, Body::ROOT).reverse_postorder();
        let ops = reachable.iter().flat_map(|&node| body.ops(body.blocks(Body::ROOT)[node as usize]));
        // In this order an address comes before its uses, so one walk finds the slot that each address points into.
        let mut slots = FxHashMap::<Value, Op>::default();
        let mut escaping = Vec::new();
        let mut pinned = Self::default();
        let name = |alloca: Op| body.show_value(context, body.result(alloca));
        for op in ops.map(|op| body.view(context, op)) {
            let slot_at =
                |position: usize| op.operands().get(position).and_then(|value| slots.get(value)).copied();
            let is_view =
                matches!(op.meaning(), Meaning::ElementAddress | Meaning::MemRefCast | Meaning::View(_))
                    || op.forwards_address();
            match op.meaning() {
                Meaning::Alloca => _ = slots.insert(op.results()[0], op.op),
                _ if is_view => slots.extend(slot_at(0).map(|slot| (op.results()[0], slot))),
                Meaning::Load => pinned.volatile[0].extend(op.is_volatile().then(|| slot_at(0).map(name))),
                Meaning::Store => {
                    pinned.volatile[1].extend(op.is_volatile().then(|| slot_at(1).map(name)));
                    pinned.maybe_escaping.extend(slot_at(0));
                    let target = body.defining_op(op.operands()[1]).map(|target| body.meaning(target));
                    let is_parameter =
                        body.defining_block(op.operands()[1]) == body.entry(Body::ROOT) && target.is_none();
                    if is_parameter || target == Some(Meaning::AddressOf) {
                        escaping.extend(slot_at(0));
                    }
                }
                Meaning::Marker(_)
                | Meaning::Debug(_)
                | Meaning::MemSet
                | Meaning::MemCopy
                | Meaning::MemMove => {}
                meaning => {
                    let used = || body.uses(op.op).filter_map(|value| slots.get(&value));
                    pinned.maybe_escaping.extend(used());
                    let is_intrinsic = op.callee().is_some_and(|callee| context[callee].starts_with("llvm."));
                    if matches!(meaning, Meaning::Call | Meaning::Invoke | Meaning::Return) && !is_intrinsic {
                        escaping.extend(op.operands().iter().filter_map(|value| slots.get(value)));
                    }
                }
            }
        }
        escaping.sort_unstable();
        escaping.dedup();
        Self { escaping: escaping.into_iter().map(name).collect(), ..pinned }
    }
}
