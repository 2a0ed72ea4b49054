//! Changing a [`Body`]. Nothing is rebuilt: an op gains a result, and a block an argument, in place.

use cranelift_entity::EntityList;

use crate::body::{BlockData, EdgeData, OpData, RegionData, ValueData};
use crate::dialects::llvm;
use crate::list::ShortList;
use crate::{Block, Body, Def, Edge, Label, Name, NamedAttr, Op, OpDef, Region, Span, Type, Value};

/// Ops.
impl Body {
    /// Makes room for the ops of this many lines of text, and for what passes usually add to them.
    pub fn reserve(&mut self, lines: usize) {
        self.ops.reserve_exact(lines + lines / 16);
        self.values.reserve_exact(lines);
        self.attributes.reserve_exact(lines / 2);
    }

    /// Makes an op that is in no block yet.
    #[inline]
    pub fn create_op(&mut self, def: &'static OpDef, operands: &[Value], results: &[Type], span: Span) -> Op {
        let op = self.ops.push(OpData {
            def,
            operands: ShortList::new(operands, &mut self.value_lists),
            results: ShortList::default(),
            edges: EntityList::new(),
            attributes: 0..0,
            block: None.into(),
            previous: None.into(),
            next: None.into(),
            span,
        });
        for &ty in results {
            self.add_result(op, ty);
        }
        op
    }

    pub fn set_def(&mut self, op: Op, def: &'static OpDef) {
        self.ops[op].def = def;
    }

    #[inline]
    pub fn set_span(&mut self, op: Op, span: Span) {
        self.ops[op].span = span;
    }

    #[inline]
    pub fn append(&mut self, block: Block, op: Op) {
        self.link(op, block, self.last_op(block), None);
    }

    pub fn prepend(&mut self, block: Block, op: Op) {
        self.link(op, block, None, self.first_op(block));
    }

    pub fn insert_before(&mut self, anchor: Op, op: Op) {
        let block = self.block_of(anchor).expect("an anchor is in a block");
        self.link(op, block, self.previous(anchor), Some(anchor));
    }

    pub fn insert_after(&mut self, anchor: Op, op: Op) {
        let block = self.block_of(anchor).expect("an anchor is in a block");
        self.link(op, block, Some(anchor), self.next(anchor));
    }

    #[inline]
    fn link(&mut self, op: Op, block: Block, previous: Option<Op>, next: Option<Op>) {
        debug_assert!(self.block_of(op).is_none(), "remove an op before inserting it again");
        self.ops[op].block = block.into();
        self.join(block, previous, Some(op));
        self.join(block, Some(op), next);
    }

    /// Makes two ops neighbours. `None` stands for that end of the block.
    #[inline]
    fn join(&mut self, block: Block, first: Option<Op>, second: Option<Op>) {
        match first {
            Some(first) => self.ops[first].next = second.into(),
            None => self.blocks[block].first = second.into(),
        }
        match second {
            Some(second) => self.ops[second].previous = first.into(),
            None => {
                self.blocks[block].last = first.into();
                self.graphs.forget();
            }
        }
    }

    /// Takes the op out of its block. Its data stays, and so does its [`Self::next`], so that a loop over
    /// the block can go on from it.
    #[inline]
    pub fn remove(&mut self, op: Op) {
        if let Some(block) = self.ops[op].block.take() {
            self.join(block, self.previous(op), self.next(op));
        }
    }

    /// Removes an op with one result. The op that has just been made to give `value` takes over that result, which
    /// so keeps its name and its uses.
    pub fn replace_op(&mut self, old: Op, value: Value) {
        if let Some(new) = self.defining_op(value) {
            self.set_results(new, &[self.result(old)]);
            self.set_temporary(new, self.is_temporary(old));
        }
        self.remove(old);
    }

    /// Makes the op that has just been made to give `new` define `value` instead, which so keeps its name and its
    /// uses. The caller removes the old definition: the op, or the argument with [`Self::remove_replaced_arguments`].
    pub fn take_over(&mut self, value: Value, new: Value) {
        if let Some(op) = self.defining_op(new) {
            self.set_results(op, &[value]);
        }
    }

    /// Takes `first` and the ops after it out of their block, and hands each to `insert`, in order.
    pub fn move_ops(&mut self, first: Option<Op>, mut insert: impl FnMut(&mut Self, Op)) {
        let mut next = first;
        while let Some(op) = next {
            next = self.next(op);
            self.remove(op);
            insert(self, op);
        }
    }

    /// Moves an op whose operands are constants to the start of the function, with those constants in front of it.
    pub fn hoist_to_entry(&mut self, op: Op) {
        let Some(entry) = self.entry(Self::ROOT) else { return };
        let mut pending = vec![op];
        while let Some(op) = pending.pop() {
            self.remove(op);
            self.prepend(entry, op);
            pending.extend(
                self.operands(op).iter().filter_map(|&operand| self.defining_op(self.resolve(operand))),
            );
        }
    }

    /// See [`Self::is_temporary`].
    pub fn set_temporary(&mut self, op: Op, is_temporary: bool) {
        if is_temporary {
            self.temporaries.insert(op);
        } else {
            self.temporaries.remove(op);
        }
    }

    #[inline]
    pub fn operands_mut(&mut self, op: Op) -> &mut [Value] {
        self.ops[op].operands.as_mut_slice(&mut self.value_lists)
    }

    pub fn add_operand(&mut self, op: Op, value: Value) {
        self.ops[op].operands.push(value, &mut self.value_lists);
    }

    #[inline]
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        let operands = &mut self.ops[op].operands;
        operands.clear(&mut self.value_lists);
        *operands = ShortList::new(values, &mut self.value_lists);
    }

    pub fn add_result(&mut self, op: Op, ty: Type) -> Value {
        let value = self.create_value(ty, Label::None, self.span(op));
        self.attach_result(op, value);
        value
    }

    /// Makes an existing value the op's next result.
    #[inline]
    pub fn attach_result(&mut self, op: Op, value: Value) {
        let index = self.ops[op].results.push(value, &mut self.value_lists) as u32;
        self.values[value].def = Def::Result { op, index };
    }

    /// Makes exactly these values the op's results. A result that is left out keeps its alias, if it has one.
    pub fn set_results(&mut self, op: Op, values: &[Value]) {
        let old = std::mem::take(&mut self.ops[op].results);
        self.orphan(old, |def| matches!(def, Def::Result { op: owner, .. } if owner == op));
        for &value in values {
            self.attach_result(op, value);
        }
    }

    #[inline]
    pub fn set_attributes(&mut self, op: Op, attributes: impl IntoIterator<Item = NamedAttr>) {
        let start = self.attributes.len() as u32;
        // An op has too few attributes for a call of `memcpy` to pay.
        attributes.into_iter().for_each(|attribute| self.attributes.push(attribute));
        self.ops[op].attributes = start..self.attributes.len() as u32;
    }

    /// Adds an attribute, or replaces the one of the same name.
    pub fn set_attribute(&mut self, op: Op, attribute: NamedAttr) {
        let old = self.ops[op].attributes.clone();
        let old = old.start as usize..old.end as usize;
        if let Some(same) = self.attributes[old.clone()].iter_mut().find(|old| old.name == attribute.name) {
            *same = attribute;
            return;
        }
        if old.end != self.attributes.len() {
            self.attributes.extend_from_within(old.clone());
        }
        self.attributes.push(attribute);
        let end = self.attributes.len() as u32;
        self.ops[op].attributes = end - old.len() as u32 - 1..end;
    }

    pub fn remove_attribute(&mut self, op: Op, name: Name) {
        if let Some(position) = self.attributes(op).iter().position(|attribute| attribute.name == name) {
            let range = &mut self.ops[op].attributes;
            self.attributes[range.start as usize + position..range.end as usize].rotate_left(1);
            range.end -= 1;
        }
    }
}

/// Debug records.
impl Body {
    /// Makes a debug record say `undef` for each value that is gone.
    pub fn forget_removed_operands(&mut self, record: Op) {
        for position in 0..self.operands(record).len() {
            if self.defining_block(self.resolve(self.operands(record)[position])).is_none() {
                self.forget_operand(record, position);
            }
        }
    }

    /// Makes a debug record say `undef` in place of one operand.
    pub fn forget_operand(&mut self, record: Op, position: usize) {
        let ty = self.type_of(self.operands(record)[position]);
        let undef = self.create_op(&llvm::UNDEF, &[], &[ty], self.span(record));
        self.insert_before(record, undef);
        self.operands_mut(record)[position] = self.result(undef);
    }
}

/// Edges.
impl Body {
    pub fn add_edge(&mut self, op: Op, target: Block, arguments: &[Value]) -> Edge {
        let arguments = EntityList::from_slice(arguments, &mut self.value_lists);
        let edge = self.edges.push(EdgeData { target, arguments });
        self.ops[op].edges.push(edge, &mut self.edge_lists);
        self.graphs.forget();
        edge
    }

    pub fn set_target(&mut self, edge: Edge, target: Block) {
        self.edges[edge].target = target;
        self.graphs.forget();
    }

    #[inline]
    pub fn edge_arguments_mut(&mut self, edge: Edge) -> &mut [Value] {
        self.edges[edge].arguments.as_mut_slice(&mut self.value_lists)
    }

    pub fn add_edge_argument(&mut self, edge: Edge, value: Value) {
        self.edges[edge].arguments.push(value, &mut self.value_lists);
    }

    pub fn set_edge_arguments(&mut self, edge: Edge, values: &[Value]) {
        let arguments = &mut self.edges[edge].arguments;
        arguments.clear(&mut self.value_lists);
        *arguments = EntityList::from_slice(values, &mut self.value_lists);
    }
}

/// Blocks and regions.
impl Body {
    /// Makes a block that is in no region yet.
    pub fn create_block(&mut self, label: Label, span: Span) -> Block {
        self.blocks.push(BlockData { label, span, ..BlockData::default() })
    }

    pub fn name_block(&mut self, block: Block, label: Label, span: Span) {
        self.blocks[block].label = label;
        self.blocks[block].span = span;
    }

    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        let value = self.create_value(ty, Label::None, self.block_span(block));
        self.attach_argument(block, value);
        value
    }

    /// Makes an existing value the block's next argument.
    pub fn attach_argument(&mut self, block: Block, value: Value) {
        let index = self.blocks[block].arguments.push(value, &mut self.value_lists) as u32;
        self.values[value].def = Def::Argument { block, index };
    }

    /// Makes exactly these values the block's arguments. One that is left out keeps its alias, if it has one.
    pub fn set_arguments(&mut self, block: Block, values: &[Value]) {
        let old = ShortList::Pooled(self.blocks[block].arguments.take());
        self.orphan(old, |def| matches!(def, Def::Argument { block: owner, .. } if owner == block));
        for &value in values {
            self.attach_argument(block, value);
        }
    }

    pub fn add_region(&mut self, op: Op) -> Region {
        let region = self.regions.push(RegionData { owner: op.into(), ..RegionData::default() });
        self.regions_of_ops[op].push(region, &mut self.region_lists);
        self.graphs.forget();
        region
    }

    pub fn regions_mut(&mut self, op: Op) -> &mut [Region] {
        self.regions_of_ops[op].as_mut_slice(&mut self.region_lists)
    }

    /// Keeps only these of the op's regions, in this order.
    pub fn set_regions(&mut self, op: Op, regions: &[Region]) {
        self.regions_of_ops[op] = EntityList::from_slice(regions, &mut self.region_lists);
    }

    pub fn append_block(&mut self, region: Region, block: Block) {
        let index = self.regions[region].blocks.push(block, &mut self.block_lists) as u32;
        self.blocks[block].region = region.into();
        self.blocks[block].index = index;
        self.graphs.forget();
    }

    /// Makes exactly these blocks the region's, in this order.
    pub fn set_blocks(&mut self, region: Region, blocks: &[Block]) {
        let mut old = self.regions[region].blocks.take();
        for &block in old.as_slice(&self.block_lists) {
            if self.blocks[block].region == region.into() {
                self.blocks[block].region = None.into();
            }
        }
        old.clear(&mut self.block_lists);
        self.graphs.forget();
        for &block in blocks {
            self.append_block(region, block);
        }
    }
}

/// Values.
impl Body {
    /// Makes a value that nothing defines yet.
    #[inline]
    pub fn create_value(&mut self, ty: Type, label: Label, span: Span) -> Value {
        self.values.push(ValueData { ty, def: Def::None, label, span })
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
    }

    pub fn set_label(&mut self, value: Value, label: Label) {
        self.values[value].label = label;
    }

    pub fn set_value_span(&mut self, value: Value, span: Span) {
        self.values[value].span = span;
    }

    /// Records that `replacement` stands for `value` everywhere. Uses change in [`Self::resolve_aliases`];
    /// until then, read them through [`Self::resolve`].
    ///
    /// Returns false, and does nothing, if `value` would stand for itself, as it may in unreachable code.
    #[inline]
    pub fn replace(&mut self, value: Value, replacement: Value) -> bool {
        let replacement = self.resolve(replacement);
        if replacement != value {
            self.values[value].def = Def::Alias(replacement);
        }
        replacement != value
    }

    /// Rewrites every use of a replaced value, in one sweep.
    pub fn resolve_aliases(&mut self) {
        for value in self.values.keys() {
            let Def::Alias(first) = self.definition(value) else { continue };
            let end = self.resolve(first);
            let mut link = value;
            while let Def::Alias(next) = self.definition(link) {
                self.values[link].def = Def::Alias(end);
                link = next;
            }
        }
        let resolve = |value: &mut Value| {
            if let Def::Alias(replacement) = self.values[*value].def {
                *value = replacement;
            }
        };
        for op in self.ops.values_mut() {
            op.operands.as_mut_slice(&mut self.value_lists).iter_mut().for_each(resolve);
        }
        for edge in self.edges.values_mut() {
            edge.arguments.as_mut_slice(&mut self.value_lists).iter_mut().for_each(resolve);
        }
    }

    /// Frees a list of results or arguments, and forgets the definitions that pointed into it.
    fn orphan(&mut self, mut list: ShortList<Value, 1>, pointed_into_it: impl Fn(Def) -> bool) {
        for &value in list.as_slice(&self.value_lists) {
            if pointed_into_it(self.values[value].def) {
                self.values[value].def = Def::None;
            }
        }
        list.clear(&mut self.value_lists);
    }
}
