//! Debug records, and what becomes of them when their slot is promoted or split.

use std::borrow::Cow;

use super::MetadataNode;
use crate::dialects::llvm;
use crate::{AttrKind, Body, Context, MAX_NESTING, Op, OpRef, Value};

impl<'a> OpRef<'a> {
    /// The source program's name for the variable that a debug record describes.
    pub fn debug_name(self) -> Option<Cow<'a, str>> {
        self.debug_node("varInfo")?.field("name")?.string()
    }

    /// The size in bytes of the variable that a debug record describes, if its type has a size.
    pub fn debug_size(self) -> Option<u64> {
        type_size_in_bits(self.debug_node("varInfo")?.field("type")?, |_| None).map(|bits| bits / 8)
    }

    /// The DWARF operations that lead from a record's operand to its variable. The head of each is a name such as
    /// `DW_OP_plus_uconst`, and its items are the arguments.
    pub fn debug_operations(self) -> impl Iterator<Item = MetadataNode<'a>> {
        let list = self.debug_node("locationExpr").and_then(|expression| expression.items().next());
        list.into_iter().flat_map(MetadataNode::items)
    }

    /// Whether a debug record describes its whole variable, with no arithmetic on the way.
    pub fn describes_whole_variable(self) -> bool {
        self.debug_operations().next().is_none()
    }

    /// Whether what a `Declare` says of an address also holds, as a `Value`, of what is stored there.
    pub fn describes_stored_value(self) -> bool {
        let names = || self.debug_operations().map(|operation| operation.head);
        names().all(|name| name == "DW_OP_LLVM_fragment") || names().eq(["DW_OP_deref"])
    }

    pub(super) fn debug_node(self, key: &str) -> Option<MetadataNode<'a>> {
        let AttrKind::Opaque { text, .. } = self.kind(key)? else { return None };
        Some(MetadataNode::parse_mlir(&self.context[*text]))
    }
}

/// The size of a type, seen through typedefs and qualifiers. `definition` gives the text of a numbered node.
pub fn type_size_in_bits<'a>(
    ty: MetadataNode<'a>,
    definition: impl Fn(u32) -> Option<&'a str>,
) -> Option<u64> {
    let mut ty = ty.resolve(&definition)?;
    // Typedefs may form a cycle, so their chain is followed only so far.
    for _ in 0..MAX_NESTING {
        if let Some(size) = ty.field("size").or_else(|| ty.field("sizeInBits")) {
            return size.number();
        }
        // The base type of an array is only its element.
        if !matches!(ty.head, "DIDerivedType" | "llvm.di_derived_type") {
            return None;
        }
        ty = ty.field("baseType")?.resolve(&definition)?;
    }
    None
}

impl Body {
    /// Makes a record, in no block yet, that says that the variable of `declare` now has `value`.
    pub fn create_debug_value(&mut self, declare: Op, value: Value) -> Op {
        let record = self.create_op(&llvm::DBG_VALUE, &[value], &[], self.span(declare));
        self.ops[record].attributes = self.copy_attributes(declare);
        record
    }

    /// Makes a record, in no block yet, that says that some `bytes` of the variable of `declare` live at
    /// `address`. The bytes must be a proper part of the variable, and `declare` must describe all of the variable.
    pub fn create_debug_piece(
        &mut self,
        context: &mut Context,
        declare: Op,
        address: Value,
        bytes: std::ops::Range<u64>,
    ) -> Op {
        let record = self.create_op(&llvm::DBG_DECLARE, &[address], &[], self.span(declare));
        self.ops[record].attributes = self.copy_attributes(declare);
        let start = u128::from(bytes.start) * 8;
        let size = u128::from(bytes.end - bytes.start) * 8;
        let piece = format!("#llvm.di_expression<[DW_OP_LLVM_fragment({start}, {size})]>");
        let piece = context.opaque_attr(&piece, None);
        self.set_attribute(record, context.named_attr("locationExpr", piece));
        record
    }

    fn copy_attributes(&mut self, op: Op) -> std::ops::Range<u32> {
        let old = self.ops[op].attributes.clone();
        let start = self.attributes.len() as u32;
        self.attributes.extend_from_within(old.start as usize..old.end as usize);
        start..self.attributes.len() as u32
    }
}
