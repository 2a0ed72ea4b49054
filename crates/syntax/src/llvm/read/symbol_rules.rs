//! What LLVM asks of a function, a global or an alias as a whole: its linkage, its visibility and its types.

use phiground_ir::dialects::llvm::{self, LINKAGE, Linkage};
use phiground_ir::{AttrKind, Body, Meaning, Module, Name, Op, OpRef, Span, StructType, TypeKind};
use rustc_hash::FxHashMap;

use super::Reader;
use super::attribute_rules::Attributed;
use crate::cursor::{Parse, fail};
use crate::llvm::words::key;

/// The globals that LLVM itself reads, as lists.
const RESERVED_LISTS: &[&str] =
    &["llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"];

impl Reader<'_> {
    /// Checks a symbol that has just been read. `span` is the place of its name.
    pub(super) fn check_symbol(&self, op: Op, is_defined: bool, span: Span) -> Parse {
        let symbol = self.module.view(Module::FILE, op);
        let linkage = symbol.linkage();
        let rule = broken_common_rule(symbol, is_defined).or_else(|| match symbol.meaning() {
            Meaning::Function => broken_function_rule(symbol, is_defined),
            Meaning::Global => self.broken_variable_rule(symbol, is_defined),
            _ => matches!(linkage, Linkage::Common | Linkage::Appending | Linkage::ExternWeak)
                .then_some("is an alias or an ifunc, which cannot have that linkage"),
        });
        let Some(rule) = rule else { return Ok(()) };
        let linkage = match linkage {
            Linkage::External => String::new(),
            _ => format!(", with {} linkage,", LINKAGE.words()[linkage as usize]),
        };
        fail(span, format!("{}{linkage} {rule}", &self.text[span.range()]))
    }

    fn broken_variable_rule(&self, global: OpRef, is_defined: bool) -> Option<&'static str> {
        let context = global.context;
        let ty = global.global_type()?;
        let is_reserved = global.symbol_name().is_some_and(|name| RESERVED_LISTS.contains(&&context[name]));
        Some(match (global.linkage(), &context[ty]) {
            (_, TypeKind::Vector { scalable: 1.., .. }) => "cannot hold a scalable vector",
            _ if self.unstorable_type_name(ty).is_some() => "has a type that memory cannot hold",
            (Linkage::Common, _) if global.is_read_only() => "cannot be constant",
            (Linkage::Common, _) if global.attr(key::COMDAT).is_some() => "cannot be in a comdat",
            (Linkage::Common, _) if !self.starts_as_zero(global) => "must start as zero",
            (Linkage::Appending, TypeKind::Array { .. }) => return None,
            (Linkage::Appending, _) => "must be an array",
            _ if is_reserved && is_defined => "is a list that LLVM reads, which must be appending",
            _ => return None,
        })
    }

    /// Whether a global's initial value is all zeros. The value is either an attribute, or is built by the ops of a
    /// body.
    fn starts_as_zero(&self, global: OpRef) -> bool {
        let holds_only_zeros = |op: OpRef| match op.kind("value") {
            Some(AttrKind::Int { value, .. }) => *value == 0,
            Some(AttrKind::Float { bits, .. }) => *bits == 0,
            other => {
                let bytes = op.attr("value").and_then(|value| op.context.bytes(value)).unwrap_or_default();
                let numbers = other.and_then(AttrKind::as_numbers).unwrap_or_default();
                bytes.iter().all(|&byte| byte == 0) && numbers.iter().all(|&number| number == 0)
            }
        };
        let is_built_of_zeros = |id| {
            let mut ops = self.module.bodies[id].nested_ops(Body::ROOT).map(|op| self.module.view(id, op));
            ops.all(|op| holds_only_zeros(op) && op.def() != &llvm::ADDRESS_OF)
        };
        holds_only_zeros(global) && global.body.inner(global.op).is_none_or(is_built_of_zeros)
    }

    pub(super) fn check_signature_types(
        &self,
        result: Attributed,
        parameters: &[Attributed],
        is_intrinsic: bool,
    ) -> Parse {
        for Attributed { ty, span, .. } in parameters.iter().copied().chain([result]) {
            let is_opaque =
                matches!(self.module.context[ty], TypeKind::Struct(StructType { fields: None, .. }));
            if is_opaque && span != result.span {
                return fail(
                    span,
                    format!("a parameter cannot have the type {}, which has no fields", self.show(ty)),
                );
            }
            if !is_intrinsic && let Some(word) = self.unstorable_type_name(ty) {
                return fail(span, format!("only an intrinsic can take or give a value of type {word}"));
            }
        }
        Ok(())
    }

    /// Checks the rules that need every symbol of the text: intrinsics have no address, and aliases end in a
    /// definition.
    pub(super) fn check_references_to_symbols(&self) -> Parse {
        let symbol = |name: Name| self.links.symbols.get(&name).map(|&op| self.module.view(Module::FILE, op));
        for &(name, span) in &self.links.reserved_addresses {
            // Objective-C passes its intrinsics in operand bundles.
            let is_function = symbol(name).is_none_or(|op| op.meaning() == Meaning::Function);
            if is_function && !self.module.context[name].starts_with("llvm.objc.") {
                return fail(span, "an intrinsic can only be called, and has no address");
            }
        }
        let file = &self.module.bodies[Module::FILE];
        let aliases = file.ops(self.top).filter(|&op| file.def(op) == &llvm::ALIAS);
        // For each alias that has been met, the alias from which the chain to it started.
        let mut chains = FxHashMap::default();
        for first in aliases {
            let mut alias = self.module.view(Module::FILE, first);
            while !chains.contains_key(&alias.op) {
                chains.insert(alias.op, first);
                let Some(target) = self.aliased_symbol(alias)?.and_then(symbol) else { break };
                if target.def() != &llvm::ALIAS {
                    break;
                }
                if chains.get(&target.op) == Some(&first) {
                    return fail(alias.span(), "this alias leads back to itself");
                }
                if matches!(target.linkage(), Linkage::Weak | Linkage::LinkOnce) {
                    return fail(
                        alias.span(),
                        "an alias cannot stand for another that the linker may replace",
                    );
                }
                alias = target;
            }
        }
        Ok(())
    }

    /// The symbol that an alias stands for, if its target is one. Fails unless this text defines that symbol.
    fn aliased_symbol(&self, alias: OpRef) -> Parse<Option<Name>> {
        let Some(id) = alias.body.inner(alias.op) else { return Ok(None) };
        let mut ops = self.module.bodies[id].nested_ops(Body::ROOT).map(|op| self.module.view(id, op));
        let Some(name) = ops.find_map(|op| op.addressed_symbol()) else {
            // LLVM takes any constant expression, such as the `inttoptr` of a fixed address.
            let body = &self.module.bodies[id];
            if body
                .nested_ops(Body::ROOT)
                .any(|op| matches!(body.meaning(op), Meaning::Cast(_) | Meaning::ElementAddress))
            {
                return Ok(None);
            }
            return fail(alias.span(), "an alias must stand for an address in a function or a global");
        };
        let target = self.links.symbols.get(&name).map(|&op| self.module.view(Module::FILE, op));
        let target = target.filter(|target| {
            target.linkage() != Linkage::AvailableExternally || alias.linkage() == target.linkage()
        });
        let is_defined = target.is_some_and(|target| {
            let body = target.body.inner(target.op).map(|id| &self.module.bodies[id]);
            target.attr("value").is_some() || body.is_none_or(|body| body.entry(Body::ROOT).is_some())
        });
        if is_defined {
            Ok(Some(name))
        } else {
            let target = alias.context.show_symbol(name);
            fail(alias.span(), format!("an alias must stand for a definition, and {target} has none here"))
        }
    }
}

/// The first rule for all kinds of symbol that this one breaks, worded to follow the symbol's name.
fn broken_common_rule(symbol: OpRef, is_defined: bool) -> Option<&'static str> {
    const HIDDEN: i128 = 1;
    let visibility = symbol.int("visibility_").unwrap_or(0);
    let storage = symbol.text(key::STORAGE);
    let is_local = matches!(symbol.linkage(), Linkage::Private | Linkage::Internal);
    let is_elsewhere = !is_defined || symbol.linkage() == Linkage::AvailableExternally;
    Some(match storage {
        _ if is_local && visibility != 0 => "cannot be hidden or protected",
        Some(_) if is_local => "cannot be dllimport or dllexport",
        Some("dllimport") if !is_elsewhere => "is defined here, so it cannot be dllimport",
        Some("dllimport") if symbol.flag("dso_local") || visibility != 0 => {
            "cannot be both dllimport and local to its library"
        }
        Some("dllexport") if visibility == HIDDEN => "cannot be both hidden and dllexport",
        _ if is_elsewhere && symbol.attr(key::COMDAT).is_some() => {
            "is defined elsewhere, so it cannot be in a comdat"
        }
        _ => return None,
    })
}

fn broken_function_rule(function: OpRef, has_body: bool) -> Option<&'static str> {
    let is_intrinsic = function.symbol_name().is_some_and(|name| function.context[name].starts_with("llvm."));
    let has_fixed_arguments = matches!(function.calling_convention(), Some("fastcc" | "coldcc"));
    Some(match function.linkage() {
        Linkage::Appending | Linkage::ExternWeak if has_body => "cannot have a body",
        _ if has_body && is_intrinsic => "has the name of an intrinsic, so it cannot have a body",
        _ if !has_body && function.attr("personality").is_some() => {
            "has no body, so it cannot have a personality"
        }
        _ if has_fixed_arguments && function.is_variadic() => "has a calling convention that allows no `...`",
        _ => return None,
    })
}
