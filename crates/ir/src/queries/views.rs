//! What a view makes of its source, as arithmetic that the verifier, the interpreter and the back end each
//! work out in their own way.
//!
//! At run time a memref is a base address, an offset, and a size and a stride for each dimension. Element
//! `(i, j)` lies `offset + i * strides[0] + j * strides[1]` elements past the base.

use smallvec::SmallVec;

use crate::table::ViewOp;
use crate::{AttrKind, DYNAMIC, Meaning, OpRef, Value};

/// The memref that a view op gives. Its base is the base of the source, which is the op's first operand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// A number of bytes that is added to the base.
    pub byte_shift: Option<Value>,
    /// The terms whose sum is the offset.
    pub offset: Vec<Product>,
    pub sizes: Vec<Product>,
    pub strides: Vec<Product>,
}

/// Factors that are multiplied, with wrapping. The product of no factors is 1.
pub type Product = SmallVec<[Factor; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    Number(i64),
    /// An operand of type `index`.
    Operand(Value),
    /// The source's offset, or the size or stride of one of its dimensions.
    Offset,
    Size(usize),
    Stride(usize),
}

impl OpRef<'_> {
    /// What a view op makes of its source, unless that depends on strides which the source's layout does not
    /// have.
    pub fn memref_view(self) -> Option<View> {
        let Meaning::View(kind) = self.meaning() else { return None };
        if kind == ViewOp::Reinterpret {
            return Some(View {
                byte_shift: None,
                offset: self.factors("offsets", "static_offsets").into_iter().map(single).collect(),
                sizes: self.factors("sizes", "static_sizes").into_iter().map(single).collect(),
                strides: self.factors("strides", "static_strides").into_iter().map(single).collect(),
            });
        }
        let source = self.context[self.operand_type(0)].as_memref()?;
        let source_sizes = source.shape.as_deref()?;
        let (source_strides, _) = source.strides(self.context)?;
        let mut view = View { offset: vec![single(Factor::Offset)], ..View::default() };
        match kind {
            ViewOp::Part => self.fill_subview(&mut view, &source_strides)?,
            ViewOp::Bytes => {
                let mut operands = self.port("sizes").iter();
                let sizes = self.context[self.result_type(0)].shape()?.iter().map(|&size| match size {
                    DYNAMIC => operands.next().copied().map(Factor::Operand),
                    _ => Some(Factor::Number(size)),
                });
                view.byte_shift = Some(self.operands()[1]);
                view.offset = Vec::new();
                view.push_row_major(&sizes.collect::<Option<Vec<_>>>()?, Factor::Number(1));
            }
            ViewOp::Collapse => {
                for group in self.dimension_groups()? {
                    // A dimension of size 1 may have any stride.
                    let innermost = group.clone().rfind(|&dimension| source_sizes[dimension] != 1);
                    view.strides.push(single(Factor::Stride(innermost.unwrap_or(group.start))));
                    view.sizes.push(group.map(Factor::Size).collect());
                }
            }
            ViewOp::Expand => {
                let sizes = self.factors("sizes", "static_output_shape");
                for (dimension, group) in self.dimension_groups()?.into_iter().enumerate() {
                    view.push_row_major(&sizes[group], Factor::Stride(dimension));
                }
                if source_sizes.is_empty() {
                    view.push_row_major(&sizes, Factor::Number(1));
                }
            }
            ViewOp::Transpose | ViewOp::Reinterpret => {
                for dimension in self.permutation()? {
                    view.sizes.push(single(Factor::Size(dimension)));
                    view.strides.push(single(Factor::Stride(dimension)));
                }
            }
        }
        Some(view)
    }

    /// Works out a `memref.subview`. The result may leave out dimensions of size 1, and the strides in its
    /// type tell which.
    fn fill_subview(self, view: &mut View, source_strides: &[i64]) -> Option<()> {
        let result = self.context[self.result_type(0)].as_memref()?;
        let mut wanted =
            result.shape.as_deref()?.iter().copied().zip(result.strides(self.context)?.0).peekable();
        let starts = self.factors("offsets", "static_offsets");
        let sizes = self.factors("sizes", "static_sizes");
        let steps = self.factors("strides", "static_strides");
        for (dimension, &source_stride) in source_strides.iter().enumerate() {
            let size = sizes[dimension];
            let step = steps[dimension];
            view.offset.push([starts[dimension], Factor::Stride(dimension)].into());
            let stride = static_product([step.known(), source_stride]);
            if wanted.next_if_eq(&(size.known(), stride)).is_some() || size.known() != 1 {
                view.sizes.push(single(size));
                view.strides.push([step, Factor::Stride(dimension)].into());
            }
        }
        Some(())
    }

    /// The items of a list such as `[%i, 4]`. See [`Self::mixed_list`].
    fn factors(self, port: &str, key: &str) -> Vec<Factor> {
        let items = self.mixed_list(port, key).into_iter();
        items.map(|item| item.map_or_else(Factor::Operand, Factor::Number)).collect()
    }

    /// The runs of dimensions that a collapse joins or an expansion makes, if they count up from 0.
    pub(crate) fn dimension_groups(self) -> Option<Vec<std::ops::Range<usize>>> {
        let context = self.context;
        let mut end = 0;
        let range = |&group| {
            let start = end;
            let members = AttrKind::as_array(&context[group])?;
            end += members.len();
            let counts_up =
                members.iter().zip(start as i128..).all(|(&member, n)| context[member].as_int() == Some(n));
            (counts_up && start < end).then_some(start..end)
        };
        self.kind("reassociation")?.as_array()?.iter().map(range).collect()
    }

    /// The source's dimension for each of a transposition's, if it names each once.
    pub(crate) fn permutation(self) -> Option<Vec<usize>> {
        let AttrKind::AffineMap(map) = self.kind("permutation")? else { return None };
        map.permutation()
    }
}

impl View {
    /// Adds dimensions whose elements follow each other without gaps, `innermost_stride` apart.
    fn push_row_major(&mut self, sizes: &[Factor], innermost_stride: Factor) {
        for (position, &size) in sizes.iter().enumerate() {
            self.sizes.push(single(size));
            self.strides.push(sizes[position + 1..].iter().copied().chain([innermost_stride]).collect());
        }
    }
}

impl Factor {
    /// The factor's number, or [`DYNAMIC`] if it is known only at run time.
    fn known(self) -> i64 {
        if let Self::Number(number) = self { number } else { DYNAMIC }
    }
}

fn single(factor: Factor) -> Product {
    smallvec::smallvec![factor]
}

/// The product of numbers that may be [`DYNAMIC`].
pub(crate) fn static_product(factors: impl IntoIterator<Item = i64>) -> i64 {
    factors.into_iter().fold(1, |product, factor| match (product, factor) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => product.wrapping_mul(factor),
    })
}

/// The sum of numbers that may be [`DYNAMIC`].
pub(crate) fn static_sum(terms: impl IntoIterator<Item = i64>) -> i64 {
    let add = |sum: i64, term: i64| (term != DYNAMIC).then(|| sum.wrapping_add(term));
    terms.into_iter().try_fold(0, add).unwrap_or(DYNAMIC)
}
