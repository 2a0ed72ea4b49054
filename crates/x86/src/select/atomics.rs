//! Atomic loads, stores, read-modify-write ops and fences.
//!
//! A *cell* is the 1, 2, 4, 8 or 16 bytes that an atomic op accesses. The builder treats a cell as one
//! integer, so a value of any other type is converted to its bits and back.

use phiground_ir::analysis::Uses;
use phiground_ir::{AtomicOp, OpRef, Type, Value};

use super::{Selected, Selector, Unsupported};
use crate::build::{AtomicCell, Int, Piece};

impl Selector<'_> {
    pub(super) fn atomic_load(&mut self, op: OpRef) -> Selected {
        let cell = self.atomic_cell(op, op.operands(), op.result_type(0))?;
        let loaded = self.build.atomic_load(cell);
        self.define_from_cell(op.results()[0], loaded)
    }

    pub(super) fn atomic_store(&mut self, op: OpRef) -> Selected {
        let cell = self.atomic_cell(op, &op.operands()[1..], op.operand_type(0))?;
        let value = self.bits_for_cell(op.operands()[0], cell)?;
        self.build.atomic_store(cell, value, op.is_sequentially_consistent());
        Ok(())
    }

    pub(super) fn atomic_update(&mut self, op: OpRef) -> Selected {
        let update = op.atomic_update().ok_or(Unsupported::Op)?;
        let ty = op.result_type(0);
        // An exchange takes any type. For the other operations, these calls refuse a type that has no such
        // arithmetic.
        match update.operation {
            AtomicOp::Exchange => {}
            AtomicOp::Float(_) => _ = self.float_format(ty)?,
            _ => _ = self.width(ty)?,
        }
        let cell = self.atomic_cell(op, update.place, ty)?;
        let operand = self.bits_for_cell(update.operand, cell)?;
        let result = op.results()[0];
        // When nothing uses the old value, one locked instruction can often replace a compare-and-exchange
        // loop.
        if self.uses.get_or_insert_with(|| Uses::new(self.body))[result].is_empty() {
            self.build.atomic_update_in_place(cell, update.operation, operand);
            return Ok(());
        }
        let old = self.build.atomic_update(cell, update.operation, operand);
        self.define_from_cell(result, old)
    }

    pub(super) fn compare_exchange(&mut self, op: OpRef) -> Selected {
        let cell = self.atomic_cell(op, &op.operands()[..1], op.operand_type(1))?;
        let expected = self.int(op.operands()[1])?;
        let desired = self.int(op.operands()[2])?;
        let exchanged = self.build.compare_exchange(cell, expected, desired);
        let mut parts = exchanged.old.parts();
        parts.push(exchanged.succeeded);
        self.define(op.results()[0], &parts)
    }

    /// The processor keeps every order but that of a store before a load, so a weaker fence takes no instruction.
    pub(super) fn fence(&mut self, op: OpRef) -> Selected {
        if op.is_sequentially_consistent() {
            self.build.fence();
        }
        Ok(())
    }

    /// The cell for a value of the type `ty` at `place`, which is a pointer, or a memref and its indices.
    fn atomic_cell(&mut self, op: OpRef, place: &[Value], ty: Type) -> Selected<AtomicCell> {
        let repr = self.repr(ty)?;
        let bytes = self.context.layout(ty).map_or(0, |layout| layout.store_size);
        let has_whole_bytes = self.context[ty].int_width().is_none_or(|width| width % 8 == 0);
        if repr.is_boxed || !has_whole_bytes || !matches!(bytes, 1 | 2 | 4 | 8 | 16) {
            return Err(Unsupported::Type(ty));
        }
        let address = self.accessed(place)?;
        let format = self.float_format(ty).ok();
        Ok(AtomicCell { address, format, width: 8 * bytes as u32, align: op.alignment().unwrap_or(bytes) })
    }

    /// The bits of a value, as an integer. A value that is neither an integer nor a float goes through a
    /// stack slot.
    fn bits_for_cell(&mut self, value: Value, cell: AtomicCell) -> Selected<Int> {
        let ty = self.body.type_of(value);
        if let Ok(float) = self.float(value) {
            return Ok(self.build.bits_of_float(float));
        }
        if self.width(ty).is_ok() {
            return self.int(value);
        }
        let repr = self.repr(ty)?;
        let slot = self.build.slot(repr.size, repr.align);
        self.store_value(slot, value)?;
        Ok(self.build.load_int(slot, cell.width))
    }

    /// Defines `value` from the bits of a cell. This is the inverse of [`Self::bits_for_cell`].
    fn define_from_cell(&mut self, value: Value, bits: Int) -> Selected {
        let ty = self.body.type_of(value);
        if let Ok(format) = self.float_format(ty) {
            let float = self.build.float_with_bits(bits, format);
            return self.define(value, &float.parts());
        }
        if self.width(ty).is_ok() {
            return self.define(value, &bits.parts());
        }
        let repr = self.repr(ty)?;
        let slot = self.build.slot(repr.size, repr.align);
        self.build.store_all(slot, &Piece::of_int(bits.width), &bits.parts());
        let parts = self.build.load_all(slot, &repr.pieces);
        self.define(value, &parts)
    }
}
