//! Constants and the addresses of symbols. None takes an instruction until it is used.
//!
//! A constant becomes [`Part`]s, one for each register that it would take. A *boxed* constant, which is too
//! large for registers, becomes the address of read-only data.

use phiground_ir::{AttrKind, Meaning, OpRef, Run};

use super::{Selected, Selector, Unsupported};
use crate::CompilationUnit;
use crate::build::{Int, Part, Parts};
use crate::machine::{Base, Literal};
use crate::symbols::Reach;

/// A larger constant aggregate is refused, since the code could not reach past it.
const MAX_LITERAL_BYTES: u64 = 1 << 30;

impl Selector<'_> {
    pub(super) fn constant(&mut self, op: OpRef) -> Selected {
        let result = op.results()[0];
        let ty = op.result_type(0);
        let repr = self.repr(ty)?;
        let parts: Parts = match (op.meaning(), op.kind("value")) {
            (Meaning::Constant, Some(&AttrKind::Int { value, .. })) if self.width(ty).is_ok() => {
                Int::constant(value, self.width(ty)?).parts()
            }
            (Meaning::Constant, Some(&AttrKind::Float { bits, ty: own })) if own == ty => {
                repr.pieces.iter().map(|piece| piece.scalar.constant(bits)).collect()
            }
            (Meaning::Constant, _) => self.aggregate_constant(op)?,
            // The remaining ops are zero, undef and poison, and all three become zeros.
            _ if repr.size > MAX_LITERAL_BYTES => return Err(Unsupported::Op),
            _ if repr.is_boxed => [self.build.address_of(Literal::Zeros(repr.size))].into_iter().collect(),
            _ => repr.pieces.iter().map(|piece| piece.scalar.constant(0)).collect(),
        };
        self.define(result, &parts)
    }

    pub(super) fn address_of(&mut self, op: OpRef) -> Selected {
        let CompilationUnit { symbols, module, target, .. } = self.unit;
        let symbol = op.addressed_symbol().and_then(|name| symbols.resolve(self.definition.body, name));
        let symbol = symbol.ok_or(Unsupported::Op)?;
        target.check_address(symbols, module, symbol).map_err(Unsupported::Reason)?;
        if symbols[symbol].c_interface.is_some() && !symbols[symbol].is_defined {
            let reason = "a function that is declared with 'llvm.emit_c_interface' can only be called";
            return Err(Unsupported::Reason(reason.into()));
        }
        let address = match symbols[symbol].reach {
            Reach::DynamicThreadLocal => self.build.look_up_thread_local(symbol),
            _ => Part::Address(Base::Symbol(symbol), 0),
        };
        self.define_part(op, address)
    }

    /// The parts of a constant that is given by its bytes. A constant that contains an address is refused.
    fn aggregate_constant(&mut self, op: OpRef) -> Selected<Parts> {
        let repr = self.repr(op.result_type(0))?;
        // A float of another width than its type's has no bytes that we could copy.
        let fits =
            repr.size <= MAX_LITERAL_BYTES && !matches!(op.kind("value"), Some(AttrKind::Float { .. }));
        let runs = fits.then(|| self.body.constant_contents(self.context, op.results()[0])).flatten();
        let is_plain = |runs: &Vec<Run>| !runs.iter().any(|run| matches!(run, Run::Address { .. }));
        let runs = runs.filter(is_plain).ok_or(Unsupported::Op)?;
        if repr.is_boxed {
            return Ok([self.build.address_of(Literal::Aggregate(op.results()[0]))].into_iter().collect());
        }
        let mut image = Vec::new();
        for run in runs {
            match run {
                Run::Bytes(bytes) => image.extend(bytes),
                Run::Zeros(count) => image.resize(image.len() + count as usize, 0),
                Run::Repeat { bytes, count } => image.extend(bytes.repeat(count as usize)),
                Run::Address { .. } => {}
            }
        }
        // Each part is read from the bytes in little-endian order.
        let word_at = |offset: u64| {
            let bytes = image.iter().skip(offset as usize).take(8);
            bytes.rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
        };
        Ok(repr.pieces.iter().map(|piece| piece.scalar.constant(word_at(piece.offset))).collect())
    }
}
