//! Rules for the views of a memref. A view is an op that gives the memory of its source under other sizes,
//! strides or types. `OpRef::memref_view` says what each view makes of its source, and the result's type must
//! agree with that.

use std::ops::Range;

use super::memref::{alignment, may_be_equal, memref_of, rank};
use super::{Check, CheckResult};
use crate::queries::{static_product, static_sum};
use crate::{DYNAMIC, Factor, MemRefType, Product, Type, plural};

/// The sizes, strides and offset of a memref. A number that is known only at run time is [`DYNAMIC`].
#[derive(Default, PartialEq)]
struct Geometry {
    sizes: Vec<i64>,
    strides: Vec<i64>,
    offset: i64,
}

impl Geometry {
    fn of(check: &Check, ty: Type) -> CheckResult<Self> {
        let memref = memref_of(check, ty)?;
        let Some(((strides, offset), sizes)) = memref.strides(check.op.context).zip(memref.shape.as_deref())
        else {
            return Err(check.error(format!("needs a layout with strides, not {}", check.show(ty))).into());
        };
        Ok(Self { sizes: sizes.to_vec(), strides, offset })
    }

    /// The geometry that the op being checked makes of a source with this geometry.
    fn after_view(&self, check: &Check) -> Self {
        let view = check.op.memref_view().unwrap_or_default();
        let known = |product: &Product| {
            static_product(product.iter().map(|&factor| match factor {
                Factor::Number(number) => number,
                Factor::Operand(_) => DYNAMIC,
                Factor::Offset => self.offset,
                Factor::Size(dimension) => self.sizes[dimension],
                Factor::Stride(dimension) => self.strides[dimension],
            }))
        };
        Self {
            sizes: view.sizes.iter().map(known).collect(),
            strides: view.strides.iter().map(known).collect(),
            offset: static_sum(view.offset.iter().map(known)),
        }
    }

    /// A type may say less than is known, but no more. The stride of a dimension of size 1 is never used, nor
    /// any stride where there is no element.
    fn implies(&self, typed: &Self) -> bool {
        let follows = |known: i64, typed: i64| typed == DYNAMIC || typed == known;
        let stride_follows = |n: usize| self.sizes[n] == 1 || follows(self.strides[n], typed.strides[n]);
        self.sizes.len() == typed.sizes.len()
            && self.sizes.iter().zip(&typed.sizes).all(|(&known, &typed)| follows(known, typed))
            && follows(self.offset, typed.offset)
            && (self.sizes.contains(&0) || (0..self.sizes.len()).all(stride_follows))
    }

    /// Unless the condition holds, fails with an error which says that the result should have this geometry.
    fn require_of_result(&self, check: &Check, holds: bool) -> CheckResult {
        check.require(holds, || {
            let show = |&number: &i64| if number == DYNAMIC { "?".into() } else { number.to_string() };
            let list = |numbers: &[i64]| numbers.iter().map(show).collect::<Vec<String>>().join(", ");
            let sizes = list(&self.sizes);
            let strides = list(&self.strides);
            let offset = show(&self.offset);
            let written = check.show(check.op.result_type(0));
            format!(
                "gives sizes [{sizes}] and strided<[{strides}], offset: {offset}>, but its type is {written}"
            )
        })
    }
}

fn source_and_result<'a>(check: &Check<'a>) -> CheckResult<(&'a MemRefType, &'a MemRefType)> {
    Ok((memref_of(check, check.op.operand_type(0))?, memref_of(check, check.op.result_type(0))?))
}

fn keeps_space(check: &Check) -> CheckResult {
    let (source, result) = source_and_result(check)?;
    check.require(source.space == result.space, || "cannot change the memory space".into())
}

fn keeps_element(check: &Check) -> CheckResult {
    let (source, result) = source_and_result(check)?;
    check.require(source.element == result.element, || "cannot change the type of the elements".into())
}

/// The geometries of the source and of the result, which must have the same element type and memory space.
fn geometries(check: &Check) -> CheckResult<(Geometry, Geometry)> {
    keeps_element(check).and_then(|()| keeps_space(check))?;
    Ok((Geometry::of(check, check.op.operand_type(0))?, Geometry::of(check, check.op.result_type(0))?))
}

/// A list such as `[%i, 4]` must have this length, and a value for each `?`.
fn mixed_list(check: &Check, port: &str, key: &str, length: usize) -> CheckResult<Vec<i64>> {
    let numbers: Vec<i64> = check.op.numbers(key).iter().map(|&number| number as i64).collect();
    check.require(numbers.len() == length, || {
        format!("needs {}, but has {}", plural(length, port.trim_end_matches('s')), numbers.len())
    })?;
    let dynamic = numbers.iter().filter(|&&number| number == DYNAMIC).count();
    check
        .require(dynamic == check.op.port(port).len(), || format!("needs one operand for each ? in {key}"))?;
    let is_negative = |&number: &i64| number < 0 && number != DYNAMIC;
    check.require(port == "strides" || !numbers.iter().any(is_negative), || {
        format!("cannot have negative {port}")
    })?;
    Ok(numbers)
}

/// A `memref.subview` stays within its source, and its type states exactly what is known of it.
pub fn part(check: &Check) -> CheckResult {
    let (source, result) = geometries(check)?;
    let rank = source.sizes.len();
    let starts = mixed_list(check, "offsets", "static_offsets", rank)?;
    let sizes = mixed_list(check, "sizes", "static_sizes", rank)?;
    let steps = mixed_list(check, "strides", "static_strides", rank)?;
    for (n, &limit) in source.sizes.iter().enumerate() {
        let last = i128::from(starts[n]) + (i128::from(sizes[n]) - 1) * i128::from(steps[n]);
        let is_known = ![starts[n], sizes[n], steps[n]].contains(&DYNAMIC);
        let reach = if is_known && sizes[n] > 0 { last.max(starts[n].into()) } else { starts[n].into() };
        check.require(limit == DYNAMIC || reach < limit.into(), || {
            format!("reaches index {reach} of dimension {n}, whose size is {limit}")
        })?;
    }
    let mut wanted = source.after_view(check);
    let holds = wanted == result;
    // Where the ranks differ, the error shows the view with none of its dimensions dropped.
    if wanted.sizes.len() != result.sizes.len() {
        wanted.strides = steps.iter().zip(&source.strides).map(|(&a, &b)| static_product([a, b])).collect();
        wanted.sizes = sizes;
    }
    wanted.require_of_result(check, holds)
}

/// The type of a `memref.reinterpret_cast` must follow from the offset, sizes and strides that the op lists.
pub fn reinterpret(check: &Check) -> CheckResult {
    keeps_element(check).and_then(|()| keeps_space(check))?;
    let result = Geometry::of(check, check.op.result_type(0))?;
    let wanted = Geometry {
        offset: mixed_list(check, "offsets", "static_offsets", 1)?[0],
        sizes: mixed_list(check, "sizes", "static_sizes", result.sizes.len())?,
        strides: mixed_list(check, "strides", "static_strides", result.sizes.len())?,
    };
    wanted.require_of_result(check, wanted.implies(&result))
}

/// A `memref.view` lays elements of any type over a flat buffer of bytes.
pub fn bytes(check: &Check) -> CheckResult {
    let (source, result) = source_and_result(check)?;
    check.require(rank(source) == 1 && source.element == Type::I8, || {
        format!("needs a source such as memref<?xi8>, not {}", check.show(check.op.operand_type(0)))
    })?;
    has_no_layouts(check).and_then(|()| keeps_space(check))?;
    let wanted = result.shape.iter().flatten().filter(|&&size| size == DYNAMIC).count();
    let given = check.op.port("sizes").len();
    check.require(given == wanted, || format!("needs {}, but has {given}", plural(wanted, "dynamic size")))
}

/// The source and the result must both be in row-major order with no gaps.
fn has_no_layouts(check: &Check) -> CheckResult {
    let (source, result) = source_and_result(check)?;
    let is_plain = |memref: &MemRefType| {
        let strides = |memref: &MemRefType| memref.strides(check.op.context);
        memref.layout.is_none()
            || strides(memref).is_some_and(|(strides, _)| !strides.contains(&DYNAMIC))
                && strides(memref) == strides(&MemRefType { layout: None, ..memref.clone() })
    };
    check.require(is_plain(source) && is_plain(result), || {
        "needs memrefs whose elements are in row-major order".into()
    })
}

/// The groups of dimensions of a collapse or an expansion. The `fine` sizes in each group must multiply to
/// one of the `coarse` sizes.
fn groups(check: &Check, fine: &[i64], coarse: &[i64]) -> CheckResult<Vec<Range<usize>>> {
    let covers = |groups: &Vec<Range<usize>>| {
        let end = groups.last().map_or(fine.iter().filter(|&&size| size == 1).count(), |last| last.end);
        groups.len() == coarse.len() && end == fine.len()
    };
    let Some(groups) = check.op.dimension_groups().filter(covers) else {
        let count = plural(coarse.len(), "group");
        let listed = plural(fine.len(), "dimension");
        return Err(check
            .error(format!("needs {listed} listed in order in {count}, as in [[0, 1], [2]]"))
            .into());
    };
    for (n, group) in groups.iter().enumerate() {
        let sizes = &fine[group.clone()];
        let size = if sizes.contains(&DYNAMIC) { DYNAMIC } else { static_product(sizes.iter().copied()) };
        check
            .require(size == coarse[n], || format!("needs the sizes of group {n} to multiply to its own"))?;
    }
    Ok(groups)
}

/// A `memref.collapse_shape` may join only dimensions whose elements are evenly spaced.
pub fn collapse(check: &Check) -> CheckResult {
    let (source, result) = geometries(check)?;
    for group in groups(check, &source.sizes, &result.sizes)? {
        let dimensions: Vec<usize> = group.filter(|&n| source.sizes[n] != 1).collect();
        for pair in dimensions.windows(2) {
            let outer = pair[0];
            let inner = pair[1];
            let span = static_product([source.sizes[inner], source.strides[inner]]);
            check.require(may_be_equal(&[source.strides[outer]], &[span]), || {
                format!("cannot join dimensions {outer} and {inner}: their elements are not evenly spaced")
            })?;
        }
    }
    let wanted = source.after_view(check);
    wanted.require_of_result(check, wanted.implies(&result))
}

/// Checks a `memref.expand_shape`.
pub fn expand(check: &Check) -> CheckResult {
    let (source, result) = geometries(check)?;
    groups(check, &result.sizes, &source.sizes)?;
    mixed_list(check, "sizes", "static_output_shape", result.sizes.len())?;
    let wanted = source.after_view(check);
    wanted.require_of_result(check, wanted.implies(&result))
}

pub fn transpose(check: &Check) -> CheckResult {
    let (source, result) = geometries(check)?;
    check.require(check.op.permutation().is_some_and(|order| order.len() == source.sizes.len()), || {
        "needs a map that names each dimension once, as in (i, j) -> (j, i)".into()
    })?;
    let wanted = source.after_view(check);
    wanted.require_of_result(check, wanted == result)
}

/// A `memref.reshape` reads its new sizes from a second memref.
pub fn reshape(check: &Check) -> CheckResult {
    keeps_element(check).and_then(|()| has_no_layouts(check))?;
    let shape = memref_of(check, check.op.operand_type(1))?;
    let (_, result) = source_and_result(check)?;
    check.require(rank(shape) == 1 && check.kind(shape.element).int_width().is_some(), || {
        "needs its shape in a memref of integers with one dimension".into()
    })?;
    check.require(result.shape.is_none() || shape.element_count() == Some(rank(result) as u64), || {
        format!("needs a shape of {}", plural(rank(result), "element"))
    })
}

pub fn memory_space_cast(check: &Check) -> CheckResult {
    let (source, result) = source_and_result(check)?;
    check.require(*result == MemRefType { space: result.space, ..source.clone() }, || {
        "can change nothing but the memory space".into()
    })
}

pub fn assume_alignment(check: &Check) -> CheckResult {
    alignment(check)
}

pub fn distinct_objects(check: &Check) -> CheckResult {
    let op = check.op;
    check.require(!op.operands().is_empty(), || "needs at least one memref".into())?;
    check.has_types("results", op.results(), op.body.types_of(op.operands()))
}

/// A `memref.extract_strided_metadata` gives the base, the offset, the sizes and the strides of its source.
pub fn metadata(check: &Check) -> CheckResult {
    let op = check.op;
    let source = memref_of(check, check.op.operand_type(0))?;
    Geometry::of(check, op.operand_type(0))?;
    let base = MemRefType { shape: Some([].into()), layout: None, ..source.clone() };
    let is_base = |value| check.kind(op.body.type_of(value)).as_memref() == Some(&base);
    let Some((_, numbers)) = op.results().split_first().filter(|&(&first, _)| is_base(first)) else {
        return Err(check
            .error("needs a first result like its source, but with no dimensions and no layout")
            .into());
    };
    check.has_types(
        "an offset, sizes and strides",
        numbers,
        std::iter::repeat_n(Type::INDEX, 1 + 2 * rank(source)),
    )
}

pub fn realloc(check: &Check) -> CheckResult {
    keeps_element(check).and_then(|()| keeps_space(check)).and_then(|()| has_no_layouts(check))?;
    let (source, result) = source_and_result(check)?;
    check.require(rank(source) == 1 && rank(result) == 1, || "needs memrefs with one dimension".into())?;
    check.require(result.element_count().is_some() == check.op.port("size").is_empty(), || {
        "needs a size exactly where its result has a dynamic one".into()
    })
}
