//! Decides which values share a slot. Each phi starts as a *class* of its own, and takes in its operands' classes
//! where their live ranges do not overlap. The copies in the deepest loops are tried first.
//!
//! *Points* number the starts of blocks and the ops of the function's graph, in the order of the text. A value is live
//! from the point that defines it up to, but not including, the point of its last use.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{Liveness, Loops, Uses};
use phiground_ir::budget::{Meter, OverLimit};
use phiground_ir::{Block, Body, Context, Label, Meaning, Op, Value};
use rustc_hash::FxHashMap;

use super::PASS;
use crate::driver::Unit;
use crate::remark::{merge_name, remark, value_name};

/// Live ranges can be quadratic in the size of a function. Once this much work is done, the other copies stay.
const WORK_PER_OP: usize = 200;
const BASE_WORK: usize = 100_000;

/// The values that share one slot. The first is a phi.
pub(super) type Class = Vec<Value>;

/// The copy of `operand` into `merge` on an edge out of `source`.
struct Affinity {
    merge: Value,
    operand: Value,
    source: Block,
}

pub(super) fn run(merges: &[Value], Unit { context, body, log, .. }: &mut Unit) -> Vec<Class> {
    let mut coalescer = Coalescer::new(body);
    merges.iter().for_each(|&merge| _ = coalescer.group_of(merge));
    for Affinity { merge, operand, source } in coalescer.affinities(context) {
        let outcome = coalescer.join(merge, operand);
        log.count("copies coalesced", usize::from(outcome == Ok(true)));
        log.remark(PASS, || {
            let operand = value_name(context, body, operand);
            let name = merge_name(context, body, merge);
            let copy =
                format!("the copy of {operand} into {name} after {}", body.show_block(context, source));
            let (verb, why) = match outcome {
                Ok(true) => ("coalesced", "the two are never live at once, so they share one place"),
                Ok(false) => ("kept", "the two, or values that share their places, are live at once"),
                Err(OverLimit) => ("kept", "the live ranges of this function are too long to compare"),
            };
            remark(body.value_span(merge), format!("{verb} {copy}"), why)
        });
    }
    let mut classes = Vec::new();
    for &merge in merges {
        let group = coalescer.group_of(merge);
        let mut members = std::mem::take(&mut coalescer.groups[group].members);
        if let Some(position) = members.iter().position(|&member| member == merge) {
            members.swap(0, position);
            classes.push(members);
        }
    }
    classes
}

/// A class while it grows.
#[derive(Default)]
struct Group {
    members: Vec<Value>,
    /// The end of each stretch in which a member is live, by its start. The map is empty until it is first needed.
    ranges: BTreeMap<u32, u32>,
}

struct Coalescer<'a> {
    body: &'a Body,
    uses: Uses,
    liveness: Liveness,
    /// The point of each op. An op in a nested region has the point of the outermost op around it.
    points: SecondaryMap<Op, u32>,
    /// The first point of each node, and then the end of the last.
    starts: Vec<u32>,
    groups: Vec<Group>,
    group_numbers: SecondaryMap<Value, Option<usize>>,
    meter: Meter,
}

impl<'a> Coalescer<'a> {
    fn new(body: &'a Body) -> Self {
        let mut points = SecondaryMap::new();
        let mut starts = vec![0];
        let mut point = 0;
        for &block in body.blocks(Body::ROOT) {
            for op in body.ops(block) {
                point += 1;
                points[op] = point;
                let nested = body.regions(op).iter().flat_map(|&region| body.nested_ops(region));
                nested.for_each(|inner| points[inner] = point);
            }
            point += 1;
            starts.push(point);
        }
        Self {
            body,
            uses: Uses::new(body),
            liveness: Liveness::default(),
            points,
            starts,
            groups: Vec::new(),
            group_numbers: SecondaryMap::new(),
            meter: Meter::new(BASE_WORK + WORK_PER_OP * point as usize),
        }
    }

    /// Lists the copies that are worth a try. So far only the phis that need slots have groups.
    fn affinities(&self, context: &Context) -> Vec<Affinity> {
        let body = self.body;
        let may_live_in_slot = |value: Value| match body.defining_op(value) {
            None => {
                self.group_numbers[value].is_some() || body.defining_block(value) == body.entry(Body::ROOT)
            }
            // In a language with variables, a constant that has a name is an assignment.
            Some(op) if body.meaning(op).is_constant() => {
                context.language.has_variables && body.label(value) != Label::None && !body.is_inline(op)
            }
            Some(op) => !body.is_inline(op) && body.meaning(op) != Meaning::Alloca && body.next(op).is_some(),
        };
        let mut affinities = Vec::new();
        for &source in body.blocks(Body::ROOT) {
            for &edge in body.exits(source) {
                for (&merge, &operand) in
                    body.arguments(body.target(edge)).iter().zip(body.edge_arguments(edge))
                {
                    if self.group_numbers[merge].is_some() && operand != merge && may_live_in_slot(operand) {
                        affinities.push(Affinity { merge, operand, source });
                    }
                }
            }
        }
        let graph = body.graph(Body::ROOT);
        let loops = Loops::new(&graph.cfg, &graph.tree);
        affinities.sort_by_key(|affinity| Reverse(loops.depth(body.block_index(affinity.source))));
        affinities
    }

    fn group_of(&mut self, value: Value) -> usize {
        *self.group_numbers[value].get_or_insert_with(|| {
            self.groups.push(Group { members: vec![value], ranges: BTreeMap::new() });
            self.groups.len() - 1
        })
    }

    /// Puts two values in one group unless they interfere, and returns whether they are in one now.
    fn join(&mut self, merge: Value, operand: Value) -> Result<bool, OverLimit> {
        let mut pair = [merge, operand].map(|value| self.group_of(value));
        if pair[0] == pair[1] {
            return Ok(true);
        }
        for group in pair {
            if self.groups[group].ranges.is_empty() {
                self.groups[group].ranges = self.live_ranges(self.groups[group].members[0])?;
            }
        }
        pair.sort_by_key(|&group| self.groups[group].ranges.len());
        let [small, large] = pair;
        self.meter.charge(self.groups[small].ranges.len())?;
        let overlaps = |(&start, &end): (&u32, &u32)| {
            self.groups[large]
                .ranges
                .range(..end)
                .next_back()
                .is_some_and(|(_, &other_end)| other_end > start)
        };
        if self.groups[small].ranges.iter().any(overlaps) {
            return Ok(false);
        }
        let Group { members, ranges } = std::mem::take(&mut self.groups[small]);
        members.iter().for_each(|&member| self.group_numbers[member] = Some(large));
        self.groups[large].members.extend(members);
        self.groups[large].ranges.extend(ranges);
        Ok(true)
    }

    /// A value that is never used still has one point, since its definition writes the slot.
    fn live_ranges(&mut self, value: Value) -> Result<BTreeMap<u32, u32>, OverLimit> {
        let body = self.body;
        let cfg = &body.graph(Body::ROOT).cfg;
        self.meter.charge(1)?;
        let node_at = |point: u32| self.starts.partition_point(|&start| start <= point) as u32 - 1;
        let home = body.defining_block(value).map_or(0, |block| body.block_index(block));
        let defined = body.defining_op(value).map_or(self.starts[home as usize], |op| self.points[op]);
        let mut ends = FxHashMap::from_iter([(home, defined + 1)]);
        for used in self.uses[value].iter().filter(|used| !body.meaning(used.user).is_debug_record()) {
            let point = self.points[used.user];
            // The copy of an edge's argument comes after the terminator.
            let end = ends.entry(node_at(point)).or_default();
            *end = (point + u32::from(used.edge.is_some())).max(*end);
        }
        let readers = ends.keys().copied().filter(|&node| node != home);
        let live_in = self.liveness.solve(cfg, [home], readers);
        let mut work = 0;
        for &predecessor in live_in.iter().flat_map(|&node| &cfg.predecessors[node]) {
            ends.insert(predecessor, self.starts[predecessor as usize + 1]);
            work += 1;
        }
        if self.meter.charge(work).is_err() {
            self.meter = Meter::new(0);
            return Err(OverLimit);
        }
        let start = |node: u32| if node == home { defined } else { self.starts[node as usize] };
        Ok(ends.into_iter().map(|(node, end)| (start(node), end)).collect())
    }
}
