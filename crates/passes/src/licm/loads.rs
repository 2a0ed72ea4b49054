//! Which loads cannot fail, and so may be speculated: those that stay within a slot or a global of a known size.

use cranelift_entity::EntitySet;
use phiground_ir::analysis::{AliasAnalysis, MemoryObject, Symbols};
use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{Body, BodyId, Context, Meaning, Module, Op, OpRef, Type, Value};
use rustc_hash::FxHashMap;

use crate::cells::Cell;

/// The size and the alignment of an object, in bytes.
#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    align: u64,
}

/// The extents of the globals that are certain to exist as they are declared.
pub(super) struct Globals<'a> {
    symbols: &'a Symbols,
    extents: FxHashMap<(BodyId, Op), Extent>,
}

/// The memory that one function can always read.
pub(super) struct ReadableMemory<'a> {
    globals: &'a Globals<'a>,
    function: BodyId,
    /// The slots whose lifetimes are marked. Such a slot may be dead in a preheader.
    marked: EntitySet<Value>,
    /// Whether the function may free a slot before it returns.
    frees_slots: bool,
}

impl<'a> Globals<'a> {
    pub fn new(module: &Module, symbols: &'a Symbols) -> Self {
        let definitions = symbols.definitions().map(|(table, op)| (table, module.view(table, op)));
        let extents = definitions.filter_map(|(table, global)| {
            let may_differ = matches!(
                global.linkage(),
                Linkage::ExternWeak | Linkage::Weak | Linkage::LinkOnce | Linkage::Common
            );
            let has_initialiser = |inner: BodyId| module.bodies[inner].entry(Body::ROOT).is_some();
            let is_defined =
                global.attr("value").is_some() || global.body.inner(global.op).is_some_and(has_initialiser);
            if global.meaning() != Meaning::Global || !is_defined || may_differ || global.is_thread_local() {
                return None;
            }
            Some(((table, global.op), Extent::of(global, global.global_type()?, 1)?))
        });
        Self { symbols, extents: extents.collect() }
    }

    pub fn for_function(
        &self,
        body: &Body,
        function: BodyId,
        aliasing: &AliasAnalysis,
    ) -> ReadableMemory<'_> {
        let mut readable =
            ReadableMemory { globals: self, function, marked: EntitySet::new(), frees_slots: false };
        for op in body.nested_ops(Body::ROOT) {
            match (body.meaning(op), body.operands(op).last().map(|&address| aliasing.object(address))) {
                (Meaning::Marker(_), Some(MemoryObject::Allocation(slot))) => {
                    _ = readable.marked.insert(slot)
                }
                (Meaning::Marker(_), Some(MemoryObject::Unknown)) | (Meaning::StackRestore, _) => {
                    readable.frees_slots = true
                }
                _ => {}
            }
        }
        readable
    }
}

impl ReadableMemory<'_> {
    pub fn covers(&self, load: OpRef, cell: &Cell) -> bool {
        let Some(object) = load.body.defining_op(cell.base).map(|op| load.body.view(load.context, op)) else {
            return false;
        };
        if object.meaning() == Meaning::Alloca && (self.frees_slots || self.marked.contains(cell.base)) {
            return false;
        }
        if load.context[load.operand_type(0)].as_memref().is_some() {
            return object.meaning() == Meaning::Alloca
                && cell.indices.is_empty()
                && load.alignment().is_none();
        }
        self.extent_of(object).is_some_and(|extent| extent.holds(load.context, cell, load.alignment()))
    }

    fn extent_of(&self, object: OpRef) -> Option<Extent> {
        match object.meaning() {
            Meaning::Alloca => {
                let allocation = object.allocation()?;
                Extent::of(object, allocation.element, allocation.count?)
            }
            Meaning::AddressOf => {
                let global = self.globals.symbols.resolve(self.function, object.addressed_symbol()?)?;
                self.globals.extents.get(&global).copied()
            }
            _ => None,
        }
    }
}

impl Extent {
    fn of(object: OpRef, element: Type, count: u64) -> Option<Self> {
        let layout = object.context.layout(element)?;
        Some(Self {
            size: layout.size.checked_mul(count)?,
            align: object.alignment().unwrap_or(layout.align),
        })
    }

    fn holds(self, context: &Context, cell: &Cell, alignment: Option<u64>) -> bool {
        let (Some(layout), Ok(offset)) = (context.layout(cell.ty), u64::try_from(cell.offset)) else {
            return false;
        };
        let align = alignment.unwrap_or(layout.align);
        offset.saturating_add(layout.store_size) <= self.size
            && align <= self.align
            && offset.is_multiple_of(align)
    }
}
