//! The dispatch loop, which runs the instructions of one frame up to a call or a return.
//!
//! `frame` is the running function's registers. Each is a [`Word`], whose `undefined` mask marks the bits
//! that are uninitialised or poison. Each op costs one unit of *fuel*, and the run stops when none is left.
//! Common arithmetic takes the [`fast_path`], and falls back on the general computation for anything unusual.

use phiground_ir::Span;

use super::{PoisonSource, State, slow_path};
use crate::code::{Action, FastOperands, FrameSlot, Function, Move, Register, Switch};
use crate::compute::{Lane, fast_path};
use crate::stop::{Cause, Result, Stop};
use crate::word::Word;

/// A debug build checks the fast path at one op in this many, since checking all would slow the tests down.
/// The period is prime so that it seldom falls into step with a loop.
const CROSS_CHECK_PERIOD: u64 = 17;

/// Runs from the instruction at `next` up to a call or a return, and gives that action to the caller.
pub fn run<'f>(
    function: &'f Function,
    next: &mut usize,
    frame: &mut [Word],
    state: &mut State,
) -> Result<&'f Action> {
    // The position and the fuel are copied to locals, so that they stay in the host's registers.
    let mut position = *next;
    let mut fuel = state.fuel;
    let reached = execute(function, &mut position, &mut fuel, frame, state);
    *next = position;
    state.fuel = fuel;
    reached
}

#[inline(always)]
fn execute<'f>(
    function: &'f Function,
    next: &mut usize,
    fuel: &mut u64,
    frame: &mut [Word],
    state: &mut State,
) -> Result<&'f Action> {
    loop {
        let instruction = &function.code[*next];
        *next += 1;
        *fuel = fuel.checked_sub(instruction.costs_fuel.into()).ok_or_else(out_of_fuel)?;
        let at = |register: Register| frame[register as usize];
        match instruction.action {
            Action::Nothing => {}
            Action::Move(step) => perform_move(step, frame),
            Action::Fast(opcode, ref fast) => {
                let [a, b] = [at(fast.operands[0]), at(fast.operands[1])];
                if a.undefined | b.undefined == 0
                    && let Some(bits) = fast_path::apply(opcode, fast, a.bits, b.bits)
                {
                    finish_fast(function, fast, Word::new(bits), *fuel, frame);
                } else if let Some(word) = fast_path::apply_to_partial(opcode, fast, a, b) {
                    finish_fast(function, fast, word, *fuel, frame);
                } else {
                    compute(function, fast.computation, *next, frame, state)?;
                }
            }
            Action::Compute(index) => compute(function, index, *next, frame, state)?,
            Action::Select { to, condition, choices } => select(to, at(condition), choices, frame),
            Action::Offset { to, base, index, scale, width, in_bounds } => {
                let base = at(base);
                let index = at(index);
                let unused = 64 - width;
                let distance =
                    (((index.bits << unused) as i64 >> unused) as u64).wrapping_mul(at(scale).bits);
                frame[to as usize] = match base.undefined | index.undefined {
                    0 if in_bounds => Word::new(state.memory.add_in_bounds(base.bits, distance)),
                    0 => Word::new(base.bits.wrapping_add(distance)),
                    _ if base.is_poison() || index.is_poison() => Word::POISON,
                    _ => Word::UNINITIALISED,
                };
            }
            Action::Element { to, base, index, size, element_size } => {
                let base = at(base).defined("the memref")?;
                let index = at(index).defined("the index")?;
                let stride = at(size + 1);
                let size = at(size).defined("the memref")?;
                let stride = stride.defined("the memref")?;
                if index >= size {
                    return Err(out_of_bounds(index, size));
                }
                let distance = index.wrapping_mul(stride).wrapping_mul(element_size.into());
                frame[to as usize] = Word::new(state.memory.add_in_bounds(base, distance));
            }
            Action::Load { to, address, width } => {
                let address = at(address).defined("the address")?;
                match state.memory.load(address, width) {
                    Ok(word) if !word.is_poison() => frame[to as usize] = word,
                    loaded => {
                        let span = function.spans[*next - 1];
                        frame[to as usize] = load_poison(loaded, address, width, span, state)?;
                    }
                }
                state.loads += 1;
            }
            Action::Store { from, address, width } => {
                state.memory.store(at(address).defined("the address")?, width, at(from))?;
                state.stores += 1;
            }
            Action::Jump(edge) => *next = take_edge(function, edge, frame),
            Action::Branch { condition, edges } => {
                *next = match at(condition).defined("the condition of this branch")? {
                    0 => take_edge(function, edges[1], frame),
                    _ => take_edge(function, edges[0], frame),
                }
            }
            Action::Switch(ref switch) => *next = take_edge(function, switch_edge(switch, frame)?, frame),
            Action::Call(_) | Action::Return(_) => return Ok(&instruction.action),
            Action::Slow(ref action) => {
                state.fuel = *fuel;
                slow_path::run(action, frame, state, function.spans[*next - 1])?;
                state.charge_for_bulk_bytes();
                *fuel = state.fuel;
            }
        }
    }
}

/// Writes the result of an instruction on the fast path.
#[inline(always)]
fn finish_fast(function: &Function, fast: &FastOperands, result: Word, fuel: u64, frame: &mut [Word]) {
    if cfg!(debug_assertions) && fuel.is_multiple_of(CROSS_CHECK_PERIOD) {
        fast_path::cross_check(&function.computations[fast.computation as usize], frame, result);
    }
    frame[fast.to as usize] = result;
}

/// Performs the moves of an edge, and returns the position of its target.
#[inline(always)]
fn take_edge(function: &Function, edge: u32, frame: &mut [Word]) -> usize {
    let edge = &function.edges[edge as usize];
    edge.is_taken.set(true);
    for step in edge.moves.clone() {
        perform_move(function.moves[step as usize], frame);
    }
    edge.target as usize
}

#[inline(always)]
fn perform_move(Move { to, from, words }: Move, frame: &mut [Word]) {
    match words {
        1 => frame[to as usize] = frame[from as usize],
        _ => frame.copy_within(from as usize..(from + words) as usize, to as usize),
    }
}

#[inline(never)]
fn compute(
    function: &Function,
    index: u32,
    next: usize,
    frame: &mut [Word],
    state: &mut State,
) -> Result<()> {
    if let Some(reason) = function.computations[index as usize].run(frame)? {
        state.poison_source = Some(PoisonSource { span: function.spans[next - 1], reason });
    }
    Ok(())
}

/// One poison bit makes the whole scalar poison, and so does a slot whose lifetime has ended.
#[cold]
fn load_poison(
    loaded: Result<Word>,
    address: u64,
    width: u32,
    span: Span,
    state: &mut State,
) -> Result<Word> {
    if let Err(refusal) = loaded {
        state.load_after_lifetime(address, width, span, refusal)?;
    }
    Ok(Word::POISON.cut(width))
}

/// Runs a select. With an uninitialised condition, only the bits on which both choices agree are defined.
fn select(to: FrameSlot, condition: Word, choices: [Register; 2], frame: &mut [Word]) {
    if condition.undefined == 0 {
        return perform_move(
            Move::new(to, FrameSlot { register: choices[usize::from(condition.bits == 0)], ..to }),
            frame,
        );
    }
    for (index, register) in to.range().enumerate() {
        let [a, b] = choices.map(|choice| frame[choice as usize + index]);
        let undefined = a.undefined | b.undefined | (a.bits ^ b.bits);
        let poison = a.bits & a.undefined | b.bits & b.undefined;
        frame[register] = if condition.is_poison() {
            Word::POISON.cut((to.bits - index as u32 * 64).min(64))
        } else {
            Word { bits: a.bits & !undefined | poison, undefined }
        };
    }
}

fn switch_edge(switch: &Switch, frame: &[Word]) -> Result<u32> {
    let selector = Lane::read(&frame[switch.selector.range()], 0, switch.selector.bits);
    let found =
        switch.cases.binary_search_by_key(&selector.defined("the selector of this switch")?, |case| case.0);
    Ok(found.map_or(switch.default, |position| switch.cases[position].1))
}

#[cold]
fn out_of_fuel() -> Stop {
    Stop::new(Cause::OutOfFuel, "the run is out of fuel")
}

#[cold]
fn out_of_bounds(index: u64, size: u64) -> Stop {
    Stop::undefined(format!("the index {} is out of bounds: its dimension has size {size}", index as i64))
}
