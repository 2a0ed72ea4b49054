//! Instruction selection: one visit of each op, in reverse postorder, so that definitions come before their uses.
//!
//! The [`Selector`] knows the source IR, and the [`Builder`] knows x86-64. A value of the source becomes a list of
//! [`Part`]s, each of which fits one register, and [`value_repr`] says which parts each type has. The selector looks
//! up the parts of an op's operands, calls the builder, and records the parts of the results.

mod aggregate;
mod allocas;
mod arithmetic;
mod atomics;
mod bit_string;
mod c_interface;
mod call;
mod callee;
mod carriers;
mod constant;
mod control;
mod exceptions;
mod floats;
mod frames;
mod inline_asm;
mod intrinsics;
mod jump_threading;
mod large_aggregates;
mod memory;
mod memref;
mod protector;
mod refusal;
mod unranked;
mod value_repr;
mod values;
mod views;
mod wide_merges;

use std::cell::Cell;

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{Cfg, Uses};
use phiground_ir::dialects::llvm;
use phiground_ir::table::{Effects, Marker};
use phiground_ir::{Block, Body, Context, Meaning, OpRef, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use refusal::Unsupported;
pub use refusal::{refusal, unsupported};
pub use value_repr::ValueReprs;

use crate::attributes::{self, Requests};
use crate::build::{Builder, Part};
use crate::machine::{self, Function, ProtectorLayer};
use crate::schedule::NotCompiled;
use crate::{CompilationUnit, Definition};

/// The result of selecting something, or the reason why it cannot be compiled.
type Selected<T = ()> = Result<T, Unsupported>;

/// A value's parts are far smaller than an operand's share of the allocator, so a function may have more of them.
const PARTS_PER_OPERAND: usize = 4;

/// Selects the instructions of one function. Gives up as soon as the code has more than `max_operands` operands.
pub fn select(
    unit: &CompilationUnit,
    definition: Definition,
    max_operands: usize,
) -> Result<Function, NotCompiled> {
    let requests = unit.attributes.of_symbol(definition.wraps.unwrap_or(definition.symbol));
    attributes::symbols::check_definition(definition.op, requests)
        .and_then(|()| attributes::calls::check_signature(definition.op))
        .map_err(|what| unsupported(definition.op, &what))?;
    let body = &unit.module.bodies[definition.body];
    let cfg = Cfg::new(body, Body::ROOT);
    let order = cfg.reverse_postorder();
    let mut selector = Selector {
        unit,
        definition,
        requests,
        context: &unit.module.context,
        body,
        build: Builder::new(
            &unit.symbols,
            requests.code,
            definition.op.span(),
            body.op_count().min(max_operands),
        ),
        value_map: values::ValueMap::new(body.value_count().min(max_operands)),
        blocks: SecondaryMap::new(),
        fresh_allocas: allocas::fresh(body, &cfg, &order),
        protected_allocas: protector::layers(&unit.module.context, body, requests),
        threadable: jump_threading::threadable_blocks(body),
        is_threading: false,
        previous: None,
        cfg,
        struct_return: None,
        uses: None,
        landing_pads: FxHashMap::default(),
        wide_merges: wide_merges::WideMerges::default(),
        max_operands,
        pieces_of_op: Cell::new(0),
    };
    let entered = match definition.wraps {
        Some(wrapped) => selector.c_interface(wrapped),
        None => selector.enter().and_then(|()| selector.find_wide_merges()),
    };
    selector.check_size()?;
    entered.map_err(|unsupported| unsupported.at(definition.op, definition.op))?;
    if definition.wraps.is_none() {
        for position in order {
            selector.block(body.blocks(Body::ROOT)[position as usize])?;
        }
    }
    Ok(selector.build.finish().map_err(|failure| refusal::of_failure(definition.op, failure))?)
}

/// The state of instruction selection for one function. Each submodule adds the methods for one family of
/// ops.
struct Selector<'a> {
    unit: &'a CompilationUnit<'a>,
    definition: Definition<'a>,
    /// What the function's own attributes ask for.
    requests: &'a Requests,
    context: &'a Context,
    body: &'a Body,
    cfg: Cfg,
    build: Builder<'a>,
    value_map: values::ValueMap,
    /// Where the code of each block starts, once an edge has led there.
    blocks: SecondaryMap<Block, Option<machine::Block>>,
    /// The allocas that must give other memory each time that they run.
    fresh_allocas: FxHashSet<Value>,
    /// In a function with a stack protector, the allocas that belong near its guard.
    protected_allocas: Option<FxHashMap<Value, ProtectorLayer>>,
    /// The blocks that [`jump_threading`] lets an edge skip.
    threadable: FxHashSet<Block>,
    /// True while the branch of a threadable block is being copied onto an edge.
    is_threading: bool,
    /// The block that was selected last.
    previous: Option<Block>,
    /// The `sret` argument, which the function also returns.
    struct_return: Option<Part>,
    /// The users of each value, once an op has asked for them. Most functions never need the table.
    uses: Option<Uses>,
    /// The action of each landing pad that an `invoke` has led to so far.
    landing_pads: FxHashMap<Block, machine::Action>,
    wide_merges: wide_merges::WideMerges,
    max_operands: usize,
    /// The pieces of the types that the current op has asked about. One op can have millions, so
    /// [`Self::repr`] stops it before it has made code for them.
    pieces_of_op: Cell<usize>,
}

impl<'a> Selector<'a> {
    /// Fails if the code has outgrown its limit. The check comes before an op's own error is looked at, since the
    /// size may be the cause of that error.
    #[inline]
    fn check_size(&self) -> Result<(), NotCompiled> {
        let parts = self.value_map.part_count().max(self.pieces_of_op.take());
        if self.build.function.args.len() > self.max_operands || parts > PARTS_PER_OPERAND * self.max_operands
        {
            return Err(NotCompiled::TooLarge);
        }
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result<(), NotCompiled> {
        let started = self.start_block(block);
        self.check_size()?;
        started.map_err(|unsupported| unsupported.at(self.definition.op, self.definition.op))?;
        for op in self.body.ops(block) {
            let op = self.body.view(self.context, op);
            // In the source map, an op without text of its own, such as an implied terminator, goes with the op before.
            if !op.span().is_empty() {
                self.build.origin = op.span();
            }
            let selected = match self.body.next(op.op) {
                Some(_) => self.op(op),
                None => self.prepare_wide_merges(block).and_then(|()| self.op(op)),
            };
            self.check_size()?;
            match selected {
                Ok(()) => self.name_constants(op),
                Err(unsupported @ Unsupported::Reason(_)) => {
                    return Err(unsupported.at(op, self.definition.op).into());
                }
                // A constant that we cannot hold is the fault of the op that uses it, if any does.
                Err(_)
                    if op.operands().is_empty()
                        && op.results().len() == 1
                        && op.effects() == Effects::None => {}
                Err(unsupported) => return Err(unsupported.at(op, self.definition.op).into()),
            }
        }
        Ok(())
    }

    /// Selects one op by its meaning, which ops of different dialects share.
    fn op(&mut self, op: OpRef<'a>) -> Selected {
        use Meaning::*;
        match op.meaning() {
            Constant | Zero | Poison | Undef => self.constant(op),
            AddressOf => self.address_of(op),
            Identity => self.identity(op),
            IndexWidth => self.define_part(op, Part::Int(64)),
            IsConstant => self.define_part(op, Part::ZERO),

            Int(_)
            | Wide(_)
            | Unary(_)
            | Overflowing(_)
            | Saturating(_)
            | FunnelLeft
            | FunnelRight
            | ThreeWay { .. }
            | IntPower
            | CompareInts => self.integer(op),
            Float(_) | Math(_) | MulAdd | IsFloatClass | IsFloat(_) | InverseSqrt | SinCos | Clamp
            | CompareFloats => self.floating(op),
            Cast(cast) => self.cast(op, cast),
            Select => self.select(op),
            ExtractValue => self.extract_value(op),
            InsertValue => self.insert_value(op),
            Split => self.split(op),
            Join => self.join(op),
            ExtractElement | InsertElement | Shuffle => Err(Unsupported::Type(op.operand_type(0))),

            Alloca => self.alloca(op),
            Alloc => self.alloc(op),
            Realloc => self.realloc(op),
            Dealloc => self.dealloc(op),
            Load if op.is_atomic() => self.atomic_load(op),
            Store if op.is_atomic() => self.atomic_store(op),
            AtomicUpdate => self.atomic_update(op),
            CompareExchange => self.compare_exchange(op),
            Fence => self.fence(op),
            Load => self.load(op),
            Store => self.store(op),
            ElementAddress => self.element_address(op),
            MemSet | MemCopy | MemMove => self.bulk(op),
            StackSave | StackRestore => self.stack_pointer(op),
            Dim => self.dim(op),
            MemRefCast => self.memref_cast(op),
            View(_) => self.view(op),
            Reshape => self.reshape(op),
            Metadata => self.metadata(op),
            BaseAddress => self.memref_base(op.operands()[0]).and_then(|base| self.define_part(op, base)),
            Rank => self.define_part(op, self.rank(op.operands()[0])?),
            MemRefCopy => self.memref_copy(op),
            Marker(self::Marker::InvariantStart) => self.define_part(op, Part::ZERO),
            Marker(_) | Debug(_) => Ok(()),
            Hint => self.hint(op),

            Call => self.call(op),
            Return => self.leave(op),
            VaStart | VaArg | VaCopy => self.variadic(op),
            Branch => self.branch(op),
            CondBranch => self.conditional_branch(op),
            Switch => self.switch(op),
            OtherTerminator if let Some(cases) = op.goto_cases() => self.computed_goto(op, &cases),
            Other(_) if let Some(number) = op.block_number() => {
                self.define_part(op, Part::Int(number as i64))
            }
            Other(_) if op.def() == &llvm::BLOCK_TAG => Ok(()),
            Assert => self.assert(op),
            Unreachable | Trap => self.trap(op),
            Invoke => self.call(op).and_then(|()| self.leave_invoke(op)),
            Pad => self.landing_pad(op),
            OtherTerminator if op.def() == &llvm::RESUME => self.resume(op),
            Other(_) if op.def() == &llvm::TYPE_ID => self.type_id_for(op),
            If | For | While | IndexSwitch | Execute | AllocaScope => Err(Unsupported::Reason(format!(
                "the regions of '{}' must be lowered to blocks first",
                op.shown_name()
            ))),
            Other(_) => self.uninterpreted(op),
            _ => Err(Unsupported::Op),
        }
    }
}
