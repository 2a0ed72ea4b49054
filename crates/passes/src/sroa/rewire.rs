//! Giving each piece of an `llvm` slot an alloca, and moving each access to the pieces that it touches.
//!
//! A *slot* is the memory of an alloca, and a [`Piece`] is a byte range of it that [`super::partition`] has
//! chosen to become a slot of its own. An access within one piece only gets a new address. A load or store of
//! a struct or an array is taken apart into its *leaves*, the scalars and vectors in it. A fill (`memset`) or
//! a copy is cut where the pieces meet.

use std::ops::Range;

use phiground_ir::dialects::llvm;
use phiground_ir::{Body, Builder, Context, Label, Op, Type, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

use super::members;
use super::partition::Piece;
use crate::slots::accesses::{self, Address, BulkMethod};
use crate::slots::{self, Role, Slot, SlotUse, bits};

pub(super) struct Rewired {
    pub pieces: Vec<Slot>,
    /// Whether a copy within the slot now goes through a buffer, which is worth splitting in turn.
    pub has_buffer: bool,
}

/// Makes the new slots and rewrites every access. The caller removes the old slot.
pub(super) fn split(
    slot: &Slot,
    uses: &[SlotUse],
    pieces: &[Piece],
    context: &mut Context,
    body: &mut Body,
) -> Rewired {
    let mut rewiring = Rewiring { slot, stem: slot.stem(uses, context, body), pieces, addresses: Vec::new() };
    let build = &mut slots::builder(slot.alloca, context, body);
    let made: Vec<Slot> = pieces.iter().map(|piece| rewiring.allocate(piece, build)).collect();
    for declaration in slots::declarations(uses) {
        rewiring.declare(declaration, context, body);
    }
    let accesses: Vec<_> = uses.iter().filter(|used| used.is_access()).collect();
    let mut has_buffer = false;
    // A copy within the slot is two uses by one op. Every other access is one use.
    for sides in accesses.chunk_by(|a, b| a.op == b.op) {
        let bytes = |side: usize| sides.get(side).and_then(|used| used.bytes(context, body).ok());
        let (Some(bytes), source) = (bytes(0), bytes(1)) else { continue };
        has_buffer |= source.is_some();
        let access = sides[0].op;
        let build = &mut slots::builder(access, context, body);
        match (sides[0].role, source) {
            (Role::Load, _) => rewiring.load(access, bytes.start, build),
            (Role::Store, _) => rewiring.store(access, bytes.start, build),
            (role, source) => {
                rewiring.bulk(access, role, bytes, source, build);
                body.remove(access);
            }
        }
    }
    Rewired { pieces: made, has_buffer }
}

struct Rewiring<'a> {
    slot: &'a Slot,
    /// The name of the old slot, with which the names of the pieces begin.
    stem: String,
    pieces: &'a [Piece],
    /// Where each piece now lives.
    addresses: Vec<Address>,
}

impl Rewiring<'_> {
    /// Makes the slot for a piece, and records its address.
    fn allocate(&mut self, piece: &Piece, build: &mut Builder) -> Slot {
        let asked = build.body.view(build.context, self.slot.alloca).alignment().unwrap_or(1);
        let natural = build.context.layout(piece.ty).map_or(1, |layout| layout.align);
        let align = accesses::align_at(asked, piece.bytes.start).max(natural);
        let (alloca, address) = self.alloca(piece.ty, align, &piece.bytes.start.to_string(), build);
        self.addresses.push(address);
        Slot { alloca, address: address.pointer, element: piece.ty, count: Some(1), ..*self.slot }
    }

    /// Emits an alloca of one `ty`, named `stem.suffix`.
    fn alloca(&self, ty: Type, align: u64, suffix: &str, build: &mut Builder) -> (Op, Address) {
        let count = build.body.operands(self.slot.alloca)[0];
        let one = if self.slot.count == Some(1) { count } else { build.integer(1, Type::I32) };
        let alloca = build.op(&llvm::ALLOCA, &[one], &[build.body.type_of(self.slot.address)]);
        let pointer = build.body.result(alloca);
        let ty = build.context.type_attr(ty);
        accesses::set_alignment(build, alloca, align);
        build.set(alloca, "elem_type", ty);
        build.body.set_label(pointer, Label::Text(build.context.name(&format!("{}.{suffix}", self.stem))));
        (alloca, Address { pointer, align })
    }

    /// Tells the debugger which part of the variable each piece holds.
    fn declare(&self, declaration: Op, context: &mut Context, body: &mut Body) {
        let variable = body.view(context, declaration);
        if !variable.describes_whole_variable() {
            return;
        }
        // A variable may be no more than the first field of its slot.
        let room =
            context.layout(self.slot.element).zip(self.slot.count).map(|(layout, count)| layout.size * count);
        let size = variable.debug_size().or(room).unwrap_or(0);
        for (piece, address) in
            self.pieces.iter().zip(&self.addresses).filter(|(piece, _)| piece.bytes.start < size)
        {
            let bytes = piece.bytes.start..piece.bytes.end.min(size);
            let record = if bytes == (0..size) {
                let record = body.create_debug_value(declaration, address.pointer);
                body.set_def(record, body.def(declaration));
                record
            } else {
                body.create_debug_piece(context, declaration, address.pointer, bytes)
            };
            body.insert_before(declaration, record);
        }
    }

    /// Rewrites a load that starts `start` bytes into the old slot.
    fn load(&self, access: Op, start: u64, build: &mut Builder) {
        let ty = build.body.type_of(build.body.result(access));
        let leaves = members::leaves(build.context, ty);
        let whole = match &leaves[..] {
            [only] if only.path.is_empty() => match self.parts(start, ty, build)[..] {
                [_] => return self.retarget(access, 0, start, build),
                _ => self.load_scalar(start, ty, build),
            },
            _ => leaves.into_iter().fold(build.value(&llvm::UNDEF, &[], ty), |whole, leaf| {
                let member = self.load_scalar(start + leaf.bytes.start, leaf.ty, build);
                let position = build.context.dense_array_attr(Type::I64, leaf.path);
                build.value_with(&llvm::INSERT_VALUE, &[whole, member], ty, "position", position)
            }),
        };
        build.body.replace_op(access, whole);
    }

    /// Rewrites a store that starts `start` bytes into the old slot.
    fn store(&self, access: Op, start: u64, build: &mut Builder) {
        let whole = build.body.operands(access)[0];
        for leaf in members::leaves(build.context, build.body.type_of(whole)) {
            let start = start + leaf.bytes.start;
            let parts = self.parts(start, leaf.ty, build);
            let scalar = match (leaf.path.is_empty(), parts.len()) {
                (true, 1) => return self.retarget(access, 1, start, build),
                (true, _) => whole,
                (false, _) => {
                    let position = build.context.dense_array_attr(Type::I64, leaf.path);
                    build.value_with(&llvm::EXTRACT_VALUE, &[whole], leaf.ty, "position", position)
                }
            };
            for (offset, ty) in parts {
                let part = if ty == leaf.ty { scalar } else { bits::extract(build, scalar, offset, ty) };
                let to = self.address(start + offset, build);
                accesses::store(build, part, to);
            }
        }
        build.body.remove(access);
    }

    /// Loads a scalar or a vector, and puts it together if it lies in several pieces.
    fn load_scalar(&self, start: u64, ty: Type, build: &mut Builder) -> Value {
        let mut so_far = None;
        for (offset, part_type) in self.parts(start, ty, build) {
            let from = self.address(start + offset, build);
            let part = accesses::load(build, from, part_type);
            so_far = Some(if part_type == ty { part } else { bits::append(build, so_far, offset, part, ty) });
        }
        so_far.unwrap_or_else(|| build.value(&llvm::UNDEF, &[], ty))
    }

    /// Divides an access of the type `ty` at `start` into accesses that each lie in one piece, and returns
    /// the relative offset and the type of each. A vector is divided into lanes, and an integer into narrower
    /// integers.
    fn parts(&self, start: u64, ty: Type, build: &mut Builder) -> SmallVec<[(u64, Type); 1]> {
        let size = build.context.layout(ty).map_or(0, |layout| layout.store_size);
        let bytes = start..start + size;
        if self.overlaps(&bytes).nth(1).is_none() {
            return smallvec![(0, ty)];
        }
        if let Some((lane, lane_size)) = bits::lane(build.context, ty) {
            return (0..size).step_by(lane_size as usize).map(|offset| (offset, lane)).collect();
        }
        let integer = |(_, part): (_, Range<u64>)| {
            (part.start - start, build.context.int_type(8 * (part.end - part.start) as u32))
        };
        self.overlaps(&bytes).map(integer).collect()
    }

    /// Points an access that lies in one piece, and has its address at `position`, at that piece.
    fn retarget(&self, access: Op, position: usize, start: u64, build: &mut Builder) {
        let address = self.address(start, build);
        build.body.operands_mut(access)[position] = address.pointer;
        accesses::set_alignment(build, access, address.align);
        drop_invariant_group(access, build);
    }

    /// Cuts a fill or copy of `bytes` along the pieces. A copy from another `source` in the same slot goes
    /// through a buffer, since the two ranges may overlap, and need not be cut alike.
    fn bulk(
        &self,
        access: Op,
        role: Role,
        bytes: Range<u64>,
        source: Option<Range<u64>>,
        build: &mut Builder,
    ) {
        let op = build.body.view(build.context, access);
        let mut other = Address::operand(op, usize::from(role != Role::CopyFrom));
        if let Some(source) = source {
            let ty = build
                .context
                .intern_type(TypeKind::Array { length: bytes.end - bytes.start, element: Type::I8 });
            other = self
                .alloca(ty, 1, "copy", &mut slots::builder(self.slot.alloca, build.context, build.body))
                .1;
            self.cut(access, Role::CopyFrom, source, other, build);
        }
        self.cut(access, role, bytes, other, build);
    }

    /// Cuts one side of a fill or copy. `other` is the far side of a copy, or else holds the byte of a fill.
    fn cut(&self, access: Op, role: Role, bytes: Range<u64>, other: Address, build: &mut Builder) {
        for (piece, part) in self.overlaps(&bytes).filter(|(piece, _)| piece.is_read) {
            let near = self.address(part.start, build);
            let far = if role == Role::Fill {
                other
            } else {
                accesses::advance(build, other, part.start - bytes.start)
            };
            let (target, source) = if role == Role::CopyFrom { (far, near) } else { (near, far) };
            match transfer_of_whole(piece, role, source, build) {
                Some(transfer) if part == piece.bytes => {
                    accesses::transfer(build, transfer, piece.ty, target, source)
                }
                _ => shorten(access, target.pointer, source.pointer, part.end - part.start, build),
            }
        }
    }

    /// Each piece that has some of the bytes, with those that it has.
    fn overlaps(&self, bytes: &Range<u64>) -> impl Iterator<Item = (&Piece, Range<u64>)> {
        let later = self.pieces[self.piece_at(bytes.start)..].iter();
        later
            .map(|piece| (piece, piece.bytes.start.max(bytes.start)..piece.bytes.end.min(bytes.end)))
            .take_while(|(_, shared)| !shared.is_empty())
    }

    /// The new address of the byte at `offset` in the old slot.
    fn address(&self, offset: u64, build: &mut Builder) -> Address {
        let position = self.piece_at(offset);
        accesses::advance(build, self.addresses[position], offset - self.pieces[position].bytes.start)
    }

    /// The first piece that ends after `offset`.
    fn piece_at(&self, offset: u64) -> usize {
        self.pieces.partition_point(|piece| piece.bytes.end <= offset)
    }
}

/// How to fill or copy a whole piece as one value, unless it must stay a fill or copy for `mem2reg` to look at.
fn transfer_of_whole(piece: &Piece, role: Role, source: Address, build: &Builder) -> Option<BulkMethod> {
    if !accesses::can_copy_as(build.context, piece.ty) {
        return None;
    }
    match role {
        Role::Fill => {
            let is_zero = build.body.constant_int(build.context, source.pointer) == Some(0);
            let is_narrow = piece.bytes.end - piece.bytes.start <= bits::WIDEST_CONSTANT;
            (is_zero || (is_narrow && bits::is_whole_bytes(build.context, piece.ty)))
                .then_some(BulkMethod::Fill)
        }
        _ if piece.is_used_in_parts => None,
        Role::CopyInto if piece.is_copied_out => Some(BulkMethod::LoadBytes),
        _ => Some(BulkMethod::Load),
    }
}

/// Drops the access's `invariant.group`, which promises that one pointer always gives one value. Accesses
/// that went through `llvm.launder.invariant.group` had pointers of their own, and now share the piece's.
fn drop_invariant_group(access: Op, build: &mut Builder) {
    let op = build.body.view(build.context, access);
    let key = match op.text("ll.metadata") {
        Some(metadata) if metadata.contains("!invariant.group") => "ll.metadata",
        _ if op.flag("invariantGroup") => "invariantGroup",
        _ => return,
    };
    build.body.remove_attribute(access, build.context.name(key));
}

/// Makes a fill or copy like `access`, for a part of its bytes.
fn shorten(access: Op, target: Value, source: Value, length: u64, build: &mut Builder) {
    // `memcpy.inline` and its kin have their length in an attribute, and not in a third operand.
    let is_inline = build.body.operands(access).len() == 2;
    let count = (!is_inline).then(|| build.integer(length.into(), Type::I64));
    let operands: Vec<Value> = [target, source].into_iter().chain(count).collect();
    let op = build.op(build.body.def(access), &operands, &[]);
    let no = build.context.int_attr(0, Type::I1);
    build.set(op, "isVolatile", no);
    if is_inline {
        let length = build.context.int_attr(length.into(), Type::I64);
        build.set(op, "len", length);
    }
}
