//! What a module tells the linker, and the addresses of blocks.

use super::POINTER_RESULT;
use crate::table::{BLANK_ROW, Count, Effects, Property, PropertyKind, op};
use crate::verify::symbols;
use crate::{Meaning, OpDef, Type};

/// The meaning of an op that has no result, and that no pass may therefore drop as dead.
const KEPT: Meaning = Meaning::Other(Effects::Anything);
const IN_MODULE: OpDef = BLANK_ROW.inside(&["builtin.module"]);
const SELECTION: PropertyKind =
    PropertyKind::Enum(Type::I64, &["any", "exactmatch", "largest", "nodeduplicate", "samesize"]);

const fn array(name: &'static str) -> Property {
    Property::required(name, PropertyKind::Array)
}

rows! {
    COMDAT = op("llvm.comdat", Meaning::Module)
        .form("$sym_name region attr-dict")
        .with(&[Property::SYMBOL_NAME])
        .blocks(Count::Exactly(1), &[])
        .verify(symbols::definition);
    COMDAT_SELECTOR = op("llvm.comdat_selector", KEPT)
        .form("$sym_name $comdat attr-dict")
        .with(&[Property::required("comdat", SELECTION), Property::SYMBOL_NAME])
        .verify(symbols::definition);
    GLOBAL_CTORS = op("llvm.mlir.global_ctors", KEPT)
        .form("ctors = $ctors , priorities = $priorities , data = $data attr-dict")
        .with(&[array("ctors"), array("data"), array("priorities")])
        .verify(symbols::function_list);
    GLOBAL_DTORS = op("llvm.mlir.global_dtors", KEPT)
        .form("dtors = $dtors , priorities = $priorities , data = $data attr-dict")
        .with(&[array("dtors"), array("data"), array("priorities")])
        .verify(symbols::function_list);
    LINKER_OPTIONS = IN_MODULE.row("llvm.linker_options", KEPT).form("$options attr-dict").with(&[array("options")]);
    MODULE_FLAGS = IN_MODULE.row("llvm.module_flags", KEPT).form("$flags attr-dict").with(&[array("flags")]);

    BLOCK_ADDRESS = op("llvm.blockaddress", Meaning::Other(Effects::None))
        .form("_ $block_addr attr-dict : type($res)")
        .gives(POINTER_RESULT)
        .with(&[Property::required("block_addr", PropertyKind::Dialect("#llvm.blockaddress"))]);
    BLOCK_TAG = op("llvm.blocktag", KEPT)
        .form("_ $tag attr-dict")
        .with(&[Property::required("tag", PropertyKind::Dialect("#llvm.blocktag"))]);
}
