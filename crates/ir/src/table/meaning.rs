//! What ops do, whatever their dialect. Passes and back ends match on this, never on names.

/// The comments give operands in order. Integer and float operations apply to each element of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// An op that has no row. It may do anything, and may be a terminator.
    Unknown,
    /// An op that we read, verify and print, but do not interpret.
    Other(Effects),

    /// A table of symbols.
    Module,
    Function,
    Global,
    /// A second name for the address that its region returns.
    SymbolAlias,

    /// The attribute `value`.
    Constant,
    /// All bits zero, in any type.
    Zero,
    Poison,
    Undef,
    /// The function or global that the row's first property names.
    AddressOf,

    Int(IntOp),
    Wide(WideOp),
    Unary(UnaryOp),
    /// One struct of the wrapped result, and an `i1` that says whether it wrapped.
    Overflowing(CheckedOp),
    /// The nearest value that fits.
    Saturating(CheckedOp),
    /// high, low, amount modulo the width. The high half of the pair after the shift.
    FunnelLeft,
    /// high, low, amount modulo the width. The low half of the pair after the shift.
    FunnelRight,
    /// -1, 0 or 1, as the first operand is below, at or above the second.
    ThreeWay {
        signed: bool,
    },
    Float(FloatOp),
    Math(MathOp),
    /// `a * b + c`, rounded once or twice.
    MulAdd,
    /// Whether a float is in a class of the mask `bit`. From bit 0: signalling NaN, quiet NaN, -inf,
    /// -normal, -subnormal, -0, +0, +subnormal, +normal, +inf.
    IsFloatClass,
    IsFloat(FloatTest),
    /// `1 / sqrt(x)`
    InverseSqrt,
    /// The sine, and the cosine.
    SinCos,
    /// value, min, max. `FloatOp::Maximum` of min, and of the `Minimum` of the other two.
    Clamp,
    /// base, exponent. Both are signed, and it wraps. A negative exponent gives `1 / base^-exponent`.
    IntPower,
    /// The number of bits in an `index`: 64.
    IndexWidth,
    CompareInts,
    CompareFloats,
    Cast(Cast),
    /// condition, if true, if false
    Select,
    /// When run, it gives its first operand. It tells an optimiser something more.
    Identity,
    /// Whether an optimiser knows the operand's value. False is always right.
    IsConstant,

    /// aggregate. See `OpRef::position`.
    ExtractValue,
    /// aggregate, member. See `OpRef::position`.
    InsertValue,
    /// vector, lane
    ExtractElement,
    /// vector, element, lane
    InsertElement,
    /// Two vectors. The attribute `mask` picks from the lanes of both, and has -1 for poison.
    Shuffle,

    /// A stack slot. A memref takes its dynamic sizes, and a pointer its count. See `OpRef::allocation`.
    Alloca,
    /// A memref on the heap: its dynamic sizes.
    Alloc,
    Dealloc,
    /// address, indices
    Load,
    /// value, address, indices
    Store,
    /// memref, dimension
    Dim,
    /// The same memory as a memref of another type.
    MemRefCast,
    /// source, ... Some of the same memory, described anew. See `OpRef::memref_view`.
    View(ViewOp),
    /// source, a memref of sizes. The same elements in row-major order, with those sizes.
    Reshape,
    /// memref. Its base as a memref with no dimensions, its offset, each size, each stride.
    Metadata,
    /// memref. The address of its base, as an `index`.
    BaseAddress,
    /// memref. The number of its dimensions.
    Rank,
    /// memref, the new size if it is dynamic. Moves the elements that fit to a new `Alloc`, and frees the old.
    Realloc,
    /// source memref, target memref
    MemRefCopy,
    /// base, indices. See `OpRef::address_offset`.
    ElementAddress,
    /// target, byte. See `OpRef::byte_count` for all three.
    MemSet,
    /// target, source. They are the same, or do not overlap.
    MemCopy,
    /// target, source
    MemMove,
    /// Says something of the memory at its last operand, and does nothing when run.
    Marker(Marker),
    /// Tells a debugger of its operands, which it does not use: it keeps no value or slot alive.
    Debug(DebugRecord),
    /// Does nothing when run.
    Hint,
    StackSave,
    /// What a `StackSave` gave. Frees the slots made since.
    StackRestore,
    /// The address of a `va_list`.
    VaStart,
    VaArg,
    /// target, source
    VaCopy,

    /// See `OpRef::callee` and `OpRef::call_arguments`.
    Call,
    /// A call that ends its block. Its edges are for a return, which may pass the result, then an exception.
    Invoke,
    /// Receives an exception. Only constants and debug records may stand before it in its block.
    Pad,
    /// Stops the program.
    Trap,
    /// A terminator that we do not interpret. It may take any of its edges, or leave the function.
    OtherTerminator,
    Return,
    Branch,
    /// condition. Its edges are for true, then false.
    CondBranch,
    /// selector. Its edges are the default, then the cases.
    Switch,
    Unreachable,
    /// condition. If it is false, the program stops with the attribute `msg`.
    Assert,

    /// condition. The second region may have no block.
    If,
    /// lower bound, upper bound, step, initial values. The body takes the counter, then the carried values.
    For,
    /// initial values. The first region ends in a `Condition`, and the second in a `Yield`.
    While,
    /// selector. Its regions are the default, then the cases.
    IndexSwitch,
    /// Runs its region once. The region may have many blocks, and many `Yield`s.
    Execute,
    /// Runs its region once, then frees the stack slots made in it.
    AllocaScope,
    /// lower bounds, upper bounds, steps, initial values. The body ends in a `Reduce`.
    Parallel,
    /// Mixed lists of bounds and steps. The body ends in an `InParallel`.
    Forall,
    /// Leaves a region with its operands.
    Yield,
    /// condition, values for the second region if it is true, or else for the results.
    Condition,
    /// One value for each region, which combines two such values and yields one.
    Reduce,
    InParallel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum IntOp {
    Add, Sub, Mul, And, Or, Xor, Shl, ShrS, ShrU,
    DivS, DivU, RemS, RemU, CeilDivS, CeilDivU, FloorDivS,
    MinS, MinU, MaxS, MaxU,
}

impl IntOp {
    /// Whether the second operand is a divisor, which makes the op undefined if it is zero or poison.
    #[inline]
    pub fn is_division(self) -> bool {
        use IntOp::*;
        matches!(self, DivS | DivU | RemS | RemU | CeilDivS | CeilDivU | FloorDivS)
    }
}

/// Integer operations with two results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WideOp {
    /// The sum, and the carry.
    AddCarry,
    /// The low half of the product, and the high half.
    MulS,
    MulU,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum FloatOp {
    Neg, Add, Sub, Mul, Div, Rem,
    /// NaN if either operand is, and -0 is less than +0.
    Minimum, Maximum,
    /// The other operand if one is NaN.
    MinNum, MaxNum,
}

/// Integer operations with one operand. Counting the zeros of 0 gives the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum UnaryOp { Abs, LeadingZeros, TrailingZeros, CountOnes, SwapBytes, ReverseBits }

/// Integer operations whose exact result may not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum CheckedOp { AddS, AddU, SubS, SubU, MulS, MulU }

macro_rules! math_ops {
    ($($case:ident $name:literal)*) => {
        /// The functions of C's `math.h`, with their operands. `PowI` has an integer exponent, and the two
        /// that round to an integer give one of any width.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum MathOp { $($case),* }

        impl MathOp {
            pub const ALL: &[Self] = &[$(Self::$case),*];

            /// The function for `double`. The one for `float` has an `f` at its end, except `__powisf2`.
            pub fn c_name(self) -> &'static str {
                match self { $(Self::$case => $name),* }
            }
        }
    };
}

math_ops! {
    Abs "fabs" CopySign "copysign" Sqrt "sqrt" Fma "fma" Pow "pow" PowI "__powidf2" Ldexp "ldexp"
    Floor "floor" Ceil "ceil" Trunc "trunc" Round "round" RoundEven "nearbyint"
    RoundToInt "llround" RoundEvenToInt "llrint"
    Exp "exp" Exp2 "exp2" Exp10 "exp10" Log "log" Log2 "log2" Log10 "log10"
    Sin "sin" Cos "cos" Tan "tan" Asin "asin" Acos "acos" Atan "atan" Atan2 "atan2"
    Sinh "sinh" Cosh "cosh" Tanh "tanh" Asinh "asinh" Acosh "acosh" Atanh "atanh"
    Cbrt "cbrt" ExpM1 "expm1" Log1p "log1p" Erf "erf" Erfc "erfc"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum FloatTest { Nan, Infinite, Finite, Normal }

impl FloatTest {
    /// The same test as a mask for [`Meaning::IsFloatClass`].
    pub fn classes(self) -> u32 {
        match self {
            Self::Nan => 0b00_0000_0011,
            Self::Infinite => 0b10_0000_0100,
            Self::Finite => 0b01_1111_1000,
            Self::Normal => 0b01_0000_1000,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum ViewOp { Part, Reinterpret, Bytes, Collapse, Expand, Transpose }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    LifetimeStart,
    LifetimeEnd,
    /// Its result is of use only as the first operand of an `InvariantEnd`.
    InvariantStart,
    InvariantEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugRecord {
    /// A variable lives at this address.
    Declare,
    /// A variable has this value from here on.
    Value,
    /// Any number of operands. As with a `Value`, `undef` may stand in for each.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    /// To an integer of any width: cut, or extended with the sign.
    Signed,
    /// To an integer of any width: cut, or extended with zeros.
    Unsigned,
    /// To a float of another width.
    Float,
    SignedToFloat,
    UnsignedToFloat,
    FloatToSigned,
    FloatToUnsigned,
    Bits,
    /// These two cut, or extend with zeros.
    PointerToInt,
    IntToPointer,
    AddressSpace,
}

macro_rules! predicates {
    ($name:ident: $($case:ident $word:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($case),* }

        impl $name {
            /// In the order of their numbers in the attribute `predicate`.
            pub const ALL: &[Self] = &[$(Self::$case),*];
            pub const WORDS: &[&str] = &[$($word),*];
        }
    };
}

predicates! { IntPredicate:
    Eq "eq" Ne "ne" Slt "slt" Sle "sle" Sgt "sgt" Sge "sge" Ult "ult" Ule "ule" Ugt "ugt" Uge "uge"
}

impl IntPredicate {
    #[inline]
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }
}

predicates! { FloatPredicate:
    False "false" Oeq "oeq" Ogt "ogt" Oge "oge" Olt "olt" Ole "ole" One "one" Ord "ord"
    Ueq "ueq" Ugt "ugt" Uge "uge" Ult "ult" Ule "ule" Une "une" Uno "uno" True "true"
}

/// What an op does besides giving its results, apart from the ops nested in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    None,
    /// It is undefined for some operands, so it may be dropped but not run where it was not.
    Traps,
    Allocates,
    /// It reads memory through its operands.
    Reads,
    /// It writes or frees memory through its operands, and may read it.
    Writes,
    Anything,
}

impl Meaning {
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Meaning::*;
        matches!(
            self,
            Return | Branch | CondBranch | Switch | Unreachable | Yield | Condition | Reduce | InParallel
        ) || matches!(self, Invoke | OtherTerminator)
    }

    /// Whether the op releases the `memref.alloca` slots made in its region each time that control leaves
    /// the region. These and functions are the ops that MLIR calls automatic allocation scopes.
    pub fn is_allocation_scope(self) -> bool {
        matches!(self, Self::AllocaScope | Self::For | Self::Parallel | Self::Forall)
    }

    /// Whether the op gives a value that depends on nothing.
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Constant | Self::Zero | Self::Poison | Self::Undef | Self::AddressOf)
    }

    #[inline]
    pub fn is_debug_record(self) -> bool {
        matches!(self, Self::Debug(_))
    }

    /// `OpRef::effects` also knows of volatile and atomic accesses.
    pub fn effects(self) -> Effects {
        match self {
            Self::Other(effects) => effects,
            Self::Unknown | Self::Module | Self::Function | Self::Global => Effects::Anything,
            Self::Call | Self::Assert | Self::Unreachable => Effects::Anything,
            Self::SymbolAlias | Self::Invoke | Self::Pad | Self::OtherTerminator => Effects::Anything,
            Self::Trap | Self::Hint | Self::Debug(_) | Self::StackSave | Self::StackRestore => {
                Effects::Anything
            }
            Self::VaStart | Self::VaArg | Self::VaCopy => Effects::Anything,
            Self::MemSet | Self::MemCopy | Self::MemMove | Self::Marker(_) => Effects::Writes,
            Self::Int(op) if op.is_division() => Effects::Traps,
            Self::Dim | Self::IntPower => Effects::Traps,
            Self::Alloca | Self::Alloc => Effects::Allocates,
            Self::Load | Self::Reshape => Effects::Reads,
            Self::Realloc => Effects::Anything,
            Self::Store | Self::Dealloc | Self::MemRefCopy => Effects::Writes,
            _ => Effects::None,
        }
    }
}
