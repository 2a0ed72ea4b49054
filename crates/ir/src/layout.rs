//! Sizes, alignments and field offsets. Every pass, the interpreter and the back end get them from here.
//!
//! A [`DataLayout`] is what a target says about its scalars; LLVM's Language Reference gives its text under
//! "Data Layout". A [`Layout`] is what follows from that for one type. The context measures each type once,
//! when the type is interned.

use std::str::Split;

use crate::{Context, StructType, Type, TypeKind};

/// How a value lies in memory, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The bytes that a load or store touches: 3 for `i24`.
    pub store_size: u64,
    /// The distance between two neighbours in an array: 4 for `i24`.
    pub size: u64,
    pub align: u64,
    /// Where each field of a struct starts.
    pub offsets: Box<[u64]>,
}

/// What a target says about its scalars. The default is x86-64 System V.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    /// The pointers, by rising address space. A space that is not listed is like the first.
    pub pointers: Vec<PointerLayout>,
    /// The integers, by rising width. A width that is not listed is aligned like the next wider one, or else
    /// like the widest.
    pub integers: Vec<WidthAlignment>,
    /// A float or a vector whose width is not listed is aligned to its size.
    pub floats: Vec<WidthAlignment>,
    pub vectors: Vec<WidthAlignment>,
    /// The least alignment of a struct that is not packed.
    pub struct_align: u64,
    /// The alignment that the stack has at each call, where the layout states one.
    pub stack_align: Option<u64>,
    /// The address spaces whose pointers have no stable integer value, as those of a moving collector.
    pub non_integral_spaces: Vec<u32>,
    /// The address spaces in which a `getelementptr` changes only the low bits of a pointer.
    pub narrow_index_spaces: Vec<u32>,
    /// The width in bits of MLIR's `index`. Only 64 can be run or compiled.
    pub index_width: u32,
}

/// The size and the alignment, in bytes, of the pointers into one address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PointerLayout {
    pub space: u32,
    pub size: u64,
    pub align: u64,
}

/// The alignment, in bytes, of the scalars or vectors that have one width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WidthAlignment {
    pub width: u32,
    pub align: u64,
}

fn alignments(rows: &[(u32, u64)]) -> Vec<WidthAlignment> {
    rows.iter().map(|&(width, align)| WidthAlignment { width, align }).collect()
}

impl Default for DataLayout {
    fn default() -> Self {
        Self {
            big_endian: false,
            pointers: vec![PointerLayout { space: 0, size: 8, align: 8 }],
            integers: alignments(&[(1, 1), (8, 1), (16, 2), (32, 4), (64, 8), (128, 16)]),
            floats: Vec::new(),
            vectors: Vec::new(),
            struct_align: 1,
            stack_align: None,
            non_integral_spaces: Vec::new(),
            narrow_index_spaces: Vec::new(),
            index_width: 64,
        }
    }
}

impl DataLayout {
    /// Reads the string of a `target datalayout`. What it leaves out is as LLVM assumes.
    pub fn from_llvm(text: &str) -> Option<Self> {
        let integers = alignments(&[(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)]);
        let mut layout = Self { integers, ..Self::default() };
        if !text.is_empty() {
            text.split('-').try_for_each(|item| layout.apply_item(item))?;
        }
        Some(layout)
    }

    /// Applies one item of a layout string, such as `i64:64`. Fails if the item is malformed.
    fn apply_item(&mut self, item: &str) -> Option<()> {
        let mut fields = item.split(':');
        let (letter, number) = fields.next()?.split_at_checked(1)?;
        match letter {
            "e" | "E" if item.len() == 1 => self.big_endian = letter == "E",
            "p" => self.apply_pointer_item(number, fields)?,
            "i" => apply_alignment_item(&mut self.integers, number, fields)?,
            "f" => apply_alignment_item(&mut self.floats, number, fields)?,
            "v" => apply_alignment_item(&mut self.vectors, number, fields)?,
            "a" => self.struct_align = fields.next().and_then(alignment_in_bytes).unwrap_or(1),
            "S" if is_alignment(number) => self.stack_align = in_bytes(number),
            "n" if number == "i" => {
                for space in fields {
                    self.non_integral_spaces.push(space.parse().ok()?);
                }
            }
            _ if is_item_without_effect(item) => {}
            _ => return None,
        }
        Some(())
    }

    /// Applies `p[flags][space]:size:alignment[:preferred alignment[:width of an index]]`.
    fn apply_pointer_item(&mut self, flags_and_space: &str, mut fields: Split<char>) -> Option<()> {
        // The flag `u` says that the pointer is unstable, and `e` that it has hidden state.
        let space = flags_and_space.trim_start_matches(['u', 'e']);
        let has_flags = space != flags_and_space;
        let space = if space.is_empty() { 0 } else { space.parse().ok()? };
        let size = in_bytes(fields.next()?)?;
        self.set_pointer(space, size, in_bytes(fields.next()?)?)?;
        // An index is narrower than the pointer where a pointer is more than an address.
        let has_narrow_index = fields.nth(1).is_some_and(|bits| in_bytes(bits) != Some(size));
        if has_narrow_index {
            self.narrow_index_spaces.push(space);
        }
        if has_flags || has_narrow_index {
            self.non_integral_spaces.push(space);
        }
        Some(())
    }

    /// Sets the layout of the pointers into `space`. Fails on a size or an alignment that no target has.
    pub fn set_pointer(&mut self, space: u32, size: u64, align: u64) -> Option<()> {
        self.pointers.retain(|row| row.space != space);
        self.pointers.push(PointerLayout { space, size, align });
        self.pointers.sort_unstable();
        (size <= 64 && align.is_power_of_two()).then_some(())
    }

    /// Sets the alignment for one width in the table of integers, floats or vectors.
    pub fn set_alignment(table: &mut Vec<WidthAlignment>, width: u32, align: u64) {
        table.retain(|row| row.width != width);
        table.push(WidthAlignment { width, align });
        table.sort_unstable();
    }

    /// The layout of a type whose parts have been measured, unless the type has no size or its size
    /// overflows.
    pub(crate) fn measure(&self, context: &Context, kind: &TypeKind) -> Option<Layout> {
        match kind {
            TypeKind::Int { .. } | TypeKind::Index => {
                let width = if *kind == TypeKind::Index { self.index_width } else { kind.int_width()? };
                let like = self.integers.iter().find(|row| row.width >= width).or(self.integers.last())?;
                Layout::without_fields(u64::from(width).div_ceil(8), like.align)
            }
            TypeKind::Float(float) => Layout::listed_or_natural(float.width.into(), &self.floats),
            TypeKind::Pointer { space } => {
                let like = self.pointers.iter().find(|row| row.space == *space).or(self.pointers.first())?;
                Layout::without_fields(like.size, like.align)
            }
            TypeKind::Vector { scalable: 0, element, .. } => {
                let bytes = context.layout(*element)?.store_size;
                let width = context[*element].scalar_width().map_or(bytes.checked_mul(8)?, u64::from);
                Layout::listed_or_natural(kind.element_count()?.checked_mul(width)?, &self.vectors)
            }
            TypeKind::Complex(element) => Layout::of_fields(context, &[*element; 2], false, 1),
            TypeKind::Array { length, element } => {
                let element = context.layout(*element)?;
                Layout::without_fields(element.size.checked_mul(*length)?, element.align)
            }
            TypeKind::Struct(StructType { fields, packed, .. }) => {
                let least_align = if *packed { 1 } else { self.struct_align };
                Layout::of_fields(context, fields.as_deref()?, *packed, least_align)
            }
            _ => None,
        }
    }
}

/// Applies the `width:alignment[:preferred alignment]` of an item for integers, floats or vectors.
fn apply_alignment_item(table: &mut Vec<WidthAlignment>, width: &str, mut fields: Split<char>) -> Option<()> {
    let align = alignment_in_bytes(fields.next()?)?;
    if let Some(preferred) = fields.next()
        && alignment_in_bytes(preferred)? < align
    {
        return None;
    }
    DataLayout::set_alignment(table, width.parse().ok()?, align);
    Some(())
}

/// Converts a number of bits, which must make one or more whole bytes.
fn in_bytes(bits: &str) -> Option<u64> {
    let bits: u32 = bits.parse().ok()?;
    (bits > 0 && bits.is_multiple_of(8)).then_some(u64::from(bits / 8))
}

fn alignment_in_bytes(bits: &str) -> Option<u64> {
    in_bytes(bits).filter(|bytes| bytes.is_power_of_two())
}

/// Whether the digits are an alignment in bits, or zero, which leaves the alignment open.
fn is_alignment(digits: &str) -> bool {
    digits.parse::<u32>().is_ok_and(|bits| bits == 0 || (bits >= 8 && bits.is_power_of_two()))
}

/// Whether this is a well-formed item of a layout string that changes no size or offset, such as the style of
/// mangling or the widths of the registers.
fn is_item_without_effect(item: &str) -> bool {
    let is_number = |digits: &str| digits.parse::<u32>().is_ok();
    match item.split_at_checked(1) {
        Some(("m", style)) => matches!(style, ":a" | ":e" | ":l" | ":m" | ":o" | ":w" | ":x"),
        Some(("n", widths)) => widths.split(':').all(is_number),
        Some(("A" | "G" | "P", space)) => is_number(space),
        Some(("F", rest)) => rest.strip_prefix(['i', 'n']).is_some_and(is_alignment),
        // Old layouts have an item for objects on the stack, which LLVM passes over.
        Some(("s", _)) => true,
        _ => false,
    }
}

impl Context {
    /// Whether the type is a pointer that must not be made from an integer, nor turned into one.
    pub fn is_non_integral_pointer(&self, ty: Type) -> bool {
        matches!(self[ty], TypeKind::Pointer { space } if self.data_layout().non_integral_spaces.contains(&space))
    }

    /// The byte offset and the type of the member that `path` leads to, through structs and arrays.
    pub fn member_at(&self, mut ty: Type, path: &[i128]) -> Option<(u64, Type)> {
        let mut offset = 0u64;
        for &index in path {
            let index = u64::try_from(index).ok()?;
            let member = self[ty].member(index)?;
            offset += match self[ty] {
                TypeKind::Struct(_) => self.layout(ty)?.offsets[index as usize],
                _ => self.layout(ty).and(self.layout(member))?.size * index,
            };
            ty = member;
        }
        Some((offset, ty))
    }
}

impl Layout {
    fn without_fields(store_size: u64, align: u64) -> Option<Self> {
        let size = store_size.checked_next_multiple_of(align).filter(|&size| size <= i64::MAX as u64)?;
        Some(Self { store_size, size, align, offsets: Box::default() })
    }

    /// The layout of a float or a vector, which is aligned as `listed`, or else to its size rounded up to a
    /// power of two.
    fn listed_or_natural(width: u64, listed: &[WidthAlignment]) -> Option<Self> {
        let bytes = width.div_ceil(8);
        let listed = listed.iter().find(|row| u64::from(row.width) == width).map(|row| row.align);
        Self::without_fields(bytes, listed.or(bytes.checked_next_power_of_two())?)
    }

    fn of_fields(context: &Context, fields: &[Type], packed: bool, least_align: u64) -> Option<Self> {
        let mut end = 0u64;
        let mut align = 1;
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in fields {
            let field = context.layout(field)?;
            let field_align = if packed { 1 } else { field.align };
            let offset = end.checked_next_multiple_of(field_align)?;
            offsets.push(offset);
            end = offset.checked_add(field.size)?;
            align = align.max(field_align);
        }
        // LLVM pads a struct to the alignment of its fields, and only an array of it to the target's least.
        let flat = Self::without_fields(end.checked_next_multiple_of(align)?, align.max(least_align))?;
        Some(Self { offsets: offsets.into(), ..flat })
    }
}
