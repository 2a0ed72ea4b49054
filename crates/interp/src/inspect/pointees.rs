//! What a pointer leads to. Addresses differ from program to program, so a comparison goes by the contents.

use super::{Inspector, MAX_DEPTH};
use crate::datum::{Datum, NumberFormat};
use crate::memory::address::locate;
use crate::word::{self, Word};

impl Inspector<'_> {
    /// A pointer in a modelled run, with the contents of its object the first time that the object is met.
    pub(super) fn reference(&mut self, address: u64) -> Datum {
        let (start, offset) = locate(address);
        let symbol = self.program.symbol_at(address);
        // A string constant may have another name in the other program.
        if symbol.is_some_and(|symbol| symbol.is_read_only())
            && let Some(text) = self.text_at(address)
        {
            return text;
        }
        let name = self.pointer(address);
        // The last contents of globals and arguments are compared under their own names.
        let has_name = symbol.is_some() || self.argument_at(start).is_some();
        if self.memory.bytes_left(start) == 0 || self.depth == MAX_DEPTH || (has_name && !self.is_during_call)
        {
            return Datum::Pointer(name);
        }
        if let Some(&number) = self.objects.get(&start) {
            return Datum::Pointer(format!("byte {offset} of object {number}"));
        }
        self.objects.insert(start, self.objects.len() + 1);
        Datum::Reference(name, self.contents(start).into())
    }

    /// The bytes of the object at `start`, as far as the budget goes.
    pub(super) fn contents(&mut self, start: u64) -> Datum {
        let size = self.memory.bytes_left(start).min(self.budget.saturating_mul(8));
        self.budget -= size.div_ceil(8);
        self.depth += 1;
        let words = (0..size).step_by(8).map(|offset| {
            let width = (size - offset).min(8) as u32 * 8;
            let word = self.memory.load(start + offset, width).unwrap_or(Word::UNINITIALISED);
            if word.undefined == 0 && self.memory.is_address(word.bits) {
                self.reference(word.bits)
            } else {
                untyped(word, width)
            }
        });
        let contents = Datum::Object(words.collect());
        self.depth -= 1;
        contents
    }

    /// The string at an address, if the rest of the object is one short string.
    fn text_at(&self, address: u64) -> Option<Datum> {
        const LONGEST: u64 = 256;
        let length = Some(self.memory.bytes_left(address)).filter(|length| (1..=LONGEST).contains(length))?;
        let bytes = (0..length).map(|offset| self.memory.load(address + offset, 8).ok());
        let bytes: Vec<Word> = bytes.collect::<Option<_>>()?;
        let is_string = bytes.iter().position(|byte| byte.bits == 0) == Some(bytes.len() - 1);
        is_string.then(|| Datum::Text(bytes.into_iter().map(|byte| integer(byte, 8)).collect()))
    }
}

/// Up to 64 bits of an unknown type, shown as the `int`s that they most often are.
fn untyped(word: Word, width: u32) -> Datum {
    if width <= 32 || word.undefined == word::mask(width) {
        return integer(word, width);
    }
    Datum::Object(vec![integer(word.cut(32), 32), integer(word.map(|half| half >> 32), width - 32)])
}

/// The low `width` bits of a word, in which poison counts as uninitialised.
pub fn integer(word: Word, width: u32) -> Datum {
    Datum::Number {
        bits: word.frozen().into(),
        undefined: word.undefined.into(),
        width,
        style: NumberFormat::Signed,
    }
}
