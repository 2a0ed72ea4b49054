//! The printer of LLVM IR. The module must be valid and have been read from LLVM IR, and passes may have run on it.

mod blocks;
mod calls;
mod constants;
mod instructions;
mod names;
mod symbols;

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use phiground_ir::{
    Body, BodyId, Context, Listing, Meaning, Module, Name, OpRef, Type, write_llvm_symbol, write_quoted,
};

use crate::output::{Output, Print};
use crate::shares::{Share, Visit, print_in_shares};

pub fn print(module: &Module, source_map: bool) -> Listing {
    print_in_shares(module, source_map, |shares| print_and_join(module, source_map, shares))
}

fn print_and_join(module: &Module, source_map: bool, shares: &[Share]) -> Listing {
    let print_share = |(): &mut (), &share: &Share| Printer::new(module, source_map).definitions(share);
    let printers = module.map_in_parallel(shares, print_share);
    let joined = printers.into_iter().reduce(|mut first, mut next| {
        first.put(&next.out.text).intrinsics.append(&mut next.intrinsics);
        first
    });
    let Some(mut printer) = joined else { return Listing::default() };
    printer.missing_declarations();
    if !module.llvm.footer.is_empty() {
        printer.put(if printer.out.text.is_empty() { "" } else { "\n" }).put(&module.llvm.footer);
    }
    printer.out.finish()
}

struct Printer<'a> {
    module: &'a Module,
    context: &'a Context,
    /// The body that is being printed.
    id: BodyId,
    body: &'a Body,
    out: Output,
    names: names::Names<'a>,
    detours: blocks::Detours,
    /// The text of each type that has been printed, since the same few recur.
    type_texts: SecondaryMap<Type, String>,
    /// The result and parameter types of each intrinsic that has been called.
    intrinsics: BTreeMap<String, (Type, Vec<Type>)>,
}

impl Print for Printer<'_> {
    #[inline]
    fn out(&mut self) -> &mut Output {
        &mut self.out
    }
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, source_map: bool) -> Self {
        Self {
            module,
            context: &module.context,
            id: Module::FILE,
            body: &module.bodies[Module::FILE],
            out: Output::for_module(module, source_map),
            names: names::Names::new(&module.context),
            detours: blocks::Detours::default(),
            type_texts: SecondaryMap::new(),
            intrinsics: BTreeMap::new(),
        }
    }

    /// Prints the functions and globals of one share. Blank lines stand between them, except between two globals.
    fn definitions(mut self, share: Share) -> Self {
        let module = self.module;
        self.put(&module.llvm.header);
        let mut is_first = module.llvm.header.is_empty();
        let mut follows_global = false;
        for op in module.bodies[Module::FILE].nested_ops(Body::ROOT).map(|op| module.view(Module::FILE, op)) {
            let is_global = op.meaning() != Meaning::Function;
            match share.visit(op, &mut self.out) {
                Visit::Skip => {}
                Visit::Print => {
                    self.put(if is_first || is_global && follows_global { "" } else { "\n" }).definition(op)
                }
                Visit::Stop => break,
            }
            is_first = false;
            follows_global = is_global;
        }
        self
    }

    #[inline]
    fn ty(&mut self, ty: Type) -> &mut Self {
        let text = &mut self.type_texts[ty];
        if text.is_empty() {
            self.context.write_llvm_type(text, ty);
        }
        self.out.put(text);
        self
    }

    fn symbol(&mut self, name: Name) -> &mut Self {
        write_llvm_symbol(&mut self.out.text, '@', &self.context[name]);
        self
    }

    /// Writes the text of an attribute between `before` and `after`, if the op has it.
    #[inline(always)]
    fn text(&mut self, op: OpRef, before: &str, key: &str, after: &str) -> &mut Self {
        match op.text(key) {
            Some(text) => self.put(before).put(text).put(after),
            None => self,
        }
    }

    /// Writes `before` and a string attribute in quotes, if the op has it.
    fn quoted(&mut self, op: OpRef, before: &str, key: &str) -> &mut Self {
        if let Some(bytes) = op.attr(key).and_then(|attr| self.context.bytes(attr)) {
            write_quoted(&mut self.put(before).out.text, bytes);
        }
        self
    }

    /// Writes a number attribute between `before` and `after`, unless it is absent or zero.
    #[inline(always)]
    fn nonzero(&mut self, op: OpRef, before: &str, key: &str, after: &str) -> &mut Self {
        match op.int(key) {
            Some(number @ 1..) => self.put(before).number(number as u64).put(after),
            _ => self,
        }
    }

    #[inline(always)]
    fn flag(&mut self, op: OpRef, key: &str, text: &str) -> &mut Self {
        self.put(if op.flag(key) { text } else { "" })
    }
}
