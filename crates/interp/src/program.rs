//! What all runs of a module share: the addresses of its symbols, and its translated functions.
//!
//! In a *modelled* run, which is used to compare two programs, an [`EnvironmentModel`] makes up the behaviour
//! of the functions and variables that the module only declares. A *zone* is a range of addresses for objects
//! of one size class: see [`address`]. A *sealed* global is recorded at its first write, so that only the
//! globals that a run has written need resetting.

use std::cell::Cell;
use std::rc::Rc;

use phiground_ir::{BodyId, Contents, Edge, Meaning, Module, Name, OpRef, Run};

use crate::code::Function;
use crate::environment::{self, EnvironmentModel};
use crate::hooks::Hooks;
use crate::library::{self, Routine};
use crate::linker::{Destination, Linker, Symbol};
use crate::memory::address::{self, EntryId, ZONES};
use crate::memory::{Memory, ObjectKind};
use crate::repr;
use crate::stop::{Cause, Result, Stop};
use crate::target::{self, Target};
use crate::translate::translate;
use crate::word::Word;

/// The most words of constants in all translated functions. A few bytes of text can stand for a megabyte.
const MAX_CONSTANT_WORDS: usize = 1 << 21;

/// The size of the largest external variable that the model gives a value.
const MAX_MODELLED_BYTES: u64 = 1 << 20;

/// The functions of the C library that keep their meaning in a modelled run of TAC.
const LIBRARY_OF_TAC: [&str; 7] = ["printf", "putchar", "exit", "abort", "abs", "labs", "llabs"];

pub struct Program<'a> {
    pub module: &'a Module,
    pub target: Target,
    pub hooks: Hooks<'a>,
    pub model: Option<EnvironmentModel>,
    pub constant_words_left: Cell<usize>,
    linker: Linker<'a>,
    /// The storage of each of the linker's symbols.
    statics: Vec<StaticObject<'a>>,
    /// For each zone of addresses, the position in `statics` of its entries from 1 on.
    positions: [Vec<usize>; ZONES.len()],
    /// The functions that go by the name `main`.
    mains: Vec<BodyId>,
}

/// A function or a global, which has the same address in every run.
struct StaticObject<'a> {
    symbol: Symbol<'a>,
    address: u64,
    kind: ObjectKind,
    size: u64,
    /// The initial bytes of a global, if they are known.
    contents: Option<Vec<Run>>,
    callee: Option<Callee>,
}

#[derive(Clone)]
pub enum Callee {
    Defined(Rc<Function>),
    Library(Routine),
    /// A function that the model answers for, with its name.
    Unknown(Rc<str>),
}

impl<'a> Program<'a> {
    pub fn new(module: &'a Module, model: Option<EnvironmentModel>) -> Self {
        let target = Target::of(module);
        let linker = Linker::new(module, target);
        let mut statics: Vec<_> =
            linker.symbols.iter().map(|&symbol| StaticObject::new(module, symbol, model.is_some())).collect();
        // The addresses are predicted: `load` will get the same ones from an empty memory.
        let mut positions = ZONES.map(|_| Vec::new());
        for (position, object) in statics.iter_mut().enumerate() {
            let zone = address::zone_for(object.size, object.align());
            positions[zone].push(position);
            object.address = EntryId { zone, index: positions[zone].len() }
                .first_address(object.kind == ObjectKind::Constant);
        }
        let named_main = (0..statics.len()).filter(|&position| statics[position].symbol.name == "main");
        let mains = named_main.filter_map(|position| linker.function_at(module, position)).collect();
        let constant_words_left = Cell::new(MAX_CONSTANT_WORDS);
        Self {
            module,
            target,
            hooks: Hooks::find(module),
            model,
            constant_words_left,
            linker,
            statics,
            positions,
            mains,
        }
    }

    pub fn is_main(&self, body: BodyId) -> bool {
        self.mains.contains(&body)
    }

    /// The address of what `name` means in the body `from`.
    pub fn address_of(&self, from: BodyId, name: Name) -> Option<u64> {
        let Destination { symbol, distance } = self.linker.resolve(from, name)?;
        Some(symbol.map_or(0, |position| self.statics[position].address).wrapping_add(distance))
    }

    pub fn address_of_function(&self, body: BodyId) -> Option<u64> {
        Some(self.statics[self.linker.position_of(self.module.bodies[body].owner?)?].address)
    }

    /// The function or global that an address lies in.
    pub fn symbol_at(&self, address: u64) -> Option<OpRef<'a>> {
        Some(self.statics[self.position_at(address::locate(address).0)?].symbol.op)
    }

    /// A symbol's name as two programs are compared by it, whether or not it is written with `\01`.
    pub fn c_name_of(&self, symbol: OpRef) -> String {
        match symbol.text("sym_name").map(|name| (name, self.target.c_name(name))) {
            Some((name, c_name)) if name != c_name => format!("@{c_name}"),
            _ => name_of(symbol),
        }
    }

    /// The position of the symbol that starts at an address.
    fn position_at(&self, address: u64) -> Option<usize> {
        let EntryId { zone, index } = EntryId::of(address);
        let position = *self.positions[zone].get(index.checked_sub(1)?)?;
        (self.statics[position].address == address).then_some(position)
    }

    /// The globals that a run can change, with their addresses.
    pub fn variables(&self) -> impl Iterator<Item = (OpRef<'a>, u64)> {
        self.statics.iter().filter_map(|object| self.variable_at(object.address))
    }

    /// The global that starts at an address, with that address, if a run can change the global.
    pub fn variable_at(&self, address: u64) -> Option<(OpRef<'a>, u64)> {
        let StaticObject { symbol, kind, .. } = self.statics[self.position_at(address)?];
        let is_watched = self.model.is_some() || !symbol.is_declaration(self.module);
        (kind == ObjectKind::Global && is_watched).then_some((symbol.op, address))
    }

    /// What a call of this address runs. A function is translated at its first call.
    pub fn callee(&mut self, address: u64) -> Result<Callee> {
        if address == environment::UNKNOWN_FUNCTION && self.model.is_some() {
            return Ok(Callee::Unknown("function".into()));
        }
        let Some(position) =
            self.position_at(address).filter(|&position| self.statics[position].kind == ObjectKind::Opaque)
        else {
            return Err(Stop::undefined(match address {
                0 => "this calls a null pointer",
                _ => "this calls a pointer that does not point at a function",
            }));
        };
        if let Some(callee) = &self.statics[position].callee {
            return Ok(callee.clone());
        }
        let symbol = self.statics[position].symbol;
        let callee = match symbol.body(self.module) {
            Some(body) => Callee::Defined(Rc::new(translate(self, body)?)),
            None => self.library_function(symbol)?,
        };
        Ok(self.statics[position].callee.insert(callee).clone())
    }

    /// Gives the edges of a function that have been taken since the last call, and clears their flags. The
    /// list is empty unless the run has a model.
    pub fn take_edges_taken(&self, body: BodyId) -> Vec<Edge> {
        let position = self.module.bodies[body].owner.and_then(|owner| self.linker.position_of(owner));
        match position.and_then(|position| self.statics[position].callee.as_ref()) {
            Some(Callee::Defined(function)) if self.model.is_some() => function
                .edges
                .iter()
                .filter(|edge| edge.is_taken.take())
                .filter_map(|edge| edge.origin)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// What stands in for a function that the module only declares.
    fn library_function(&self, Symbol { op, name, .. }: Symbol) -> Result<Callee> {
        // TAC has only integers, so its `log` or `free` is not the C library's.
        if self.model.is_some()
            && !self.module.context.language.has_c_library
            && !LIBRARY_OF_TAC.contains(&name)
        {
            return Ok(Callee::Unknown(name.into()));
        }
        if name == "qsort" {
            return Ok(Callee::Defined(Rc::new(library::sort::qsort())));
        }
        let Some(routine) = library::find(name) else {
            if self.model.is_some() && !name.starts_with("llvm.") {
                return Ok(Callee::Unknown(name.into()));
            }
            let name = name_of(op);
            let message = format!(
                "not supported: {name} is not defined here, and is not in the interpreter's C library"
            );
            return Err(Stop::new(Cause::Unsupported, message));
        };
        let replaces_heap = |symbol: &Symbol| {
            matches!(symbol.name, "malloc" | "free")
                && symbol.is_linkable(self.module)
                && !symbol.op.is_private()
        };
        if library::uses_malloc(name) && self.linker.symbols.iter().any(replaces_heap) {
            return Err(Stop::unsupported(format_args!("{} with the program's own malloc", name_of(op))));
        }
        Ok(Callee::Library(routine))
    }

    /// Fills an empty memory with the globals.
    pub fn load(&self, memory: &mut Memory) -> Result<()> {
        target::check_layout(self.module.context.data_layout())?;
        memory.check_limit(self.statics.iter().map(|object| object.size).fold(0, u64::saturating_add))?;
        for object in &self.statics {
            let span = object.symbol.op.span();
            let address =
                memory.allocate_aligned(object.kind, object.size, object.align(), Word::ZERO, span)?;
            debug_assert_eq!(address, object.address);
            self.initialise(object, memory);
        }
        Ok(())
    }

    /// Gives the global at `address`, which a run has written, its initial value again.
    pub fn reload(&self, address: u64, memory: &mut Memory) {
        if let Some(position) = self.position_at(address) {
            memory.clear(address);
            self.initialise(&self.statics[position], memory);
        }
    }

    /// Writes the initial value of a global over zeros, and seals the global.
    fn initialise(&self, object: &StaticObject, memory: &mut Memory) {
        let mut fits = true;
        let write = |at: u64, bytes: &[u8]| fits &= memory.write_bytes(object.address + at, bytes).is_ok();
        let runs = object.contents.as_deref().unwrap_or_default();
        let is_known =
            write_runs(runs, |name| self.address_of(object.symbol.table, name), write).is_some() && fits;
        memory.seal(object.address, if is_known { object.kind } else { ObjectKind::Unknown });
    }
}

impl<'a> StaticObject<'a> {
    fn new(module: &Module, symbol: Symbol<'a>, is_modelled: bool) -> Self {
        let Symbol { table, op, name } = symbol;
        let empty = |kind| Self { symbol, address: 0, kind, size: 0, contents: None, callee: None };
        if op.meaning() == Meaning::Function {
            return empty(ObjectKind::Opaque);
        }
        if op.meaning() == Meaning::SymbolAlias {
            return empty(ObjectKind::Unknown);
        }
        match (module.initial_contents(table, op.op), size_of(op)) {
            (Contents::Runs(runs), Some(size)) => {
                let kind = if op.is_read_only() { ObjectKind::Constant } else { ObjectKind::Global };
                Self { size, contents: Some(runs), ..empty(kind) }
            }
            (Contents::External, _) if let Some(bytes) = library::variable(name) => Self {
                size: bytes.len() as u64,
                contents: Some(vec![Run::Bytes(bytes)]),
                ..empty(ObjectKind::Global)
            },
            (Contents::External, Some(size @ 1..=MAX_MODELLED_BYTES)) if is_modelled => {
                let is_pointer = op.global_type().is_some_and(|ty| op.context[ty].is_pointer());
                let contents = Some(vec![Run::Bytes(environment::external_variable(size, is_pointer))]);
                Self { size, contents, ..empty(ObjectKind::Global) }
            }
            (_, size) => Self { size: size.unwrap_or(0), ..empty(ObjectKind::Unknown) },
        }
    }

    fn align(&self) -> u64 {
        self.symbol.op.alignment().unwrap_or(1)
    }
}

fn size_of(global: OpRef) -> Option<u64> {
    let ty = global.global_type()?;
    match global.context[ty].as_memref() {
        Some(memref) => {
            repr::element_size(global.context, memref.element)?.checked_mul(memref.element_count()?)
        }
        None => repr::element_size(global.context, ty),
    }
}

pub fn name_of(symbol: OpRef) -> String {
    symbol.symbol_name().map(|name| symbol.context.show_symbol(name)).unwrap_or_default()
}

/// Hands `write` each stretch of bytes that is not all zeros, with its offset.
pub fn write_runs(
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
            &Run::Address { symbol, offset, relative_to, size } => {
                let base = relative_to.map_or(Some(0), &address_of)?;
                let value = address_of(symbol)?.wrapping_add(offset as u64).wrapping_sub(base);
                // Only the distance between two constants is short enough for 32 bits.
                let fits = size == 8 || (size == 4 && i32::try_from(value as i64).is_ok());
                if !fits {
                    return None;
                }
                write(at, &value.to_le_bytes()[..size as usize]);
            }
        }
        at += run.size();
    }
    Some(())
}
