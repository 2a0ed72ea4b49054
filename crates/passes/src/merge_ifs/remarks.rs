//! Notes on where ops went, and on what held them back.
//!
//! The pass records the last [`Change`] and the last [`Refusal`] of each op, and this module words them for
//! the user. `second` is always the later of two ifs on one condition, and `holder` is an op with a region
//! that an op could sink into.

use phiground_ir::{Diagnostic, Op, OpRef, Severity};

use super::IfMerger;
use super::effects::Effect;
use super::sweep::MAX_DEPTH;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// The op moved down within its block.
    Moved,
    /// The op stood between two ifs, and now stands before both, because the if `above` moved down past it.
    Hoisted { above: Op },
    /// The op moved into a region of `holder`.
    Sunk { holder: Op },
    /// The op is an if that `second` has absorbed.
    Merged { second: Op },
}

/// A move that was considered, and not made.
#[derive(Clone, Copy)]
pub(super) enum Refusal {
    Merge {
        second: Op,
        blocker: Blocker,
    },
    /// The two ifs are in a region that the pass leaves alone.
    Region {
        second: Op,
    },
    /// One region of `holder` has all the uses.
    Sink {
        holder: Op,
        blocker: Blocker,
    },
}

/// What prevented a move.
#[derive(Clone, Copy)]
pub(super) enum Blocker {
    /// An op on the way uses a result.
    User(Op),
    /// An op on the way conflicts with this effect of the one that would move.
    Conflict(Op, Effect),
    /// An effect that must take place on the same paths as before.
    Own(Effect),
    /// The region is the body of a loop.
    Loop,
    /// The region has several blocks.
    Blocks,
    /// The region belongs to an op whose control flow the pass does not know.
    Foreign,
    /// The regions would nest too deep.
    Depth,
}

/// All the remarks on one function.
pub(super) fn on(function: &IfMerger) -> Vec<Diagnostic> {
    let view = |op: Op| function.body.view(function.context, op);
    let changes = function.changes.iter().filter_map(|(op, change)| Some(on_change(view(op), (*change)?)));
    let refusals = function
        .refusals
        .iter()
        .filter(|&(op, refusal)| refusal.is_some() && !view(op).is_written_in_place());
    changes.chain(refusals.filter_map(|(op, refusal)| Some(on_refusal(view(op), (*refusal)?)))).collect()
}

fn on_change(op: OpRef, change: Change) -> Diagnostic {
    let name = name(op);
    let span = |other: Op| op.body.span(other);
    match change {
        Change::Moved => note(op, format!("moved {name} down towards its first user")),
        Change::Hoisted { above } => note(op, format!("moved {name} out from between two ifs"))
            .note(span(above), "it went above this one"),
        Change::Sunk { holder } => note(op, format!("sank {name} into the one region that uses it"))
            .note(span(holder), "that is a region of this op"),
        Change::Merged { second } => {
            note(op, format!("merged two ifs on {}", condition(op))).note(span(second), "this is the second")
        }
    }
}

fn on_refusal(op: OpRef, refusal: Refusal) -> Diagnostic {
    let span = |other: Op| op.body.span(other);
    let apart = |second: Op| {
        note(op, format!("two ifs on {} stay apart", condition(op))).note(span(second), "this is the second")
    };
    let (note, blocker) = match refusal {
        Refusal::Region { second } => {
            return apart(second)
                .help("the pass works in regions of one block, and not in those of unknown ops");
        }
        Refusal::Merge { second, blocker } => (apart(second), blocker),
        Refusal::Sink { holder, blocker } => {
            let note = note(op, format!("{} stays outside the one region that uses it", name(op)));
            (note.note(span(holder), "that is a region of this op"), blocker)
        }
    };
    let mover = if matches!(refusal, Refusal::Merge { .. }) { "the first if".into() } else { name(op) };
    match blocker {
        Blocker::User(user) => note.note(span(user), format!("this op between uses a result of {mover}")),
        Blocker::Conflict(other, effect) => {
            let conflict = match effect {
                Effect::Reads(_) => format!("may write what {mover} reads"),
                Effect::Writes(_) | Effect::Allocates => format!("may touch what {mover} may write"),
                Effect::Traps => format!("may not return, and {mover} may trap"),
                Effect::MayNotReturn => format!("may trap, and {mover} may not return"),
            };
            note.note(span(other), format!("this op between {conflict}"))
        }
        Blocker::Own(Effect::Allocates) => note.help("an allocation is never sunk"),
        Blocker::Own(Effect::MayNotReturn) => note.help("it may have any effect, or never end"),
        Blocker::Own(_) => note.help("it writes memory, which it must do on every path"),
        Blocker::Loop => note.help("in a loop it would run again and again"),
        Blocker::Blocks => note.help("the region has more than one block"),
        Blocker::Foreign => note.help("when and how often the region runs is not known"),
        Blocker::Depth => note.help(format!("regions would nest more than {MAX_DEPTH} deep")),
    }
}

/// How a remark refers to an op: by its one result, or else by its kind.
fn name(op: OpRef) -> String {
    match *op.results() {
        [result] if op.body.regions(op.op).is_empty() => op.body.show_value(op.context, result),
        _ => format!("this {}", op.shown_name()),
    }
}

fn condition(op: OpRef) -> String {
    op.body.show_value(op.context, op.operands()[0])
}

fn note(op: OpRef, message: String) -> Diagnostic {
    Diagnostic::new(Severity::Note, op.span(), message)
}
