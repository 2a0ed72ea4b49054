//! Addresses and their lifetimes, and the types that the forms of aggregates and vectors leave out.

use phiground_ir::dialects::llvm::{
    DYNAMIC_INDEX, IN_BOUNDS, NO_SIGNED_OFFSET_WRAP, NO_UNSIGNED_OFFSET_WRAP,
};
use phiground_ir::{OpRef, StructType, Type, TypeKind};

use crate::cursor::{Parse, fail};
use crate::mlir::faults;
use crate::mlir::forms::{Completion, Irregular};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "llvm.getelementptr", read: read_element_address, print: print_element_address },
    Irregular { name: "llvm.intr.lifetime.start", read: read_lifetime, print: print_lifetime },
    Irregular { name: "llvm.intr.lifetime.end", read: read_lifetime, print: print_lifetime },
];

pub const COMPLETIONS: &[(&str, Completion)] = &[
    ("llvm.alloca", drop_zero_alignment),
    ("llvm.extractvalue", |reader| member_type(reader).map(|ty| reader.op.results.push((0, ty)))),
    ("llvm.insertvalue", |reader| member_type(reader).map(|ty| reader.op.uses[0].ty = Some(ty))),
    ("llvm.shufflevector", shuffled_type),
    ("llvm.cmpxchg", exchanged_type),
    ("llvm.intr.coro.suspend", type_the_token),
];

const NO_WRAP: &[(&str, i128)] =
    &[("inbounds", IN_BOUNDS), ("nusw", NO_SIGNED_OFFSET_WRAP), ("nuw", NO_UNSIGNED_OFFSET_WRAP)];

fn read_element_address(reader: &mut Reader, _: usize) -> Parse<Next> {
    let mut flags = 0;
    reader.cursor.eat("none");
    while let Some((_, bits)) = NO_WRAP.iter().find(|(word, _)| reader.cursor.eat(word)) {
        flags |= bits;
        reader.cursor.eat("|");
    }
    if flags != 0 {
        let flags = reader.context().int_attr(flags, Type::I32);
        reader.set("noWrapFlags", flags);
    }
    reader.operand(0)?;
    reader.cursor.expect("[")?;
    let indices = reader.list("]", |reader| match reader.cursor.peek() {
        b'%' => reader.operand(1).map(|()| DYNAMIC_INDEX),
        _ => reader.integer(Type::I32),
    })?;
    reader.set_numbers("rawConstantIndices", Type::I32, indices);
    reader.attributes()?;
    reader.cursor.expect(":")?;
    let signature = reader.cursor.position();
    reader.signature_of(None, None)?;
    if reader.cursor.peek() != b',' && reader.imply_element_type(signature) {
        return Ok(Next::End);
    }
    reader.cursor.expect(",")?;
    reader.ty().map(|ty| reader.set_type("elem_type", ty))?;
    Ok(Next::End)
}

fn print_element_address(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    let mut flags = op.int("noWrapFlags").unwrap_or(0);
    let mut separator = " ";
    for (word, bits) in NO_WRAP {
        if flags & bits == *bits {
            printer.put(separator).put(word);
            flags &= !bits;
            separator = "|";
        }
    }
    printer.put(" ").value(op.operands()[0]).put("[").list(op.indices(), |printer, index| match index {
        Ok(number) => printer.number(number),
        Err(value) => printer.value(value),
    });
    printer.put("]").attributes(op, &["elem_type", "noWrapFlags", "rawConstantIndices"]).put(" : ");
    printer.signature_of(op.operands(), op.results()).put(", ").ty(op.type_attr("elem_type")?);
    None
}

/// Reads a lifetime marker, which before MLIR 22 had a size before its pointer.
fn read_lifetime(reader: &mut Reader, _: usize) -> Parse<Next> {
    if matches!(reader.cursor.peek(), b'-' | b'0'..=b'9') {
        let start = reader.cursor.position();
        reader.integer(Type::I64)?;
        reader.tolerate(start, faults::OLD_LIFETIME);
        reader.cursor.expect(",")?;
    }
    reader.operand(0)?;
    reader.attributes()?;
    reader.cursor.expect(":")?;
    reader.operand_types(0).map(|()| Next::End)
}

fn print_lifetime(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    printer.put(" ").values(op.operands()).attributes(op, &[]).put(" : ").types_of(op.operands());
    None
}

fn drop_zero_alignment(reader: &mut Reader) -> Parse {
    let context = &reader.module.context;
    let attributes = &mut reader.op.attributes;
    attributes
        .retain(|entry| context[entry.value].as_int() != Some(0) || &context[entry.name] != "alignment");
    Ok(())
}

/// The type that the form has given to an operand. These forms state only one.
fn written_type(reader: &Reader) -> Type {
    reader.op.uses.iter().find_map(|operand| operand.ty).unwrap_or(Type::NONE)
}

fn numbers<'r>(reader: &'r Reader, key: &str) -> &'r [i128] {
    let context = &reader.module.context;
    context.lookup(&reader.op.attributes, key).and_then(|attr| context[attr].as_numbers()).unwrap_or_default()
}

/// The type of the member at the `position` of an `extractvalue` or an `insertvalue`.
fn member_type(reader: &mut Reader) -> Parse<Type> {
    let context = &reader.module.context;
    numbers(reader, "position").iter().try_fold(written_type(reader), |ty, &index| {
        let member = u64::try_from(index).ok().and_then(|index| context[ty].member(index));
        let refusal = || fail(reader.op_span(), format!("{} has no member {index}", context.show_type(ty)));
        member.map_or_else(refusal, Ok)
    })
}

/// The result of a `shufflevector` has its operands' element type, and as many lanes as its mask.
fn shuffled_type(reader: &mut Reader) -> Parse {
    let lanes = numbers(reader, "mask").len() as i64;
    let (TypeKind::Vector { scalable, element, .. }, 1..) =
        (&reader.module.context[written_type(reader)], lanes)
    else {
        return fail(reader.op_span(), "llvm.shufflevector needs a vector type, and at least one lane");
    };
    let shuffled = TypeKind::Vector { shape: [lanes].into(), scalable: scalable & 1, element: *element };
    let ty = reader.context().intern_type(shuffled);
    reader.op.results.push((0, ty));
    Ok(())
}

/// The result of a `cmpxchg` is a struct of the old value and a flag for success.
fn exchanged_type(reader: &mut Reader) -> Parse {
    let fields = reader.op.uses[1].ty.map(|value| [value, Type::I1].into());
    let ty = reader.context().intern_type(TypeKind::Struct(StructType { name: None, fields, packed: false }));
    reader.op.results.push((0, ty));
    Ok(())
}

/// The first operand of `coro.suspend` is a token, whose type the form leaves out.
fn type_the_token(reader: &mut Reader) -> Parse {
    reader.op.uses[0].ty = Some(reader.opaque_type("!llvm.token"));
    Ok(())
}
