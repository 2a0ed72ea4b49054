//! Inline assembly.
//!
//! A statement has a template and a list of [`constraints`], one for each *operand*. An operand is an argument of the
//! call, or for a direct output a member of its result. [`placement`] chooses a place for each operand. This module
//! moves the inputs to their places, fills in the [`template`], and fetches the outputs.
//!
//! An *indirect* operand is given by its address. A *tied* input shares the place of an output. To *bind* an
//! operand is to make it an argument of the machine instruction, to which the template can then refer.

mod constraints;
mod placement;
mod template;

use phiground_ir::table::Sign::{self, Unsigned};
use phiground_ir::{OpRef, Type, TypeKind, Value};
use regalloc2::{PReg, RegClass};

use self::constraints::Constraint;
use self::placement::{Constant, OperandFacts, Place};
use self::template::Bound;
use super::{Selected, Selector, Unsupported};
use crate::build::{AsmArgs, Int, Part, Parts, Scalar};
use crate::machine::{Base, Size};
use crate::{Syntax, attributes};

/// GCC allows 30 operands and alternatives, and Rust lists each register that a call clobbers as an output.
const MAX_CONSTRAINTS: usize = 256;

#[derive(Clone, Copy)]
struct Operand {
    /// The call's argument. A direct output has none.
    argument: Option<Value>,
    /// The type of the operand itself, and for an indirect one not that of its address. Only an indirect operand in
    /// memory can do without.
    ty: Option<Type>,
}

impl Selector<'_> {
    pub(super) fn inline_asm(&mut self, op: OpRef) -> Selected {
        attributes::calls::check_call(op).map_err(Unsupported::Named)?;
        self.call_requests(op)?;
        let text = op.text("asm_string").ok_or(Unsupported::Feature("a template that is not UTF-8"))?;
        let is_foreign =
            self.unit.target.foreign_libc.as_ref().is_some_and(|library| !library.has_our_convention);
        if is_foreign && !text.trim().is_empty() {
            return Err(Unsupported::Feature("inline assembly for another target"));
        }
        let list = op.text("constraints").ok_or(Unsupported::Op)?;
        if list.split([',', '|']).count() > MAX_CONSTRAINTS {
            return Err(Unsupported::Feature("so many constraints"));
        }
        let constraints::Constraints { operands: constraints, clobbers } =
            constraints::parse(list).map_err(Unsupported::Named)?;
        let operands = self.asm_operands(op, &constraints)?;

        let facts = (constraints.iter().zip(&operands))
            .map(|(constraint, &operand)| self.operand_facts(constraint, operand))
            .collect::<Selected<Vec<_>>>()?;
        let alternatives =
            constraints.iter().map(|constraint| constraint.alternatives.len()).max().unwrap_or(1);
        let place = |alternative| placement::place(&constraints, &facts, clobbers, alternative);
        // A constraint may list several alternatives. The first one under which every operand has a place is
        // taken.
        let places = (1..alternatives).fold(place(0), |found, next| found.or_else(|_| place(next)));
        let places = places.map_err(Unsupported::Named)?;

        let mut asm = self.build.begin_asm();
        let mut bound = Vec::new();
        for (index, constraint) in constraints.iter().enumerate() {
            let operand = operands[index];
            bound.push(match places[index] {
                Place::Tied(output) => self.bind_tied(&mut asm, operand, operands[output], bound[output])?,
                place => self.bind(&mut asm, constraint, operand, place)?,
            });
        }
        let syntax = if op.enum_case("asm_dialect") == Some(1) { Syntax::Intel } else { Syntax::Att };
        // A template can ask for a number that no other statement has, to make its labels unique.
        let unique_number =
            format!("{}{:07}", self.definition.number + 1, self.build.function.templates.len());
        let template = template::parse(text, syntax, &bound, &unique_number).map_err(Unsupported::Named)?;
        self.build.emit_asm(&mut asm, template, clobbers, op.flag("is_align_stack"));

        // All outputs are taken before any code can change the flags or `xmm15`.
        let mut outputs = Vec::new();
        for index in (0..constraints.len()).filter(|&index| constraints[index].is_output) {
            match (places[index], bound[index]) {
                (Place::Flag(cond), _) => outputs.push((index, self.build.asm_flag(cond))),
                (_, Bound::Register { arg, .. }) => outputs.push((index, self.build.asm_result(&asm, arg))),
                _ => {}
            }
        }
        let mut result = Parts::new();
        for (index, output) in outputs {
            let ty = operands[index].ty.ok_or(Unsupported::Op)?;
            let parts = self.parts_of_output(ty, output, places[index])?;
            match operands[index].argument {
                Some(pointer) => self.build.store_all(self.part(pointer)?, &self.repr(ty)?.pieces, &parts),
                None => result.extend(parts),
            }
        }
        let Some(&value) = op.results().first() else { return Ok(()) };
        let parts = self.parts_from_members(self.body.type_of(value), &result)?;
        self.define(value, &parts)
    }

    /// Pairs the constraints with the call's arguments and the members of its result.
    fn asm_operands(&self, op: OpRef, constraints: &[Constraint]) -> Selected<Vec<Operand>> {
        let mismatch =
            || Unsupported::Reason("the constraints of this inline assembly do not match its type".into());
        let result = self.body.types_of(op.results()).next();
        let mut results = match result.map(|ty| &self.context[ty]) {
            Some(kind @ TypeKind::Struct(_)) => (0..).map_while(|position| kind.member(position)).collect(),
            _ => Vec::from_iter(result),
        }
        .into_iter();
        let mut arguments = op.split_bundles().0.iter().copied().enumerate();
        let mut operands = Vec::new();
        for constraint in constraints {
            if constraint.is_output && !constraint.is_indirect {
                operands.push(Operand { argument: None, ty: Some(results.next().ok_or_else(mismatch)?) });
                continue;
            }
            let (position, argument) = arguments.next().ok_or_else(mismatch)?;
            let own_type = self.body.type_of(argument);
            let ty = match constraint.is_indirect {
                true if !self.context[own_type].is_pointer() => return Err(mismatch()),
                true => ["arg_attrs", "operand_attrs"]
                    .iter()
                    .find_map(|key| op.parameter_in(key, position).element_type()),
                false => Some(own_type),
            };
            operands.push(Operand { argument: Some(argument), ty });
        }
        if results.next().is_some() || arguments.next().is_some() { Err(mismatch()) } else { Ok(operands) }
    }

    fn operand_facts(&self, constraint: &Constraint, operand: Operand) -> Selected<OperandFacts> {
        let bits = operand.ty.and_then(|ty| self.bit_width(ty).ok());
        let mut facts = OperandFacts { bits, constant: None, needs_base: false };
        let Some(argument) = operand.argument else { return Ok(facts) };
        if constraint.is_indirect {
            facts.needs_base = !self.build.is_addressable(self.part(argument)?);
        } else if let Ok(int) = self.int(argument) {
            facts.constant =
                match (int.low, int.known(Sign::signed_if(int.width > 1)).zip(int.known(Unsigned))) {
                    (Part::Address(base @ Base::Symbol(_), offset), _) if int.width == 64 => {
                        Some(Constant::Symbol(base, offset))
                    }
                    (_, number) => number.map(|(signed, unsigned)| Constant::Number { signed, unsigned }),
                };
        }
        Ok(facts)
    }

    /// Makes an operand an argument of the statement's instruction, and puts an input in its place.
    fn bind(
        &mut self,
        asm: &mut AsmArgs,
        constraint: &Constraint,
        operand: Operand,
        place: Place,
    ) -> Selected<Bound> {
        let argument = || operand.argument.ok_or(Unsupported::Op);
        Ok(match place {
            Place::Register(at) if constraint.is_output => Bound::Register {
                arg: self.build.asm_output(asm, at),
                at,
                size: self.name_size(operand, at)?,
            },
            Place::Register(at) => self.bind_input(asm, operand, at)?,
            Place::Memory(base) if constraint.is_indirect => {
                Bound::Memory { arg: self.build.asm_memory(asm, self.part(argument()?)?, base) }
            }
            Place::Memory(_) => {
                let size = self.repr_of(argument()?)?.size;
                let copy = self.build.slot(size, 16);
                self.store_value(copy, argument()?)?;
                Bound::Memory { arg: self.build.asm_memory(asm, copy, None) }
            }
            Place::Pointee(base) => {
                let pointer = self.int(argument()?)?.low;
                Bound::Memory { arg: self.build.asm_memory(asm, pointer, Some(base)) }
            }
            Place::Number(number) => Bound::Number(number),
            Place::Symbol(base, offset) => Bound::Symbol { arg: asm.symbol(base, offset) },
            Place::Flag(_) | Place::Tied(_) => Bound::Flag,
        })
    }

    /// Puts an input in the place that an output has been bound to.
    fn bind_tied(
        &mut self,
        asm: &mut AsmArgs,
        input: Operand,
        output: Operand,
        bound: Bound,
    ) -> Selected<Bound> {
        match (bound, input.argument, output.argument) {
            (Bound::Register { at, .. }, ..) if !asm.reads(at) => self.bind_input(asm, input, at),
            (Bound::Memory { .. }, Some(value), Some(pointer)) => {
                self.store_value(self.part(pointer)?, value).map(|()| bound)
            }
            _ => Err(Unsupported::Feature("two inputs that are tied to one output")),
        }
    }

    fn bind_input(&mut self, asm: &mut AsmArgs, operand: Operand, at: PReg) -> Selected<Bound> {
        let value = operand.argument.ok_or(Unsupported::Op)?;
        let ty = self.body.type_of(value);
        let bits = self.bit_width(ty)?;
        let (part, scalar) = match (&self.typed_parts(&[value])?[..], at.class()) {
            (&[(part, Scalar::Int(1))], RegClass::Int) => {
                (self.build.extend(part, 1, Unsigned, Size::Long), Scalar::Int(32))
            }
            (&[(part, scalar)], class) if scalar.class() == class => (part, scalar),
            (_, RegClass::Int) if bits <= 64 => {
                (self.words_from_parts(ty, &self.parts(value)?)?[0], Scalar::Int(bits))
            }
            (_, RegClass::Float) if bits <= 128 => {
                let words = self.words_from_parts(ty, &self.parts(value)?)?;
                (self.build.vector_from_words(&words), Scalar::Float(Size::Octa))
            }
            _ => return Err(Unsupported::Type(ty)),
        };
        let arg = self.build.asm_input(asm, part, scalar, at);
        Ok(Bound::Register { arg, at, size: self.name_size(operand, at)? })
    }

    /// The size whose name a register has in the template, unless a modifier asks for another.
    fn name_size(&self, operand: Operand, at: PReg) -> Selected<Size> {
        let bits = self.bit_width(operand.ty.ok_or(Unsupported::Op)?)?;
        Ok(if at.class() == RegClass::Int { Size::holding(bits) } else { Size::Octa })
    }

    /// The parts of a value of this type that the statement has left in the register `output`.
    fn parts_of_output(&mut self, ty: Type, output: Part, place: Place) -> Selected<Parts> {
        if let Place::Flag(_) = place {
            return Ok(self.build.resize(Int::narrow(output, 1), self.width(ty)?, Unsigned).parts());
        }
        match (&self.repr(ty)?.pieces[..], output.class()) {
            ([piece], class) if piece.scalar.class() == class => Ok([output].into_iter().collect()),
            (_, RegClass::Int) => self.parts_from_words(ty, &[output]),
            _ => {
                let words = self.build.words_of_vector(output);
                self.parts_from_words(ty, &words)
            }
        }
    }
}
