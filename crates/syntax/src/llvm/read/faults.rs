//! The faults for which LLVM 22 refuses a text, but which our reader tolerates. Text that LLVM accepts, such as a
//! typed pointer, has no place here.

use crate::tolerance::ToleratedFault;

// Numbers and names.
pub const NUMBER_OUT_OF_ORDER: ToleratedFault = ToleratedFault {
    reason: "numbers must rise through a function, and this one does not",
    remedy: "we print it as a name, such as %v4 for %4",
};
pub const NUMBER_TAKEN: ToleratedFault = ToleratedFault {
    reason: "an earlier block or result that has no name already has this number",
    remedy: "we give the earlier one a name",
};
pub const REPEATED_PARAMETER: ToleratedFault = ToleratedFault {
    reason: "this parameter repeats a name, or has a number that is out of order",
    remedy: "we leave out the names in a declaration",
};
pub const LABEL_IN_COMMENT: ToleratedFault = ToleratedFault {
    reason: "only a comment gives this block its number, and by its place it has another",
    remedy: "we take the comment for a label, as LLVM printed them before version 9",
};
pub const UNQUOTED_NAME: ToleratedFault =
    ToleratedFault { reason: "a name like this one needs quotes", remedy: "we add them" };
pub const DEMANGLED_NAME: ToleratedFault = ToleratedFault {
    reason: "this name looks demangled, and has no quotes",
    remedy: "we add them, but a linker will not find the name",
};

// Symbols.
pub const REPEATED_DECLARATION: ToleratedFault =
    ToleratedFault { reason: "this repeats an earlier declaration or definition", remedy: "we leave it out" };
pub const MISDECLARED_INTRINSIC: ToleratedFault = ToleratedFault {
    reason: "this intrinsic is declared with other types than this call has",
    remedy: "we declare it with the types of the call",
};
pub const ALIAS_OF_ITSELF: ToleratedFault =
    ToleratedFault { reason: "demangling has made this an alias of itself", remedy: "we leave it out" };
pub const SHARED_NAME: ToleratedFault = ToleratedFault {
    reason: "demangling has given the variants of a constructor or destructor one name",
    remedy: "we number them, and since a call could mean any of them, it goes to an external function",
};
pub const UNDEFINED_COMDAT: ToleratedFault =
    ToleratedFault { reason: "this comdat is not defined", remedy: "we take it to be `comdat any`" };
pub const REPEATED_COMDAT: ToleratedFault =
    ToleratedFault { reason: "this comdat is defined twice", remedy: "we take the first definition" };
pub const LATE_SETTING: ToleratedFault = ToleratedFault {
    reason: "the target and the name of the source file must come before every definition",
    remedy: "we move this to the top",
};

// Types.
pub const IMPOSSIBLE_POINTEE: ToleratedFault = ToleratedFault {
    reason: "there is no pointer to void, to a label or to ptr",
    remedy: "we read it as ptr",
};
pub const UNDEFINED_POINTEE: ToleratedFault = ToleratedFault {
    reason: "the type that this points at is not defined",
    remedy: "we read the pointer as ptr",
};
pub const EARLY_SHORTHAND: ToleratedFault = ToleratedFault {
    reason: "a named type that is not a struct must be defined before it is mentioned",
    remedy: "we take the later definition",
};
pub const EARLY_STRUCT: ToleratedFault = ToleratedFault {
    reason: "this needs the fields of a struct that is defined only further down",
    remedy: "we take the later definition",
};

// Instructions and constants.
pub const INEXACT_FLOAT: ToleratedFault = ToleratedFault {
    reason: "a float constant must be exact, and this one is not",
    remedy: "we round it to the nearest float",
};
pub const BARE_POINT: ToleratedFault =
    ToleratedFault { reason: "a float needs a digit before its point", remedy: "we supply a 0" };
pub const PLUS_SIGN: ToleratedFault =
    ToleratedFault { reason: "an integer cannot have a plus sign", remedy: "we pass over the sign" };
pub const REPEATED_FLAG: ToleratedFault =
    ToleratedFault { reason: "this flag is given twice", remedy: "we read it once" };
pub const CLAUSE_OUT_OF_ORDER: ToleratedFault = ToleratedFault {
    reason: "this must come before the clause that precedes it",
    remedy: "we put the clauses in order",
};
pub const UNKNOWN_ATTRIBUTE: ToleratedFault =
    ToleratedFault { reason: "a function cannot have this attribute", remedy: "we leave it out" };
pub const EMPTY_GROUP: ToleratedFault =
    ToleratedFault { reason: "an attribute group cannot be empty", remedy: "we leave it out" };

// Spellings that older versions of LLVM had.
pub const OLD_ACCESS: ToleratedFault = ToleratedFault {
    reason: "since LLVM 3.7, load and getelementptr name a type before their pointer",
    remedy: "we take the type from the pointer",
};
pub const OLD_CALL: ToleratedFault = ToleratedFault {
    reason: "since LLVM 3.7, a `*` here makes the result of the call a pointer",
    remedy: "we read the type as that of the callee",
};
pub const OLD_PERSONALITY: ToleratedFault = ToleratedFault {
    reason: "since LLVM 3.7, a personality belongs in the header of its function",
    remedy: "we move it there",
};
pub const OLD_LINKAGE: ToleratedFault = ToleratedFault {
    reason: "this linkage no longer exists",
    remedy: "we read it as private, which replaced it",
};
pub const OLD_ALIAS: ToleratedFault = ToleratedFault {
    reason: "an alias has its linkage before the word alias, and its type before its pointer",
    remedy: "we read the older form",
};
pub const OLD_TYPED_ATTRIBUTE: ToleratedFault = ToleratedFault {
    reason: "this attribute needs a type in parentheses",
    remedy: "we take the type from the pointer",
};
pub const OLD_EXPRESSION: ToleratedFault = ToleratedFault {
    reason: "this kind of constant expression no longer exists",
    remedy: "we compute it at the top of the function",
};
pub const OLD_INRANGE: ToleratedFault =
    ToleratedFault { reason: "inrange no longer stands on an index", remedy: "we leave it out" };
pub const OLD_MMX: ToleratedFault = ToleratedFault {
    reason: "the type x86_mmx no longer exists",
    remedy: "we read it as <1 x i64>, which replaced it",
};
