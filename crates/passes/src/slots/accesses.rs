//! Making the loads, stores and addresses of the llvm dialect that stand in for fills and copies.

use phiground_ir::dialects::llvm;
use phiground_ir::{Context, Op, OpRef, Type, Value};

use super::bits;
use crate::build::Builder;

/// An address, and the alignment that it is known to have.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub pointer: Value,
    pub align: u64,
}

/// How a fill or a copy gets the value that it stores.
#[derive(Clone, Copy)]
pub(crate) enum Transfer {
    /// The source is the byte to repeat.
    Fill,
    /// A plain load. It makes the whole value poison if one byte of the source is.
    Load,
    /// A load of single bytes, for a target whose bytes something will tell apart.
    LoadBytes,
}

impl Address {
    /// The operand of a fill or copy at `position`.
    pub fn operand(op: OpRef, position: usize) -> Self {
        let align = op.parameter(position).alignment().filter(|align| align.is_power_of_two());
        Self { pointer: op.operands()[position], align: align.unwrap_or(1) }
    }
}

/// The alignment of what lies `offset` bytes after something that has `align`.
pub(crate) fn align_at(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros().min(32)
}

/// Whether a load and a store of the type move every bit of the bytes that they touch.
pub(crate) fn can_copy_as(context: &Context, ty: Type) -> bool {
    bits::is_whole_bytes(context, ty) || context.is_non_integral_pointer(ty)
}

impl Builder<'_> {
    /// A fill or a copy of one value of `ty`.
    pub fn transfer(&mut self, transfer: Transfer, ty: Type, target: Address, source: Address) {
        let value = match (transfer, bits::width(self.context, ty)) {
            (Transfer::Fill, _) => self.splat(source.pointer, ty),
            (Transfer::LoadBytes, Some(width)) => {
                let byte_vector = bits::byte_vector((width / 8).into(), self.context);
                let bytes = self.load(source, byte_vector);
                self.reinterpret(bytes, ty)
            }
            // A non-integral pointer cannot be made from bytes, so it is only ever copied whole.
            (Transfer::Load, _) | (Transfer::LoadBytes, None) => self.load(source, ty),
        };
        self.store(value, target);
    }

    pub fn load(&mut self, from: Address, ty: Type) -> Value {
        let load = self.op(&llvm::LOAD, &[from.pointer], &[ty]);
        self.align(load, from.align);
        self.body.result(load)
    }

    pub fn store(&mut self, value: Value, to: Address) {
        let store = self.op(&llvm::STORE, &[value, to.pointer], &[]);
        self.align(store, to.align);
    }

    pub fn align(&mut self, op: Op, align: u64) {
        let align = self.context.int_attr(align.into(), Type::I64);
        self.set(op, "alignment", align);
    }

    /// The address `offset` bytes on, in the same object.
    pub fn advance(&mut self, base: Address, offset: u64) -> Address {
        if offset == 0 {
            return base;
        }
        let op = self.op(&llvm::GETELEMENTPTR, &[base.pointer], &[self.body.type_of(base.pointer)]);
        let index = if offset < 1 << 28 { offset.into() } else { llvm::DYNAMIC_INDEX };
        if index == llvm::DYNAMIC_INDEX {
            let offset = Builder::before(op, self.context, self.body).integer(offset.into(), Type::I64);
            self.body.add_operand(op, offset);
        }
        let attributes = [
            ("elem_type", self.context.type_attr(Type::I8)),
            ("noWrapFlags", self.context.int_attr(llvm::IN_BOUNDS, Type::I32)),
            ("rawConstantIndices", self.context.dense_array_attr(Type::I32, [index])),
        ];
        attributes.into_iter().for_each(|(key, attr)| self.set(op, key, attr));
        Address { pointer: self.body.result(op), align: align_at(base.align, offset) }
    }
}
