//! Promoting the bodies of a large module on several threads. They share the context, so they can intern
//! nothing: new values get their names afterwards, and a body whose accesses need adapting is left for later.

use std::ops::Deref;

use phiground_ir::{Body, BodyId, Context, Label, Module, Value};

use super::{Engine, Unit, is_ordered};
use crate::Log;

pub(super) enum Access<'a> {
    Sole(&'a mut Context),
    /// With the names that wait to be interned.
    Shared(&'a Context, &'a mut Vec<(Value, String)>),
}

/// Returns the bodies that are not finished, with the number of rounds that each has had.
pub(super) fn promote_most(module: &mut Module, log: &mut Log) -> Vec<(BodyId, usize)> {
    let ordered: Vec<bool> = module.bodies.keys().map(|id| is_ordered(module, id)).collect();
    let outcomes = module.edit_in_parallel(|engine: &mut Engine, context, id, body| {
        let (mut names, mut log) = (Vec::new(), Log { has_run_sroa: log.has_run_sroa, ..Log::default() });
        let (context, is_ordered) = (Access::Shared(context, &mut names), ordered[id.as_u32() as usize]);
        let mut unit = Unit { context, body, id, is_ordered, rounds: 0, log: &mut log };
        let stopped = (!engine.run(&mut unit)).then_some((id, unit.rounds));
        (stopped, names, log.changes)
    });
    let (mut context, mut unfinished) = (Access::Sole(&mut module.context), Vec::new());
    for (body, (stopped, names, changes)) in module.bodies.values_mut().zip(outcomes) {
        names.iter().for_each(|(value, name)| context.name_value(*value, name, body));
        changes.into_iter().for_each(|(what, count)| log.count(what, count));
        unfinished.extend(stopped);
    }
    unfinished
}

impl Access<'_> {
    /// For the strict policy and for verdicts, neither of which runs in parallel.
    pub fn sole(&mut self) -> &mut Context {
        match self {
            Self::Sole(context) => context,
            Self::Shared(..) => {
                unreachable!("only the thorough policy, with no verdicts, shares the context")
            }
        }
    }

    pub fn name_value(&mut self, value: Value, name: &str, body: &mut Body) {
        match self {
            Self::Sole(context) => body.set_label(value, Label::Text(context.name(name))),
            Self::Shared(_, waiting) => waiting.push((value, name.into())),
        }
    }
}

impl Deref for Access<'_> {
    type Target = Context;

    fn deref(&self) -> &Context {
        match self {
            Self::Sole(context) => context,
            Self::Shared(context, _) => context,
        }
    }
}
