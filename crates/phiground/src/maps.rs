//! Source maps, which link the input, the IR and the assembly. They are flat arrays of numbers, so that each crosses
//! into JavaScript in one copy.

use cranelift_entity::SecondaryMap;
use phiground_ir::{self as ir, Body, BodyId, Module, Span, Value};
use serde::Serialize;

use crate::debug_map::DebugMap;
use crate::pipeline::Run;
use crate::positions::Utf16;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Maps {
    pub input: SourceMap,
    pub ir: SourceMap,
    pub asm: SourceMap,
    pub debug: DebugMap,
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
        let mut removed: Vec<Span> = run.module.bodies.values().flat_map(removed_ops).collect();
        removed.sort_unstable();
        removed.dedup_by(|later, earlier| later.from < earlier.to);
        self.changed.extend(removed.into_iter().flat_map(|span| [span.from, span.to]));
    }

    fn count_utf16(&mut self, text: &str) {
        let utf16 = Utf16::new(text);
        if !utf16.is_identity() {
            let marks =
                self.ops.chunks_mut(3).chain(self.values.chunks_mut(3)).flat_map(|mark| &mut mark[..2]);
            marks.chain(&mut self.changed).for_each(|offset| *offset = utf16.offset(*offset));
        }
    }
}

fn removed_ops(body: &Body) -> impl Iterator<Item = Span> {
    let mut remains = SecondaryMap::with_capacity(body.op_count());
    body.nested_ops(Body::ROOT).for_each(|op| remains[op] = true);
    body.read_ops().filter(move |&op| !remains[op]).map(|op| body.span(op)).filter(|span| !span.is_empty())
}

impl Maps {
    /// Turns the byte offsets that were collected into UTF-16 offsets.
    pub(crate) fn count_utf16(&mut self, input: &str, ir: &str, asm: &str) {
        self.input.count_utf16(input);
        self.ir.count_utf16(ir);
        self.asm.count_utf16(asm);
    }
}
