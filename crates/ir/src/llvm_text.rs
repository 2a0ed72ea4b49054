//! How LLVM IR spells types, names and ops, and the parts of such a file that have no place in an op.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::dialects::llvm::{BLOCK_TAG, INLINE_ASM, kept};
use crate::{
    Block, Body, Context, Meaning, ModuleFlag, Name, OpRef, Span, StructType, Type, TypeKind, Value,
    write_quoted,
};

/// What an LLVM IR file says besides its globals and functions, kept to be printed back.
#[derive(Clone, Debug, Default)]
pub struct LlvmText {
    /// The target, named types and comdats.
    pub header: String,
    /// Attribute groups and metadata.
    pub footer: String,
    pub triple: Option<String>,
    pub data_layout: Option<String>,
    /// What stands between the braces of each attribute group, with the attributes that LLVM 22 lacks.
    pub attribute_groups: FxHashMap<u32, String>,
    /// The selection kind of each comdat, such as `any`.
    pub comdats: FxHashMap<Name, String>,
    pub module_flags: Vec<ModuleFlag>,
    /// Each line of `module asm`.
    pub module_assembly: Vec<(String, Span)>,
    /// Whether any block receives exceptions.
    pub has_pads: bool,
}

/// What the text of a phi says beyond what a block argument can hold. A phi that a pass made has none.
#[derive(Clone, Debug)]
pub struct PhiText {
    pub span: Span,
    /// Fast-math flags, with a space after each.
    pub flags: String,
    /// The predecessors, in the order in which the text lists them. Edits of the graph do not update the list,
    /// which decides only the order in which the entries are printed.
    pub order: Vec<Block>,
    pub metadata: String,
}

/// LLVM's word for each float type, and MLIR's.
pub const LLVM_FLOATS: &[(&str, &str)] = &[
    ("float", "f32"),
    ("double", "f64"),
    ("half", "f16"),
    ("bfloat", "bf16"),
    ("x86_fp80", "f80"),
    ("fp128", "f128"),
    ("ppc_fp128", "!llvm.ppc_fp128"),
];

/// Writes a name without its sigil, in quotes unless LLVM can read it bare.
#[inline]
pub fn write_llvm_name(out: &mut String, name: &str) {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'$');
    match name.as_bytes() {
        bytes @ [first, ..]
            if !matches!(first, b'0'..=b'9' | b'-' | b'$') && bytes.iter().copied().all(is_plain) =>
        {
            out.push_str(name);
        }
        bytes => write_quoted(out, bytes),
    }
}

/// Writes `@name` or `%type`. An unnamed one has its number for a name.
pub fn write_llvm_symbol(out: &mut String, sigil: char, name: &str) {
    out.push(sigil);
    match !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit()) {
        true => out.push_str(name),
        false => write_llvm_name(out, name),
    }
}

impl Context {
    pub fn write_llvm_type(&self, out: &mut String, ty: Type) {
        match &self[ty] {
            TypeKind::Int { width, .. } => _ = write!(out, "i{width}"),
            TypeKind::Float(float) => {
                out.push_str(
                    LLVM_FLOATS
                        .iter()
                        .find(|&&(_, mlir)| mlir == float.name)
                        .map_or(float.name, |&(llvm, _)| llvm),
                );
            }
            TypeKind::Void => out.push_str("void"),
            TypeKind::Pointer { space: 0 } => out.push_str("ptr"),
            TypeKind::Pointer { space } => _ = write!(out, "ptr addrspace({space})"),
            TypeKind::Array { length, element } => {
                _ = write!(out, "[{length} x ");
                self.write_llvm_type(out, *element);
                out.push(']');
            }
            kind @ TypeKind::Vector { scalable, element, .. } => {
                let scale = if *scalable == 0 { "" } else { "vscale x " };
                _ = write!(out, "<{scale}{} x ", kind.element_count().unwrap_or(0));
                self.write_llvm_type(out, *element);
                out.push('>');
            }
            TypeKind::Struct(StructType { name: Some(name), .. }) => {
                write_llvm_symbol(out, '%', &self[*name])
            }
            TypeKind::Struct(structure) => self.write_llvm_fields(out, structure),
            TypeKind::LlvmFunction { result, parameters, variadic } => {
                self.write_llvm_type(out, *result);
                out.push_str(" (");
                self.write_llvm_types(out, parameters);
                out.push_str(match (variadic, parameters.is_empty()) {
                    (false, _) => ")",
                    (true, false) => ", ...)",
                    (true, true) => "...)",
                });
            }
            TypeKind::Opaque(text) => {
                let text = self[*text].trim_start_matches("!llvm.");
                match text.strip_prefix("target<").and_then(|rest| rest.strip_suffix('>')) {
                    Some(parameters) => _ = write!(out, "target({parameters})"),
                    None => out.push_str(text),
                }
            }
            _ => _ = crate::Speller::new(self, out).ty(ty),
        }
    }

    /// Writes the fields of a struct, as they follow the word `type` in its definition.
    pub fn write_llvm_fields(&self, out: &mut String, structure: &StructType) {
        let Some(fields) = &structure.fields else { return out.push_str("opaque") };
        let space = if fields.is_empty() { "" } else { " " };
        out.extend([if structure.packed { "<{" } else { "{" }, space]);
        self.write_llvm_types(out, fields);
        out.extend([space, if structure.packed { "}>" } else { "}" }]);
    }

    fn write_llvm_types(&self, out: &mut String, types: &[Type]) {
        for (position, &ty) in types.iter().enumerate() {
            out.push_str(if position == 0 { "" } else { ", " });
            self.write_llvm_type(out, ty);
        }
    }
}

impl Body {
    /// The text of the phi that this block argument was read from.
    pub fn phi_text(&self, argument: Value) -> Option<&PhiText> {
        self.phi_texts.get(&argument)
    }

    pub fn set_phi_text(&mut self, argument: Value, text: PhiText) {
        self.phi_texts.insert(argument, text);
    }

    /// Whether a `blockaddress` names the block. Such a block must stay in its function under its own label, even
    /// if no edge leads to it. LLVM IR's reader marks the block, and in MLIR the block holds an `llvm.blocktag`.
    pub fn is_address_taken(&self, block: Block) -> bool {
        self.is_named_by_address(block) || self.ops(block).any(|op| self.def(op) == &BLOCK_TAG)
    }

    /// Whether a `blockaddress` of LLVM IR spells out the block's label.
    pub fn is_named_by_address(&self, block: Block) -> bool {
        self.blocks_named_by_address.contains(block)
    }

    pub fn mark_named_by_address(&mut self, block: Block) {
        self.blocks_named_by_address.insert(block);
    }

    /// Whether LLVM IR writes the value as a constant, and so gives it no name.
    pub fn is_llvm_constant(&self, context: &Context, value: Value) -> bool {
        self.defining_op(value).is_some_and(|op| self.view(context, op).is_llvm_constant())
    }
}

impl<'a> OpRef<'a> {
    /// The word that starts the op's instruction in LLVM IR, or the name of its intrinsic.
    pub fn llvm_word(self) -> &'a str {
        let name = self.def().name;
        match self.meaning() {
            Meaning::Function => "this function",
            Meaning::Global => "this global",
            Meaning::Return => "ret",
            Meaning::CondBranch => "br",
            Meaning::VaStart => "va_start",
            Meaning::VaCopy => "va_copy",
            _ if self.def() == &INLINE_ASM => "asm",
            _ if self.def().property(kept::TEXT).is_some() => {
                self.text(kept::TEXT).unwrap_or(name).split([' ', '(']).next().unwrap_or(name)
            }
            _ => {
                let word = name.strip_prefix("llvm.").or(name.strip_prefix("ll.")).unwrap_or(name);
                word.strip_prefix("intr.").or(word.strip_prefix("mlir.")).unwrap_or(word)
            }
        }
    }

    /// Whether LLVM IR writes the op in place of each use, as a constant or a constant expression.
    #[inline]
    pub fn is_llvm_constant(self) -> bool {
        self.meaning().is_constant() || self.body.is_inline(self.op)
    }

    /// Whether the input's language writes the op as part of an operand. Messages and counts leave such an op
    /// out, because the user does not see it as an op.
    pub fn is_written_in_place(self) -> bool {
        self.context.language.has_inline_constants && self.is_llvm_constant()
    }
}
