//! The operands and results of a row, and the rules for their types. The reader infers the types that a
//! form leaves out from the same rules that the verifier checks.

use std::ops::Range;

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
    /// The description of the types that pass, in words that complete "must be ...".
    pub wanted: &'static str,
    pub holds: fn(&Context, Type) -> bool,
}

impl Port {
    pub const fn one(name: &'static str, rule: Rule) -> Self {
        Self { name, arity: Arity::One, rule }
    }

    /// The port as messages name it. Rows use MLIR's names, some of which are terse.
    pub fn in_words(&self) -> &'static str {
        match self.name {
            "res" | "out" => "result",
            "arg" | "in" | "val" => "operand",
            "lhs" | "a" => "first operand",
            "rhs" | "b" => "second operand",
            "addr" | "ptr" => "address",
            name => name,
        }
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
}

/// Which of an op's operands, or results, belong to each port of its row. MLIR calls the groups segments.
#[derive(Clone, Copy)]
pub enum Shares<'a> {
    /// At most one port can vary, and it gets what the others leave.
    Implied { varying: usize, size: usize },
    /// The number of values in each port, from `operandSegmentSizes`.
    Listed(&'a [i128]),
}

impl<'a> Shares<'a> {
    /// Fails if the ports cannot take `count` values. `listed` is asked only if several ports can vary.
    #[inline]
    pub fn new(ports: &[Port], count: usize, listed: impl FnOnce() -> &'a [i128]) -> Option<Self> {
        let Some(varying) = ports.iter().position(|port| port.arity != Arity::One) else {
            return (count == ports.len()).then_some(Self::Implied { varying: count, size: 0 });
        };
        if ports[varying + 1..].iter().all(|port| port.arity == Arity::One) {
            let size = (count + 1).checked_sub(ports.len())?;
            return ports[varying].arity.admits(size).then_some(Self::Implied { varying, size });
        }
        let sizes = listed();
        let fits = |(port, &size): (&Port, &i128)| {
            (0..=count as i128).contains(&size) && port.arity.admits(size as usize)
        };
        let all_fit = sizes.len() == ports.len() && ports.iter().zip(sizes).all(fits);
        (all_fit && sizes.iter().sum::<i128>() == count as i128).then_some(Self::Listed(sizes))
    }

    #[inline]
    pub fn range(self, port: usize) -> Range<usize> {
        let (start, size) = match self {
            Self::Implied { varying, .. } if port < varying => (port, 1),
            Self::Implied { varying, size } if port == varying => (port, size),
            Self::Implied { size, .. } => (port + size - 1, 1),
            Self::Listed(sizes) => (sizes[..port].iter().sum::<i128>() as usize, sizes[port] as usize),
        };
        start..start + size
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
    RANKED_MEMREF "a ranked memref" = |context, ty| context[ty].as_memref().is_some_and(|memref| memref.shape.is_some());
}

impl Rule {
    pub const I1: Self = Self::Is(Type::I1);
    pub const INDEX: Self = Self::Is(Type::INDEX);
    pub const AS_OPERAND: Self = Self::Same(PortId::Operand(0));
    pub const AS_RESULT: Self = Self::Same(PortId::Result(0));
}
