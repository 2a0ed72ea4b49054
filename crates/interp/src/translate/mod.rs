//! Translates a function's IR into the machine's code, in one walk. An op that cannot be run becomes an
//! instruction that stops with an error, so a run that never reaches the op is not affected.
//!
//! The machine's code is described in [`crate::code`]. A *register* is a 64-bit word of a function's frame,
//! and a *slot* is the run of registers that holds one value. A *label* is a number that stands for a
//! position in the code until all positions are known. *Fuel* bounds the length of a run, and each op costs
//! one unit.

mod atomics;
mod control;
mod edges;
mod memory;
mod memrefs;
mod registers;
mod structured;
mod values;
mod views;

use cranelift_entity::SecondaryMap;
use phiground_ir::dialects::llvm;
use phiground_ir::{Body, BodyId, Context, Meaning, Op, OpRef, Span, Step, Value, Walk};
use rustc_hash::FxHashMap;

use crate::code::{Action, FrameSlot, Function, Instruction, Register, SlowAction};
use crate::program::Program;
use crate::stop::{Cause, Result, Stop};
use crate::word::Word;

/// Translates the function that has the body `id`.
pub fn translate(program: &Program, id: BodyId) -> Result<Function> {
    let context = &program.module.context;
    let body = &program.module.bodies[id];
    let mut translator = Translator {
        program,
        context,
        id,
        body,
        function: Function::default(),
        slots: SecondaryMap::new(),
        shared_constants: FxHashMap::default(),
        spares: FxHashMap::default(),
        labels: vec![0; body.block_count()],
        open: Vec::new(),
        span: Span::default(),
        costs_fuel: false,
    };
    translator.parameters()?;
    let mut walk = Walk::new(Body::ROOT);
    while let Some(step) = walk.next(body) {
        if let Err(stop) = translator.step(step) {
            translator.emit(SlowAction::Stop(stop));
            walk.skip_regions();
        }
    }
    let Translator { mut function, labels, .. } = translator;
    // Every label has its position now, so the edges can name instructions.
    function.edges.iter_mut().for_each(|edge| edge.target = labels[edge.target as usize]);
    Ok(function)
}

/// The state of the translation of one function. Each submodule adds the methods for one family of ops.
struct Translator<'a> {
    program: &'a Program<'a>,
    context: &'a Context,
    id: BodyId,
    body: &'a Body,
    function: Function,
    /// The registers of each value that has been met so far.
    slots: SecondaryMap<Value, Option<FrameSlot>>,
    /// The register of each constant of one word, so that equal constants share it.
    shared_constants: FxHashMap<Word, Register>,
    /// For each register that a parallel copy both reads and writes, the temporary that saves it.
    spares: FxHashMap<Register, FrameSlot>,
    /// The instruction at each label. Blocks have the first labels, by their ids.
    labels: Vec<u32>,
    /// The ops with regions that the walk is inside.
    open: Vec<structured::OpenOp>,
    span: Span,
    /// True until the current op has emitted the instruction that pays for it.
    costs_fuel: bool,
}

impl<'a> Translator<'a> {
    fn step(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Block(block) => self.enter_block(block),
            Step::LeaveOp(op) => self.leave(op),
            Step::Op(op)
                if self.body.meaning(op).is_constant() || self.body.meaning(op).is_debug_record() =>
            {
                Ok(())
            }
            Step::Op(op) => {
                self.span = self.body.span(op);
                self.costs_fuel = true;
                self.op(self.view(op))?;
                // An op that needs no instruction must still be paid for.
                if self.costs_fuel {
                    self.emit(Action::Nothing);
                }
                Ok(())
            }
            Step::EnterRegion(_) | Step::LeaveRegion(_) => Ok(()),
        }
    }

    fn op(&mut self, op: OpRef) -> Result<()> {
        use Meaning::*;
        match op.meaning() {
            Int(_) | Wide(_) | Unary(_) | Overflowing(_) | Saturating(_) | IntPower => self.compute(op),
            FunnelLeft | FunnelRight | ThreeWay { .. } | CompareInts | CompareFloats => self.compute(op),
            Float(_) | Math(_) | MulAdd | InverseSqrt | SinCos | Clamp => self.compute(op),
            IsFloatClass | IsFloat(_) => self.compute(op),
            Cast(_) | Select | Identity | IsConstant | IndexWidth => self.convert(op),
            ExtractValue | InsertValue | ExtractElement | InsertElement | Shuffle => self.member(op),
            Split | Join => self.regroup(op),
            Alloca | Alloc | Load | Store | ElementAddress | MemSet | MemCopy | MemMove => self.memory(op),
            Marker(_) | StackSave | StackRestore | VaStart | VaArg | VaCopy => self.memory(op),
            AtomicUpdate => self.atomic_update(op),
            CompareExchange => self.compare_exchange(op),
            Fence => Ok(()),
            Dealloc | Realloc | Dim | MemRefCast | MemRefCopy => self.memref(op),
            View(_) | Reshape | Metadata | BaseAddress | Rank => self.view_op(op),
            Call | Invoke | Return | Branch | CondBranch | Switch | Assert => self.control(op),
            Other(_) if let Some(number) = op.block_number() => self.block_address(op, number),
            Other(_) if op.def() == &llvm::BLOCK_TAG => Ok(()),
            OtherTerminator if let Some(cases) = op.goto_cases() => self.computed_goto(op, &cases),
            Yield | Condition => self.control(op),
            If | For | While | IndexSwitch | Execute | AllocaScope => self.enter(op),
            Parallel | Forall | Reduce | InParallel => self.enter(op),
            Trap => Err(Stop::new(Cause::Aborted, "the program traps")),
            Unreachable => Err(Stop::undefined("the run reaches `unreachable`")),
            Hint | Debug(_) | Constant | Zero | Poison | Undef | AddressOf => Ok(()),
            Unknown | Other(_) | Module | Function | Global | SymbolAlias | Pad | OtherTerminator => {
                Err(refuse(op))
            }
        }
    }

    fn emit(&mut self, action: impl Into<Action>) {
        self.function
            .code
            .push(Instruction { costs_fuel: std::mem::take(&mut self.costs_fuel), action: action.into() });
        self.function.spans.push(self.span);
    }

    fn view(&self, op: Op) -> OpRef<'a> {
        self.body.view(self.context, op)
    }
}

/// The error for an op that the interpreter cannot run.
fn refuse(op: OpRef) -> Stop {
    Stop::unsupported(format_args!("'{}'", op.shown_name()))
}
