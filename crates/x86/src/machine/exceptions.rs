//! What a function's personality routine needs to know about its landing pads.
//!
//! While an exception unwinds the stack, the runtime asks each function's *personality routine* what to do in that
//! frame. The routine looks up the interrupted call in the function's call-site table, which gives a *landing pad* to
//! continue at, and the [`Clause`]s that say which exceptions the pad wants.

use cranelift_entity::{SecondaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Function, Opcode};
use crate::symbols::Symbol;

#[derive(Default)]
pub struct Exceptions {
    /// A function whose frames need no personality routine has no tables either.
    pub personality: Option<Symbol>,
    /// The descriptors of the types that the clauses name, in the order of their ids. `None` matches every exception.
    pub types: IndexSet<Option<Symbol>, FxBuildHasher>,
    /// The distinct lists of clauses, in the order of their [`Action`]s.
    pub actions: IndexSet<Vec<Clause>, FxBuildHasher>,
}

/// The number by which a landing pad learns which type was caught. Ids start at 1.
pub type TypeId = u32;

#[derive(PartialEq, Eq, Hash)]
pub enum Clause {
    Catch(TypeId),
    /// The pad wants every exception that has none of these types, as for C++'s `throw(A, B)`.
    Filter(Vec<TypeId>),
    /// The pad runs destructors for any exception, and then lets it go on.
    Cleanup,
}

/// A list of clauses, which the personality routine tries in order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Action(u32);
entity_impl!(Action, "action");

impl Exceptions {
    pub fn type_id(&mut self, descriptor: Option<Symbol>) -> TypeId {
        self.types.insert_full(descriptor).0 as TypeId + 1
    }

    pub fn action(&mut self, clauses: Vec<Clause>) -> Action {
        Action(self.actions.insert_full(clauses).0 as u32)
    }
}

impl Function {
    /// Marks as cold each block that only an exception leads to.
    pub fn mark_handlers_cold(&mut self) {
        if self.exceptions.actions.is_empty() {
            return;
        }
        let mut is_ordinary = SecondaryMap::<_, bool>::with_capacity(self.blocks.len());
        let mut pending = vec![Self::ENTRY];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_ordinary[block], true) {
                let data = &self.blocks[block];
                let count = if data.ends_in(Opcode::Invoke) { 1 } else { data.successors.len() };
                pending.extend(&data.successors[..count]);
            }
        }
        self.blocks.iter_mut().for_each(|(block, data)| data.is_cold |= !is_ordinary[block]);
    }
}
