//! The functions that run before `main` and after it, in the order that a linker and a loader give them.
//!
//! A module lists them in `llvm.global_ctors` and `llvm.global_dtors`, in MLIR's ops for the same, or as
//! pointers in a global that it places in a section such as `.init_array`.

use phiground_ir::dialects::llvm::{GLOBAL_CTORS, GLOBAL_DTORS};
use phiground_ir::{Attr, BodyId, Meaning, Module, OpRef};
use rustc_hash::FxHashMap;

use crate::linker::top_level_ops;
use crate::memory::Memory;
use crate::program::Program;
use crate::stop::{Result, Stop};

const DEFAULT_PRIORITY: i64 = 65535;
/// The priority of a section without a number, which runs last at the start and first at the end.
const UNNUMBERED: i64 = DEFAULT_PRIORITY + 1;
/// Loaders run these sections too, by rules that the interpreter does not have.
const OTHER_SECTIONS: [&str; 6] =
    [".CRT$X", ".init_array", ".fini_array", ".ctors.", ".dtors.", "__TEXT,__init_offsets"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Start,
    End,
}

/// The places where a module lists its hooks, in the order of the text.
pub struct Hooks<'a> {
    lists: Vec<HookList<'a>>,
    /// The reason to refuse every run, if the module has start-up or shut-down code that the interpreter
    /// cannot run.
    refusal: Option<Stop>,
}

struct HookList<'a> {
    table: BodyId,
    op: OpRef<'a>,
    phase: Phase,
    format: ListFormat,
}

#[derive(Clone, Copy)]
enum ListFormat {
    /// An op of MLIR, with the functions under this key.
    Op(&'static str),
    /// A global with a priority and a function in each element.
    Records,
    /// A global of pointers. The linker reverses those of the older sections `.ctors` and `.dtors`.
    Pointers { priority: i64, is_reversed: bool },
}

/// One function to call. Constructors run in the order that the fields give, and destructors in its reverse.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Hook {
    priority: i64,
    /// Whether a section of the other style has the same priority, and comes earlier in the text.
    follows: bool,
    position: i64,
    /// The address of the function.
    function: u64,
}

impl<'a> Hooks<'a> {
    pub fn find(module: &'a Module) -> Self {
        let mut hooks = Self { lists: Vec::new(), refusal: None };
        for (table, op) in top_level_ops(module) {
            let found = match (op.text("sym_name"), op.section()) {
                _ if op.def() == &GLOBAL_CTORS => Some((Phase::Start, ListFormat::Op("ctors"))),
                _ if op.def() == &GLOBAL_DTORS => Some((Phase::End, ListFormat::Op("dtors"))),
                (Some("llvm.global_ctors"), _) => Some((Phase::Start, ListFormat::Records)),
                (Some("llvm.global_dtors"), _) => Some((Phase::End, ListFormat::Records)),
                (_, Some(section)) if op.meaning() == Meaning::Global => section_of_pointers(section),
                _ => None,
            };
            match (found, op.section()) {
                (Some((phase, format)), _) => hooks.lists.push(HookList { table, op, phase, format }),
                (None, Some(section)) if is_run_otherwise(section) => {
                    hooks.refusal = Some(Stop::unsupported(format_args!("the section {section}")));
                }
                _ => {}
            }
        }
        let assembly = module.llvm.header.lines().filter(|line| line.starts_with("module asm"));
        let mut words = assembly.flat_map(|line| line.split([' ', '"', ',', '\\']));
        if words.any(|word| section_of_pointers(word).is_some() || is_run_otherwise(word)) {
            hooks.refusal = Some(Stop::unsupported("start-up or shut-down code in module assembly"));
        }
        hooks
    }

    /// The addresses of the functions to call, in order.
    pub fn functions(&self, phase: Phase, program: &Program, memory: &Memory) -> Result<Vec<u64>> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let mut hooks = Vec::new();
        // Where an older and a newer section have the same priority, the one that the text names first leads.
        let mut leaders = FxHashMap::default();
        for list in self.lists.iter().filter(|list| list.phase == phase) {
            let is_reversed = matches!(list.format, ListFormat::Pointers { is_reversed: true, .. });
            for (priority, function) in list.read(program, memory)? {
                let follows = *leaders.entry(priority).or_insert(is_reversed) != is_reversed;
                let position = hooks.len() as i64;
                let position = if is_reversed { -position } else { position };
                hooks.push(Hook { priority, follows, position, function });
            }
        }
        hooks.sort_unstable();
        if phase == Phase::End {
            hooks.reverse();
        }
        Ok(hooks.into_iter().map(|hook| hook.function).collect())
    }
}

impl HookList<'_> {
    /// The priority and the address of each function.
    fn read(&self, program: &Program, memory: &Memory) -> Result<Vec<(i64, u64)>> {
        let Self { table, op, .. } = *self;
        let unknown = || Stop::unsupported("this list of constructors or destructors");
        let address_of =
            |name: Option<_>| name.and_then(|name| program.address_of(table, name)).ok_or_else(unknown);
        let elements = |stride: u64| {
            let start = address_of(op.symbol_name())?;
            // Memory refuses this load if it does not know the contents.
            if size_of_type(op) > 0 {
                memory.load(start, 8)?;
            }
            Ok((0..memory.bytes_left(start) / stride).map(move |index| start + index * stride))
        };
        let pointer_at = |address: u64| memory.load(address, 64)?.defined("a constructor or destructor");
        match self.format {
            ListFormat::Op(key) => {
                let items = |key| op.kind(key).and_then(|kind| kind.as_array()).unwrap_or_default().iter();
                let hook = |(&priority, &function): (&Attr, &Attr)| {
                    let priority = op.context[priority].as_int().ok_or_else(unknown)?;
                    Ok((rank(priority as i64), address_of(op.context[function].as_name())?))
                };
                items("priorities").zip(items(key)).map(hook).collect()
            }
            ListFormat::Records => {
                let record = op.global_type().and_then(|ty| op.context.layout(op.context[ty].member(0)?));
                let hook = |at: u64| Ok((rank(memory.load(at, 32)?.bits as i64), pointer_at(at + 8)?));
                let hooks: Result<_> = elements(record.map_or(1, |record| record.size.max(1)));
                // LLVM ends the list at a null function.
                hooks?.map(hook).take_while(|hook| !matches!(hook, Ok((_, 0)))).collect()
            }
            ListFormat::Pointers { priority, .. } => {
                elements(8)?.map(|at| Ok((priority, pointer_at(at)?))).collect()
            }
        }
    }
}

fn size_of_type(global: OpRef) -> u64 {
    global.global_type().and_then(|ty| global.context.layout(ty)).map_or(0, |layout| layout.size)
}

/// A list's priority among those of sections. LLVM puts the default in the section that has no number.
fn rank(priority: i64) -> i64 {
    if priority >= DEFAULT_PRIORITY { UNNUMBERED } else { priority }
}

/// When and how a loader calls the pointers in a section, if it does.
fn section_of_pointers(section: &str) -> Option<(Phase, ListFormat)> {
    let pointers = |priority: i64| ListFormat::Pointers { priority, is_reversed: false };
    match section.split(',').nth(1).map(str::trim) {
        Some("__mod_init_func") => return Some((Phase::Start, pointers(UNNUMBERED))),
        Some("__mod_term_func") => return Some((Phase::End, pointers(UNNUMBERED))),
        _ => {}
    }
    let (name, number) = match section.strip_prefix('.')?.split_once('.') {
        Some((name, digits)) => (name, Some(i64::from(digits.parse::<u16>().ok()?))),
        None => (&section[1..], None),
    };
    let modern = pointers(number.unwrap_or(UNNUMBERED));
    let priority = number.map_or(UNNUMBERED, |number| DEFAULT_PRIORITY - number);
    let legacy = ListFormat::Pointers { priority, is_reversed: true };
    match name {
        "preinit_array" if number.is_none() => Some((Phase::Start, pointers(-1))),
        "CRT$XCU" => Some((Phase::Start, modern)),
        "init_array" => Some((Phase::Start, modern)),
        "fini_array" => Some((Phase::End, modern)),
        "ctors" => Some((Phase::Start, legacy)),
        "dtors" => Some((Phase::End, legacy)),
        _ => None,
    }
}

fn is_run_otherwise(section: &str) -> bool {
    matches!(section, ".init" | ".fini") || OTHER_SECTIONS.iter().any(|prefix| section.starts_with(prefix))
}
