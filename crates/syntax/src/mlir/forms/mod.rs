//! The custom form of each op: the syntax that MLIR gives it besides the generic one.
//!
//! A *regular* form is a string in the op's row, much like MLIR's `assemblyFormat`, which one reader and one
//! printer interpret. An *irregular* form is one that no such string can describe, and has a pair of functions
//! instead.

mod arith;
mod cf;
mod func;
pub(super) mod generic;
mod llvm;
mod memref;
pub(super) mod regular;
mod scf;
mod scf_parallel;
mod segments;

use std::sync::{LazyLock, OnceLock};

use phiground_ir::{Meaning, OpDef, OpRef, dialects};
use rustc_hash::FxHashMap;

use super::print::{Printer, RegionStyle};
use super::read::{Next, Reader};
use crate::cursor::Parse;

/// The reader and the printer of an irregular form.
///
/// Both are called at the start of the op and again after each of its regions, with the number of regions done.
/// Each call handles the text up to the next region, or up to the end of the op, and returns which of the two it
/// was.
pub struct Irregular {
    pub name: &'static str,
    pub read: fn(&mut Reader, usize) -> Parse<Next>,
    pub print: fn(&mut Printer, OpRef, usize) -> Option<RegionStyle>,
}

pub enum Form {
    Regular(regular::Pattern),
    Irregular(&'static Irregular),
    /// The op has the generic form only.
    Generic,
}

/// A function that runs after a regular form has been read, and supplies types that the rules of the op's ports
/// cannot.
pub type Completion = fn(&mut Reader) -> Parse;

const IRREGULAR: &[&[Irregular]] = &[
    arith::FORMS,
    cf::FORMS,
    func::FORMS,
    llvm::calls::FORMS,
    llvm::control::FORMS,
    llvm::symbols::FORMS,
    llvm::values::FORMS,
    memref::FORMS,
    scf::FORMS,
    scf_parallel::FORMS,
];
const COMPLETIONS: &[&[(&str, Completion)]] = &[llvm::values::COMPLETIONS, memref::COMPLETIONS];

/// The row of the op with this full name, and its form. A form is compiled when it is first asked for.
#[inline]
pub fn find(name: &str) -> Option<(&'static OpDef, &'static Form)> {
    type Entry = (&'static OpDef, OnceLock<Box<Form>>);
    static BY_NAME: LazyLock<FxHashMap<&str, Entry>> =
        LazyLock::new(|| dialects::all().map(|def| (def.name, (def, OnceLock::new()))).collect());
    BY_NAME.get(name).map(|(def, form)| (*def, &**form.get_or_init(|| form_of(def).into())))
}

/// Whether `mlir-opt` 22 would fail to read the op's custom form back.
#[inline]
pub fn is_misread(op: OpRef) -> bool {
    let body = op.body;
    match op.meaning() {
        // MLIR's reader mixes up the operands of bundles with the arguments of edges.
        Meaning::Invoke => {
            !op.split_bundles().1.is_empty()
                && body.edges(op.op).iter().any(|&edge| !body.edge_arguments(edge).is_empty())
        }
        // MLIR prints a landing pad's attributes, but does not read them.
        Meaning::Pad => body.attributes(op.op).len() > usize::from(op.flag("cleanup")),
        _ => false,
    }
}

fn form_of(def: &'static OpDef) -> Form {
    let Some(form) = def.form else {
        let irregular = IRREGULAR.iter().copied().flatten().find(|form| form.name == def.name);
        return irregular.map_or(Form::Generic, Form::Irregular);
    };
    let completion = COMPLETIONS.iter().copied().flatten().find(|(name, _)| *name == def.name);
    Form::Regular(regular::Pattern::compile(def, form, completion.map(|found| found.1)))
}

impl Form {
    #[inline]
    pub fn read(&'static self, reader: &mut Reader, regions_done: usize) -> Parse<Next> {
        match self {
            Self::Regular(pattern) => pattern.read(reader, regions_done),
            Self::Irregular(form) => (form.read)(reader, regions_done),
            Self::Generic => generic::read(reader, regions_done),
        }
    }

    #[inline]
    pub fn print(&self, printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
        match self {
            Self::Regular(pattern) => pattern.print(printer, op, regions_done),
            Self::Irregular(form) => (form.print)(printer, op, regions_done),
            Self::Generic => generic::print(printer, op, regions_done),
        }
    }
}

#[cfg(test)]
mod tests {
    use phiground_ir::dialects;

    #[test]
    fn every_form_compiles_and_has_a_row() {
        for def in dialects::all() {
            assert_eq!(super::find(def.name).map(|found| found.0), Some(def), "two rows share a name");
        }
        for form in super::IRREGULAR.iter().copied().flatten() {
            assert!(dialects::find(form.name).is_some_and(|def| def.form.is_none()), "{}", form.name);
        }
        for (name, _) in super::COMPLETIONS.iter().copied().flatten() {
            assert!(dialects::find(name).is_some_and(|def| def.form.is_some()), "{name}");
        }
    }
}
