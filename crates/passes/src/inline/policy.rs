//! Which calls are inlined. A site must be legal, its callee must be small enough for what the site stands to gain,
//! and the copy must fit in the budgets.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{AliasAnalysis, CallGraph, MemoryObject, Symbols};
use phiground_ir::dialects::llvm;
use phiground_ir::limits::{IrSize, MAX_OPS};
use phiground_ir::{
    Body, BodyId, Diagnostic, MAX_NESTING, Meaning, Module, Name, Op, OpRef, Type, Value, plural,
};

use super::summary::{Obstacle, Summary, ancestors, by_value};
use super::{Site, is_defined_function};
use crate::Log;
use crate::remark::remark;

/// The most ops of a callee that is inlined for no other reason than its size.
const SMALL: usize = 60;
/// The most ops of a callee that receives the address of one of the caller's slots.
const WITH_SLOT: usize = 250;
/// The most ops of a private callee that has no other call.
const ONLY_CALL: usize = 1000;
/// The most ops that are added to one caller.
const MAX_CALLER_GROWTH: usize = 5000;
/// The ops that may be added to a module, besides twice as many as it has.
const FREE_GROWTH: usize = 5000;
/// The most bytes of slots that are added to one caller. Each frame of a recursive caller pays for them.
const MAX_FRAME_GROWTH: u64 = 16 << 10;
const MAX_RECURSIVE_FRAME_GROWTH: u64 = 256;
/// The longest chain of calls that is inlined. A location in the debug information has a link for each call.
const MAX_HEIGHT: usize = 32;

/// The attributes that the callee's code relies on, which the caller must have too.
#[rustfmt::skip]
const NEEDED_BY_CALLEE: &[&str] = &[
    "denormal-fp-math", "denormal-fp-math-f32", "no-builtins", "null_pointer_is_valid", "probe-stack", "safestack",
    "sanitize_address", "sanitize_memory", "sanitize_thread", "shadowcallstack", "speculative_load_hardening", "ssp",
    "sspreq", "sspstrong", "strictfp", "target-cpu", "target-features",
];
/// The attributes that say something of all the caller's code, which the callee must have too.
#[rustfmt::skip]
const ASSUMED_BY_CALLER: &[&str] = &[
    "denormal-fp-math", "denormal-fp-math-f32", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math",
    "strictfp", "unsafe-fp-math",
];
/// The ways to pass an argument that tie it to the call.
const SPECIAL_PARAMETERS: &[&str] =
    &["llvm.inalloca", "llvm.preallocated", "llvm.swifterror", "ll.swifterror"];

pub(super) struct Policy<'a> {
    symbols: &'a Symbols,
    graph: &'a CallGraph,
    /// The ops that may still be added to the module, constants and debug records included.
    budget: usize,
}

/// What is known of the caller, with the sites that have been chosen so far.
struct Caller<'a> {
    id: BodyId,
    header: OpRef<'a>,
    summary: Summary,
    aliasing: AliasAnalysis,
    personality: Option<Name>,
    added_ops: usize,
    added_bytes: u64,
}

#[derive(Clone, Copy)]
enum Motive {
    Asked,
    Slot(Value),
    OnlyCall,
    Small,
}

enum Refusal {
    Callee(Obstacle),
    Site(&'static str),
    Attribute(&'static str),
    TooLarge { size: usize, limit: usize },
}

impl<'a> Policy<'a> {
    pub fn new(module: &Module, symbols: &'a Symbols, graph: &'a CallGraph, may_grow: bool) -> Self {
        let mut size = IrSize::default();
        size.add_module(module);
        let budget = (2 * size.ops + FREE_GROWTH).min(MAX_OPS.saturating_sub(size.ops));
        Self { symbols, graph, budget: if may_grow { budget } else { 0 } }
    }

    /// Decides on each call of a defined function in one caller, and returns the chosen sites in the order of the text.
    pub fn choose_sites(
        &mut self,
        module: &Module,
        id: BodyId,
        summaries: &SecondaryMap<BodyId, Option<Summary>>,
        log: &mut Log,
    ) -> Vec<Site> {
        let body = &module.bodies[id];
        let calls = body
            .nested_ops(Body::ROOT)
            .filter(|&op| matches!(body.meaning(op), Meaning::Call | Meaning::Invoke));
        let mut sites: Vec<Site> = calls
            .filter_map(|call| {
                Some(Site { call, callee: self.symbols.callee(module, id, module.view(id, call))? })
            })
            .filter(|site| is_defined_function(module, site.callee))
            .collect();
        if sites.is_empty() {
            return sites;
        }
        let (Some(header), Some(summary)) = (module.owner(id), Summary::new(module, self.symbols, id, 0))
        else {
            return Vec::new();
        };
        let aliasing = AliasAnalysis::new(&module.context, self.symbols, id, body);
        let personality = header.symbol("personality");
        let mut caller = Caller { id, header, summary, aliasing, personality, added_ops: 0, added_bytes: 0 };
        sites.retain(|site| {
            let call = module.view(id, site.call);
            let decision = match (module.owner(site.callee), &summaries[site.callee]) {
                (Some(header), Some(summary)) if !self.graph.is_recursive(site.callee) => {
                    self.decide(module, &mut caller, call, &Callee { id: site.callee, header, summary })
                }
                _ => Err(Refusal::Site("it is recursive")),
            };
            let size = summaries[site.callee].as_ref().map_or(0, |summary| summary.size);
            log.remark("inline", || explain(call, size, &decision));
            decision.is_ok()
        });
        sites
    }

    fn decide(
        &mut self,
        module: &Module,
        caller: &mut Caller,
        call: OpRef,
        callee: &Callee,
    ) -> Result<Motive, Refusal> {
        if let Some(obstacle) = callee.summary.obstacle {
            return Err(Refusal::Callee(obstacle));
        }
        let (motive, limit) = self.motive(module, caller, call, callee);
        if callee.summary.size > limit {
            return Err(Refusal::TooLarge { size: callee.summary.size, limit });
        }
        if let Some(why) = obstacle_at_call(module, call, callee)
            .or_else(|| obstacle_in_caller(module, caller, call, callee))
        {
            return Err(Refusal::Site(why));
        }
        if let Some(name) = conflicting_attribute(module, caller.header, callee.header) {
            return Err(Refusal::Attribute(name));
        }
        self.charge(module, caller, call, callee).map_err(Refusal::Site)?;
        caller.personality = caller.personality.or(callee.header.symbol("personality"));
        caller.summary.exception_type = caller.summary.exception_type.or(callee.summary.exception_type);
        caller.summary.has_slots |= callee.summary.has_slots;
        caller.summary.has_phis |= callee.summary.has_phis;
        Ok(motive)
    }

    /// The best reason to inline a call, and the size of callee that the reason justifies.
    fn motive(&self, module: &Module, caller: &Caller, call: OpRef, callee: &Callee) -> (Motive, usize) {
        let slot =
            call.call_arguments().iter().find_map(|&argument| match caller.aliasing.object(argument) {
                MemoryObject::Allocation(slot)
                    if call.body.meaning(call.body.defining_op(slot)?) == Meaning::Alloca =>
                {
                    Some(slot)
                }
                _ => None,
            });
        let is_only_call = callee.header.is_private() && self.graph.call_count(callee.id) == 1;
        match slot {
            _ if [call, callee.header].iter().any(|&op| module.has_attribute(op, "alwaysinline")) => {
                (Motive::Asked, usize::MAX)
            }
            Some(slot) => (Motive::Slot(slot), if is_only_call { ONLY_CALL } else { WITH_SLOT }),
            None if is_only_call => (Motive::OnlyCall, ONLY_CALL),
            None => (Motive::Small, SMALL),
        }
    }

    /// Takes the copy out of the budgets, if it fits in them.
    fn charge(
        &mut self,
        module: &Module,
        caller: &mut Caller,
        call: OpRef,
        callee: &Callee,
    ) -> Result<(), &'static str> {
        let copies =
            (0..call.call_arguments().len()).filter_map(|position| by_value(call, callee.header, position));
        let bytes = copies
            .map(|(ty, _)| module.context.layout(ty).map_or(u64::MAX, |layout| layout.size))
            .fold(caller.added_bytes.saturating_add(callee.summary.frame_bytes), u64::saturating_add);
        let max_bytes =
            if self.graph.is_recursive(caller.id) { MAX_RECURSIVE_FRAME_GROWTH } else { MAX_FRAME_GROWTH };
        if bytes > max_bytes {
            return Err("its slots would make the caller's frame too large");
        }
        if caller.added_ops + callee.summary.size > MAX_CALLER_GROWTH {
            return Err("the caller would grow too much");
        }
        if callee.summary.height >= MAX_HEIGHT {
            return Err("too long a chain of calls has been inlined into it");
        }
        self.budget = self
            .budget
            .checked_sub(callee.summary.cost)
            .ok_or("the budget for the module's growth is spent")?;
        caller.added_ops += callee.summary.size;
        caller.added_bytes = bytes;
        Ok(())
    }
}

struct Callee<'a> {
    id: BodyId,
    header: OpRef<'a>,
    summary: &'a Summary,
}

fn obstacle_at_call(module: &Module, call: OpRef, callee: &Callee) -> Option<&'static str> {
    let body = call.body;
    let is_special = |position: usize| {
        let has =
            |key: &&str| call.parameter(position).has(key) || callee.header.parameter(position).has(key);
        SPECIAL_PARAMETERS.iter().any(has)
            || by_value(call, callee.header, position).is_some() && call.operand_type(position) != Type::PTR
    };
    let positions = 0..call.call_arguments().len();
    let makes_slots = callee.summary.has_slots
        || positions.clone().any(|position| by_value(call, callee.header, position).is_some());
    let around = || ancestors(body, call.op).map(|op| body.meaning(op));
    let is_parallel = |meaning| matches!(meaning, Meaning::Parallel | Meaning::Forall);
    if module.has_attribute(call, "noinline") {
        Some("the call is marked noinline")
    } else if call.is_guaranteed_tail_call() {
        Some("the call is marked musttail")
    } else if call.bundle_tags().next().is_some() || !call.split_bundles().1.is_empty() {
        Some("the call has operand bundles")
    } else if positions.into_iter().any(is_special) {
        Some("an argument is passed in a way that needs a real call")
    } else if !std::iter::once(call.op).chain(ancestors(body, call.op)).all(|op| is_reachable(body, op)) {
        Some("the call is unreachable")
    } else if around()
        .any(|meaning| matches!(meaning, Meaning::Unknown | Meaning::Other(_) | Meaning::InParallel))
    {
        Some("the call is inside an op that may not allow other code there")
    } else if makes_slots && around().any(is_parallel) {
        Some("the iterations of the parallel loop would share its slots")
    } else if 2 * (around().count() + callee.summary.depth) > MAX_NESTING {
        Some("regions would nest too deeply")
    } else {
        None
    }
}

fn obstacle_in_caller(
    module: &Module,
    caller: &Caller,
    call: OpRef,
    callee: &Callee,
) -> Option<&'static str> {
    let differ =
        |own: Option<Name>, other: Option<Name>| own.zip(other).is_some_and(|(own, other)| own != other);
    let personality = callee.header.symbol("personality");
    let is_invoke = call.meaning() == Meaning::Invoke;
    let types = caller.summary.exception_type.zip(callee.summary.exception_type);
    let has_plain_handler = || {
        let handler = call.body.target(call.body.edges(call.op)[1]);
        call.body.ops(handler).any(|op| call.body.def(op) == &llvm::LANDING_PAD)
    };
    let mixes_forms = caller.summary.has_slots && callee.summary.has_phis
        || caller.summary.has_phis && callee.summary.has_slots;
    if differ(caller.personality, personality)
        || personality.is_some() && caller.header.def() != &llvm::FUNC
        || types.is_some_and(|(own, other)| own != other)
        || is_invoke && !has_plain_handler()
    {
        Some("the two functions handle exceptions in different ways")
    } else if (is_invoke || callee.summary.exception_type.is_some())
        && (call.body.parent(call.op).is_some() || callee.summary.depth > 0)
    {
        Some("an exception would have to leave a region")
    } else if caller.header.attr("garbageCollector") != callee.header.attr("garbageCollector") {
        Some("the two functions have different garbage collectors")
    } else if callee.summary.may_loop
        && module.has_attribute(caller.header, "mustprogress")
        && !module.has_attribute(callee.header, "mustprogress")
    {
        Some("it may be meant to loop for ever, which the caller's mustprogress forbids")
    } else if module.context.language.has_variables && mixes_forms {
        Some("only one of the two functions is in SSA form; run mem2reg first")
    } else {
        None
    }
}

fn is_reachable(body: &Body, op: Op) -> bool {
    let Some(block) = body.block_of(op) else { return false };
    let index = body.block_index(block);
    index == 0 || body.region_of(block).is_some_and(|region| body.graph(region).tree.is_reachable(index))
}

fn conflicting_attribute(module: &Module, caller: OpRef, callee: OpRef) -> Option<&'static str> {
    // Most functions of a file of LLVM IR share one group of attributes.
    if caller.attr("ll.attributes").is_some_and(|own| callee.attr("ll.attributes") == Some(own)) {
        return None;
    }
    let missing = |names: &[&'static str], from: OpRef, other: OpRef| {
        let is_missing = |name: &&str| {
            module.attribute(from, name).is_some_and(|value| module.attribute(other, name) != Some(value))
        };
        names.iter().copied().find(is_missing)
    };
    missing(NEEDED_BY_CALLEE, callee, caller).or_else(|| missing(ASSUMED_BY_CALLER, caller, callee))
}

fn explain(call: OpRef, size: usize, decision: &Result<Motive, Refusal>) -> Diagnostic {
    let callee = call.callee().map(|name| call.context.show_symbol(name)).unwrap_or_default();
    let inlined = |why: &str| remark(call.span(), format!("inlined {callee}"), why);
    let kept = |why: &str| remark(call.span(), format!("kept the call of {callee}"), why);
    match *decision {
        Ok(Motive::Asked) => inlined("alwaysinline asks for that"),
        Ok(Motive::Slot(slot)) => {
            inlined(&format!("it receives the address of {}", call.body.show_value(call.context, slot)))
        }
        Ok(Motive::OnlyCall) => inlined("it is private, and this is its only call"),
        Ok(Motive::Small) => inlined(&format!("it has only {}", plural(size, "op"))),
        Err(Refusal::Callee(Obstacle { why, span })) => kept(why).note(span, "the cause is here"),
        Err(Refusal::Site(why)) => kept(why),
        Err(Refusal::Attribute(name)) => kept(&format!("the two functions differ in the attribute {name}")),
        Err(Refusal::TooLarge { size, limit }) => {
            kept(&format!("it has {size} ops, and the limit for this call is {limit}"))
        }
    }
}
