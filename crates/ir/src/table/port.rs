//! The operands and results of a row, and the rules for their types. The reader infers the types that a
//! form leaves out from the same rules that the verifier checks.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{Context, Signedness, Type, TypeKind};

/// One operand or result, or a run of them.
#[derive(Clone, Copy)]
pub struct Port {
    pub name: &'static str,
    pub arity: Arity,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortId {
    Operand(usize),
    Result(usize),
}

#[derive(Clone, Copy)]
pub enum Rule {
    Any,
    Is(Type),
    Meets(&'static Constraint),
    Same(PortId),
    /// `i1`, in the shape of the other port's vector or tensor.
    BoolLike(PortId),
    ElementOf(PortId),
}

pub struct Constraint {
    /// Completes "must be ...".
    pub wanted: &'static str,
    pub holds: fn(&Context, Type) -> bool,
}

impl Port {
    pub const fn one(name: &'static str, rule: Rule) -> Self {
        Self { name, arity: Arity::One, rule }
    }

    pub const fn optional(name: &'static str, rule: Rule) -> Self {
        Self { name, arity: Arity::Optional, rule }
    }

    pub const fn many(name: &'static str, rule: Rule) -> Self {
        Self { name, arity: Arity::Many, rule }
    }
}

impl Arity {
    pub fn admits(self, count: usize) -> bool {
        match self {
            Self::One => count == 1,
            Self::Optional => count <= 1,
            Self::Many => true,
        }
    }

    /// Shares `count` values out among `ports`: as `sizes` says, or else with the surplus going to the one
    /// port that can vary.
    pub fn ranges(
        ports: &[Port],
        count: usize,
        sizes: Option<&[i128]>,
    ) -> Option<SmallVec<[Range<usize>; 4]>> {
        if sizes.is_some_and(|sizes| sizes.len() != ports.len()) {
            return None;
        }
        let (mut ranges, mut end) = (SmallVec::new(), 0usize);
        for (position, port) in ports.iter().enumerate() {
            let size = match (sizes, port.arity) {
                (Some(sizes), _) => sizes[position].try_into().ok()?,
                (None, Self::One) => 1,
                (None, _) => (count + 1).checked_sub(ports.len())?,
            };
            let start = end;
            end = start.checked_add(size).filter(|_| port.arity.admits(size))?;
            ranges.push(start..end);
        }
        (end == count).then_some(ranges)
    }
}

fn is_signless(kind: &TypeKind) -> bool {
    matches!(kind, TypeKind::Int { signedness: Signedness::Signless, .. })
}

macro_rules! constraints {
    ($($name:ident $wanted:literal = $holds:expr;)*) => {
        /// The rules that several dialects share. "Like" admits vectors and tensors of such scalars.
        impl Rule {
            $(pub const $name: Self = Self::Meets(&Constraint { wanted: $wanted, holds: $holds });)*
        }
    };
}

constraints! {
    INT "an integer" = |context, ty| matches!(context[ty], TypeKind::Int { .. });
    INT_OR_INDEX "a signless integer or index" = |context, ty| ty == Type::INDEX || is_signless(&context[ty]);
    INT_LIKE "a signless integer" = |context, ty| is_signless(&context[context.scalar_of(ty)]);
    INT_OR_INDEX_LIKE "a signless integer or index" =
        |context, ty| matches!(context.scalar_of(ty), scalar if scalar == Type::INDEX || is_signless(&context[scalar]));
    BOOL_LIKE "i1" = |context, ty| context.scalar_of(ty) == Type::I1;
    FLOAT_LIKE "a float" = |context, ty| matches!(context[context.scalar_of(ty)], TypeKind::Float(_));
    POINTER "a pointer" = |context, ty| context[ty].is_pointer();
    POINTER_LIKE "a pointer" = |context, ty| context[context.scalar_of(ty)].is_pointer();
    INT_OR_POINTER_LIKE "an integer or a pointer" =
        |context, ty| matches!(&context[context.scalar_of(ty)], kind if kind.is_pointer() || is_signless(kind));
    VECTOR "a vector" = |context, ty| matches!(context[ty], TypeKind::Vector { .. });
    FUNCTION "a function" = |context, ty| matches!(context[ty], TypeKind::Function { .. });
    MEMREF "a memref" = |context, ty| context[ty].as_memref().is_some();
    RANKED_MEMREF "a ranked memref" = |context, ty| context[ty].as_memref().is_some_and(|it| it.shape.is_some());
}

impl Rule {
    pub const I1: Self = Self::Is(Type::I1);
    pub const INDEX: Self = Self::Is(Type::INDEX);
    pub const AS_OPERAND: Self = Self::Same(PortId::Operand(0));
    pub const AS_RESULT: Self = Self::Same(PortId::Result(0));
}
