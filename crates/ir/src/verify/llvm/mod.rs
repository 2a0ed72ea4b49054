//! Rules for the llvm dialect. Where LLVM asks more than MLIR does, its rule holds for LLVM IR input alone.
//!
//! The LLVM IR reader checks the entries of a phi, because block arguments cannot break those rules.

pub mod control;
pub mod dialect;
pub mod memory;
mod parameters;
pub mod values;

use super::{Check, CheckResult};
use crate::{StructType, Type, TypeKind};

/// LLVM asks that the type have a size, because the op needs to know how many bytes a value takes.
#[inline]
fn sized(check: &Check, ty: Type) -> CheckResult {
    let context = check.op.context;
    if !context.language.follows_llvm_verifier || context.layout(ty).is_some() {
        return Ok(());
    }
    let is_sized_at_run_time = |&ty: &Type| match check.kind(ty) {
        TypeKind::Vector { scalable, .. } => *scalable != 0,
        TypeKind::Opaque(name) => !never_in_memory(&context[*name]),
        _ => false,
    };
    let holds = match check.kind(ty) {
        TypeKind::Struct(StructType { fields: Some(fields), .. }) => fields.iter().any(is_sized_at_run_time),
        TypeKind::Array { element, .. } => is_sized_at_run_time(element),
        _ => is_sized_at_run_time(&ty),
    };
    check.require(holds, || format!("needs a type with a size below 2^63 bytes, not {}", check.show(ty)))
}

/// Whether an uninterpreted type is one of those that LLVM never keeps in memory.
fn never_in_memory(type_text: &str) -> bool {
    matches!(type_text, "!llvm.token" | "!llvm.metadata" | "!llvm.label")
}

/// The result must be `{ first, i1 }`.
fn gives_pair_with_flag(check: &Check, first: Type) -> CheckResult {
    let context = check.op.context;
    let result = check.op.result_type(0);
    let holds = matches!(check.kind(result), TypeKind::Struct(StructType { fields: Some(fields), .. })
        if matches!(**fields, [value, flag]
            if value == first && context.scalar_of(flag) == Type::I1
                && (flag == Type::I1 || context.same_shape(flag, first))));
    check.require(holds, || {
        format!("gives a struct of {} and i1, not {}", check.show(first), check.show(result))
    })
}
