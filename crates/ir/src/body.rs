//! The arena that holds everything inside one isolated op, such as a function, and the ways to read it.
//! `edit` has the ways to change it.
//!
//! The IR nests as MLIR's does: a region is a list of blocks, a block is a list of ops, and an op may have
//! regions of its own. A block takes arguments where other IRs have phis, and each edge to the block carries
//! a value for each argument. An op is *isolated* if nothing inside it can use a value from outside it.
//!
//! Ops, blocks, regions, values and edges are ids into the body's tables. Removing a thing unlinks it, but
//! its id and its data stay.

use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityList, EntitySet, ListPool, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::analysis::GraphCache;
use crate::list::ShortList;
use crate::{BodyId, Meaning, Name, NamedAttr, OpDef, PhiText, Span, Type};

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident $prefix:literal)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);
        entity_impl!($id, $prefix);
    )*};
}

ids! {
    /// An operation: an instruction, or a larger thing such as a loop or a function.
    Op "op"
    /// A list of ops that run in order, and that control enters only at the top.
    Block "block"
    /// A list of blocks, the first of which is the entry.
    Region "region"
    /// A result of an op, or an argument of a block.
    Value "value"
    /// One way out of a terminator: a target block, and the values for its arguments.
    Edge "edge"
}

/// The name that the user gave to a value or a block, without its sigil. Labels need not be unique, because
/// the printers settle clashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Label {
    #[default]
    None,
    Number(u32),
    Text(Name),
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    Result {
        op: Op,
        index: u32,
    },
    Argument {
        block: Block,
        index: u32,
    },
    /// The value has been replaced by another.
    Alias(Value),
    /// A reader has met a use but no definition yet, or a pass has removed the value.
    None,
}

/// The record of an op, which fills one cache line. Data that few ops have is in side tables of the body.
#[derive(Clone)]
pub(crate) struct OpData {
    pub def: &'static OpDef,
    pub operands: ShortList<Value, 3>,
    pub results: ShortList<Value, 1>,
    pub edges: EntityList<Edge>,
    pub attributes: Range<u32>,
    pub block: PackedOption<Block>,
    pub previous: PackedOption<Op>,
    pub next: PackedOption<Op>,
    pub span: Span,
}

#[derive(Clone, Default)]
pub(crate) struct BlockData {
    pub arguments: EntityList<Value>,
    pub first: PackedOption<Op>,
    pub last: PackedOption<Op>,
    pub region: PackedOption<Region>,
    pub index: u32,
    pub label: Label,
    pub span: Span,
}

#[derive(Clone, Default)]
pub(crate) struct RegionData {
    pub blocks: EntityList<Block>,
    pub owner: PackedOption<Op>,
}

#[derive(Clone)]
pub(crate) struct ValueData {
    pub ty: Type,
    pub def: Def,
    pub label: Label,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) struct EdgeData {
    pub target: Block,
    pub arguments: EntityList<Value>,
}

/// The one region of an op that is isolated from above, with all that is nested in it up to the next such op.
#[derive(Clone)]
pub struct Body {
    /// The isolated op, and the body that holds it. The outermost body has none.
    pub owner: Option<(BodyId, Op)>,
    pub(crate) ops: PrimaryMap<Op, OpData>,
    pub(crate) blocks: PrimaryMap<Block, BlockData>,
    pub(crate) regions: PrimaryMap<Region, RegionData>,
    pub(crate) values: PrimaryMap<Value, ValueData>,
    pub(crate) edges: PrimaryMap<Edge, EdgeData>,
    /// The attributes of all ops. Each op has a range of this list.
    pub(crate) attributes: Vec<NamedAttr>,
    pub(crate) regions_of_ops: SecondaryMap<Op, EntityList<Region>>,
    /// The body of each isolated op.
    pub(crate) bodies_of_ops: SecondaryMap<Op, PackedOption<BodyId>>,
    /// See [`Self::is_inline`].
    pub(crate) inline_ops: EntitySet<Op>,
    /// See [`Self::is_temporary`].
    pub(crate) temporaries: EntitySet<Op>,
    /// See [`Self::is_named_by_address`].
    pub(crate) blocks_named_by_address: EntitySet<Block>,
    /// See [`Self::phi_text`].
    pub(crate) phi_texts: FxHashMap<Value, PhiText>,
    pub(crate) value_lists: ListPool<Value>,
    pub(crate) edge_lists: ListPool<Edge>,
    pub(crate) region_lists: ListPool<Region>,
    pub(crate) block_lists: ListPool<Block>,
    pub(crate) graphs: GraphCache,
    pub(crate) baseline: Baseline,
    /// The number of values that the reader made.
    pub(crate) read_value_count: usize,
}

/// The state of a body against which changes are shown. That is the body as it was read, unless
/// [`crate::Module::show_changes_from_now`] has chosen a later state.
#[derive(Clone, Default)]
pub(crate) struct Baseline {
    pub op_count: usize,
    pub value_count: usize,
    /// The ops that had been removed by then.
    pub removed: EntitySet<Op>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            owner: None,
            ops: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            regions: [RegionData::default()].into_iter().collect(),
            values: PrimaryMap::new(),
            edges: PrimaryMap::new(),
            attributes: Vec::new(),
            regions_of_ops: SecondaryMap::new(),
            bodies_of_ops: SecondaryMap::new(),
            inline_ops: EntitySet::new(),
            temporaries: EntitySet::new(),
            blocks_named_by_address: EntitySet::new(),
            phi_texts: FxHashMap::default(),
            value_lists: ListPool::new(),
            edge_lists: ListPool::new(),
            region_lists: ListPool::new(),
            block_lists: ListPool::new(),
            graphs: GraphCache::default(),
            baseline: Baseline::default(),
            read_value_count: 0,
        }
    }
}

impl Body {
    /// The region of the isolated op itself.
    pub const ROOT: Region = Region(0);

    /// How many ops were ever made, removed ones included: the size of a side table.
    #[inline]
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// Every op that was ever made, removed ones included.
    pub fn all_ops(&self) -> impl Iterator<Item = Op> + use<> {
        self.ops.keys()
    }

    /// The ops that the body had at its baseline, and has no longer.
    pub fn removed_ops(&self) -> impl Iterator<Item = Op> {
        let mut remaining = EntitySet::with_capacity(self.op_count());
        self.nested_ops(Self::ROOT).for_each(|op| _ = remaining.insert(op));
        let old = self.ops.keys().take(self.baseline.op_count);
        old.filter(move |&op| !remaining.contains(op) && !self.baseline.removed.contains(op))
    }

    /// Whether a pass made the op since the baseline. The answer is for showing what changed, and must never decide what an op means.
    #[inline]
    pub fn is_new_op(&self, op: Op) -> bool {
        op.0 as usize >= self.baseline.op_count
    }

    /// Whether a pass made the value since the baseline. The answer is for showing what changed.
    #[inline]
    pub fn is_added_value(&self, value: Value) -> bool {
        value.0 as usize >= self.baseline.value_count
    }

    /// Whether any pass made the value. The user's own values keep their names when two names clash.
    #[inline]
    pub fn is_new_value(&self, value: Value) -> bool {
        value.0 as usize >= self.read_value_count
    }

    /// Whether the op is a constant that has no line of its own, but is written in place of each use: a constant
    /// expression of LLVM IR, or the `undef` of a variable that TAC never assigns. A copy of the op needs the mark too.
    #[inline]
    pub fn is_inline(&self, op: Op) -> bool {
        self.inline_ops.contains(op)
    }

    /// Sets the mark that [`Self::is_inline`] reads. The operands of an inline op must be constants.
    pub fn set_inline(&mut self, op: Op, is_inline: bool) {
        if is_inline {
            self.inline_ops.insert(op);
        } else {
            self.inline_ops.remove(op);
        }
    }

    /// Whether the op is a *temporary*: one that splitting or promotion made only as a step towards another op, as
    /// when a copy becomes loads and stores. Promotion drops the temporaries that it leaves unused, and does not warn
    /// of what they read. An op is a temporary only if the pass that made it says so.
    #[inline]
    pub fn is_temporary(&self, op: Op) -> bool {
        self.temporaries.contains(op)
    }

    /// The op's row in the op table.
    #[inline]
    pub fn def(&self, op: Op) -> &'static OpDef {
        self.ops[op].def
    }

    #[inline]
    pub fn meaning(&self, op: Op) -> Meaning {
        self.ops[op].def.meaning
    }

    /// The operands, without the values that the op passes along its edges.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        self.ops[op].operands.as_slice(&self.value_lists)
    }

    /// Every value that the op reads: its operands, then the arguments of its edges.
    #[inline]
    pub fn uses(&self, op: Op) -> impl Iterator<Item = Value> {
        let mut values = self.operands(op).iter();
        let mut edges = self.edges(op).iter();
        std::iter::from_fn(move || {
            loop {
                match values.next() {
                    Some(&value) => return Some(value),
                    None => values = self.edge_arguments(*edges.next()?).iter(),
                }
            }
        })
    }

    #[inline]
    pub fn results(&self, op: Op) -> &[Value] {
        self.ops[op].results.as_slice(&self.value_lists)
    }

    /// The first result of an op that has one.
    #[inline]
    pub fn result(&self, op: Op) -> Value {
        self.results(op)[0]
    }

    #[inline]
    pub fn edges(&self, op: Op) -> &[Edge] {
        self.ops[op].edges.as_slice(&self.edge_lists)
    }

    /// The regions of an op that is not isolated. See [`Self::inner`] for one that is.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.regions_of_ops[op].as_slice(&self.region_lists)
    }

    /// The body of an isolated op.
    #[inline]
    pub fn inner(&self, op: Op) -> Option<BodyId> {
        self.bodies_of_ops[op].expand()
    }

    #[inline]
    pub fn attributes(&self, op: Op) -> &[NamedAttr] {
        let range = &self.ops[op].attributes;
        &self.attributes[range.start as usize..range.end as usize]
    }

    /// The op's text up to its first region. An op that a pass made has the span of its cause.
    #[inline]
    pub fn span(&self, op: Op) -> Span {
        self.ops[op].span
    }

    /// The block that holds the op, unless the op has been removed.
    #[inline]
    pub fn block_of(&self, op: Op) -> Option<Block> {
        self.ops[op].block.expand()
    }

    /// The op whose region holds this one, unless that is the root region.
    #[inline]
    pub fn parent(&self, op: Op) -> Option<Op> {
        self.region_owner(self.region_of(self.block_of(op)?)?)
    }

    #[inline]
    pub fn next(&self, op: Op) -> Option<Op> {
        self.ops[op].next.expand()
    }

    #[inline]
    pub fn previous(&self, op: Op) -> Option<Op> {
        self.ops[op].previous.expand()
    }

    #[inline]
    pub fn target(&self, edge: Edge) -> Block {
        self.edges[edge].target
    }

    #[inline]
    pub fn edge_arguments(&self, edge: Edge) -> &[Value] {
        self.edges[edge].arguments.as_slice(&self.value_lists)
    }

    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        self.blocks[block].arguments.as_slice(&self.value_lists)
    }

    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].first.expand()
    }

    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].last.expand()
    }

    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> {
        std::iter::successors(self.first_op(block), |&op| self.next(op))
    }

    /// The edges of the block's last op.
    #[inline]
    pub fn exits(&self, block: Block) -> &[Edge] {
        self.last_op(block).map_or(&[], |last| self.edges(last))
    }

    #[inline]
    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.blocks[block].region.expand()
    }

    /// The block's position in its region. Analyses of one region index their tables by it.
    #[inline]
    pub fn block_index(&self, block: Block) -> u32 {
        self.blocks[block].index
    }

    #[inline]
    pub fn block_label(&self, block: Block) -> Label {
        self.blocks[block].label
    }

    /// The block's header; for an entry block without one, an empty span where its region opens.
    #[inline]
    pub fn block_span(&self, block: Block) -> Span {
        self.blocks[block].span
    }

    #[inline]
    pub fn blocks(&self, region: Region) -> &[Block] {
        self.regions[region].blocks.as_slice(&self.block_lists)
    }

    #[inline]
    pub fn entry(&self, region: Region) -> Option<Block> {
        self.blocks(region).first().copied()
    }

    /// The op that has the region, unless it is the root region.
    #[inline]
    pub fn region_owner(&self, region: Region) -> Option<Op> {
        self.regions[region].owner.expand()
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The type of every value that was ever made.
    pub fn value_types(&self) -> impl Iterator<Item = Type> {
        self.values.values().map(|value| value.ty)
    }

    #[inline]
    pub fn types_of(&self, values: &[Value]) -> impl ExactSizeIterator<Item = Type> + Clone {
        values.iter().map(|&value| self.type_of(value))
    }

    #[inline]
    pub fn definition(&self, value: Value) -> Def {
        self.values[value].def
    }

    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        match self.definition(value) {
            Def::Result { op, .. } => Some(op),
            _ => None,
        }
    }

    /// The block of the value's op, or the block that takes the value as an argument. A removed or replaced
    /// value has none.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.definition(value) {
            Def::Result { op, .. } => self.block_of(op),
            Def::Argument { block, .. } => Some(block),
            Def::Alias(_) | Def::None => None,
        }
    }

    /// The value that now stands for `value`, at the end of its chain of replacements.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Def::Alias(replacement) = self.definition(value) {
            value = replacement;
        }
        value
    }

    #[inline]
    pub fn label(&self, value: Value) -> Label {
        self.values[value].label
    }

    /// The place of the value's name in its definition.
    #[inline]
    pub fn value_span(&self, value: Value) -> Span {
        self.values[value].span
    }
}
