//! The loops of a function as one tree: the natural loops of each graph of blocks, and the structured loops.
//!
//! Loops are numbered from 1, each after the loop around it. Number 0 stands for the function itself.

use std::ops::Index;

use cranelift_entity::{EntitySet, SecondaryMap};
use phiground_ir::analysis::{Cfg, DominatorTree, Loop, Loops};
use phiground_ir::table::Effects;
use phiground_ir::{Block, Body, Context, Edge, Meaning, Op, OpRef, Region, Span, Type};

use crate::cells::may_write;

/// The most writes of one loop that are compared with a load.
pub(super) const MAX_WRITES: usize = 100;

pub(super) struct Nest {
    loops: Vec<LoopFacts>,
    /// The tree of the loops. One loop contains another exactly if it dominates the other in this tree.
    tree: DominatorTree,
    innermost: SecondaryMap<Block, u32>,
    /// The reachable blocks in which ops may be moved, each after the blocks that define the values that it uses.
    pub blocks: Vec<Block>,
    certain: EntitySet<Op>,
}

pub(super) struct LoopFacts {
    pub parent: u32,
    pub entrance: Entrance,
    /// Whether each way into the loop can be led through a preheader. An exception or a computed goto cannot.
    pub can_have_preheader: bool,
    /// The ops in the loop that may write memory. The list ends when it is longer than [`MAX_WRITES`].
    pub writes: Vec<Op>,
    pub span: Span,
}

/// Where the ops that leave a loop go.
pub(super) enum Entrance {
    /// In front of a structured loop, or of the one jump into a natural loop.
    Before(Op),
    /// Into a new preheader on these edges.
    Edges { header: Block, edges: Vec<Edge> },
}

impl Nest {
    pub fn new(context: &Context, body: &Body) -> Self {
        let mut finder = Finder {
            context,
            body,
            loops: Vec::new(),
            innermost: SecondaryMap::new(),
            blocks: Vec::new(),
            certain: EntitySet::new(),
            pending: vec![(Body::ROOT, 0)],
        };
        while let Some((region, around)) = finder.pending.pop() {
            finder.visit_region(region, around);
        }
        let Finder { mut loops, innermost, blocks, certain, .. } = finder;
        for inner in (0..loops.len()).rev() {
            if let Some(outer) = (loops[inner].parent as usize).checked_sub(1) {
                let writes = loops[inner].writes.clone();
                loops[outer].add_writes(writes);
            }
        }
        let edges = loops.iter().zip(1..).map(|(facts, number)| (facts.parent, number)).collect();
        let tree = DominatorTree::new(&Cfg::from_edges(loops.len() + 1, edges));
        Self { loops, tree, innermost, blocks, certain }
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// The innermost loop that holds a block.
    pub fn around(&self, block: Block) -> u32 {
        self.innermost[block]
    }

    /// Whether `inner` is `outer`, or a loop inside it.
    pub fn contains(&self, outer: u32, inner: u32) -> bool {
        self.tree.dominates(outer, inner)
    }

    /// Whether the op is certain to run each time that its innermost loop is entered.
    pub fn is_certain(&self, op: Op) -> bool {
        self.certain.contains(op)
    }
}

impl Index<u32> for Nest {
    type Output = LoopFacts;

    fn index(&self, number: u32) -> &LoopFacts {
        &self.loops[number as usize - 1]
    }
}

impl LoopFacts {
    fn add_writes(&mut self, writes: impl IntoIterator<Item = Op>) {
        let room = (MAX_WRITES + 1).saturating_sub(self.writes.len());
        self.writes.extend(writes.into_iter().take(room));
    }
}

struct Finder<'a> {
    context: &'a Context,
    body: &'a Body,
    loops: Vec<LoopFacts>,
    innermost: SecondaryMap<Block, u32>,
    blocks: Vec<Block>,
    certain: EntitySet<Op>,
    /// The regions that are still to be visited, each with the innermost loop around it.
    pending: Vec<(Region, u32)>,
}

impl Finder<'_> {
    fn visit_region(&mut self, region: Region, around: u32) {
        let body = self.body;
        let blocks = body.blocks(region);
        blocks.iter().for_each(|&block| self.innermost[block] = around);
        if blocks.len() < 2 {
            return blocks.iter().for_each(|&block| self.visit_block(block));
        }
        let graph = body.graph(region);
        let natural = Loops::new(&graph.cfg, &graph.tree);
        let mut numbers = SecondaryMap::<Loop, u32>::new();
        for (id, data) in natural.iter().rev() {
            let header = blocks[data.header as usize];
            let mut outside: Vec<u32> = graph.cfg.predecessors[data.header].to_vec();
            outside.retain(|&from| graph.tree.is_reachable(from) && !natural.contains(id, from));
            outside.sort_unstable();
            outside.dedup();
            let branches: Vec<Op> =
                outside.iter().filter_map(|&from| body.last_op(blocks[from as usize])).collect();
            let parent = data.parent.map_or(around, |parent| numbers[parent]);
            numbers[id] = self.add_natural_loop(header, &branches, parent);
        }
        for (node, &block) in (0..).zip(blocks) {
            natural.innermost(node).into_iter().for_each(|id| self.innermost[block] = numbers[id]);
        }
        natural.iter().for_each(|(_, data)| self.mark_certain(blocks[data.header as usize]));
        graph.tree.preorder().iter().for_each(|&node| self.visit_block(blocks[node as usize]));
    }

    /// `branches` are the terminators outside the loop that lead to its header.
    fn add_natural_loop(&mut self, header: Block, branches: &[Op], parent: u32) -> u32 {
        let body = self.body;
        let is_plain = |&branch: &Op| match body.meaning(branch) {
            Meaning::Branch | Meaning::CondBranch | Meaning::Switch => true,
            Meaning::Invoke => body.target(body.edges(branch)[1]) != header,
            _ => false,
        };
        let entrance = match *branches {
            [jump] if body.meaning(jump) == Meaning::Branch => Entrance::Before(jump),
            _ => {
                let edges = branches.iter().flat_map(|&branch| body.edges(branch)).copied();
                Entrance::Edges { header, edges: edges.filter(|&edge| body.target(edge) == header).collect() }
            }
        };
        let can_have_preheader = !branches.is_empty() && branches.iter().all(is_plain);
        self.add_loop(LoopFacts {
            parent,
            entrance,
            can_have_preheader,
            writes: Vec::new(),
            span: body.block_span(header),
        })
    }

    fn add_loop(&mut self, facts: LoopFacts) -> u32 {
        self.loops.push(facts);
        self.loops.len() as u32
    }

    fn visit_block(&mut self, block: Block) {
        let body = self.body;
        let around = self.innermost[block];
        self.blocks.push(block);
        for op in body.ops(block).map(|op| body.view(self.context, op)) {
            let is_opaque = matches!(op.meaning(), Meaning::Unknown | Meaning::Other(_));
            let regions = body.regions(op.op);
            if let Some(index) = (around as usize).checked_sub(1) {
                self.loops[index].add_writes(may_write(op).then_some(op.op));
                // Nothing leaves the regions of an op that we do not interpret, but their writes count.
                for &region in if is_opaque { regions } else { &[] } {
                    let nested = body.nested_ops(region).filter(|&op| may_write(body.view(self.context, op)));
                    self.loops[index].add_writes(nested);
                }
            }
            if !is_opaque && !regions.is_empty() {
                let inside =
                    if is_structured_loop(op) { self.add_structured_loop(op, around) } else { around };
                self.pending.extend(regions.iter().map(|&region| (region, inside)));
            }
        }
    }

    fn add_structured_loop(&mut self, op: OpRef, parent: u32) -> u32 {
        let body = self.body;
        if always_enters_first_region(op) {
            body.entry(body.regions(op.op)[0]).into_iter().for_each(|entry| self.mark_certain(entry));
        }
        let entrance = Entrance::Before(op.op);
        self.add_loop(LoopFacts {
            parent,
            entrance,
            can_have_preheader: true,
            writes: Vec::new(),
            span: op.span(),
        })
    }

    /// Marks the ops from the start of a loop up to the first that may branch, stop the program or never end.
    fn mark_certain(&mut self, header: Block) {
        let body = self.body;
        let mut next = body.first_op(header);
        while let Some(op) = next
            && self.certain.insert(op)
        {
            next = match (body.meaning(op), body.edges(op)) {
                (Meaning::Branch, &[edge]) if self.innermost[body.target(edge)] == self.innermost[header] => {
                    body.first_op(body.target(edge))
                }
                (Meaning::Debug(_), _) => body.next(op),
                _ if body.view(self.context, op).effects() == Effects::Anything
                    || !body.regions(op).is_empty() =>
                {
                    None
                }
                _ => body.next(op),
            };
        }
    }
}

fn is_structured_loop(op: OpRef) -> bool {
    matches!(op.meaning(), Meaning::For | Meaning::While | Meaning::Parallel | Meaning::Forall)
}

fn always_enters_first_region(op: OpRef) -> bool {
    let bound = |position: usize| op.body.constant_int(op.context, op.operands()[position]);
    match op.meaning() {
        Meaning::While => true,
        // Bounds that are not negative compare the same, whether the loop reads them as signed or not.
        Meaning::For if op.operand_type(0) != Type::I1 => {
            bound(0).zip(bound(1)).is_some_and(|(lower, upper)| (0..upper).contains(&lower))
        }
        _ => false,
    }
}
