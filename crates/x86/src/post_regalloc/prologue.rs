//! The prologue, which makes the frame, and the epilogues, which take it down.
//!
//! Each step is followed by the `.cfi_*` directives that describe it, so an unwinder can start from any instruction.
//! The directives say where the *canonical frame address* is (the stack pointer's value before the call), and at what
//! distance from it each register is saved. An epilogue leaves those distances alone: a popped value stays in the red
//! zone.
//!
//! The *red zone* is the 128 bytes below the stack pointer, which no signal handler overwrites. To *probe* a
//! page is to touch it, so that a large frame cannot step over the guard page at the end of the stack.

use regalloc2::PReg;

use super::Frame;
use crate::machine::registers::{BASE_POINTER, R11, RBP, RSP};
use crate::machine::{Address, Arg, Block, BlockData, Cond, Function, Inst, Opcode, Origin, Size};

/// A frame of more pages than this is probed by a loop.
const MAX_UNROLLED_PROBES: i64 = 3;

pub fn add_prologue_and_epilogues(function: &mut Function, frame: &Frame) {
    if frame.is_empty() {
        return;
    }
    function.rewrite_blocks(|function, _, insts| {
        insts.iter_mut().for_each(|inst| copy_bare_pointer(function, frame, inst));
        if let Some(last) = insts.pop_if(|last| last.opcode.needs_epilogue()) {
            // The 8 bytes are the return address.
            let depth = (frame.reserved + frame.pushed() + 8).into();
            let mut writer = Writer { function, frame, origin: last.origin, insts: Vec::new(), depth };
            writer.epilogue();
            insts.extend(writer.insts.into_iter().chain([last]));
        }
    });
    let origin = function.blocks[Function::ENTRY].origin.into();
    let mut writer = Writer { function, frame, origin, insts: Vec::new(), depth: 8 };
    let first_block = writer.prologue();
    let insts = writer.insts;
    function.blocks[first_block].insts.splice(..0, insts);
}

/// Turns `lea 0(%rsp)` into a plain copy of the stack pointer.
fn copy_bare_pointer(function: &mut Function, frame: &Frame, inst: &mut Inst) {
    if inst.opcode == Opcode::Lea
        && let [_, source] = function.args_mut(*inst)
        && let Arg::Address(address) = *source
        && frame.resolve(address) == Address::at(RSP, 0)
    {
        inst.opcode = Opcode::Mov;
        *source = Arg::read(RSP, inst.size);
    }
}

/// Collects the instructions of the prologue, or of one epilogue.
struct Writer<'a> {
    function: &'a mut Function,
    frame: &'a Frame,
    origin: Origin,
    /// The instructions that are in no block yet.
    insts: Vec<Inst>,
    /// The distance from the stack pointer up to the canonical frame address, before any realignment.
    depth: i64,
}

impl Writer<'_> {
    /// Returns the block in which the body starts, and before which the remaining instructions belong.
    fn prologue(&mut self) -> Block {
        let frame = self.frame;
        for &register in &frame.saved {
            let is_frame_pointer = frame.has_pointer && register == RBP;
            self.add(Opcode::Push, &[Arg::whole(register)]);
            self.describe_stack_move(8);
            if is_frame_pointer {
                self.add(Opcode::CfiFrameOffset, &[Arg::Immediate(self.depth)]);
            }
            self.add(Opcode::CfiSaved, &[Arg::whole(register), Arg::Immediate(-self.depth)]);
            if is_frame_pointer {
                self.add(Opcode::Mov, &[Arg::whole(RBP), Arg::whole(RSP)]);
                self.define_frame_address(RBP, self.depth);
            }
        }
        let probe_interval = self.function.rules.probe_interval();
        if let Some(bytes) = self.function.rules.realignment {
            self.add(Opcode::And, &[Arg::whole(RSP), Arg::Immediate(-i64::from(bytes))]);
            if probe_interval.is_some() {
                self.probe();
            }
        }
        let mut first_block = Function::ENTRY;
        let mut rest = i64::from(frame.reserved);
        if let Some(interval) = probe_interval {
            first_block = self.probe_pages(rest / interval, interval);
            rest %= interval;
        }
        if rest > 0 {
            self.lower_stack(rest);
        }
        if self.function.has_base_pointer() {
            self.add(Opcode::Mov, &[Arg::whole(BASE_POINTER), Arg::whole(RSP)]);
        }
        first_block
    }

    fn epilogue(&mut self) {
        let frame = self.frame;
        // The stack pointer has moved by an unknown amount, so it is recovered from the frame pointer.
        if self.function.moves_stack || self.function.rules.realignment.is_some() {
            self.add(Opcode::Lea, &[Arg::whole(RSP), Arg::Address(Address::at(RBP, 8 - frame.pushed()))]);
        } else if frame.reserved > 0 {
            self.add(Opcode::Add, &[Arg::whole(RSP), Arg::Immediate(frame.reserved.into())]);
            self.describe_stack_move((-frame.reserved).into());
        }
        for &register in frame.saved.iter().rev() {
            self.add(Opcode::Pop, &[Arg::whole(register)]);
            self.describe_stack_move(-8);
        }
        if frame.has_pointer {
            self.define_frame_address(RSP, 8);
        }
    }

    /// Lowers the stack pointer a page at a time, and touches each page. Returns the block that comes next.
    fn probe_pages(&mut self, pages: i64, interval: i64) -> Block {
        if pages <= MAX_UNROLLED_PROBES {
            for _ in 0..pages {
                self.lower_stack(interval);
                self.probe();
            }
            return Function::ENTRY;
        }
        // While the loop moves the stack pointer, the frame is found from where the loop will end.
        self.add(Opcode::Lea, &[Arg::whole(R11), Arg::Address(Address::at(RSP, -(pages * interval) as i32))]);
        self.depth += pages * interval;
        if !self.frame.has_pointer {
            self.define_frame_address(R11, self.depth);
        }
        let blocks = &mut self.function.blocks;
        let body = std::mem::take(&mut blocks[Function::ENTRY]);
        let body = blocks.push(BlockData { is_cold: false, ..body });
        let each_page = blocks.push(BlockData::default());
        self.function.order.splice(1..1, [each_page, body]);
        self.end_block(Function::ENTRY, Opcode::Jump, &[each_page]);

        self.add(Opcode::Sub, &[Arg::whole(RSP), Arg::Immediate(interval)]);
        self.probe();
        self.add(Opcode::Cmp, &[Arg::whole(RSP), Arg::whole(R11)]);
        self.end_block(each_page, Opcode::Branch(Cond::NotEqual), &[each_page, body]);
        if !self.frame.has_pointer {
            self.define_frame_address(RSP, self.depth);
        }
        body
    }

    fn probe(&mut self) {
        self.add(Opcode::Or, &Arg::stack_probe());
    }

    fn lower_stack(&mut self, bytes: i64) {
        self.add(Opcode::Sub, &[Arg::whole(RSP), Arg::Immediate(bytes)]);
        self.describe_stack_move(bytes);
    }

    /// Tells the unwinder that the stack pointer has moved, unless it has a frame pointer to go by.
    fn describe_stack_move(&mut self, bytes: i64) {
        self.depth += bytes;
        if !self.frame.has_pointer {
            self.add(Opcode::CfiFrameOffset, &[Arg::Immediate(self.depth)]);
        }
    }

    fn define_frame_address(&mut self, register: PReg, offset: i64) {
        self.add(Opcode::CfiFrameAddress, &[Arg::whole(register), Arg::Immediate(offset)]);
    }

    /// Makes the pending instructions, and a terminator, the code of a block.
    fn end_block(&mut self, block: Block, terminator: Opcode, successors: &[Block]) {
        self.add(terminator, &[]);
        let data = &mut self.function.blocks[block];
        data.insts = std::mem::take(&mut self.insts);
        data.successors = successors.into();
        data.origin = self.origin.span;
    }

    fn add(&mut self, opcode: Opcode, args: &[Arg]) {
        self.insts.push(self.function.inst(opcode, Size::Quad, args, self.origin));
    }
}
