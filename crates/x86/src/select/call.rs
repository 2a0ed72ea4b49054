//! Calls, and the two ends of a function.

use phiground_ir::{Body, Contents, Meaning, OpRef, Parameter, Run, Type, Value};

use super::{Selected, Selector, Unsupported};
use crate::attributes::{self, Requests};
use crate::build::{Argument, Callee, Part, Passing, Piece, Scalar};
use crate::machine::{Base, STACK_ALIGNMENT, Size};
use crate::symbols::Symbol;

/// These return twice even without the attribute, as in GCC, since pasted IR has often lost its attributes.
const RETURNS_TWICE: &[&str] = &["setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"];
const MAX_BY_VALUE_BYTES: u64 = 1 << 28;

impl<'a> Selector<'a> {
    pub(super) fn enter(&mut self) -> Selected {
        let function = self.definition.op;
        let entry = self.body.entry(Body::ROOT).ok_or(Unsupported::Op)?;
        let (arguments, mut passings) = (self.body.arguments(entry), Vec::new());
        for (position, &argument) in arguments.iter().enumerate() {
            self.add_passings(self.body.type_of(argument), &[function.parameter(position)], &mut passings)?;
        }
        let results = self.result_pieces(function.signature().ok_or(Unsupported::Op)?.1.iter().copied())?;
        let parts = self.build.enter(&passings, &results, function.is_variadic());
        self.define_all(arguments, &parts)?;
        if self.protected_allocas.is_some() {
            self.build.set_guard();
        }
        let struct_return =
            (0..arguments.len()).find(|&position| function.parameter(position).struct_return().is_some());
        self.struct_return = struct_return.map(|position| self.part(arguments[position])).transpose()?;
        Ok(())
    }

    pub(super) fn leave(&mut self, op: OpRef) -> Selected {
        let (mut pieces, mut parts) = (self.result_pieces(self.body.types_of(op.operands()))?, Vec::new());
        for (position, &value) in op.operands().iter().enumerate() {
            self.add_extended(value, &[self.definition.op.parameter_in("res_attrs", position)], &mut parts)?;
        }
        if let Some(pointer) = self.struct_return.filter(|_| parts.is_empty()) {
            pieces.push(Piece::new(Scalar::WORD, 0));
            parts.push(pointer);
        }
        self.build.leave(&pieces, &parts);
        Ok(())
    }

    pub(super) fn call(&mut self, op: OpRef<'a>) -> Selected {
        attributes::calls::check_call(op).map_err(Unsupported::Named)?;
        let own = self.call_requests(op)?;
        let name = op.callee().map_or("", |name| &self.context[name]);
        if op.is_idle_call() {
            return Ok(());
        }
        if let Some(intrinsic) = name.strip_prefix("llvm.") {
            return self.intrinsic(op, intrinsic);
        }
        let address = self.callee_address(op)?;
        // A call through a known address obeys the function's attributes too, though not those of its parameters.
        let (mut declared, mut declaration) = (&Requests::default(), op);
        let mut known_name = "";
        if let Part::Address(Base::Symbol(symbol), 0) = address
            && let Some(callee) = self.unit.symbols.op(self.unit.module, symbol)
            && callee.meaning() == Meaning::Function
        {
            declared = self.unit.attributes.of_symbol(symbol);
            known_name = self.unit.target.linker_name(callee);
            if let Some(attribute) = &declared.refused_in_call {
                return Err(Unsupported::Named(attribute.clone()));
            }
            if op.callee().is_some() {
                declaration = callee;
                attributes::calls::check_signature(callee).map_err(Unsupported::Named)?;
            }
            if op.callee().is_some() && !self.unit.symbols[symbol].is_defined {
                let is_builtin = own.is_builtin
                    || !(own.is_no_builtin
                        || own.has_no_builtins
                        || declared.is_no_builtin
                        || self.requests.has_no_builtins);
                if let Some(selected) = self.external_call(op, symbol, callee, is_builtin) {
                    return selected;
                }
            }
        }
        let (mut passings, mut parts) = (Vec::new(), Vec::new());
        for (position, &value) in op.call_arguments().iter().enumerate() {
            let attributes = [op.parameter(position), declaration.parameter(position)];
            self.add_passings(self.body.type_of(value), &attributes, &mut passings)?;
            self.add_extended(value, &attributes, &mut parts)?;
        }
        let arguments: Vec<_> =
            parts.into_iter().zip(passings).map(|(part, passing)| Argument { part, passing }).collect();
        let callee = Callee {
            address,
            is_variadic: op.is_variadic() || declaration.is_variadic(),
            returns_twice: own.returns_twice
                || declared.returns_twice
                || RETURNS_TWICE.contains(&known_name.trim_start_matches('_')),
            binds_eagerly: own.binds_eagerly || declared.binds_eagerly,
        };
        let results = self.result_pieces(self.body.types_of(op.results()))?;
        let results = self.build.call(callee, &arguments, &results);
        self.define_all(op.results(), &results)
    }

    pub(super) fn variadic(&mut self, op: OpRef) -> Selected {
        if self.unit.target.foreign.as_ref().is_some_and(|library| !library.has_our_convention) {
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
                let [piece] = self.unboxed(ty)? else { return Err(Unsupported::Type(ty)) };
                let next = self.build.next_variadic(list, piece.scalar);
                self.define_part(op, next)
            }
        }
    }

    /// What the attributes of a call ask for. An op that stands for an intrinsic may have some too.
    pub(super) fn call_requests(&self, call: OpRef) -> Selected<Requests> {
        let mut requests = self.unit.attributes.of_op(call);
        requests.refused_in_call.take().map_or(Ok(requests), |attribute| Err(Unsupported::Named(attribute)))
    }

    fn callee_address(&self, call: OpRef) -> Selected<Part> {
        let Some(name) = call.callee() else { return self.part(call.operands()[0]) };
        let symbol = self.unit.symbols.resolve(self.definition.body, name).ok_or(Unsupported::Op)?;
        Ok(Part::Address(Base::Symbol(symbol), 0))
    }

    /// Deals with a direct call of a function that the module only declares, unless it is an ordinary call.
    fn external_call(
        &mut self,
        call: OpRef,
        symbol: Symbol,
        callee: OpRef,
        is_builtin: bool,
    ) -> Option<Selected> {
        if let Some(twin) = self.unit.symbols[symbol].c_interface {
            return Some(self.call_c_interface(call, twin));
        }
        let name = self.unit.target.linker_name(callee);
        let constant_text = |position: usize| self.constant_text(*call.call_arguments().get(position)?);
        if let Some(library) = &self.unit.target.foreign
            && let Err(reason) = library.check_call(name, callee, call, constant_text)
        {
            return Some(Err(Unsupported::Reason(reason)));
        }
        if is_builtin { self.library_sqrt(call, name) } else { None }
    }

    /// The C string that a pointer points at, if it lies in a constant global.
    fn constant_text(&self, pointer: Value) -> Option<Vec<u8>> {
        let Ok(Part::Address(Base::Symbol(symbol), offset)) = self.part(pointer) else { return None };
        let (table, global) = self.unit.symbols[symbol].source?;
        if !self.unit.module.view(table, global).is_read_only() {
            return None;
        }
        let Contents::Runs(runs) = self.unit.module.initial_contents(table, global) else { return None };
        let ([Run::Bytes(bytes)] | [Run::Bytes(bytes), Run::Zeros(_)]) = &runs[..] else { return None };
        Some(bytes.get(usize::try_from(offset).ok()?..)?.split(|&byte| byte == 0).next()?.to_vec())
    }

    fn add_passings(&self, ty: Type, attributes: &[Parameter], passings: &mut Vec<Passing>) -> Selected {
        let Some(copied) =
            attributes.iter().find_map(|it| it.by_value()).filter(|_| self.context[ty].is_pointer())
        else {
            passings.extend(self.unboxed(ty)?.iter().copied().map(Passing::Piece));
            return Ok(());
        };
        let (size, natural) = self.footprint(copied)?;
        let align = attributes.iter().find_map(|it| it.alignment()).unwrap_or(natural).max(8);
        if align > STACK_ALIGNMENT.into() || size > MAX_BY_VALUE_BYTES {
            return Err(Unsupported::Feature("so large or so aligned a byval argument"));
        }
        passings.push(Passing::Copy { size, align });
        Ok(())
    }

    /// C passes a narrow integer extended to 32 bits, and a `_Bool` as 0 or 1.
    pub(super) fn add_extended(
        &mut self,
        value: Value,
        attributes: &[Parameter],
        parts: &mut Vec<Part>,
    ) -> Selected {
        let signed = attributes.iter().any(|it| it.is_sign_extended());
        let is_extended = signed || attributes.iter().any(|it| it.is_zero_extended());
        for (part, scalar) in self.typed_parts(&[value])? {
            parts.push(match scalar {
                Scalar::Int(width) if is_extended || width == 1 => {
                    self.build.extend(part, width, signed, Size::computing(width))
                }
                _ => part,
            });
        }
        Ok(())
    }

    pub(super) fn result_pieces(&self, types: impl Iterator<Item = Type>) -> Selected<Vec<Piece>> {
        let mut pieces = Vec::new();
        for ty in types {
            self.check_lasting(ty)?;
            pieces.extend(self.unboxed(ty)?);
        }
        Ok(pieces)
    }

    pub(super) fn unboxed(&self, ty: Type) -> Selected<&'a [Piece]> {
        let shape = self.shape(ty)?;
        if shape.is_boxed || shape.has_raw_bits { Err(Unsupported::Type(ty)) } else { Ok(&shape.pieces) }
    }
}
