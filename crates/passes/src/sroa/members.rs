//! The members of structs and arrays, by their bytes. A long array counts as one member, since taking a whole
//! one apart would cost an op for each element.

use std::ops::Range;

use phiground_ir::{Context, Type, TypeKind};
use smallvec::SmallVec;

use crate::slots::{MAX_ELEMENTS, is_aggregate};

/// How many members of a value are looked at before it is left whole.
const MAX_MEMBERS: usize = 256;

#[derive(Clone)]
pub(super) struct Member {
    pub bytes: Range<u64>,
    pub ty: Type,
    /// The position, as `extractvalue` has it.
    pub path: SmallVec<[i128; 2]>,
}

/// The innermost members of a value that have any bytes, in order. A scalar is its own only member.
pub(super) fn leaves(context: &Context, ty: Type) -> SmallVec<[Member; 1]> {
    let member = |start: u64, ty: Type, path| Member {
        bytes: start..start + context.layout(ty).map_or(0, |layout| layout.store_size),
        ty,
        path,
    };
    let mut pending: SmallVec<[Member; 1]> = [member(0, ty, SmallVec::new())].into();
    let mut leaves = SmallVec::new();
    for _ in 0..MAX_MEMBERS {
        let Some(outer) = pending.pop() else { return leaves };
        if outer.bytes.is_empty() {
            continue;
        }
        if !is_aggregate(context, outer.ty) || is_long_array(context, outer.ty) {
            leaves.push(outer);
            continue;
        }
        let first = pending.len();
        for (index, (start, ty)) in
            (0..).map_while(|index| Some((index, context.member_at(outer.ty, &[index])?)))
        {
            pending.push(member(
                outer.bytes.start + start,
                ty,
                outer.path.iter().copied().chain([index]).collect(),
            ));
        }
        pending[first..].reverse();
    }
    [member(0, ty, SmallVec::new())].into()
}

/// What lies at `offset` in a value of `ty`: the bytes and the type of a scalar, a long array or an array of
/// bytes, or else the bytes of padding, with no type.
pub(super) fn at(context: &Context, mut ty: Type, offset: u64) -> (Range<u64>, Option<Type>) {
    let store_size = |ty: Type| context.layout(ty).map_or(0, |layout| layout.store_size);
    // Where `ty` starts, and where the next member does.
    let mut start = 0;
    let mut limit = context.layout(ty).map_or(0, |layout| layout.size);
    loop {
        let end = start + store_size(ty);
        if offset >= end {
            return (end..limit, None);
        }
        let index = match (&context[ty], context.layout(ty)) {
            (&TypeKind::Array { element, length }, _) if element != Type::I8 && length <= MAX_ELEMENTS => {
                (offset - start) / (store_size(ty) / length)
            }
            (TypeKind::Struct(_), Some(layout)) => {
                layout.offsets.partition_point(|&field| start + field <= offset) as u64 - 1
            }
            _ => return (start..end, Some(ty)),
        };
        let Some((inner, member)) = context.member_at(ty, &[index.into()]) else { return (start..end, None) };
        limit = context.member_at(ty, &[i128::from(index) + 1]).map_or(limit, |next| start + next.0);
        start += inner;
        ty = member;
    }
}

/// Whether a member of a value of `ty` may start at `offset`. In an array of bytes, one may start anywhere.
pub(super) fn is_boundary(context: &Context, ty: Type, offset: u64) -> bool {
    let (bytes, member) = at(context, ty, offset);
    bytes.start == offset || member.is_some_and(|member| is_byte_array(context, member))
}

/// Whether an array that is used as a whole stays in one piece. An array of bytes never does, since rustc declares every slot as one.
pub(super) fn is_unsplit_array(context: &Context, ty: Type) -> bool {
    is_long_array(context, ty) && !is_byte_array(context, ty)
}

fn is_long_array(context: &Context, ty: Type) -> bool {
    matches!(context[ty], TypeKind::Array { length, .. } if length > MAX_ELEMENTS)
}

fn is_byte_array(context: &Context, ty: Type) -> bool {
    matches!(context[ty], TypeKind::Array { element: Type::I8, .. })
}
