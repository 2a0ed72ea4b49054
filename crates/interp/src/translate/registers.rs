//! Assigns registers to values. Constants are part of a new frame, so they cost no instruction.
//!
//! A [`Register`] is a 64-bit word of a function's frame, and a [`FrameSlot`] is the run of registers that
//! holds one value. Registers are never reused, so a frame has room for all of its function's values at once.

use phiground_ir::{AttrKind, Meaning, Name, OpRef, Run, Type, TypeKind, Value};

use super::Translator;
use crate::code::{Action, FrameSlot, Move, Register};
use crate::program::write_runs;
use crate::repr::{self, MemRefView};
use crate::stop::{Result, Stop};
use crate::word::{self, Word, Words};

/// A type of more than 1 MiB is refused.
const MAX_VALUE_BITS: u64 = 1 << 23;
/// A function whose values need more registers than this is refused.
const MAX_FRAME_WORDS: usize = 1 << 23;

impl Translator<'_> {
    /// The slot of a value, which is assigned when it is first asked for.
    pub(super) fn slot(&mut self, value: Value) -> Result<FrameSlot> {
        if let Some(slot) = self.slots[value] {
            return Ok(slot);
        }
        let bits = self.bits(self.body.type_of(value))?;
        let slot = match self.body.defining_op(value).filter(|&op| self.body.meaning(op).is_constant()) {
            Some(op) => {
                let words = self.constant_words(self.view(op), bits.into())?;
                FrameSlot { register: self.constant(&words)?, bits }
            }
            None => self.fresh(bits)?,
        };
        self.slots[value] = Some(slot);
        Ok(slot)
    }

    pub(super) fn slots(&mut self, values: &[Value]) -> Result<Vec<FrameSlot>> {
        values.iter().map(|&value| self.slot(value)).collect()
    }

    pub(super) fn operand(&mut self, op: OpRef, index: usize) -> Result<FrameSlot> {
        self.slot(op.operands()[index])
    }

    pub(super) fn result(&mut self, op: OpRef) -> Result<FrameSlot> {
        self.slot(op.results()[0])
    }

    /// A slot that holds a constant of 64 bits.
    pub(super) fn number(&mut self, number: u64) -> Result<FrameSlot> {
        self.constant(&[Word::new(number)]).map(FrameSlot::word)
    }

    /// An integer of up to 128 bits.
    pub(super) fn integer(&mut self, number: i128, bits: u32) -> Result<FrameSlot> {
        let mut words = word::filled(Word::ZERO, bits.into());
        word::deposit(&mut words, 0, bits.into(), [number, number >> 64].map(|half| Word::new(half as u64)));
        Ok(FrameSlot { register: self.constant(&words)?, bits })
    }

    pub(super) fn zero(&mut self, bits: u32) -> Result<FrameSlot> {
        Ok(FrameSlot { register: self.constant(&word::filled(Word::ZERO, bits.into()))?, bits })
    }

    /// The slot for an item of a list such as `[%i, 4]`, which is a number or a value.
    pub(super) fn number_or_value(
        &mut self,
        number_or_value: std::result::Result<i64, Value>,
    ) -> Result<FrameSlot> {
        match number_or_value {
            Ok(number) => self.number(number as u64),
            Err(value) => self.slot(value),
        }
    }

    /// Adds registers for a value of this many bits to the frame.
    pub(super) fn fresh(&mut self, bits: u32) -> Result<FrameSlot> {
        let slot = FrameSlot { register: self.function.frame_size as Register, bits };
        if slot.range().end > MAX_FRAME_WORDS {
            return Err(Stop::unsupported("a function with values this large"));
        }
        self.function.frame_size = slot.range().end;
        Ok(slot)
    }

    pub(super) fn copy(&mut self, to: FrameSlot, from: FrameSlot) {
        self.emit(Action::Move(Move::new(to, from)));
    }

    pub(super) fn bits(&self, ty: Type) -> Result<u32> {
        let bits = repr::bits(self.context, ty).filter(|&bits| bits <= MAX_VALUE_BITS);
        bits.map(|bits| bits as u32).ok_or_else(|| self.refuse_type(ty))
    }

    pub(super) fn element_size(&self, ty: Type) -> Result<u64> {
        repr::element_size(self.context, ty).ok_or_else(|| self.refuse_type(ty))
    }

    pub(super) fn address_of(&self, symbol: Name) -> Result<u64> {
        self.program.address_of(self.id, symbol).ok_or_else(|| {
            let name = self.context.show_symbol(symbol);
            Stop::unsupported(format_args!("a use of {name}, whose address only a linker or a loader knows"))
        })
    }

    pub(super) fn refuse_type(&self, ty: Type) -> Stop {
        Stop::unsupported(format_args!("this on {}", self.context.show_type(ty)))
    }

    /// The first of the registers that hold these words in every new frame.
    fn constant(&mut self, words: &[Word]) -> Result<Register> {
        if let [word] = words
            && let Some(&register) = self.shared_constants.get(word)
        {
            return Ok(register);
        }
        let room = self.program.constant_words_left.get().checked_sub(words.len());
        self.program
            .constant_words_left
            .set(room.ok_or_else(|| Stop::unsupported("this many large constants"))?);
        let register = self.fresh(words.len() as u32 * 64)?.register;
        self.function.constants.extend((register..).zip(words.iter().copied()));
        if let [word] = words {
            self.shared_constants.insert(*word, register);
        }
        Ok(register)
    }

    /// The bits of the value that a constant op defines.
    fn constant_words(&self, op: OpRef, bits: u64) -> Result<Words> {
        let value = op.results()[0];
        let ty = op.result_type(0);
        let unknown =
            || Stop::unsupported(format_args!("a constant of this kind for {}", self.context.show_type(ty)));
        let mut words = word::filled(Word::ZERO, bits);
        match (op.meaning(), op.kind("value"), &self.context[ty]) {
            (Meaning::Zero, ..) => {}
            (Meaning::Undef, ..) => words = word::filled(Word::UNINITIALISED, bits),
            // The `undef` of TAC must compare as equal to a variable that was never assigned.
            (Meaning::Poison, ..) if self.context.language.has_variables && self.program.model.is_some() => {
                words = word::filled(Word::UNINITIALISED, bits);
            }
            (Meaning::Poison, ..) => words = word::filled(Word::POISON, bits),
            (Meaning::AddressOf, _, kind) => {
                words[0] = Word::new(self.address_of(op.addressed_symbol().ok_or_else(unknown)?)?);
                if let Some(shape) = kind.shape() {
                    let sizes: Vec<u64> = shape.iter().map(|&size| size as u64).collect();
                    words = MemRefView::row_major(words[0].bits, &sizes).descriptor();
                }
            }
            // Lanes need not be whole bytes.
            (_, Some(AttrKind::Dense { values, .. }), TypeKind::Vector { element, .. }) => {
                let width = u64::from(self.bits(*element)?);
                for (lane, &number) in (0..repr::lanes(self.context, ty)).zip(values.iter().cycle()) {
                    // Each lane is extended with its sign. A single number stands for all lanes, so the
                    // values are cycled.
                    let halves = [number, number >> 64].into_iter().chain(std::iter::repeat(number >> 127));
                    word::deposit(&mut words, lane * width, width, halves.map(|half| Word::new(half as u64)));
                }
            }
            _ => {
                let runs: Vec<Run> = self.body.constant_contents(self.context, value).ok_or_else(unknown)?;
                let mut image = word::filled(Word::ZERO, runs.iter().map(Run::size).sum::<u64>() * 8);
                let write = |at: u64, bytes: &[u8]| {
                    word::deposit(&mut image, at * 8, bytes.len() as u64 * 8, word::from_bytes(bytes));
                };
                write_runs(&runs, |_| None, write).ok_or_else(unknown)?;
                word::deposit(&mut words, 0, bits, image);
            }
        }
        Ok(words)
    }
}
