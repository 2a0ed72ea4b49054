//! `qsort`. It calls back into the program, so it is compact code around a merge sort that can pause.

use phiground_ir::Type;

use crate::code::{Action, Argument, Call, Edge, Function, Instruction, Rare, Register, Slot};
use crate::memory::Memory;
use crate::stop::{Result, Stop};
use crate::word::Word;

const BASE: Register = 0;
const COUNT: Register = 1;
const SIZE: Register = 2;
const COMPARATOR: Register = 3;
/// Whether there is a pair to compare, the pair, and the comparator's answer.
const ASKS: Register = 4;
const PAIR: [Register; 2] = [5, 6];
const ANSWER: Register = 7;

/// What a sort counts against the limit on memory, for each element, while it is under way.
const BYTES_PER_POSITION: u64 = 4;

/// Sorts positions from the bottom up, and moves the elements at the end. Like glibc's, it is stable.
pub struct Sort {
    order: Vec<u32>,
    merged: Vec<u32>,
    /// The length of the runs that are being merged, and the next position in the two at hand.
    run: usize,
    next: [usize; 2],
}

pub fn qsort() -> Function {
    let argument = |register| Argument { slot: Slot::word(register), ty: Type::PTR, by_value: None };
    let results = vec![Slot { register: ANSWER, bits: 32 }];
    let actions = [
        Rare::Sort { starts: true }.into(),
        Action::Branch { condition: ASKS, edges: [1, 2] },
        Action::Call(Box::new(Call {
            callee: COMPARATOR,
            arguments: PAIR.map(argument).into(),
            results,
            result_types: vec![Type::I32],
        })),
        Rare::Sort { starts: false }.into(),
        Action::Jump(0),
        Action::Return([].into()),
    ];
    Function {
        spans: vec![Default::default(); actions.len()],
        code: actions.map(|action| Instruction { counts: false, action }).into(),
        frame_size: ANSWER as usize + 1,
        parameters: [BASE, COUNT, SIZE, COMPARATOR].map(argument).into(),
        edges: [1, 2, 5]
            .map(|target| Edge { target, moves: 0..0, origin: None, is_taken: false.into() })
            .into(),
        ..Function::default()
    }
}

/// Goes on to the next comparison. `sorts` has those that are under way: a comparator may sort too.
pub fn step(starts: bool, sorts: &mut Vec<Sort>, frame: &mut [Word], memory: &mut Memory) -> Result<()> {
    let argument = |register: Register| frame[register as usize].defined("an argument of this call");
    let (base, size) = (argument(BASE)?, argument(SIZE)?);
    if starts {
        let count = if size == 0 { 0 } else { argument(COUNT)? };
        if count > 0 {
            memory.readable(base, count.saturating_mul(size))?;
        }
        memory.reserve(count * BYTES_PER_POSITION)?;
        let (order, merged) = ((0..count as u32).collect(), Vec::with_capacity(count as usize));
        sorts.push(Sort { order, merged, run: 1, next: [0, 1] });
    }
    let sort = sorts.last_mut().ok_or_else(|| Stop::unsupported("this sort"))?;
    if !starts {
        sort.take(usize::from(frame[ANSWER as usize].defined("the comparator's result")? as i32 > 0));
    }
    let (pair, address) = (sort.next_pair(), |position: u32| base + u64::from(position) * size);
    frame[ASKS as usize] = Word::new(pair.is_some().into());
    for (register, position) in PAIR.into_iter().zip(pair.unwrap_or_default()) {
        frame[register as usize] = Word::new(address(position));
    }
    if let Some(Sort { mut order, .. }) = sorts.pop_if(|_| pair.is_none()) {
        // Each cycle of the permutation is a chain of swaps, so the elements need no second copy.
        for first in 0..order.len() as u32 {
            let mut position = first;
            loop {
                let source = std::mem::replace(&mut order[position as usize], position);
                if source == first {
                    break;
                }
                memory.swap(address(position), address(source), size)?;
                position = source;
            }
        }
        memory.unreserve(order.len() as u64 * BYTES_PER_POSITION);
    }
    Ok(())
}

impl Sort {
    fn next_pair(&mut self) -> Option<[u32; 2]> {
        while self.run < self.order.len() {
            let done = self.merged.len();
            let start = done - done % (2 * self.run);
            if done == self.order.len() {
                std::mem::swap(&mut self.order, &mut self.merged);
                self.merged.clear();
                self.run *= 2;
                continue;
            } else if done == start {
                self.next = [start, start + self.run];
            }
            match [0, 1].map(|side| self.next[side] < self.order.len().min(start + (side + 1) * self.run)) {
                [true, true] => return Some(self.next.map(|position| self.order[position])),
                [has_left, _] => self.take(usize::from(!has_left)),
            }
        }
        None
    }

    fn take(&mut self, side: usize) {
        self.merged.push(self.order[self.next[side]]);
        self.next[side] += 1;
    }
}
