//! Boxed structs and arrays where their members are needed one by one: as arguments, and as the outputs of inline
//! assembly.
//!
//! A value's *parts* are the registers or constants that hold it. A *boxed* aggregate is too large for
//! registers, so its one part is the address of its bytes.

use phiground_ir::{StructType, Type, TypeKind};

use super::{Selected, Selector, Unsupported};
use crate::build::{Part, Parts};

/// A member of an aggregate, at any depth.
pub(super) struct Member {
    pub ty: Type,
    offset: u64,
}

impl Selector<'_> {
    pub(super) fn is_boxed_aggregate(&self, ty: Type) -> Selected<bool> {
        Ok(matches!(self.context[ty], TypeKind::Struct(_) | TypeKind::Array { .. })
            && self.repr(ty)?.is_boxed)
    }

    /// The outermost members of `whole` that are not boxed aggregates themselves, in order.
    pub(super) fn small_members(&self, whole: Type) -> Selected<Vec<Member>> {
        let mut members = Vec::new();
        let mut pending = vec![Member { ty: whole, offset: 0 }];
        while let Some(member) = pending.pop() {
            if !self.is_boxed_aggregate(member.ty)? {
                members.push(member);
                continue;
            }
            let count = match &self.context[member.ty] {
                TypeKind::Struct(StructType { fields: Some(fields), .. }) => fields.len() as u64,
                &TypeKind::Array { length, .. } => length,
                _ => 0,
            };
            self.count_pieces(count.min(i32::MAX as u64) as usize, whole)?;
            for position in (0..count).rev() {
                let (offset, ty) =
                    self.context.member_at(member.ty, &[position.into()]).ok_or(Unsupported::Type(whole))?;
                pending.push(Member { ty, offset: member.offset + offset });
            }
        }
        Ok(members)
    }

    /// The parts of the [`Self::small_members`] of the value that has these parts.
    pub(super) fn parts_of_members(&mut self, ty: Type, parts: Parts) -> Selected<Parts> {
        if !self.is_boxed_aggregate(ty)? {
            return Ok(parts);
        }
        let mut loaded = Parts::new();
        for member in self.small_members(ty)? {
            let address = self.build.offset(parts[0], member.offset as i64);
            match self.repr(member.ty)? {
                repr if repr.is_boxed => loaded.push(address),
                repr => loaded.extend(self.build.load_all(address, &repr.pieces)),
            }
        }
        Ok(loaded)
    }

    /// The inverse of [`Self::parts_of_members`].
    pub(super) fn parts_from_members(&mut self, ty: Type, mut parts: &[Part]) -> Selected<Parts> {
        if !self.is_boxed_aggregate(ty)? {
            return Ok(parts.into());
        }
        let whole = self.repr(ty)?;
        let memory = self.build.slot(whole.size, whole.align);
        for member in self.small_members(ty)? {
            let repr = self.repr(member.ty)?;
            let own = parts.split_off(..repr.pieces.len()).ok_or(Unsupported::Type(ty))?;
            let address = self.build.offset(memory, member.offset as i64);
            self.store_parts(address, repr, own);
        }
        Ok([memory].into_iter().collect())
    }
}
