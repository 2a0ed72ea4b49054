//! Putting a copy of a callee in the place of a call.
//!
//! The copy's entry block joins the block of the call. If the callee has more blocks, the caller's block is split, and
//! each return jumps to its second half, the *continuation*. A region that may have only one block gets the copy in an
//! `scf.execute_region` instead. The copy's slots move to the caller's entry block, so that a loop cannot pile them up.

use phiground_ir::analysis::Symbols;
use phiground_ir::debug_info::MetadataTable;
use phiground_ir::dialects::{llvm, memref, scf};
use phiground_ir::{
    Block, Body, BodyId, Builder, Context, Label, Meaning, MemRefType, Module, Op, Region, Type, TypeKind,
    Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Site;
use super::summary::{by_value, is_static_slot};

/// Edits one caller.
pub(super) struct Splicer<'a, 'text> {
    pub module: &'a mut Module,
    pub symbols: &'a Symbols,
    pub caller: BodyId,
    pub metadata: &'a mut MetadataTable<'text>,
    /// For each landing pad's block that has been split, the block with the code after the pad.
    pub handlers: FxHashMap<Block, Block>,
    /// The new blocks that follow a block in the text, with the first one last.
    followers: FxHashMap<Block, Vec<Block>>,
    /// The regions that have received blocks, and the blocks that each had before.
    old_blocks: FxHashMap<Region, Vec<Block>>,
    may_have_dead_blocks: bool,
}

/// The blocks and ops of one copy of a callee, in the order of the text.
pub(super) struct Copy {
    pub blocks: Vec<Block>,
    pub ops: Vec<Op>,
}

impl<'a, 'text> Splicer<'a, 'text> {
    pub fn new(
        module: &'a mut Module,
        symbols: &'a Symbols,
        caller: BodyId,
        metadata: &'a mut MetadataTable<'text>,
    ) -> Self {
        Self {
            module,
            symbols,
            caller,
            metadata,
            handlers: FxHashMap::default(),
            followers: FxHashMap::default(),
            old_blocks: FxHashMap::default(),
            may_have_dead_blocks: false,
        }
    }

    pub fn parts(&mut self) -> (&mut Context, &mut Body) {
        (&mut self.module.context, &mut self.module.bodies[self.caller])
    }

    /// Inlines the sites, which are in the order of the text. `earlier_copies` counts those in other callers.
    pub fn inline_all(mut self, sites: &[Site], earlier_copies: usize) {
        let (context, body) = self.parts();
        let entry_ops = body.entry(Body::ROOT).into_iter().flat_map(|entry| body.ops(entry));
        let own_slots: Vec<Op> = entry_ops.filter(|&op| is_static_slot(body.view(context, op))).collect();
        // Going backwards, no op has to move again when its block is split at an earlier call.
        for (position, &site) in sites.iter().enumerate().rev() {
            self.inline(site, earlier_copies + position + 1, !own_slots.is_empty());
        }
        let body = &mut self.module.bodies[self.caller];
        own_slots.iter().rev().for_each(|&slot| body.hoist_to_entry(slot));
        for (region, mut pending) in self.old_blocks {
            let mut order = Vec::new();
            pending.reverse();
            while let Some(block) = pending.pop() {
                order.push(block);
                pending.extend(self.followers.remove(&block).unwrap_or_default());
            }
            body.set_blocks(region, &order);
        }
        body.resolve_aliases();
        if self.may_have_dead_blocks {
            body.remove_unreachable(Body::ROOT);
        }
        crate::driver::poison_invalid_steps(&mut self.module.context, body);
    }

    fn inline(&mut self, site: Site, number: usize, caller_has_slots: bool) -> Option<()> {
        let call = site.call;
        let callee = &self.module.bodies[site.callee];
        let is_straight = matches!(*callee.blocks(Body::ROOT), [only]
            if callee.last_op(only).is_some_and(|last| callee.meaning(last) == Meaning::Return));
        let (context, body) = self.parts();
        let allows_blocks = body.parent(call).is_none_or(|parent| body.meaning(parent) == Meaning::Execute);
        let wrapper = (!is_straight && !allows_blocks)
            .then(|| Builder::before(call, context, body).op(&scf::EXECUTE_REGION, &[], &[]));
        let region = match wrapper {
            Some(wrapper) => body.add_region(wrapper),
            None => {
                let region = body.region_of(body.block_of(call)?)?;
                let body = &self.module.bodies[self.caller];
                self.old_blocks.entry(region).or_insert_with(|| body.blocks(region).to_vec());
                region
            }
        };
        let slots = self.static_slots(site.callee);
        let (mut copy, slots) = self.copy_callee(site.callee, region, &slots)?;
        self.adapt(site, &mut copy, number);
        self.pass_arguments(site, copy.blocks[0]);
        let body = self.parts().1;
        slots.iter().rev().for_each(|&slot| body.hoist_to_entry(slot));
        let returns: Vec<Op> =
            copy.ops.iter().copied().filter(|&op| body.meaning(op) == Meaning::Return).collect();
        if let Some(wrapper) = wrapper {
            returns.iter().for_each(|&op| body.set_def(op, &scf::YIELD));
            let results = body.results(call).to_vec();
            body.set_results(wrapper, &results);
            body.remove(call);
            return Some(());
        }
        let unwind = (body.meaning(call) == Meaning::Invoke).then(|| self.jump_after_invoke(call));
        let body = self.parts().1;
        if is_straight {
            body.move_ops(body.first_op(copy.blocks[0]), |body, op| body.insert_before(call, op));
            forward_results(body, call, returns[0]);
            body.remove(returns[0]);
        } else {
            self.join_graph(call, &copy, &returns, caller_has_slots || !slots.is_empty());
        }
        if let Some(unwind) = unwind {
            self.may_have_dead_blocks = true;
            self.lead_exceptions_to(unwind, &copy);
        }
        self.parts().1.remove(call);
        Some(())
    }

    fn static_slots(&self, callee: BodyId) -> FxHashSet<Op> {
        let ops = self.module.bodies[callee].nested_ops(Body::ROOT);
        ops.filter(|&op| is_static_slot(self.module.view(callee, op))).collect()
    }

    /// Appends a copy of the callee to a region. Also returns the copies of `slots`.
    fn copy_callee(&mut self, id: BodyId, region: Region, slots: &FxHashSet<Op>) -> Option<(Copy, Vec<Op>)> {
        let [callee, caller] = self.module.bodies.get_disjoint_mut([id, self.caller]).ok()?;
        let map = callee.clone_into(caller, region)?;
        let blocks =
            callee.blocks(Body::ROOT).iter().filter_map(|&block| map.blocks[block].expand()).collect();
        let ops = || callee.nested_ops(Body::ROOT);
        let slots = ops().filter(|op| slots.contains(op)).filter_map(|op| map.ops[op].expand()).collect();
        Some((Copy { blocks, ops: ops().filter_map(|op| map.ops[op].expand()).collect() }, slots))
    }

    /// Replaces the copy's parameters by the arguments. A `byval` argument is copied into a new slot first.
    fn pass_arguments(&mut self, Site { call, callee }: Site, entry: Block) {
        let arguments = self.module.view(self.caller, call).call_arguments().to_vec();
        for (position, mut argument) in arguments.into_iter().enumerate() {
            let header = self.module.owner(callee);
            let copied =
                header.and_then(|header| by_value(self.module.view(self.caller, call), header, position));
            let (context, body) = self.parts();
            let parameter = body.arguments(entry)[position];
            if let Some((ty, alignment)) = copied {
                argument = copy_into_slot(Builder::before(call, context, body), argument, ty, alignment);
                body.set_label(argument, body.label(parameter));
            }
            body.replace(parameter, argument);
        }
        self.parts().1.set_arguments(entry, &[]);
    }

    /// Splits the block at the call, and puts the copy's graph between the halves.
    fn join_graph(&mut self, call: Op, copy: &Copy, returns: &[Op], has_slots: bool) -> Option<()> {
        self.may_have_dead_blocks |= returns.is_empty();
        let (context, body) = self.parts();
        let head = body.block_of(call)?;
        let continuation = body.split_block(call)?;
        let name = body.view(context, call).callee().map_or("call", |name| &context[name]);
        let label = match context.language.has_variables {
            true => format!("after_{name}"),
            // The name of a function may be long, or no legal name for a block.
            false if name.len() > 24 || !phiground_ir::is_bare_identifier(name) => "call.exit".into(),
            false => format!("{name}.exit"),
        };
        body.name_block(continuation, Label::Text(context.name(&label)), body.span(call));
        body.remove(body.last_op(head)?);
        body.move_ops(body.first_op(copy.blocks[0]), |body, op| body.append(head, op));
        let results = body.results(call).to_vec();
        match *returns {
            [only] => forward_results(body, call, only),
            // A function with variables can have no φ, so the result becomes one more variable.
            _ if context.language.has_variables && has_slots => {
                (0..results.len())
                    .for_each(|position| return_through_slot(context, body, call, position, returns));
            }
            _ => results.iter().for_each(|&result| body.attach_argument(continuation, result)),
        }
        for &op in returns {
            let values = body.operands(op)[..body.arguments(continuation).len()].to_vec();
            let jump = Builder::before(op, context, body).branch(continuation, &values);
            body.copy_attachments(context, op, jump, |attachment| attachment.kind == "dbg");
            body.remove(op);
        }
        self.place_after(head, continuation);
        copy.blocks[1..].iter().rev().for_each(|&block| self.place_after(head, block));
        Some(())
    }

    /// Makes a new block the next after `anchor` in the text.
    pub fn place_after(&mut self, anchor: Block, block: Block) {
        self.followers.entry(anchor).or_default().push(block);
    }
}

/// Replaces the results of a call by what the copy's only return gives. A value of the copy takes the result's name.
fn forward_results(body: &mut Body, call: Op, only_return: Op) {
    for position in 0..body.results(call).len() {
        let result = body.results(call)[position];
        let returned = body.operands(only_return)[position];
        let is_computed = body.defining_op(returned).is_some_and(|op| {
            body.results(op).len() == 1 && body.meaning(op) != Meaning::Alloca && !body.is_inline(op)
        });
        if is_computed && body.results(call).len() == 1 && matches!(body.label(result), Label::Text(_)) {
            body.set_label(returned, body.label(result));
            body.set_label(result, Label::None);
        }
        body.replace(result, returned);
    }
}

/// Makes each return store one of the call's results in a new slot, and loads the result from there.
fn return_through_slot(context: &mut Context, body: &mut Body, call: Op, position: usize, returns: &[Op]) {
    let result = body.results(call)[position];
    let element = body.type_of(result);
    let cell = MemRefType { shape: Some([].into()), element, layout: None, space: None };
    let cell = context.intern_type(TypeKind::MemRef(cell));
    let segments = context.dense_array_attr(Type::I32, [0, 0]);
    let slot = Builder::before(call, context, body).value_with(
        &memref::ALLOCA,
        &[],
        cell,
        "operandSegmentSizes",
        segments,
    );
    let name = (1..).map(|number| format!("result{number}")).find(|name| context.find_name(name).is_none());
    body.set_label(slot, Label::Text(context.name(&name.unwrap_or_default())));
    body.defining_op(slot).into_iter().for_each(|alloca| body.hoist_to_entry(alloca));
    for &op in returns {
        let value = body.operands(op)[position];
        Builder::before(op, context, body).op(&memref::STORE, &[value, slot], &[]);
    }
    let loaded = Builder::before(call, context, body).value(&memref::LOAD, &[slot], element);
    body.replace(result, loaded);
}

fn copy_into_slot(mut builder: Builder, source: Value, ty: Type, alignment: u64) -> Value {
    let one = builder.integer(1, Type::I32);
    let alloca = builder.op(&llvm::ALLOCA, &[one], &[Type::PTR]);
    let element = builder.context.type_attr(ty);
    let alignment = builder.context.int_attr(alignment.into(), Type::I64);
    builder.set(alloca, "elem_type", element);
    builder.set(alloca, "alignment", alignment);
    let slot = builder.body.result(alloca);
    let size = builder.context.layout(ty).map_or(0, |layout| layout.size);
    let size = builder.integer(size.into(), Type::I64);
    let memcpy = builder.op(&llvm::MEMCPY, &[slot, source, size], &[]);
    let is_volatile = builder.context.int_attr(0, Type::I1);
    builder.set(memcpy, "isVolatile", is_volatile);
    builder.body.hoist_to_entry(alloca);
    slot
}
