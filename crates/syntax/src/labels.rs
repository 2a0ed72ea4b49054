//! Tables keyed by the names of values and blocks.

use phiground_ir::{Context, Label};
use rustc_hash::FxHashMap;

/// The label for a name without its sigil.
#[inline]
pub fn label_for(context: &mut Context, name: &str) -> Label {
    let is_number = matches!(name.as_bytes(), [b'0'] | [b'1'..=b'9', ..]);
    match is_number.then(|| name.parse().ok()).flatten() {
        Some(number) => Label::Number(number),
        None => Label::Text(context.name(name)),
    }
}

/// Names are interned already and numbers are nearly always small, so a lookup needs no hashing.
pub struct LabelTable<T> {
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

    #[inline]
    pub fn entry(&mut self, label: Label) -> &mut T {
        let index = match label {
            Label::None => 0,
            Label::Number(number @ Self::LARGE..) => return self.large_numbers.entry(number).or_default(),
            Label::Number(number) => 2 * number as usize + 1,
            Label::Text(name) => 2 * name.as_u32() as usize + 2,
        };
        if index >= self.dense.len() {
            self.dense.resize_with((index + 1).next_multiple_of(64), T::default);
        }
        &mut self.dense[index]
    }
}
