//! Why a slot stays in memory, and how a verdict says so.
//!
//! A *slot* is the memory of an alloca, and a *merge* is a φ. A [`Verdict`] is the entry for one slot in the
//! report that the user sees: the reason, the op to blame, and a *hint* at a remedy.

use std::mem::discriminant;

use phiground_ir::budget::with_commas;
use phiground_ir::limits::{MAX_MERGE_OPERANDS, MAX_SPLITTING_OPS};
use phiground_ir::{Body, BodyId, Context, Meaning, Op, OpRef, Value};

use super::{Slot, SlotUse, memrefs};
use crate::mem2reg::MAX_ROUNDS;
use crate::{Blocker, SlotFate, Verdict};

/// The longest array that `sroa` takes apart where a load, a store or a copy moves all of it.
pub(crate) const MAX_ELEMENTS: u64 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Obstacle {
    pub why: KeepReason,
    /// The use to blame, or else the alloca.
    pub op: Op,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeepReason {
    /// The address is used by an op that is not an access, such as a call or a return.
    Escapes,
    /// The address is an operand of this φ. A language with φs names the address there, and not at the branch that
    /// passes it.
    InPhi(Value),
    AddressStored,
    Volatile,
    ComputedSize,
    ComputedIndex,
    ComputedLength,
    OutOfBounds,
    /// An access of a type that the slot's own type cannot be cast to, or of bits that it does not hold.
    Reinterpreted,
    /// A fill or a partial access of a vector or an integer that no mask is wide enough for.
    TooWide,
    /// A wide value or a long double that is never accessed as one, and that `sroa` would split.
    OnlyBytes,
    /// A non-integral pointer shares its bytes with something else.
    NonIntegral,
    /// `sroa` would split the slot.
    Aggregate,
    /// `mem2reg` should look at the slot.
    SingleCell,
    /// A load, a store or a copy moves a whole array of more than [`MAX_ELEMENTS`].
    LongArray,
    /// The memref has a layout, under which two sets of indices may mean one element.
    Layout,
    /// The accesses overlap so that they leave nowhere to cut.
    Indivisible,
    OutsideFunction,
    /// A store inside this op, which cannot carry a value out.
    StoredInside(Op),
    /// A load inside this unknown op, which may run its regions at any later time.
    ReadInside(Op),
    /// A merge would need an operand from a terminator that we do not know.
    UnknownBranch,
    /// A merge would need a branch of the llvm dialect to pass a type that LLVM lacks.
    LlvmBranch,
    /// The slot became promotable only after the last round of `mem2reg`.
    OutOfRounds,
    /// Placing the merges of all the function's slots would pass the limit on that work.
    TooManyMerges,
    /// Splitting the slot would pass the limit on the ops that `sroa` adds.
    TooManyPieces,

    // The rest are for the strict policy alone.
    NotMemRef,
    NotLoadOrStore,
    IndexNotZero,
    UsedInside(Op),
    UsedInOtherBlock,
    MaybeUnwritten,
}

impl KeepReason {
    pub fn at(self, op: Op) -> Obstacle {
        Obstacle { why: self, op }
    }

    /// Whether splitting the slot is what would remove the obstacle.
    pub fn asks_for_sroa(self) -> bool {
        matches!(self, Self::Aggregate | Self::OnlyBytes)
    }

    /// Whether promoting other slots can remove the obstacle.
    pub fn may_lift(self) -> bool {
        matches!(self, Self::AddressStored | Self::ComputedIndex | Self::ComputedLength)
    }
}

impl Obstacle {
    /// Whether one remedy would remove both obstacles.
    pub fn is_like(self, other: Self, body: &Body) -> bool {
        let is_call = |op: Op| matches!(body.meaning(op), Meaning::Call | Meaning::Invoke);
        match (self.why, other.why) {
            (KeepReason::Escapes, KeepReason::Escapes) => {
                body.meaning(self.op) == body.meaning(other.op) || (is_call(self.op) && is_call(other.op))
            }
            (first, second) => discriminant(&first) == discriminant(&second),
        }
    }

    pub fn verdict(
        self,
        slot: &Slot,
        uses: &[SlotUse],
        id: BodyId,
        context: &Context,
        body: &Body,
    ) -> Verdict {
        let (reason, hint) = self.explain(slot, context, body);
        let span = match self.why {
            KeepReason::InPhi(phi) if !body.is_new_value(phi) => body.value_span(phi),
            _ => body.span(self.op),
        };
        let is_only_kind = self.is_only_kind(slot, uses, context, body);
        let hinted_passes = self.hinted_passes(body);
        let can_work = is_only_kind || !hinted_passes.is_empty();
        let is_seen_by_llvm = context.language.promotes_only_entry_slots && !slot.is_outside_llvm_entry;
        Verdict {
            hint: if can_work { hint.map(str::to_owned) } else { None },
            hinted_passes,
            blocker: (self.op != slot.alloca).then_some(Blocker { op: self.op, span, is_only_kind }),
            llvm: if is_seen_by_llvm && is_only_kind { self.llvm_difference() } else { None },
            ..slot.verdict(id, SlotFate::Kept, reason)
        }
    }

    /// Whether the slot has no obstacle of another kind. A hint that removed only one of two would be of no use.
    fn is_only_kind(self, slot: &Slot, uses: &[SlotUse], context: &Context, body: &Body) -> bool {
        let is_constant = |&index: &Value| body.constant_int(context, body.resolve(index)).is_some();
        let further_obstacle = |used: &SlotUse| match slot.is_memref {
            true if used.is_typed() && slot.count != Some(1) => {
                let is_known = memrefs::index_operands(used, body).iter().all(is_constant);
                (!is_known).then_some(KeepReason::ComputedIndex)
            }
            false if used.is_access() => used.bytes(context, body).err().map(|obstacle| obstacle.why),
            _ => None,
        };
        !slot.has_other_obstacles
            && (slot.count.is_some() || self.why == KeepReason::ComputedSize)
            && uses.iter().filter_map(further_obstacle).all(|why| why == self.why)
    }

    /// The passes that the hint recommends running, if that is its remedy.
    fn hinted_passes(self, body: &Body) -> &'static [&'static str] {
        use KeepReason::*;
        match self.why {
            Aggregate | OnlyBytes => &["sroa", "mem2reg"],
            StoredInside(holder) if body.meaning(holder) != Meaning::Unknown => {
                &["convert-scf-to-cf", "mem2reg"]
            }
            SingleCell | OutOfRounds | NotMemRef | NotLoadOrStore | IndexNotZero | UsedInside(_)
            | UsedInOtherBlock | MaybeUnwritten => &["mem2reg"],
            _ => &[],
        }
    }

    /// What LLVM 22's `sroa` does about an obstacle at which our passes stop.
    fn llvm_difference(self) -> Option<&'static str> {
        match self.why {
            KeepReason::OutOfBounds => Some("LLVM's sroa would delete that access, or cut it short"),
            KeepReason::LongArray => Some(
                "this bound is ours: LLVM's sroa splits a load or store of a whole array at any length, though not a copy",
            ),
            _ => None,
        }
    }

    /// The reason as the user reads it, and the hint, if there is one.
    fn explain(self, slot: &Slot, context: &Context, body: &Body) -> (String, Option<&'static str>) {
        const USE_MEM2REG: Option<&str> = Some("mem2reg has no such rule");
        let op = body.view(context, self.op);
        let name = |op: Op| body.view(context, op).shown_name();
        match self.why {
            KeepReason::Escapes => escape(op),
            KeepReason::InPhi(_) => {
                ("its address goes through a phi, after which it may be one of several".into(), None)
            }
            KeepReason::AddressStored => {
                let place = slot_stored_to(op).map(|slot| format!("in {}", body.show_value(context, slot)));
                let place = place.as_deref().unwrap_or("to memory");
                (format!("its address is stored {place}, where anything may find it"), None)
            }
            KeepReason::OutOfRounds => (
                format!("it was freed only after {MAX_ROUNDS} rounds of promotion, which is the limit"),
                Some("run mem2reg again"),
            ),
            KeepReason::TooManyMerges => (
                format!(
                    "placing the merges of this function would take the text past the limit of {} merge operands",
                    with_commas(MAX_MERGE_OPERANDS)
                ),
                Some("split the function, or move it to a text of its own"),
            ),
            KeepReason::TooManyPieces => (
                format!("splitting it would take the text past the limit of {} new ops", with_commas(MAX_SPLITTING_OPS)),
                Some("copy it less often, or move its function to a text of its own"),
            ),
            KeepReason::Volatile => (
                "it has a volatile access, which must reach memory".into(),
                Some("drop volatile, unless a signal handler or longjmp needs it"),
            ),
            KeepReason::ComputedSize => {
                ("its size is known only at run time".into(), Some("give it a constant size"))
            }
            KeepReason::ComputedIndex => (
                "an index is known only at run time, so no one value can stand for the element".into(),
                Some("use constant indices, as after unrolling the loop"),
            ),
            KeepReason::ComputedLength => (
                format!("{} covers a number of bytes that is known only at run time", op.shown_name()),
                Some("use a constant length"),
            ),
            KeepReason::OutOfBounds => (
                format!("{} reaches outside it", op.shown_name()),
                Some("that is undefined if it runs: check the index and the size"),
            ),
            KeepReason::Reinterpreted => (
                format!(
                    "{} takes it as something that {} cannot be cast to",
                    op.shown_name(),
                    shown(slot, context)
                ),
                Some("access it with its own type"),
            ),
            KeepReason::Aggregate => (
                format!("it is {}, and has several cells", kind(slot, context, body)),
                Some("run sroa, and then mem2reg"),
            ),
            KeepReason::TooWide => (
                format!(
                    "{} does not take it as a whole, and {} is too wide to take apart",
                    op.shown_name(),
                    shown(slot, context)
                ),
                Some("access it with its own type, or declare it as an array"),
            ),
            KeepReason::OnlyBytes => (
                format!("it is used only for its bytes, and never as {}", shown(slot, context)),
                Some("run sroa, and then mem2reg"),
            ),
            KeepReason::NonIntegral => (
                "a non-integral pointer shares its bytes with something else, and no cast between the two is allowed"
                    .into(),
                Some("give the pointer a slot of its own, and access that with the pointer's type"),
            ),
            KeepReason::SingleCell => {
                ("it is a single cell, with nothing to split".into(), Some("run mem2reg after sroa"))
            }
            KeepReason::LongArray => (
                format!("it is moved as a whole, and has more than {MAX_ELEMENTS} elements, too many to take apart"),
                Some("access it only element by element"),
            ),
            KeepReason::Layout => (
                "it has a layout, under which two sets of indices may mean one element".into(),
                Some("use the default layout"),
            ),
            KeepReason::Indivisible => (
                "it is accessed as one block of bytes, which leaves nowhere to split it".into(),
                Some("load and store its scalars one by one, and none that overlap"),
            ),
            KeepReason::OutsideFunction => (
                "it is in no function, so its accesses have no order".into(),
                Some("move it into a function"),
            ),
            KeepReason::StoredInside(holder) if body.meaning(holder) == Meaning::Unknown => (
                format!("it is stored to inside {}, and how that runs its regions is unknown", name(holder)),
                Some("lower that op to scf or cf first"),
            ),
            KeepReason::StoredInside(holder) => (
                format!("it is stored to inside {}, which cannot carry a value on", name(holder)),
                Some("use a reduction, or run convert-scf-to-cf first to fix an order"),
            ),
            KeepReason::ReadInside(holder) => (
                format!("it is read inside {}, an unknown op that may run its regions later", name(holder)),
                Some("load the value before that op, or lower the op to scf or cf first"),
            ),
            KeepReason::UnknownBranch => (
                format!(
                    "it needs a merge after {}, an unknown op that cannot be given the value",
                    op.shown_name()
                ),
                Some("lower that op to cf first"),
            ),
            KeepReason::LlvmBranch => (
                format!(
                    "it needs a merge after {}, which cannot pass {}",
                    op.shown_name(),
                    shown(slot, context)
                ),
                Some("branch with cf, or give the slot a type of LLVM's"),
            ),
            KeepReason::NotMemRef => ("the strict policy promotes memref cells only".into(), USE_MEM2REG),
            KeepReason::NotLoadOrStore => {
                (format!("it is used by {}, not only loaded and stored", op.shown_name()), USE_MEM2REG)
            }
            KeepReason::IndexNotZero => ("an index is not a literal zero".into(), USE_MEM2REG),
            KeepReason::UsedInside(holder) => {
                (format!("it is used inside {}, and only for, while and if carry cells", name(holder)), USE_MEM2REG)
            }
            KeepReason::UsedInOtherBlock => {
                ("it is used in another block, and only for, while and if carry cells".into(), USE_MEM2REG)
            }
            KeepReason::MaybeUnwritten => (
                "a load is not certain to follow a store".into(),
                Some("store a first value, or use mem2reg, which reads poison there"),
            ),
        }
    }
}

/// The reason and the hint for an address that escapes through `op`.
fn escape(op: OpRef) -> (String, Option<&'static str>) {
    use Meaning::{Call, Condition, For, Invoke, Return, Select, Unknown, While, Yield};
    match op.meaning() {
        Call | Invoke => {
            let callee = op.callee().map_or("an indirect call".into(), |name| op.context.show_symbol(name));
            // Whether the value could be passed instead depends on the callee, which a pass cannot see.
            (format!("its address is passed to {callee}"), None)
        }
        Return => ("its address is returned".into(), Some("return the value: the slot ends with the call")),
        meaning if matches!(meaning, Select | Yield | Condition | For | While) || is_branch(op) => (
            format!("its address goes through {}, after which it may be one of several", op.shown_name()),
            None,
        ),
        Unknown => (format!("its address is given to {}, an unknown op", op.shown_name()), None),
        _ => (format!("its address is used by {}", op.shown_name()), None),
    }
}

/// The slot that a store writes to, if the store names that slot or one of its fields.
fn slot_stored_to(store: OpRef) -> Option<Value> {
    let body = store.body;
    let mut target = body.defining_op(body.resolve(store.operands()[1]))?;
    if body.meaning(target) == Meaning::ElementAddress {
        target = body.defining_op(body.resolve(body.operands(target)[0]))?;
    }
    (body.meaning(target) == Meaning::Alloca).then(|| body.result(target))
}

fn is_branch(op: OpRef) -> bool {
    op.meaning() != Meaning::Unknown && !op.body.edges(op.op).is_empty()
}

fn shown(slot: &Slot, context: &Context) -> String {
    context.show_type(slot.element)
}

fn kind(slot: &Slot, context: &Context, body: &Body) -> String {
    match context[slot.element] {
        _ if slot.is_memref => format!("a {}", context.show_type(body.type_of(slot.address))),
        phiground_ir::TypeKind::Struct(_) if slot.count == Some(1) => "a struct".into(),
        _ => "an array".into(),
    }
}
