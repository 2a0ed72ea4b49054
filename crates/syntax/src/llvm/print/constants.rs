//! Printing operands. A constant is an op in the IR, and is printed in place of each use of its value.

use std::fmt::Write;

use phiground_ir::dialects::llvm::DSO_LOCAL_EQUIVALENT;
use phiground_ir::dialects::llvm::kept::{self, BLOCK_HOLE, VALUE_HOLE};
use phiground_ir::{Attr, AttrKind, Meaning, OpRef, StructType, Type, TypeKind, Value, write_quoted};

use super::Printer;
use crate::llvm::words::{HEX_FLOATS, in_literal_order};
use crate::output::Print;

impl Printer<'_> {
    /// Prints a type and a value.
    #[inline]
    pub(super) fn operand(&mut self, value: Value) -> &mut Self {
        self.ty(self.body.type_of(value)).put(" ").value(value)
    }

    pub(super) fn operands(&mut self, values: &[Value]) -> &mut Self {
        self.list(values, |this, &value| this.operand(value))
    }

    #[inline]
    pub(super) fn value(&mut self, value: Value) -> &mut Self {
        if let Some(name) = self.names.of_value(value) {
            let start = self.out.position();
            let id = self.id;
            self.local(name).out.mark_value(start, id, value);
        } else if let Some(op) = self.body.defining_op(value) {
            self.constant(self.body.view(self.context, op));
        } else {
            // A lesson shows phis that still wait for operands.
            self.put("?");
        }
        self
    }

    #[inline(never)]
    fn constant(&mut self, op: OpRef) -> &mut Self {
        let ty = op.result_type(0);
        match op.meaning() {
            Meaning::Constant => self.literal(op.attr("value").unwrap_or(Attr::UNIT), ty),
            Meaning::Undef => self.put("undef"),
            Meaning::Poison => self.put("poison"),
            Meaning::Zero => match self.context[ty] {
                TypeKind::Pointer { .. } => self.put("null"),
                TypeKind::Int { .. } => self.scalar(0, ty),
                _ => self.put("zeroinitializer"),
            },
            Meaning::AddressOf => {
                self.put(if op.def() == &DSO_LOCAL_EQUIVALENT { "dso_local_equivalent " } else { "" });
                op.addressed_symbol().into_iter().fold(self, Self::symbol)
            }
            Meaning::InsertValue | Meaning::InsertElement if let Some(members) = members(op) => {
                self.aggregate(ty, &members)
            }
            _ if op.def() == &kept::CONSTANT => self.kept(op),
            Meaning::Other(_) => self.put("none"),
            _ => self.put(op.llvm_word()).put(" ").flags(op).put("(").computation(op, true).put(")"),
        }
    }

    fn aggregate(&mut self, ty: Type, members: &[Value]) -> &mut Self {
        let (open, close) = self.brackets(ty);
        self.put(open).operands(members).put(close)
    }

    fn brackets(&self, ty: Type) -> (&'static str, &'static str) {
        match self.context[ty] {
            TypeKind::Struct(StructType { packed: true, .. }) => ("<{ ", " }>"),
            TypeKind::Struct(_) => ("{ ", " }"),
            TypeKind::Vector { .. } => ("<", ">"),
            _ => ("[", "]"),
        }
    }

    /// Prints the text that the reader kept for the op, with the op's operands and edges in its holes.
    pub(super) fn kept(&mut self, op: OpRef) -> &mut Self {
        let mut values = op.operands().iter();
        let mut edges = op.body.edges(op.op).iter();
        for piece in op.text(kept::TEXT).unwrap_or_default().split_inclusive([VALUE_HOLE, BLOCK_HOLE]) {
            if let Some(text) = piece.strip_suffix(VALUE_HOLE)
                && let Some(&value) = values.next()
            {
                self.put(text).value(value);
            } else if let Some(text) = piece.strip_suffix(BLOCK_HOLE)
                && let Some(&edge) = edges.next()
            {
                self.put(text).target(edge);
            } else {
                self.put(piece);
            }
        }
        self
    }

    pub(super) fn literal(&mut self, literal: Attr, ty: Type) -> &mut Self {
        let context = self.context;
        match (&context[literal], &context[ty]) {
            (AttrKind::Int { value, .. }, _) => self.scalar(*value, ty),
            (AttrKind::Float { bits, .. }, _) => self.scalar((*bits).into(), ty),
            (
                AttrKind::Dense { values, .. },
                kind @ (TypeKind::Array { element, .. } | TypeKind::Vector { element, .. }),
            ) => {
                let is_splat = kind.element().is_some() && values.len() == 1;
                let (open, close) = if is_splat { ("splat (", ")") } else { self.brackets(ty) };
                self.put(open)
                    .list(values, |this, &value| this.ty(*element).put(" ").scalar(value, *element))
                    .put(close)
            }
            (AttrKind::Opaque { text, .. }, TypeKind::Float(kind)) => {
                let bits = u128::from_str_radix(context[*text].trim_start_matches("0x"), 16).unwrap_or(0);
                if let Some(&(_, letter, digits)) = HEX_FLOATS.iter().find(|row| row.0 == kind.name) {
                    _ = write!(self.out.text, "0x{letter}{:0digits$X}", in_literal_order(bits, letter));
                }
                self
            }
            (AttrKind::Opaque { text, .. }, _) => {
                self.put(if context[*text].starts_with("0x") { "u" } else { "" }).put(&context[*text])
            }
            _ => {
                write_quoted(&mut self.put("c").out.text, context.bytes(literal).unwrap_or_default());
                self
            }
        }
    }

    /// Prints an integer, or a float given as its bits.
    #[inline]
    pub(super) fn scalar(&mut self, value: i128, ty: Type) -> &mut Self {
        match ty {
            Type::I1 => self.put(if value & 1 == 0 { "false" } else { "true" }),
            Type::F32 => self.double(widened(value as u32)),
            Type::F64 => self.double(value as u64),
            _ if let Ok(small) = i64::try_from(value) => self.number(small),
            _ => self.number(value),
        }
    }

    /// Prints a float as LLVM does: with seven digits where those are exact, and else as its bits.
    fn double(&mut self, bits: u64) -> &mut Self {
        let digits = format!("{:.6e}", f64::from_bits(bits));
        let parts = digits
            .split_once('e')
            .and_then(|(mantissa, exponent)| Some((mantissa, exponent.parse::<i32>().ok()?)));
        let is_exact = digits.parse().map(f64::to_bits) == Ok(bits);
        _ = match parts {
            Some((mantissa, exponent)) if is_exact => write!(self.out.text, "{mantissa}e{exponent:+03}"),
            _ => write!(self.out.text, "0x{bits:016X}"),
        };
        self
    }
}

/// The bits of the `double` that equals a `float`. The hardware's conversion would change a signalling NaN.
fn widened(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        nan if nan.is_nan() => u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29,
        number => f64::from(number).to_bits(),
    }
}

/// The members of the aggregate that a chain of insertions builds, given its last op. The chain must fill every
/// place in order, as the reader's chains do.
fn members(mut op: OpRef) -> Option<Vec<Value>> {
    let mut members = Vec::new();
    let mut remaining = match &op.context[op.result_type(0)] {
        TypeKind::Struct(structure) => structure.fields.as_ref()?.len() as u64,
        TypeKind::Array { length, .. } => *length,
        kind => kind.element_count()?,
    };
    while remaining > 0 {
        remaining -= 1;
        let place = match op.meaning() {
            Meaning::InsertValue => *op.position().first()?,
            Meaning::InsertElement => op.body.constant_int(op.context, op.operands()[2])?,
            _ => return None,
        };
        if place != i128::from(remaining) {
            return None;
        }
        members.push(op.operands()[1]);
        op.op = op.body.defining_op(op.operands()[0])?;
    }
    members.reverse();
    Some(members)
}
