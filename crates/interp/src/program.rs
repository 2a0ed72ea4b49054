//! What all runs of a module share: the addresses of its symbols, and its translated functions.

use std::rc::Rc;

use phiground_ir::analysis::Symbols;
use phiground_ir::dialects::llvm::{GLOBAL_CTORS, GLOBAL_DTORS, Linkage};
use phiground_ir::{Body, BodyId, Contents, Meaning, Module, Name, Op, OpRef, Run};
use rustc_hash::FxHashMap;

use crate::code::Function;
use crate::library::{self, Routine};
use crate::memory::{self, Kind, Memory};
use crate::shape;
use crate::stop::{Cause, Result, Stop};
use crate::translate::translate;
use crate::word::Word;

pub struct Program<'a> {
    pub module: &'a Module,
    symbols: Symbols,
    /// Functions, globals and aliases. The one at position `n` is object `n + 1` of a run's memory.
    statics: Vec<Static<'a>>,
    positions: FxHashMap<(BodyId, Op), usize>,
    /// The ops that list constructors and destructors.
    lists: Vec<(BodyId, OpRef<'a>)>,
}

struct Static<'a> {
    table: BodyId,
    op: OpRef<'a>,
    contents: Contents,
    callee: Option<Callee>,
}

#[derive(Clone)]
pub enum Callee {
    Defined(Rc<Function>),
    Library(Routine),
}

impl<'a> Program<'a> {
    pub fn new(module: &'a Module) -> Self {
        let (mut statics, mut positions, mut lists) = (Vec::new(), FxHashMap::default(), Vec::new());
        for (table, body) in &module.bodies {
            if module.owner(table).is_some_and(|owner| owner.meaning() != Meaning::Module) {
                continue;
            }
            for op in body.nested_ops(Body::ROOT) {
                if [&GLOBAL_CTORS, &GLOBAL_DTORS].contains(&body.def(op)) {
                    lists.push((table, module.view(table, op)));
                }
                let contents = match body.meaning(op) {
                    Meaning::Function => Contents::External,
                    Meaning::Global | Meaning::SymbolAlias => module.initial_contents(table, op),
                    _ => continue,
                };
                positions.insert((table, op), statics.len());
                statics.push(Static { table, op: module.view(table, op), contents, callee: None });
            }
        }
        Self { module, symbols: Symbols::new(module), statics, positions, lists }
    }

    /// The address of what `name` means in the body `from`.
    pub fn address_of(&self, from: BodyId, mut name: Name) -> Option<u64> {
        let mut distance = 0u64;
        // Aliases that take more steps than this form a circle.
        for _ in 0..self.statics.len() {
            let position = *self.positions.get(&self.symbols.resolve(from, name)?)?;
            let Static { op, contents, .. } = &self.statics[position];
            match contents {
                _ if op.linkage() == Linkage::ExternWeak => return Some(distance),
                _ if op.meaning() != Meaning::SymbolAlias => {
                    return Some(memory::first_address(position + 1).wrapping_add(distance));
                }
                Contents::Runs(runs) => {
                    let [Run::Address { symbol, offset, relative_to: None, .. }] = runs[..] else { break };
                    (name, distance) = (symbol, distance.wrapping_add(offset as u64));
                }
                _ => break,
            }
        }
        None
    }

    pub fn address_of_function(&self, body: BodyId) -> Option<u64> {
        Some(memory::first_address(self.positions.get(&self.module.bodies[body].owner?)? + 1))
    }

    /// The function or global that an address lies in.
    pub fn symbol_at(&self, address: u64) -> Option<OpRef<'a>> {
        Some(self.statics.get(memory::locate(address).0.checked_sub(1)?)?.op)
    }

    /// The globals that a run can change, with their addresses.
    pub fn variables(&self) -> impl Iterator<Item = (OpRef<'a>, u64)> {
        (1..=self.statics.len()).filter_map(|index| self.variable_at(memory::first_address(index)))
    }

    /// The global that starts at an address, with that address, if a run can change the global.
    pub fn variable_at(&self, address: u64) -> Option<(OpRef<'a>, u64)> {
        let Static { op, contents, .. } = self.statics.get(memory::locate(address).0.checked_sub(1)?)?;
        let is_variable =
            op.meaning() == Meaning::Global && !op.is_read_only() && matches!(contents, Contents::Runs(_));
        is_variable.then_some((*op, address))
    }

    /// The module's `ctors` or `dtors` by rising priority. MLIR lists them in an op, and LLVM IR in a global.
    pub fn hooks(&self, list: &str, memory: &Memory) -> Result<Vec<u64>> {
        const ENTRY_BYTES: usize = 24;
        let (context, mut hooks) = (&self.module.context, Vec::new());
        for &(table, op) in &self.lists {
            let items = |key| op.kind(key).and_then(|it| it.as_array()).unwrap_or_default().iter();
            hooks.extend(items("priorities").zip(items(list)).filter_map(|(&priority, &function)| {
                Some((
                    context[priority].as_int()? as u64,
                    self.address_of(table, context[function].as_name()?)?,
                ))
            }));
        }
        let global = context.find_name(&format!("llvm.global_{list}"));
        if let Some(start) = global.and_then(|name| self.address_of(Module::FILE, name)) {
            for entry in (start..start + memory.room(start)).step_by(ENTRY_BYTES) {
                hooks.push((memory.load(entry, 32)?.bits, memory.load(entry + 8, 64)?.bits));
            }
        }
        hooks.sort_by_key(|hook| hook.0);
        Ok(hooks.into_iter().map(|hook| hook.1).collect())
    }

    pub fn callee(&mut self, address: u64) -> Result<Callee> {
        let position = memory::locate(address).0.wrapping_sub(1);
        let found = self.statics.get(position).filter(|_| address == memory::first_address(position + 1));
        let Some(Static { op, callee, .. }) = found.filter(|it| it.op.meaning() == Meaning::Function) else {
            return Err(Stop::undefined(match address {
                0 => "this calls a null pointer",
                _ => "this calls a pointer that does not point at a function",
            }));
        };
        if let Some(callee) = callee {
            return Ok(callee.clone());
        }
        let callee =
            match op.body.inner(op.op).filter(|&body| self.module.bodies[body].entry(Body::ROOT).is_some()) {
                Some(body) => Callee::Defined(Rc::new(translate(self, body)?)),
                None if op.text("sym_name") == Some("qsort") => {
                    Callee::Defined(Rc::new(library::sort::qsort()))
                }
                None => Callee::Library(library::find(op.text("sym_name").unwrap_or_default()).ok_or_else(
                    || {
                        let message = format!(
                            "{} is not defined here, and is not in the interpreter's C library",
                            name_of(*op)
                        );
                        Stop::new(Cause::Unsupported, message)
                    },
                )?),
            };
        Ok(self.statics[position].callee.insert(callee).clone())
    }

    /// Fills an empty memory with the globals.
    pub fn load(&self, memory: &mut Memory) -> Result<()> {
        memory
            .check_room(self.statics.iter().filter_map(|it| size_of(it.op)).fold(0, u64::saturating_add))?;
        for symbol in &self.statics {
            let op = symbol.op;
            if op.meaning() == Meaning::Global {
                let address =
                    memory.allocate(Kind::Global, size_of(op).unwrap_or(0), Word::ZERO, op.span())?;
                self.initialise(symbol, address, memory);
            } else {
                memory.allocate(Kind::Opaque, 0, Word::ZERO, op.span())?;
            }
        }
        Ok(())
    }

    /// Gives the global at `address`, which a run has written, its initial value again.
    pub fn reload(&self, address: u64, memory: &mut Memory) {
        memory.clear(address);
        self.initialise(&self.statics[memory::locate(address).0 - 1], address, memory);
    }

    /// Writes the initial value of a global over zeros, and seals the global.
    fn initialise(&self, Static { table, op, contents, .. }: &Static, address: u64, memory: &mut Memory) {
        let size = size_of(*op);
        let is_known = match contents {
            Contents::Runs(runs) if size.is_some() => {
                let mut fits = true;
                let write = |at: u64, bytes: &[u8]| fits &= memory.write_bytes(address + at, bytes).is_ok();
                paint(runs, |name| self.address_of(*table, name), write).is_some() && fits
            }
            Contents::External if size == Some(8) => {
                let stream = library::Stream::named(op.text("sym_name").unwrap_or_default());
                stream.is_some_and(|stream| memory.store(address, 64, Word::new(stream as u64)).is_ok())
            }
            _ => false,
        };
        let kind = match is_known {
            false => Kind::Unknown,
            true if op.is_read_only() && *contents != Contents::External => Kind::Constant,
            true => Kind::Global,
        };
        memory.seal(address, kind);
    }
}

fn size_of(global: OpRef) -> Option<u64> {
    let ty = global.global_type().filter(|_| global.meaning() == Meaning::Global)?;
    match global.context[ty].as_memref() {
        Some(memref) => shape::spacing(global.context, memref.element)?.checked_mul(memref.element_count()?),
        None => shape::spacing(global.context, ty),
    }
}

pub fn name_of(symbol: OpRef) -> String {
    symbol.symbol_name().map(|name| symbol.context.show_symbol(name)).unwrap_or_default()
}

/// Hands `write` each stretch of bytes that is not all zeros, with its offset.
pub fn paint(
    runs: &[Run],
    address_of: impl Fn(Name) -> Option<u64>,
    mut write: impl FnMut(u64, &[u8]),
) -> Option<()> {
    let mut at = 0;
    for run in runs {
        match run {
            Run::Zeros(_) => {}
            Run::Bytes(bytes) => write(at, bytes),
            Run::Repeat { bytes, count } => {
                const COPIES_AT_ONCE: u64 = 512;
                let many = bytes.repeat(COPIES_AT_ONCE.min(*count) as usize);
                for done in (0..run.size()).step_by(many.len()) {
                    write(at + done, &many[..(run.size() - done).min(many.len() as u64) as usize]);
                }
            }
            Run::Address { symbol, offset, relative_to, size: 8 } => {
                let base = relative_to.map_or(Some(0), &address_of)?;
                write(
                    at,
                    &address_of(*symbol)?.wrapping_add(*offset as u64).wrapping_sub(base).to_le_bytes(),
                );
            }
            // Objects lie too far apart for their addresses or distances to fit in less.
            Run::Address { .. } => return None,
        }
        at += run.size();
    }
    Some(())
}
