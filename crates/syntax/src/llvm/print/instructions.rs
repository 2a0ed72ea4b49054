//! Printing instructions and debug records.

use phiground_ir::dialects::llvm::{self, kept};
use phiground_ir::table::FloatOp;
use phiground_ir::{AttrKind, Meaning, OpRef, Type, TypeKind};

use super::Printer;
use crate::llvm::words::{BIT_FLAGS, UNIT_FLAGS, key};
use crate::output::Print;

impl Printer<'_> {
    #[inline]
    pub(super) fn line(&mut self, op: OpRef) {
        if op.meaning().is_debug_record() {
            self.put("  ");
        }
        let start = self.put("  ").out.position();
        if let [result] = *op.results() {
            self.value(result).put(" = ");
        }
        self.instruction(op).text(op, ", ", key::METADATA, "").out.mark_line(start, op.span());
        if op.body.is_new_op(op.op) {
            self.out.mark_added(start);
        }
        self.put("\n");
    }

    fn instruction(&mut self, op: OpRef) -> &mut Self {
        let def = op.def();
        let operands = op.operands();
        let edges = op.body.edges(op.op);
        match op.meaning() {
            Meaning::Load | Meaning::Store => self.access(op),
            Meaning::Alloca => self.alloca(op),
            Meaning::Branch => self.put("br ").target(edges[0]),
            Meaning::CondBranch => self.put("br ").operand(operands[0]).put(", ").targets(op, 0),
            Meaning::Return if operands.is_empty() => self.put("ret void"),
            Meaning::Unreachable => self.put("unreachable"),
            Meaning::Switch => self.switch(op),
            Meaning::Call | Meaning::Invoke => self.call(op),
            _ if def.name.starts_with("ll.") && op.attr(kept::TEXT).is_some() => self.kept(op),
            Meaning::Debug(_) => self.debug_record(op),
            _ if def.name.starts_with("llvm.intr.") || op.is_inline_bulk() => self.call(op),
            Meaning::Other(_) | Meaning::OtherTerminator if op.attr("asm_string").is_some() => self.call(op),
            Meaning::AtomicUpdate | Meaning::CompareExchange | Meaning::Fence => self.atomic(op),
            Meaning::Pad => self.landing_pad(op),
            _ if def == &llvm::INDIRECT_BR => {
                self.put("indirectbr ").operands(operands).put(", [").targets(op, 0).put("]")
            }
            _ => self.put(op.llvm_word()).put(" ").flags(op).computation(op, false),
        }
    }

    /// Prints the op's flags, with a space after each.
    pub(super) fn flags(&mut self, op: OpRef) -> &mut Self {
        let context = self.context;
        for attribute in op.body.attributes(op.op) {
            match (&context[attribute.value], &context[attribute.name]) {
                (AttrKind::Unit, name) => {
                    for (word, _) in UNIT_FLAGS.iter().filter(|(_, key)| *key == name) {
                        self.put(word).put(" ");
                    }
                }
                (&AttrKind::Int { mut value, .. }, name) => {
                    for &(word, key, bits) in BIT_FLAGS {
                        if value & bits == bits && key == name {
                            value &= !bits;
                            self.put(word).put(" ");
                        }
                    }
                }
                (AttrKind::Opaque { text, .. }, "fastmathFlags") => {
                    let words = context[*text].split(['<', ',', '>']).skip(1).map(str::trim);
                    for word in words.filter(|word| !matches!(*word, "" | "none")) {
                        self.put(word).put(" ");
                    }
                }
                (AttrKind::String(text), key::FLAGS) => _ = self.put(&context[*text]).put(" "),
                _ => {}
            }
        }
        self
    }

    /// Prints the operands of an instruction that only computes, or of a constant expression.
    pub(super) fn computation(&mut self, op: OpRef, is_constant: bool) -> &mut Self {
        let operands = op.operands();
        match op.meaning() {
            Meaning::Float(FloatOp::Neg) => self.operand(operands[0]),
            Meaning::Int(_) | Meaning::Float(_) if !is_constant => {
                self.operand(operands[0]).put(", ").value(operands[1])
            }
            Meaning::CompareInts | Meaning::CompareFloats => {
                self.case(op, "predicate").put(" ").operand(operands[0]).put(", ").value(operands[1])
            }
            Meaning::Cast(_) => self.operand(operands[0]).put(" to ").ty(op.result_type(0)),
            Meaning::VaArg => self.operand(operands[0]).put(", ").ty(op.result_type(0)),
            Meaning::ElementAddress => {
                self.ty(op.type_attr("elem_type").unwrap_or(Type::I8)).put(", ").operand(operands[0]);
                op.indices().fold(self, |this, index| match index {
                    Ok(number) => this.put(", i32 ").number(number as i32),
                    Err(value) => this.put(", ").operand(value),
                })
            }
            Meaning::Shuffle => self.operands(operands).put(", ").shuffle_mask(op),
            Meaning::ExtractValue | Meaning::InsertValue => {
                self.operands(operands).put(", ").list(op.position(), |this, &index| this.number(index))
            }
            _ => self.operands(operands),
        }
    }

    /// Prints the word for an enumerated property. MLIR's spelling of a few words starts with a `_` that LLVM's
    /// lacks.
    fn case(&mut self, op: OpRef, key: &str) -> &mut Self {
        let word =
            op.def().property(key).zip(op.enum_case(key)).map(|(property, case)| property.kind.words()[case]);
        self.put(word.unwrap_or_default().trim_start_matches('_'))
    }

    fn shuffle_mask(&mut self, op: OpRef) -> &mut Self {
        let mask = op.numbers("mask");
        let scales = matches!(self.context[op.result_type(0)], TypeKind::Vector { scalable: 1.., .. });
        self.put(if scales { "<vscale x " } else { "<" }).number(mask.len()).put(" x i32> ");
        match mask.first().filter(|&first| mask.iter().all(|lane| lane == first)) {
            Some(0) => self.put("zeroinitializer"),
            Some(-1) => self.put("poison"),
            _ => {
                self.put("<").list(mask, |this, &lane| match lane {
                    -1 => this.put("i32 poison"),
                    _ => this.put("i32 ").number(lane),
                });
                self.put(">")
            }
        }
    }

    fn alloca(&mut self, op: OpRef) -> &mut Self {
        let count = op.operands()[0];
        self.put("alloca ").flags(op).ty(op.type_attr("elem_type").unwrap_or(Type::I8));
        // A count of 1 is written only to keep a spelling such as the user's `i64 1`. The pieces of a split slot
        // share that slot's count, and have no spelling to keep.
        let is_one_implied = op.operand_type(0) == Type::I32 || op.body.is_temporary(op.op);
        if !is_one_implied || op.body.constant_int(self.context, count) != Some(1) {
            self.put(", ").operand(count);
        }
        self.alignment(op);
        match self.context[op.result_type(0)] {
            TypeKind::Pointer { space: space @ 1.. } => self.put(", addrspace(").number(space).put(")"),
            _ => self,
        }
    }

    #[inline]
    fn access(&mut self, op: OpRef) -> &mut Self {
        let is_load = op.meaning() == Meaning::Load;
        let is_atomic = op.is_atomic();
        self.put(if is_load { "load " } else { "store " }).put(if is_atomic { "atomic " } else { "" });
        self.flag(op, "volatile_", "volatile ");
        if is_load {
            self.ty(op.result_type(0)).put(", ");
        }
        self.operands(op.operands());
        if is_atomic {
            self.ordering(op);
        }
        self.alignment(op)
    }

    /// Prints `atomicrmw`, `cmpxchg` or `fence`.
    fn atomic(&mut self, op: OpRef) -> &mut Self {
        self.put(op.llvm_word());
        if op.def() != &llvm::FENCE {
            self.put(" ").flags(op).case(op, "bin_op");
            self.put(if op.def() == &llvm::ATOMIC_RMW { " " } else { "" }).operands(op.operands());
        }
        self.ordering(op).alignment(op)
    }

    fn ordering(&mut self, op: OpRef) -> &mut Self {
        if op.attr("syncscope").is_some() {
            self.quoted(op, " syncscope(", "syncscope").put(")");
        }
        let keys = ["ordering", "success_ordering", "failure_ordering"];
        keys.into_iter()
            .filter(|key| op.attr(key).is_some())
            .fold(self, |this, key| this.put(" ").case(op, key))
    }

    #[inline]
    fn alignment(&mut self, op: OpRef) -> &mut Self {
        self.nonzero(op, ", align ", "alignment", "")
    }

    /// Prints the labels of the op's edges, from the one at `first` on.
    pub(super) fn targets(&mut self, op: OpRef, first: usize) -> &mut Self {
        self.list(&op.body.edges(op.op)[first..], |this, &edge| this.target(edge))
    }

    fn switch(&mut self, op: OpRef) -> &mut Self {
        let ty = op.operand_type(0);
        let edges = op.body.edges(op.op);
        self.put("switch ").operands(op.operands()).put(", ").target(edges[0]).put(" [");
        for (value, &edge) in op.case_values().zip(&edges[1..]) {
            self.put("\n    ").ty(ty).put(" ").scalar(value, ty).put(", ").target(edge);
        }
        self.put("\n  ]")
    }

    fn landing_pad(&mut self, op: OpRef) -> &mut Self {
        self.put("landingpad ").ty(op.result_type(0)).flag(op, "cleanup", "\n          cleanup");
        op.operands().iter().fold(self, |this, &clause| {
            let is_filter = matches!(this.context[op.body.type_of(clause)], TypeKind::Array { .. });
            this.put(if is_filter { "\n          filter " } else { "\n          catch " }).operand(clause)
        })
    }

    fn debug_record(&mut self, op: OpRef) -> &mut Self {
        self.put("#dbg_").put(op.def().name.trim_start_matches("llvm.intr.dbg.")).put("(");
        let [value] = *op.operands() else {
            return self.text(op, "", key::VARIABLE, ", ").text(op, "", key::LOCATION, ")");
        };
        self.operand(value).text(op, ", ", key::VARIABLE, ", !DIExpression(");
        let words =
            op.debug_operations().flat_map(|operation| [operation].into_iter().chain(operation.items()));
        self.list(words.map(|word| word.head), Self::put);
        self.text(op, "), ", key::LOCATION, ")")
    }
}
