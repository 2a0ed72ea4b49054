//! Functions, globals, aliases and ifuncs.

use phiground_ir::dialects::llvm::{self, LINKAGE, Linkage, UNNAMED_ADDRESS, VISIBILITY};
use phiground_ir::table::PropertyKind;
use phiground_ir::{Body, Meaning, Name, OpRef, Type, write_llvm_name};

use super::Printer;
use crate::llvm::words::key;
use crate::output::Print;

impl Printer<'_> {
    pub(super) fn definition(&mut self, op: OpRef) {
        if self.out.is_full() {
            return;
        }
        let Some(name) = op.symbol_name() else { return };
        if let Some(id) = op.body.inner(op.op) {
            self.id = id;
            self.body = &self.module.bodies[id];
            self.names.clear();
        }
        let start = self.out.position();
        if op.meaning() == Meaning::Function {
            self.header(op, name)
        } else {
            self.global(op, name)
        };
        self.out.mark_line(start, op.span());
        if op.meaning() == Meaning::Function && self.body.entry(Body::ROOT).is_some() {
            self.put(" {\n");
            self.out.mark_header(start, self.id);
            self.blocks();
            self.put("}");
            self.out.mark_function(self.id);
        }
        self.put("\n");
    }

    fn header(&mut self, op: OpRef, name: Name) -> &mut Self {
        let body = self.body;
        let (inputs, results) = op.signature().unwrap_or_default();
        let parameters = body.entry(Body::ROOT).map(|entry| body.arguments(entry));
        self.names.name_all(body);
        match parameters {
            Some(_) => self.put("define "),
            None => self.put("declare ").text(op, "", key::METADATA, " "),
        };
        self.linkage(op).convention_and_result_attributes(op).ty(*results.first().unwrap_or(&Type::VOID));
        self.put(" ").symbol(name).put("(").list(inputs.iter().enumerate(), |this, (index, &ty)| {
            this.ty(ty).parameter_attributes(op.parameter(index), " ", "");
            match parameters {
                Some(values) => this.put(" ").value(values[index]),
                None => this,
            }
        });
        if op.is_variadic() {
            self.put(if inputs.is_empty() { "..." } else { ", ..." });
        }
        self.put(")").word(op, " ", "unnamed_addr", UNNAMED_ADDRESS, "");
        self.text(op, " ", key::ADDRESS_SPACE, "").text(op, " ", key::ATTRIBUTES, "");
        self.placement(op, name, "").quoted(op, " gc ", "garbageCollector").text(op, " ", key::DETAILS, "");
        if let Some(personality) = op.symbol("personality") {
            self.put(" personality ").address(op, personality);
        }
        if parameters.is_some() { self.text(op, " ", key::METADATA, "") } else { self }
    }

    fn global(&mut self, op: OpRef, name: Name) -> &mut Self {
        let last = self.body.entry(Body::ROOT).and_then(|block| self.body.last_op(block));
        // An initial value that no attribute can hold is what the global's body returns.
        let returned =
            if op.def().is_isolated() { last.map(|last| self.body.operands(last)[0]) } else { None };
        let is_declaration = op.def() == &llvm::GLOBAL && returned.is_none() && op.attr("value").is_none();
        self.symbol(name).put(if is_declaration && op.linkage() == Linkage::External {
            " = external "
        } else {
            " = "
        });
        self.linkage(op);
        if op.is_thread_local() {
            self.put("thread_local").text(op, "", key::THREAD_MODEL, "").put(" ");
        }
        self.word(op, "", "unnamed_addr", UNNAMED_ADDRESS, " ").nonzero(op, "addrspace(", "addr_space", ") ");
        self.flag(op, "externally_initialized", "externally_initialized ");
        if let Some(ty) = op.global_type() {
            self.put(if op.is_read_only() { "constant " } else { "global " }).ty(ty);
            match (op.attr("value"), returned) {
                (Some(literal), _) => self.put(" ").literal(literal, ty),
                (None, Some(value)) => self.put(" ").value(value),
                (None, None) => self,
            };
        } else if let Some((ty, value)) = op.type_attr("alias_type").zip(returned) {
            self.put("alias ").ty(ty).put(", ").operand(value);
        } else if let Some((ty, resolver)) = op.type_attr("i_func_type").zip(op.symbol("resolver")) {
            self.put("ifunc ").ty(ty).put(", ").address(op, resolver);
        }
        self.placement(op, name, ",").text(op, ", ", key::DETAILS, "");
        self.text(op, ", ", key::METADATA, "").text(op, " ", key::ATTRIBUTES, "")
    }

    fn address(&mut self, op: OpRef, function: Name) -> &mut Self {
        self.ty(op.type_attr(key::POINTER_TYPE).unwrap_or(Type::PTR)).put(" ").symbol(function)
    }

    /// Prints the linkage, the preemption, the visibility and the DLL storage class, with a space after each.
    fn linkage(&mut self, op: OpRef) -> &mut Self {
        self.word(op, "", "linkage", LINKAGE, " ").flag(op, "dso_local", "dso_local ");
        self.word(op, "", "visibility_", VISIBILITY, " ").text(op, "", key::STORAGE, " ")
    }

    /// Prints the word for an enumerated attribute, unless it is the first word, which is the default.
    fn word(&mut self, op: OpRef, before: &str, key: &str, kind: PropertyKind, after: &str) -> &mut Self {
        match op.attr(key).and_then(|attr| kind.case_of(self.context, attr)) {
            Some(case @ 1..) => self.put(before).put(kind.words()[case]).put(after),
            _ => self,
        }
    }

    /// Prints the clauses on where the linker puts the symbol `name`. A global has a `comma` before each.
    fn placement(&mut self, op: OpRef, name: Name, comma: &str) -> &mut Self {
        for (word, key) in [(" section ", "section"), (" partition ", key::PARTITION)] {
            if op.attr(key).is_some() {
                self.put(comma).quoted(op, word, key);
            }
        }
        if let Some(comdat) = op.symbol(key::COMDAT) {
            self.put(comma).put(" comdat");
            if comdat != name {
                write_llvm_name(&mut self.put("($").out.text, &op.context[comdat]);
                self.put(")");
            }
        }
        match op.alignment() {
            Some(bytes) => self.put(comma).put(" align ").number(bytes),
            None => self,
        }
    }
}
