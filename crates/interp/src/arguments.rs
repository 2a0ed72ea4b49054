//! Parses the arguments that a user gives as text, and places them in memory.

use phiground_ir::eval::{Scalar, low_bits};
use phiground_ir::{Body, BodyId, Context, DYNAMIC, Diagnostic, Module, Span, Type, TypeKind, plural};

use crate::environment::UNKNOWN_FUNCTION;
use crate::memory::{Memory, ObjectKind};
use crate::program::name_of;
use crate::repr::{self, MemRefView};
use crate::stop;
use crate::struct_argument::StructArgument;
use crate::word::{self, Word, Words};

/// The most elements that one argument may have.
const MAX_ELEMENTS: u64 = 1 << 22;
/// How many arguments [`process_arguments`] gives.
const PROCESS_ARGUMENTS: usize = 4;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub kind: ParameterKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// An integer of this width, written as `42`, `-1`, `0xff` or `true`.
    Int(u32),
    /// A float of this width, written as `1.5`, `-inf` or `nan`.
    Float(u32),
    /// A pointer, written as `null`, `"text"`, a list of `i32` such as `[1, 2]`, a typed list such as `f64[1,
    /// 2]`, a struct such as `{0: i32 7, 8: null}`, or `function` for an unknown function.
    Pointer,
    /// A memref with its element and its shape, in which `None` is a dynamic size. A memref is written as a
    /// nested or flat list, and a static shape repeats a list that is too short.
    MemRef(Box<ParameterKind>, Vec<Option<u64>>),
    /// No text stands for such a value.
    Other,
}

/// A parsed argument that is not yet in memory.
pub enum ArgumentValue {
    Value(Words),
    Buffer(Buffer),
    Struct(StructArgument),
    /// The `argv` of a `main` that is given no arguments.
    ProgramName,
    /// A list of strings that holds only its final null pointer.
    EmptyList,
}

/// An array or a string that an argument points at.
pub struct Buffer {
    pub element: Type,
    pub sizes: Vec<u64>,
    pub is_text: bool,
    is_memref: bool,
    bytes: Vec<u8>,
}

/// The parameters of the function that has this body.
pub fn parameters(module: &Module, body: BodyId) -> Vec<Parameter> {
    let context = &module.context;
    let body = &module.bodies[body];
    let values = body.entry(Body::ROOT).map_or(&[][..], |entry| body.arguments(entry));
    let sigil = context.language.spelling.value_sigil;
    let parameter = |(position, &value)| Parameter {
        name: format!(
            "{sigil}{}",
            context.label_text(body.label(value)).unwrap_or_else(|| format!("{position}"))
        ),
        ty: body.type_of(value),
        kind: ParameterKind::of(context, body.type_of(value)),
    };
    values.iter().enumerate().map(parameter).collect()
}

/// The parameters that a user must give. `main` can do without `argc`, `argv` and the environment.
pub fn required_parameters(module: &Module, body: BodyId, is_main: bool) -> Vec<Parameter> {
    let parameters = parameters(module, body);
    match &parameters[..] {
        [Parameter { kind: ParameterKind::Int(2..=64), .. }, lists @ ..]
            if is_main
                && (1..PROCESS_ARGUMENTS).contains(&lists.len())
                && lists.iter().all(|list| list.kind == ParameterKind::Pointer) =>
        {
            Vec::new()
        }
        _ => parameters,
    }
}

/// What a loader passes to `main` and to each constructor: `argc`, `argv`, the environment, and the further
/// list of macOS.
pub fn process_arguments() -> [ArgumentValue; PROCESS_ARGUMENTS] {
    [
        ArgumentValue::Value([Word::new(1)][..].into()),
        ArgumentValue::ProgramName,
        ArgumentValue::EmptyList,
        ArgumentValue::EmptyList,
    ]
}

/// Parses one text for each parameter of the function. A `main` that is given none gets
/// [`process_arguments`].
pub fn parse(
    module: &Module,
    body: BodyId,
    is_main: bool,
    texts: &[String],
) -> Result<Vec<ArgumentValue>, Diagnostic> {
    let context = &module.context;
    let parameters = parameters(module, body);
    let (name, span) =
        module.owner(body).map(|function| (name_of(function), function.span())).unwrap_or_default();
    if texts.is_empty() && required_parameters(module, body, is_main).is_empty() {
        return Ok(process_arguments().into_iter().take(parameters.len()).collect());
    }
    if texts.len() != parameters.len() {
        let message =
            format!("{name} takes {}, and is given {}", plural(parameters.len(), "argument"), texts.len());
        return Err(Diagnostic::error(span, message));
    }
    let given = parameters.iter().zip(texts).map(|(Parameter { name, ty, kind }, text)| {
        argument(context, *ty, kind, text.trim()).ok_or_else(|| {
            let message =
                format!("'{text}' is not a value for {name}, which has type {}", context.show_type(*ty));
            Diagnostic::error(span, message).help(kind.advice())
        })
    });
    given.collect()
}

impl ParameterKind {
    pub fn of(context: &Context, ty: Type) -> Self {
        match &context[ty] {
            _ if ty == Type::F32 => Self::Float(32),
            _ if ty == Type::F64 => Self::Float(64),
            TypeKind::Pointer { .. } => Self::Pointer,
            TypeKind::MemRef(memref) => {
                match (Self::of(context, memref.element), &memref.shape, memref.layout) {
                    (element @ (Self::Int(_) | Self::Float(_)), Some(shape), None) => {
                        let sizes = shape.iter().map(|&size| (size != DYNAMIC).then_some(size as u64));
                        Self::MemRef(element.into(), sizes.collect())
                    }
                    _ => Self::Other,
                }
            }
            kind => kind.int_width().filter(|width| (1..=128).contains(width)).map_or(Self::Other, Self::Int),
        }
    }

    fn advice(&self) -> &'static str {
        match self {
            Self::Int(_) => "give a whole number that fits, such as 1 or 0x1",
            Self::Float(_) => "give a number such as 1.5, inf or nan",
            Self::Pointer => {
                "give null, a \"string\", a list of i32 such as [1, 2], or a typed list such as f64[1, 2]"
            }
            Self::MemRef(..) => "give its elements as a list such as [1, 2], or as [[1, 2], [3, 4]]",
            Self::Other => {
                "only numbers, pointers and plain memrefs of numbers can be given: call it from a function"
            }
        }
    }
}

fn argument(context: &Context, ty: Type, kind: &ParameterKind, text: &str) -> Option<ArgumentValue> {
    match kind {
        ParameterKind::Pointer => pointer(context, text),
        ParameterKind::MemRef(_, shape) => {
            buffer(context, context[ty].element()?, shape, text).map(ArgumentValue::Buffer)
        }
        _ => {
            let bytes = number(kind, text)?.to_le_bytes();
            let words = word::from_bytes(&bytes).take(word::words_for(repr::bits(context, ty)?));
            Some(ArgumentValue::Value(words.collect()))
        }
    }
}

pub fn pointer(context: &Context, text: &str) -> Option<ArgumentValue> {
    let buffer = match text {
        "null" => return Some(ArgumentValue::Value([Word::ZERO][..].into())),
        "function" => return Some(ArgumentValue::Value([Word::new(UNKNOWN_FUNCTION)][..].into())),
        _ if text.starts_with('{') => return StructArgument::parse(context, text).map(ArgumentValue::Struct),
        _ if text.starts_with('"') => {
            let bytes = [text[1..].strip_suffix('"')?.replace("\\n", "\n").as_bytes(), &[0]].concat();
            Buffer {
                element: Type::I8,
                sizes: vec![bytes.len() as u64],
                is_text: true,
                is_memref: false,
                bytes,
            }
        }
        _ => {
            let (name, list) = text.split_at(text.find('[')?);
            let element = match name.trim() {
                "i8" => Type::I8,
                "i16" => Type::I16,
                "i32" | "" => Type::I32,
                "i64" => Type::I64,
                "f32" | "float" => Type::F32,
                "f64" | "double" => Type::F64,
                _ => return None,
            };
            Buffer { is_memref: false, ..buffer(context, element, &[None], list)? }
        }
    };
    Some(ArgumentValue::Buffer(buffer))
}

/// Parses a list of numbers into an array of this shape. A dynamic size is taken from the list, and a list
/// that is too short is repeated.
fn buffer(context: &Context, element: Type, shape: &[Option<u64>], text: &str) -> Option<Buffer> {
    let kind = ParameterKind::of(context, element);
    let element_size = repr::element_size(context, element)? as usize;
    let items = text.split(['[', ']', ',']).map(str::trim).filter(|item| !item.is_empty());
    let numbers = items.map(|item| number(&kind, item)).collect::<Option<Vec<u128>>>()?;
    let written = nested_sizes(text);
    let size = |(dimension, size): (usize, &Option<u64>)| match shape.len() {
        1 => size.or(Some(numbers.len() as u64)),
        _ => size.or(written.get(dimension).copied()),
    };
    let sizes = shape.iter().enumerate().map(size).collect::<Option<Vec<u64>>>()?;
    let count = sizes
        .iter()
        .try_fold(1u64, |count, &size| count.checked_mul(size))
        .filter(|&count| count <= MAX_ELEMENTS)?;
    if numbers.len() as u64 > count || (numbers.is_empty() && count > 0) {
        return None;
    }
    let elements = numbers.iter().cycle().take(count as usize);
    let bytes = elements.flat_map(|number| number.to_le_bytes().into_iter().take(element_size)).collect();
    Some(Buffer { element, sizes, is_text: false, is_memref: true, bytes })
}

/// The length of the last list at each depth.
fn nested_sizes(text: &str) -> Vec<u64> {
    let mut sizes = Vec::new();
    let mut depth = 0usize;
    for byte in text.bytes() {
        match byte {
            b'[' => {
                sizes.truncate(depth);
                sizes.push(1);
                depth += 1;
            }
            b']' => depth = depth.saturating_sub(1),
            b',' if depth > 0 => sizes[depth - 1] += 1,
            _ => {}
        }
    }
    sizes
}

/// The bits of a number, if the text is one that fits. An integer may be in the signed or the unsigned range.
pub fn number(kind: &ParameterKind, text: &str) -> Option<u128> {
    match (kind, text) {
        (ParameterKind::Float(32), _) => Some(text.parse::<f32>().ok()?.to_bits().into()),
        (&ParameterKind::Float(width), _) => Some(Scalar::from_float(text.parse().ok()?, width).bits()),
        (ParameterKind::Int(_), "true" | "false") => Some((text == "true").into()),
        (&ParameterKind::Int(width), _) => {
            let digits = text.strip_prefix('-').unwrap_or(text);
            let size =
                digits.strip_prefix("0x").map_or(digits.parse(), |hex| u128::from_str_radix(hex, 16)).ok()?;
            if text.starts_with('-') {
                (size <= 1 << (width - 1)).then(|| size.wrapping_neg() & low_bits(width))
            } else {
                (size <= low_bits(width)).then_some(size)
            }
        }
        _ => None,
    }
}

impl ArgumentValue {
    /// Makes the argument's memory, and returns what is passed.
    pub fn place(&self, memory: &mut Memory) -> stop::Result<Words> {
        let mut allocate = |bytes: &[u8]| memory.allocate_bytes(ObjectKind::Heap, bytes, Span::default());
        let address = match self {
            Self::Value(words) => return Ok(words.clone()),
            Self::Buffer(buffer) if buffer.is_memref => {
                return Ok(MemRefView::row_major(allocate(&buffer.bytes)?, &buffer.sizes).descriptor());
            }
            Self::Buffer(buffer) => allocate(&buffer.bytes)?,
            Self::Struct(argument) => argument.place(memory)?,
            Self::EmptyList => allocate(&[0; 8])?,
            Self::ProgramName => {
                let name = allocate(b"main\0")?;
                // The 16 bytes are the pointer to the name, and the null pointer that ends `argv`.
                allocate(&u128::from(name).to_le_bytes())?
            }
        };
        Ok([Word::new(address)][..].into())
    }
}
