//! Exceptions, under the Itanium ABI that C++ and Rust use on Linux.
//!
//! The machine block of a landing pad takes the exception as two more parameters. Each `invoke` has a block of its own
//! on the edge to the pad, for the allocator's moves. Branch folding removes that block if it gets none.
//!
//! A *landing pad* is the block where an exception from an `invoke` arrives. The *personality routine* is the
//! language's function that the unwinder asks what to do in each frame. It reads the call's *action*, which
//! lists the pad's clauses: the types to catch, filters, and whether there is a cleanup.

use phiground_ir::dialects::llvm::LANDING_PAD;
use phiground_ir::{Block, Edge, Meaning, OpRef, Run, Value};

use super::{Selected, Selector, Unsupported};
use crate::build::{Part, Scalar};
use crate::machine::{Action, Clause, TypeId};

/// The personality routines that do nothing for a frame with no landing pad.
#[rustfmt::skip]
const PASSIVE_PERSONALITIES: &[&str] = &[
    "__gxx_personality_", "__gcc_personality_", "__objc_personality_", "__gnat_eh_personality",
    "rust_eh_personality", "__CxxFrameHandler", "__C_specific_handler",
];

impl Selector<'_> {
    /// A personality routine that we do not know may want to see even a frame that has no landing pad.
    pub(super) fn keep_unknown_personality(&mut self) -> Selected {
        match self.definition.op.text("personality") {
            Some(name) if !PASSIVE_PERSONALITIES.iter().any(|known| name.contains(known)) => {
                self.use_personality()
            }
            _ => Ok(()),
        }
    }

    /// Takes the two edges of an `invoke` whose call has just been selected.
    pub(super) fn leave_invoke(&mut self, invoke: OpRef) -> Selected {
        let edge = self.body.edges(invoke.op)[1];
        let action = self.landing_pad_action(self.body.target(edge))?;
        let returned = self.build.block;
        match self.build.take_landing() {
            Some(landing) => {
                self.use_personality()?;
                self.build.function.blocks[landing.call].action = action;
                self.build.block = landing.block;
                self.unwind_along(edge, landing.exception)?;
            }
            // The call became plain instructions. The pad is selected all the same, from a block that nothing reaches.
            None => {
                self.build.block = self.build.new_block();
                self.unwind_along(edge, [Part::ZERO; 2])?;
            }
        }
        self.build.block = returned;
        self.branch(invoke)?;
        // Nothing that was computed on one edge is available on the other.
        self.build.clear_cse_cache();
        Ok(())
    }

    /// Only checks a `landingpad`, since the first `invoke` that unwinds to the pad has already defined its
    /// result.
    pub(super) fn landing_pad(&mut self, pad: OpRef) -> Selected {
        let is_entered =
            self.body.block_of(pad.op).is_some_and(|block| self.landing_pads.contains_key(&block));
        let is_defined = pad.results().first().is_some_and(|&result| self.parts(result).is_ok());
        if is_entered && is_defined { Ok(()) } else { Err(Unsupported::Op) }
    }

    pub(super) fn resume(&mut self, op: OpRef) -> Selected {
        let operand = op.operands()[0];
        let repr = self.repr_of(operand)?;
        if repr.is_boxed || repr.pieces.first().is_none_or(|piece| piece.scalar != Scalar::WORD) {
            return Err(Unsupported::Type(op.operand_type(0)));
        }
        self.build.resume(self.part(operand)?);
        Ok(())
    }

    /// Selects `llvm.eh.typeid.for`, as a call or as an op of its own.
    pub(super) fn type_id_for(&mut self, op: OpRef) -> Selected {
        let (&[descriptor], [_]) = (op.operands(), op.results()) else { return Err(Unsupported::Op) };
        let [id] = self.type_ids(descriptor)?[..] else { return Err(Unsupported::Op) };
        self.define_part(op, Part::Int(id.into()))
    }

    fn use_personality(&mut self) -> Selected {
        let unit = self.unit;
        let name = self.definition.op.symbol("personality");
        let symbol = name.and_then(|name| unit.symbols.resolve(self.definition.body, name));
        let symbol = symbol.ok_or(Unsupported::Feature("exceptions without a personality routine"))?;
        unit.target.check_address(&unit.symbols, unit.module, symbol).map_err(Unsupported::Reason)?;
        self.build.function.exceptions.personality = Some(symbol);
        Ok(())
    }

    /// The action for the clauses of the pad that starts `block`. The first call also makes the pad's machine block.
    fn landing_pad_action(&mut self, block: Block) -> Selected<Action> {
        if let Some(&action) = self.landing_pads.get(&block) {
            return Ok(action);
        }
        let pad = self.body.ops(block).find(|&op| self.body.meaning(op) == Meaning::Pad);
        let pad = match pad {
            Some(pad) if self.body.def(pad) == &LANDING_PAD => self.body.view(self.context, pad),
            _ => return Err(Unsupported::Feature("Windows' exceptions")),
        };
        let start = self.machine_block(block)?;
        let result = pad.results()[0];
        let invoke_span = std::mem::replace(&mut self.build.origin, pad.span());
        let exception = self.build.receive_exception(start, result);
        self.build.origin = invoke_span;
        let repr = self.repr_of(result)?;
        match exception.get(..repr.pieces.len()) {
            Some(parts) if !repr.is_boxed => self.define(result, parts)?,
            _ => return Err(Unsupported::Type(pad.result_type(0))),
        }

        let mut clauses = Vec::new();
        for &operand in pad.operands() {
            let is_catch = self.context[self.body.type_of(operand)].is_pointer();
            let ids = self.type_ids(operand)?;
            clauses.push(match ids[..] {
                [id] if is_catch => Clause::Catch(id),
                _ => Clause::Filter(ids),
            });
        }
        if pad.flag("cleanup") {
            clauses.push(Clause::Cleanup);
        }
        let action = self.build.function.exceptions.action(clauses);
        self.landing_pads.insert(block, action);
        Ok(action)
    }

    /// The ids of the types whose descriptors a constant points at. The constant is a pointer or an array of them.
    fn type_ids(&mut self, constant: Value) -> Selected<Vec<TypeId>> {
        let unknown = || Unsupported::Feature("a type of exception that is not a global or null");
        let unit = self.unit;
        let mut ids = Vec::new();
        for run in self.body.constant_contents(self.context, constant).ok_or_else(unknown)? {
            let descriptor = match run {
                Run::Address { symbol, offset: 0, relative_to: None, size: 8 } => {
                    let symbol = unit.symbols.resolve(self.definition.body, symbol).ok_or_else(unknown)?;
                    unit.target
                        .check_address(&unit.symbols, unit.module, symbol)
                        .map_err(Unsupported::Reason)?;
                    Some(symbol)
                }
                Run::Zeros(_) => None,
                _ => return Err(unknown()),
            };
            ids.push(self.build.function.exceptions.type_id(descriptor));
        }
        Ok(ids)
    }

    /// Ends the current machine block by taking an edge to a landing pad.
    fn unwind_along(&mut self, edge: Edge, exception: [Part; 2]) -> Selected {
        let pad = self.body.target(edge);
        let mut passed = Vec::new();
        self.build.edge = Some(edge);
        if self.has_single_predecessor(pad) {
            self.forward_arguments(edge)?;
        } else if self.wide_merges.contains(pad) {
            passed = self.store_unusual_values(edge)?;
        } else {
            passed = self.typed_parts(self.body.edge_arguments(edge))?;
        }
        passed.extend(exception.map(|part| (part, Scalar::WORD)));
        let start = self.machine_block(pad)?;
        let blocks = &mut self.build.function.blocks;
        blocks[self.build.block].rank =
            blocks[self.build.block].rank.max(blocks[start].rank.saturating_sub(1));
        blocks[self.build.block].label = blocks[start].label;
        self.build.jump(start, &passed);
        self.build.edge = None;
        Ok(())
    }
}
