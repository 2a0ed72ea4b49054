//! Where to cut an `llvm` slot.
//!
//! A load or store of a scalar cannot be cut, so those that overlap make one piece. Fills and copies can be
//! cut anywhere. The bytes that only they touch, padding too, get pieces if they are both written and read.

use std::ops::Range;

use phiground_ir::{Body, Context, Type, TypeKind};

use super::members;
use crate::slots::{Obstacle, Role, Slot, Use, Why, bits, is_aggregate};

/// Bytes that are only copied stay together in memory when there are more than this many in a row.
const LONGEST_SCALAR_RUN: u64 = 256;

pub(super) struct Piece {
    pub bytes: Range<u64>,
    pub ty: Type,
    /// Whether a load or a copy reads any of it.
    pub is_read: bool,
}

/// The pieces are in order, and do not overlap.
pub(super) fn plan(
    slot: &Slot,
    uses: &[Use],
    context: &mut Context,
    body: &Body,
) -> Result<Vec<Piece>, Obstacle> {
    let whole = match slot.count {
        Some(length) if length != 1 => context.intern_type(TypeKind::Array { length, element: slot.element }),
        _ => slot.element,
    };
    let size = context.layout(whole).ok_or(Why::ComputedSize.at(slot.alloca))?.size;
    let (mut fixed, mut written, mut read) = (Vec::new(), Vec::new(), Vec::new());
    for used in uses.iter().filter(|used| used.is_access()) {
        let bytes = used.bytes(context, body)?;
        match used.role {
            _ if bytes.end > size => return Err(Why::OutOfBounds.at(used.op)),
            Role::Load | Role::Store => note_access(used, bytes.start, whole, &mut fixed, context, body),
            Role::CopyFrom => read.push(bytes),
            _ => written.push(bytes),
        }
    }
    let mut cuts: Vec<u64> = written.iter().chain(&read).flat_map(|bytes| [bytes.start, bytes.end]).collect();
    let (written, read) = (Coverage::new(written), Coverage::new(read));
    let mut pieces = fuse_overlaps(fixed, context);
    for piece in &mut pieces {
        let is_copied = read.touches(&piece.bytes);
        piece.is_read |= is_copied;
        // An `i1` would not hold all that a fill or copy moves.
        let has_spare_bits = bits::width(context, piece.ty).is_some_and(|width| width % 8 != 0);
        if has_spare_bits && (is_copied || written.touches(&piece.bytes)) {
            piece.ty = raw_type(&piece.bytes, context);
        }
    }

    let taken = Coverage::new(pieces.iter().map(|piece| piece.bytes.clone()).collect());
    cuts.extend(pieces.iter().flat_map(|piece| [piece.bytes.start, piece.bytes.end]));
    cuts.sort_unstable();
    cuts.dedup();
    for run in cuts.windows(2).map(|pair| pair[0]..pair[1]) {
        if written.touches(&run) && read.touches(&run) && !taken.touches(&run) {
            cover_run(run, whole, &mut pieces, context);
        }
    }
    pieces.sort_unstable_by_key(|piece| piece.bytes.start);
    match &pieces[..] {
        [only] if only.bytes == (0..size) && is_aggregate(context, only.ty) => {
            let is_long = members::is_long_array(context, whole) && !members::is_byte_array(context, whole);
            Err(if is_long { Why::LongArray } else { Why::Indivisible }.at(slot.alloca))
        }
        _ => Ok(pieces),
    }
}

/// Adds the ranges that a load or store holds together: its scalars, and any long array that one starts in.
fn note_access(used: &Use, start: u64, whole: Type, fixed: &mut Vec<Piece>, context: &Context, body: &Body) {
    let is_read = used.role == Role::Load;
    for leaf in members::leaves(context, used.accessed_type(body)) {
        let bytes = start + leaf.bytes.start..start + leaf.bytes.end;
        if let (around, Some(ty)) = members::at(context, whole, bytes.start)
            && members::is_long_array(context, ty)
            && !members::is_byte_array(context, ty)
        {
            fixed.push(Piece { bytes: around, ty, is_read });
        }
        fixed.push(Piece { bytes, ty: leaf.ty, is_read });
    }
}

fn fuse_overlaps(mut fixed: Vec<Piece>, context: &mut Context) -> Vec<Piece> {
    fixed.sort_by_key(|piece| (piece.bytes.start, std::cmp::Reverse(piece.bytes.end)));
    let (mut pieces, mut rest) = (Vec::new(), &fixed[..]);
    while let Some(first) = rest.first() {
        let (mut bytes, mut count) = (first.bytes.clone(), 1);
        while let Some(next) = rest.get(count).filter(|next| next.bytes.start < bytes.end) {
            (bytes.end, count) = (bytes.end.max(next.bytes.end), count + 1);
        }
        let group;
        (group, rest) = rest.split_at(count);
        let is_read = group.iter().any(|piece| piece.is_read);
        pieces.push(Piece { ty: common_type(group, &bytes, context), bytes, is_read });
    }
    pieces
}

/// A type that all the accesses of a group can be cast to, if there is one. The widest comes first.
fn common_type(group: &[Piece], bytes: &Range<u64>, context: &mut Context) -> Type {
    let first = &group[0];
    if first.bytes == *bytes
        && (is_aggregate(context, first.ty) || group.iter().all(|it| it.ty == first.ty && it.bytes == *bytes))
    {
        return first.ty;
    }
    if group.iter().any(|piece| bits::width(context, piece.ty).is_none()) {
        return byte_array(bytes, context);
    }
    if group.iter().all(|piece| piece.bytes == *bytes && bits::is_whole_bytes(context, piece.ty)) {
        // A pointer that went through an integer would no longer be known to point into its object.
        return group.iter().map(|piece| piece.ty).find(|&ty| context[ty].is_pointer()).unwrap_or(first.ty);
    }
    raw_type(bytes, context)
}

/// Adds pieces for bytes that are only copied, in the types that the slot was declared with where those fit.
fn cover_run(run: Range<u64>, whole: Type, pieces: &mut Vec<Piece>, context: &mut Context) {
    let mut start = run.start;
    while start < run.end {
        let (member, ty) = members::at(context, whole, start);
        let (end, fits) = (member.end.min(run.end), member.start == start && member.end <= run.end);
        let is_long = |ty| members::is_long_array(context, ty) && !members::is_byte_array(context, ty);
        let (end, ty) = match ty {
            Some(ty) if fits && is_long(ty) => (end, ty),
            Some(ty) if is_long(ty) => (end, byte_array(&(start..end), context)),
            _ if run.end - run.start > LONGEST_SCALAR_RUN => {
                (run.end, byte_array(&(start..run.end), context))
            }
            Some(ty) if fits && bits::is_whole_bytes(context, ty) => (end, ty),
            _ => {
                let end = start + bits::align_at(8, start).min(1 << (end - start).ilog2());
                (end, raw_type(&(start..end), context))
            }
        };
        pieces.push(Piece { bytes: start..end, ty, is_read: true });
        start = end;
    }
}

/// An integer where machines have one that wide, or else an array of bytes.
fn raw_type(bytes: &Range<u64>, context: &mut Context) -> Type {
    match bytes.end - bytes.start {
        length @ (..=8 | bits::WIDEST_CONSTANT) => context.int_type(8 * length as u32),
        _ => byte_array(bytes, context),
    }
}

fn byte_array(bytes: &Range<u64>, context: &mut Context) -> Type {
    context.intern_type(TypeKind::Array { length: bytes.end - bytes.start, element: Type::I8 })
}

/// A set of bytes, as ranges that are in order and apart.
struct Coverage(Vec<Range<u64>>);

impl Coverage {
    fn new(mut ranges: Vec<Range<u64>>) -> Self {
        ranges.retain(|range| !range.is_empty());
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        Self(ranges)
    }

    fn touches(&self, bytes: &Range<u64>) -> bool {
        let next = self.0.partition_point(|range| range.end <= bytes.start);
        self.0.get(next).is_some_and(|range| range.start < bytes.end)
    }
}
