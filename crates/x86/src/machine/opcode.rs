//! One row for each instruction: how it is spelled, and what it does with the flags.

use super::{Size, X87Op};

/// How a mnemonic is made from its stem.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// The mnemonic is the stem alone.
    Plain,
    /// AT&T syntax adds a letter for the size.
    Sized,
    /// Both syntaxes add `ss` or `sd`.
    Scalar,
    /// The printer has a case of its own for the opcode.
    Irregular,
}

/// What an instruction does with the flags register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flags {
    Keeps,
    Sets,
    Reads,
    ReadsAndSets,
}

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident $(($payload:ty))? $stem:literal $spelling:ident $flags:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode { $($(#[$doc])* $name $(($payload))?),* }

        impl Opcode {
            #[inline]
            pub fn spelling(self) -> (&'static str, Spelling) {
                match self { $(Self::$name { .. } => ($stem, Spelling::$spelling)),* }
            }

            #[inline]
            fn flags(self) -> Flags {
                match self { $(Self::$name { .. } => Flags::$flags),* }
            }
        }
    };
}

opcodes! {
    Mov             "mov"    Sized     Keeps;
    /// A `mov` with an immediate of 64 bits.
    MovAbs          "movabs" Sized     Keeps;
    ZeroExtend      "movz"   Irregular Keeps;
    SignExtend      "movs"   Irregular Keeps;
    Lea             "lea"    Sized     Keeps;
    Add             "add"    Sized     Sets;
    Adc             "adc"    Sized     ReadsAndSets;
    Sub             "sub"    Sized     Sets;
    Sbb             "sbb"    Sized     ReadsAndSets;
    And             "and"    Sized     Sets;
    Or              "or"     Sized     Sets;
    Xor             "xor"    Sized     Sets;
    Not             "not"    Sized     Keeps;
    Neg             "neg"    Sized     Sets;
    Imul            "imul"   Sized     Sets;
    Mul             "mul"    Sized     Sets;
    Idiv            "idiv"   Sized     Sets;
    Div             "div"    Sized     Sets;
    /// Fills `rdx` with the sign of `rax`.
    SignFill        ""       Irregular Keeps;
    Shl             "shl"    Sized     Sets;
    Shr             "shr"    Sized     Sets;
    Sar             "sar"    Sized     Sets;
    Shld            "shld"   Sized     Sets;
    Shrd            "shrd"   Sized     Sets;
    Rol             "rol"    Sized     Sets;
    Ror             "ror"    Sized     Sets;
    Bsf             "bsf"    Sized     Sets;
    Bsr             "bsr"    Sized     Sets;
    Bswap           "bswap"  Sized     Keeps;
    Cmp             "cmp"    Sized     Sets;
    Test            "test"   Sized     Sets;
    Set(Cond)       "set"    Plain     Reads;
    Cmov(Cond)      "cmov"   Plain     Reads;
    /// Copies `rcx` bytes from `rsi` to `rdi`.
    RepeatMove      "rep movsb" Plain  Keeps;
    /// Fills `rcx` bytes at `rdi` with `al`.
    RepeatStore     "rep stosb" Plain  Keeps;

    /// With a memory operand, `xchg` is atomic even without the prefix.
    Exchange        "xchg"         Sized Keeps;
    ExchangeAdd     "lock xadd"    Sized Sets;
    /// Stores its second argument if memory equals `rax`. Leaves the old value in `rax`.
    CompareExchange "lock cmpxchg" Sized Sets;
    LockedAdd       "lock add"     Sized Sets;
    LockedSub       "lock sub"     Sized Sets;
    LockedAnd       "lock and"     Sized Sets;
    LockedOr        "lock or"      Sized Sets;
    LockedXor       "lock xor"     Sized Sets;
    Fence           "mfence"       Plain Keeps;

    MovFloat        "mov"    Scalar    Keeps;
    MovAligned      "movaps" Plain     Keeps;
    MovUnaligned    "movups" Plain     Keeps;
    /// Moves bits between a general register and a vector register.
    MovBits         ""       Irregular Keeps;
    /// Copies the lower half of the source to the upper half of the target.
    JoinHalves      "movlhps" Plain    Keeps;
    /// Copies the upper half of the source to the lower half of the target.
    MoveHighHalf    "movhlps" Plain    Keeps;
    /// Becomes `xorps` of a register with itself, once it has one.
    ZeroFloat       ""       Plain     Keeps;
    AddFloat        "add"    Scalar    Keeps;
    SubFloat        "sub"    Scalar    Keeps;
    MulFloat        "mul"    Scalar    Keeps;
    DivFloat        "div"    Scalar    Keeps;
    Sqrt            "sqrt"   Scalar    Keeps;
    /// The reciprocal and the reciprocal square root estimate their result to about 12 bits, and take only a `float`.
    Reciprocal      "rcp"    Scalar    Keeps;
    ReciprocalSqrt  "rsqrt"  Scalar    Keeps;
    AndFloat        "andps"  Plain     Keeps;
    OrFloat         "orps"   Plain     Keeps;
    XorFloat        "xorps"  Plain     Keeps;
    CompareFloats   "ucomi"  Scalar    Sets;
    /// The size of the conversions is that of their float, or of the new float.
    IntToFloat      "cvtsi2" Irregular Keeps;
    FloatToInt      "cvtt"   Irregular Keeps;
    ResizeFloat     "cvt"    Irregular Keeps;
    X87(X87Op)      ""       Irregular Sets;

    /// The first argument is the number of a template, and the others are the statement's operands and clobbers.
    InlineAsm       ""       Irregular Sets;
    Pause           "pause"  Plain     Keeps;
    LoadFence       "lfence" Plain     Keeps;
    StoreFence      "sfence" Plain     Keeps;
    FlushCacheLine  "clflush" Plain    Keeps;
    /// Loads the register that holds SSE's rounding mode and exception flags.
    LoadSseControl  "ldmxcsr" Plain    Keeps;
    StoreSseControl "stmxcsr" Plain    Keeps;
    PrefetchToLevel1 "prefetcht0" Plain Keeps;
    PrefetchToLevel2 "prefetcht1" Plain Keeps;
    PrefetchToLevel3 "prefetcht2" Plain Keeps;
    PrefetchOnce    "prefetchnta" Plain Keeps;
    EmptyMmxState   "emms"   Plain     Keeps;
    Breakpoint      "int3"   Plain     Keeps;
    ReadTimeStamp   "rdtsc"  Plain     Keeps;

    /// Defines the registers that the arguments arrive in. The listing has no line for this pseudo-instruction.
    Arguments       ""       Plain     Keeps;
    Push            "push"   Sized     Keeps;
    Pop             "pop"    Sized     Keeps;
    Call            "call"   Plain     Sets;
    /// A call that may return again later, as one of `setjmp` does.
    CallTwice       "call"   Plain     Sets;
    /// A call that ends its block. It returns to the first successor, and an exception lands at the second.
    Invoke          "call"   Plain     Sets;
    /// The fixed sequence that asks the loader for the address of a thread-local variable.
    CallForThreadLocal "call" Irregular Sets;
    Jump            "jmp"    Plain     Keeps;
    JumpIndirect    "jmp"    Plain     Keeps;
    Branch(Cond)    "j"      Plain     Reads;
    Return          "ret"    Plain     Keeps;
    /// A jump to another function, which then returns in place of this one.
    TailCall        "jmp"    Plain     Keeps;
    Trap            "ud2"    Plain     Keeps;
    /// A trap that does not end its block.
    Stop            "ud2"    Plain     Keeps;

    /// The first of three directives for the unwind table: it names the canonical frame address.
    CfiFrameAddress ".cfi_def_cfa" Plain Keeps;
    /// The canonical frame address is at a new distance from the same register.
    CfiFrameOffset  ".cfi_def_cfa_offset" Plain Keeps;
    /// The caller's value of a register is at this distance from the canonical frame address.
    CfiSaved        ".cfi_offset" Plain Keeps;
}

impl Opcode {
    /// The move of so many bytes to or from a vector register.
    #[inline]
    pub fn moving_float(size: Size) -> Self {
        if size == Size::Octa { Self::MovUnaligned } else { Self::MovFloat }
    }

    #[inline]
    pub fn reads_flags(self) -> bool {
        matches!(self.flags(), Flags::Reads | Flags::ReadsAndSets)
    }

    #[inline]
    pub fn sets_flags(self) -> bool {
        matches!(self.flags(), Flags::Sets | Flags::ReadsAndSets)
    }

    /// Whether the flags are live before the instruction, given whether they are live after it.
    #[inline]
    pub fn needs_flags(self, live_after: bool) -> bool {
        self.reads_flags() || (live_after && !self.sets_flags())
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Jump | Self::JumpIndirect | Self::Branch(_) | Self::Invoke | Self::Trap)
            || self.needs_epilogue()
    }

    /// Whether the instruction leaves the function, after the frame has been taken down.
    #[inline]
    pub fn needs_epilogue(self) -> bool {
        matches!(self, Self::Return | Self::TailCall)
    }

    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::CallTwice | Self::Invoke | Self::CallForThreadLocal)
    }

    #[inline]
    pub fn is_directive(self) -> bool {
        matches!(self, Self::CfiFrameAddress | Self::CfiFrameOffset | Self::CfiSaved)
    }

    #[inline]
    pub fn only_compares(self) -> bool {
        matches!(self, Self::Cmp | Self::Test | Self::CompareFloats)
    }

    pub fn commutes(self) -> bool {
        matches!(
            self,
            Self::Add | Self::And | Self::Or | Self::Xor | Self::Imul | Self::AddFloat | Self::MulFloat
        )
    }

    pub fn cond(self) -> Option<Cond> {
        match self {
            Self::Set(cond) | Self::Cmov(cond) | Self::Branch(cond) => Some(cond),
            _ => None,
        }
    }
}

macro_rules! conditions {
    ($($(#[$doc:meta])* $name:ident $suffix:literal $inverse:ident $inverse_suffix:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Cond { $($(#[$doc])* $name, $inverse),* }

        impl Cond {
            pub fn inverse(self) -> Self {
                match self { $(Self::$name => Self::$inverse, Self::$inverse => Self::$name),* }
            }

            pub fn suffix(self) -> &'static str {
                match self { $(Self::$name => $suffix, Self::$inverse => $inverse_suffix),* }
            }
        }
    };
}

conditions! {
    Equal "e" NotEqual "ne";
    Less "l" GreaterOrEqual "ge";
    Greater "g" LessOrEqual "le";
    Below "b" AboveOrEqual "ae";
    Above "a" BelowOrEqual "be";
    Overflow "o" NoOverflow "no";
    Sign "s" NoSign "ns";
    Parity "p" NoParity "np";
    /// Equality of floats takes two flags, so no one instruction tests it.
    EqualAndNoParity "" NotEqualOrParity "";
}

impl Cond {
    pub fn takes_two_flags(self) -> bool {
        matches!(self, Self::EqualAndNoParity | Self::NotEqualOrParity)
    }
}
