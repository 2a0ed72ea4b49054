//! The custom form of each op: compiled from its row, or else a pair of functions.

mod arith;
mod cf;
mod func;
pub(super) mod generic;
mod memref;
pub(super) mod regular;
mod scf;
mod scf_parallel;

use std::sync::LazyLock;

use phiground_ir::{OpDef, OpRef, dialects};
use rustc_hash::FxHashMap;

use super::print::{Printer, RegionStyle};
use super::read::{Next, Reader};
use crate::cursor::Parse;

/// Each function is given the number of regions that are done, and goes on to the next one or to the end.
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

pub struct Syntax {
    pub def: &'static OpDef,
    pub form: Form,
}

#[inline]
pub fn find(name: &str) -> Option<&'static Syntax> {
    static BY_NAME: LazyLock<FxHashMap<&str, Syntax>> =
        LazyLock::new(|| dialects::all().map(|def| (def.name, Syntax { def, form: form_of(def) })).collect());
    BY_NAME.get(name)
}

fn form_of(def: &'static OpDef) -> Form {
    if let Some(form) = def.form {
        return Form::Regular(regular::Pattern::compile(def, form));
    }
    let mut irregular =
        [arith::FORMS, cf::FORMS, func::FORMS, memref::FORMS, scf::FORMS, scf_parallel::FORMS]
            .into_iter()
            .flatten();
    irregular.find(|form| form.name == def.name).map_or(Form::Generic, Form::Irregular)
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
