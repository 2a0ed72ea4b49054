//! The intrinsics that become ops, and how their names and arguments map to those ops.
//!
//! In `llvm.memset.p0.i64`, `memset` is the *stem*, and `p0` and `i64` are the *overloads*: the types for which
//! this instance is made. An *immediate* is an argument that must be a constant, and that becomes a property of the
//! op.

use std::fmt::Write;
use std::sync::LazyLock;

use phiground_ir::dialects::llvm::*;
use phiground_ir::{Context, OpDef, Type, TypeKind};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Intrinsic {
    pub def: &'static OpDef,
    /// Where the types that end the intrinsic's name come from.
    overloads: &'static [Overload],
    /// The arguments that must be constants: their positions, and the properties that hold them.
    immediates: &'static [(usize, &'static str)],
}

#[derive(Clone, Copy)]
enum Overload {
    Result,
    Argument(usize),
}

/// Some ops, and the overloads and immediates that they share.
type Family = (&'static [&'static OpDef], &'static [Overload], &'static [(usize, &'static str)]);

const RESULT: Overload = Overload::Result;
const FIRST: Overload = Overload::Argument(0);
const SECOND: Overload = Overload::Argument(1);
const THIRD: Overload = Overload::Argument(2);

#[rustfmt::skip]
static FAMILIES: &[Family] = &[
    (&[&MEMSET], &[FIRST, THIRD], &[(3, "isVolatile")]),
    (&[&MEMCPY, &MEMMOVE], &[FIRST, SECOND, THIRD], &[(3, "isVolatile")]),
    (&[&MEMSET_INLINE], &[FIRST, THIRD], &[(2, "len"), (3, "isVolatile")]),
    (&[&MEMCPY_INLINE], &[FIRST, SECOND, THIRD], &[(2, "len"), (3, "isVolatile")]),
    (&[&INVARIANT_START], &[SECOND], &[(0, "size")]),
    (&[&INVARIANT_END], &[THIRD], &[(1, "size")]),
    (&[&PREFETCH], &[FIRST], &[(1, "rw"), (2, "hint"), (3, "cache")]),
    (&[&EXPECT_WITH_PROBABILITY], &[FIRST], &[(2, "prob")]),
    (&[&ABS], &[FIRST], &[(1, "is_int_min_poison")]),
    (&[&CTLZ, &CTTZ], &[FIRST], &[(1, "is_zero_poison")]),
    (&[&IS_FPCLASS], &[FIRST], &[(1, "bit")]),
    (&[&UBSAN_TRAP], &[], &[(0, "failureKind")]),
    (&[&ASSUME, &TRAP, &DEBUG_TRAP], &[], &[]),
    (&[&STACK_SAVE], &[RESULT], &[]),
    (&[&SCMP, &UCMP, &LROUND, &LLROUND, &LRINT, &LLRINT], &[RESULT, FIRST], &[]),
    (&[&POWI, &LDEXP], &[FIRST, SECOND], &[]),
    (&[
        &LIFETIME_START, &LIFETIME_END, &LAUNDER_INVARIANT_GROUP, &STRIP_INVARIANT_GROUP, &THREADLOCAL_ADDRESS,
        &VA_START, &VA_END, &VA_COPY, &STACK_RESTORE, &EXPECT, &IS_CONSTANT,
        &CTPOP, &BSWAP, &BITREVERSE, &FSHL, &FSHR, &SMIN, &SMAX, &UMIN, &UMAX,
        &SADD_SAT, &UADD_SAT, &SSUB_SAT, &USUB_SAT, &SADD_WITH_OVERFLOW, &UADD_WITH_OVERFLOW,
        &SSUB_WITH_OVERFLOW, &USUB_WITH_OVERFLOW, &SMUL_WITH_OVERFLOW, &UMUL_WITH_OVERFLOW,
        &MINNUM, &MAXNUM, &MINIMUM, &MAXIMUM, &FMULADD, &FMA, &COPYSIGN, &POW, &ATAN2, &FABS, &SQRT,
        &FLOOR, &CEIL, &FTRUNC, &ROUND, &ROUNDEVEN, &RINT, &NEARBYINT, &EXP, &EXP2, &EXP10, &LOG, &LOG2, &LOG10,
        &SIN, &COS, &TAN, &ASIN, &ACOS, &ATAN, &SINH, &COSH, &TANH,
    ], &[FIRST], &[]),
];

/// The ops that stand in for two of [`FAMILIES`] when the length of a copy is not a constant.
static WITH_VARIABLE_LENGTH: [Intrinsic; 2] = [
    Intrinsic { def: &MEMSET_INLINE_VARIABLE, overloads: &[FIRST, THIRD], immediates: &[(3, "isVolatile")] },
    Intrinsic {
        def: &MEMCPY_INLINE_VARIABLE,
        overloads: &[FIRST, SECOND, THIRD],
        immediates: &[(3, "isVolatile")],
    },
];

/// The intrinsics that become ops, by their stems.
static BY_STEM: LazyLock<FxHashMap<&str, Intrinsic>> = LazyLock::new(|| {
    let members = |&(defs, overloads, immediates): &Family| {
        defs.iter().map(move |&def| (stem(def), Intrinsic { def, overloads, immediates }))
    };
    FAMILIES.iter().flat_map(members).collect()
});

fn stem(def: &OpDef) -> &'static str {
    match def.name.trim_start_matches("llvm.intr.").trim_start_matches("ll.") {
        "vastart" => "va_start",
        "vaend" => "va_end",
        "vacopy" => "va_copy",
        stem => stem,
    }
}

impl Intrinsic {
    /// The intrinsic that a function's name means, whatever types end it.
    pub fn named(name: &str) -> Option<Self> {
        BY_STEM.get(stem_of_name(name)?).copied()
    }

    pub fn of(def: &OpDef) -> Option<Self> {
        BY_STEM
            .get(stem(def))
            .into_iter()
            .chain(&WITH_VARIABLE_LENGTH)
            .copied()
            .find(|found| found.def == def)
    }

    /// The same intrinsic, with its length as an operand.
    pub fn with_variable_length(self) -> Option<Self> {
        WITH_VARIABLE_LENGTH.into_iter().find(|variant| stem(variant.def) == stem(self.def))
    }

    pub fn argument_count(self) -> usize {
        // The second port of `assume` holds the operands of its bundles, which are not arguments.
        self.def.operands.len() - usize::from(self.def == &ASSUME) + self.immediates.len()
    }

    /// The property that holds the argument at this position, if it is not an operand.
    pub fn immediate(self, position: usize) -> Option<&'static str> {
        self.immediates.iter().find(|row| row.0 == position).map(|row| row.1)
    }

    /// The name that LLVM 22 gives the intrinsic for these types. There must be [`Self::argument_count`] arguments.
    pub fn full_name(self, context: &Context, result: Type, arguments: &[Type]) -> String {
        let mut name = ["llvm.", stem(self.def)].concat();
        for overload in self.overloads {
            name.push('.');
            let ty = match *overload {
                Overload::Result => result,
                Overload::Argument(position) => arguments[position],
            };
            write_suffix(context, ty, &mut name);
        }
        name
    }
}

/// The part of an intrinsic's name between `llvm.` and the types that end it.
pub fn stem_of_name(name: &str) -> Option<&str> {
    let mut name = name.strip_prefix("llvm.")?;
    while let Some((start, last)) = name.rsplit_once('.')
        && is_type_suffix(last)
    {
        name = start;
    }
    Some(name)
}

fn is_type_suffix(word: &str) -> bool {
    let after = |prefix: &&str| word.strip_prefix(*prefix);
    let mut rests = ["i", "f", "p", "v", "nxv", "bf", "ppcf"].iter().filter_map(after);
    rests.any(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

fn write_suffix(context: &Context, ty: Type, name: &mut String) {
    match &context[ty] {
        TypeKind::Pointer { space } => _ = write!(name, "p{space}"),
        TypeKind::Float(float) => {
            name.push_str(if float.name.starts_with('!') { "ppcf128" } else { float.name })
        }
        kind @ TypeKind::Vector { scalable, element, .. } => {
            _ = write!(
                name,
                "{}v{}",
                if *scalable == 0 { "" } else { "nx" },
                kind.element_count().unwrap_or(0)
            );
            write_suffix(context, *element, name);
        }
        _ => context.write_llvm_type(name, ty),
    }
}
