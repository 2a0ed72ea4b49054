//! Checks that a submission keeps the memory that must stay: slots whose addresses escape, and volatile
//! accesses.
//!
//! A *slot* is the memory of an alloca. Both functions are first promoted as far as our own passes can, and
//! what memory remains is *pinned*. The submission may rename its slots, so the check compares counts, and
//! uses names only in its messages.

use phiground_ir::analysis::Cfg;
use phiground_ir::{Body, Diagnostic, Meaning, Module, Op, Value, plural};
use rustc_hash::{FxHashMap, FxHashSet};

use super::FindingKind;
use super::findings::Findings;
use super::versions::{ProgramVersions, Promotion};
use crate::running::entries::Entry;
use crate::running::pairing::{CANDIDATE, ORIGINAL, Pair};

pub fn check(versions: [&ProgramVersions; 2], pair: &Pair, findings: &mut Findings) {
    let [original, submission] = [ORIGINAL, CANDIDATE].map(|side| {
        PinnedMemory::find(
            versions[side].promoted(&pair.entries[side], Promotion::SplitSlots),
            &pair.entries[side],
        )
    });
    let entry = &pair.entries[CANDIDATE];
    let function = versions[CANDIDATE].side.function_name(entry);
    let mut fail =
        |message: String| findings.add(FindingKind::SlotRemoved, Diagnostic::error(entry.span, message));
    // The check errs in the student's favour: slots that may escape are counted against slots that surely do.
    if submission.maybe_escaping.len() < original.escaping.len() {
        let gone: Vec<&str> = original
            .escaping
            .iter()
            .filter(|name| !submission.escaping.contains(name))
            .map(|name| &**name)
            .collect();
        fail(format!(
            "{function} has promoted a slot that must stay, since its address escapes: the original's {}",
            gone.join(" or ")
        ));
    }
    for (access, original, submission) in [
        ("volatile load", &original.volatile_loads, &submission.volatile_loads),
        ("volatile store", &original.volatile_stores, &submission.volatile_stores),
    ] {
        if submission.len() < original.len() {
            let count = |list: &[Option<String>], name: &String| {
                list.iter().flatten().filter(|other| *other == name).count()
            };
            let slot = original.iter().flatten().find(|name| count(submission, name) < count(original, name));
            let advice = slot
                .map_or("each".into(), |name| format!("a slot such as {name}, with its volatile accesses,"));
            fail(format!(
                "{function} has {}, and the original has {}: {advice} must stay",
                plural(submission.len(), access),
                original.len()
            ));
        }
    }
}

/// The reasons why a function still has memory after we have promoted all that we can.
#[derive(Default)]
struct PinnedMemory {
    /// The slots whose addresses are passed to a call, returned, or stored outside the function's slots.
    escaping: Vec<String>,
    /// The slots whose addresses are used in any way but for an access.
    maybe_escaping: FxHashSet<Op>,
    /// For each volatile load, the slot that it reads, if it reads one.
    volatile_loads: Vec<Option<String>>,
    /// For each volatile store, the slot that it writes, if it writes one.
    volatile_stores: Vec<Option<String>>,
}

impl PinnedMemory {
    fn find(module: &Module, entry: &Entry) -> Self {
        let context = &module.context;
        let body = &module.bodies[entry.body];
        let reachable = Cfg::new(body, Body::ROOT).reverse_postorder();
        let ops = reachable.iter().flat_map(|&node| body.ops(body.blocks(Body::ROOT)[node as usize]));
        // In this order an address comes before its uses, so one walk finds the slot that each address points
        // into.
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
                Meaning::Load => pinned.volatile_loads.extend(op.is_volatile().then(|| slot_at(0).map(name))),
                Meaning::Store => {
                    pinned.volatile_stores.extend(op.is_volatile().then(|| slot_at(1).map(name)));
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
