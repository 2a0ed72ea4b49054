//! One stage of legalisation on one function.
//!
//! The blocks are visited in reverse postorder, so a value's parts are known before its uses. An op that has an
//! expansion gets the parts of its operands, and is removed. Any other op gets its operands whole.

use phiground_ir::analysis::Cfg;
use phiground_ir::budget::{Meter, OverLimit};
use phiground_ir::{Block, Body, Context, Meaning, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::emit::Emitter;
use super::{Declaration, Shape, Stage, demand, vectors, wide};

/// The parts of a value. A value of a legal type is its own only part.
pub(super) type Parts = Vec<Value>;

/// An op that is being expanded.
pub(super) struct Source {
    pub op: Op,
    pub meaning: Meaning,
    pub operands: Vec<Parts>,
    pub operand_types: Vec<Type>,
    pub result_types: Vec<Type>,
}

/// What the stages leave behind for one function.
pub(super) struct Rewrite {
    /// Counts the new ops, and the parts that ops and edges name.
    pub meter: Meter,
    pub origins: FxHashMap<Value, Value>,
    pub declarations: Vec<Declaration>,
}

struct Walker<'a> {
    stage: Stage,
    context: &'a mut Context,
    body: &'a mut Body,
    rewrite: &'a mut Rewrite,
    demanded: FxHashSet<Value>,
    /// The values before this one were there when the stage began.
    first_new_value: usize,
    /// The values that no longer exist whole.
    parts: FxHashMap<Value, Parts>,
    /// The arguments that a block had, if some have been split.
    old_arguments: FxHashMap<Block, Vec<Value>>,
    /// The splits and the joins that the current block has made so far.
    splits: FxHashMap<Value, Parts>,
    joins: FxHashMap<Value, Value>,
}

impl Rewrite {
    pub fn new(meter: Meter) -> Self {
        Self { meter, origins: FxHashMap::default(), declarations: Vec::new() }
    }

    pub fn run(&mut self, stage: Stage, context: &mut Context, body: &mut Body) -> Result<(), OverLimit> {
        if !body.value_types().any(|ty| stage.shape(context, ty).is_some()) {
            return Ok(());
        }
        let demanded = demand::values_to_split(
            body,
            |value| stage.shape(context, body.type_of(value)).is_some(),
            |op| stage.computes(context, body, op),
        );
        let region_count = body.region_count();
        let mut walker = Walker {
            stage,
            first_new_value: body.value_count(),
            context,
            body,
            rewrite: self,
            demanded,
            parts: FxHashMap::default(),
            old_arguments: FxHashMap::default(),
            splits: FxHashMap::default(),
            joins: FxHashMap::default(),
        };
        walker.walk()?;
        body.resolve_aliases();
        // An expansion writes its loops and its conditions as regions.
        if body.region_count() > region_count {
            crate::flatten(context, body);
        }
        Ok(())
    }
}

impl Stage {
    /// Whether the op needs the parts of its operands, as opposed to only moving them.
    fn computes(self, context: &Context, body: &Body, op: Op) -> bool {
        match self {
            Self::Vectors => vectors::computes(body.view(context, op)),
            Self::WideIntegers => wide::computes(body.meaning(op)),
        }
    }
}

impl Walker<'_> {
    fn walk(&mut self) -> Result<(), OverLimit> {
        let blocks = self.body.blocks(Body::ROOT).to_vec();
        let order = Cfg::new(self.body, Body::ROOT).reverse_postorder();
        let reachable = Vec::from_iter(order.into_iter().map(|index| blocks[index as usize]));
        // The entry's arguments are the function's, and keep their types.
        for &block in &reachable[1..] {
            self.split_arguments(block)?;
        }
        for &block in &reachable {
            self.block(block, true)?;
        }
        // Unreachable code may use a value before it defines it. The back end skips it, so it need only stay valid.
        let reachable = FxHashSet::from_iter(reachable);
        blocks
            .into_iter()
            .filter(|block| !reachable.contains(block))
            .try_for_each(|block| self.block(block, false))
    }

    fn split_arguments(&mut self, block: Block) -> Result<(), OverLimit> {
        if !self.body.arguments(block).iter().any(|argument| self.demanded.contains(argument)) {
            return Ok(());
        }
        let old = self.body.arguments(block).to_vec();
        let mut new = Vec::new();
        for &argument in &old {
            let (Some(Shape { part, count }), true) =
                (self.shape_of(argument), self.demanded.contains(&argument))
            else {
                new.push(argument);
                continue;
            };
            self.rewrite.meter.charge(count)?;
            let label = self.body.label(argument);
            let span = self.body.value_span(argument);
            let parts = Vec::from_iter((0..count).map(|_| self.body.create_value(part, label, span)));
            new.extend(&parts);
            self.record_origin(&parts, argument);
            self.parts.insert(argument, parts);
        }
        self.body.set_arguments(block, &new);
        self.old_arguments.insert(block, old);
        Ok(())
    }

    fn block(&mut self, block: Block, is_reachable: bool) -> Result<(), OverLimit> {
        self.splits = FxHashMap::default();
        self.joins = FxHashMap::default();
        for op in Vec::from_iter(self.body.ops(block)) {
            let op_count = self.body.op_count();
            if is_reachable && self.should_expand(op) && self.expand(op)? {
                self.body.remove(op);
            } else {
                self.keep(op)?;
            }
            self.rewrite.meter.charge(self.body.op_count() - op_count)?;
        }
        Ok(())
    }

    fn should_expand(&self, op: Op) -> bool {
        let mut values = self.body.operands(op).iter().chain(self.body.results(op));
        if !values.any(|&value| self.shape_of(value).is_some()) {
            return false;
        }
        let view = self.body.view(self.context, op);
        // A vector that is too long, or has lanes of an unknown kind, is left for the back end to refuse.
        let is_unsplittable = |&value: &Value| {
            self.shape_of(value).is_none() && self.context[self.body.type_of(value)].element().is_some()
        };
        if view.operands().iter().chain(view.results()).any(is_unsplittable) {
            return false;
        }
        let has_parts = view.operands().first().is_some_and(|first| self.parts.contains_key(first));
        let is_demanded = view.results().first().is_some_and(|first| self.demanded.contains(first));
        self.stage.computes(self.context, self.body, op)
            || (self.stage == Stage::Vectors && vectors::is_better_by_lanes(view, has_parts, is_demanded))
    }

    /// Writes the expansion of an op in front of it. Returns false if the op has to stay.
    fn expand(&mut self, op: Op) -> Result<bool, OverLimit> {
        let operands = self.body.operands(op).to_vec();
        let results = self.body.results(op).to_vec();
        let source = Source {
            op,
            meaning: self.body.meaning(op),
            operands: operands.iter().map(|&operand| self.parts_of(operand, op)).collect::<Result<_, _>>()?,
            operand_types: self.body.types_of(&operands).collect(),
            result_types: self.body.types_of(&results).collect(),
        };
        let mut emit = Emitter::before(op, self.context, self.body);
        let expansion = match self.stage {
            Stage::Vectors => vectors::expand(&mut emit, &source, &mut self.rewrite.declarations),
            Stage::WideIntegers => wide::expand(&mut emit, &source),
        };
        // A call of an intrinsic may claim any type for its result.
        let Some(expansion) = expansion.filter(|expansion| self.fits(&results, expansion)) else {
            return Ok(false);
        };
        for (result, parts) in results.into_iter().zip(expansion) {
            self.rewrite.meter.charge(parts.len())?;
            if self.shape_of(result).is_some() {
                self.record_origin(&parts, result);
                self.parts.insert(result, parts);
            } else {
                if self.is_new(parts[0]) {
                    self.rewrite.origins.remove(&parts[0]);
                }
                self.record_origin(&parts, result);
                self.body.replace(result, parts[0]);
            }
        }
        Ok(true)
    }

    fn fits(&self, results: &[Value], expansion: &[Parts]) -> bool {
        let fits = |(&result, parts): (&Value, &Parts)| {
            let whole = Shape { part: self.body.type_of(result), count: 1 };
            let Shape { part, count } = self.shape_of(result).unwrap_or(whole);
            parts.len() == count && self.body.types_of(parts).all(|ty| ty == part)
        };
        results.len() == expansion.len() && results.iter().zip(expansion).all(fits)
    }

    /// Gives an op that stays whole values for its operands, and gives its edges what their targets now take.
    fn keep(&mut self, op: Op) -> Result<(), OverLimit> {
        if self.body.meaning(op).is_debug_record() {
            // The listing has no debug information.
            if self.body.operands(op).iter().any(|operand| self.parts.contains_key(operand)) {
                self.body.remove(op);
            }
            return Ok(());
        }
        let nested = self.body.regions(op).iter().flat_map(|&region| self.body.nested_ops(region));
        for user in Vec::from_iter(nested).into_iter().chain([op]) {
            for index in 0..self.body.operands(user).len() {
                let operand = self.body.operands(user)[index];
                if self.parts.contains_key(&operand) {
                    self.body.operands_mut(user)[index] = self.whole(operand, op)?;
                    self.body.set_inline(user, false);
                }
            }
            for index in 0..self.body.edges(user).len() {
                let edge = self.body.edges(user)[index];
                let target = self.body.target(edge);
                let mut arguments = Vec::new();
                for (position, passed) in self.body.edge_arguments(edge).to_vec().into_iter().enumerate() {
                    match self.old_arguments.get(&target) {
                        Some(old) if self.parts.contains_key(&old[position]) => {
                            arguments.extend(self.parts_of(passed, op)?);
                        }
                        _ => arguments.push(self.whole(passed, op)?),
                    }
                }
                self.body.set_edge_arguments(edge, &arguments);
            }
        }
        Ok(())
    }

    /// The parts of a value. If it is whole, it is split in front of `user`.
    fn parts_of(&mut self, value: Value, user: Op) -> Result<Parts, OverLimit> {
        let Some(Shape { part, count }) = self.shape_of(value) else {
            return Ok(vec![self.body.resolve(value)]);
        };
        self.rewrite.meter.charge(count)?;
        if let Some(parts) = self.parts.get(&value).or(self.splits.get(&value)) {
            return Ok(parts.clone());
        }
        let parts = Emitter::before(user, self.context, self.body).split(value, part, count);
        self.record_origin(&parts, value);
        self.splits.insert(value, parts.clone());
        Ok(parts)
    }

    /// A value as a whole. If it has been split, it is joined in front of `user`.
    fn whole(&mut self, value: Value, user: Op) -> Result<Value, OverLimit> {
        let Some(parts) = self.parts.get(&value) else { return Ok(value) };
        if let Some(&joined) = self.joins.get(&value) {
            return Ok(joined);
        }
        self.rewrite.meter.charge(parts.len())?;
        let ty = self.body.type_of(value);
        let joined = Emitter::before(user, self.context, self.body).join(parts, ty);
        self.record_origin(&[joined], value);
        self.joins.insert(value, joined);
        Ok(joined)
    }

    /// A shuffle passes on the lanes of other vectors, so a part keeps the first origin that it gets.
    fn record_origin(&mut self, parts: &[Value], whole: Value) {
        let origin = self.rewrite.origins.get(&whole).copied().unwrap_or(whole);
        for &part in parts {
            if self.is_new(part) {
                self.rewrite.origins.entry(part).or_insert(origin);
            }
        }
    }

    fn is_new(&self, value: Value) -> bool {
        value.as_u32() as usize >= self.first_new_value
    }

    fn shape_of(&self, value: Value) -> Option<Shape> {
        self.stage.shape(self.context, self.body.type_of(value))
    }
}
