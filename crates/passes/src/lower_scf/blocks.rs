//! The blocks and branches that each structured op becomes.
//!
//! Each `lower_` method reuses the blocks of the op's regions, cuts the current block after the op, and joins
//! them all with branches. A *stem* is the start of a block's label, such as `then`, and the op's number
//! completes it. The methods return `None` for an op that lacks a block or an operand that it should have.

use phiground_ir::dialects::{arith, cf, llvm};
use phiground_ir::table::IntPredicate;
use phiground_ir::{
    AttrKind, Block, Builder, Dialect, Label, Meaning, Op, Region, Span, Type, TypeKind, Value,
};
use smallvec::{SmallVec, smallvec};

use super::Lowering;

/// The blocks that stand for an op, in the order of their text. The last holds the ops that followed it.
type Blocks = SmallVec<[Block; 4]>;
type Values = SmallVec<[Value; 8]>;

impl Lowering<'_> {
    /// Lowers the ops of a region that have an ordinal, and those nested in them, into blocks of that region.
    pub(super) fn flatten_region(&mut self, region: Region) {
        let mut pending: Vec<Block> = self.body.blocks(region).iter().rev().copied().collect();
        let mut order = Vec::with_capacity(pending.len());
        while let Some(block) = pending.pop() {
            order.push(block);
            let mut cursor = self.body.last_op(block);
            while let Some(op) = cursor {
                cursor = self.body.previous(op);
                if self.ordinals[op] != 0 {
                    pending.extend(self.lower(op).unwrap_or_default().into_iter().rev());
                }
            }
        }
        self.body.set_blocks(region, &order);
    }

    /// Replaces one op by branches, and returns the blocks that must follow its block.
    fn lower(&mut self, op: Op) -> Option<Blocks> {
        if self.holds_alloca[op] && self.body.meaning(op).is_allocation_scope() {
            self.release_slots(op)?;
        }
        let blocks = match self.body.meaning(op) {
            Meaning::If => self.lower_if(op),
            Meaning::For => self.lower_for(op),
            Meaning::While => self.lower_while(op),
            Meaning::IndexSwitch => self.lower_switch(op),
            Meaning::AllocaScope => self.lower_once(op, "scope"),
            _ => self.lower_once(op, "region"),
        }?;
        self.body.remove(op);
        Some(blocks)
    }

    fn lower_if(&mut self, op: Op) -> Option<Blocks> {
        let then = self.arm(op, 0, "then")?;
        let otherwise = self.arm(op, 1, "else");
        let condition = self.body.operands(op)[0];
        let end = self.join(op, "if");
        Builder::before(op, self.context, self.body).cond_branch(condition, then, otherwise.unwrap_or(end));
        Some([Some(then), otherwise, Some(end)].into_iter().flatten().collect())
    }

    fn lower_switch(&mut self, op: Op) -> Option<Blocks> {
        let values: Box<[i128]> = self.body.view(self.context, op).case_values().collect();
        let default = self.arm(op, 0, "default")?;
        let mut cases = Blocks::new();
        for (position, value) in values.iter().enumerate() {
            cases.push(self.arm(op, position + 1, &format!("case{value}_").replace('-', "_minus"))?);
        }
        let selector = self.body.operands(op)[0];
        let mut build = Builder::before(op, self.context, self.body);
        let selector = build.value(&arith::INDEX_CAST, &[selector], Type::I64);
        let switch = build.op(&cf::SWITCH, &[selector], &[]);
        if !values.is_empty() {
            let shape = [values.len() as i64].into();
            let ty = build.context.intern_type(TypeKind::Vector { shape, scalable: 0, element: Type::I64 });
            let values = build.context.intern_attr(AttrKind::Dense { ty, values });
            build.set(switch, "case_values", values);
        }
        for &target in [default].iter().chain(&cases) {
            self.body.add_edge(switch, target, &[]);
        }
        cases.extend([default, self.join(op, "switch")]);
        Some(cases)
    }

    /// Blocks have no scopes, so the slots that a region makes are released by resetting the stack.
    fn release_slots(&mut self, scope: Op) -> Option<()> {
        let exit = self.body.last_op(self.body.entry(self.body.regions(scope)[0])?)?;
        let mark = Builder::before(scope, self.context, self.body).value(&llvm::STACK_SAVE, &[], Type::PTR);
        Builder::before(exit, self.context, self.body).op(&llvm::STACK_RESTORE, &[mark], &[]);
        Some(())
    }

    /// Lowers an op that runs its one region once.
    fn lower_once(&mut self, op: Op, stem: &str) -> Option<Blocks> {
        let entry = self.arm(op, 0, stem)?;
        self.jump_before(op, entry, &[]);
        let mut blocks = Blocks::from_slice(self.body.blocks(self.body.regions(op)[0]));
        blocks.push(self.join(op, stem));
        Some(blocks)
    }

    /// Makes a header that takes the counter and the carried values, and tests the counter. The body's yield
    /// becomes a jump back to the header with the next values.
    fn lower_for(&mut self, op: Op) -> Option<Blocks> {
        let operands = Values::from_slice(self.body.operands(op));
        let (&[lower, upper, step], initial) = operands.split_first_chunk()?;
        let inside = self.arm(op, 0, "body")?;
        let arguments = Values::from_slice(self.body.arguments(inside));
        let (&counter, carried) = arguments.split_first()?;
        let span = self.body.span(op);
        let latch = self.body.last_op(inside)?;

        let header = self.new_block(op, "for");
        self.body.set_arguments(inside, &[]);
        self.body.set_arguments(header, &arguments);
        self.jump_before(op, header, &[&[lower], initial].concat());
        let end = self.split(op, "for");

        let is_unsigned = self.body.view(self.context, op).flag("unsignedCmp");
        let less = if is_unsigned { IntPredicate::Ult } else { IntPredicate::Slt };
        let mut build = Builder::at_end(header, span, Dialect::Core, self.context, self.body);
        let again = build.compare(less, counter, upper);
        let branch = build.cond_branch(again, inside, end);
        self.leave_loop(op, branch, end, carried);

        let next = self.body.create_op(&arith::ADDI, &[counter, step], &[self.body.type_of(counter)], span);
        self.body.insert_before(latch, next);
        let passed = [self.body.results(next), self.body.operands(latch)].concat();
        self.body.set_operands(latch, &passed);
        self.redirect(latch, header);
        Some(smallvec![header, inside, end])
    }

    /// The first region becomes the loop's header, its `scf.condition` becomes the exit test, and the second
    /// region jumps back to the first.
    fn lower_while(&mut self, op: Op) -> Option<Blocks> {
        let before = self.arm(op, 0, "while")?;
        let after = self.arm(op, 1, "do")?;
        let condition = self.body.last_op(before)?;
        let latch = self.body.last_op(after)?;
        let operands = Values::from_slice(self.body.operands(condition));
        let (&again, passed) = operands.split_first()?;
        self.jump_before(op, before, &Values::from_slice(self.body.operands(op)));
        let end = self.split(op, "while");
        let branch = Builder::before(condition, self.context, self.body).cond_branch(again, after, end);
        self.body.remove(condition);
        self.body.set_edge_arguments(self.body.edges(branch)[0], passed);
        self.leave_loop(op, branch, end, passed);
        self.redirect(latch, before);
        Some(smallvec![before, after, end])
    }

    /// Replaces the results of a loop by the values at its one exit. They dominate `end`, and so need no passing.
    fn leave_loop(&mut self, op: Op, branch: Op, end: Block, values: &[Value]) {
        let edge = self.body.edges(branch)[1];
        for (result, &value) in Values::from_slice(self.body.results(op)).into_iter().zip(values) {
            // In unreachable code a result may stand for itself, and then it becomes an argument of `end`
            // instead.
            if !self.body.replace(result, value) {
                self.body.attach_argument(end, result);
                self.body.add_edge_argument(edge, value);
            }
        }
    }

    /// Makes the block where the regions of `op` meet: its arguments are the results, and each yield goes to it.
    fn join(&mut self, op: Op, stem: &str) -> Block {
        let end = self.split(op, stem);
        self.body.set_arguments(end, &Values::from_slice(self.body.results(op)));
        let body = &*self.body;
        let blocks = body.regions(op).iter().flat_map(|&region| body.blocks(region));
        let terminators = blocks.filter_map(|&block| body.last_op(block));
        let yields: SmallVec<[Op; 4]> =
            terminators.filter(|&op| body.meaning(op) == Meaning::Yield).collect();
        for exit in yields {
            self.redirect(exit, end);
        }
        end
    }

    /// Moves the ops after `op` to a new block.
    fn split(&mut self, op: Op, stem: &str) -> Block {
        let end = self.new_block(op, &format!("end{stem}"));
        self.body.move_ops(self.body.next(op), |body, moved| body.append(end, moved));
        end
    }

    /// The entry block of a region of `op`, if it has one, now with a label.
    fn arm(&mut self, op: Op, position: usize, stem: &str) -> Option<Block> {
        let block = self.body.entry(*self.body.regions(op).get(position)?)?;
        // The `^bb0` that a region needs in order to have arguments is not a name that anyone chose.
        if self.context.label_text(self.body.block_label(block)).is_none_or(|name| name == "bb0") {
            let label = self.label(op, stem);
            self.body.name_block(block, label, self.body.block_span(block));
        }
        Some(block)
    }

    fn new_block(&mut self, op: Op, stem: &str) -> Block {
        let label = self.label(op, stem);
        let Span { from, .. } = self.body.span(op);
        self.body.create_block(label, Span { from, to: from })
    }

    fn label(&mut self, op: Op, stem: &str) -> Label {
        Label::Text(self.context.name(&format!("{stem}{}", self.ordinals[op])))
    }

    fn jump_before(&mut self, op: Op, target: Block, arguments: &[Value]) {
        Builder::before(op, self.context, self.body).branch(target, arguments);
    }

    /// Replaces a yield by a jump that passes its operands.
    fn redirect(&mut self, exit: Op, target: Block) {
        self.jump_before(exit, target, &Values::from_slice(self.body.operands(exit)));
        self.body.remove(exit);
    }
}
