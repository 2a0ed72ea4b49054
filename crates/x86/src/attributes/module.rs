//! The tables of what a module says as a whole: its flags, its assembly, its attributes, and those of its ops
//! that define no symbol.
//!
//! Other named metadata is harmless. Linker options and dependent libraries are harmless too, since the GNU linker
//! does not read them.

use phiground_ir::dialects::llvm;
use phiground_ir::table::Effects;
use phiground_ir::{AttrKind, Body, BodyId, Diagnostic, Meaning, Module, ModuleFlag, OpRef, Span};

use super::{quote, quote_with_value};
use crate::symbols::is_plain_name;

/// What the module-level items ask for.
#[derive(Default)]
pub struct ModuleRequests<'a> {
    /// An error for each item that is refused.
    pub refusals: Vec<Diagnostic>,
    /// The symbols that module assembly declares with `.globl`.
    pub global_names: Vec<&'a str>,
    /// MLIR's lists of constructors and destructors, each with the body that holds it.
    pub constructor_lists: Vec<(BodyId, OpRef<'a>)>,
    is_position_independent: bool,
    is_executable: bool,
}

impl<'a> ModuleRequests<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut requests = Self::default();
        module.llvm.module_flags.iter().for_each(|flag| requests.add_flag(flag));
        module.llvm.module_assembly.iter().for_each(|(text, span)| requests.add_assembly(text, *span));
        for (id, body) in &module.bodies {
            match module.owner(id) {
                Some(owner) if owner.meaning() != Meaning::Module => continue,
                Some(owner) => requests.add_attributes(owner),
                None => {}
            }
            let ops = body.blocks(Body::ROOT).iter().flat_map(|&block| body.ops(block));
            ops.for_each(|op| requests.add_op(id, module.view(id, op)));
        }
        requests
    }

    /// Whether the flags say that the code is for a shared object, as they do after `clang -fPIC`.
    pub fn is_for_shared_object(&self) -> bool {
        self.is_position_independent && !self.is_executable
    }

    #[rustfmt::skip]
    fn add_flag(&mut self, ModuleFlag { name, value, span }: &ModuleFlag) {
        match (name.as_str(), value.as_str()) {
            // Honoured.
            ("PIC Level", level) => self.is_position_independent = level != "0",
            ("PIE Level", level) => self.is_executable = level != "0",
            // Harmless: what our code does anyway.
            ("Code Model", "1") | ("override-stack-alignment", "0" | "16") | ("stack-protector-guard", "tls")
            | ("stack-protector-guard-reg", "fs") | ("stack-protector-guard-offset", "40") => {}
            // Harmless: permission to take a shortcut, and defaults for the functions that a compiler adds by itself.
            ("direct-access-external-data" | "frame-pointer" | "Large Data Threshold" | "MaxTLSAlign" | "RtLibUseGOT"
            | "SemanticInterposition" | "SkipRaxSetup" | "uwtable" | "SmallDataLimit" | "probe-stack"
            | "stack-probe-size", _) => {}
            // Harmless: debug information, profiles, and notes for link-time optimisation.
            ("CodeView" | "CodeViewGHash" | "Debug Info Version" | "debug-info-assignment-tracking" | "Dwarf Version"
            | "DWARF64" | "CG Profile" | "ProfileSummary" | "CSProfileSummary" | "EnableValueProfiling"
            | "EnableSplitLTOUnit" | "ThinLTO"
            | "UnifiedLTO" | "LTOPostLink" | "Virtual Function Elim" | "StrictVTablePointers"
            | "StrictVTablePointersRequirement" | "nosanitize_address" | "nosanitize_hwaddress"
            | "nosanitize_memory" | "nosanitize_thread", _) => {}
            // Harmless: records of choices that the front end has already made in the IR.
            ("wchar_size" | "min_enum_size" | "openmp" | "SDK Version" | "darwin.target_variant.triple"
            | "darwin.target_variant.SDK Version", _) => {}
            _ if name.starts_with("julia.") => {}
            // Harmless: features of other processors and systems, which a program cannot observe on ours.
            ("branch-protection-pauth-lr" | "branch-target-enforcement" | "guarded-control-stack" | "riscv-isa"
            | "sign-return-address" | "sign-return-address-all" | "sign-return-address-with-bkey" | "target-abi"
            | "ptrauth-elf-got" | "ptrauth-sign-personality" | "float-abi" | "cfguard" | "ehcontguard"
            | "winx64-eh-unwindv2" | "import-call-optimization", _) => {}
            // The next flags are harmless only while they are switched off.
            ("cf-protection-branch" | "cf-protection-return" | "function_return_thunk_extern"
            | "indirect_branch_cs_prefix" | "kcfi", "0") | ("stack-protector-guard", "") => {}
            _ => self.refuse(*span, &format!("the module flag {}", quote_with_value(name, value))),
        }
    }

    /// `<iostream>` has a `.globl` line, which makes the program need the library that sets its streams up.
    /// No other assembly is copied, since it could change the meaning of the whole listing.
    fn add_assembly(&mut self, text: &'a str, span: Span) {
        for line in text.lines() {
            match Vec::from_iter(line.split_whitespace())[..] {
                [] => {}
                [".globl" | ".global", name] if is_plain_name(name) => self.global_names.push(name),
                _ => return self.refuse(span, "module-level assembly"),
            }
        }
    }

    fn add_attributes(&mut self, module: OpRef<'a>) {
        let context = module.context;
        for entry in module.body.attributes(module.op) {
            match context[entry.name].strip_prefix("llvm.") {
                // The attributes of other dialects never reach LLVM.
                None => {}
                Some("data_layout" | "target_triple" | "ident" | "commandline" | "dependent_libraries") => {}
                Some("module_asm") => {
                    let lines = context[entry.value].as_array().unwrap_or(std::slice::from_ref(&entry.value));
                    for &line in lines {
                        match context[line] {
                            AttrKind::String(text) => self.add_assembly(&context[text], module.span()),
                            _ => self.refuse(module.span(), "module-level assembly"),
                        }
                    }
                }
                Some(_) => {
                    self.refuse(module.span(), &format!("the attribute {}", quote(&context[entry.name])));
                }
            }
        }
    }

    fn add_op(&mut self, body: BodyId, op: OpRef<'a>) {
        let is_one_of = |rows: &[&_]| rows.contains(&op.def());
        if let Some(flags) = op.module_flags() {
            flags.for_each(|flag| self.add_flag(&flag));
        } else if is_one_of(&[&llvm::GLOBAL_CTORS, &llvm::GLOBAL_DTORS]) {
            self.constructor_lists.push((body, op));
        } else {
            let is_understood = crate::symbols::has_address(op)
                || op.meaning() == Meaning::Module
                || is_one_of(&[&llvm::COMDAT_SELECTOR, &llvm::LINKER_OPTIONS]);
            // No function can see a value of its module, so an op that only computes one is dead.
            let is_dead = op.effects() == Effects::None && op.body.regions(op.op).is_empty();
            if !is_understood && !is_dead {
                self.refuse(op.span(), &format!("{} outside a function", quote(op.shown_name())));
            }
        }
    }

    /// Refuses a run of similar items, such as the lines of a block of assembly, only once.
    fn refuse(&mut self, span: Span, what: &str) {
        let error = refusal_in_module(span, what);
        if self.refusals.last().is_none_or(|last| last.message != error.message) {
            self.refusals.push(error);
        }
    }
}

/// The error for an item of a module that is no symbol.
pub fn refusal_in_module(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(
        span,
        format!("cannot compile all of this module: the x86-64 back end does not support {what}"),
    )
}
