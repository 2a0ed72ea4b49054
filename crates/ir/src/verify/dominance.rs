//! Each use must be dominated by its definition. An error comes with a path that shows why it is not.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::blocks::is_unordered;
use crate::analysis::Graph;
use crate::{Block, Body, BodyId, Def, Diagnostic, Meaning, Module, Op, Region, Unresolved, Value};

pub struct Dominance<'a> {
    module: &'a Module,
    id: BodyId,
    body: &'a Body,
    exempt: &'a Unresolved,
    /// For each region, while the walk is in it.
    open: Vec<Option<OpenRegion>>,
    visited: Vec<bool>,
    /// The block of each value that the walk has passed, unless its op has regions or edges.
    homes: Vec<PackedOption<Block>>,
    entry: PackedOption<Block>,
}

#[derive(Clone)]
struct OpenRegion {
    /// The op of this region that the walk is at, or inside of.
    current: Option<(Op, Block)>,
    unordered: bool,
}

enum Fault {
    /// The definition is gone, or is in a block that is gone. Only a faulty pass can cause this.
    Removed,
    OutsideItsRegion,
    DefinedLater,
    OwnResult,
    /// The value is the result of an invoke, which may have thrown.
    MayUnwind,
    Avoidable {
        region: Region,
        definition: Block,
        user: Block,
    },
}

/// Most values come from earlier in the user's block, or from the one that dominates all others.
#[inline(always)]
fn is_at_hand(home: PackedOption<Block>, user: PackedOption<Block>, entry: PackedOption<Block>) -> bool {
    (home == user) | (home == entry)
}

impl<'a> Dominance<'a> {
    pub fn new(module: &'a Module, id: BodyId, exempt: &'a Unresolved) -> Self {
        let body = &module.bodies[id];
        Self {
            module,
            id,
            body,
            exempt,
            open: vec![None; body.region_count()],
            visited: vec![false; body.op_count()],
            homes: vec![None.into(); body.value_count()],
            entry: body.entry(Body::ROOT).into(),
        }
    }

    pub fn enter_region(&mut self, region: Region) {
        let unordered = is_unordered(self.module, self.id, region);
        self.open[region.index()] = Some(OpenRegion { current: None, unordered });
    }

    pub fn leave_region(&mut self, region: Region) {
        self.open[region.index()] = None;
    }

    pub fn enter_block(&mut self, block: Block) {
        self.pass(self.body.arguments(block), block.into());
    }

    /// Checks the op's uses, and returns their number. A flat op has neither regions nor edges.
    #[inline]
    pub fn visit(&mut self, op: Op, is_flat: bool, errors: &mut Vec<Diagnostic>) -> usize {
        let (body, block) = (self.body, self.body.ops[op].block);
        self.visited[op.index()] = true;
        let (mut count, mut is_plain) = (0, body.regions(op).is_empty());
        for value in body.uses(op) {
            count += 1;
            is_plain &= is_at_hand(self.homes[value.index()], block, self.entry);
        }
        if !is_plain {
            self.examine(op, errors);
        }
        if is_flat {
            self.pass(body.results(op), block);
        }
        count
    }

    #[inline(always)]
    fn pass(&mut self, values: &[Value], block: PackedOption<Block>) {
        values.iter().for_each(|value| self.homes[value.index()] = block);
    }

    #[inline(never)]
    fn examine(&mut self, op: Op, errors: &mut Vec<Diagnostic>) {
        let body = self.body;
        let Some((block, region)) = body.block_of(op).and_then(|it| Some((it, body.region_of(it)?))) else {
            return;
        };
        self.open[region.index()].iter_mut().for_each(|open| open.current = Some((op, block)));
        // As in LLVM and MLIR, code that never runs may use anything.
        let runs = || self.graph(region).is_none_or(|graph| graph.tree.is_reachable(body.block_index(block)));
        // LLVM lets a debug record mention any value of its function.
        let is_free =
            || self.module.context.language.follows_llvm_verifier && body.meaning(op).is_debug_record();
        let mut reported = None;
        for value in body.uses(op) {
            if let Some(fault) = self.fault(value, block)
                && (matches!(fault, Fault::Removed | Fault::OutsideItsRegion) || runs() && !is_free())
                && reported.replace(value) != Some(value)
                && errors.len() < super::MAX_ERRORS
            {
                errors.push(self.explain(fault, value, op));
            }
        }
    }

    /// Only a region of several blocks needs one.
    #[inline]
    fn graph(&self, region: Region) -> Option<&'a Graph> {
        (self.body.blocks(region).len() > 1).then(|| &**self.body.graph(region))
    }

    #[inline]
    fn fault(&self, value: Value, user: Block) -> Option<Fault> {
        let body = self.body;
        let (defining_op, definition) = match body.definition(value) {
            Def::Result { op, .. } => (Some(op), body.block_of(op)),
            Def::Argument { block, .. } => (None, Some(block)),
            Def::None if self.exempt.values.contains(&(self.id, value)) => return None,
            Def::None | Def::Alias(_) => (None, None),
        };
        let Some((definition, region)) = definition.zip(definition.and_then(|block| body.region_of(block)))
        else {
            return Some(Fault::Removed);
        };
        let Some(open) = &self.open[region.index()] else { return Some(Fault::OutsideItsRegion) };
        let (current, user) = open.current.map_or((None, user), |(op, block)| (Some(op), block));
        if definition != user {
            let tree = &self.graph(region)?.tree;
            let dominates = tree.dominates(body.block_index(definition), body.block_index(user));
            return match defining_op {
                _ if !dominates => Some(Fault::Avoidable { region, definition, user }),
                Some(op) if body.meaning(op) == Meaning::Invoke => self.after_unwinding(op, user, region),
                _ => None,
            };
        }
        match defining_op.filter(|_| !open.unordered)? {
            op if Some(op) == current => self.own_result(op, value),
            op => (!self.visited[op.index()]).then_some(Fault::DefinedLater),
        }
    }

    /// A terminator may pass its own result along an edge, unless that is the edge of an exception.
    fn own_result(&self, op: Op, value: Value) -> Option<Fault> {
        let body = self.body;
        let passes = |&edge| body.edge_arguments(edge).contains(&value);
        match body.meaning(op) {
            _ if body.operands(op).contains(&value) => Some(Fault::OwnResult),
            Meaning::Invoke => body.edges(op).get(1).is_some_and(passes).then_some(Fault::MayUnwind),
            Meaning::OtherTerminator => None,
            _ => Some(Fault::OwnResult),
        }
    }

    /// In LLVM IR, the edge on which an invoke returns must itself dominate each use of its result.
    fn after_unwinding(&self, invoke: Op, user: Block, region: Region) -> Option<Fault> {
        let body = self.body;
        let Graph { cfg, tree } =
            self.graph(region).filter(|_| self.module.context.language.follows_llvm_verifier)?;
        let from = body.block_index(body.block_of(invoke)?);
        let normal = body.block_index(body.target(*body.edges(invoke).first()?));
        let enters_otherwise =
            |&other: &u32| other != from && tree.is_reachable(other) && !tree.dominates(normal, other);
        let dominates = tree.dominates(normal, body.block_index(user));
        (!dominates || cfg.predecessors[normal].iter().any(enters_otherwise)).then_some(Fault::MayUnwind)
    }

    /// The phi that takes `value` from the block of `op`, where the input has phis.
    fn phi_taking(&self, value: Value, op: Op) -> Option<Value> {
        let body = self.body;
        if !self.module.context.language.has_phis || body.operands(op).contains(&value) {
            return None;
        }
        let edges = body.edges(op).iter();
        let mut pairs =
            edges.flat_map(|&edge| body.edge_arguments(edge).iter().zip(body.arguments(body.target(edge))));
        pairs.find(|pair| *pair.0 == value).map(|pair| *pair.1)
    }

    #[cold]
    fn explain(&self, fault: Fault, value: Value, op: Op) -> Diagnostic {
        let (body, context) = (self.body, &self.module.context);
        let (name, defined_at) = (body.show_value(context, value), body.value_span(value));
        let phi = self.phi_taking(value, op).and_then(|phi| match context.language.keeps_llvm_text {
            true => self.module.llvm.phis.get(&(self.id, phi)).map(|phi| phi.span),
            false => Some(body.value_span(phi)),
        });
        let crate::Spelling { phi: phi_word, no_value, merge_advice, .. } = context.language.spelling;
        let error = match phi.zip(body.block_of(op)) {
            Some((phi, from)) => {
                let from = body.show_block(context, from);
                let message = format!("the definition of {name} does not dominate the end of {from}");
                let why =
                    format!("a {phi_word} uses its value for {from} here, on the way out of that block");
                Diagnostic::error(phi, message).note(body.span(op), why)
            }
            None => Diagnostic::error(
                body.span(op),
                format!("the definition of {name} does not dominate this use"),
            ),
        };
        match fault {
            Fault::Removed => error.note(defined_at, format!("the definition of {name} has been removed")),
            Fault::OutsideItsRegion => error
                .note(defined_at, format!("{name} is defined here, in a region that does not hold the use"))
                .help("a value leaves a region only by being yielded as a result"),
            Fault::DefinedLater => {
                error.note(defined_at, format!("{name} is defined here, later in the same block"))
            }
            Fault::OwnResult if context.language.has_variables => {
                error.note(defined_at, format!("{name} has a value only after this statement"))
            }
            Fault::OwnResult => {
                error.note(defined_at, format!("{name} exists only once this op has finished"))
            }
            Fault::MayUnwind => {
                error.note(defined_at, format!("{name} exists only after this invoke has returned normally"))
            }
            Fault::Avoidable { region, definition, user } => {
                let (home, there) = (body.show_block(context, definition), body.show_block(context, user));
                let path = self.show_path(region, user, definition);
                let cure = match phi {
                    Some(_) => format!(
                        "for {there}, take a value that exists there: a constant, or {no_value} if none is needed"
                    ),
                    None => merge_advice(&there),
                };
                error
                    .note(defined_at, format!("{name} is defined here, in {home}"))
                    .help(format!("the path {path} reaches the use without passing through {home}"))
                    .help(cure)
            }
        }
    }

    fn show_path(&self, region: Region, goal: Block, avoided: Block) -> String {
        const SHOWN_AT_EACH_END: usize = 8;
        let body = self.body;
        let path = body.graph(region).cfg.path_avoiding(body.block_index(goal), body.block_index(avoided));
        let show = |node: u32| match body.blocks(region)[node as usize] {
            block if node == 0 && body.block_label(block) == crate::Label::None => "entry".into(),
            block => body.show_block(&self.module.context, block),
        };
        let mut names: Vec<String> = path.into_iter().flatten().map(show).collect();
        if let Some(hidden @ 2..) = names.len().checked_sub(2 * SHOWN_AT_EACH_END) {
            names.splice(SHOWN_AT_EACH_END..SHOWN_AT_EACH_END + hidden, [format!("({hidden} more)")]);
        }
        names.join(" → ")
    }
}
