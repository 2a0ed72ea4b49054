//! Runs the instructions that are kept out of line, so that the dispatch loop stays small.
//!
//! The [`SlowAction`]s are described in [`crate::code`]. `frame` is the running function's registers. Each is
//! a [`Word`], whose bits may be uninitialised or poison, and a [`FrameSlot`] is the registers of one value.

use phiground_ir::Span;

use super::State;
use crate::code::{FrameSlot, Register, SlowAction};
use crate::datum::Datum;
use crate::environment::MAX_EVENTS;
use crate::inspect;
use crate::library::sort;
use crate::memory::{Memory, Overlap};
use crate::repr::MemRefView;
use crate::scalars;
use crate::stop::{Result, Stop};
use crate::variadic::VaList;
use crate::word::{self, Word, Words};

#[inline(never)]
pub fn run(action: &SlowAction, frame: &mut [Word], state: &mut State, span: Span) -> Result<()> {
    let memory = &mut state.memory;
    // Reading a number that has undefined bits is undefined behaviour, and `what` names it in the message.
    let number = |register: Register, what: &str| frame[register as usize].defined(what);
    let address = |register: Register| number(register, "the address");
    let words = |slot: FrameSlot| Words::from(&frame[slot.range()]);
    match *action {
        SlowAction::Stop(ref stop) => return Err(stop.clone()),
        SlowAction::Require { condition, ref otherwise } => {
            if number(condition, "what this op checks")? == 0 {
                return Err(otherwise.clone());
            }
        }
        SlowAction::Observe(value) if state.events.volatile_stores.len() < MAX_EVENTS => {
            // Two programs may put the same object at different addresses, so an address is recorded without
            // its value.
            let shown = words(value).into_iter().map(|word| {
                if memory.is_address(word.frozen()) {
                    Datum::Pointer("an address".into())
                } else {
                    inspect::integer(word, value.bits.min(64))
                }
            });
            state.events.volatile_stores.extend(shown);
        }
        SlowAction::Observe(_) => {}
        SlowAction::Freeze { to, from } => {
            let frozen = words(from).into_iter().map(|word| Word::new(word.frozen())).collect();
            set(frame, FrameSlot { register: to, ..from }, frozen);
        }
        SlowAction::ExtractBits { to, from: register, start: at } => {
            set(frame, to, word::extract(&frame[register as usize..], at, to.bits.into()));
        }
        SlowAction::InsertBits { to: register, start: at, from } => {
            let value = words(from);
            word::deposit(&mut frame[register as usize..], at, from.bits.into(), value);
        }
        SlowAction::Shuffle { to, vectors, ref mask } => {
            let width = to.bits / mask.len().max(1) as u32;
            let mut shuffled = word::filled(Word::ZERO, to.bits.into());
            let lanes = vectors[0].bits / width.max(1);
            for (position, &lane) in (0..).zip(mask) {
                // The mask numbers the lanes of the first vector, and then those of the second.
                let (vector, lane) =
                    if lane < lanes { (vectors[0], lane) } else { (vectors[1], lane - lanes) };
                let value = lane_of(frame, vector, width, Word::new(lane.into()));
                word::deposit(&mut shuffled, position * u64::from(width), width.into(), value);
            }
            set(frame, to, shuffled);
        }
        SlowAction::ExtractLane { to, vector, lane } => {
            set(frame, to, lane_of(frame, vector, to.bits, frame[lane as usize]))
        }
        SlowAction::InsertLane { vector, element, lane } => {
            match lane_start(vector, element.bits, frame[lane as usize]) {
                Some(at) => {
                    let value = words(element);
                    word::deposit(&mut frame[vector.range()], at, element.bits.into(), value);
                }
                None => set(frame, vector, word::filled(Word::POISON, vector.bits.into())),
            }
        }
        SlowAction::Allocate { to, kind, ref counts, element_size, align } => {
            let size = counts.iter().try_fold(element_size, |size, &count| {
                match number(count, "the size")? as i64 {
                    count @ ..0 => Err(Stop::undefined(format!("this allocates {count} elements"))),
                    count => Ok(size.saturating_mul(count as u64)),
                }
            })?;
            frame[to as usize] =
                Word::new(memory.allocate_aligned(kind, size, align, Word::UNINITIALISED, span)?);
        }
        SlowAction::Free(register) => memory.free(address(register)?)?,
        SlowAction::Relocate { to, from } => memory.relocate(address(to)?, address(from)?)?,
        SlowAction::Load { to, address: from, ty } => {
            let from = address(from)?;
            let mut value = state
                .memory
                .read(from, to.bits.into())
                .or_else(|stop| state.load_after_lifetime(from, to.bits, span, stop))?;
            scalars::spread_poison(state.context, ty, &mut value);
            set(frame, to, value);
            state.loads += 1;
        }
        SlowAction::Store { from, address: to, ty } => {
            let value = scalars::stored_form(state.context, ty, &frame[from.range()]);
            memory.write(address(to)?, from.bits.div_ceil(8).into(), value)?;
            state.stores += 1;
        }
        SlowAction::Bitcast { to, from, ty } => {
            let mut value = words(FrameSlot { register: from, ..to });
            scalars::spread_poison(state.context, ty, &mut value);
            set(frame, to, value);
        }
        SlowAction::Fill { target, byte, count } => match number(count, "the length")? {
            0 => {}
            count => memory.fill(address(target)?, frame[byte as usize], count)?,
        },
        SlowAction::Copy { target, source, count, overlap } => match number(count, "the length")? {
            0 => {}
            count => memory.copy(address(target)?, address(source)?, count, overlap)?,
        },
        SlowAction::Lifetime { address: slot, starts } => {
            if let Word { bits, undefined: 0 } = frame[slot as usize] {
                memory.set_alive(bits, starts);
            }
        }
        SlowAction::StackSave(to) => frame[to as usize] = Word::new(memory.stack_height() as u64),
        SlowAction::StackRestore(height) => {
            memory.unwind_to(address(height)?.try_into().unwrap_or(usize::MAX))
        }
        SlowAction::Dimension { to, memref, index } => {
            let view = MemRefView::new(&frame[memref.range()])?;
            let index = number(index, "the dimension")?;
            let dimension = usize::try_from(index).ok().and_then(|index| view.dimensions.get(index));
            let missing = || Stop::undefined(format!("the memref has no dimension {}", index as i64));
            frame[to as usize] = Word::new(dimension.ok_or_else(missing)?.size);
        }
        SlowAction::CopyElements { target, source, element_size } => copy_elements(
            memory,
            MemRefView::new(&frame[target.range()])?,
            MemRefView::new(&frame[source.range()])?,
            element_size,
        )?,
        SlowAction::Sort(step) => sort::advance(step, &mut state.sorts, frame, memory)?,
        SlowAction::VaStart { list, initial, is_target_assumed } => {
            let list = address(list)?;
            let bytes = u64::from(initial.bits / 8);
            // A list that is too small suggests that the IR was made for another target than the one assumed.
            if is_target_assumed && (1..bytes).contains(&memory.bytes_left(list)) {
                return Err(Stop::unsupported(
                    "a va_list other than x86-64's in IR that has no target triple",
                ));
            }
            memory.write(list, bytes, words(initial))?;
        }
        SlowAction::VaArg { ref to, list, convention } => {
            let address = address(list)?;
            let mut list = VaList::load(convention, address, memory)?;
            let mut value = list.next_value(state.context, to, memory)?;
            memory.write(address, convention.list_bytes(), list.words())?;
            scalars::spread_poison(state.context, to.ty, &mut value);
            set(frame, to.slot, value);
        }
    }
    Ok(())
}

fn set(frame: &mut [Word], slot: FrameSlot, value: Words) {
    frame[slot.range()].copy_from_slice(&value);
}

/// The first bit of a lane of `width` bits, unless the lane's index is undefined or out of range.
fn lane_start(vector: FrameSlot, width: u32, lane: Word) -> Option<u64> {
    lane.bits.checked_mul(width.into()).filter(|&at| lane.undefined == 0 && at < vector.bits.into())
}

/// The value of a lane, or poison if there is no such lane.
fn lane_of(frame: &[Word], vector: FrameSlot, width: u32, lane: Word) -> Words {
    match lane_start(vector, width, lane) {
        Some(at) => word::extract(&frame[vector.range()], at, width.into()),
        None => word::filled(Word::POISON, width.into()),
    }
}

/// Runs `memref.copy`, one element at a time, since the two views may have different strides.
fn copy_elements(
    memory: &mut Memory,
    target: MemRefView,
    source: MemRefView,
    element_size: u64,
) -> Result<()> {
    let [target_sizes, source_sizes] =
        [&target, &source].map(|view| view.dimensions.iter().map(|dimension| dimension.size));
    if !target_sizes.eq(source_sizes) {
        return Err(Stop::undefined("the source and the target of this copy have different shapes"));
    }
    // With strides of zero, a view can have any number of elements.
    if source.element_count() > u32::MAX.into() {
        return Err(Stop::unsupported("a copy of this many elements"));
    }
    (0..source.element_count()).try_for_each(|position| {
        memory.copy(
            target.element(position, element_size),
            source.element(position, element_size),
            element_size,
            Overlap::Allowed,
        )
    })
}
