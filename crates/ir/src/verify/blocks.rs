//! The rules of control flow: a block ends with exactly one terminator, and an edge leads to a block of the
//! same region and carries a value for each of that block's arguments.

use super::{Check, CheckResult};
use crate::{Block, BodyId, Diagnostic, Meaning, Module, OpRef, Region, Unresolved};

/// The op that has a region, whether or not that op is isolated.
pub(super) fn owner(module: &Module, id: BodyId, region: Region) -> Option<OpRef<'_>> {
    module.bodies[id].region_owner(region).map(|op| module.view(id, op)).or_else(|| module.owner(id))
}

/// Whether the region is, or may be, a mere set of ops with no order and no terminator. MLIR calls that a
/// graph region.
pub(super) fn is_unordered(module: &Module, id: BodyId, region: Region) -> bool {
    let meaning = owner(module, id, region).map_or(Meaning::Module, OpRef::meaning);
    matches!(meaning, Meaning::Module | Meaning::Unknown | Meaning::InParallel)
        && module.bodies[id].blocks(region).len() == 1
}

/// The block must end with a terminator that the owner of its region allows.
pub fn ending(module: &Module, id: BodyId, block: Block) -> CheckResult {
    let body = &module.bodies[id];
    let Some(region) = body.region_of(block) else { return Ok(()) };
    let last = body.last_op(block).map(|op| module.view(id, op));
    let allowed = owner(module, id, region).map_or(&[][..], |owner| owner.def().terminators);
    let ends_well = last.is_some_and(|last| match allowed {
        [] => last.meaning().is_terminator() || last.meaning() == Meaning::Unknown,
        _ => allowed.contains(&last.name()),
    });
    // A terminator in the wrong place has an error of its own.
    let misplaced = |op| {
        body.meaning(op).is_terminator() && (body.next(op).is_some() || !body.def(op).parents.is_empty())
    };
    if ends_well || is_unordered(module, id, region) || body.ops(block).any(misplaced) {
        return Ok(());
    }
    let name = body.show_block(&module.context, block);
    let wanted = match allowed {
        [] => "a terminator, such as a branch or a return".into(),
        _ => allowed.join(" or "),
    };
    let error = match last {
        Some(last) => Diagnostic::error(
            last.span(),
            format!("{name} ends with {}, but must end with {wanted}", last.shown_name()),
        ),
        None => {
            Diagnostic::error(body.block_span(block), format!("{name} is empty, but must end with {wanted}"))
        }
    };
    let falls_through = body.blocks(region).len() > body.block_index(block) as usize + 1;
    Err(Box::new(if falls_through {
        error.help("control never falls through to the next block")
    } else {
        error
    }))
}

/// A terminator must be the last op of its block, and each of its edges must fit its target.
#[inline]
pub fn position_and_edges(check: &Check, exempt: &Unresolved) -> CheckResult {
    let OpRef { context, body, op } = check.op;
    if !check.op.meaning().is_terminator() && body.edges(op).is_empty() {
        return Ok(());
    }
    if let Some(next) = body.next(op) {
        let error = check.error("ends its block, so nothing may follow it");
        // A terminator that the text only implies has no place to point at.
        let error = if body.span(next).is_empty() {
            error.help(format!("this region must end with {}", body.def(next).name))
        } else {
            error.note(body.span(next), "this op follows it")
        };
        return Err(error.into());
    }
    let region = body.block_of(op).and_then(|block| body.region_of(block));
    for &edge in body.edges(op) {
        let target = body.target(edge);
        let name = || body.show_block(context, target);
        match body.region_of(target) {
            None if exempt.blocks.contains(&(check.body, target)) => continue,
            None => {
                return Err(check.error(format!("branches to {}, which has been removed", name())).into());
            }
            other => {
                check.require(other == region, || format!("branches to {} in another region", name()))?
            }
        }
        if body.block_index(target) == 0 {
            let error =
                check.error(format!("branches to {}, but an entry block has no predecessors", name()));
            return Err(error.help("add a new entry block that branches to this one").into());
        }
        if context.language.follows_llvm_verifier && check.module.llvm.has_pads {
            super::llvm::control::edge_to_pad(check, edge)?;
        }
        // Which operands an unknown op passes along is not known.
        let carries_nothing = body.edge_arguments(edge).is_empty() && body.arguments(target).is_empty();
        if !carries_nothing && check.op.meaning() != Meaning::Unknown {
            let receiver = || (format!("{} takes", name()), body.block_span(target));
            check.hands_over(
                "passes",
                body.edge_arguments(edge),
                body.types_of(body.arguments(target)),
                receiver,
            )?;
        }
    }
    Ok(())
}
