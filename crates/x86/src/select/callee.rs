//! What is known about the function that a call reaches, and what follows from that.
//!
//! [`Requests`] are what the attributes of a function or a call ask of the back end. A call follows both its
//! own and those of its callee, if the callee is known.

use phiground_ir::{Contents, Meaning, OpRef, Run, Value};

use super::{Selected, Selector, Unsupported};
use crate::attributes::{self, Requests};
use crate::build::{Callee, Part};
use crate::machine::Base;
use crate::symbols::Symbol;

/// A function of the module that a call names, or whose address it is known to call.
#[derive(Clone, Copy)]
pub(super) struct KnownCallee<'a> {
    symbol: Symbol,
    pub op: OpRef<'a>,
    /// The name under which the linker knows the function.
    name: &'a str,
    requests: &'a Requests,
}

impl<'a> Selector<'a> {
    /// What the attributes of a call ask for. An op that stands for an intrinsic may have some too.
    pub(super) fn call_requests(&self, call: OpRef) -> Selected<Requests> {
        let mut requests = self.unit.attributes.of_op(call);
        requests.refused_in_call.take().map_or(Ok(requests), |attribute| Err(Unsupported::Named(attribute)))
    }

    /// How to make a call whose own attributes ask for `own`, and which function it reaches, if that is known.
    pub(super) fn callee(&self, call: OpRef, own: &Requests) -> Selected<(Callee, Option<KnownCallee<'a>>)> {
        let address = match call.callee() {
            Some(name) => {
                let symbol = self.unit.symbols.resolve(self.definition.body, name).ok_or(Unsupported::Op)?;
                Part::Address(Base::Symbol(symbol), 0)
            }
            None => self.part(call.operands()[0])?,
        };
        let mut callee = Callee {
            address,
            is_variadic: call.is_variadic(),
            returns_twice: own.returns_twice,
            binds_eagerly: own.binds_eagerly,
            has_landing_pad: call.meaning() == Meaning::Invoke,
        };
        let Some(known) = self.function_at(address) else { return Ok((callee, None)) };
        if let Some(attribute) = &known.requests.refused_in_call {
            return Err(Unsupported::Named(attribute.clone()));
        }
        attributes::calls::check_signature(known.op).map_err(Unsupported::Named)?;
        callee.is_variadic |= known.op.is_variadic();
        callee.returns_twice |=
            known.requests.returns_twice || phiground_ir::is_known_to_return_twice(known.name);
        callee.binds_eagerly |= known.requests.binds_eagerly;
        Ok((callee, Some(known)))
    }

    /// Selects or refuses a direct call of a function that the module only declares. Returns `None` if the call
    /// is an ordinary one.
    pub(super) fn special_call(
        &mut self,
        call: OpRef,
        own: &Requests,
        callee: KnownCallee,
    ) -> Option<Selected> {
        let symbol = &self.unit.symbols[callee.symbol];
        if symbol.is_defined {
            return None;
        }
        if let Some(wrapper) = symbol.c_interface {
            return Some(self.call_c_interface(call, wrapper));
        }
        let constant_text = |position: usize| self.constant_text(*call.call_arguments().get(position)?);
        if let Some(library) = &self.unit.target.foreign_libc
            && let Err(reason) = library.check_call(callee.name, callee.op, call, constant_text)
        {
            return Some(Err(Unsupported::Reason(reason)));
        }
        let must_stay_a_call = own.is_no_builtin
            || own.has_no_builtins
            || callee.requests.is_no_builtin
            || self.requests.has_no_builtins;
        if must_stay_a_call && !own.is_builtin { None } else { self.library_sqrt(call, callee.name) }
    }

    /// The function of the module that has this address, if the address is a constant.
    fn function_at(&self, address: Part) -> Option<KnownCallee<'a>> {
        let unit = self.unit;
        let Part::Address(Base::Symbol(symbol), 0) = address else { return None };
        let op = unit.symbols.op(unit.module, symbol).filter(|op| op.meaning() == Meaning::Function)?;
        Some(KnownCallee {
            symbol,
            op,
            name: unit.target.linker_name(op),
            requests: unit.attributes.of_symbol(symbol),
        })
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
}
