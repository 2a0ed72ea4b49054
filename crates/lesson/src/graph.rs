//! The control-flow graph of a function, with the names by which a lesson speaks of its blocks.
//!
//! A *node* is the position of a block in the function's root region. A block in a nested region has no node.

use phiground_ir::analysis::{Cfg, DominatorTree};
use phiground_ir::{Block, Body, Context, Label, Spelling};
use rustc_hash::FxHashMap;

use crate::wording::list_in_words;

pub struct BlockGraph {
    /// The function as it is before the lesson's pass.
    pub body: Body,
    pub cfg: Cfg,
    pub tree: DominatorTree,
    /// The name of each node. Names have no sigils, and are all different.
    pub names: Vec<String>,
    spelling: &'static Spelling,
}

impl BlockGraph {
    pub fn new(context: &Context, body: Body) -> Self {
        let cfg = Cfg::new(&body, Body::ROOT);
        let tree = DominatorTree::new(&cfg);
        let labels = body.blocks(Body::ROOT).iter().enumerate().map(|(position, &block)| {
            let fallback = if position == 0 { "entry".into() } else { format!("bb{position}") };
            (body.block_label(block), fallback)
        });
        let names = distinct_names(context, labels);
        Self { body, cfg, tree, names, spelling: &context.language.spelling }
    }

    pub fn nodes(&self) -> std::ops::Range<u32> {
        0..self.names.len() as u32
    }

    /// Whether the function has more than one block.
    pub fn has_branches(&self) -> bool {
        self.names.len() > 1
    }

    /// Whether the function has an op with regions, such as `scf.for`.
    pub fn is_structured(&self) -> bool {
        has_nested_regions(&self.body)
    }

    /// The node of a block, unless the block is in a nested region.
    pub fn node(&self, block: Block) -> Option<u32> {
        let node = self.body.block_index(block);
        (self.body.blocks(Body::ROOT).get(node as usize) == Some(&block)).then_some(node)
    }

    /// The node that holds a block, however deeply the block is nested. A block that a pass has made has none.
    pub fn enclosing_node(&self, block: Block) -> Option<u32> {
        if block.as_u32() as usize >= self.body.block_count() {
            return None;
        }
        let outer = |&block: &Block| self.body.block_of(self.body.region_owner(self.body.region_of(block)?)?);
        self.node(std::iter::successors(Some(block), outer).last()?)
    }

    /// The reachable predecessors of a node, each once.
    pub fn predecessors(&self, node: u32) -> Vec<u32> {
        let mut nodes = self.cfg.predecessors[node].to_vec();
        nodes.retain(|&from| self.tree.is_reachable(from));
        nodes.dedup();
        nodes
    }

    pub fn name(&self, node: u32) -> &str {
        &self.names[node as usize]
    }

    pub fn names_of(&self, nodes: &[u32]) -> Vec<String> {
        nodes.iter().map(|&node| self.name(node).into()).collect()
    }

    /// Spells a name from the program for a sentence: as its language does, and between backticks.
    pub fn quote(&self, name: &str) -> String {
        format!("`{}`", self.spelling.name(name))
    }

    pub fn quote_node(&self, node: u32) -> String {
        self.quote(self.name(node))
    }

    pub fn quote_nodes(&self, nodes: &[u32]) -> String {
        list_in_words(nodes.iter().map(|&node| self.quote_node(node)))
    }
}

pub fn has_nested_regions(body: &Body) -> bool {
    body.region_count() > 1 && body.nested_ops(Body::ROOT).any(|op| !body.regions(op).is_empty())
}

/// The text of each label, or else the fallback beside it. A name that is already taken gets `#2`, `#3` and so on.
pub fn distinct_names(context: &Context, labels: impl Iterator<Item = (Label, String)>) -> Vec<String> {
    let mut counts = FxHashMap::<String, usize>::default();
    let name = |(label, fallback): (Label, String)| {
        let name = context.label_text(label).unwrap_or(fallback);
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { name } else { format!("{name}#{count}") }
    };
    labels.map(name).collect()
}
