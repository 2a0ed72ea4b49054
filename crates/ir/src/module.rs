//! A whole program: the interned names, types and attributes, and one body for each isolated op.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashSet;

use crate::{Block, Body, Context, LlvmText, Meaning, Op, OpRef, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BodyId(u32);
cranelift_entity::entity_impl!(BodyId, "body");

/// A program. The fields are public so that a pass can borrow the context and one body at once.
#[derive(Clone)]
pub struct Module {
    pub context: Context,
    /// A body comes after the one that holds its op, and bodies are in the order of their text.
    pub bodies: PrimaryMap<BodyId, Body>,
    /// The `{-# ... #-}` sections of an MLIR file, kept to be printed back.
    pub resources: String,
    /// The parts of an LLVM IR file that have no place in an op.
    pub llvm: LlvmText,
    pub unresolved: Unresolved,
}

/// The placeholders that a reader made for names that it could not resolve, and has reported as errors. With them
/// the module is whole, so [`crate::verify::verify_input`] can go on to find the other errors in the text.
#[derive(Clone, Default)]
pub struct Unresolved {
    /// Values that are used, but that nothing defines.
    pub values: FxHashSet<(BodyId, Value)>,
    /// Blocks that are branched to, but that are in no region.
    pub blocks: FxHashSet<(BodyId, Block)>,
}

impl Default for Module {
    fn default() -> Self {
        let bodies = [Body::default()].into_iter().collect();
        Self {
            context: Context::default(),
            bodies,
            resources: String::new(),
            llvm: LlvmText::default(),
            unresolved: Unresolved::default(),
        }
    }
}

impl Module {
    /// The outermost body, which stands for the file. Its one block holds the top-level ops, and it is a
    /// symbol table like the body of a `builtin.module`.
    pub const FILE: BodyId = BodyId(0);

    /// Gives an isolated op its body.
    pub fn add_body(&mut self, outer: BodyId, op: Op) -> BodyId {
        let inner = self.bodies.push(Body { owner: Some((outer, op)), ..Body::default() });
        self.bodies[outer].bodies_of_ops[op] = inner.into();
        inner
    }

    /// Records which ops and values came from the text, so that what passes add can be shown as new.
    pub fn finish_reading(&mut self) {
        for body in self.bodies.values_mut() {
            body.baseline.op_count = body.op_count();
            body.baseline.value_count = body.value_count();
            body.read_value_count = body.value_count();
        }
    }

    /// Makes the present state the baseline, so that only later changes are shown as changes.
    pub fn show_changes_from_now(&mut self) {
        for body in self.bodies.values_mut() {
            body.baseline.op_count = body.op_count();
            body.baseline.value_count = body.value_count();
            for op in Vec::from_iter(body.removed_ops()) {
                body.baseline.removed.insert(op);
            }
        }
    }

    #[inline]
    pub fn view(&self, body: BodyId, op: Op) -> OpRef<'_> {
        self.bodies[body].view(&self.context, op)
    }

    /// The isolated op that has this body.
    pub fn owner(&self, body: BodyId) -> Option<OpRef<'_>> {
        self.bodies[body].owner.map(|(outer, op)| self.view(outer, op))
    }

    /// Every function that has not been removed, declarations included, with its body.
    pub fn functions(&self) -> impl Iterator<Item = (OpRef<'_>, BodyId)> {
        let owned = self.bodies.keys().filter_map(|body| Some((self.owner(body)?, body)));
        owned.filter(|(owner, _)| {
            owner.meaning() == Meaning::Function && owner.body.block_of(owner.op).is_some()
        })
    }
}
