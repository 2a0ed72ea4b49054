//! What we know of the intrinsics that stay calls: their names, and the types of the commoner ones.

use phiground_ir::{Context, Type, TypeKind};

/// The first word after `llvm.` in the name of any intrinsic of LLVM 22.
#[rustfmt::skip]
pub const FAMILIES: &[&str] = &[
    "aarch64", "abs", "acos", "addressofreturnaddress", "adjust", "alloc", "allow", "amdgcn", "annotation",
    "arithmetic", "arm", "asan", "asin", "assume", "atan", "atan2", "bitreverse", "bpf", "bswap", "call", "callbr",
    "canonicalize", "ceil", "clear_cache", "clmul", "codeview", "convert", "copysign", "coro", "cos", "cosh",
    "ctlz", "ctpop", "cttz", "dbg", "debugtrap", "donothing", "dx", "eh", "exp", "exp10", "exp2", "expect",
    "experimental", "fabs", "fake", "floor", "flt", "fma", "fmuladd", "fptosi", "fptoui", "fptrunc", "frameaddress",
    "frexp", "fshl", "fshr", "gcread", "gcroot", "gcwrite", "get", "hexagon", "hwasan", "icall", "init",
    "instrprof", "invariant", "is", "launder", "ldexp", "lifetime", "llrint", "llround", "load", "localaddress",
    "localescape", "localrecover", "log", "log10", "log2", "loongarch", "loop", "lrint", "lround", "masked",
    "matrix", "maximum", "maximumnum", "maxnum", "memcpy", "memmove", "memset", "minimum", "minimumnum", "minnum",
    "mips", "modf", "nearbyint", "nvvm", "objc", "objectsize", "pcmarker", "pow", "powi", "ppc", "prefetch",
    "preserve", "protected", "pseudoprobe", "ptr", "ptrauth", "ptrmask", "public", "r600", "read_register",
    "read_volatile_register", "readcyclecounter", "readsteadycounter", "reloc", "reset", "returnaddress", "rint",
    "riscv", "round", "roundeven", "s390", "sadd", "scmp", "sdiv", "seh", "set", "sideeffect", "sin", "sincos",
    "sincospi", "sinh", "smax", "smin", "smul", "sponentry", "spv", "sqrt", "ssa", "sshl", "ssub", "stackaddress",
    "stackguard", "stackprotector", "stackrestore", "stacksave", "start", "stepvector", "strip", "swift", "tan",
    "tanh", "test", "thread", "threadlocal", "trap", "trunc", "type", "uadd", "ubsantrap", "ucmp", "udiv", "umax",
    "umin", "umul", "ushl", "usub", "va_copy", "va_end", "va_start", "var", "ve", "vector", "vp", "vscale", "wasm",
    "write_register", "x86", "xcore", "xray",
];

/// What the type of the result or of an argument must be.
#[derive(Clone, Copy)]
pub enum TypeRule {
    Is(Type),
    /// An argument of this type that is a literal number.
    Immediate(Type),
    Pointer,
    /// An integer, or a vector of them.
    Integers,
    Floats,
    IntegerVector,
    /// The type of the result.
    Result,
    /// A vector of the result's type.
    LanesOfResult,
    Anything,
}

use TypeRule::{Anything, Floats, Immediate, IntegerVector, Integers, Is, LanesOfResult, Pointer, Result};

const VOID: TypeRule = Is(Type::VOID);
const I32: TypeRule = Is(Type::I32);

/// Each row has the stems of some intrinsics, the rule for their result, and the rules for their arguments.
#[rustfmt::skip]
const SIGNATURES: &[(&[&str], TypeRule, &[TypeRule])] = &[
    (&["vector.reduce.add", "vector.reduce.mul", "vector.reduce.and", "vector.reduce.or", "vector.reduce.xor",
       "vector.reduce.smax", "vector.reduce.smin", "vector.reduce.umax", "vector.reduce.umin"],
        Integers, &[LanesOfResult]),
    (&["vector.reduce.fmax", "vector.reduce.fmin", "vector.reduce.fmaximum", "vector.reduce.fminimum"],
        Floats, &[LanesOfResult]),
    (&["vector.reduce.fadd", "vector.reduce.fmul"], Floats, &[Result, LanesOfResult]),
    (&["stepvector"], IntegerVector, &[]),
    (&["canonicalize", "arithmetic.fence"], Floats, &[Result]),
    (&["minimumnum", "maximumnum"], Floats, &[Result, Result]),
    (&["fptosi.sat", "fptoui.sat"], Integers, &[Floats]),
    (&["frexp", "modf", "sincos", "sincospi"], Anything, &[Floats]),
    (&["sshl.sat", "ushl.sat", "clmul"], Integers, &[Result, Result]),
    (&["smul.fix", "umul.fix", "sdiv.fix", "udiv.fix", "smul.fix.sat", "umul.fix.sat", "sdiv.fix.sat", "udiv.fix.sat"],
        Integers, &[Result, Result, Immediate(Type::I32)]),
    (&["frameaddress", "returnaddress"], Pointer, &[Immediate(Type::I32)]),
    (&["addressofreturnaddress", "sponentry", "stackguard", "thread.pointer"], Pointer, &[]),
    (&["ptrmask"], Anything, &[Result, Integers]),
    (&["donothing", "sideeffect", "eh.unwind.init"], VOID, &[]),
    (&["readcyclecounter", "readsteadycounter"], Is(Type::I64), &[]),
    (&["vscale"], Integers, &[]),
    (&["get.rounding"], I32, &[]),
    (&["set.rounding"], VOID, &[I32]),
    (&["eh.typeid.for"], I32, &[Pointer]),
    (&["clear_cache", "stackprotector"], VOID, &[Pointer, Pointer]),
];

/// The rules for the result and the arguments of the intrinsic with this stem, if it is listed. The stem is the
/// part of a name between `llvm.` and the types.
pub fn signature(stem: &str) -> Option<(TypeRule, &'static [TypeRule])> {
    SIGNATURES.iter().find(|row| row.0.contains(&stem)).map(|row| (row.1, row.2))
}

impl TypeRule {
    /// Whether the rule admits this type, in a call that gives `result`.
    pub fn admits(self, context: &Context, ty: Type, result: Type) -> bool {
        let scalar = &context[context.scalar_of(ty)];
        let element = context[ty].element();
        match self {
            Is(wanted) | Immediate(wanted) => ty == wanted,
            Pointer => context[ty].is_pointer(),
            Integers => scalar.int_width().is_some(),
            Floats => matches!(scalar, TypeKind::Float(_)),
            IntegerVector => element.is_some() && scalar.int_width().is_some(),
            Result => ty == result,
            LanesOfResult => element == Some(result),
            Anything => true,
        }
    }
}
