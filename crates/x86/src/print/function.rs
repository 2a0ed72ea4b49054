//! A function, and the read-only data that belongs to it.

use phiground_ir::Edge;
use phiground_ir::dialects::llvm::Linkage;
use rustc_hash::FxHashMap;

use super::instruction::Scope;
use super::labels::Labels;
use super::sections::Section;
use super::{Printer, TEXT};
use crate::Definition;
use crate::machine::{Arg, Base, Function, Literal, Opcode, Size};
use crate::post_regalloc::Frame;

const FUNCTION_ALIGNMENT: u64 = 16;
/// A loop is aligned so that a short one, or an interpreter's dispatch, does not straddle two cache lines.
const LOOP_ALIGNMENT: u64 = 32;
/// A generous guess at the text that each argument takes, for reserving memory.
const BYTES_PER_ARG: usize = 8;

impl Printer<'_> {
    /// The text starts and ends in the text section, wherever the function itself goes.
    pub fn function(
        &mut self,
        definition: Definition,
        section: &Section,
        function: &Function,
        frame: &Frame,
    ) {
        let labels = Labels::new(self, function, definition.number);
        let scope = Scope { function, frame, labels: &labels, body: definition.body };
        self.assembly.listing.text.reserve(BYTES_PER_ARG * function.args.len());
        self.put("\n");
        self.enter_section(&section.directive());
        let asked =
            definition.op.alignment().max(self.unit.attributes.of_symbol(definition.symbol).alignment);
        self.align(asked.unwrap_or(1).max(FUNCTION_ALIGNMENT));
        // A function's wrapper for C exists to be called from other files, even if the function is private.
        if definition.wraps.is_some() && definition.op.linkage() == Linkage::External {
            self.directive(".globl", &[&self.unit.symbols[definition.symbol].name]);
        } else {
            self.export(definition.symbol, definition.op);
        }
        self.define(definition.symbol, definition.op, "@function");
        self.directive(".cfi_startproc", &[]);
        let personality = function.exceptions.personality;
        let mut call_sites = personality.map(|routine| self.begin_call_sites(definition.number, routine));
        let mut follows_epilogue = false;
        for &block in &function.order {
            // Directives hold in the order of the text, and the code after an epilogue still has its frame.
            if follows_epilogue {
                let (register, offset) = frame.canonical_address();
                let args = [Arg::whole(register), Arg::Immediate(offset.into())];
                self.unwind_directive(&scope, Opcode::CfiFrameAddress, &args);
            }
            let last = function.blocks[block].insts.last();
            follows_epilogue = !frame.is_empty() && last.is_some_and(|last| last.opcode.needs_epilogue());
            if let Some(starts_loop) = labels.starts_loop(block) {
                self.align(if starts_loop { LOOP_ALIGNMENT } else { 1 });
                let start = self.position();
                self.block_label(&labels, block).put(":").end_line(start, function.blocks[block].origin);
            }
            for &inst in &function.blocks[block].insts {
                match &mut call_sites {
                    Some(sites) if inst.opcode.is_call() => self.call_in_site(&scope, sites, block, inst),
                    _ => self.instruction(&scope, inst),
                }
            }
        }
        self.directive(".cfi_endproc", &[]);
        self.measure(definition.symbol);
        if let Some(sites) = call_sites {
            self.exception_table(&scope, sites, section);
        }
        let is_addressed = addressed_literals(function);
        let mut literals =
            (0..).zip(&function.literals).filter(|&(index, _)| is_addressed[index as usize]).peekable();
        if literals.peek().is_some() {
            self.enter_section(&section.for_literals().directive());
            literals.for_each(|(index, literal)| self.literal(&scope, index, literal));
        }
        self.enter_section(TEXT);
    }

    /// The text of each instruction that was made for an edge of the source IR and is not a jump.
    pub fn edge_instructions(
        mut self,
        definition: Definition,
        function: &Function,
        frame: &Frame,
    ) -> FxHashMap<Edge, Vec<String>> {
        let labels = Labels::new(&self, function, definition.number);
        let scope = Scope { function, frame, labels: &labels, body: definition.body };
        let mut instructions = FxHashMap::<Edge, Vec<String>>::default();
        for &inst in function.order.iter().flat_map(|&block| &function.blocks[block].insts) {
            if let Some(edge) = inst.origin.edge.expand()
                && !inst.opcode.is_terminator()
            {
                self.instruction(&scope, inst);
                let text = std::mem::take(&mut self.assembly.listing.text);
                instructions.entry(edge).or_default().push(text.trim().replace('\t', " "));
            }
        }
        instructions
    }

    fn literal(&mut self, scope: &Scope, index: u32, literal: &Literal) {
        self.align(match literal {
            Literal::Float { size, .. } => size.bytes().into(),
            Literal::Text(_) | Literal::Aggregate(_) | Literal::Zeros(_) => 1,
            Literal::LongDouble { .. } => 16,
            Literal::JumpTable { .. } => 4,
        });
        self.literal_label(scope.labels, index).put(":\n");
        match literal {
            &Literal::Float { bits, size } => {
                let directive = if size == Size::Long { ".long" } else { ".quad" };
                self.directive(directive, &[&format!("{bits:#x}\t# {}", Literal::show_float(bits, size))]);
            }
            Literal::LongDouble { significand, sign_and_exponent } => {
                self.directive(".quad", &[&format!("{significand:#x}")]);
                self.directive(".short", &[&format!("{sign_and_exponent:#x}")]);
            }
            Literal::Text(bytes) => self.string(".asciz", bytes),
            &Literal::Zeros(count) => _ = self.put("\t.zero\t").number(count).put("\n"),
            &Literal::Aggregate(value) => {
                let module = self.unit.module;
                let runs = module.bodies[scope.body].constant_contents(&module.context, value);
                // Only an address could fail, and selection has refused those.
                runs.iter().flatten().for_each(|run| _ = self.run(run, 1, scope.body));
            }
            Literal::JumpTable { from, entries } => {
                for &entry in entries {
                    let target = scope.function.blocks[*from].successors[entry as usize];
                    self.put("\t.long\t").block_label(scope.labels, target);
                    self.put("-").literal_label(scope.labels, index).put("\n");
                }
            }
        }
    }
}

/// For each literal, whether an instruction addresses it. Dead code and folding leave some literals unused.
fn addressed_literals(function: &Function) -> Vec<bool> {
    let mut is_addressed = vec![false; function.literals.len()];
    let blocks = if is_addressed.is_empty() { &[] } else { &function.order[..] };
    for &inst in blocks.iter().flat_map(|&block| &function.blocks[block].insts) {
        for arg in function.args(inst) {
            if let Arg::Memory(address, _) | Arg::Address(address) = *arg
                && let Base::Literal(index) = address.base
            {
                is_addressed[index as usize] = true;
            }
        }
    }
    is_addressed
}
