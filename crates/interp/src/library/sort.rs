//! `qsort`, which calls back into the program. A routine of the library cannot do that, so `qsort` is a short
//! function in the interpreter's own code. That function calls the comparator for a merge sort, which is written in
//! Rust and pauses at each comparison.

use phiground_ir::Type;

use crate::code::{Action, Argument, Call, Edge, FrameSlot, Function, Instruction, Register, SlowAction};
use crate::memory::Memory;
use crate::stop::{Result, Stop};
use crate::word::Word;

// The registers of our `qsort`. The first four hold its arguments.
const BASE: Register = 0;
const COUNT: Register = 1;
const SIZE: Register = 2;
const COMPARATOR: Register = 3;
/// Whether there is another pair of elements to compare.
const HAS_PAIR: Register = 4;
/// The addresses of the two elements.
const PAIR: [Register; 2] = [5, 6];
/// The comparator's result.
const ANSWER: Register = 7;

/// The memory that a running sort is charged for each element.
const BYTES_PER_POSITION: u64 = 4;

/// The state of a bottom-up merge sort, which is stable like glibc's. Only positions are sorted, and the
/// elements move at the end.
pub struct Sort {
    order: Vec<u32>,
    merged: Vec<u32>,
    /// The length of the runs that are being merged.
    run: usize,
    /// The next position in the left run and in the right run.
    next: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SortStep {
    Start,
    /// The comparator has answered.
    Resume,
}

/// Builds the code of `qsort`: a loop that calls the comparator for as long as [`advance`] gives it pairs.
pub fn qsort() -> Function {
    let argument = |register| Argument { slot: FrameSlot::word(register), ty: Type::PTR, by_value: None };
    let results = vec![FrameSlot { register: ANSWER, bits: 32 }];
    let actions = [
        SlowAction::Sort(SortStep::Start).into(),
        Action::Branch { condition: HAS_PAIR, edges: [1, 2] },
        Action::Call(Box::new(Call {
            callee: COMPARATOR,
            arguments: PAIR.map(argument).into(),
            results,
            result_types: vec![Type::I32],
        })),
        SlowAction::Sort(SortStep::Resume).into(),
        Action::Jump(0),
        Action::Return([].into()),
    ];
    Function {
        spans: vec![Default::default(); actions.len()],
        code: actions.map(|action| Instruction { costs_fuel: false, action }).into(),
        frame_size: ANSWER as usize + 1,
        parameters: [BASE, COUNT, SIZE, COMPARATOR].map(argument).into(),
        edges: [1, 2, 5]
            .map(|target| Edge { target, moves: 0..0, origin: None, is_taken: false.into() })
            .into(),
        ..Function::default()
    }
}

/// Runs the sort up to its next comparison, or to its end. `sorts` is a stack, since a comparator may call `qsort` too.
pub fn advance(step: SortStep, sorts: &mut Vec<Sort>, frame: &mut [Word], memory: &mut Memory) -> Result<()> {
    let argument = |register: Register| frame[register as usize].defined("an argument of this call");
    let base = argument(BASE)?;
    let size = argument(SIZE)?;
    if step == SortStep::Start {
        let count = if size == 0 { 0 } else { argument(COUNT)? };
        if count > 0 {
            memory.readable(base, count.saturating_mul(size))?;
        }
        memory.reserve(count * BYTES_PER_POSITION)?;
        let order = (0..count as u32).collect();
        let merged = Vec::with_capacity(count as usize);
        sorts.push(Sort { order, merged, run: 1, next: [0, 1] });
    }
    let sort = sorts.last_mut().ok_or_else(|| Stop::unsupported("this sort"))?;
    if step == SortStep::Resume {
        sort.take(usize::from(frame[ANSWER as usize].defined("the comparator's result")? as i32 > 0));
    }
    let pair = sort.next_pair();
    let address = |position: u32| base + u64::from(position) * size;
    frame[HAS_PAIR as usize] = Word::new(pair.is_some().into());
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
    /// Merges until two elements must be compared, and gives their positions. Gives `None` once all are sorted.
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

    /// Moves the next position of the left run (side 0) or of the right run (side 1) to `merged`.
    fn take(&mut self, side: usize) {
        self.merged.push(self.order[self.next[side]]);
        self.next[side] += 1;
    }
}
