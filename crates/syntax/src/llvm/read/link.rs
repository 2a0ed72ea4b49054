//! What can be settled only at the end of the text, when all that it defines is known.
//!
//! While it reads, the reader notes definitions and mentions in [`Links`]. [`Reader::link`] then matches them up.

use phiground_ir::dialects::llvm;
use phiground_ir::{
    Attr, Block, Body, BodyId, DataLayout, Diagnostic, Label, Meaning, Module, Name, Op, Reference, Severity,
    Span, Triple, Type, TypeKind, nearest,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::unquoted::NameRole;
use super::{Reader, faults};
use crate::cursor::{Cursor, Parse, fail};
use crate::llvm::intrinsic_signatures::FAMILIES;
use crate::llvm::words::key;

/// Past this many, notes of one kind are only counted.
const MAX_LISTED: usize = 5;

#[derive(Default)]
pub struct Links<'a> {
    pub symbols: FxHashMap<Name, Op>,
    /// The mentions of symbols that were not defined at the time.
    pub early_mentions: Vec<SymbolMention>,
    /// How many functions have been numbered, for each name that several share.
    pub variants: FxHashMap<Name, u32>,
    /// The least number that the next numbered symbol may have.
    pub next_symbol_number: u64,
    /// The first numbered symbol that is out of order.
    pub misnumbered_symbol: Option<Span>,
    /// The callee and the callee's type, if the instruction being read is a direct call.
    pub next_call: Option<(Name, Type)>,
    pub next_is_musttail: bool,
    calls: Vec<DirectCall>,
    /// The place of the type, if the instruction being read is a call that gives the type of a pointer to its
    /// callee.
    pub next_old_call: Option<Span>,
    old_calls: Vec<OldCall>,
    /// The symbols that `llvm.threadlocal.address` is given, each with its first such call.
    pub thread_locals: FxHashMap<Name, Span>,
    /// For each `blockaddress`: a cursor at the name of its function, and its label with the label's place.
    pub block_addresses: Vec<(Cursor<'a>, Label, Span)>,
    /// The numbers that are out of order, and so will not be printed.
    pub renumbered: FxHashSet<(BodyId, Label)>,
    pub comdats: FxHashSet<Name>,
    pub comdat_mentions: Vec<(Name, Span)>,
    /// Whether each attribute group has `optnone`.
    pub groups: FxHashMap<u32, bool>,
    pub group_mentions: Vec<(u32, Span)>,
    /// The text of each numbered node.
    pub metadata: FxHashMap<u32, &'a str>,
    pub metadata_mentions: Vec<(u32, Span)>,
    /// The nodes that `!llvm.module.flags` mentions.
    pub module_flags: Vec<(u32, Span)>,
    /// The position of each `@` in text that is kept.
    pub symbols_in_kept_text: Vec<usize>,
    pub data_layout: Option<DataLayout>,
    /// The lines for the target and the file's name.
    pub settings: String,
    /// The lines of `module asm`, which must follow the settings.
    pub assembly: String,
    /// The addresses of symbols whose names start with `llvm.`.
    pub reserved_addresses: Vec<(Name, Span)>,
    /// Whether anything but a setting has been read.
    pub has_definitions: bool,
    pub has_declarations: bool,
    pub has_debug_records: bool,
    pub has_old_intrinsics: bool,
    /// The declared types of the intrinsics whose declarations the printer replaces.
    pub outdated_intrinsics: FxHashMap<Name, Type>,
    /// The kinds of the last lines of the header and of the footer, which decide where blank lines go.
    pub last_kinds: [u8; 2],
}

#[derive(Clone, Copy)]
pub struct SymbolMention {
    pub name: Name,
    pub span: Span,
    wanted: SymbolUse,
}

struct DirectCall {
    body: BodyId,
    op: Op,
    callee: Name,
    /// The type that the call gives its callee.
    ty: Type,
}

/// A call in the syntax from before LLVM 3.7.
struct OldCall {
    body: BodyId,
    op: Op,
    /// The place of the call's type.
    span: Span,
}

/// What a mention tells of its symbol, from which the symbol is declared if the text does not declare it.
#[derive(Clone, Copy)]
pub enum SymbolUse {
    Address(Type),
    Function(Type),
}

impl Links<'_> {
    #[inline]
    pub fn mention(&mut self, name: Name, span: Span, wanted: SymbolUse) {
        if !self.symbols.contains_key(&name) {
            self.early_mentions.push(SymbolMention { name, span, wanted });
        }
    }
}

impl Reader<'_> {
    pub(super) fn link(&mut self) -> Parse {
        self.check_function_attributes()?;
        self.check_references_to_symbols()?;
        self.declare_missing_symbols()?;
        self.declare_missing_comdats();
        self.check_early_type_names();
        self.check_old_calls();
        self.check_calls_of_outdated_intrinsics();
        self.check_block_addresses()?;
        self.call_mismatched_callees_by_address()?;
        self.check_thread_local_addresses()?;
        self.find_optnone();
        self.collect_module_flags();
        self.adopt_data_layout();
        self.put_settings_first();
        if self.links.has_debug_records {
            self.name_debug_variables();
        }
        Ok(())
    }

    /// Records the op that has just been created, if it is a call that must be checked at the end.
    #[inline]
    pub(super) fn note_callee(&mut self, op: Op) {
        if let Some((callee, ty)) = self.links.next_call.take() {
            self.links.calls.push(DirectCall { body: self.id, op, callee, ty });
        }
        if let Some(span) = self.links.next_old_call.take() {
            self.links.old_calls.push(OldCall { body: self.id, op, span });
        }
    }

    /// LLVM 22 takes `call i32 (ptr, ...)* @f()` to give a pointer, which goes unnoticed unless the result is used.
    fn check_old_calls(&mut self) {
        for calls in std::mem::take(&mut self.links.old_calls).chunk_by(|one, other| one.body == other.body) {
            let body = &self.module.bodies[calls[0].body];
            let used: FxHashSet<_> = body.nested_ops(Body::ROOT).flat_map(|op| body.uses(op)).collect();
            let is_misread = |result: &_| used.contains(result) && body.type_of(*result) != Type::PTR;
            if let Some(&OldCall { span, .. }) =
                calls.iter().find(|call| body.results(call.op).iter().any(is_misread))
            {
                return self.tolerate(span, faults::OLD_CALL);
            }
        }
    }

    /// LLVM brings a declaration up to date only if the calls agree with it as it is written.
    fn check_calls_of_outdated_intrinsics(&mut self) {
        // A call that has lost an old argument no longer has the type that it was written with.
        if self.links.outdated_intrinsics.is_empty() || self.links.has_old_intrinsics {
            return;
        }
        let declared = &self.links.outdated_intrinsics;
        let disagrees = |call: &&DirectCall| declared.get(&call.callee).is_some_and(|&ty| ty != call.ty);
        if let Some(call) = self.links.calls.iter().find(disagrees) {
            self.tolerate(self.module.bodies[call.body].span(call.op), faults::MISDECLARED_INTRINSIC);
        }
    }

    /// Compiler Explorer filters declarations out, so a symbol that is missing is taken to be external.
    fn declare_missing_symbols(&mut self) -> Parse {
        let mut missing = std::mem::take(&mut self.links.early_mentions);
        missing.retain(|mention| !self.links.symbols.contains_key(&mention.name));
        // One mention of each symbol is kept. A call is preferred, since it tells more than an address does.
        missing.sort_by_key(|mention| matches!(mention.wanted, SymbolUse::Address(_)));
        let mut seen = FxHashSet::default();
        missing.retain(|mention| seen.insert(mention.name));
        missing.sort_by_key(|mention| mention.span);
        // LLVM itself declares intrinsics at their first use.
        let is_intrinsic = |name: &str| {
            let family = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
            family.is_some_and(|family| FAMILIES.contains(&family))
        };
        let reported: Vec<_> = missing
            .iter()
            .filter(|mention| {
                !is_intrinsic(&self.module.context[mention.name])
                    && !self.links.variants.contains_key(&mention.name)
            })
            .collect();
        for mention in reported.iter().take(MAX_LISTED) {
            self.report_missing(mention.name, mention.span)?;
        }
        if let Some(next) = reported.get(MAX_LISTED) {
            let fault = format!("{} symbols in all are not declared", reported.len());
            self.notes.push(Diagnostic::tolerated(
                Reference::Llvm,
                next.span,
                fault,
                "we take them to be external",
            ));
        }
        for SymbolMention { name, span, wanted } in missing {
            self.declare(name, span, wanted);
        }
        Ok(())
    }

    /// Notes that a symbol is not declared. If it looks like a misspelling, and the text does have declarations,
    /// that is an error.
    fn report_missing(&mut self, name: Name, span: Span) -> Parse {
        let context = &self.module.context;
        let symbol = self.module.context.show_symbol(name);
        // Generated names differ in a digit or two, and mangled ones in a letter or two, so neither kind is
        // suggested.
        let letters = |name: &str| name.replace(|character: char| !character.is_alphabetic(), "");
        let near = nearest(&context[name], self.links.symbols.keys().map(|&other| &context[other]))
            .filter(|near| letters(near) != letters(&context[name]) && !near.starts_with(['_', '?']))
            .filter(|near| !near.contains(['(', ':']));
        let fault = format!("{symbol} is not declared");
        let tolerated = Diagnostic::tolerated(Reference::Llvm, span, &fault, "we take it to be external");
        self.notes.push(match near.map(|near| format!("did you mean @{near}?")) {
            None => tolerated,
            Some(help) if !self.links.has_declarations => {
                Diagnostic { severity: Severity::Warning, ..tolerated.help(help) }
            }
            Some(help) => return Err(Diagnostic::error(span, fault).help(help).into()),
        });
        Ok(())
    }

    fn declare(&mut self, name: Name, span: Span, wanted: SymbolUse) {
        let mut draft = Draft::new(&llvm::FUNC);
        match wanted {
            SymbolUse::Function(ty) => self.set_type(&mut draft, "function_type", ty),
            SymbolUse::Address(pointer) => {
                draft.def = &llvm::GLOBAL;
                self.set_linkage(&mut draft, "external");
                self.set_type(&mut draft, "global_type", Type::I8);
                if let TypeKind::Pointer { space: space @ 1.. } = self.module.context[pointer] {
                    self.set_int(&mut draft, "addr_space", space.into(), Type::I32);
                }
                if self.links.thread_locals.contains_key(&name) {
                    self.set(&mut draft, "thread_local_", Attr::UNIT);
                }
            }
        }
        let op = self.start_symbol(draft.def, span.from as usize);
        self.name_symbol(op, &mut draft, name, span);
    }

    fn declare_missing_comdats(&mut self) {
        for (name, span) in std::mem::take(&mut self.links.comdat_mentions) {
            if !self.links.comdats.contains(&name) {
                self.tolerate(span, faults::UNDEFINED_COMDAT);
                self.define_comdat(name, "any");
            }
        }
    }

    /// Checks that each `blockaddress` names a block, and marks that block. The printer writes the constant as it
    /// was read, so the block must keep its label.
    fn check_block_addresses(&mut self) -> Parse {
        let mut labels: FxHashMap<BodyId, FxHashMap<Label, Block>> = FxHashMap::default();
        for (cursor, label, span) in std::mem::take(&mut self.links.block_addresses) {
            self.cursor = cursor;
            let (name, _) = self.symbol_name(NameRole::Operand)?;
            let function =
                self.links.symbols.get(&name).and_then(|&op| self.module.bodies[Module::FILE].inner(op));
            let target = function.and_then(|id| {
                let body = &self.module.bodies[id];
                let after_entry = body.blocks(Body::ROOT).iter().skip(1);
                let all = || after_entry.map(|&block| (body.block_label(block), block)).collect();
                Some((id, *labels.entry(id).or_insert_with(all).get(&label)?))
            });
            if function.is_some_and(|id| self.links.renumbered.contains(&(id, label))) {
                return fail(span, "this block's number is out of order: give it a name to take its address");
            }
            let Some((id, block)) = target else {
                let function = self.module.context.show_symbol(name);
                let label = self.show_label(label);
                return fail(span, format!("{function} has no block {label} that a branch may reach"));
            };
            self.module.bodies[id].mark_named_by_address(block);
        }
        Ok(())
    }

    /// LLVM lets a call name any symbol, with any type. The llvm dialect does not, so such a call becomes an
    /// indirect call of the symbol's address.
    fn call_mismatched_callees_by_address(&mut self) -> Parse {
        let mut addresses = FxHashMap::default();
        let mut warnings = 0;
        for DirectCall { body: id, op: call, callee: name, ty } in std::mem::take(&mut self.links.calls) {
            // An intrinsic needs no declaration.
            let Some(&callee) = self.links.symbols.get(&name) else { continue };
            let callee = self.module.view(Module::FILE, callee);
            let declared = callee.type_attr("function_type");
            if declared == Some(ty) {
                continue;
            }
            let span = self.module.bodies[id].span(call);
            if callee.context[name].starts_with("llvm.") {
                let error = Diagnostic::error(
                    span,
                    format!("this calls an intrinsic as {}, which is not its type", self.show(ty)),
                );
                return Err(error.note(callee.span(), "it is declared here").into());
            }
            // C calls a function that has no prototype through a variadic type.
            if warnings < MAX_LISTED
                && !self.module.view(id, call).is_variadic()
                && let Some(declared) = declared
            {
                let symbol = callee.context.show_symbol(name);
                let declared = self.show(declared);
                let ty = self.show(ty);
                let warning = Diagnostic::warning(
                    span,
                    format!("this calls {symbol} as {ty}, but its type is {declared}"),
                );
                self.notes.push(
                    warning
                        .note(callee.span(), "it is declared here")
                        .help("LLVM accepts this, but what it does is undefined"),
                );
                warnings += 1;
            }
            let Module { context, bodies, .. } = &mut self.module;
            let body = &mut bodies[id];
            let symbol = context.symbol_attr(name);
            let address = *addresses.entry((id, name)).or_insert_with(|| {
                let address = body.create_op(&llvm::ADDRESS_OF, &[], &[Type::PTR], span);
                body.set_attribute(address, context.named_attr("global_name", symbol));
                body.prepend(body.blocks(Body::ROOT)[0], address);
                body.result(address)
            });
            body.set_operands(call, &[&[address], body.operands(call)].concat());
            body.remove_attribute(call, context.name("callee"));
        }
        Ok(())
    }

    /// Gives each function that has `optnone`, directly or through a group, the dialect's property for it.
    fn find_optnone(&mut self) {
        let Module { context, bodies, .. } = &mut self.module;
        // MLIR, like LLVM, allows `optnone` only together with `noinline`.
        let flags = ["optimize_none", "no_inline"].map(|key| context.named_attr(key, Attr::UNIT));
        let file = &mut bodies[Module::FILE];
        let has_optnone = |word: &str| {
            word == "optnone"
                || word.strip_prefix('#').and_then(|number| self.links.groups.get(&number.parse().ok()?))
                    == Some(&true)
        };
        for op in file.ops(self.top).collect::<Vec<_>>() {
            let attributes = file.view(context, op).text(key::ATTRIBUTES).unwrap_or_default();
            if file.meaning(op) == Meaning::Function && attributes.split(' ').any(has_optnone) {
                flags.into_iter().for_each(|flag| file.set_attribute(op, flag));
            }
        }
    }

    /// Moves the settings to the top of the header, which is the only place where LLVM reads them.
    fn put_settings_first(&mut self) {
        let settings = [&*self.links.settings, &self.links.assembly].concat();
        let header = &mut self.module.llvm.header;
        let gap = if settings.is_empty() || header.is_empty() { "" } else { "\n" };
        *header = [&settings, gap, header].concat();
    }

    fn adopt_data_layout(&mut self) {
        let implied = || self.module.triple().map(Triple::data_layout);
        if let Some(layout) = self.links.data_layout.take().or_else(implied) {
            self.context().set_data_layout(layout);
        }
    }
}
