//! Ops that make a new view of a memref's memory, such as `memref.subview` and `memref.reshape`.
//!
//! A view copies no elements. Each op computes a new [`Descriptor`] (base, offset, sizes and strides) from
//! its source's. The fields are [`Part`]s, which are registers or constants, so what the types fix costs no
//! instruction.

use phiground_ir::table::Sign::Unsigned;
use phiground_ir::table::{IntOp, ViewOp};
use phiground_ir::{Factor, Meaning, OpRef, Product};

use super::memref::Descriptor;
use super::{Selected, Selector, Unsupported};
use crate::build::{Int, Part, Parts};

impl Selector<'_> {
    /// Selects an op whose new sizes and strides are each a [`Product`], and whose new offset is a sum of
    /// products.
    pub(super) fn view(&mut self, op: OpRef) -> Selected {
        let view = op.memref_view().ok_or(Unsupported::Op)?;
        let source = op.operands()[0];
        let mut memref = match op.meaning() {
            Meaning::View(ViewOp::Reinterpret) => Descriptor::scalar(self.memref_base(source)?),
            _ => self.describe(source)?,
        };
        let mut evaluate = |products: &[Product]| -> Selected<Parts> {
            products.iter().map(|product| self.product(product, &memref)).collect()
        };
        let terms = evaluate(&view.offset)?;
        let sizes = evaluate(&view.sizes)?;
        let strides = evaluate(&view.strides)?;
        memref.offset =
            terms.into_iter().fold(Part::ZERO, |sum, term| self.build.word_op(IntOp::Add, sum, term));
        if let Some(shift) = view.byte_shift {
            memref.base = self.build.index(memref.base, self.part(shift)?, 1);
        }
        self.define_memref(op.results()[0], &Descriptor { sizes, strides, ..memref })
    }

    /// Selects `memref.reshape`, whose second operand is a memref that lists the new sizes.
    pub(super) fn reshape(&mut self, op: OpRef) -> Selected {
        let ty = op.result_type(0);
        let shape = op.operands()[1];
        let rank = self.context[ty].shape().ok_or(Unsupported::Type(ty))?.len();
        let size_type = self.context[op.operand_type(1)].element().ok_or(Unsupported::Op)?;
        let list = self.describe(shape)?;
        let width = self.width(size_type)?;
        let mut sizes = Parts::new();
        for dimension in 0..rank {
            let address = self.element_at(&list, &[Part::Int(dimension as i64)]);
            let size = self.build.load_all(address, &self.repr(size_type)?.pieces);
            sizes.push(self.build.resize(Int::from_parts(&size, width), 64, Unsigned).low);
        }
        let strides = self.row_major_strides(&sizes);
        let source = Descriptor::scalar(self.memref_base(op.operands()[0])?);
        self.define_memref(op.results()[0], &Descriptor { sizes, strides, ..source })
    }

    /// Selects `memref.extract_strided_metadata`, whose results are the fields of the descriptor.
    pub(super) fn metadata(&mut self, op: OpRef) -> Selected {
        let Descriptor { base, offset, sizes, strides, .. } = self.describe(op.operands()[0])?;
        self.define_all(op.results(), &[&[base, offset], &sizes[..], &strides[..]].concat())
    }

    /// Multiplies out a product whose factors may name fields of `source`.
    fn product(&mut self, product: &Product, source: &Descriptor) -> Selected<Part> {
        product.iter().try_fold(Part::Int(1), |so_far, &factor| {
            let factor = match factor {
                Factor::Number(number) => Part::Int(number),
                Factor::Operand(value) => self.part(value)?,
                Factor::Offset => source.offset,
                Factor::Size(dimension) => source.sizes[dimension],
                Factor::Stride(dimension) => source.strides[dimension],
            };
            Ok(self.build.word_op(IntOp::Mul, factor, so_far))
        })
    }
}
