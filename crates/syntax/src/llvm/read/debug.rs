//! Debug records, and the calls of `llvm.dbg.*` that stood for them before LLVM 19.

use std::borrow::Cow;

use phiground_ir::debug_info::{Attachment, MetadataNode, type_size_in_bits};
use phiground_ir::dialects::llvm::{self, kept};
use phiground_ir::{AttrKind, Body, Meaning, Module, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Reader;
use super::draft::Draft;
use crate::cursor::{ByteSet, Parse, fail};
use crate::llvm::words::key;

/// Each kind of debug record, and its number of arguments.
const KINDS: &[(&str, usize)] =
    &[("declare", 4), ("value", 4), ("label", 2), ("assign", 7), ("declare_value", 4)];

impl<'a> Reader<'a> {
    /// Reads `#dbg_value(...)` and the like. Returns false if the record is dropped and makes no op.
    pub(super) fn debug_record(&mut self, op: &mut Draft) -> Parse<bool> {
        let start = self.cursor.position();
        let word = self.cursor.run(1, &ByteSet::WORD);
        let Some(kind) = word.strip_prefix("dbg_") else { return self.cursor.expected("an instruction") };
        self.cursor.advance(1 + word.len());
        if self.omissions.metadata {
            return self.bracketed(b'(').map(|_| false);
        }
        let parts = self.debug_arguments(op, false)?;
        self.make_record(op, kind, &parts, start).map(|()| true)
    }

    /// Reads the rest of a call of `@llvm.dbg.<kind>`. Returns false if the record is dropped and makes no op.
    pub(super) fn debug_call(&mut self, op: &mut Draft, kind: &str, start: usize) -> Parse<bool> {
        let mut parts = if self.omissions.metadata {
            self.bracketed(b'(').map(|_| SmallVec::new())?
        } else {
            self.debug_arguments(op, true)?
        };
        self.function_attributes(&mut Draft::new(op.def))?;
        let attachments = self.attachments()?;
        // Without its location, which Compiler Explorer filters out, a record is not valid.
        let location = Attachment::parse_list(&attachments).find(|attachment| attachment.kind == "dbg");
        let Some(location) = location else { return Ok(false) };
        parts.push(location.node.text.to_owned().into());
        op.attributes.clear();
        self.make_record(op, kind, &parts, start).map(|()| true)
    }

    /// The text of each argument, with a hole for each value.
    fn debug_arguments(&mut self, op: &mut Draft, is_call: bool) -> Parse<SmallVec<[Cow<'a, str>; 4]>> {
        let mut parts = SmallVec::new();
        self.cursor.expect("(")?;
        self.list(")", |this| {
            if is_call {
                this.cursor.expect("metadata")?;
            }
            this.metadata_operand(op).map(|part| parts.push(part))
        })?;
        Ok(parts)
    }

    fn metadata_operand(&mut self, op: &mut Draft) -> Parse<Cow<'a, str>> {
        let mut text = String::new();
        if self.cursor.eat("!DIArgList") {
            text.push_str("!DIArgList");
            self.kept_operands(op, &mut text, "(", ")")?;
        } else if self.cursor.peek() == b'!' {
            // A record is printed with the same spacing however its nodes were spaced.
            let node = self.metadata()?;
            return Ok(if node.contains(" (") || node.starts_with("! ") {
                super::kept::respaced(&node).into()
            } else {
                node
            });
        } else {
            self.kept_operand(op, &mut text)?;
        }
        Ok(text.into())
    }

    /// Reads what follows `metadata` in the arguments of any other call.
    pub(super) fn metadata_argument(&mut self, ty: Type) -> Parse<Value> {
        let start = self.cursor.position();
        let mut op = Draft { result: ty, ..Draft::new(&kept::CONSTANT) };
        if self.cursor.peek() != b'!' {
            return self.cursor.expected("a metadata node or string");
        }
        let text = self.metadata()?;
        self.set_text(&mut op, kept::TEXT, &text.replace([kept::VALUE_HOLE, kept::BLOCK_HOLE], "?"));
        Ok(self.pooled(op, start))
    }

    pub(super) fn is_metadata(&self, ty: Type) -> bool {
        self.unstorable_type_name(ty) == Some("metadata")
    }

    /// Makes the draft a debug op of the llvm dialect if one fits the record, and else keeps the record as text.
    fn make_record(&mut self, op: &mut Draft, kind: &str, parts: &[Cow<str>], start: usize) -> Parse {
        match KINDS.iter().find(|row| row.0 == kind) {
            Some(&(_, count)) if count == parts.len() => {}
            Some((_, count)) => {
                return fail(self.cursor.span_from(start), format!("#dbg_{kind} has {count} parts"));
            }
            None => {
                return fail(self.cursor.span_from(start), format!("#dbg_{kind} is no kind of debug record"));
            }
        }
        let has_one_value = op.operands.len() == 1 && parts[0].ends_with(kept::VALUE_HOLE);
        let (variable, location) = match (kind, parts) {
            ("label", [label, location]) if op.operands.is_empty() => {
                op.def = &llvm::DBG_LABEL;
                (label, location)
            }
            ("declare" | "value", [_, variable, expression, location])
                if has_one_value && expression.starts_with("!DIExpression(") =>
            {
                op.def = if kind == "value" { &llvm::DBG_VALUE } else { &llvm::DBG_DECLARE };
                if let Some(expression) = mlir_expression(MetadataNode::parse_llvm(expression)) {
                    let expression = self.context().opaque_attr(&expression, None);
                    self.set(op, "locationExpr", expression);
                }
                (variable, location)
            }
            _ => {
                op.def = &kept::DEBUG_RECORD;
                self.set_text(op, kept::TEXT, &format!("#dbg_{kind}({})", parts.join(", ")));
                return Ok(());
            }
        };
        self.set_text(op, key::VARIABLE, variable);
        self.set_text(op, key::LOCATION, location);
        self.links.has_debug_records = true;
        Ok(())
    }

    /// Gives each record the attribute that MLIR wants, with the name and the size of its variable.
    pub(super) fn name_debug_variables(&mut self) {
        let Module { context, bodies, .. } = &mut self.module;
        // Many variables share a type, so the size of each numbered type is worked out once.
        let mut type_sizes = FxHashMap::default();
        for body in bodies.values_mut() {
            let records: Vec<_> = body
                .nested_ops(Body::ROOT)
                .filter(|&op| matches!(body.meaning(op), Meaning::Debug(_)))
                .collect();
            for op in records {
                let Some(node) = body.view(context, op).text(key::VARIABLE) else { continue };
                let definition = |number| self.links.metadata.get(&number).copied();
                let variable = MetadataNode::parse_llvm(node).resolve(definition);
                let name = variable.and_then(|variable| variable.field("name"));
                let name = name.map(|name| format!(", name = {}", name.text)).unwrap_or_default();
                let size = variable.and_then(|variable| variable.field("type")).and_then(|ty| {
                    match ty.reference() {
                        Some(number) => {
                            *type_sizes.entry(number).or_insert_with(|| type_size_in_bits(ty, definition))
                        }
                        None => type_size_in_bits(ty, definition),
                    }
                });
                let ty = size
                    .map(|bits| format!(", type = #llvm.di_basic_type<name = \"\", sizeInBits = {bits}>"));
                let (key, kind) = if body.def(op) == &llvm::DBG_LABEL {
                    ("label", "di_label")
                } else {
                    ("varInfo", "di_local_variable")
                };
                let fields = name + &ty.unwrap_or_default();
                let text =
                    context.name(&format!("#llvm.{kind}<scope = #llvm.di_file<\"\" in \"\">{fields}>"));
                let value = context.intern_attr(AttrKind::Opaque { text, ty: None });
                body.set_attribute(op, context.named_attr(key, value));
            }
        }
    }
}

/// Respells `DW_OP_plus_uconst, 8, DW_OP_deref` as MLIR's `[DW_OP_plus_uconst(8), DW_OP_deref]`, unless it is
/// empty.
fn mlir_expression(expression: MetadataNode) -> Option<String> {
    let items: Vec<&str> = expression.items().map(|item| item.text).collect();
    let step = |step: &[&str]| match step {
        [name] => (*name).to_owned(),
        _ => format!("{}({})", step[0], step[1..].join(", ")),
    };
    let steps: Vec<String> = items.chunk_by(|_, next| !next.starts_with("DW_OP")).map(step).collect();
    (!steps.is_empty()).then(|| format!("#llvm.di_expression<[{}]>", steps.join(", ")))
}
