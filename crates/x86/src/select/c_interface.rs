//! `llvm.emit_c_interface`, which gives a function `@f` a wrapper `_mlir_ciface_f` for C.
//!
//! The wrapper takes each memref as the address of MLIR's descriptor, and leaves a memref result at an address that
//! comes before the other arguments. If the module defines `@f`, we write the wrapper, and it calls `@f`. If the
//! module only declares `@f`, C defines the wrapper, and our calls go there.

use phiground_ir::{Body, OpRef, Type, TypeKind, Value};

use super::carriers::Direction;
use super::{Selected, Selector, Unsupported};
use crate::build::{Argument, Callee, Part, Passing, Piece, Scalar};
use crate::machine::Base;
use crate::symbols::Symbol;

const POINTER: Piece = Piece::new(Scalar::WORD, 0);

impl Selector<'_> {
    /// Writes the whole wrapper of the function `wrapped`.
    pub(super) fn c_interface(&mut self, wrapped: Symbol) -> Selected {
        let (_, results) = self.definition.op.signature().ok_or(Unsupported::Op)?;
        let returned_memref = self.returned_memref(results)?;
        let result_pieces = self.result_pieces(results.iter().copied())?;
        let own_results = if returned_memref.is_some() { &[] } else { &result_pieces[..] };
        let parameters = self.body.arguments(self.body.entry(Body::ROOT).ok_or(Unsupported::Op)?);

        let mut passings = Vec::from_iter(returned_memref.map(|_| Passing::Piece(POINTER)));
        for &parameter in parameters {
            let pieces = self.pieces_for_c(self.body.type_of(parameter))?;
            passings.extend(pieces.into_iter().map(Passing::Piece));
        }
        let mut arrived = self.build.enter(&passings, own_results, false).into_iter();
        let result_address = returned_memref.and_then(|_| arrived.next());
        for &parameter in parameters {
            let count = self.pieces_for_c(self.body.type_of(parameter))?.len();
            self.define_from_c(parameter, &Vec::from_iter(arrived.by_ref().take(count)))?;
        }

        let mut arguments = Vec::new();
        for &parameter in parameters {
            let carriers = self.carriers(self.body.type_of(parameter), Direction::Argument)?;
            let passings = carriers.iter().copied().map(Passing::Piece);
            let parts = self.carry(parameter, Direction::Argument)?.into_iter();
            arguments.extend(parts.zip(passings).map(|((part, _), passing)| Argument { part, passing }));
        }
        let parts =
            self.build.call(Callee::at(Part::Address(Base::Symbol(wrapped), 0)), &arguments, &result_pieces);
        if let Some((ty, address)) = returned_memref.zip(result_address) {
            let memref = self.describe_parts(ty, &parts)?;
            self.store_descriptor(address, &memref);
        }
        self.build.leave(own_results, &parts[..own_results.len()]);
        Ok(())
    }

    /// Selects a call of a declared function as a call of its `wrapper`.
    pub(super) fn call_c_interface(&mut self, call: OpRef, wrapper: Symbol) -> Selected {
        let results = Vec::from_iter(self.body.types_of(call.results()));
        let result_address = self.returned_memref(&results)?.map(|ty| self.descriptor_slot(self.rank_of(ty)));
        let mut arguments = Vec::from_iter(result_address.map(Argument::word));
        for &value in call.call_arguments() {
            let pieces = self.pieces_for_c(self.body.type_of(value))?.into_iter().map(Passing::Piece);
            let parts = self.parts_for_c(value)?.into_iter();
            arguments.extend(parts.zip(pieces).map(|(part, passing)| Argument { part, passing }));
        }
        let callee = Callee::at(Part::Address(Base::Symbol(wrapper), 0));
        if let Some(address) = result_address {
            self.build.call(callee, &arguments, &[]);
            return self.define_from_c(call.results()[0], &[address]);
        }
        let pieces = self.result_pieces(results.into_iter())?;
        let parts = self.build.call(callee, &arguments, &pieces);
        self.receive(call.results(), &parts, Direction::Result)
    }

    /// The type of the result, if it is a memref. Several results, or a struct, are refused.
    fn returned_memref(&self, results: &[Type]) -> Selected<Option<Type>> {
        match *results {
            [] => Ok(None),
            [ty] if self.is_memref(ty) => self.check_may_escape(ty).map(|()| Some(ty)),
            [ty] if !matches!(self.context[ty], TypeKind::Struct(_)) => Ok(None),
            _ => Err(Unsupported::Feature("'llvm.emit_c_interface' with several results or a struct")),
        }
    }

    /// The types of the scalars in which C passes a value of this type. A memref is one pointer.
    fn pieces_for_c(&self, ty: Type) -> Selected<Vec<Piece>> {
        let pieces = self.carriers(ty, Direction::Argument)?;
        Ok(if self.is_memref(ty) { vec![POINTER] } else { pieces.to_vec() })
    }

    /// The scalars in which to pass a value to C. A memref is first written to the frame as a descriptor.
    fn parts_for_c(&mut self, value: Value) -> Selected<Vec<Part>> {
        let ty = self.body.type_of(value);
        if self.is_unranked(ty) {
            let repr = self.repr(ty)?;
            let parts = self.parts(value)?;
            let address = self.build.slot(repr.size, repr.align);
            self.build.store_all(address, &repr.pieces, &parts);
            return Ok(vec![address]);
        }
        if self.is_memref(ty) {
            let memref = self.describe(value)?;
            let address = self.descriptor_slot(self.rank_of(ty));
            self.store_descriptor(address, &memref);
            return Ok(vec![address]);
        }
        let mut parts = Vec::new();
        self.add_extended(value, &[], Direction::Argument, &mut parts).map(|()| parts)
    }

    /// Defines a value from the scalars that C has passed. This is the inverse of [`Self::parts_for_c`].
    fn define_from_c(&mut self, value: Value, parts: &[Part]) -> Selected {
        let ty = self.body.type_of(value);
        if self.is_unranked(ty) {
            let parts = self.build.load_all(parts[0], &self.repr(ty)?.pieces);
            return self.define(value, &parts);
        }
        if self.is_memref(ty) {
            let memref = self.load_descriptor(parts[0], self.rank_of(ty));
            return self.define_memref(value, &memref);
        }
        self.receive(&[value], parts, Direction::Argument)
    }

    fn is_memref(&self, ty: Type) -> bool {
        self.context[ty].as_memref().is_some()
    }

    fn rank_of(&self, ty: Type) -> usize {
        self.context[ty].shape().map_or(0, <[_]>::len)
    }
}
