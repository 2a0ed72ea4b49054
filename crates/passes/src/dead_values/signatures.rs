//! Which functions may lose arguments and results: those whose every call we see, and can rewrite.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{Mentions, Symbols};
use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{AttrKind, Body, BodyId, Meaning, Module, Name, OpRef, Span};
use rustc_hash::FxHashMap;

use super::contracts::Contracts;

/// Which functions are *pinned*, and so must keep their signatures. A function is named by the id of its body.
pub(super) struct Signatures {
    symbols: Symbols,
    pins: SecondaryMap<BodyId, Option<Pin>>,
}

/// Why a function keeps its signature.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub reason: &'static str,
    /// The op that is the cause, or else an empty span.
    pub place: Span,
}

impl Signatures {
    pub fn new(module: &Module) -> Self {
        let mut signatures = Self { symbols: Symbols::new(module), pins: SecondaryMap::new() };
        let mentions = Mentions::new(module);
        let contracts = Contracts::new(module);
        let strays = stray_functions(module);
        for (function, id) in module.functions() {
            let name = function.symbol_name();
            let mention = name.and_then(|name| mentions.place(name));
            let stray = name.and_then(|name| strays.get(&name).copied());
            signatures.pins[id] = (own_reason(function, &module.bodies[id], &contracts).map(Pin::plain))
                .or(mention.map(|place| Pin { reason: "it is named other than in a call", place }))
                .or(stray.map(|place| Pin { reason: "which calls mean it is not known", place }));
        }
        for (id, body) in &module.bodies {
            for op in body.nested_ops(Body::ROOT) {
                signatures.inspect(module, id, module.view(id, op), &contracts);
            }
        }
        signatures
    }

    pub fn pin(&self, function: BodyId) -> Option<Pin> {
        self.pins[function]
    }

    /// Whether the body is that of a function whose signature may change.
    pub fn may_change(&self, module: &Module, id: BodyId) -> bool {
        self.pins[id].is_none() && module.owner(id).is_some_and(|owner| owner.meaning() == Meaning::Function)
    }

    /// The function that an op of the body `id` calls directly.
    pub fn callee(&self, module: &Module, id: BodyId, op: OpRef) -> Option<BodyId> {
        if !matches!(op.meaning(), Meaning::Call | Meaning::Invoke | Meaning::Other(_)) {
            return None;
        }
        let (table, function) = self.symbols.resolve(id, op.callee()?)?;
        let table = &module.bodies[table];
        if table.meaning(function) == Meaning::Function { table.inner(function) } else { None }
    }

    /// Like [`Self::callee`], but only for a function whose signature may change.
    pub fn changeable_callee(&self, module: &Module, id: BodyId, op: OpRef) -> Option<BodyId> {
        self.callee(module, id, op).filter(|&callee| self.pins[callee].is_none())
    }

    /// Pins the functions whose signatures the op relies on.
    fn inspect(&mut self, module: &Module, id: BodyId, op: OpRef, contracts: &Contracts) {
        let callee = self.callee(module, id, op);
        let mut pin = |function: BodyId, reason| {
            self.pins[function].get_or_insert(Pin { reason, place: op.span() });
        };
        if op.meaning() == Meaning::Call && op.is_guaranteed_tail_call() {
            [Some(id), callee]
                .into_iter()
                .flatten()
                .for_each(|function| pin(function, "a musttail call ties it to another"));
        }
        if let Some(callee) = callee {
            if module.owner(callee).is_some_and(|function| !has_types_of(op, function)) {
                pin(callee, "a call gives it other types");
            } else if contracts.bind(op, op.call_arguments().len()) {
                pin(callee, "an attribute of a call relies on it");
            } else if op
                .kind("op_bundle_tags")
                .and_then(AttrKind::as_array)
                .is_some_and(|tags| !tags.is_empty())
            {
                pin(callee, "an operand bundle of a call may rely on it");
            }
        }
        let called = op.callee().map(|name| &op.context[name]).or_else(|| op.text("intrin"));
        // A guard that fails is a call of `deoptimize`, and a return of its result.
        let deoptimizers = ["llvm.experimental.deoptimize", "llvm.experimental.guard"];
        if called.is_some_and(|name| deoptimizers.iter().any(|prefix| name.starts_with(prefix))) {
            pin(id, "it must return what its deoptimized code gives");
        }
        if is_odd_exit(module, id, op) {
            pin(id, "what it returns is not known");
        }
    }
}

impl Pin {
    fn plain(reason: &'static str) -> Self {
        Self { reason, place: Span::default() }
    }
}

/// Why the function's own definition pins it, whatever its callers do.
fn own_reason(function: OpRef, body: &Body, contracts: &Contracts) -> Option<&'static str> {
    let Some(entry) = body.entry(Body::ROOT) else { return Some("it is defined elsewhere") };
    // With any other linkage, the linker may pick another definition.
    let is_final = matches!(function.linkage(), Linkage::External | Linkage::Internal | Linkage::Private);
    if !function.is_private() || !is_final {
        Some("it is public")
    } else if function.is_variadic() {
        Some("it is variadic")
    } else if !matches!(function.calling_convention(), None | Some("fastcc" | "coldcc")) {
        Some("its calling convention gives each position a meaning")
    } else if contracts.bind(function, body.arguments(entry).len()) {
        Some("an attribute relies on it")
    } else {
        None
    }
}

/// Whether a call has the types of its callee. LLVM IR may call a function as if it had another type.
fn has_types_of(call: OpRef, function: OpRef) -> bool {
    let arguments = call.call_arguments();
    let (inputs, results) = function.signature().unwrap_or_default();
    call.body.types_of(arguments).eq(inputs.iter().copied())
        && call.body.types_of(call.results()).eq(results.iter().copied())
        && !call.is_variadic()
}

/// Whether the op may leave its function in a way that we cannot rewrite.
fn is_odd_exit(module: &Module, id: BodyId, op: OpRef) -> bool {
    let is_nested = || op.body.parent(op.op).is_some();
    match op.meaning() {
        Meaning::Unknown => op.body.next(op.op).is_none() && !is_nested(),
        Meaning::Return => {
            let results = module.owner(id).and_then(OpRef::signature).unwrap_or_default().1;
            is_nested() || results.len() != op.operands().len()
        }
        _ => false,
    }
}

/// The functions that are not directly in a module. The op around such a function may be a symbol table of its own.
fn stray_functions(module: &Module) -> FxHashMap<Name, Span> {
    let is_stray = |&(function, id): &(OpRef, BodyId)| {
        let holder = module.bodies[id].owner.and_then(|(outer, _)| module.owner(outer));
        function.body.parent(function.op).is_some()
            || holder.is_some_and(|holder| holder.meaning() != Meaning::Module)
    };
    let strays = module.functions().filter(is_stray);
    strays.filter_map(|(function, _)| Some((function.symbol_name()?, function.span()))).collect()
}
