//! Making the loads, stores and addresses of the llvm dialect that stand in for fills and copies.

use phiground_ir::dialects::llvm;
use phiground_ir::{Builder, Context, Op, OpRef, Type, Value};

use super::bits;

/// An address, and the alignment that it is known to have.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub pointer: Value,
    pub align: u64,
}

/// How a fill or a copy gets the value that it stores.
#[derive(Clone, Copy)]
pub(crate) enum BulkMethod {
    /// The source is the byte to repeat.
    Fill,
    /// A plain load, which makes the whole value poison if one byte of the source is.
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

/// Makes the ops for a fill or a copy of one value of `ty`.
pub(crate) fn transfer(
    build: &mut Builder,
    transfer: BulkMethod,
    ty: Type,
    target: Address,
    source: Address,
) {
    let value = match (transfer, bits::width(build.context, ty)) {
        (BulkMethod::Fill, _) => bits::splat(build, source.pointer, ty),
        (BulkMethod::LoadBytes, Some(width)) => {
            let byte_vector = bits::byte_vector((width / 8).into(), build.context);
            let bytes = load(build, source, byte_vector);
            bits::reinterpret(build, bytes, ty)
        }
        // A non-integral pointer cannot be made from bytes, so it is only ever copied whole.
        (BulkMethod::Load, _) | (BulkMethod::LoadBytes, None) => load(build, source, ty),
    };
    store(build, value, target);
}

pub(crate) fn load(build: &mut Builder, from: Address, ty: Type) -> Value {
    let load = build.op(&llvm::LOAD, &[from.pointer], &[ty]);
    set_alignment(build, load, from.align);
    build.body.result(load)
}

pub(crate) fn store(build: &mut Builder, value: Value, to: Address) {
    let store = build.op(&llvm::STORE, &[value, to.pointer], &[]);
    set_alignment(build, store, to.align);
}

pub(crate) fn set_alignment(build: &mut Builder, op: Op, align: u64) {
    let align = build.context.int_attr(align.into(), Type::I64);
    build.set(op, "alignment", align);
}

/// The address `offset` bytes on, in the same object.
pub(crate) fn advance(build: &mut Builder, base: Address, offset: u64) -> Address {
    if offset == 0 {
        return base;
    }
    // An index that is part of the op has 29 bits with its sign. A greater one must be an operand.
    let index = if offset < 1 << 28 { offset.into() } else { llvm::DYNAMIC_INDEX };
    let mut operands = vec![base.pointer];
    if index == llvm::DYNAMIC_INDEX {
        operands.push(build.integer(offset.into(), Type::I64));
    }
    let op = build.op(&llvm::GETELEMENTPTR, &operands, &[build.body.type_of(base.pointer)]);
    let attributes = [
        ("elem_type", build.context.type_attr(Type::I8)),
        ("noWrapFlags", build.context.int_attr(llvm::IN_BOUNDS, Type::I32)),
        ("rawConstantIndices", build.context.dense_array_attr(Type::I32, [index])),
    ];
    attributes.into_iter().for_each(|(key, attr)| build.set(op, key, attr));
    Address { pointer: build.body.result(op), align: align_at(base.align, offset) }
}
