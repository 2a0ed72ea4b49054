//! The control-flow graph of one region, over the positions of its blocks.

use std::collections::VecDeque;
use std::ops::Index;

use crate::{Block, Body, Edge, Region};

/// A list for each of the keys `0..n`, all in one allocation.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups `(key, item)` pairs by key. Each list keeps the order of its pairs.
    pub fn group(keys: usize, pairs: &[(u32, T)]) -> Self {
        let mut starts = vec![0u32; keys + 1];
        for &(key, _) in pairs {
            starts[key as usize] += 1;
        }
        for key in 1..=keys {
            starts[key] += starts[key - 1];
        }
        let mut items: Vec<T> = pairs.iter().map(|&(_, item)| item).collect();
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }

    pub fn key_count(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: u32) -> &[T] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

/// A control-flow graph. Node 0 is the entry, and two edges between the same nodes are listed twice.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub successors: Lists<u32>,
    pub predecessors: Lists<u32>,
}

impl Cfg {
    /// The nodes are the [`Body::block_index`] of the region's blocks.
    pub fn new(body: &Body, region: Region) -> Self {
        let blocks = body.blocks(region);
        let mut edges = Vec::with_capacity(2 * blocks.len());
        for (from, &block) in (0..).zip(blocks) {
            let targets = body.exits(block).iter().map(|&edge| body.target(edge));
            let inside = targets.filter(|&target| body.region_of(target) == Some(region));
            edges.extend(inside.map(|target| (from, body.block_index(target))));
        }
        Self::from_edges(blocks.len(), edges)
    }

    pub fn from_edges(nodes: usize, mut edges: Vec<(u32, u32)>) -> Self {
        let successors = Lists::group(nodes, &edges);
        edges.iter_mut().for_each(|(from, to)| std::mem::swap(from, to));
        Self { successors, predecessors: Lists::group(nodes, &edges) }
    }

    pub fn node_count(&self) -> usize {
        self.successors.key_count()
    }

    pub fn nodes(&self) -> std::ops::Range<u32> {
        0..self.node_count() as u32
    }

    /// The nodes that the entry reaches. Each comes before its successors, but for edges that close a cycle.
    pub fn reverse_postorder(&self) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.node_count());
        let mut is_seen = vec![false; self.node_count()];
        // Taking the last successor first puts the first one next in the order.
        let mut stack = Vec::from_iter((self.node_count() > 0).then(|| (0, self.successors[0].iter())));
        while let Some((node, successors)) = stack.last_mut() {
            is_seen[*node as usize] = true;
            match successors.rfind(|&&next| !is_seen[next as usize]) {
                Some(&next) => stack.push((next, self.successors[next].iter())),
                None => order.extend(stack.pop().map(|(node, _)| node)),
            }
        }
        order.reverse();
        order
    }

    /// A shortest path from the entry to `goal` that does not pass through `avoided`.
    pub fn path_avoiding(&self, goal: u32, avoided: u32) -> Option<Vec<u32>> {
        let mut next_on_path = vec![None; self.node_count()];
        let mut queue = VecDeque::from([goal]);
        while let Some(node) = queue.pop_front() {
            if node == 0 {
                return Some(std::iter::successors(Some(0), |&node| next_on_path[node as usize]).collect());
            }
            for &before in &self.predecessors[node] {
                if before != avoided && before != goal && next_on_path[before as usize].is_none() {
                    next_on_path[before as usize] = Some(node);
                    queue.push_back(before);
                }
            }
        }
        None
    }
}

/// For each position of a block in the root region: the edges into it and the blocks that they leave, in the
/// order of the text.
pub fn incoming_edges(body: &Body) -> Lists<(Block, Edge)> {
    let blocks = body.blocks(Body::ROOT);
    let exits = |&from| body.exits(from).iter().map(move |&edge| (body.target(edge), (from, edge)));
    let inside = blocks.iter().flat_map(exits).filter(|&(to, _)| body.region_of(to) == Some(Body::ROOT));
    Lists::group(blocks.len(), &inside.map(|(to, edge)| (body.block_index(to), edge)).collect::<Vec<_>>())
}
