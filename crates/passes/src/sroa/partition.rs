//! Where to cut an `llvm` slot.
//!
//! Loads and stores that overlap make one piece, once those that cover several fields have been cut. Fills and
//! copies can be cut anywhere. The bytes that only they touch, padding too, get pieces if they are both written
//! and read. The pieces thus follow the accesses and not the type, so an array costs no more for being long.
//!
//! A *slot* is the memory of an alloca, and a *piece* is a range of its bytes that becomes a slot of its own.
//! Loads and stores are *typed* accesses. Fills (`memset`) and copies (`memcpy`, `memmove`) are *bulk*
//! accesses, which have no type.

use std::ops::Range;

use phiground_ir::{Body, Context, Type, TypeKind};

use super::{members, wide};
use crate::slots::{KeepReason, Obstacle, Role, Slot, SlotUse, accesses, bits, is_aggregate};

/// Bytes that are only copied stay together in memory when there are more than this many in a row.
const LONGEST_SCALAR_RUN: u64 = 256;

pub(super) struct Piece {
    pub bytes: Range<u64>,
    pub ty: Type,
    /// Whether a load or a copy reads any of the piece.
    pub is_read: bool,
    /// Whether a copy reads any of the piece.
    pub is_copied_out: bool,
    /// Whether some access, fill or copy tells its bytes apart, so that poison may be in only some of them.
    pub is_used_in_parts: bool,
}

/// Bytes that a load or store holds together.
pub(super) struct Access {
    pub bytes: Range<u64>,
    pub ty: Type,
    pub is_read: bool,
}

/// The bytes that fills and copies touch.
struct Bulk {
    written: Coverage,
    copied_in: Coverage,
    copied_out: Coverage,
}

/// Plans the pieces of a slot. They are in order, and do not overlap.
pub(super) fn plan(
    slot: &Slot,
    uses: &[SlotUse],
    context: &mut Context,
    body: &Body,
) -> Result<Vec<Piece>, Obstacle> {
    let whole = match slot.count {
        Some(length) if length != 1 => context.intern_type(TypeKind::Array { length, element: slot.element }),
        _ => slot.element,
    };
    let size = context.layout(whole).ok_or(KeepReason::ComputedSize.at(slot.alloca))?.size;
    let mut typed = Vec::new();
    let mut untyped = Vec::new();
    for used in uses.iter().filter(|used| used.is_access()) {
        let bytes = used.bytes(context, body)?;
        match used.role {
            _ if bytes.end > size => return Err(KeepReason::OutOfBounds.at(used.op)),
            Role::Load | Role::Store => note_access(used, bytes.start, &mut typed, context, body),
            role => untyped.push((role, bytes)),
        }
    }
    let touched_by = |roles: &[Role]| {
        Coverage::new(
            untyped.iter().filter(|(role, _)| roles.contains(role)).map(|(_, bytes)| bytes.clone()).collect(),
        )
    };
    let bulk = Bulk {
        written: touched_by(&[Role::Fill, Role::CopyInto]),
        copied_in: touched_by(&[Role::CopyInto]),
        copied_out: touched_by(&[Role::CopyFrom]),
    };

    let mut pieces = fuse_overlaps(wide::cut(typed, whole, context), context);
    let bounds = untyped.iter().map(|(_, bytes)| bytes).chain(pieces.iter().map(|piece| &piece.bytes));
    let mut cuts: Vec<u64> = bounds.flat_map(|bytes| [bytes.start, bytes.end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    for piece in &mut pieces {
        piece.is_copied_out = bulk.copied_out.touches(&piece.bytes);
        piece.is_read |= piece.is_copied_out;
        piece.is_used_in_parts |= !wide::inside(&cuts, &piece.bytes).is_empty();
        // An `i1` would not hold all that a fill or copy moves.
        let has_spare_bits = bits::width(context, piece.ty).is_some_and(|width| width % 8 != 0);
        if has_spare_bits && (piece.is_copied_out || bulk.written.touches(&piece.bytes)) {
            piece.ty = raw_type(&piece.bytes, context);
        }
        // A long double would not hold every pattern of bits that passes through it.
        if bits::may_lose_bits(context, piece.ty) && piece.is_copied_out && bulk.written.touches(&piece.bytes)
        {
            piece.ty = bits::byte_vector(piece.bytes.end - piece.bytes.start, context);
        }
    }

    let taken = Coverage::new(pieces.iter().map(|piece| piece.bytes.clone()).collect());
    // A *run* is the bytes between two neighbouring ends of accesses, so each access covers all of it or
    // none.
    for run in cuts.windows(2).map(|pair| pair[0]..pair[1]) {
        if bulk.written.touches(&run) && bulk.copied_out.touches(&run) && !taken.touches(&run) {
            let is_copied_in = bulk.copied_in.touches(&run);
            cover_run(run, whole, is_copied_in, &mut pieces, context);
        }
    }
    pieces.sort_unstable_by_key(|piece| piece.bytes.start);
    match &pieces[..] {
        [only] if only.bytes == (0..size) && is_aggregate(context, only.ty) => {
            Err(why_whole(whole, uses, context, body).at(slot.alloca))
        }
        _ => Ok(pieces),
    }
}

/// Why a slot or a piece of the type `ty` has nowhere to be cut.
pub(super) fn why_whole(ty: Type, uses: &[SlotUse], context: &Context, body: &Body) -> KeepReason {
    let is_non_integral =
        |used: &SlotUse| used.is_typed() && context.is_non_integral_pointer(used.accessed_type(body));
    if members::is_unsplit_array(context, ty) {
        KeepReason::LongArray
    } else if uses.iter().any(is_non_integral) {
        KeepReason::NonIntegral
    } else {
        KeepReason::Indivisible
    }
}

/// Adds the range of each scalar that a load or store moves.
fn note_access(used: &SlotUse, start: u64, typed: &mut Vec<Access>, context: &Context, body: &Body) {
    let is_read = used.role == Role::Load;
    for leaf in members::leaves(context, used.accessed_type(body)) {
        typed.push(Access { bytes: start + leaf.bytes.start..start + leaf.bytes.end, ty: leaf.ty, is_read });
    }
}

/// Makes one piece of each group of accesses that overlap.
fn fuse_overlaps(mut accesses: Vec<Access>, context: &mut Context) -> Vec<Piece> {
    accesses.sort_by_key(|access| (access.bytes.start, std::cmp::Reverse(access.bytes.end)));
    let mut pieces = Vec::new();
    let mut rest = &accesses[..];
    while let Some(first) = rest.first() {
        let mut bytes = first.bytes.clone();
        let mut count = 1;
        while let Some(next) = rest.get(count).filter(|next| next.bytes.start < bytes.end) {
            bytes.end = bytes.end.max(next.bytes.end);
            count += 1;
        }
        let group;
        (group, rest) = rest.split_at(count);
        let ty = common_type(group, &bytes, context);
        let is_part =
            |access: &Access| bits::takes_in_parts(context, &access.bytes, Some(access.ty), &bytes, ty);
        pieces.push(Piece {
            ty,
            is_read: group.iter().any(|access| access.is_read),
            is_copied_out: false,
            is_used_in_parts: group.iter().any(is_part),
            bytes,
        });
    }
    pieces
}

/// The type for a piece: one that all the accesses of the group can be cast to, or else an array of bytes.
/// The group is sorted by its starts, with the widest access first among equals.
fn common_type(group: &[Access], bytes: &Range<u64>, context: &mut Context) -> Type {
    let first = &group[0];
    if first.bytes == *bytes
        && (is_aggregate(context, first.ty)
            || group.iter().all(|access| access.ty == first.ty && access.bytes == *bytes))
    {
        return first.ty;
    }
    if group.iter().any(|access| bits::width(context, access.ty).is_none()) {
        return byte_array(bytes, context);
    }
    // A vector of bytes stands for a copy, and says nothing of what the piece holds.
    let covers_all = |access: &&Access| {
        access.bytes == *bytes
            && bits::is_whole_bytes(context, access.ty)
            && !bits::is_byte_vector(context, access.ty)
    };
    let candidates = || group.iter().filter(covers_all).map(|access| access.ty);
    // A vector keeps the poison of its lanes apart. A pointer that went through an integer would no longer be
    // known to point into its object.
    let vector = candidates().find(|&ty| bits::lane(context, ty).is_some());
    let pointer = candidates().find(|&ty| context[ty].is_pointer());
    let has_parts = group.iter().any(|access| access.bytes != *bytes);
    let chosen = if has_parts { vector } else { pointer.or(vector).or(candidates().next()) };
    chosen.unwrap_or_else(|| raw_type(bytes, context))
}

/// Adds pieces for bytes that only fills and copies touch, one for each member that the slot was declared with.
fn cover_run(
    run: Range<u64>,
    whole: Type,
    is_copied_in: bool,
    pieces: &mut Vec<Piece>,
    context: &mut Context,
) {
    let mut start = run.start;
    while start < run.end {
        let (member, declared) = members::at(context, whole, start);
        let end = member.end.min(run.end);
        let fits = member == (start..end);
        let is_scalar = |ty| {
            bits::is_whole_bytes(context, ty)
                && !bits::may_lose_bits(context, ty)
                && end - start <= bits::WIDEST_CONSTANT
        };
        let (end, mut ty) = match declared {
            Some(ty) if fits && members::is_unsplit_array(context, ty) => (end, ty),
            Some(ty) if members::is_unsplit_array(context, ty) => (end, byte_array(&(start..end), context)),
            _ if run.end - run.start > LONGEST_SCALAR_RUN => {
                (run.end, byte_array(&(start..run.end), context))
            }
            Some(ty) if fits && (is_scalar(ty) || context.is_non_integral_pointer(ty)) => (end, ty),
            _ => {
                // Padding and parts of members are cut into aligned integers of 1, 2, 4 or 8 bytes.
                let end = start + accesses::align_at(8, start).min(1 << (end - start).ilog2());
                (end, raw_type(&(start..end), context))
            }
        };
        // The declared type says nothing of what a copy brings in, and any one byte of that may be poison.
        if is_copied_in && bits::is_whole_bytes(context, ty) {
            ty = bits::byte_vector(end - start, context);
        }
        pieces.push(Piece {
            bytes: start..end,
            ty,
            is_read: true,
            is_copied_out: true,
            is_used_in_parts: false,
        });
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
pub(super) struct Coverage(Vec<Range<u64>>);

impl Coverage {
    pub fn new(mut ranges: Vec<Range<u64>>) -> Self {
        ranges.retain(|range| !range.is_empty());
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        Self(ranges)
    }

    pub fn touches(&self, bytes: &Range<u64>) -> bool {
        let next = self.0.partition_point(|range| range.end <= bytes.start);
        self.0.get(next).is_some_and(|range| range.start < bytes.end)
    }
}
