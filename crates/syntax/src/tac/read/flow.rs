//! Blocks and jumps, by backpatching, as in the Dragon Book.
//!
//! A jump is often made before its target exists. It then points at the entry block for the time being, is kept in
//! a list, and is *patched* once the target is known. A block is *open* from its start until its terminator.

use indexmap::IndexMap;
use phiground_ir::analysis::incoming_edges;
use phiground_ir::dialects::func;
use phiground_ir::{Block, Body, Diagnostic, Edge, Label, Name, Span, Type, Value, nearest, plural};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Reader;

#[derive(Default)]
pub struct Flow {
    /// The block that the next op goes to, or `None` if the last block has ended.
    open: Option<Block>,
    /// The jumps that lead to whichever block starts next.
    pending: Vec<Edge>,
    /// The name for the next block, if the user gives it none.
    next_name: Option<String>,
    labels: IndexMap<Name, Block, FxBuildHasher>,
    /// Blocks without a label of the user's, and what to call them.
    unlabelled: Vec<(Block, Option<String>)>,
    /// The last of the user's labels before each block. A φ may name a predecessor by that label.
    under_label: FxHashMap<Block, Name>,
    last_label: Option<Name>,
    phis: Vec<Phi>,
    /// The number of `if`s and `while`s so far, which numbers the names of their blocks.
    pub constructs: usize,
    pub has_statements: bool,
}

/// The jumps by which control leaves a condition. They have no targets yet.
pub struct Jumps {
    pub if_true: Vec<Edge>,
    pub if_false: Vec<Edge>,
}

pub struct Phi {
    block: Block,
    span: Span,
    operands: Vec<PhiOperand>,
}

pub struct PhiOperand {
    /// The label before the operand, as in `L: x₁`.
    pub from: Option<(Name, Span)>,
    pub value: Value,
}

impl Reader<'_> {
    pub(super) fn start_flow(&mut self, header: Span) {
        self.flow = Flow { next_name: Some("entry".into()), ..Flow::default() };
        let entry = self.open_block();
        self.body().name_block(entry, Label::None, header);
    }

    pub(super) fn entry(&mut self) -> Block {
        self.body().blocks(Body::ROOT)[0]
    }

    /// The open block. If there is none, a new one starts here.
    pub(super) fn open_block(&mut self) -> Block {
        self.flow.open.unwrap_or_else(|| {
            let here = Span::new(self.cursor.position(), self.cursor.position());
            let block = self.body().create_block(Label::None, here);
            self.flow.unlabelled.push((block, self.flow.next_name.take()));
            self.start_block(block);
            block
        })
    }

    fn start_block(&mut self, block: Block) {
        let incoming = self.leave();
        self.patch(&incoming, block);
        self.body().append_block(Body::ROOT, block);
        self.flow.under_label.extend(self.flow.last_label.map(|label| (block, label)));
        self.flow.open = Some(block);
        self.flow.next_name = None;
    }

    /// Ends the open block, and returns the jumps by which control would have gone on from here.
    pub(super) fn leave(&mut self) -> Vec<Edge> {
        if self.flow.open.is_some() {
            let edge = self.jump(&[]);
            self.flow.pending.push(edge);
        }
        std::mem::take(&mut self.flow.pending)
    }

    /// Makes the next block the target of these jumps. No block may be open.
    pub(super) fn resume(&mut self, jumps: Vec<Edge>, name: Option<String>) {
        self.flow.pending = jumps;
        self.flow.next_name = name;
    }

    /// The block for a loop's test. If the open block has only φs so far, they are the loop's.
    pub(super) fn loop_header(&mut self, name: String) -> Block {
        let entry = self.entry();
        let body = &self.module.bodies[self.body];
        if self.flow.open.is_none_or(|open| open == entry || body.first_op(open).is_some()) {
            let entries = self.leave();
            self.resume(entries, Some(name));
        }
        self.open_block()
    }

    pub(super) fn patch(&mut self, jumps: &[Edge], target: Block) {
        jumps.iter().for_each(|&edge| self.body().set_target(edge, target));
    }

    /// Ends the open block with a jump that must be patched.
    pub(super) fn jump(&mut self, arguments: &[Value]) -> Edge {
        let anywhere = self.entry();
        let branch = self.build(|build| build.branch(anywhere, arguments));
        self.flow.open = None;
        self.body().edges(branch)[0]
    }

    /// Ends the open block with a conditional branch, whose jumps must be patched.
    pub(super) fn branch(&mut self, condition: Value) -> Jumps {
        let anywhere = self.entry();
        let branch = self.build(|build| build.cond_branch(condition, anywhere, anywhere));
        self.flow.open = None;
        let edges = self.body().edges(branch);
        Jumps { if_true: vec![edges[0]], if_false: vec![edges[1]] }
    }

    pub(super) fn return_value(&mut self, value: Option<Value>) {
        let value = value.unwrap_or_else(|| {
            // The zero keeps an empty span, which tells the printer that the user did not write it.
            let zero = self.constant(0);
            self.unplaced.pop();
            zero
        });
        self.build(|build| build.op(&func::RETURN, &[value], &[]));
        self.flow.open = None;
    }

    /// The block that has the label. At a label's first mention the block is created, but not yet placed.
    pub(super) fn target(&mut self, name: Name, span: Span) -> Block {
        let body = &mut self.module.bodies[self.body];
        let block =
            *self.flow.labels.entry(name).or_insert_with(|| body.create_block(Label::Text(name), span));
        self.found.jumps_to_start |= block == self.entry();
        block
    }

    /// Starts the block of a label. A label at the very start names the entry block, unless something jumps to it.
    pub(super) fn define_label(&mut self, name: Name, span: Span) {
        self.flow.last_label = Some(name);
        if !self.flow.has_statements && !self.assumed.jumps_to_start {
            let entry = self.entry();
            self.flow.unlabelled.clear();
            self.flow.labels.insert(name, entry);
            self.flow.under_label.insert(entry, name);
            return self.body().name_block(entry, Label::Text(name), span);
        }
        let body = &mut self.module.bodies[self.body];
        let block =
            *self.flow.labels.entry(name).or_insert_with(|| body.create_block(Label::Text(name), span));
        if body.region_of(block).is_some() {
            let first = body.block_span(block);
            return self.report(|reader| {
                Diagnostic::error(span, format!("the label {} is defined a second time", reader.show(name)))
                    .note(first, "the first definition is here")
            });
        }
        body.name_block(block, Label::Text(name), span);
        self.start_block(block);
    }

    /// Makes the block argument for a φ. The operands are added to the edges at the end of the function.
    pub(super) fn add_phi(&mut self, span: Span, operands: Vec<PhiOperand>) -> Value {
        let block = self.open_block();
        if self.body().first_op(block).is_some() || block == self.entry() {
            self.report(|_| Diagnostic::error(span, "a φ must stand at the top of a block where paths join"));
            return self.constant(0);
        }
        self.flow.phis.push(Phi { block, span, operands });
        self.body().add_argument(block, Type::I64)
    }

    /// Ends the function: adds a missing return, names the blocks, checks the labels and passes the φs' operands.
    pub(super) fn finish_flow(&mut self) {
        if self.flow.open.is_some() || !self.flow.pending.is_empty() {
            self.return_value(None);
            self.unplaced.clear();
        }
        self.name_blocks();
        for (name, block) in self.flow.labels.clone() {
            if self.body().region_of(block).is_none() {
                self.report(|reader| reader.undefined_label(name, block));
                self.module.unresolved.blocks.insert((self.body, block));
            }
        }
        let incoming = incoming_edges(self.body());
        for phi in std::mem::take(&mut self.flow.phis) {
            let incoming = &incoming[self.body().block_index(phi.block)];
            let values = self.phi_values(&phi, incoming).unwrap_or_else(|error| {
                self.report(|_| error);
                let placeholder = self.body().create_value(Type::I64, Label::None, Span::default());
                self.module.unresolved.values.insert((self.body, placeholder));
                vec![placeholder; incoming.len()]
            });
            incoming
                .iter()
                .zip(values)
                .for_each(|(&(_, edge), value)| self.body().add_edge_argument(edge, value));
        }
    }

    fn name_blocks(&mut self) {
        for (block, name) in std::mem::take(&mut self.flow.unlabelled) {
            let mut name = name.unwrap_or_else(|| format!("B{}", self.body().block_index(block)));
            while self
                .module
                .context
                .find_name(&name)
                .is_some_and(|known| self.flow.labels.contains_key(&known))
            {
                name.push('\'');
            }
            let label = Label::Text(self.module.context.name(&name));
            let span = self.body().block_span(block);
            self.body().name_block(block, label, span);
        }
    }

    fn undefined_label(&self, name: Name, block: Block) -> Diagnostic {
        let body = &self.module.bodies[self.body];
        let name = self.show(name);
        let error = Diagnostic::error(body.block_span(block), format!("there is no label {name}"));
        let defined = self.flow.labels.iter().filter(|(_, block)| body.region_of(**block).is_some());
        match nearest(&name, defined.map(|(&other, _)| self.show(other))) {
            Some(near) => error.help(format!("did you mean {near}?")),
            None => error,
        }
    }

    /// The φ's value for each edge into its block.
    fn phi_values(&self, phi: &Phi, incoming: &[(Block, Edge)]) -> Result<Vec<Value>, Diagnostic> {
        let context = &self.module.context;
        let body = &self.module.bodies[self.body];
        let error = |span: Span, message: String| {
            let names: Vec<_> = incoming.iter().map(|&(from, _)| body.show_block(context, from)).collect();
            Diagnostic::error(span, message)
                .help(format!("in order, its block is reached from {}", names.join(", ")))
        };
        if phi.operands.iter().all(|operand| operand.from.is_none()) {
            let has = plural(phi.operands.len(), "operand");
            let ways = plural(incoming.len(), "predecessor");
            return if phi.operands.len() == incoming.len() {
                Ok(phi.operands.iter().map(|operand| operand.value).collect())
            } else {
                Err(error(phi.span, format!("this φ has {has}, but its block has {ways}")))
            };
        }
        // Each label has its value and its place. `is_taken` says whether an edge has used it.
        struct Given {
            value: Value,
            span: Span,
            is_taken: bool,
        }
        let mut given = IndexMap::<_, _, FxBuildHasher>::default();
        for operand in &phi.operands {
            let (name, span) =
                operand.from.ok_or_else(|| error(phi.span, "label all operands of a φ, or none".into()))?;
            if given
                .insert(Label::Text(name), Given { value: operand.value, span, is_taken: false })
                .is_some()
            {
                return Err(error(span, format!("this φ has two operands for {}", self.show(name))));
            }
        }
        let mut values = Vec::new();
        for &(from, _) in incoming {
            let labels = [
                Some(body.block_label(from)),
                self.flow.under_label.get(&from).map(|&label| Label::Text(label)),
            ];
            let Some(position) = labels.iter().flatten().find_map(|label| given.get_index_of(label)) else {
                return Err(error(
                    phi.span,
                    format!("this φ has no operand for {}", body.show_block(context, from)),
                ));
            };
            given[position].is_taken = true;
            values.push(given[position].value);
        }
        match given.values().find(|operand| !operand.is_taken) {
            Some(operand) => Err(error(operand.span, "no jump leads from this block to the φ".into())),
            None => Ok(values),
        }
    }
}
