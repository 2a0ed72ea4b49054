//! What ops do, whatever their dialect. Passes and back ends match on an op's meaning, never on its name.

/// What an op does. Each comment lists operands in their order. Integer and float operations apply to each
/// element of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// An op that has no row. Such an op may do anything, and may be a terminator.
    Unknown,
    /// An op that we read, verify and print, but do not interpret.
    Other(Effects),

    /// A table of symbols.
    Module,
    Function,
    Global,
    /// A second name for the address that its region returns.
    SymbolAlias,

    /// Gives the value of the attribute `value`.
    Constant,
    /// Gives a value of any type whose bits are all zeros.
    Zero,
    Poison,
    Undef,
    /// Gives the address of the function or global that the row's first property names.
    AddressOf,

    Int(IntOp),
    /// Gives two results, which together hold the exact sum or product.
    Wide(WideOp),
    Unary(UnaryOp),
    /// Gives one struct, which holds the wrapped result and an `i1` that says whether it wrapped.
    Overflowing(CheckedOp),
    /// Gives the value nearest to the exact result that fits the type.
    Saturating(CheckedOp),
    /// Takes a high half, a low half and an amount. Shifts the pair left by the amount modulo the width, and
    /// gives the high half.
    FunnelLeft,
    /// Takes the operands of a `FunnelLeft`. Shifts the pair right, and gives the low half.
    FunnelRight,
    /// Gives -1, 0 or 1, as the first operand is below, equal to or above the second.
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
    /// An `IsFloatClass` whose mask follows from the op's name, as for `math.isnan`.
    IsFloat(FloatTest),
    /// `1 / sqrt(x)`
    InverseSqrt,
    /// Gives two results: the sine and the cosine.
    SinCos,
    /// Takes a value, a minimum and a maximum. Gives `Maximum(Minimum(value, maximum), minimum)`.
    Clamp,
    /// Takes a signed base and a signed exponent, and wraps on overflow. A negative exponent gives `1 /
    /// base^-exponent`.
    IntPower,
    /// The number of bits in an `index`: 64.
    IndexWidth,
    CompareInts,
    CompareFloats,
    Cast(Cast),
    /// Takes a condition, the result if it is true, and the result if it is false.
    Select,
    /// Gives its first operand when run. Such an op exists to tell an optimiser something about that operand.
    Identity,
    /// Whether an optimiser knows the operand's value. False is always right.
    IsConstant,

    /// Takes an aggregate, and gives its member at `OpRef::position`.
    ExtractValue,
    /// Takes an aggregate and a member, and gives the aggregate with that member at `OpRef::position`.
    InsertValue,
    /// Takes a vector and the index of a lane.
    ExtractElement,
    /// Takes a vector, an element and the index of a lane.
    InsertElement,
    /// Takes two vectors. The attribute `mask` picks from the lanes of both, and has -1 for poison.
    Shuffle,
    /// A vector or an integer. The results have one type, and are its bits in order from the lowest. The bits of the
    /// last result that lie past the operand's end are arbitrary.
    Split,
    /// The inverse of `Split`.
    Join,

    /// Allocates a stack slot. A memref takes its dynamic sizes, and a pointer its count. See
    /// `OpRef::allocation`.
    Alloca,
    /// Allocates a memref on the heap, and takes its dynamic sizes.
    Alloc,
    Dealloc,
    /// Takes an address, or a memref and its indices.
    Load,
    /// Takes the value to store, and then an address, or a memref and its indices.
    Store,
    /// Replaces a value in memory in one step, and gives the old value. See `OpRef::atomic_update`.
    AtomicUpdate,
    /// Takes an address, an expected value and a new one. In one step, stores the new value if memory holds the
    /// expected one. Gives one struct, which holds the old value and an `i1` that says whether it was as expected.
    CompareExchange,
    /// Orders this thread's accesses as other threads see them.
    Fence,
    /// Takes a memref and the number of a dimension, and gives that dimension's size.
    Dim,
    /// The same memory as a memref of another type.
    MemRefCast,
    /// Takes a memref first, and gives a new view of some of the same memory. See `OpRef::memref_view`.
    View(ViewOp),
    /// Takes a memref and a memref of sizes. Gives the same elements in row-major order, with those sizes.
    Reshape,
    /// Takes a memref. Gives its base as a memref with no dimensions, its offset, each size and each stride.
    Metadata,
    /// Takes a memref, and gives the address of its base as an `index`.
    BaseAddress,
    /// Takes a memref, and gives the number of its dimensions.
    Rank,
    /// Takes a memref, and the new size if that is dynamic. Moves the elements that fit to a new `Alloc`, and
    /// frees the old one.
    Realloc,
    /// Takes a source memref and a target memref.
    MemRefCopy,
    /// Takes a base address and indices, as `getelementptr` does. See `OpRef::address_offset`.
    ElementAddress,
    /// Takes a target and a byte. `OpRef::byte_count` gives the length, as it does for `MemCopy` and
    /// `MemMove`.
    MemSet,
    /// Takes a target and a source, which are the same or do not overlap.
    MemCopy,
    /// Takes a target and a source, which may overlap.
    MemMove,
    /// Says something of the memory at its last operand, and does nothing when run.
    Marker(Marker),
    /// Tells a debugger of its operands. A debug record is no real use, so it keeps no value or slot alive.
    Debug(DebugRecord),
    /// Does nothing when run.
    Hint,
    StackSave,
    /// Takes the result of a `StackSave`, and frees the slots made since then.
    StackRestore,
    /// Takes the address of a `va_list`, and initialises the list.
    VaStart,
    VaArg,
    /// Takes the addresses of a target `va_list` and a source `va_list`.
    VaCopy,

    /// See `OpRef::callee` and `OpRef::call_arguments`.
    Call,
    /// A call that ends its block. Its edges are for a return, which may pass the result, then an exception.
    Invoke,
    /// Receives an exception. Only constants and debug records may stand before it in its block.
    Pad,
    /// Stops the program.
    Trap,
    /// A terminator that we do not interpret, which may take any of its edges or leave the function.
    OtherTerminator,
    Return,
    Branch,
    /// Takes a condition. The first edge is taken if it is true, and the second if it is false.
    CondBranch,
    /// Takes a selector. The first edge is the default, and the others are the cases.
    Switch,
    Unreachable,
    /// Takes a condition, and stops the program with the attribute `msg` if it is false.
    Assert,

    /// Takes a condition, and runs one of two regions. The second region may have no block.
    If,
    /// Takes a lower bound, an upper bound, a step and initial values. The body takes the counter, then the
    /// carried values.
    For,
    /// Takes initial values. The first region ends in a `Condition`, and the second in a `Yield`.
    While,
    /// Takes a selector. The first region is the default, and the others are the cases.
    IndexSwitch,
    /// Runs its region once. The region may have many blocks, and many `Yield`s.
    Execute,
    /// Runs its region once, then frees the stack slots made in it.
    AllocaScope,
    /// Takes lower bounds, upper bounds, steps and initial values. The body ends in a `Reduce`.
    Parallel,
    /// Takes bounds and steps, each a constant or an operand. The body ends in an `InParallel`.
    Forall,
    /// Leaves a region with its operands.
    Yield,
    /// Takes a condition and values. The values go to a `While`'s second region if the condition is true, and
    /// else to its results.
    Condition,
    /// Takes one value for each of its regions. A region combines two such values and yields one.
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
    /// The result of this marker is of use only as the first operand of an `InvariantEnd`.
    InvariantStart,
    InvariantEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugRecord {
    /// A variable lives at this address.
    Declare,
    /// A variable has this value from here on.
    Value,
    /// A record with any number of operands. As with a `Value`, `undef` may stand in for each.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    /// Truncates an integer, or extends it with its sign.
    Signed,
    /// Truncates an integer, or extends it with zeros.
    Unsigned,
    /// Converts a float to another width.
    Float,
    SignedToFloat,
    UnsignedToFloat,
    FloatToSigned,
    FloatToUnsigned,
    /// Gives the same bits another type, as `bitcast` does.
    Bits,
    /// `PointerToInt` and `IntToPointer` truncate, or extend with zeros.
    PointerToInt,
    IntToPointer,
    AddressSpace,
}

macro_rules! predicates {
    ($name:ident: $($case:ident $word:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($case),* }

        impl $name {
            /// All predicates, in the order of their numbers in the attribute `predicate`.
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

    /// The predicate that gives the same answer with its operands exchanged.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        self.partner_among(&[[Slt, Sgt], [Sle, Sge], [Ult, Ugt], [Ule, Uge]])
    }

    /// The predicate that gives the opposite answer.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        self.partner_among(&[[Eq, Ne], [Slt, Sge], [Sle, Sgt], [Ult, Uge], [Ule, Ugt]])
    }

    fn partner_among(self, pairs: &[[Self; 2]]) -> Self {
        let pair = pairs.iter().find(|pair| pair.contains(&self));
        pair.map_or(self, |&[one, other]| if self == one { other } else { one })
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
    /// The op is undefined for some operands, so it may be dropped but not speculated.
    Traps,
    Allocates,
    /// The op reads memory through its operands.
    Reads,
    /// The op writes or frees memory through its operands, and may read it.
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

    /// Whether the op runs its regions in a way that we know, and lets them use the values around it.
    #[inline]
    pub fn is_structured(self) -> bool {
        matches!(self, Self::If | Self::IndexSwitch | Self::Execute | Self::AllocaScope)
            || self.may_repeat_regions()
    }

    /// Whether the op is structured, and may run a region more than once.
    #[inline]
    pub fn may_repeat_regions(self) -> bool {
        matches!(self, Self::For | Self::While | Self::Parallel | Self::Forall | Self::Reduce)
    }

    /// Whether the op's two operands may be exchanged.
    pub fn is_commutative(self) -> bool {
        use CheckedOp::{AddS, AddU, MulS, MulU};
        use IntOp::{Add, And, MaxS, MaxU, MinS, MinU, Mul, Or, Xor};
        matches!(
            self,
            Self::Int(Add | Mul | And | Or | Xor | MinS | MinU | MaxS | MaxU)
                | Self::Float(FloatOp::Add | FloatOp::Mul)
                | Self::Wide(_)
                | Self::Overflowing(AddS | AddU | MulS | MulU)
                | Self::Saturating(AddS | AddU | MulS | MulU)
        )
    }

    /// Whether the op gives a value that depends on nothing.
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Constant | Self::Zero | Self::Poison | Self::Undef | Self::AddressOf)
    }

    #[inline]
    pub fn is_debug_record(self) -> bool {
        matches!(self, Self::Debug(_))
    }

    /// The effects that follow from the meaning alone. `OpRef::effects` also knows of volatile and atomic
    /// accesses.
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
            // An atomic op orders memory that it does not name.
            Self::AtomicUpdate | Self::CompareExchange | Self::Fence => Effects::Anything,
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

/// How an operation reads the top bit of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    #[inline]
    pub fn signed_if(condition: bool) -> Self {
        if condition { Self::Signed } else { Self::Unsigned }
    }
}
