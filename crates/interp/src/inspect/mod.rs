//! Turns registers and memory into [`Datum`]s: the results of a run, its buffers and its globals.
//!
//! A [`Datum`] is a value as a tree that can be shown and compared. A *buffer* is the memory that an argument
//! points at. Each value shown uses up one unit of a *budget*, and what is too large, too deep or unreadable
//! becomes [`Datum::Unseen`].

mod pointees;

use std::collections::BTreeMap;

use phiground_ir::{Alias, BodyId, Context, OpRef, Signedness, Type, TypeKind};
use rustc_hash::FxHashMap;

pub use pointees::integer;

use crate::arguments::ArgumentValue;
use crate::compute::Lane;
use crate::datum::{Datum, NumberFormat};
use crate::memory::Memory;
use crate::memory::address::locate;
use crate::program::Program;
use crate::repr::{self, Dimension, MemRefView};
use crate::word::{self, Word, Words};

/// How many values one run may show in all.
const BUDGET: u64 = 1 << 20;
/// How deep a value that is shown may nest.
const MAX_DEPTH: usize = 32;

pub struct Inspector<'a> {
    program: &'a Program<'a>,
    context: &'a Context,
    memory: &'a Memory,
    arguments: &'a [ArgumentValue],
    /// The words that were passed for each of `arguments`.
    values: &'a [Words],
    budget: u64,
    /// The objects that pointers have led to, numbered in the order in which they were met.
    objects: FxHashMap<u64, usize>,
    /// The number of pointers that lead to the object being read.
    depth: usize,
    is_during_call: bool,
}

impl<'a> Inspector<'a> {
    pub fn new(
        program: &'a Program<'a>,
        memory: &'a Memory,
        arguments: &'a [ArgumentValue],
        values: &'a [Words],
    ) -> Self {
        Self {
            program,
            context: &program.module.context,
            memory,
            arguments,
            values,
            budget: BUDGET,
            objects: FxHashMap::default(),
            depth: 0,
            is_during_call: false,
        }
    }

    /// Makes an inspector for the arguments of an unknown function, which sees all that they point at.
    pub fn during_call(self, budget: u64) -> Self {
        Self { budget, is_during_call: true, ..self }
    }

    pub fn results(&mut self, body: BodyId, results: &[Words]) -> Vec<Datum> {
        let (_, types) =
            self.program.module.owner(body).and_then(|function| function.signature()).unwrap_or_default();
        types.iter().zip(results).map(|(&ty, words)| self.value(ty, words, 0)).collect()
    }

    /// What each buffer or struct argument now holds, with the argument's position.
    pub fn buffers(&mut self) -> Vec<(usize, Datum)> {
        let mut buffers = Vec::new();
        for (position, (argument, words)) in self.arguments.iter().zip(self.values).enumerate() {
            if let ArgumentValue::Buffer(buffer) = argument {
                let view = MemRefView::row_major(words[0].bits, &buffer.sizes);
                match self.elements(buffer.element, &view) {
                    Datum::List(bytes) if buffer.is_text => buffers.push((position, Datum::Text(bytes))),
                    contents => buffers.push((position, contents)),
                }
            } else if let ArgumentValue::Struct(_) = argument {
                buffers.push((position, self.contents(words[0].bits)));
            }
        }
        buffers
    }

    /// The values of some variables, each of which comes with its address.
    pub fn globals(&mut self, variables: impl Iterator<Item = (OpRef<'a>, u64)>) -> BTreeMap<String, Datum> {
        let mut globals = BTreeMap::new();
        for (global, address) in variables {
            let Some(ty) = global.global_type() else { continue };
            let sizes: Vec<u64> =
                self.context[ty].shape().unwrap_or_default().iter().map(|&size| size as u64).collect();
            let value = match self.context[ty].as_memref() {
                Some(memref) => self.elements(memref.element, &MemRefView::row_major(address, &sizes)),
                None => self.stored(ty, address),
            };
            globals.insert(self.program.c_name_of(global), value);
        }
        globals
    }

    /// The value that starts at bit `at` of `words`.
    pub fn value(&mut self, ty: Type, words: &[Word], at: u64) -> Datum {
        let context = self.context;
        match &context[ty] {
            _ if context.depth(Alias::Type(ty)) > MAX_DEPTH => Datum::Unseen,
            TypeKind::Array { length, .. } if *length > self.budget => Datum::Unseen,
            TypeKind::Struct(_) | TypeKind::Array { .. } => {
                let members = (0..).map_while(|index| context.member_at(ty, &[index]));
                let members =
                    self.each(members, |this, (offset, member)| this.value(member, words, at + offset * 8));
                let is_array = matches!(context[ty], TypeKind::Array { .. });
                members.map_or(Datum::Unseen, if is_array { Datum::List } else { Datum::Record })
            }
            TypeKind::Vector { element, .. } => {
                let lanes = 0..repr::lanes(context, ty);
                let width = repr::bits(context, *element).unwrap_or(0);
                self.each(lanes, |this, lane| this.value(*element, words, at + lane * width))
                    .map_or(Datum::Unseen, Datum::List)
            }
            TypeKind::MemRef(memref) => {
                let descriptor = word::extract(words, at, repr::bits(context, ty).unwrap_or(0));
                MemRefView::new(&descriptor)
                    .map_or(Datum::Poison, |view| self.elements(memref.element, &view))
            }
            kind => match repr::bits(context, ty) {
                Some(width @ 1..=128) => self.scalar(ty, kind, Lane::read(words, at, width as u32)),
                _ => Datum::Unseen,
            },
        }
    }

    fn scalar(&mut self, ty: Type, kind: &TypeKind, scalar: Lane) -> Datum {
        let Lane { bits, undefined, width } = scalar;
        let style = match kind {
            _ if scalar.is_poison() => return Datum::Poison,
            TypeKind::Pointer { .. } | TypeKind::Function { .. } if undefined == 0 => {
                return match self.program.model {
                    Some(_) => self.reference(bits as u64),
                    None => Datum::Pointer(self.pointer(bits as u64)),
                };
            }
            TypeKind::Int { width: 1, .. } | TypeKind::Int { signedness: Signedness::Unsigned, .. } => {
                NumberFormat::Unsigned
            }
            TypeKind::Int { .. } | TypeKind::Index => NumberFormat::Signed,
            _ if ty == Type::F32 || ty == Type::F64 => NumberFormat::Float,
            _ => NumberFormat::Hexadecimal,
        };
        Datum::Number { bits, undefined, width, style }
    }

    /// Describes an address by what it points into, such as "argument 1 + 8".
    fn pointer(&self, address: u64) -> String {
        let (start, offset) = locate(address);
        let target = match (self.program.symbol_at(address), self.argument_at(start)) {
            _ if start == 0 => "null".into(),
            (Some(symbol), _) => self.program.c_name_of(symbol),
            (_, Some(position)) => format!("argument {}", position + 1),
            _ => "an allocation".into(),
        };
        if offset == 0 { target } else { format!("{target} + {offset}") }
    }

    /// The position of the argument whose memory starts at `start`.
    fn argument_at(&self, start: u64) -> Option<usize> {
        self.arguments.iter().zip(self.values).position(|(argument, words)| {
            matches!(argument, ArgumentValue::Buffer(_) | ArgumentValue::Struct(_)) && words[0].bits == start
        })
    }

    /// The elements of a memref, as nested lists. A view that is too large is given up at once, and so leaves
    /// the budget to other values.
    fn elements(&mut self, element: Type, view: &MemRefView) -> Datum {
        let cost =
            view.dimensions.iter().fold(1u64, |cost, dimension| cost.saturating_mul(dimension.size.max(1)));
        match repr::element_size(self.context, element) {
            Some(element_size) if cost <= self.budget && view.dimensions.len() <= MAX_DEPTH => {
                self.rows(element, element_size, view.address, &view.dimensions)
            }
            _ => Datum::Unseen,
        }
    }

    fn rows(&mut self, element: Type, element_size: u64, start: u64, dimensions: &[Dimension]) -> Datum {
        let [Dimension { size, stride }, ref inner @ ..] = *dimensions else {
            return self.stored(element, start);
        };
        let rows = self.each(0..size, |this, index| {
            this.rows(
                element,
                element_size,
                start.wrapping_add(index.wrapping_mul(stride).wrapping_mul(element_size)),
                inner,
            )
        });
        rows.map_or(Datum::Unseen, Datum::List)
    }

    /// The value of this type that lies at `address`.
    fn stored(&mut self, ty: Type, address: u64) -> Datum {
        if self.context[ty].as_memref().is_some() {
            return Datum::Unseen;
        }
        let bits = repr::bits(self.context, ty);
        match bits.map(|bits| self.memory.readable(address, bits.div_ceil(8))) {
            Some(Ok((words, at))) => self.value(ty, words, at),
            _ => Datum::Unseen,
        }
    }

    /// Shows each item, and gives up once the budget is spent.
    fn each<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        show: impl Fn(&mut Self, T) -> Datum,
    ) -> Option<Vec<Datum>> {
        let shown = items.map(|item| {
            self.budget = self.budget.checked_sub(1)?;
            Some(show(self, item))
        });
        shown.collect()
    }
}
