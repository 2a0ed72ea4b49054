//! Debug information: what a program compiled with `-g` says about its source.
//!
//! A *debug record* is an op that ties a source variable to an address (`#dbg_declare`) or to a value
//! (`#dbg_value`). The older calls of `llvm.dbg.declare` and `llvm.dbg.value` are read into the same ops.
//! Variables, types, files and locations are *metadata nodes*, which refer to each other by number in LLVM IR.
//! The format is that of LLVM's "Source Level Debugging" manual.
//!
//! - `node` parses the nodes, on demand.
//! - `records` answers what passes ask about a record, and makes new records.
//! - `inlining` makes the locations of inlined code.
//! - This file leads from ops and slots back to the source.

mod inlining;
mod node;
mod records;

use std::borrow::Cow;

pub use inlining::{InlinedAt, MetadataTable};
pub use node::{Attachment, MetadataNode};
pub use records::type_size_in_bits;
use rustc_hash::FxHashMap;

use crate::table::DebugRecord;
use crate::{Body, BodyId, Context, Meaning, Module, Name, Op, OpRef, Value};

/// An index of the numbered metadata of a module that was read from LLVM IR. Making one takes a pass over the
/// text of the metadata, so make it once, and only when the source is asked for.
pub struct DebugInfo<'a> {
    module: &'a Module,
    definitions: FxHashMap<u32, &'a str>,
}

/// A line of the program that the IR was compiled from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine<'a> {
    /// The file's name as the compiler was given it.
    pub file: Option<Cow<'a, str>>,
    /// The first line is line 1.
    pub line: u64,
}

/// A variable of the program that the IR was compiled from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceVariable<'a> {
    pub name: Cow<'a, str>,
    pub declared_at: Option<SourceLine<'a>>,
}

impl<'a> DebugInfo<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, definitions: node::numbered_definitions(&module.llvm.footer).collect() }
    }

    /// The source line of an instruction, a debug record or a function. For inlined code it is a line of the callee.
    pub fn line_of(&self, op: OpRef<'a>) -> Option<SourceLine<'a>> {
        self.line_in(self.location_of(op)?)
    }

    /// The column within `line_of`, in bytes from 1. A function has a line but no column.
    pub fn column_of(&self, op: OpRef<'a>) -> Option<u64> {
        self.location_of(op)?.field("column")?.number()
    }

    /// The path of the file that defines a function, with its directory if the compiler recorded one.
    pub fn path_of(&self, function: OpRef<'a>) -> Option<String> {
        let file = self.follow(self.location_of(function)?, "file")?;
        let name = file_name(file)?;
        match file.field("directory").and_then(MetadataNode::string) {
            Some(directory) if !directory.is_empty() && !name.starts_with('/') => {
                Some(format!("{directory}/{name}"))
            }
            _ => Some(name.into()),
        }
    }

    fn location_of(&self, op: OpRef<'a>) -> Option<MetadataNode<'a>> {
        let location = match op.text("ll.location") {
            Some(text) => MetadataNode::parse_llvm(text),
            None => op.attachments().find(|attachment| attachment.kind == "dbg")?.node,
        };
        self.resolve(location)
    }

    /// The variable that a debug record describes, unless the variable has no name.
    pub fn variable_of(&self, record: OpRef<'a>) -> Option<SourceVariable<'a>> {
        let variable = match record.text("ll.variable") {
            Some(text) => self.resolve(MetadataNode::parse_llvm(text))?,
            None => record.debug_node("varInfo")?,
        };
        Some(SourceVariable { name: variable.field("name")?.string()?, declared_at: self.line_in(variable) })
    }

    /// The variable that lives in each slot of a function, by the slot's address. Where several variables share a
    /// slot, the one that is declared first counts. Promotion removes the declarations, so ask before it runs.
    pub fn variables_by_address(&self, function: BodyId) -> FxHashMap<Value, SourceVariable<'a>> {
        let mut variables = FxHashMap::default();
        for op in self.module.bodies[function].nested_ops(Body::ROOT) {
            let record = self.module.view(function, op);
            if record.meaning() == Meaning::Debug(DebugRecord::Declare)
                && let Some(variable) = self.variable_of(record)
            {
                variables.entry(record.operands()[0]).or_insert(variable);
            }
        }
        variables
    }

    /// The line of a location, a variable or a function. Line 0 marks code that the compiler made up.
    fn line_in(&self, node: MetadataNode<'a>) -> Option<SourceLine<'a>> {
        let line = node.field("line")?.number().filter(|&line| line != 0)?;
        // A location names no file of its own, but its scope does.
        let file = self.follow(node, "file").or_else(|| self.follow(self.follow(node, "scope")?, "file"));
        Some(SourceLine { file: file.and_then(file_name), line })
    }

    fn follow(&self, node: MetadataNode<'a>, key: &str) -> Option<MetadataNode<'a>> {
        self.resolve(node.field(key)?)
    }

    fn resolve(&self, node: MetadataNode<'a>) -> Option<MetadataNode<'a>> {
        node.resolve(|number| self.definitions.get(&number).copied())
    }
}

/// LLVM IR gives a file's name as a field, and MLIR as the first item: `#llvm.di_file<"a.c" in "/src">`.
fn file_name(file: MetadataNode<'_>) -> Option<Cow<'_, str>> {
    file.field("filename").or_else(|| file.items().next())?.string()
}

impl<'a> MetadataNode<'a> {
    /// The node that a reference such as `!7` stands for. A node that is written in place stands for itself.
    pub fn resolve(self, definition: impl Fn(u32) -> Option<&'a str>) -> Option<Self> {
        match self.reference() {
            Some(number) => definition(number).map(Self::parse_llvm),
            None => Some(self),
        }
    }
}

impl<'a> OpRef<'a> {
    /// The metadata that LLVM IR attached to the op.
    pub fn attachments(self) -> impl Iterator<Item = Attachment<'a>> {
        Attachment::parse_list(self.text("ll.metadata").unwrap_or_default())
    }
}

impl Body {
    /// Gives an op those attachments of `source`, which may be the op itself, that `keep` accepts, and no others.
    pub fn copy_attachments(
        &mut self,
        context: &mut Context,
        source: Op,
        op: Op,
        keep: impl Fn(&Attachment) -> bool,
    ) {
        let spell = |attachment: Attachment| format!("!{} {}", attachment.kind, attachment.node.text);
        let kept: Vec<String> = self.view(context, source).attachments().filter(keep).map(spell).collect();
        if kept.is_empty() {
            self.remove_attribute(op, Name::LLVM_METADATA);
        } else {
            let text = context.string_attr(kept.join(", ").as_bytes());
            self.set_attribute(op, context.named_attr("ll.metadata", text));
        }
    }
}
