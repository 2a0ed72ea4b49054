//! The irregular forms of the llvm dialect.

pub mod calls;
pub mod control;
pub mod symbols;
pub mod values;

use phiground_ir::OpRef;
use phiground_ir::table::PropertyKind;

use crate::mlir::print::Printer;
use crate::mlir::read::Reader;
use crate::output::Print;

/// The key and the kind of an enumerated property that is written as a bare word, or left out if it has its first
/// case.
type Keyword = (&'static str, PropertyKind);

fn read_keywords(reader: &mut Reader, keywords: &[Keyword]) {
    for &(key, kind) in keywords {
        let word = reader.cursor.peek_word();
        if let Some(attr) = kind.attr_for(reader.context(), word) {
            reader.word();
            reader.set(key, attr);
        }
    }
}

fn print_keywords(printer: &mut Printer, op: OpRef, keywords: &[Keyword]) {
    for &(key, kind) in keywords {
        if let Some(case @ 1..) = op.attr(key).and_then(|attr| kind.case_of(op.context, attr)) {
            printer.put(" ").put(kind.words()[case]);
        }
    }
}
