//! The initial contents of globals, as runs of bytes, zeros and addresses.
//!
//! An initial value is an attribute, or a tree of constant ops that insert members into an aggregate. The
//! tree is painted into an image from the aggregate outwards, so each member covers what lay beneath it.

use std::collections::BTreeMap;

use super::big_numbers::parse_words;
use crate::dialects::llvm::kept;
use crate::eval::{self, PoisonFlags, Scalar};
use crate::limits::{MAX_NESTING, MAX_SPLIT_BITS};
use crate::table::{Cast, IntOp};
use crate::{
    Attr, AttrKind, Body, BodyId, Context, FloatFormat, Meaning, Module, Name, Op, OpRef, Type, TypeKind,
    Value,
};

/// A stretch of a global's memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Run {
    Bytes(Vec<u8>),
    /// This many zeros. Padding and undefined bytes are zeros too.
    Zeros(u64),
    /// `count` copies of the same bytes.
    Repeat {
        bytes: Vec<u8>,
        count: u64,
    },
    /// The address of `symbol` plus `offset`, less the address of `relative_to`, cut to `size` bytes.
    Address {
        symbol: Name,
        offset: i64,
        relative_to: Option<Name>,
        size: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Another module defines the global.
    External,
    /// The runs cover the whole global, in order.
    Runs(Vec<Run>),
    /// The initial value is of a kind that we cannot work out.
    Unknown,
}

impl Module {
    /// What a `Global` in the body `table` starts with, or the address that a `SymbolAlias` stands for.
    pub fn initial_contents(&self, table: BodyId, global: Op) -> Contents {
        let global = self.view(table, global);
        let initializer = global.body.inner(global.op).map(|inner| &self.bodies[inner]);
        let returned = initializer
            .and_then(|body| Some((body, *body.operands(body.last_op(body.entry(Body::ROOT)?)?).first()?)));
        let runs = match (global.attr("value").or(global.attr("initial_value")), returned) {
            (Some(value), _) => global.global_type().and_then(|ty| {
                let mut image = Image::new(&self.context);
                image.attribute(0, value, ty).map(|()| image.finish())
            }),
            (None, Some((body, value))) => body.constant_contents(&self.context, value),
            (None, None) => return Contents::External,
        };
        runs.map_or(Contents::Unknown, Contents::Runs)
    }
}

impl Body {
    /// How a value lies in memory, if it is made of constants alone.
    pub fn constant_contents(&self, context: &Context, value: Value) -> Option<Vec<Run>> {
        let mut image = Image::new(context);
        image.value(self, value).map(|()| image.finish())
    }
}

impl OpRef<'_> {
    /// Whether the op is a `splat` of LLVM IR whose lane, the op's one operand, is no plain number.
    pub fn is_splat(self) -> bool {
        self.def() == &kept::CONSTANT && self.text(kept::TEXT).is_some_and(|text| text.starts_with("splat"))
    }
}

impl Run {
    pub fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Repeat { bytes, count } => bytes.len() as u64 * count,
            Self::Zeros(size) | Self::Address { size, .. } => *size,
        }
    }

    /// Keeps the first `size` bytes, and returns the others.
    fn split_off(&mut self, size: u64) -> Option<Self> {
        match self {
            Self::Bytes(bytes) => Some(Self::Bytes(bytes.split_off(size as usize))),
            Self::Zeros(all) => Some(Self::Zeros(std::mem::replace(all, size) - size)),
            Self::Repeat { bytes, count } if size.is_multiple_of(bytes.len() as u64) => {
                let kept = size / bytes.len() as u64;
                Some(Self::Repeat { bytes: bytes.clone(), count: std::mem::replace(count, kept) - kept })
            }
            _ => None,
        }
    }
}

/// The memory of a global under construction, as runs by their offset. A new run replaces what it overlaps.
struct Image<'a> {
    context: &'a Context,
    runs: BTreeMap<u64, Run>,
    /// How many more ops may be visited. Ops share operands, so their number alone is no bound.
    steps_left: u32,
}

/// A type seen as evenly spaced scalars.
struct Elements {
    element: Type,
    count: u64,
    /// The distance in bytes from one element to the next.
    stride: u64,
}

const MAX_STEPS: u32 = 1 << 24;

impl<'a> Image<'a> {
    fn new(context: &'a Context) -> Self {
        Self { context, runs: BTreeMap::new(), steps_left: MAX_STEPS }
    }

    fn finish(self) -> Vec<Run> {
        let mut runs = Vec::new();
        for run in self.runs.into_values() {
            match (runs.last_mut(), run) {
                (Some(Run::Zeros(size)), Run::Zeros(more)) => *size += more,
                (Some(Run::Bytes(bytes)), Run::Bytes(more)) => bytes.extend(more),
                (_, run) => runs.push(run),
            }
        }
        runs
    }

    fn value(&mut self, body: &Body, whole: Value) -> Option<()> {
        let context = self.context;
        let mut pending = vec![(0, whole)];
        while let Some((start, value)) = pending.pop() {
            let op = self.visit(body, value)?;
            let ty = body.type_of(value);
            let member = match op.meaning() {
                Meaning::InsertValue => context.member_at(ty, op.position())?.0,
                Meaning::InsertElement => {
                    let Elements { element, count, stride } = self.elements(ty)?;
                    let lane = u64::try_from(body.constant_int(context, op.operands()[2])?).ok()?;
                    // In a vector of `i24`, the padding of one lane would hide the next.
                    (lane < count && context.layout(element)?.size == stride).then(|| lane * stride)?
                }
                _ if op.is_splat() => {
                    let Elements { count, stride, .. } = self.elements(ty)?;
                    self.steps_left = self.steps_left.checked_sub(count.try_into().ok()?)?;
                    self.paint(start, Run::Zeros(context.layout(ty)?.size))?;
                    let element = *op.operands().first()?;
                    pending.extend((0..count).rev().map(|lane| (start + lane * stride, element)));
                    continue;
                }
                _ => {
                    self.leaf(start, op)?;
                    continue;
                }
            };
            pending.extend([(start + member, op.operands()[1]), (start, op.operands()[0])]);
        }
        Some(())
    }

    fn leaf(&mut self, start: u64, op: OpRef) -> Option<()> {
        let ty = op.result_type(0);
        let layout = self.context.layout(ty)?;
        self.paint(start, Run::Zeros(layout.size))?;
        match op.meaning() {
            Meaning::Zero | Meaning::Undef | Meaning::Poison => Some(()),
            Meaning::Constant => self.attribute(start, op.attr("value")?, ty),
            _ => match self.expression(op.body, op.results()[0], 0)? {
                Relocatable { number, plus: None, minus: None } => {
                    self.paint(start, Run::Bytes(self.bytes(number.bits() as i128, ty)?))
                }
                Relocatable { number, plus, minus: relative_to } => {
                    let offset = number.signed() as i64;
                    self.paint(
                        start,
                        Run::Address { symbol: plus?, offset, relative_to, size: layout.store_size },
                    )
                }
            },
        }
    }

    /// Evaluates a constant expression of an integer or pointer type.
    fn expression(&mut self, body: &Body, value: Value, depth: usize) -> Option<Relocatable> {
        if depth > MAX_NESTING {
            return None;
        }
        let context = self.context;
        let op = self.visit(body, value)?;
        let width = |ty: Type| context[ty].int_width().or(context[ty].is_pointer().then_some(64));
        let result_width = width(op.result_type(0)).filter(|&width| width <= 64)?;
        let mut operand = |index: usize| self.expression(body, op.operands()[index], depth + 1);
        let result = match op.meaning() {
            Meaning::Zero | Meaning::Undef | Meaning::Poison => Relocatable::number(0),
            Meaning::Constant => Relocatable::number(op.int("value")?),
            Meaning::Other(_) => Relocatable::number(op.block_number()?.into()),
            Meaning::AddressOf => {
                Relocatable { plus: Some(op.addressed_symbol()?), ..Relocatable::number(0) }
            }
            Meaning::ElementAddress => {
                let offset = op.address_offset()?;
                let mut address =
                    operand(0)?.combine(IntOp::Add, Relocatable::number(offset.constant.into()))?;
                for (index, scale) in offset.scaled {
                    let index =
                        self.expression(body, index, depth + 1)?.sign_extend(width(body.type_of(index))?)?;
                    address = address
                        .combine(IntOp::Add, index.combine(IntOp::Mul, Relocatable::number(scale.into()))?)?;
                }
                address
            }
            Meaning::Cast(
                Cast::Bits | Cast::AddressSpace | Cast::Unsigned | Cast::PointerToInt | Cast::IntToPointer,
            ) => {
                // An address that has been truncated cannot be widened again.
                let widens = width(op.operand_type(0))? < result_width;
                operand(0).filter(|source| !widens || source.is_number())?
            }
            Meaning::Int(kind @ (IntOp::Add | IntOp::Sub | IntOp::Mul | IntOp::Xor)) => {
                operand(0)?.combine(kind, operand(1)?)?
            }
            _ => return None,
        };
        Some(result.truncate(result_width))
    }

    fn visit<'b>(&mut self, body: &'b Body, value: Value) -> Option<OpRef<'b>>
    where
        'a: 'b,
    {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(body.view(self.context, body.defining_op(value)?))
    }

    fn attribute(&mut self, start: u64, attr: Attr, ty: Type) -> Option<()> {
        let context = self.context;
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.paint(start, Run::Zeros(self.size_of(ty)?))?;
        let wide_int = context[ty].int_width().filter(|&width| width > 128);
        let numbers = match &context[attr] {
            AttrKind::Unit => return Some(()),
            &AttrKind::Int { value, .. } if wide_int.is_some() => {
                return self.wide_int(start, &[value as u64, (value >> 64) as u64], wide_int?);
            }
            AttrKind::Int { value, .. } => vec![*value],
            AttrKind::Float { bits, .. } => vec![(*bits).into()],
            AttrKind::Dense { values, .. } => values.to_vec(),
            AttrKind::String(_) | AttrKind::Bytes(_) => {
                let bytes =
                    context.bytes(attr).filter(|bytes| Some(bytes.len() as u64) == self.size_of(ty))?;
                return self.paint(start, Run::Bytes(bytes.to_vec()));
            }
            AttrKind::Array(items) => {
                return items.iter().zip(0..).try_for_each(|(&item, index)| {
                    let (offset, member) = context.member_at(ty, &[index])?;
                    self.attribute(start + offset, item, member)
                });
            }
            AttrKind::Opaque { text, .. } => match &context[*text] {
                "#llvm.zero" | "#llvm.undef" | "#llvm.poison" => return Some(()),
                text if wide_int.is_some() => {
                    return self.wide_int(start, &parse_words(text, wide_int?)?, wide_int?);
                }
                // A float other than `f32` and `f64`. MLIR reads a decimal one as an `f64` first.
                text if matches!(context[ty], TypeKind::Float(_)) => {
                    let bits = match text.strip_prefix("0x") {
                        Some(digits) => u128::from_str_radix(digits, 16).ok()?,
                        None => FloatFormat::of(&context[ty])?.encode(text.parse().ok()?),
                    };
                    vec![bits as i128]
                }
                _ => return None,
            },
            _ => return None,
        };
        if numbers.iter().all(|&number| number == 0) {
            return Some(());
        }
        let Some(Elements { element, count, stride }) = self.elements(ty) else {
            let bytes = self.packed_lanes(&numbers, ty)?;
            return self.paint(start, Run::Bytes(bytes));
        };
        let mut bytes = Vec::new();
        for &number in &numbers {
            let end = bytes.len() + stride as usize;
            bytes.extend(self.bytes(number, element)?);
            bytes.resize(end, 0);
        }
        match numbers.len() as u64 {
            given if given == count => self.paint(start, Run::Bytes(bytes)),
            1 => self.paint(start, Run::Repeat { bytes, count }),
            _ => None,
        }
    }

    /// Paints an integer from its low words, the last of which has its sign, over zeros.
    fn wide_int(&mut self, start: u64, words: &[u64], width: u32) -> Option<()> {
        if self.context.data_layout().big_endian {
            return None;
        }
        let whole_bytes = width as usize / 8;
        let fill = if (*words.last()? as i64) < 0 { u8::MAX } else { 0 };
        let mut bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        let last = bytes.get(whole_bytes).unwrap_or(&fill) & ((1 << (width % 8)) - 1);
        bytes.truncate(whole_bytes);
        if fill != 0 {
            self.paint(start, Run::Repeat { bytes: vec![fill], count: whole_bytes as u64 })?;
        }
        if last != 0 {
            self.paint(start + whole_bytes as u64, Run::Bytes(vec![last]))?;
        }
        self.paint(start, Run::Bytes(bytes))
    }

    /// The bytes of a vector whose lanes do not fill whole bytes, such as a mask. One number stands for all lanes.
    fn packed_lanes(&mut self, numbers: &[i128], ty: Type) -> Option<Vec<u8>> {
        let TypeKind::Vector { element, .. } = self.context[ty] else { return None };
        let width = self.context[element].int_width()? as usize;
        let lanes = usize::try_from(self.context[ty].element_count()?).ok()?;
        let bits = lanes.checked_mul(width)?;
        self.steps_left = self.steps_left.checked_sub(bits.try_into().ok()?)?;
        if self.context.data_layout().big_endian || bits > MAX_SPLIT_BITS as usize {
            return None;
        }
        let mut bytes = vec![0; bits.div_ceil(8)];
        for bit in 0..bits {
            let number = numbers[bit / width % numbers.len()];
            bytes[bit / 8] |= ((number >> (bit % width).min(127)) as u8 & 1) << (bit % 8);
        }
        Some(bytes)
    }

    /// Flattens nested arrays, memrefs and vectors.
    fn elements(&self, whole: Type) -> Option<Elements> {
        let mut ty = whole;
        let mut count = 1u64;
        loop {
            let kind = &self.context[ty];
            let (element, length) = match kind {
                TypeKind::Array { length, element } => (*element, *length),
                TypeKind::MemRef(memref) => (memref.element, memref.element_count()?),
                TypeKind::Vector { element, .. } => {
                    let lanes = kind.element_count()?;
                    let stride = self.context.layout(*element)?.store_size;
                    let whole_bytes =
                        self.context[*element].scalar_width().is_none_or(|width| width % 8 == 0);
                    let no_gaps = count == 1 || lanes * stride == self.context.layout(ty)?.size;
                    let count = count.checked_mul(lanes)?;
                    return (whole_bytes && no_gaps).then_some(Elements { element: *element, count, stride });
                }
                _ => return Some(Elements { element: ty, count, stride: self.context.layout(ty)?.size }),
            };
            ty = element;
            count = count.checked_mul(length)?;
        }
    }

    fn size_of(&self, ty: Type) -> Option<u64> {
        match self.context[ty].as_memref() {
            Some(memref) => self.context.layout(memref.element)?.size.checked_mul(memref.element_count()?),
            None => Some(self.context.layout(ty)?.size),
        }
    }

    /// The bytes that a store of a scalar writes.
    fn bytes(&self, number: i128, ty: Type) -> Option<Vec<u8>> {
        let size = self.context.layout(ty)?.store_size as usize;
        let width = self.context[ty].scalar_width().or(self.context[ty].is_pointer().then_some(64))?;
        // Without a limit, a few digits of input could stand for a megabyte.
        if width > 1024 {
            return None;
        }
        let mut bytes = number.to_le_bytes().to_vec();
        bytes.resize(size, if number < 0 { u8::MAX } else { 0 });
        if width % 8 != 0 {
            *bytes.last_mut()? &= (1 << (width % 8)) - 1;
        }
        if self.context.data_layout().big_endian {
            bytes.reverse();
        }
        Some(bytes)
    }

    fn paint(&mut self, start: u64, run: Run) -> Option<()> {
        let end = start + run.size();
        if start < end {
            self.cut(end)?;
            self.cut(start)?;
            self.runs.extract_if(start..end, |_, _| true).for_each(drop);
            self.runs.insert(start, run);
        }
        Some(())
    }

    /// Makes sure that no run reaches across `offset`.
    fn cut(&mut self, offset: u64) -> Option<()> {
        if let Some((&start, run)) = self.runs.range_mut(..offset).next_back()
            && start + run.size() > offset
        {
            let rest = run.split_off(offset - start)?;
            self.runs.insert(offset, rest);
        }
        Some(())
    }
}

/// A value that a linker can finish: a number, plus the address of one symbol, less that of another.
#[derive(Clone, Copy)]
struct Relocatable {
    /// The number always has 64 bits, like the addend of a relocation.
    number: Scalar,
    plus: Option<Name>,
    minus: Option<Name>,
}

impl Relocatable {
    fn number(value: i128) -> Self {
        Self { number: Scalar::from_signed(value, 64), plus: None, minus: None }
    }

    fn is_number(self) -> bool {
        self.plus.is_none() && self.minus.is_none()
    }

    /// The result may add at most one symbol and subtract at most one, and an address allows no other arithmetic.
    fn combine(self, op: IntOp, mut other: Self) -> Option<Self> {
        let is_arithmetic = self.is_number() && other.is_number();
        if !is_arithmetic && !matches!(op, IntOp::Add | IntOp::Sub) {
            return None;
        }
        if op == IntOp::Sub {
            std::mem::swap(&mut other.plus, &mut other.minus);
        }
        let at_most_one = |a: Option<Name>, b: Option<Name>| a.and(b).is_none().then_some(a.or(b));
        Some(Self {
            number: eval::int::binary(op, self.number, other.number, PoisonFlags::NONE).ok()?,
            plus: at_most_one(self.plus, other.plus)?,
            minus: at_most_one(self.minus, other.minus)?,
        })
    }

    fn sign_extend(self, width: u32) -> Option<Self> {
        self.is_number().then(|| Self::number(Scalar::from_signed(self.number.signed(), width).signed()))
    }

    /// A value with a symbol in it stays whole, because only the linker can truncate it.
    fn truncate(self, width: u32) -> Self {
        if self.is_number() { Self::number(self.number.bits() as i128 & ((1 << width) - 1)) } else { self }
    }
}
