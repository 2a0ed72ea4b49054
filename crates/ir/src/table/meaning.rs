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
    Float(FloatOp),
    CompareInts,
    CompareFloats,
    Cast(Cast),
    /// condition, if true, if false
    Select,

    /// A stack slot. A memref takes its dynamic sizes.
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
    /// source memref, target memref
    MemRefCopy,

    /// See `OpRef::callee` and `OpRef::call_arguments`.
    Call,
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
        )
    }

    /// Whether the op gives a value that depends on nothing.
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Constant | Self::Zero | Self::Poison | Self::Undef | Self::AddressOf)
    }

    pub fn effects(self) -> Effects {
        use IntOp::{CeilDivS, CeilDivU, DivS, DivU, FloorDivS, RemS, RemU};
        match self {
            Self::Other(effects) => effects,
            Self::Unknown | Self::Module | Self::Function | Self::Global => Effects::Anything,
            Self::Call | Self::Assert | Self::Unreachable => Effects::Anything,
            Self::Int(DivS | DivU | RemS | RemU | CeilDivS | CeilDivU | FloorDivS) | Self::Dim => {
                Effects::Traps
            }
            Self::Alloca | Self::Alloc => Effects::Allocates,
            Self::Load => Effects::Reads,
            Self::Store | Self::Dealloc | Self::MemRefCopy => Effects::Writes,
            _ => Effects::None,
        }
    }
}
