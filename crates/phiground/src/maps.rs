//! Source maps, which link the input, the IR and the assembly. They are flat arrays of numbers, so that each crosses
//! into JavaScript in one copy.

use cranelift_entity::SecondaryMap;
use phiground_ir::{self as ir, Body, BodyId, Module, Span, Value};
use serde::Serialize;

use crate::debug_map::DebugMap;
use crate::pipeline::Run;
use crate::variables::VariableMap;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Maps {
    pub input: SourceMap,
    pub ir: SourceMap,
    pub asm: SourceMap,
    pub debug: DebugMap,
    pub variables: VariableMap,
    /// `from, to` for each run of lines of the assembly that are directives, with their line ends. Data is not among
    /// them.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub directives: Vec<u32>,
}

/// The ranges of one text that stand for ops and values, in text order. Offsets count UTF-16 units.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SourceMap {
    /// `from, to, id` for each op, label or instruction. Counterparts in two texts have the same id.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub ops: Vec<u32>,
    /// `from, to, id` for each mention of a value. A promoted load has the id of what replaced it.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub values: Vec<u32>,
    /// `from, to` for what the passes removed from the input, or added to the IR.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub changed: Vec<u32>,
    /// `from, to, index` for each mention of a mangled symbol, without its sigil and quotes. The index is into the
    /// result's `symbols`.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub symbols: Vec<u32>,
}

/// Numbers the values for the source maps, so that an id is unique across all bodies and sections.
#[derive(Default)]
pub struct ValueIds {
    /// The id of each value of the current section, or zero if the value has no id yet.
    given: SecondaryMap<BodyId, SecondaryMap<Value, u32>>,
    last: u32,
}

impl ValueIds {
    pub fn start_section(&mut self) {
        self.given.clear();
    }

    /// Returns the id of `value`. A value that a pass has replaced gets the id of its replacement.
    pub fn id(&mut self, module: &Module, body: BodyId, value: Value) -> u32 {
        let id = match self.given[body][value] {
            0 => &mut self.given[body][module.bodies[body].resolve(value)],
            id => return id,
        };
        if *id == 0 {
            self.last += 1;
            *id = self.last;
        }
        *id
    }
}

impl SourceMap {
    /// Adds the map of a listing that starts at the byte offset `start` of its pane.
    pub(crate) fn add(&mut self, map: &ir::SourceMap, start: u32, module: &Module, ids: &mut ValueIds) {
        let record = |span: Span, id: u32| [start + span.from, start + span.to, id];
        self.ops.extend(map.lines.iter().flat_map(|mark| record(mark.span, mark.origin.from)));
        self.values.extend(
            map.values.iter().flat_map(|mark| record(mark.span, ids.id(module, mark.body, mark.value))),
        );
        self.changed.extend(map.added.iter().flat_map(|span| [start + span.from, start + span.to]));
    }

    /// Adds the input's map of one section, and marks the ops that the passes removed as changed.
    pub(crate) fn add_input(&mut self, run: &Run, ids: &mut ValueIds) {
        self.add(&run.input_map, 0, &run.module, ids);
        // A statement of TAC is several ops, and stays when its loads and stores go.
        if run.module.context.language.has_variables {
            return;
        }
        let mut removed: Vec<Span> =
            run.module.bodies.values().flat_map(|body| removed_spans(&run.module.context, body)).collect();
        removed.sort_unstable();
        removed.dedup_by(|later, earlier| later.from < earlier.to);
        self.changed.extend(removed.into_iter().flat_map(|span| [span.from, span.to]));
    }

    /// Every offset in the map.
    pub(crate) fn offsets_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        let records = [&mut self.ops, &mut self.values, &mut self.symbols];
        let marks = records.into_iter().flat_map(|records| records.chunks_mut(3));
        marks.flat_map(|mark| &mut mark[..2]).chain(&mut self.changed)
    }
}

/// A literal that nothing uses any more is no change of its own.
fn removed_spans(context: &ir::Context, body: &Body) -> impl Iterator<Item = Span> {
    body.removed_ops()
        .filter(|&op| !body.view(context, op).is_written_in_place())
        .map(|op| body.span(op))
        .filter(|span| !span.is_empty())
}
