//! The faults for which MLIR 22 refuses a text, but which our reader tolerates.

use crate::tolerance::ToleratedFault;

pub const TYPED_POINTER: ToleratedFault = ToleratedFault {
    reason: "a typed pointer is older syntax, which MLIR 18 dropped",
    remedy: "we read it as !llvm.ptr, and the ops that use it in their older forms",
};
pub const OLD_NULL: ToleratedFault = ToleratedFault {
    reason: "llvm.mlir.null is an older op, which MLIR 18 dropped",
    remedy: "we read it as llvm.mlir.zero",
};
pub const OLD_POSITION: ToleratedFault =
    ToleratedFault { reason: "a position with a type is older syntax", remedy: "we pass over the type" };
pub const OLD_TYPE_ALIAS: ToleratedFault =
    ToleratedFault { reason: "the word `type` in an alias is older syntax", remedy: "we pass over it" };
pub const OLD_VECTOR: ToleratedFault = ToleratedFault {
    reason: "!llvm.vec is an older type, which no longer exists",
    remedy: "we read it as a vector",
};
pub const OLD_LIFETIME: ToleratedFault =
    ToleratedFault { reason: "a size on a lifetime marker is older syntax", remedy: "we leave it out" };
pub const OLD_CALL: ToleratedFault = ToleratedFault {
    reason: "the generic form of a call needs operandSegmentSizes and op_bundle_sizes",
    remedy: "we take the call to have no bundles",
};
pub const UNQUOTED_PREDICATE: ToleratedFault =
    ToleratedFault { reason: "this word needs quotes", remedy: "we add them" };
pub const LATER_SYNTAX: ToleratedFault = ToleratedFault {
    reason: "this came only after MLIR 22",
    remedy: "we read it as later versions do, and print it back",
};
