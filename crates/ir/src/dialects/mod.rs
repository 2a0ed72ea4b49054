//! The op table: one file for each dialect, and one row for each op.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::OpDef;

/// Declares each row as a static, and lists them all in `ROWS`.
macro_rules! rows {
    ($($(#[$doc:meta])* $name:ident = $row:expr;)*) => {
        $($(#[$doc])* pub static $name: $crate::OpDef = $row;)*
        pub(super) static ROWS: &[&$crate::OpDef] = &[$(&$name),*];
    };
}

pub mod arith;
pub mod builtin;
pub mod cf;
pub mod func;
pub mod index;
pub mod legal;
pub mod llvm;
pub mod math;
pub mod memref;
pub mod memref_views;
pub mod scf;
pub mod test;
pub mod ub;

pub fn all() -> impl Iterator<Item = &'static OpDef> {
    [arith::ROWS, builtin::ROWS, cf::ROWS, func::ROWS, index::ROWS, math::ROWS, scf::ROWS, ub::ROWS]
        .into_iter()
        .chain([memref::ROWS, memref_views::ROWS, test::ROWS])
        .chain(llvm::PARTS.iter().copied())
        .flatten()
        .copied()
}

/// The row of the op with this full name.
#[inline]
pub fn find(name: &str) -> Option<&'static OpDef> {
    static BY_NAME: LazyLock<FxHashMap<&str, &OpDef>> =
        LazyLock::new(|| all().map(|def| (def.name, def)).collect());
    BY_NAME.get(name).copied()
}
