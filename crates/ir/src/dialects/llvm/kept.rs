//! What LLVM IR can say and MLIR's llvm dialect cannot, under the prefix `ll.`. MLIR's tools pass such
//! attributes through, and take such ops with `--allow-unregistered-dialect`.

use super::control::CALL_LIKE;
use super::{INT_RESULT, RESULT};
use crate::table::{Cast, Count, DebugRecord, Effects, Port, Property, PropertyKind, Rule, op};
use crate::{Meaning, OpDef};

/// The op's LLVM IR text, with a [`VALUE_HOLE`] for each operand and a [`BLOCK_HOLE`] for each edge.
pub const TEXT: &str = "text";
pub const VALUE_HOLE: char = '\u{1}';
pub const BLOCK_HOLE: char = '\u{2}';

const VERBATIM: OpDef = CALL_LIKE.with(&[Property::required(TEXT, PropertyKind::String)]);

rows! {
    /// A constant such as `blockaddress(@f, %next)`, or the metadata that an intrinsic takes.
    CONSTANT = VERBATIM.row("ll.constant", Meaning::Other(Effects::None)).gives(RESULT);
    /// `#dbg_assign`, and a `#dbg_value` of anything but one value.
    DEBUG_RECORD = VERBATIM.row("ll.debug_record", Meaning::Debug(DebugRecord::Other));
    /// `catchpad` and `cleanuppad`.
    PAD = VERBATIM.row("ll.pad", Meaning::Pad);
    /// `catchswitch`, `catchret` and `cleanupret`.
    TERMINATOR = VERBATIM.row("ll.terminator", Meaning::OtherTerminator).edges(Count::AtLeast(0));
    /// A `callbr` and an `invoke` of inline assembly both have the attributes of an `llvm.inline_asm`.
    CALLBR = CALL_LIKE.row("ll.callbr", Meaning::OtherTerminator).edges(Count::AtLeast(1));
    INVOKE_ASM = CALL_LIKE.row("ll.invoke", Meaning::OtherTerminator).edges(Count::Exactly(2));
    PTRTOADDR = op("ll.ptrtoaddr", Meaning::Cast(Cast::PointerToInt))
        .takes(&[Port::one("arg", Rule::POINTER_LIKE)])
        .gives(INT_RESULT);
}
