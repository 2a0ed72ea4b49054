//! Finding the stack slots of a body, and what each op does with them. `mem2reg` and `sroa` start here.
//!
//! A *view* is an op that derives another address in the same slot, such as a `getelementptr` or a cast. An *access*
//! is a load, a store, a *fill* (`memset`) or a *copy* (`memcpy`, `memmove`, `memref.copy`). An address *escapes*
//! through any use that has no [`Role`].

pub(crate) mod accesses;
pub(crate) mod bits;
pub(crate) mod footprint;
pub(crate) mod memrefs;
mod obstacle;

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::Lists;
use phiground_ir::table::{DebugRecord, Marker};
use phiground_ir::{
    Allocation, Body, BodyId, Builder, Context, Label, Meaning, Op, OpRef, Type, TypeKind, Value,
};

pub(crate) use obstacle::{KeepReason, MAX_ELEMENTS, Obstacle};

use crate::{SlotFate, Verdict};

/// A position in [`Slots::all`].
pub(crate) type SlotId = u32;

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub alloca: Op,
    pub address: Value,
    pub is_memref: bool,
    pub element: Type,
    /// Whether a branch of the llvm dialect can pass a value of the type `element`.
    pub suits_llvm: bool,
    /// Whether this is a slot of LLVM IR outside the entry block, which LLVM's own passes would overlook.
    pub is_outside_llvm_entry: bool,
    /// The number of elements, unless that is known only at run time.
    pub count: Option<u64>,
    /// A use through which the address escapes. If there is one, the listed uses do not tell all that happens to the
    /// slot.
    pub escape: Option<Obstacle>,
    /// Whether the address escapes in several ways or with a computed index, so that a remedy for `escape` alone
    /// would not free the slot.
    pub has_other_obstacles: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct SlotUse {
    pub op: Op,
    pub role: Role,
    /// How many bytes into the slot the op's address points, or else the op that makes that unknown.
    pub offset: Result<i64, Op>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Load,
    Store,
    Fill,
    CopyFrom,
    CopyInto,
    /// Asks for a dimension of a memref.
    Measure,
    /// Gives another address in the slot, whose uses are the slot's too.
    View,
    /// Says something of the slot that is of no use once the slot is gone.
    Marker,
    /// Tells a debugger that a variable lives in the slot.
    Declare,
    /// Tells a debugger of the address itself.
    Mention,
}

/// The result of a scan, which is kept from one body to the next to save allocations.
#[derive(Clone, Default)]
pub(crate) struct Slots {
    /// The slots, in the order of the text, as are `ops` and the uses of each slot.
    pub all: Vec<Slot>,
    pub uses: Lists<SlotUse>,
    /// Every op of the body.
    pub ops: Vec<Op>,
    pub has_debug_records: bool,
    pointers: SecondaryMap<Value, Pointer>,
    found: Vec<(SlotId, SlotUse)>,
    views: Vec<Op>,
}

#[derive(Clone, Copy, Default)]
enum Pointer {
    #[default]
    Elsewhere,
    /// The result of a view, whose base has yet to be looked at.
    Pending,
    Into(SlotId, Result<i64, Op>),
}

impl Slots {
    /// Finds the `wanted` slots of a body, and their uses.
    pub fn scan(&mut self, context: &Context, body: &Body, wanted: impl Fn(&Slot) -> bool) {
        self.all.clear();
        self.ops.clear();
        self.has_debug_records = false;
        self.found.clear();
        self.views.clear();
        self.pointers.clear();
        self.pointers.resize(body.value_count());
        for op in body.nested_ops(Body::ROOT) {
            self.ops.push(op);
            self.has_debug_records |= body.meaning(op).is_debug_record();
            self.note_address(body.view(context, op), &wanted);
        }
        if self.all.is_empty() {
            return;
        }
        self.follow_views(context, body);
        for position in 0..self.ops.len() {
            self.note_uses(body.view(context, self.ops[position]));
        }
        self.uses = Lists::group(self.all.len(), &self.found);
    }

    pub fn iter(&self) -> impl Iterator<Item = (SlotId, &Slot, &[SlotUse])> {
        (0..).zip(&self.all).map(|(id, slot)| (id, slot, &self.uses[id]))
    }

    #[inline]
    fn note_address(&mut self, op: OpRef, wanted: impl Fn(&Slot) -> bool) {
        if op.meaning() == Meaning::Alloca {
            if let Some(slot) = Slot::of(op).filter(wanted) {
                self.pointers[slot.address] = Pointer::Into(self.all.len() as SlotId, Ok(0));
                self.all.push(slot);
            }
        } else if is_view(op) {
            self.pointers[op.results()[0]] = Pointer::Pending;
            self.views.push(op.op);
        }
    }

    /// Finds the slot and the offset of each view. Blocks may come in any order, so a view may stand before its base
    /// in the text.
    fn follow_views(&mut self, context: &Context, body: &Body) {
        let mut chain = Vec::new();
        for &view in &self.views {
            let mut value = body.result(view);
            while let (Pointer::Pending, Some(op)) = (self.pointers[value], body.defining_op(value)) {
                self.pointers[value] = Pointer::Elsewhere;
                chain.push(op);
                value = body.operands(op)[0];
            }
            let Pointer::Into(slot, mut offset) = self.pointers[value] else {
                chain.clear();
                continue;
            };
            while let Some(op) = chain.pop() {
                offset = offset.and_then(|base| advance(body.view(context, op), base).ok_or(op));
                self.pointers[body.result(op)] = Pointer::Into(slot, offset);
            }
        }
    }

    #[inline(always)]
    fn note_uses(&mut self, op: OpRef) {
        for (position, &value) in op.operands().iter().enumerate() {
            if let Pointer::Into(id, offset) = self.pointers[value] {
                match role(op, position, &self.all[id as usize]) {
                    Ok(role) => self.found.push((id, SlotUse { op: op.op, role, offset })),
                    Err(why) => self.note_escape(id, offset, why.at(op.op), op.body),
                }
            }
        }
        for &edge in op.body.edges(op.op) {
            let merges = op.body.arguments(op.body.target(edge));
            for (position, &value) in op.body.edge_arguments(edge).iter().enumerate() {
                if let Pointer::Into(id, offset) = self.pointers[value] {
                    let phi = if op.context.language.has_phis { merges.get(position) } else { None };
                    self.note_escape(
                        id,
                        offset,
                        phi.map_or(KeepReason::Escapes, |&phi| KeepReason::InPhi(phi)).at(op.op),
                        op.body,
                    );
                }
            }
        }
    }

    /// Keeps the escape that best explains the slot's fate. Promotion may yet remove a store of the address, so any
    /// other escape says more.
    fn note_escape(&mut self, id: SlotId, offset: Result<i64, Op>, new: Obstacle, body: &Body) {
        let Slot { escape, has_other_obstacles, .. } = &mut self.all[id as usize];
        *has_other_obstacles |= offset.is_err() || escape.is_some_and(|first| !first.is_like(new, body));
        if escape.is_none_or(|first| first.why.may_lift() && !new.why.may_lift()) {
            *escape = Some(new);
        }
    }
}

#[inline(always)]
fn is_view(op: OpRef) -> bool {
    match op.meaning() {
        Meaning::MemRefCast | Meaning::Marker(Marker::InvariantStart) => true,
        Meaning::ElementAddress => op.context[op.result_type(0)].is_pointer(),
        Meaning::Identity | Meaning::Cast(_) => op.forwards_address(),
        _ => false,
    }
}

/// The offset of a view's result, given that of its base.
fn advance(view: OpRef, base: i64) -> Option<i64> {
    match view.meaning() {
        Meaning::ElementAddress => {
            base.checked_add(view.address_offset().filter(|offset| offset.scaled.is_empty())?.constant)
        }
        Meaning::Marker(_) => None,
        _ => Some(base),
    }
}

/// What `op` does with the address in `slot` that is its operand at `position`.
#[inline(always)]
fn role(op: OpRef, position: usize, slot: &Slot) -> Result<Role, KeepReason> {
    use Meaning::{Debug, Dim, Load, MemCopy, MemMove, MemRefCopy, MemSet, Store};
    let access = match (op.meaning(), position) {
        (Load, 0) => Role::Load,
        (Store, 1) => Role::Store,
        (Store, 0) => return Err(KeepReason::AddressStored),
        (MemSet, 0) => Role::Fill,
        (MemCopy | MemMove, 0) | (MemRefCopy, 1) => Role::CopyInto,
        (MemCopy | MemMove, 1) | (MemRefCopy, 0) => Role::CopyFrom,
        (Dim, 0) => return Ok(Role::Measure),
        (Meaning::Marker(_), _) => return Ok(Role::Marker),
        (Debug(DebugRecord::Declare), _) => return Ok(Role::Declare),
        (Debug(_), _) => return Ok(Role::Mention),
        (_, 0) if is_view(op) => return Ok(Role::View),
        _ => return Err(KeepReason::Escapes),
    };
    if !slot.is_memref && op.is_volatile() { Err(KeepReason::Volatile) } else { Ok(access) }
}

impl Slot {
    fn of(alloca: OpRef) -> Option<Self> {
        let Allocation { element, count } = alloca.allocation()?;
        let is_memref = alloca.context[alloca.result_type(0)].as_memref().is_some();
        let is_in_entry = alloca.body.block_of(alloca.op) == alloca.body.entry(Body::ROOT);
        Some(Self {
            is_outside_llvm_entry: alloca.context.language.promotes_only_entry_slots && !is_in_entry,
            alloca: alloca.op,
            address: alloca.results()[0],
            is_memref,
            element,
            suits_llvm: !is_memref || alloca.context.why_llvm_lacks(element).is_none(),
            count,
            escape: None,
            has_other_obstacles: false,
        })
    }

    /// Whether the slot has parts that `sroa` could give slots of their own.
    pub fn is_aggregate(&self, context: &Context) -> bool {
        self.count != Some(1) || (!self.is_memref && is_aggregate(context, self.element))
    }

    /// What the names of values made for this slot start with. A numbered slot needs another stem, since `%2_1` is no
    /// legal name.
    pub fn stem(&self, uses: &[SlotUse], context: &Context, body: &Body) -> String {
        let label = body.label(self.address);
        let text = context.label_text(label).unwrap_or_default();
        if matches!(label, Label::Text(_)) && !text.starts_with(|first: char| first.is_ascii_digit()) {
            return text;
        }
        let records = declarations(uses).map(|record| body.view(context, record));
        let mut names =
            records.filter(|record| record.describes_whole_variable()).filter_map(OpRef::debug_name);
        let name = names.find(|name| phiground_ir::is_bare_identifier(name));
        name.map_or_else(|| format!("v{text}"), String::from)
    }

    pub fn verdict(&self, body: BodyId, outcome: SlotFate, reason: String) -> Verdict {
        // A student who checks a verdict against `opt` should learn why that leaves more slots than we do.
        let is_overlooked = self.is_outside_llvm_entry && outcome != SlotFate::Kept;
        Verdict {
            body,
            slot: self.address,
            alloca: self.alloca,
            outcome,
            reason,
            hint: None,
            hinted_passes: &[],
            blocker: None,
            llvm: is_overlooked
                .then_some("LLVM's opt would not look at it, since it is outside the entry block"),
            merges: Vec::new(),
            pieces: Vec::new(),
            values: Vec::new(),
        }
    }
}

impl SlotUse {
    /// The type that a load gives or a store takes.
    pub fn accessed_type(&self, body: &Body) -> Type {
        body.type_of(if self.role == Role::Load { body.result(self.op) } else { body.operands(self.op)[0] })
    }

    /// The bytes of an `llvm` slot that a load, store, fill or copy touches.
    pub fn bytes(&self, context: &Context, body: &Body) -> Result<std::ops::Range<u64>, Obstacle> {
        let start = self.offset.map_err(|view| KeepReason::ComputedIndex.at(view))?;
        let length = match self.role {
            Role::Load | Role::Store => {
                context
                    .layout(self.accessed_type(body))
                    .ok_or(KeepReason::Reinterpreted.at(self.op))?
                    .store_size
            }
            _ => body
                .view(context, self.op)
                .byte_count()
                .map_err(|_| KeepReason::ComputedLength.at(self.op))?,
        };
        let range = u64::try_from(start).ok().and_then(|start| Some(start..start.checked_add(length)?));
        range.ok_or(KeepReason::OutOfBounds.at(self.op))
    }

    /// The value that a load gives or a store takes.
    pub fn moved_value(&self, body: &Body) -> Option<Value> {
        match self.role {
            Role::Load => Some(body.result(self.op)),
            Role::Store => Some(body.operands(self.op)[0]),
            _ => None,
        }
    }

    /// Whether the use is a load or a store.
    pub fn is_typed(&self) -> bool {
        matches!(self.role, Role::Load | Role::Store)
    }

    pub fn is_access(&self) -> bool {
        matches!(self.role, Role::Load | Role::Store | Role::Fill | Role::CopyFrom | Role::CopyInto)
    }
}

pub(crate) fn is_aggregate(context: &Context, ty: Type) -> bool {
    matches!(context[ty], TypeKind::Struct(_) | TypeKind::Array { .. })
}

/// The debug records of the variables that start where the slot does.
pub(crate) fn declarations(uses: &[SlotUse]) -> impl Iterator<Item = Op> {
    uses.iter().filter(|used| used.role == Role::Declare && used.offset == Ok(0)).map(|used| used.op)
}

/// Whether bytes may pass through the slot, from one copy to another, with nothing to say what they hold.
pub(crate) fn is_copied_through(uses: &[SlotUse]) -> bool {
    [Role::CopyInto, Role::CopyFrom].iter().all(|&role| uses.iter().any(|used| used.role == role))
}

/// Whether an op that used the slot has been replaced since the scan, as a copy to another slot may be.
pub(crate) fn is_stale(uses: &[SlotUse], body: &Body) -> bool {
    uses.iter().any(|used| body.block_of(used.op).is_none())
}

/// A builder for the ops that stand in for an access or an alloca. They go in front of it, and are temporaries.
pub(crate) fn builder<'a>(cause: Op, context: &'a mut Context, body: &'a mut Body) -> Builder<'a> {
    Builder::before(cause, context, body).making_temporaries()
}

/// Removes a slot that no load, store, fill or copy uses any more.
pub(crate) fn discard(slot: &Slot, uses: &[SlotUse], body: &mut Body) {
    body.remove(slot.alloca);
    for used in uses.iter().filter(|used| matches!(used.role, Role::View | Role::Marker | Role::Declare)) {
        body.remove(used.op);
    }
    for used in uses.iter().filter(|used| used.role == Role::Mention) {
        body.forget_removed_operands(used.op);
    }
}
