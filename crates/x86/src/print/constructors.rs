//! The functions that run before and after `main`.

use phiground_ir::dialects::llvm::GLOBAL_CTORS;
use phiground_ir::{AttrKind, BodyId, Name, OpRef, Run};

use super::Printer;
use super::sections::Section;

pub const CONSTRUCTORS: &str = ".init_array";
pub const DESTRUCTORS: &str = ".fini_array";
/// An entry of `llvm.global_ctors` has a priority, a function and a key, each in 8 bytes.
const ENTRY_BYTES: u64 = 24;
/// The priority of a constructor that names none. Such a constructor runs last.
const DEFAULT_PRIORITY: i128 = 65535;

#[derive(Clone, Copy, Default)]
struct Entry {
    priority: i128,
    function: Option<Name>,
    /// The global that the function initialises. The entry counts only if the linker keeps that definition.
    key: Option<Name>,
}

impl Printer<'_> {
    /// Writes `llvm.global_ctors` or `llvm.global_dtors`, whose contents are `runs`.
    pub(super) fn constructor_array(
        &mut self,
        section: &str,
        runs: &[Run],
        table: BodyId,
    ) -> Result<(), String> {
        let mut entries = Vec::new();
        let mut entry = Entry::default();
        let mut start = 0;
        for run in runs {
            match (start % ENTRY_BYTES, run) {
                (0, Run::Bytes(bytes)) => {
                    let priority =
                        bytes.iter().take(4).rev().fold(0, |high, &byte| high << 8 | i128::from(byte));
                    entry = Entry { priority, ..Entry::default() };
                }
                (8, &Run::Address { symbol, offset: 0, relative_to: None, .. }) => {
                    entries.push(Entry { function: Some(symbol), ..std::mem::take(&mut entry) });
                }
                (16, &Run::Address { symbol, .. }) => {
                    if let Some(last) = entries.last_mut() {
                        last.key = Some(symbol);
                    }
                }
                // A priority of zero is not a run of its own, so zeros that reach a new entry reset the priority.
                (offset, &Run::Zeros(count)) if offset + count > ENTRY_BYTES => entry = Entry::default(),
                (_, Run::Zeros(_)) => {}
                _ => return Err("such a list of constructors or destructors".into()),
            }
            start += run.size();
        }
        entries.into_iter().try_for_each(|entry| self.constructor(section, entry, table))
    }

    /// Writes an `llvm.mlir.global_ctors` or `llvm.mlir.global_dtors`.
    pub(super) fn constructor_op(&mut self, op: OpRef, table: BodyId) -> Result<(), String> {
        let (section, key) =
            if op.def() == &GLOBAL_CTORS { (CONSTRUCTORS, "ctors") } else { (DESTRUCTORS, "dtors") };
        let list = |key| op.kind(key).and_then(AttrKind::as_array).unwrap_or_default();
        for (position, &function) in list(key).iter().enumerate() {
            let item = |key| list(key).get(position).map(|&attr| &op.context[attr]);
            let entry = Entry {
                priority: item("priorities").and_then(AttrKind::as_int).unwrap_or(DEFAULT_PRIORITY),
                function: op.context[function].as_name(),
                key: item("data").and_then(AttrKind::as_name),
            };
            self.constructor(section, entry, table)?;
        }
        Ok(())
    }

    /// Each function goes in a section of its priority, by which the linker sorts them.
    fn constructor(&mut self, section: &str, entry: Entry, table: BodyId) -> Result<(), String> {
        let unit = self.unit;
        let key = entry.key.and_then(|name| unit.symbols.resolve(table, name));
        if key.is_some_and(|key| !unit.symbols[key].is_defined) {
            return Ok(());
        }
        let group = match key.and_then(|key| unit.symbols.op(unit.module, key)) {
            Some(key) => unit.sections.group(key)?,
            None => None,
        };
        let name = match entry.priority {
            DEFAULT_PRIORITY => section.into(),
            priority @ 0..DEFAULT_PRIORITY => format!("{section}.{priority:05}"),
            priority => return Err(format!("the priority {priority}")),
        };
        let function = entry.function.and_then(|name| unit.symbols.resolve(table, name));
        let function = function.ok_or("such a list of constructors or destructors")?;
        self.enter_section(&Section::standard(&name, group).directive());
        self.align(8);
        self.directive(".quad", &[unit.symbols[function].reference()]);
        Ok(())
    }
}
