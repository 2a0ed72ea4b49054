//! The instructions of the x87 unit, which computes on a stack of registers. `st` is the top of that stack.

macro_rules! x87_ops {
    ($($(#[$doc:meta])* $name:ident $att:literal $intel:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum X87Op { $($(#[$doc])* $name),* }

        impl X87Op {
            /// The instruction in AT&T syntax, up to the address of its memory operand.
            pub fn att(self) -> &'static str {
                match self { $(Self::$name => $att),* }
            }

            /// The instruction in Intel syntax, up to the address of its memory operand.
            pub fn intel(self) -> &'static str {
                match self { $(Self::$name => $intel),* }
            }
        }
    };
}

x87_ops! {
    LoadSingle    "flds\t"    "fld\tdword ptr ";
    LoadDouble    "fldl\t"    "fld\tqword ptr ";
    LoadExtended  "fldt\t"    "fld\ttbyte ptr ";
    LoadInt       "fildll\t"  "fild\tqword ptr ";
    LoadZero      "fldz"      "fldz";
    LoadOne       "fld1"      "fld1";
    PopSingle     "fstps\t"   "fstp\tdword ptr ";
    PopDouble     "fstpl\t"   "fstp\tqword ptr ";
    PopExtended   "fstpt\t"   "fstp\ttbyte ptr ";
    PopInt        "fistpll\t" "fistp\tqword ptr ";
    Discard       "fstp\t%st(0)"         "fstp\tst(0)";
    Add           "faddp\t%st, %st(1)"   "faddp\tst(1), st";
    /// Computes `st(1) - st`. AT&T syntax has the names of the plain and the reversed form the other way round.
    Sub           "fsubrp\t%st, %st(1)"  "fsubp\tst(1), st";
    Mul           "fmulp\t%st, %st(1)"   "fmulp\tst(1), st";
    Div           "fdivrp\t%st, %st(1)"  "fdivp\tst(1), st";
    Sqrt          "fsqrt"                "fsqrt";
    /// Compares `st` with `st(1)`, sets the flags as `ucomisd` does, and pops `st`.
    Compare       "fucomip\t%st(1), %st" "fucomip\tst, st(1)";
    /// The control word holds the rounding mode.
    StoreControl  "fnstcw\t"  "fnstcw\tword ptr ";
    LoadControl   "fldcw\t"   "fldcw\tword ptr ";
}
