//! Rules for functions, calls, switches and exceptions.

use rustc_hash::FxHashSet;

use crate::dialects::llvm::{self, Linkage};
use crate::verify::{Check, CheckResult, func};
use crate::{Block, Edge, Meaning, OpRef, Type, TypeKind};

/// Checks an `llvm.func`.
pub fn function(check: &Check) -> CheckResult {
    let op = check.op;
    let is_function_type = |ty: Type| matches!(check.kind(ty), TypeKind::LlvmFunction { .. });
    check.require(op.type_attr("function_type").is_some_and(is_function_type), || {
        "needs 'function_type' to be an !llvm.func".into()
    })?;
    let is_external = matches!(op.linkage(), Linkage::External | Linkage::ExternWeak);
    check.require(is_external || check.has_blocks(op), || {
        "has no body, so its linkage must be external or extern_weak".into()
    })?;
    check.require(op.linkage() != Linkage::Common, || "cannot have common linkage".into())?;
    func::signature(check)
}

/// A call must fit the type of its callee, where that type is known. The callee may be a function, an ifunc
/// or an alias.
pub fn call(check: &Check) -> CheckResult {
    let op = check.op;
    let is_indirect = op.callee().is_none();
    bundles(check, usize::from(is_indirect))?;
    let (callee, ty) = match op.callee() {
        Some(name) => {
            let found = check.resolve(name)?;
            let ty = found.type_attr("function_type").or_else(|| found.type_attr("i_func_type"));
            match ty.or_else(|| found.type_attr("alias_type")) {
                Some(ty) if found.def().is_llvm() => (Some(found), ty),
                _ => {
                    return Err(check
                        .error(format!("needs an llvm.func, but finds a {}", found.name()))
                        .into());
                }
            }
        }
        None => {
            check
                .require(check.kind(op.operand_type(0)).is_pointer(), || "needs a pointer to call".into())?;
            let Some(ty) = op.type_attr("var_callee_type") else { return Ok(()) };
            (None, ty)
        }
    };
    let Some((inputs, results)) = check.kind(ty).signature() else { return Ok(()) };
    let variadic = matches!(check.kind(ty), TypeKind::LlvmFunction { variadic: true, .. });
    check.require(!variadic || op.is_variadic(), || {
        "calls a variadic function, so it needs its type".into()
    })?;
    let arguments = op.call_arguments();
    let named = if variadic { arguments.get(..inputs.len()).unwrap_or(arguments) } else { arguments };
    func::call_fits(check, named, (inputs, results), || match callee {
        Some(callee) => (func::show_function(callee), callee.span()),
        None => ("the callee".into(), op.span()),
    })
}

pub fn assume(check: &Check) -> CheckResult {
    bundles(check, 1)
}

/// The operand bundles take the last operands of a call, and must leave at least `own` operands to the op
/// itself.
pub(super) fn bundles(check: &Check, own: usize) -> CheckResult {
    let sizes = check.op.numbers("op_bundle_sizes");
    let wanted = own as i128 + sizes.iter().sum::<i128>();
    check.require(sizes.iter().all(|&size| size >= 0) && wanted <= check.op.operands().len() as i128, || {
        "has too few operands".into()
    })
}

/// An invoke is a call whose second edge leads to a landing pad.
pub fn invoke(check: &Check) -> CheckResult {
    call(check)?;
    let body = check.op.body;
    let unwind = body.target(body.edges(check.op.op)[1]);
    // An edge to a block that is in no region is for `blocks::position_and_edges` to report.
    if body.region_of(unwind).is_none() || pad_of(check, unwind).is_some() {
        return Ok(());
    }
    let name = body.show_block(check.op.context, unwind);
    let error = check.error(format!("unwinds to {name}, which does not start with a landingpad"));
    Err(error.note(body.block_span(unwind), format!("{name} starts here")).into())
}

/// The op that receives exceptions at the start of a block.
fn pad_of<'a>(check: &Check<'a>, block: Block) -> Option<OpRef<'a>> {
    let body = check.op.body;
    let context = check.op.context;
    let is_instruction =
        |&op: &_| !body.view(context, op).is_llvm_constant() && !body.meaning(op).is_debug_record();
    let first = body.view(context, body.ops(block).find(is_instruction)?);
    let is_pad = first.meaning() == Meaning::Pad
        || first.def() == &llvm::kept::TERMINATOR && first.llvm_word() == "catchswitch";
    is_pad.then_some(first)
}

/// Only an exception may lead to a landing pad.
pub fn edge_to_pad(check: &Check, edge: Edge) -> CheckResult {
    let body = check.op.body;
    let op = check.op;
    let unwinds = op.meaning() == Meaning::OtherTerminator
        || op.meaning() == Meaning::Invoke && body.edges(op.op)[1] == edge;
    match pad_of(check, body.target(edge)) {
        Some(pad) if !unwinds => {
            let name = body.show_block(op.context, body.target(edge));
            let error = check.error(format!("branches to {name}, which only an exception may reach"));
            Err(error.note(pad.span(), "it starts with this").into())
        }
        _ => Ok(()),
    }
}

/// A landing pad does something, comes first in its block, and has a personality routine to serve it.
pub fn landing_pad(check: &Check) -> CheckResult {
    let op = check.op;
    check.require(op.flag("cleanup") || !op.operands().is_empty(), || "needs a clause, or cleanup".into())?;
    let is_first =
        op.body.block_of(op.op).and_then(|block| pad_of(check, block)).is_some_and(|pad| pad.op == op.op);
    check.require(is_first || !op.context.language.follows_llvm_verifier, || {
        "must come first in its block, after the phis".into()
    })?;
    personality(check)
}

pub fn resume(check: &Check) -> CheckResult {
    if check.op.context.language.follows_llvm_verifier { personality(check) } else { Ok(()) }
}

/// The function around the op must name a personality, which is the routine that the unwinder asks about
/// exceptions.
fn personality(check: &Check) -> CheckResult {
    let function = check.module.owner(check.body).filter(|function| function.def() == &llvm::FUNC);
    check.require(function.is_none_or(|function| function.attr("personality").is_some()), || {
        "may only stand in a function that has a personality".into()
    })
}

/// Besides the rules for any switch, LLVM asks that no two cases have the same value.
pub fn switch(check: &Check) -> CheckResult {
    func::switch(check)?;
    if check.op.context.language.follows_llvm_verifier {
        let mut seen = FxHashSet::default();
        for value in check.op.case_values() {
            check.require(seen.insert(value), || format!("has two cases for {value}"))?;
        }
    }
    func::branch_weights(check)
}
