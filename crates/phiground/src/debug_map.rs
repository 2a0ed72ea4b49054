//! The map from the input back to the program that it was compiled from, as its debug information tells.

use indexmap::IndexSet;
use phiground_ir::debug_info::{DebugInfo, SourceLine};
use phiground_ir::{Body, BodyId, Module, Value};
use serde::Serialize;

use crate::maps::ValueIds;

/// Empty unless the option `debugMap` is set and the input is LLVM IR with debug information.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DebugMap {
    /// The names of the source files. A `file` below is an index into this list.
    pub files: Vec<String>,
    /// `id, file, line, column` for each op of the input that has a line. Columns count bytes, and 0 means unknown.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub ops: Vec<u32>,
    /// The named variables that live in slots.
    pub variables: Vec<DebugVariable>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DebugVariable {
    pub name: String,
    pub file: u32,
    /// The line of the declaration.
    pub line: u32,
    /// The id that the source maps give the slot's address.
    pub value: u32,
}

/// The debug map of one section. Promotion removes the declarations of variables, so the map is collected before
/// the passes, but values get their ids only afterwards.
#[derive(Default)]
pub struct SectionDebugMap {
    files: IndexSet<String>,
    ops: Vec<LocatedOp>,
    variables: Vec<SlotVariable>,
}

#[derive(Clone, Copy)]
struct FileLine {
    file: u32,
    line: u32,
}

struct LocatedOp {
    id: u32,
    at: FileLine,
    column: u32,
}

struct SlotVariable {
    name: String,
    declared_at: FileLine,
    body: BodyId,
    address: Value,
}

impl SectionDebugMap {
    pub fn collect<'a>(module: &'a Module, debug_info: &DebugInfo<'a>) -> Self {
        let mut map = Self::default();
        for body in module.bodies.keys() {
            map.collect_ops(module, debug_info, body);
            map.collect_variables(debug_info, body);
        }
        map
    }

    fn collect_ops<'a>(&mut self, module: &'a Module, debug_info: &DebugInfo<'a>, body: BodyId) {
        for op in module.bodies[body].nested_ops(Body::ROOT) {
            let op = module.view(body, op);
            let Some(at) = self.file_line(debug_info.line_of(op)) else { continue };
            let column = debug_info.column_of(op).and_then(|column| column.try_into().ok());
            self.ops.push(LocatedOp { id: op.span().from, at, column: column.unwrap_or(0) });
        }
    }

    fn collect_variables(&mut self, debug_info: &DebugInfo, body: BodyId) {
        let mut variables = Vec::from_iter(debug_info.variables_by_address(body));
        variables.sort_by_key(|&(address, _)| address);
        for (address, variable) in variables {
            if let Some(declared_at) = self.file_line(variable.declared_at) {
                self.variables.push(SlotVariable { name: variable.name.into(), declared_at, body, address });
            }
        }
    }

    fn file_line(&mut self, source: Option<SourceLine>) -> Option<FileLine> {
        let SourceLine { file, line } = source?;
        let name = file.unwrap_or_default();
        let file = self.files.get_index_of(&*name).unwrap_or_else(|| self.files.insert_full(name.into()).0);
        Some(FileLine { file: file as u32, line: line.try_into().ok()? })
    }
}

impl DebugMap {
    pub(crate) fn add(&mut self, section: SectionDebugMap, module: &Module, ids: &mut ValueIds) {
        let first_file = self.files.len() as u32;
        self.files.extend(section.files);
        for LocatedOp { id, at, column } in section.ops {
            self.ops.extend([id, first_file + at.file, at.line, column]);
        }
        for SlotVariable { name, declared_at: FileLine { file, line }, body, address } in section.variables {
            let value = ids.id(module, body, address);
            self.variables.push(DebugVariable { name, file: first_file + file, line, value });
        }
    }
}
