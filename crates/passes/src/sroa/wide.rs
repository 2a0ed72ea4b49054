//! Cutting a load or store that covers several fields, as clang makes one to pass a small struct in a register.
//!
//! Left whole, it would fuse the fields into one piece, and each access of a field would need shifts and masks.

use std::ops::Range;

use phiground_ir::{Context, Type};

use super::members;
use super::partition::{Access, Coverage};
use crate::slots::bits;

/// Replaces an access of an integer with one for each field in it, and an access of a vector with one for each
/// lane, where other accesses of the slot of type `whole` tell those apart.
pub(super) fn cut(accesses: Vec<Access>, whole: Type, context: &mut Context) -> Vec<Access> {
    let mut cuts: Vec<u64> =
        accesses.iter().flat_map(|access| [access.bytes.start, access.bytes.end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    if accesses.iter().all(|access| inside(&cuts, &access.bytes).is_empty()) {
        return accesses;
    }

    let (integers, others): (Vec<_>, Vec<_>) =
        accesses.into_iter().partition(|access| is_cuttable(context, access.ty));
    let mut accesses: Vec<Access> =
        others.into_iter().flat_map(|access| cut_lanes(access, &cuts, context)).collect();

    // A cut at the start of an access does not part its bytes, so only the later bytes count as inside it.
    let uncuttable =
        Coverage::new(accesses.iter().map(|access| access.bytes.start + 1..access.bytes.end).collect());
    cuts.retain(|&cut| !uncuttable.touches(&(cut..cut + 1)) && members::is_boundary(context, whole, cut));
    for Access { bytes, is_read, .. } in integers {
        let mut start = bytes.start;
        for &end in inside(&cuts, &bytes).iter().chain([&bytes.end]) {
            accesses.push(Access {
                bytes: start..end,
                ty: context.int_type(8 * (end - start) as u32),
                is_read,
            });
            start = end;
        }
    }
    accesses
}

fn is_cuttable(context: &Context, ty: Type) -> bool {
    bits::is_whole_bytes(context, ty)
        && context[ty].int_width().is_some_and(|width| u64::from(width) <= 8 * bits::WIDEST_CONSTANT)
}

/// The accesses of single lanes if there is a cut between every two and nowhere else, or else the access itself.
fn cut_lanes(access: Access, cuts: &[u64], context: &Context) -> Vec<Access> {
    let Some((ty, size)) = bits::lane(context, access.ty) else { return vec![access] };
    let starts = access.bytes.clone().step_by(size as usize);
    let cuts = inside(cuts, &access.bytes);
    if cuts.is_empty() || !starts.clone().skip(1).eq(cuts.iter().copied()) {
        return vec![access];
    }
    starts.map(|start| Access { bytes: start..start + size, ty, is_read: access.is_read }).collect()
}

/// The sorted `cuts` that fall between two of the bytes.
pub(super) fn inside<'a>(cuts: &'a [u64], bytes: &Range<u64>) -> &'a [u64] {
    let later = &cuts[cuts.partition_point(|&cut| cut <= bytes.start)..];
    &later[..later.partition_point(|&cut| cut < bytes.end)]
}
