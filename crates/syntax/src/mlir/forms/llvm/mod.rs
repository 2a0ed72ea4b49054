//! The irregular forms of the llvm dialect. An op's *form* is its custom syntax. A form is *irregular* if no format
//! string can describe it, so that the op needs a function to read it and another to print it.

pub mod calls;
pub mod control;
pub mod symbols;
pub mod values;

use phiground_ir::OpRef;
use phiground_ir::table::PropertyKind;

use crate::mlir::print::Printer;
use crate::mlir::read::Reader;
use crate::output::Print;

/// The key and the kind of an enumerated property that is written as a bare word, such as the linkage `internal`.
/// The first case is the default, and is not printed.
type KeywordProperty = (&'static str, PropertyKind);

/// Consumes each of these properties that the text spells out, in order, and sets it on the op that is being read.
fn read_keywords(reader: &mut Reader, keywords: &[KeywordProperty]) {
    for &(key, kind) in keywords {
        let word = reader.cursor.peek_word();
        if let Some(attr) = kind.attr_for(reader.context(), word) {
            reader.word();
            reader.set(key, attr);
        }
    }
}

fn print_keywords(printer: &mut Printer, op: OpRef, keywords: &[KeywordProperty]) {
    for &(key, kind) in keywords {
        if let Some(case @ 1..) = op.attr(key).and_then(|attr| kind.case_of(op.context, attr)) {
            printer.put(" ").put(kind.words()[case]);
        }
    }
}
