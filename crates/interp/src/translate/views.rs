//! Ops that make a new view of a memref's memory, such as `memref.subview`, or ask how a memref is laid out.
//!
//! A memref's value is a *descriptor*: a run of registers with the address of its first element, its offset,
//! its rank, and the size and the stride of each dimension. A [`FrameSlot`] names a descriptor or one field
//! of it. The *base* is not stored, and is computed from the address and the offset.

use phiground_ir::table::IntOp;
use phiground_ir::{Factor, Meaning, OpRef, Product, Value};

use super::memrefs::{extent, field};
use super::{Translator, refuse};
use crate::code::{Action, FrameSlot};
use crate::repr::descriptor;
use crate::stop::Result;

impl Translator<'_> {
    pub(super) fn view_op(&mut self, op: OpRef) -> Result<()> {
        let to = self.result(op)?;
        let source = self.operand(op, 0)?;
        match op.meaning() {
            Meaning::Rank => self.copy(to, field(source, descriptor::RANK)),
            Meaning::BaseAddress => self.base(op.operands()[0]).map(|base| self.copy(to, base))?,
            Meaning::Reshape => self.reshape(op, to, source)?,
            Meaning::Metadata => {
                let base = self.base(op.operands()[0])?;
                self.copy(to, base);
                self.preset(field(to, descriptor::OFFSET), 0);
                self.preset(field(to, descriptor::RANK), 0);
                // The results are the base as a memref of rank 0, the offset, all sizes, and then all
                // strides.
                let dimensions = 0..op.results().len() / 2 - 1;
                let parts =
                    dimensions.clone().map(descriptor::size).chain(dimensions.map(descriptor::stride));
                for (&result, part) in
                    op.results()[1..].iter().zip([descriptor::OFFSET].into_iter().chain(parts))
                {
                    let result = self.slot(result)?;
                    self.copy(result, field(source, part));
                }
            }
            _ => self.view_of(op, to, source)?,
        }
        Ok(())
    }

    /// The address that a memref's offset counts from.
    pub(super) fn base(&mut self, memref: Value) -> Result<FrameSlot> {
        let slot = self.slot(memref)?;
        let base = self.fresh(64)?;
        let distance = self.offset_in_bytes(memref)?;
        self.arithmetic(IntOp::Sub, base, [field(slot, descriptor::ADDRESS), distance]);
        Ok(base)
    }

    /// Fills in the descriptor `to` for an op whose new sizes and strides are each a [`Product`], and whose
    /// new offset is a sum of products.
    fn view_of(&mut self, op: OpRef, to: FrameSlot, source: FrameSlot) -> Result<()> {
        let view = op.memref_view().ok_or_else(|| refuse(op))?;
        self.preset(field(to, descriptor::RANK), view.sizes.len() as u64);
        for (dimension, (size, stride)) in view.sizes.iter().zip(&view.strides).enumerate() {
            for (part, product) in extent(to, dimension).into_iter().zip([size, stride]) {
                self.multiply(part, product, source)?;
            }
        }
        let offset = field(to, descriptor::OFFSET);
        let term = self.fresh(64)?;
        let zero = self.number(0)?;
        self.copy(offset, zero);
        for product in &view.offset {
            self.multiply(term, product, source)?;
            self.arithmetic(IntOp::Add, offset, [offset, term]);
        }
        let base = self.base(op.operands()[0])?;
        if let Some(shift) = view.byte_shift {
            let shift = self.slot(shift)?;
            self.arithmetic(IntOp::Add, base, [base, shift]);
        }
        let distance = self.offset_in_bytes(op.results()[0])?;
        self.arithmetic(IntOp::Add, field(to, descriptor::ADDRESS), [base, distance]);
        Ok(())
    }

    /// Translates `memref.reshape`. The new sizes are loaded from the second operand, and the strides are
    /// row-major.
    fn reshape(&mut self, op: OpRef, to: FrameSlot, source: FrameSlot) -> Result<()> {
        let rank = self.context[op.result_type(0)].shape().ok_or_else(|| refuse(op))?.len();
        let sizes = self.operand(op, 1)?.register;
        let element = self.memref_type(op.operand_type(1))?.element;
        let size = self.bits(element).and_then(|bits| self.fresh(bits.min(64)))?;
        let element_size = self.element_size(element)?;
        for part in [descriptor::ADDRESS, descriptor::OFFSET] {
            self.copy(field(to, part), field(source, part));
        }
        self.preset(field(to, descriptor::RANK), rank as u64);
        for dimension in (0..rank).rev() {
            let index = self.number(dimension as u64)?.register;
            let address = self.fresh(64)?.register;
            let count = sizes + descriptor::size(0);
            let element_size = element_size as u32;
            self.emit(Action::Element { to: address, base: sizes, index, size: count, element_size });
            self.emit(Action::Load { to: size.register, address, width: size.bits });
            let [size_field, stride] = extent(to, dimension);
            self.copy(size_field, size);
            if dimension + 1 == rank {
                self.preset(stride, 1)
            } else {
                self.arithmetic(IntOp::Mul, stride, extent(to, dimension + 1))
            }
        }
        Ok(())
    }

    fn offset_in_bytes(&mut self, memref: Value) -> Result<FrameSlot> {
        let element_size = self.element_size(self.memref_type(self.body.type_of(memref))?.element)?;
        let bytes = self.fresh(64)?;
        let factors = [field(self.slot(memref)?, descriptor::OFFSET), self.number(element_size)?];
        self.arithmetic(IntOp::Mul, bytes, factors);
        Ok(bytes)
    }

    /// Emits the multiplications of a product whose factors may name fields of `source`.
    fn multiply(&mut self, to: FrameSlot, product: &Product, source: FrameSlot) -> Result<()> {
        let one = self.number(1)?;
        self.copy(to, one);
        for &factor in product {
            let factor = match factor {
                Factor::Number(number) => self.number(number as u64)?,
                Factor::Operand(value) => self.slot(value)?,
                Factor::Offset => field(source, descriptor::OFFSET),
                Factor::Size(dimension) => extent(source, dimension)[0],
                Factor::Stride(dimension) => extent(source, dimension)[1],
            };
            self.arithmetic(IntOp::Mul, to, [to, factor]);
        }
        Ok(())
    }
}
