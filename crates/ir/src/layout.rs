//! Sizes, alignments and field offsets: one data layout for every pass and the back end.

use crate::{Context, StructType, Type, TypeKind};

/// How a value lies in memory, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// What a load or store touches: 3 for `i24`.
    pub store_size: u64,
    /// The distance between two in an array: 4 for `i24`.
    pub size: u64,
    pub align: u64,
    /// Where each field of a struct starts.
    pub offsets: Box<[u64]>,
}

/// What a target says about its scalars. The default is x86-64 System V.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    /// Address space, size and alignment. Any other space is like the first.
    pub pointers: Vec<(u32, u64, u64)>,
    /// Width in bits and alignment, by rising width. Another width is aligned like the next wider one, or
    /// else like the widest.
    pub integers: Vec<(u32, u64)>,
    /// Width in bits and alignment. Any other float or vector is aligned to its size.
    pub floats: Vec<(u32, u64)>,
    pub vectors: Vec<(u32, u64)>,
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

impl Default for DataLayout {
    fn default() -> Self {
        Self {
            big_endian: false,
            pointers: vec![(0, 8, 8)],
            integers: vec![(1, 1), (8, 1), (16, 2), (32, 4), (64, 8), (128, 16)],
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
        let integers = vec![(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)];
        let mut layout = Self { integers, ..Self::default() };
        let bytes = |bits: Option<&str>| {
            bits?
                .parse::<u32>()
                .ok()
                .filter(|bits| bits % 8 == 0 && *bits > 0)
                .map(|bits| u64::from(bits / 8))
        };
        for item in text.split('-').filter(|_| !text.is_empty()) {
            let mut fields = item.split(':');
            let (letter, number) = fields.next()?.split_at_checked(1)?;
            let table = match letter {
                "e" | "E" if item.len() > 1 => return None,
                "e" | "E" => {
                    layout.big_endian = letter == "E";
                    continue;
                }
                "p" => {
                    let space = number.trim_start_matches(['u', 'e']);
                    let space = if space.is_empty() { 0 } else { space.parse().ok()? };
                    let (size, align) = (bytes(fields.next())?, bytes(fields.next())?);
                    layout.set_pointer(space, size, align)?;
                    // A flag says that the pointer is unstable or has hidden state. The last field, the width
                    // of an index, is less than the size where a pointer is more than an address.
                    let has_narrow_index = fields.nth(1).is_some_and(|bits| bytes(Some(bits)) != Some(size));
                    if has_narrow_index {
                        layout.narrow_index_spaces.push(space);
                    }
                    if number.starts_with(['u', 'e']) || has_narrow_index {
                        layout.non_integral_spaces.push(space);
                    }
                    continue;
                }
                "n" if number == "i" => {
                    for space in fields {
                        layout.non_integral_spaces.push(space.parse().ok()?);
                    }
                    continue;
                }
                "S" if is_alignment(number) => {
                    layout.stack_align = bytes(Some(number));
                    continue;
                }
                "a" => {
                    layout.struct_align = bytes(fields.next()).filter(|it| it.is_power_of_two()).unwrap_or(1);
                    continue;
                }
                "i" => &mut layout.integers,
                "f" => &mut layout.floats,
                "v" => &mut layout.vectors,
                _ if is_item_without_effect(item) => continue,
                _ => return None,
            };
            let (width, align) =
                (number.parse().ok()?, bytes(fields.next()).filter(|align| align.is_power_of_two())?);
            let is_valid_preference =
                |bits| bytes(Some(bits)).is_some_and(|it| it.is_power_of_two() && it >= align);
            if !fields.next().is_none_or(is_valid_preference) {
                return None;
            }
            Self::set_alignment(table, width, align);
        }
        Some(layout)
    }

    /// Fails on a size or an alignment that no target has.
    pub fn set_pointer(&mut self, space: u32, size: u64, align: u64) -> Option<()> {
        self.pointers.retain(|row| row.0 != space);
        self.pointers.push((space, size, align));
        self.pointers.sort_unstable();
        (size <= 64 && align.is_power_of_two()).then_some(())
    }

    /// `table` is that of the integers, the floats or the vectors.
    pub fn set_alignment(table: &mut Vec<(u32, u64)>, width: u32, align: u64) {
        table.retain(|row| row.0 != width);
        table.push((width, align));
        table.sort_unstable();
    }

    pub(crate) fn measure(&self, context: &Context, kind: &TypeKind) -> Option<Layout> {
        match kind {
            TypeKind::Int { .. } | TypeKind::Index => {
                let width = if *kind == TypeKind::Index { self.index_width } else { kind.int_width()? };
                let like = self.integers.iter().find(|row| row.0 >= width).or(self.integers.last())?;
                Layout::flat(u64::from(width).div_ceil(8), like.1)
            }
            TypeKind::Float(float) => Layout::listed_or_natural(float.width.into(), &self.floats),
            TypeKind::Pointer { space } => {
                let like = self.pointers.iter().find(|row| row.0 == *space).or(self.pointers.first())?;
                Layout::flat(like.1, like.2)
            }
            TypeKind::Vector { scalable: 0, element, .. } => {
                let bytes = context.layout(*element)?.store_size;
                let width = context[*element].scalar_width().map_or(bytes.checked_mul(8)?, u64::from);
                Layout::listed_or_natural(kind.element_count()?.checked_mul(width)?, &self.vectors)
            }
            TypeKind::Complex(element) => Layout::of_fields(context, &[*element; 2], false, 1),
            TypeKind::Array { length, element } => {
                let element = context.layout(*element)?;
                Layout::flat(element.size.checked_mul(*length)?, element.align)
            }
            TypeKind::Struct(StructType { fields, packed, .. }) => {
                let least_align = if *packed { 1 } else { self.struct_align };
                Layout::of_fields(context, fields.as_deref()?, *packed, least_align)
            }
            _ => None,
        }
    }
}

/// An alignment is written in bits, and zero leaves it open.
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
    fn flat(store_size: u64, align: u64) -> Option<Self> {
        let size = store_size.checked_next_multiple_of(align).filter(|&size| size <= i64::MAX as u64)?;
        Some(Self { store_size, size, align, offsets: Box::default() })
    }

    fn listed_or_natural(width: u64, listed: &[(u32, u64)]) -> Option<Self> {
        let bytes = width.div_ceil(8);
        let listed = listed.iter().find(|row| u64::from(row.0) == width).map(|row| row.1);
        Self::flat(bytes, listed.or(bytes.checked_next_power_of_two())?)
    }

    fn of_fields(context: &Context, fields: &[Type], packed: bool, least_align: u64) -> Option<Self> {
        let (mut end, mut align, mut offsets) = (0u64, 1, Vec::with_capacity(fields.len()));
        for &field in fields {
            let field = context.layout(field)?;
            let field_align = if packed { 1 } else { field.align };
            let offset = end.checked_next_multiple_of(field_align)?;
            offsets.push(offset);
            end = offset.checked_add(field.size)?;
            align = align.max(field_align);
        }
        // LLVM pads a struct to the alignment of its fields, and only an array of it to the target's least.
        let flat = Self::flat(end.checked_next_multiple_of(align)?, align.max(least_align))?;
        Some(Self { offsets: offsets.into(), ..flat })
    }
}
