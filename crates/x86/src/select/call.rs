//! Calls, and the two ends of a function.
//!
//! This module turns typed values and their attributes into the [`Part`]s, one for each register or stack
//! word, that the builder passes. A [`Piece`] is the type of a part, and a [`Passing`] says whether an
//! argument goes as a piece or as a `byval` copy on the stack. [`super::carriers`] handles the types that a
//! call passes in other pieces than the function holds them in.

use phiground_ir::table::Sign::{self, Signed};
use phiground_ir::{Body, Meaning, OpRef, Parameter, Type, Value};

use super::carriers::Direction;
use super::{Selected, Selector, Unsupported};
use crate::attributes;
use crate::build::{Argument, Part, Passing, Piece, Scalar};
use crate::machine::Size;

/// A larger `byval` argument is refused.
const MAX_BY_VALUE_BYTES: u64 = 1 << 28;
/// Aligning the stack pointer further could step over a guard page.
const MAX_BY_VALUE_ALIGNMENT: u64 = 4096;

impl<'a> Selector<'a> {
    /// Receives the function's arguments.
    pub(super) fn enter(&mut self) -> Selected {
        let function = self.definition.op;
        let entry = self.body.entry(Body::ROOT).ok_or(Unsupported::Op)?;
        let arguments = self.body.arguments(entry);
        self.check_avx(Some(function), arguments)?;
        let mut passings = Vec::new();
        for (position, &argument) in arguments.iter().enumerate() {
            self.add_passings(self.body.type_of(argument), &[function.parameter(position)], &mut passings)?;
        }
        let results = self.result_pieces(function.signature().ok_or(Unsupported::Op)?.1.iter().copied())?;
        let parts = self.build.enter(&passings, &results, function.is_variadic());
        self.receive(arguments, &parts, Direction::Argument)?;
        self.keep_unknown_personality()?;
        if self.protected_allocas.is_some() {
            self.build.set_guard();
        }
        let struct_return =
            (0..arguments.len()).find(|&position| function.parameter(position).struct_return().is_some());
        self.struct_return = struct_return.map(|position| self.part(arguments[position])).transpose()?;
        Ok(())
    }

    /// Selects a return.
    pub(super) fn leave(&mut self, op: OpRef) -> Selected {
        self.check_avx(Some(self.definition.op), op.operands())?;
        let mut pieces = self.result_pieces(self.body.types_of(op.operands()))?;
        let mut parts = Vec::new();
        for (position, &value) in op.operands().iter().enumerate() {
            let attributes = [self.definition.op.parameter_in("res_attrs", position)];
            self.add_extended(value, &attributes, Direction::Result, &mut parts)?;
        }
        // The ABI has a function with an `sret` argument return that pointer.
        if parts.is_empty()
            && let Some(pointer) = self.struct_return
        {
            pieces.push(Piece::new(Scalar::WORD, 0));
            parts.push(pointer);
        }
        self.build.leave(&pieces, &parts);
        Ok(())
    }

    pub(super) fn call(&mut self, op: OpRef<'a>) -> Selected {
        attributes::calls::check_call(op).map_err(Unsupported::Named)?;
        // `own` is what the attributes of the call itself ask for, as opposed to those of the callee.
        let own = self.call_requests(op)?;
        let name = op.callee().map_or("", |name| &self.context[name]);
        if op.is_idle_call() {
            return Ok(());
        }
        if let Some(intrinsic) = name.strip_prefix("llvm.") {
            return self.intrinsic(op, intrinsic);
        }
        let (callee, known) = self.callee(op, &own)?;
        if callee.has_landing_pad && callee.returns_twice {
            return Err(Unsupported::Feature("a landing pad for a function that returns twice"));
        }
        // A call by address may have another type than its function, so only a direct one goes by the declaration.
        let named = if op.callee().is_some() { known } else { None };
        if let Some(selected) = named.and_then(|named| self.special_call(op, &own, named)) {
            return selected;
        }
        let declaration = named.map_or(op, |named| named.op);
        for values in [op.call_arguments(), op.results()] {
            self.check_avx(named.map(|named| named.op), values)?;
        }
        let mut passings = Vec::new();
        let mut parts = Vec::new();
        for (position, &value) in op.call_arguments().iter().enumerate() {
            let attributes = [op.parameter(position), declaration.parameter(position)];
            self.add_passings(self.body.type_of(value), &attributes, &mut passings)?;
            self.add_extended(value, &attributes, Direction::Argument, &mut parts)?;
        }
        let arguments: Vec<_> =
            parts.into_iter().zip(passings).map(|(part, passing)| Argument { part, passing }).collect();
        let results = self.result_pieces(self.body.types_of(op.results()))?;
        let results = if op.is_guaranteed_tail_call() {
            self.tail_call(op, callee, &arguments, &results)?
        } else {
            self.build.call(callee, &arguments, &results)
        };
        self.receive(op.results(), &results, Direction::Result)
    }

    /// Selects `va_start`, `va_copy` or `va_arg`.
    pub(super) fn variadic(&mut self, op: OpRef) -> Selected {
        if self.unit.target.foreign_libc.as_ref().is_some_and(|library| !library.has_our_convention) {
            return Err(Unsupported::Feature("the va_list of another target"));
        }
        let list = self.part(op.operands()[0])?;
        match op.meaning() {
            Meaning::VaStart => self
                .build
                .start_variadic(list)
                .ok_or(Unsupported::Feature("variable arguments in a function that has none")),
            Meaning::VaCopy => {
                self.build.copy_variadic(list, self.part(op.operands()[1])?);
                Ok(())
            }
            _ => {
                let ty = op.result_type(0);
                let next = match self.unboxed(ty)? {
                    [piece] => [self.build.next_variadic(list, piece.scalar)].into_iter().collect(),
                    pieces @ [Piece { is_x87: true, .. }, _] => {
                        self.build.next_variadic_long_double(list, pieces)
                    }
                    _ => return Err(Unsupported::Type(ty)),
                };
                self.define(op.results()[0], &next)
            }
        }
    }

    /// Appends how each part of an argument of this type is passed.
    fn add_passings(&self, ty: Type, attributes: &[Parameter], passings: &mut Vec<Passing>) -> Selected {
        let by_value = attributes.iter().find_map(|attribute| attribute.by_value());
        let (Some(copied), true) = (by_value, self.context[ty].is_pointer()) else {
            passings.extend(self.carriers(ty, Direction::Argument)?.iter().copied().map(Passing::Piece));
            return Ok(());
        };
        let (size, natural) = self.footprint(copied)?;
        let align = attributes.iter().find_map(|attribute| attribute.alignment()).unwrap_or(natural).max(8);
        if !align.is_power_of_two() || align > MAX_BY_VALUE_ALIGNMENT || size > MAX_BY_VALUE_BYTES {
            return Err(Unsupported::Feature("so large or so aligned a byval argument"));
        }
        passings.push(Passing::Copy { size, align });
        Ok(())
    }

    /// Appends the parts in which `value` is passed. C passes a narrow integer extended to 32 bits, and a
    /// `_Bool` as 0 or 1.
    pub(super) fn add_extended(
        &mut self,
        value: Value,
        attributes: &[Parameter],
        direction: Direction,
        parts: &mut Vec<Part>,
    ) -> Selected {
        let sign = Sign::signed_if(attributes.iter().any(|attribute| attribute.is_sign_extended()));
        let is_extended = sign == Signed || attributes.iter().any(|attribute| attribute.is_zero_extended());
        for (part, scalar) in self.carry(value, direction)? {
            parts.push(match scalar {
                Scalar::Int(width) if is_extended || width == 1 => {
                    self.build.extend(part, width, sign, Size::computing(width))
                }
                _ => part,
            });
        }
        Ok(())
    }

    /// The pieces in which results of these types are returned.
    pub(super) fn result_pieces(&self, types: impl Iterator<Item = Type>) -> Selected<Vec<Piece>> {
        let mut pieces = Vec::new();
        for ty in types {
            self.check_may_escape(ty)?;
            pieces.extend_from_slice(&self.carriers(ty, Direction::Result)?);
        }
        Ok(pieces)
    }

    /// The pieces of a type that a call passes just as the function holds it.
    pub(super) fn unboxed(&self, ty: Type) -> Selected<&'a [Piece]> {
        let repr = self.repr(ty)?;
        if repr.is_passed_as_held() { Ok(&repr.pieces) } else { Err(Unsupported::Type(ty)) }
    }
}
