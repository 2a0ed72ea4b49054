//! Following a variable through the passes.
//!
//! A *variable* is a slot of the input. Variables are numbered in the order of the text, so a number means the same
//! under every pipeline. The pieces that `sroa` makes of a slot belong to that slot's variable.

use phiground_ir::debug_info::{DebugInfo, SourceLine};
use phiground_ir::{BodyId, Module, Value, shortened};
use phiground_passes::{Footprint, footprints};
use serde::Serialize;

use crate::maps::ValueIds;
use crate::pipeline::Run;

/// What belongs to each variable, as `variable, id` pairs in the order of the variables. The ids are those of the
/// source maps.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct VariableMap {
    /// The variable's alloca, and the ops that access its slot or derive an address in it.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub ops: Vec<u32>,
    /// Every value that the variable is or became. After `x = y`, one value belongs to two variables.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub values: Vec<u32>,
    /// The values that were made for this variable alone: its addresses, those of its pieces, and its φs.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub owned: Vec<u32>,
}

/// A name in the program that the IR was compiled from, and the place of its declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SourceName {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl SourceName {
    pub(crate) fn new(name: &str, declared_at: Option<SourceLine>) -> Self {
        /// Any number of slots may share one name or file, and each repeats it.
        const LONGEST: usize = 300;
        Self {
            name: shortened(name, LONGEST),
            line: declared_at.as_ref().and_then(|place| place.line.try_into().ok()),
            file: declared_at.and_then(|place| place.file).map(|file| shortened(&file, LONGEST)),
        }
    }

    /// Spells the place as `file:line`, or as much of that as is known.
    pub(crate) fn place(&self) -> Option<String> {
        let line = self.line?;
        Some(self.file.as_ref().map_or_else(|| format!("line {line}"), |file| format!("{file}:{line}")))
    }
}

pub struct Variable {
    pub body: BodyId,
    pub footprint: Footprint,
    pub source: Option<SourceName>,
}

impl Variable {
    /// The variables of a module on which no pass has run.
    pub fn collect<'a>(module: &'a Module, debug_info: &DebugInfo<'a>) -> Vec<Self> {
        let mut variables = Vec::new();
        for (id, body) in &module.bodies {
            let footprints = footprints(&module.context, body);
            if footprints.is_empty() {
                continue;
            }
            let mut declared = debug_info.variables_by_address(id);
            variables.extend(footprints.into_iter().map(|footprint| {
                let source = declared.remove(&footprint.addresses[0]);
                let source = source.map(|source| SourceName::new(&source.name, source.declared_at));
                Self { body: id, footprint, source }
            }));
        }
        variables
    }

    pub fn address(&self) -> Value {
        self.footprint.addresses[0]
    }
}

impl VariableMap {
    /// Adds the variables of one section, the first of which has the number `first`.
    pub(crate) fn add(&mut self, run: &Run, first: u32, ids: &mut ValueIds) {
        let module = &run.module;
        let mut verdicts = run.verdicts.iter().peekable();
        for (position, Variable { body: id, footprint, .. }) in run.variables.iter().enumerate() {
            let body = &module.bodies[*id];
            let mut owned = footprint.addresses.clone();
            let mut held = footprint.values.clone();
            while let Some(verdict) = verdicts.next_if(|verdict| verdict.variable == position) {
                owned.push(verdict.verdict.slot);
                owned.extend(verdict.verdict.merges.iter().map(|merge| merge.value));
                held.extend(&verdict.verdict.values);
            }
            // A literal such as the `0` of LLVM IR is one value for the whole function, and no variable's own.
            held.retain(|&value| {
                let definition = body.defining_op(body.resolve(value));
                !definition.is_some_and(|op| body.view(&module.context, op).is_written_in_place())
            });
            let number = first + position as u32;
            let ops = footprint.users.iter().chain([&footprint.alloca]).map(|&op| body.span(op));
            add_pairs(&mut self.ops, number, ops.filter(|span| !span.is_empty()).map(|span| span.from));
            let mut id_of = |&value: &Value| ids.id(module, *id, value);
            add_pairs(&mut self.values, number, owned.iter().chain(&held).map(&mut id_of));
            add_pairs(&mut self.owned, number, owned.iter().map(id_of));
        }
    }
}

fn add_pairs(pairs: &mut Vec<u32>, variable: u32, ids: impl Iterator<Item = u32>) {
    let mut ids = Vec::from_iter(ids);
    ids.sort_unstable();
    ids.dedup();
    pairs.extend(ids.into_iter().flat_map(|id| [variable, id]));
}
