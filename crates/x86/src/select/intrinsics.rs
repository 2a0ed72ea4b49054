//! The intrinsics that reach us as calls, because they have no row in the op table, and the C library's square root.

use phiground_ir::table::{FloatPredicate, IntOp, MathOp};
use phiground_ir::{OpRef, Type, Value};

use super::{Selected, Selector, Unsupported};
use crate::build::{Argument, Int, Part, Parts, Piece, Scalar};

impl Selector<'_> {
    /// Selects a call of the intrinsic `llvm.NAME`.
    pub(super) fn intrinsic(&mut self, call: OpRef, name: &str) -> Selected {
        let is =
            |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        if is("eh.typeid.for") {
            return self.type_id_for(call);
        }
        if let Some(selected) = self.frame_intrinsic(call, name) {
            return selected;
        }
        let parts: Parts = match (call.call_arguments(), call.results()) {
            (&[pointer, mask], [_]) if is("ptrmask") => {
                let pointer = self.word(pointer, false)?;
                let mask = self.word(mask, true)?;
                Int::word(self.build.word_op(IntOp::And, pointer, mask)).parts()
            }
            // The answer for an object of unknown size is always right.
            (&[_, wants_least, ..], &[size]) if is("objectsize") => {
                let width = self.width(self.body.type_of(size))?;
                let wants_least = self.int(wants_least)?;
                let wants_least = self.build.resize(wants_least, width, false);
                self.build.int_op_with(IntOp::Sub, wants_least, 1).parts()
            }
            (&[table, offset], [_]) if is("load.relative") => {
                let table = self.word(table, false)?;
                let offset = self.word(offset, true)?;
                let entry = self.build.index(table, offset, 1);
                let distance = self.build.load(entry, Piece::new(Scalar::Int(32), 0));
                let distance = self.build.resize(Int::narrow(distance, 32), 64, true).low;
                Int::word(self.build.index(table, distance, 1)).parts()
            }
            (&[float], &[result]) if is("fptosi.sat") || is("fptoui.sat") => {
                let width = self.width(self.body.type_of(result))?;
                self.saturating_conversion(float, width, is("fptosi.sat"))?.parts()
            }
            (&[float], [_]) if is("modf") => self.split_float("modf", float, None)?,
            (&[float], [_]) if is("frexp") && name.ends_with(".i32") => {
                self.split_float("frexp", float, Some(Scalar::Int(32)))?
            }
            (&[float], [_]) if is("sincos") => {
                let size = self.float_size(self.body.type_of(float))?;
                let float = self.part(float)?;
                [MathOp::Sin, MathOp::Cos].into_iter().map(|op| self.build.math(op, &[float], size)).collect()
            }
            _ => {
                return Err(Unsupported::Intrinsic(
                    call.callee().map(|callee| self.context.show_symbol(callee)).unwrap_or_default(),
                ));
            }
        };
        self.define(call.results()[0], &parts)
    }

    /// Selects a call of the external function `name`, if that is the square root.
    pub(super) fn library_sqrt(&mut self, call: OpRef, name: &str) -> Option<Selected> {
        let ty = match name {
            "sqrt" => Type::F64,
            "sqrtf" => Type::F32,
            _ => return None,
        };
        let fits = [call.operands(), call.results()].iter().all(|values| self.body.types_of(values).eq([ty]));
        if !fits {
            return None;
        }
        let size = self.float_size(ty).ok()?;
        let operand = self.part(call.operands()[0]).ok()?;
        let root = self.build.library_sqrt(operand, size);
        Some(self.define_part(call, root))
    }

    /// Calls a function that returns one part of a float and stores the other, which is a float unless given.
    fn split_float(&mut self, name: &str, float: Value, stored: Option<Scalar>) -> Selected<Parts> {
        let size = self.float_size(self.body.type_of(float))?;
        let cell = self.build.slot(8, 8);
        let arguments = [Argument::new(self.part(float)?, Scalar::Float(size)), Argument::word(cell)];
        let returned = self.build.call_math(name, &arguments, Scalar::Float(size), size);
        Ok([returned, self.build.load(cell, Piece::new(stored.unwrap_or(Scalar::Float(size)), 0))].into())
    }

    fn saturating_conversion(&mut self, float: Value, width: u32, signed: bool) -> Selected<Int> {
        let size = self.float_size(self.body.type_of(float))?;
        let float = self.part(float)?;
        let mut result = self.build.float_to_int(float, size, width, signed);
        let (max, end) = match signed {
            true => (i128::MAX >> (128 - width), 2f64.powi(width as i32 - 1)),
            false => (-1, 2f64.powi(width as i32)),
        };
        let cases = [
            (FloatPredicate::Oge, end, max),
            (FloatPredicate::Olt, if signed { -end } else { 0.0 }, !max),
            (FloatPredicate::Uno, 0.0, 0),
        ];
        for (predicate, bound, value) in cases {
            let holds = self.build.compare_floats(predicate, float, Part::float(bound, size), size);
            result = self.build.select_int(holds, result.like(value), result);
        }
        Ok(result)
    }
}
