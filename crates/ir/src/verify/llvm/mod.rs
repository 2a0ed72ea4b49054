//! Rules for the llvm dialect. Where LLVM asks more than MLIR does, its rule holds for LLVM IR input alone.
//!
//! The rules for the entries of a phi are the LLVM IR reader's: block arguments cannot break them.

pub mod control;
pub mod dialect;
pub mod memory;
mod parameters;
pub mod values;

use super::{Check, CheckResult};
use crate::{StructType, Type, TypeKind};

/// The op needs to know how many bytes a value of the type takes.
#[inline]
fn sized(check: &Check, ty: Type) -> CheckResult {
    let context = check.op.context;
    if !context.language.follows_llvm_verifier || context.layout(ty).is_some() {
        return Ok(());
    }
    let scales = |&ty: &Type| match check.kind(ty) {
        TypeKind::Vector { scalable, .. } => *scalable != 0,
        TypeKind::Opaque(name) => {
            !matches!(&context[*name], "!llvm.token" | "!llvm.metadata" | "!llvm.label")
        }
        _ => false,
    };
    let holds = match check.kind(ty) {
        TypeKind::Struct(StructType { fields: Some(fields), .. }) => fields.iter().any(scales),
        TypeKind::Array { element, .. } => scales(element),
        _ => scales(&ty),
    };
    check.require(holds, || format!("needs a type with a size below 2^63 bytes, not {}", check.show(ty)))
}

/// The result must be `{ first, i1 }`.
fn gives_pair_with_flag(check: &Check, first: Type) -> CheckResult {
    let (context, result) = (check.op.context, check.op.result_type(0));
    let holds = matches!(check.kind(result), TypeKind::Struct(StructType { fields: Some(fields), .. })
        if matches!(**fields, [value, flag]
            if value == first && context.scalar_of(flag) == Type::I1
                && (flag == Type::I1 || context.same_shape(flag, first))));
    check.require(holds, || {
        format!("gives a struct of {} and i1, not {}", check.show(first), check.show(result))
    })
}
