//! Labels, which are the names of values and blocks, and tables keyed by them.

use phiground_ir::{Context, Label};
use rustc_hash::FxHashMap;

use crate::cursor::{ByteSet, Cursor};

/// The label for a name without its sigil. Only a number without leading zeros becomes [`Label::Number`].
#[inline]
pub fn label_for(context: &mut Context, name: &str) -> Label {
    if !matches!(name.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) {
        return Label::Text(context.name(name));
    }
    name.parse().map_or_else(|_| Label::Text(context.name(name)), Label::Number)
}

/// The label that starts `offset` bytes ahead, and the offset of its end. Returns `None` for any label that MLIR
/// and LLVM IR might read differently, which the reader must then handle itself.
#[inline(always)]
pub fn plain_label(cursor: &Cursor, offset: usize, context: &mut Context) -> Option<(Label, usize)> {
    if cursor.peek_at(offset).is_ascii_digit() {
        return cursor.small_number(offset).map(|(number, length)| (Label::Number(number), offset + length));
    }
    let name = cursor.run(offset, &ByteSet::NAME);
    let end = offset + name.len();
    (!name.is_empty() && cursor.peek_at(end).is_ascii()).then(|| (Label::Text(context.name(name)), end))
}

/// A map from labels, with a default for each. Texts are interned already and numbers are nearly always small, so
/// most lookups index an array and need no hashing.
pub struct LabelTable<T> {
    /// Numbers have the odd positions, and texts the even ones.
    dense: Vec<T>,
    large_numbers: FxHashMap<u32, T>,
}

impl<T> Default for LabelTable<T> {
    fn default() -> Self {
        Self { dense: Vec::new(), large_numbers: FxHashMap::default() }
    }
}

impl<T: Default> LabelTable<T> {
    const LARGE: u32 = 1 << 18;

    #[inline(always)]
    pub fn entry(&mut self, label: Label) -> &mut T {
        let index = match label {
            Label::None => 0,
            Label::Number(number) => 2 * number as u64 + 1,
            Label::Text(name) => 2 * name.as_u32() as u64 + 2,
        };
        if index >= self.dense.len() as u64 || matches!(label, Label::Number(Self::LARGE..)) {
            return self.rare_entry(label, index as usize);
        }
        &mut self.dense[index as usize]
    }

    /// Handles a large number, or a label for which the array must grow.
    #[cold]
    fn rare_entry(&mut self, label: Label, index: usize) -> &mut T {
        if let Label::Number(number @ Self::LARGE..) = label {
            return self.large_numbers.entry(number).or_default();
        }
        self.dense.resize_with((index + 1).next_multiple_of(64), T::default);
        &mut self.dense[index]
    }
}
