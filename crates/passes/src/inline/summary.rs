//! What the inliner must know of a function: its size, its needs, and whatever forbids copying it.

use phiground_ir::analysis::Symbols;
use phiground_ir::dialects::llvm::{self, Linkage};
use phiground_ir::{Body, BodyId, Meaning, Module, Op, OpRef, Span, Step, Type};

use crate::calls::{call_has_attribute, may_return_twice};

/// The intrinsics whose names start with one of these speak of the frame of the function that calls them.
#[rustfmt::skip]
const FRAME_INTRINSICS: &[&str] = &[
    "addressofreturnaddress", "coro.", "eh.dwarf", "eh.return", "eh.sjlj", "eh.unwind", "experimental.convergence",
    "experimental.deoptimize", "experimental.guard", "frameaddress", "gcroot", "icall.branch", "localescape",
    "returnaddress", "seh.", "sponentry", "stackprotector",
];

/// The attributes of a function whose body is no ordinary code, or must not be in two places.
const SPECIAL_FUNCTIONS: &[&str] = &["naked", "presplitcoroutine", "returns_twice", "noduplicate"];

/// The facts about a callee, as it is after its own calls have been inlined.
#[derive(Clone, Default)]
pub(super) struct Summary {
    /// The number of ops, apart from constants and debug records. The limits on a callee go by this number, so
    /// that compiling with `-g` does not make a function too large.
    pub size: usize,
    /// The work of copying it, in ops of any kind.
    pub cost: usize,
    /// The bytes of all its slots.
    pub frame_bytes: u64,
    pub has_slots: bool,
    pub has_phis: bool,
    pub may_loop: bool,
    /// How deep its regions nest.
    pub depth: usize,
    /// The length of the longest chain of calls that has been inlined into it.
    pub height: usize,
    /// The type in which its landing pads receive exceptions.
    pub exception_type: Option<Type>,
    pub obstacle: Option<Obstacle>,
}

/// The reason why a function can be inlined nowhere.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub why: &'static str,
    pub span: Span,
}

impl Summary {
    pub fn new(module: &Module, symbols: &Symbols, id: BodyId, height: usize) -> Option<Self> {
        let body = &module.bodies[id];
        let function = module.owner(id)?;
        let obstacle =
            obstacle_in_header(module, function).map(|why| Obstacle { why, span: function.span() });
        let mut summary = Self { height, obstacle, ..Self::default() };
        // The tables of a copy also have entries for removed ops, which are far cheaper than live ones.
        summary.cost = body.op_count() / 32;
        let mut depth = 0;
        for step in body.walk(Body::ROOT) {
            match step {
                Step::EnterRegion(region) if region != Body::ROOT => {
                    depth += 1;
                    summary.depth = summary.depth.max(depth);
                }
                Step::LeaveRegion(region) if region != Body::ROOT => depth -= 1,
                Step::Block(block) => {
                    let index = body.block_index(block);
                    let goes_back = |&edge| body.block_index(body.target(edge)) <= index;
                    summary.may_loop |= body.exits(block).iter().any(goes_back);
                    summary.has_phis |= index > 0 && !body.arguments(block).is_empty();
                    if body.is_address_taken(block) {
                        let why = "the address of one of its blocks is taken";
                        summary.obstacle.get_or_insert(Obstacle { why, span: body.block_span(block) });
                    }
                }
                Step::Op(op) => {
                    let op = module.view(id, op);
                    summary.count(op);
                    if let Some(why) = obstacle_in_op(module, symbols, id, op) {
                        summary.obstacle.get_or_insert(Obstacle { why, span: op.span() });
                    }
                }
                _ => {}
            }
        }
        Some(summary)
    }

    fn count(&mut self, op: OpRef) {
        self.cost += 1 + op.body.uses(op.op).count() / 4;
        self.size += usize::from(!op.is_llvm_constant() && !op.meaning().is_debug_record());
        match op.meaning() {
            Meaning::Alloca => {
                self.has_slots = true;
                self.frame_bytes = self.frame_bytes.saturating_add(slot_bytes(op).unwrap_or(0));
            }
            Meaning::While => self.may_loop = true,
            Meaning::Pad => self.exception_type = op.body.types_of(op.results()).next(),
            _ if op.def() == &llvm::RESUME => self.exception_type = Some(op.operand_type(0)),
            _ => {}
        }
    }
}

fn obstacle_in_header(module: &Module, function: OpRef) -> Option<&'static str> {
    let has = |name| module.has_attribute(function, name);
    if matches!(function.linkage(), Linkage::Weak | Linkage::LinkOnce | Linkage::ExternWeak) {
        Some("the linker may replace it with another definition")
    } else if has("noinline") && !has("optnone") {
        Some("it is marked noinline")
    } else if function.is_variadic() {
        Some("it is variadic")
    } else if SPECIAL_FUNCTIONS.iter().copied().any(has) || function.attr("ll.details").is_some() {
        Some("its header asks for a function of its own")
    } else {
        None
    }
}

fn obstacle_in_op(module: &Module, symbols: &Symbols, id: BodyId, op: OpRef) -> Option<&'static str> {
    let name = op.text("intrin").or(op.callee().map(|name| &op.context[name])).unwrap_or(op.name());
    let intrinsic = name.strip_prefix("llvm.").map(|rest| rest.trim_start_matches("intr."));
    if intrinsic.is_some_and(|name| FRAME_INTRINSICS.iter().any(|prefix| name.starts_with(prefix))) {
        return Some("it works on its own frame");
    }
    match op.meaning() {
        Meaning::Call | Meaning::Invoke => {
            let has = |attribute| call_has_attribute(module, symbols, id, op, attribute);
            if may_return_twice(module, symbols, id, op) {
                Some("it makes a call that may return twice")
            } else if has("noduplicate") {
                Some("it makes a call that is marked noduplicate")
            } else if op.is_guaranteed_tail_call() {
                Some("it makes a musttail call")
            } else {
                None
            }
        }
        Meaning::Alloca if !is_static_slot(op) && !is_scoped_slot(op) => Some(
            "it allocates a slot outside its entry block or of no fixed size, which only its return frees",
        ),
        Meaning::Return if op.body.parent(op.op).is_some() => Some("it returns from inside a region"),
        Meaning::Unknown => Some("it holds an unknown op, which may depend on the function around it"),
        Meaning::Pad | Meaning::OtherTerminator
            if op.def() != &llvm::LANDING_PAD && op.def() != &llvm::RESUME =>
        {
            Some("it has control flow of a kind that the inliner does not copy")
        }
        _ if op.def() == &llvm::INLINE_ASM => Some("it holds inline assembly, which may define labels"),
        _ if op.body.inner(op.op).is_some() => Some("it holds a definition of its own"),
        _ => None,
    }
}

/// Whether the op makes a slot of a fixed size, once for each run of its function.
pub(super) fn is_static_slot(op: OpRef) -> bool {
    op.meaning() == Meaning::Alloca
        && op.body.block_of(op.op) == op.body.entry(Body::ROOT)
        && !op.flag("inalloca")
        && op.allocation().is_some_and(|allocation| allocation.count.is_some())
        && op.operands().iter().all(|&size| op.body.constant_int(op.context, op.body.resolve(size)).is_some())
}

/// Whether an op around the slot frees it, wherever that op is copied to.
fn is_scoped_slot(slot: OpRef) -> bool {
    !slot.def().is_llvm()
        && ancestors(slot.body, slot.op).any(|op| slot.body.meaning(op).is_allocation_scope())
}

/// The ops around an op, from the inside out.
pub(super) fn ancestors(body: &Body, op: Op) -> impl Iterator<Item = Op> {
    std::iter::successors(body.parent(op), |&op| body.parent(op))
}

fn slot_bytes(slot: OpRef) -> Option<u64> {
    let allocation = slot.allocation()?;
    Some(slot.context.layout(allocation.element)?.size.saturating_mul(allocation.count?))
}

/// The type of the copy that a call makes for one of its arguments, and the alignment that the copy needs.
pub(super) fn by_value(call: OpRef, callee: OpRef, position: usize) -> Option<(Type, u64)> {
    let parameters = [call.parameter(position), callee.parameter(position)];
    let ty = parameters.iter().find_map(|parameter| parameter.by_value())?;
    let natural = call.context.layout(ty).map_or(1, |layout| layout.align);
    Some((ty, parameters.iter().filter_map(|parameter| parameter.alignment()).fold(natural, u64::max)))
}
