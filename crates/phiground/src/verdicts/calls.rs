//! Verdicts on slots whose address is passed to a function.
//!
//! The usual remedy is to pass the value instead. That advice is true only if the user can change both functions, the
//! source really has a pointer or a reference there, and each callee does no more than load and store through it.

use phiground_ir::analysis::{Symbols, Use, Uses};
use phiground_ir::{Body, BodyId, Label, Meaning, Module, OpRef, Value};
use phiground_passes::Verdict;
use rustc_hash::FxHashMap;

use super::FinalVerdict;
use crate::demangle::Mangling;
use crate::pipeline::Run;

/// Compilers pass a larger value by its address even where the source passes the value.
const LARGEST_IN_REGISTERS: u64 = 16;
const LARGEST_IN_REGISTERS_IN_RUST: u64 = 8;

/// What a function does with a pointer that it is given. A later variant says more than an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PointerUse {
    Nothing,
    Reads,
    Writes,
    /// The function keeps the pointer, passes it on, or computes an index into its memory.
    Escapes,
}

/// Rewords the verdicts that blame a call, and gives a hint where one can work. Also returns whether some slot is kept
/// by a use that nothing needs: an unused result, or an unused parameter of a private function.
pub fn explain(run: &Run, verdicts: &mut [FinalVerdict]) -> bool {
    let mut calls =
        Calls { run, symbols: None, uses: FxHashMap::default(), parameters: FxHashMap::default() };
    let mut has_idle_use = false;
    for FinalVerdict { verdict, .. } in verdicts {
        let Some(blocker) = verdict.blocker else { continue };
        let op = run.module.view(verdict.body, blocker.op);
        // A later pass may have removed the use.
        if op.body.block_of(op.op).is_none() {
            continue;
        }
        if !matches!(op.meaning(), Meaning::Call | Meaning::Invoke) {
            has_idle_use |= matches!(op.results(), &[result] if calls.uses(verdict.body)[result].is_empty());
            continue;
        }
        if let Some(reason) = calls.reason(op, verdict) {
            verdict.reason = reason;
        }
        if blocker.is_only_kind {
            match calls.use_by_all_callees(verdict) {
                PointerUse::Nothing => {
                    has_idle_use = true;
                    verdict.hint = Some("remove that parameter, which is never used".into());
                }
                PointerUse::Reads => verdict.hint = Some("pass the value, since it is only read".into()),
                PointerUse::Writes => verdict.hint = Some("pass the value, and return the new one".into()),
                PointerUse::Escapes => {}
            }
        }
    }
    has_idle_use
}

/// The tables that the questions need, each made when it is first asked for.
struct Calls<'a> {
    run: &'a Run,
    symbols: Option<Symbols>,
    uses: FxHashMap<BodyId, Uses>,
    parameters: FxHashMap<(BodyId, usize), PointerUse>,
}

impl<'a> Calls<'a> {
    /// Names the callee as the source does, and says what the argument is for if the compiler added it.
    fn reason(&self, call: OpRef<'a>, verdict: &Verdict) -> Option<String> {
        let symbol = call.callee()?;
        let callee = match self.run.outline.symbols.get(&call.context[symbol]) {
            Some(name) => name.short_name.clone(),
            None => call.context.show_symbol(symbol),
        };
        let position = call.call_arguments().iter().position(|&argument| argument == verdict.slot);
        let purpose = match position.map(|position| call.parameter(position)) {
            Some(parameter) if parameter.struct_return().is_some() => ", which returns its result there",
            Some(parameter) if parameter.by_value().is_some() => ", which takes a copy of it in memory",
            _ => "",
        };
        Some(format!("its address is passed to {callee}{purpose}"))
    }

    /// The most that any callee does with the slot, or `Escapes` if one of them could not take its value instead.
    fn use_by_all_callees(&mut self, verdict: &Verdict) -> PointerUse {
        let module = &self.run.module;
        let allocation =
            module.view(verdict.body, verdict.alloca).allocation().filter(|held| held.count == Some(1));
        let layout = allocation.and_then(|held| module.context.layout(held.element));
        let size = match layout {
            Some(layout) if self.is_own(verdict.body) => layout.size,
            _ => return PointerUse::Escapes,
        };
        let mut most = PointerUse::Nothing;
        let mut last_call = None;
        let uses = self.uses(verdict.body)[verdict.slot].to_vec();
        for Use { user, position, .. } in uses {
            let op = module.view(verdict.body, user);
            most = most.max(match op.meaning() {
                // Two parameters that point at one slot see each other's stores, which two values would not.
                Meaning::Call | Meaning::Invoke if last_call.replace(user) == Some(user) => {
                    PointerUse::Escapes
                }
                Meaning::Call | Meaning::Invoke => {
                    self.use_by_callee(verdict.body, op, position as usize, size)
                }
                _ if is_derived_address(op)
                    && self.use_of(verdict.body, op.results()[0]) == PointerUse::Escapes =>
                {
                    PointerUse::Escapes
                }
                _ => PointerUse::Nothing,
            });
            if most == PointerUse::Escapes {
                break;
            }
        }
        most
    }

    fn use_by_callee(&mut self, caller: BodyId, call: OpRef<'a>, position: usize, size: u64) -> PointerUse {
        let module = &self.run.module;
        let symbols = self.symbols.get_or_insert_with(|| Symbols::new(module));
        let definition = call.callee().and_then(|name| symbols.resolve(caller, name));
        let body = definition.and_then(|(table, callee)| module.bodies[table].inner(callee));
        let Some(body) = body.filter(|&body| self.is_own(body) && self.has_free_signature(body)) else {
            return PointerUse::Escapes;
        };
        let Some(parameter) = source_parameter(module, body, position, size) else {
            return PointerUse::Escapes;
        };
        if let Some(&known) = self.parameters.get(&(body, position)) {
            return known;
        }
        let found = self.use_of(body, parameter);
        self.parameters.insert((body, position), found);
        found
    }

    /// Follows a pointer through the addresses that are derived from it.
    fn use_of(&mut self, body: BodyId, pointer: Value) -> PointerUse {
        use Meaning::{Debug, Load, Marker, Store};
        let module = &self.run.module;
        let uses = self.uses(body);
        let mut most = PointerUse::Nothing;
        let mut pending = vec![pointer];
        while let Some(pointer) = pending.pop() {
            for used in &uses[pointer] {
                let op = module.view(body, used.user);
                most = most.max(match (op.meaning(), used.position) {
                    (Load | Store, _) if op.is_volatile() => PointerUse::Escapes,
                    (Load, 0) => PointerUse::Reads,
                    (Store, 1) => PointerUse::Writes,
                    (Debug(_) | Marker(_), _) => PointerUse::Nothing,
                    (_, 0) if is_derived_address(op) && is_field_address(op) => {
                        pending.push(op.results()[0]);
                        PointerUse::Nothing
                    }
                    _ => PointerUse::Escapes,
                });
            }
        }
        most
    }

    fn uses(&mut self, body: BodyId) -> &Uses {
        self.uses.entry(body).or_insert_with(|| Uses::new(&self.run.module.bodies[body]))
    }

    /// Whether the user may change a function's parameters. A trait fixes those of its methods, a Rust closure takes
    /// its captures by a pointer that the source does not show, and a copy constructor must take a reference.
    fn has_free_signature(&self, body: BodyId) -> bool {
        let Some(function) = self.run.outline.functions.get(&body) else { return false };
        let name = &function.short_name;
        let mut segments = name.rsplit("::");
        let last = segments.next().unwrap_or_default();
        let is_constructor = segments.next() == Some(last);
        !is_constructor && !last.starts_with('{') && !name.contains(" as ") && !name.contains(" for ")
    }

    fn is_own(&self, body: BodyId) -> bool {
        self.run.outline.functions.get(&body).is_some_and(|function| !function.is_library)
    }
}

pub fn is_derived_address(op: OpRef) -> bool {
    matches!(
        op.meaning(),
        Meaning::ElementAddress | Meaning::MemRefCast | Meaning::Identity | Meaning::Cast(_)
    )
}

pub fn is_field_address(op: OpRef) -> bool {
    op.meaning() == Meaning::ElementAddress
        && op.address_offset().is_some_and(|offset| offset.scaled.is_empty())
}

/// The parameter of a function at `position`, if the source declares it as a pointer or a reference that could be a
/// value of `size` bytes instead. Variadic arguments, `this`, and the pointers that an ABI adds are no such parameters.
fn source_parameter(module: &Module, function: BodyId, position: usize, size: u64) -> Option<Value> {
    let body = &module.bodies[function];
    let header = module.owner(function)?;
    let parameter = *body.arguments(body.entry(Body::ROOT)?).get(position)?;
    let passing = header.parameter(position);
    let symbol = header.text("sym_name")?;
    let mangling = Mangling::of(symbol);
    let largest = match mangling {
        Some(Mangling::RustLegacy | Mangling::RustV0) => LARGEST_IN_REGISTERS_IN_RUST,
        _ => LARGEST_IN_REGISTERS,
    };
    let is_first = position == usize::from(header.parameter(0).struct_return().is_some());
    let is_receiver = match body.label(parameter) {
        Label::Text(name) => mangling.is_some() && matches!(&module.context[name], "this" | "self"),
        // A symbol does not tell a class from a namespace, so any nested name may be that of a method.
        _ => is_first && ["_ZN", "_ZZ", "_R"].iter().any(|prefix| symbol.starts_with(prefix)),
    };
    let is_from_abi = passing.struct_return().is_some() || passing.by_value().is_some() || size > largest;
    (!is_receiver && !is_from_abi).then_some(parameter)
}
