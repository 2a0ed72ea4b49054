//! Both ends of a call, by the System V psABI for x86-64.
//!
//! Arguments and results come already split into [`Part`]s, which each fit one register, and a [`Piece`] is
//! the type of a part. Results that do not fit the result registers come back in *result cells*: memory of
//! the caller's, whose address is a hidden first argument. A variadic function copies its argument registers
//! to the *register save area* in its frame, where `va_arg` finds them.

use phiground_ir::table::Sign::Unsigned;
use phiground_ir::table::{IntOp, IntPredicate};
use smallvec::SmallVec;

use super::convention::{ArgumentAllocator, Location, Passing, result_bytes, result_cells, result_registers};
use super::{Builder, Int, Part, Parts, Piece, ResultPlaces, Scalar};
use crate::machine::registers::{FLOAT_ARGUMENTS, INT_ARGUMENTS, R10, RAX};
use crate::machine::{Address, Arg, Base, Opcode, Reg, Size};
use crate::symbols::{Reach, Symbol};

#[derive(Clone, Copy)]
pub struct Argument {
    pub part: Part,
    pub passing: Passing,
}

#[derive(Clone, Copy)]
pub struct Callee {
    pub address: Part,
    pub is_variadic: bool,
    /// Whether the function may return twice, as `setjmp` does.
    pub returns_twice: bool,
    /// Whether the call goes through the global offset table, and not through a stub that binds it lazily.
    pub binds_eagerly: bool,
    /// Whether an exception from the call lands in this function. See [`Builder::take_landing`].
    pub has_landing_pad: bool,
}

/// What the function must remember of its own arguments, for `va_start` and for returning.
#[derive(Default)]
pub(super) struct Entry {
    /// The address at which the caller wants the results, if they come back in memory.
    pub result_cells: Option<Part>,
    /// The bytes that the named arguments take on the stack.
    pub stack_bytes: u64,
    /// Where the registers of a variadic function are saved, and what its named arguments took.
    variadic: Option<(Part, ArgumentAllocator)>,
}

const WORD: Piece = Piece::new(Scalar::WORD, 0);
/// In the register save area, the vector registers follow the general ones.
const SAVED_FLOATS: u64 = 8 * INT_ARGUMENTS.len() as u64;
const SAVE_AREA_BYTES: u64 = SAVED_FLOATS + 16 * FLOAT_ARGUMENTS.len() as u64;
/// The fields of a `va_list`: `gp_offset`, `fp_offset`, `overflow_arg_area` and `reg_save_area`. The first
/// two are the offsets in the save area of the next integer and the next float, and the third points to the
/// next argument on the stack.
const VA_LIST: [Piece; 4] = [
    Piece::new(Scalar::Int(32), 0),
    Piece::new(Scalar::Int(32), 4),
    Piece::new(Scalar::WORD, 8),
    Piece::new(Scalar::WORD, 16),
];

impl Callee {
    /// An ordinary function at this address.
    pub fn at(address: Part) -> Self {
        Self {
            address,
            is_variadic: false,
            returns_twice: false,
            binds_eagerly: false,
            has_landing_pad: false,
        }
    }
}

impl Argument {
    pub fn new(part: Part, scalar: Scalar) -> Self {
        Self { part, passing: Passing::Piece(Piece::new(scalar, 0)) }
    }

    pub fn word(part: Part) -> Self {
        Self::new(part, Scalar::WORD)
    }

    pub fn of_int(value: Int) -> impl Iterator<Item = Self> {
        let pieces = Piece::of_int(value.width).into_iter().map(Passing::Piece);
        value.parts().into_iter().zip(pieces).map(|(part, passing)| Self { part, passing })
    }
}

/// The caller's end.
impl Builder<'_> {
    /// Emits a call, and returns one part for each piece of `results`.
    pub fn call(&mut self, callee: Callee, arguments: &[Argument], results: &[Piece]) -> Parts {
        let Some(registers) = result_registers(results) else {
            let cells = result_cells(results);
            let size = cells.last().map_or(0, |&last| last.offset + result_bytes(last));
            // Code from LLVM stores vectors and wide integers with instructions that need this alignment.
            let is_plain = results.iter().all(|piece| piece.result_places == ResultPlaces::AbiRegisters);
            let memory = self.slot(size, if is_plain { 8 } else { 16 });
            self.call(callee, &[&[Argument::word(memory)], arguments].concat(), &[]);
            let fetch = |&cell: &Piece| match cell.result_places {
                ResultPlaces::MemoryForBox { .. } => self.offset(memory, cell.offset as i64),
                _ => self.load(memory, cell),
            };
            return cells.iter().map(fetch).collect();
        };
        let mut taken = ArgumentAllocator::default();
        let locations: SmallVec<[_; 8]> =
            arguments.iter().map(|argument| taken.place(argument.passing)).collect();
        // The stack comes first, since a copy to it may be a call itself.
        for (argument, &location) in arguments.iter().zip(&locations) {
            if let Location::Stack(offset) = location {
                self.pass_on_stack(*argument, Part::Address(Base::Outgoing, offset as i32));
            }
        }
        let mut args: SmallVec<[Arg; 8]> = SmallVec::new();
        args.push(match callee.address {
            Part::Address(Base::Symbol(symbol), 0) => self.direct_callee(symbol, callee),
            // The code that saves the spill slots before such a call overwrites `r11`.
            address if callee.returns_twice => {
                Arg::read(Reg::fixed(self.reg(address, Size::Quad), R10), Size::Quad)
            }
            address => self.reg_or_memory(address, Size::Quad),
        });
        self.pass_in_registers(arguments, &locations, &mut args);
        // The psABI tells a variadic function in `al` how many vector registers hold arguments.
        if callee.is_variadic {
            args.push(self.implied(Part::Int(taken.floats as i64), RAX, Size::Long));
        }
        let mut parts = Parts::new();
        for at in registers {
            let result = self.new_reg(at.class());
            args.push(Arg::implied_write(result, at));
            parts.push(result.into());
        }
        if callee.has_landing_pad {
            self.emit_invoke(&args);
        } else {
            self.emit(if callee.returns_twice { Opcode::CallTwice } else { Opcode::Call }, Size::Quad, &args);
        }
        self.clear_cse_cache();
        self.pop_x87_results(results, &mut parts);
        // All calls share one area for their stack arguments, which is as large as the largest call needs.
        let outgoing = u64::from(self.function.outgoing.unwrap_or(0));
        self.count_in_frame(taken.stack.saturating_sub(outgoing));
        self.function.outgoing = Some(outgoing.max(taken.stack) as u32);
        parts
    }

    /// The address of a thread-local variable in the general-dynamic model.
    pub fn look_up_thread_local(&mut self, variable: Symbol) -> Part {
        let address = self.new_int(Size::Quad);
        self.emit(
            Opcode::CallForThreadLocal,
            Size::Quad,
            &[Arg::Callee(variable), Arg::implied_write(address, RAX)],
        );
        self.clear_cse_cache();
        self.function.outgoing.get_or_insert(0);
        address.into()
    }

    /// The operand of a call of `symbol`: its name, or its entry in the global offset table.
    pub(super) fn direct_callee(&self, symbol: Symbol, callee: Callee) -> Arg {
        if callee.binds_eagerly && self.symbols[symbol].reach == Reach::ThroughGot {
            Arg::Memory(Address::new(Base::Got(symbol), 0), Size::Quad)
        } else {
            Arg::Callee(symbol)
        }
    }

    /// Adds to the `args` of a call each argument whose location is a register.
    pub(super) fn pass_in_registers(
        &mut self,
        arguments: &[Argument],
        locations: &[Location],
        args: &mut SmallVec<[Arg; 8]>,
    ) {
        for (argument, &location) in arguments.iter().zip(locations) {
            if let (Location::Reg(at), Passing::Piece(piece)) = (location, argument.passing) {
                args.push(self.implied(argument.part, at, piece.scalar.size()));
            }
        }
    }

    /// Passes on, from the save area, the registers that the named arguments have not `taken`. Returns false if
    /// this function is not variadic, and so has nothing to pass on.
    pub(super) fn forward_variadic_registers(
        &mut self,
        taken: ArgumentAllocator,
        args: &mut SmallVec<[Arg; 8]>,
    ) -> bool {
        let Some((save_area, _)) = self.entry.variadic else { return false };
        let ints = (0..).step_by(8).zip(INT_ARGUMENTS).skip(taken.ints);
        let floats = (SAVED_FLOATS..).step_by(16).zip(FLOAT_ARGUMENTS).skip(taken.floats);
        let float_count = if self.function.rules.avoids_vector_registers { 0 } else { FLOAT_ARGUMENTS.len() };
        for (offset, register) in ints.chain(floats.take(float_count)) {
            let scalar = if offset < SAVED_FLOATS { Scalar::WORD } else { Scalar::Float(Size::Octa) };
            let saved = self.load(save_area, Piece::new(scalar, offset));
            args.push(self.implied(saved, register, scalar.size()));
        }
        true
    }

    /// Writes an argument to `target`, its place on the stack.
    pub(super) fn pass_on_stack(&mut self, Argument { part, passing }: Argument, target: Part) {
        match passing {
            Passing::Copy { size, align } => {
                self.outgoing_align = self.outgoing_align.max(align);
                self.copy(target, part, Part::Int(size as i64));
            }
            Passing::Piece(Piece { scalar: Scalar::Int(width), .. }) => {
                self.store(target, Piece::new(Scalar::Int(Size::computing(width).bits()), 0), part);
            }
            Passing::Piece(piece) => self.store(target, Piece::new(piece.scalar, 0), part),
        }
    }
}

/// The callee's end.
impl Builder<'_> {
    /// Starts the function. Returns one part for each parameter.
    pub fn enter(&mut self, parameters: &[Passing], results: &[Piece], is_variadic: bool) -> Vec<Part> {
        let save_area = is_variadic.then(|| self.save_argument_registers());
        let hidden = result_registers(results).is_none().then_some(Passing::Piece(WORD));
        let mut taken = ArgumentAllocator::default();
        let mut arrivals = vec![];
        let mut parts = vec![];
        let mut loads = vec![];
        for &passing in hidden.iter().chain(parameters) {
            let part = match taken.place(passing) {
                Location::Reg(at) => {
                    let reg = self.new_reg(at.class());
                    arrivals.push(Arg::implied_write(reg, at));
                    reg.into()
                }
                Location::Stack(offset) => {
                    if let Passing::Piece(piece) = passing {
                        loads.push((parts.len(), Piece::new(piece.scalar, 0)));
                    }
                    Part::Address(Base::Incoming, offset as i32)
                }
            };
            parts.push(part);
        }
        self.emit(Opcode::Arguments, Size::Quad, &arrivals);
        // The loads come after `Arguments`, so that they overwrite no register in which an argument arrives.
        for (position, piece) in loads {
            parts[position] = self.load(parts[position], piece);
        }
        self.count_in_frame(taken.stack);
        let result_cells = hidden.map(|_| parts.remove(0));
        self.entry =
            Entry { result_cells, stack_bytes: taken.stack, variadic: save_area.map(|area| (area, taken)) };
        parts
    }

    /// Returns from the function.
    pub fn leave(&mut self, pieces: &[Piece], parts: &[Part]) {
        self.check_guard();
        let mut args: SmallVec<[Arg; 4]> = SmallVec::new();
        if let Some(cells) = self.entry.result_cells {
            for (cell, &part) in result_cells(pieces).into_iter().zip(parts) {
                if let ResultPlaces::MemoryForBox { bytes } = cell.result_places {
                    let target = self.offset(cells, cell.offset as i64);
                    self.copy(target, part, Part::Int(bytes.into()));
                } else {
                    self.store(cells, cell, part);
                }
            }
            args.push(self.implied(cells, RAX, Size::Quad));
        }
        if let Some(registers) = result_registers(pieces) {
            self.push_x87_results(pieces, parts);
            let others = pieces.iter().zip(parts).filter(|(piece, _)| !piece.is_x87);
            for ((piece, &part), at) in others.zip(registers) {
                args.push(self.implied(part, at, piece.scalar.size()));
            }
        }
        self.emit(Opcode::Return, Size::Quad, &args);
    }

    /// Fills in a `va_list`, unless the function is not variadic.
    pub fn start_variadic(&mut self, list: Part) -> Option<()> {
        let (save_area, taken) = self.entry.variadic?;
        let fields = [
            Part::Int(8 * taken.ints as i64),
            Part::Int(SAVED_FLOATS as i64 + 16 * taken.floats as i64),
            Part::Address(Base::Incoming, taken.stack as i32),
            save_area,
        ];
        self.store_all(list, &VA_LIST, &fields);
        Some(())
    }

    pub fn copy_variadic(&mut self, target: Part, source: Part) {
        let fields = self.load_all(source, &VA_LIST);
        self.store_all(target, &VA_LIST, &fields);
    }

    /// Takes the next argument from a `va_list`: from the save area while that lasts, then from the stack.
    pub fn next_variadic(&mut self, list: Part, scalar: Scalar) -> Part {
        let (field, step, end) = match scalar {
            Scalar::Int(_) => (VA_LIST[0], 8, SAVED_FLOATS),
            Scalar::Float(_) => (VA_LIST[1], 16, SAVE_AREA_BYTES),
        };
        let [used, on_stack, save_area] = [field, VA_LIST[2], VA_LIST[3]].map(|piece| self.load(list, piece));
        let used = self.resize(Int::narrow(used, 32), 64, Unsigned);
        let is_saved = self.compare(IntPredicate::Ult, used, used.like(end.into()));
        let saved = self.index(save_area, used.low, 1);
        let address = self.select(is_saved, saved, on_stack, Scalar::WORD);
        let more_used = self.offset(used.low, step);
        let next_on_stack = self.offset(on_stack, 8);
        let used = self.select(is_saved, more_used, used.low, Scalar::WORD);
        let on_stack = self.select(is_saved, on_stack, next_on_stack, Scalar::WORD);
        self.store_all(list, &[field, VA_LIST[2]], &[used, on_stack]);
        self.load(address, Piece::new(scalar, 0))
    }

    /// Takes the next argument from a `va_list`, if that is a `long double`, which always lies on the stack.
    pub fn next_variadic_long_double(&mut self, list: Part, pieces: &[Piece]) -> Parts {
        let on_stack = self.load(list, VA_LIST[2]);
        let beyond = self.offset(on_stack, 15);
        let address = self.word_op(IntOp::And, beyond, Part::Int(-16));
        let next = self.offset(address, 16);
        self.store(list, VA_LIST[2], next);
        self.load_all(address, pieces)
    }

    /// Fills the register save area. No virtual register is live yet, so the code can name physical ones.
    fn save_argument_registers(&mut self) -> Part {
        let area = self.slot(SAVE_AREA_BYTES, 16);
        let ints = INT_ARGUMENTS.map(|register| (Opcode::Mov, Size::Quad, register));
        let floats = FLOAT_ARGUMENTS.map(|register| (Opcode::MovAligned, Size::Octa, register));
        // As in LLVM, a function that avoids the vector registers can be passed no variable floats.
        let floats = if self.function.rules.avoids_vector_registers { &[] } else { &floats[..] };
        let mut offset = 0;
        for &(opcode, size, register) in ints.iter().chain(floats) {
            let target = self.memory(area, offset, size);
            self.emit(opcode, size, &[target, Arg::read(register, size)]);
            offset += u64::from(size.bytes());
        }
        area
    }
}
