//! What a view makes of its source, as arithmetic that the verifier, the interpreter and the back end each
//! work out in their own way.
//!
//! At run time a memref is a base address, an offset, and a size and a stride for each dimension. Element
//! `(i, j)` lies `offset + i * strides[0] + j * strides[1]` elements past the base.

use smallvec::SmallVec;

use crate::table::ViewOp;
use crate::{AttrKind, DYNAMIC, Meaning, OpRef, Value};

/// The result of a `View`. It has the base of the op's first operand, its source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// So many bytes are added to the base.
    pub byte_shift: Option<Value>,
    /// The sum of these.
    pub offset: Vec<Product>,
    pub sizes: Vec<Product>,
    pub strides: Vec<Product>,
}

/// The factors multiplied, with wrapping. No factors make 1.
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
    /// For a `View`, unless the layout of a source that matters has no strides.
    pub fn memref_view(self) -> Option<View> {
        let Meaning::View(kind) = self.meaning() else { return None };
        if kind == ViewOp::Reinterpret {
            return Some(View {
                byte_shift: None,
                offset: self.factors("offsets", "static_offsets").into_iter().map(only).collect(),
                sizes: self.factors("sizes", "static_sizes").into_iter().map(only).collect(),
                strides: self.factors("strides", "static_strides").into_iter().map(only).collect(),
            });
        }
        let source = self.context[self.operand_type(0)].as_memref()?;
        let (source_sizes, (source_strides, _)) = (source.shape.as_deref()?, source.strides(self.context)?);
        let mut view = View { offset: vec![only(Factor::Offset)], ..View::default() };
        match kind {
            ViewOp::Part => self.part(&mut view, &source_strides)?,
            ViewOp::Bytes => {
                let mut operands = self.port("sizes").iter();
                let sizes = self.context[self.result_type(0)].shape()?.iter().map(|&size| match size {
                    DYNAMIC => operands.next().copied().map(Factor::Operand),
                    _ => Some(Factor::Number(size)),
                });
                (view.byte_shift, view.offset) = (Some(self.operands()[1]), Vec::new());
                view.push_row_major(&sizes.collect::<Option<Vec<_>>>()?, Factor::Number(1));
            }
            ViewOp::Collapse => {
                for group in self.dimension_groups()? {
                    // A dimension of size 1 may have any stride.
                    let innermost = group.clone().rfind(|&dimension| source_sizes[dimension] != 1);
                    view.strides.push(only(Factor::Stride(innermost.unwrap_or(group.start))));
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
                    view.sizes.push(only(Factor::Size(dimension)));
                    view.strides.push(only(Factor::Stride(dimension)));
                }
            }
        }
        Some(view)
    }

    /// The result may leave out dimensions of size 1. Its strides tell which.
    fn part(self, view: &mut View, source_strides: &[i64]) -> Option<()> {
        let result = self.context[self.result_type(0)].as_memref()?;
        let mut wanted =
            result.shape.as_deref()?.iter().copied().zip(result.strides(self.context)?.0).peekable();
        let starts = self.factors("offsets", "static_offsets");
        let (sizes, steps) =
            (self.factors("sizes", "static_sizes"), self.factors("strides", "static_strides"));
        for (dimension, &source_stride) in source_strides.iter().enumerate() {
            let (size, step) = (sizes[dimension], steps[dimension]);
            view.offset.push([starts[dimension], Factor::Stride(dimension)].into());
            let known = (size.known(), static_product([step.known(), source_stride]));
            if wanted.next_if_eq(&known).is_some() || known.0 != 1 {
                view.sizes.push(only(size));
                view.strides.push([step, Factor::Stride(dimension)].into());
            }
        }
        Some(())
    }

    fn factors(self, port: &str, key: &str) -> Vec<Factor> {
        let items = self.mixed_list(port, key).into_iter();
        items.map(|item| item.map_or_else(Factor::Operand, Factor::Number)).collect()
    }

    /// The runs of dimensions that a collapse joins or an expansion makes, if they count up from 0.
    pub(crate) fn dimension_groups(self) -> Option<Vec<std::ops::Range<usize>>> {
        let (context, mut end) = (self.context, 0);
        let range = |&group| {
            let (start, members) = (end, AttrKind::as_array(&context[group])?);
            end += members.len();
            let counts_up =
                members.iter().zip(start as i128..).all(|(&it, n)| context[it].as_int() == Some(n));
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
    fn push_row_major(&mut self, sizes: &[Factor], innermost_stride: Factor) {
        for (position, &size) in sizes.iter().enumerate() {
            self.sizes.push(only(size));
            self.strides.push(sizes[position + 1..].iter().copied().chain([innermost_stride]).collect());
        }
    }
}

impl Factor {
    fn known(self) -> i64 {
        if let Self::Number(number) = self { number } else { DYNAMIC }
    }
}

fn only(factor: Factor) -> Product {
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

pub(crate) fn static_sum(terms: impl IntoIterator<Item = i64>) -> i64 {
    let add = |sum: i64, term: i64| (term != DYNAMIC).then(|| sum.wrapping_add(term));
    terms.into_iter().try_fold(0, add).unwrap_or(DYNAMIC)
}
