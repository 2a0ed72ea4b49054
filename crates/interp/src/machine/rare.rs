//! The instructions that the inner loop leaves to a call.

use phiground_ir::Span;

use super::State;
use crate::code::{Rare, Register, Slot};
use crate::datum::Datum;
use crate::inspect;
use crate::library::sort;
use crate::memory::Memory;
use crate::scalars;
use crate::shape::View;
use crate::stop::{Result, Stop};
use crate::variadic::VaList;
use crate::word::{self, Word, Words};
use crate::world::MAX_EVENTS;

#[inline(never)]
pub fn run(action: &Rare, frame: &mut [Word], state: &mut State, span: Span) -> Result<()> {
    let memory = &mut state.memory;
    let number = |register: Register, what: &str| frame[register as usize].defined(what);
    let address = |register: Register| number(register, "the address");
    let words = |slot: Slot| Words::from(&frame[slot.range()]);
    match *action {
        Rare::Stop(ref stop) => return Err(stop.clone()),
        Rare::Require { condition, ref otherwise } => {
            if number(condition, "what this op checks")? == 0 {
                return Err(otherwise.clone());
            }
        }
        Rare::Observe(value) if state.observations.volatile_stores.len() < MAX_EVENTS => {
            let shown = words(value).into_iter().map(|word| match memory.is_address(word.frozen()) {
                true => Datum::Pointer("an address".into()),
                false => inspect::integer(word, value.bits.min(64)),
            });
            state.observations.volatile_stores.extend(shown);
        }
        Rare::Observe(_) => {}
        Rare::Freeze { to, from } => {
            let frozen = words(from).into_iter().map(|word| Word::new(word.frozen())).collect();
            set(frame, Slot { register: to, ..from }, frozen);
        }
        Rare::ExtractBits { to, from: (register, at) } => {
            set(frame, to, word::extract(&frame[register as usize..], at, to.bits.into()));
        }
        Rare::InsertBits { to: (register, at), from } => {
            let value = words(from);
            word::deposit(&mut frame[register as usize..], at, from.bits.into(), value);
        }
        Rare::Shuffle { to, vectors, ref mask } => {
            let (width, mut shuffled) =
                (to.bits / mask.len().max(1) as u32, word::filled(Word::ZERO, to.bits.into()));
            let lanes = vectors[0].bits / width.max(1);
            for (position, &lane) in (0..).zip(mask) {
                let (vector, lane) =
                    if lane < lanes { (vectors[0], lane) } else { (vectors[1], lane - lanes) };
                let value = lane_of(frame, vector, width, Word::new(lane.into()));
                word::deposit(&mut shuffled, position * u64::from(width), width.into(), value);
            }
            set(frame, to, shuffled);
        }
        Rare::ExtractLane { to, vector, lane } => {
            set(frame, to, lane_of(frame, vector, to.bits, frame[lane as usize]))
        }
        Rare::InsertLane { vector, element, lane } => {
            match lane_start(vector, element.bits, frame[lane as usize]) {
                Some(at) => {
                    let value = words(element);
                    word::deposit(&mut frame[vector.range()], at, element.bits.into(), value);
                }
                None => set(frame, vector, word::filled(Word::POISON, vector.bits.into())),
            }
        }
        Rare::Allocate { to, kind, ref counts, spacing, align } => {
            let size =
                counts.iter().try_fold(spacing, |size, &count| match number(count, "the size")? as i64 {
                    count @ ..0 => Err(Stop::undefined(format!("this allocates {count} elements"))),
                    count => Ok(size.saturating_mul(count as u64)),
                })?;
            frame[to as usize] =
                Word::new(memory.allocate_aligned(kind, size, align, Word::UNINITIALISED, span)?);
        }
        Rare::Free(register) => memory.free(address(register)?)?,
        Rare::Relocate { to, from } => memory.relocate(address(to)?, address(from)?)?,
        Rare::Load { to, address: from, ty } => {
            let from = address(from)?;
            let mut value = state
                .memory
                .read(from, to.bits.into())
                .or_else(|stop| state.load_after_lifetime(from, to.bits, span, stop))?;
            scalars::spread_poison(state.context, ty, &mut value);
            set(frame, to, value);
            state.loads += 1;
        }
        Rare::Store { from, address: to, ty } => {
            let value = scalars::stored_form(state.context, ty, &frame[from.range()]);
            memory.write(address(to)?, from.bits.div_ceil(8).into(), value)?;
            state.stores += 1;
        }
        Rare::Bitcast { to, from, ty } => {
            let mut value = words(Slot { register: from, ..to });
            scalars::spread_poison(state.context, ty, &mut value);
            set(frame, to, value);
        }
        Rare::Fill { target, byte, count } => match number(count, "the length")? {
            0 => {}
            count => memory.fill(address(target)?, frame[byte as usize], count)?,
        },
        Rare::Copy { target, source, count, may_overlap } => match number(count, "the length")? {
            0 => {}
            count => memory.copy(address(target)?, address(source)?, count, may_overlap)?,
        },
        Rare::Lifetime { address: slot, starts } => {
            if let Word { bits, undefined: 0 } = frame[slot as usize] {
                memory.set_alive(bits, starts);
            }
        }
        Rare::StackSave(to) => frame[to as usize] = Word::new(memory.stack_height() as u64),
        Rare::StackRestore(height) => memory.unwind_to(address(height)?.try_into().unwrap_or(usize::MAX)),
        Rare::Dimension { to, memref, index } => {
            let (view, index) = (View::new(&frame[memref.range()])?, number(index, "the dimension")?);
            let dimension = usize::try_from(index).ok().and_then(|index| view.dimensions.get(index));
            let missing = || Stop::undefined(format!("the memref has no dimension {}", index as i64));
            frame[to as usize] = Word::new(dimension.ok_or_else(missing)?.0);
        }
        Rare::CopyElements { target, source, spacing } => copy_elements(
            memory,
            View::new(&frame[target.range()])?,
            View::new(&frame[source.range()])?,
            spacing,
        )?,
        Rare::Sort { starts } => sort::step(starts, &mut state.sorts, frame, memory)?,
        Rare::VaStart { list, initial, is_target_assumed } => {
            let (list, bytes) = (address(list)?, u64::from(initial.bits / 8));
            if is_target_assumed && (1..bytes).contains(&memory.room(list)) {
                return Err(Stop::unsupported(
                    "a va_list other than x86-64's in IR that has no target triple",
                ));
            }
            memory.write(list, bytes, words(initial))?;
        }
        Rare::VaArg { ref to, list, convention } => {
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

fn set(frame: &mut [Word], slot: Slot, value: Words) {
    frame[slot.range()].copy_from_slice(&value);
}

fn lane_start(vector: Slot, width: u32, lane: Word) -> Option<u64> {
    lane.bits.checked_mul(width.into()).filter(|&at| lane.undefined == 0 && at < vector.bits.into())
}

fn lane_of(frame: &[Word], vector: Slot, width: u32, lane: Word) -> Words {
    match lane_start(vector, width, lane) {
        Some(at) => word::extract(&frame[vector.range()], at, width.into()),
        None => word::filled(Word::POISON, width.into()),
    }
}

fn copy_elements(memory: &mut Memory, target: View, source: View, spacing: u64) -> Result<()> {
    if !target.dimensions.iter().map(|it| it.0).eq(source.dimensions.iter().map(|it| it.0)) {
        return Err(Stop::undefined("the source and the target of this copy have different shapes"));
    }
    // With strides of zero, a view can have any number of elements.
    if source.element_count() > u32::MAX.into() {
        return Err(Stop::unsupported("a copy of this many elements"));
    }
    (0..source.element_count()).try_for_each(|position| {
        memory.copy(target.element(position, spacing), source.element(position, spacing), spacing, true)
    })
}
