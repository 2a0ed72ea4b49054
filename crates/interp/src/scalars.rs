//! The scalars inside a value: its lanes and members.
//!
//! Memory holds poison bit by bit, but in LLVM's LangRef a scalar is either all poison or not poison at
//! all. So wherever bits become a value of some type, in a load or a bitcast, poison spreads to the
//! whole scalar that it touches, and no further.

use phiground_ir::{Context, Type, TypeKind};

use crate::repr;
use crate::word::{self, Word, Words};

/// `count` scalars of `width` bits that lie side by side, from bit `start` of a value on.
#[derive(Clone, Copy)]
struct ScalarRun {
    start: u64,
    width: u64,
    count: u64,
}

/// Whether a value of this type is made of several scalars, or has padding.
pub fn is_composite(context: &Context, ty: Type) -> bool {
    matches!(context[ty], TypeKind::Vector { .. } | TypeKind::Array { .. } | TypeKind::Struct(_))
}

/// Makes each scalar of a value all poison if any of its bits is.
pub fn spread_poison(context: &Context, ty: Type, value: &mut [Word]) {
    if !value.iter().any(|word| word.is_poison()) {
        return;
    }
    visit_runs(context, ty, 0, &mut |ScalarRun { start, width, count }| {
        for at in (0..count).map(|position| start + position * width) {
            if word::extract(value, at, width).iter().any(|word| word.is_poison()) {
                word::deposit(value, at, width, std::iter::repeat(Word::POISON));
            }
        }
    });
}

/// The bytes that a store of this value writes. The padding of an aggregate becomes uninitialised.
pub fn stored_form(context: &Context, ty: Type, value: &[Word]) -> Words {
    if !matches!(context[ty], TypeKind::Array { .. } | TypeKind::Struct(_)) {
        return value.into();
    }
    let mut stored = Words::from_elem(Word::UNINITIALISED, value.len());
    visit_runs(context, ty, 0, &mut |ScalarRun { start, width, count }| {
        let bits = width * count;
        word::deposit(&mut stored, start, bits.next_multiple_of(8), word::extract(value, start, bits));
    });
    stored
}

/// The reader's limit on the nesting of types bounds this recursion.
fn visit_runs(context: &Context, ty: Type, start: u64, visit: &mut dyn FnMut(ScalarRun)) {
    let size_in_bits = |ty: Type| context.layout(ty).map_or(0, |layout| layout.size * 8);
    let in_memory = || Some(context.layout(ty)?.store_size * 8);
    let Some(bits @ 1..) = repr::bits(context, ty).or_else(in_memory) else { return };
    match context[ty] {
        TypeKind::Vector { .. } => {
            let count = repr::lanes(context, ty);
            visit(ScalarRun { start, width: bits / count, count });
        }
        TypeKind::Array { length, element } => {
            let stride = size_in_bits(element);
            if !is_composite(context, element) && repr::bits(context, element) == Some(stride) {
                return visit(ScalarRun { start, width: stride, count: length });
            }
            for index in 0..length {
                visit_runs(context, element, start + index * stride, visit);
            }
        }
        TypeKind::Struct(_) => {
            for (offset, field) in (0..).map_while(|index| context.member_at(ty, &[index])) {
                visit_runs(context, field, start + offset * 8, visit);
            }
        }
        _ => visit(ScalarRun { start, width: bits, count: 1 }),
    }
}
