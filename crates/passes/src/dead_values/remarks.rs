//! Notes on what is about to be removed, and on what stays although nothing uses it.
//!
//! A value is *dead* if the [`Marking`] lets it go, and *unused* if nothing reads it but it cannot be
//! removed, such as an argument of a public function. A function that must keep its signature is *pinned*.
//! The notes are written before the removal, while the dead ops can still be named.

use std::iter::once;

use phiground_ir::{
    Block, Body, BodyId, Diagnostic, Meaning, Module, Op, OpRef, Severity, Span, Step, Value, Walk,
};

use super::marking::{Marking, has_effect, has_separate_results};
use super::signatures::Signatures;

/// All the notes on a module.
pub(super) fn on(module: &Module, signatures: &Signatures, marking: &Marking) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for (id, body) in &module.bodies {
        let remarks = Remarks { module, signatures, marking, id, body };
        let mut walk = Walk::new(Body::ROOT);
        while let Some(step) = walk.next(body) {
            match step {
                Step::Op(op) if !marking.keeps_op(id, op) => {
                    notes.extend(remarks.removed_op(module.view(id, op)));
                    walk.skip_regions();
                }
                Step::Op(op) => notes.extend(remarks.on_results(module.view(id, op)).into_iter().flatten()),
                Step::Block(block) => notes.extend(remarks.on_arguments(block).into_iter().flatten()),
                _ => {}
            }
        }
        notes.extend(remarks.removed_function_results());
    }
    notes
}

/// Writes the notes on one body.
struct Remarks<'a> {
    module: &'a Module,
    signatures: &'a Signatures,
    marking: &'a Marking,
    id: BodyId,
    body: &'a Body,
}

/// Some values of one list, as the subject of a sentence.
struct Subject {
    names: String,
    /// "is" or "are", to agree with the names.
    verb: &'static str,
    span: Span,
}

impl Remarks<'_> {
    /// The note on a dead op. Terminators, debug records and ops with no line of their own get none.
    fn removed_op(&self, op: OpRef) -> Option<Diagnostic> {
        if op.is_written_in_place() || op.meaning().is_terminator() || op.meaning().is_debug_record() {
            return None;
        }
        let why = match self.subject(op.results(), |_| true) {
            Some(Subject { names, verb, .. }) => format!("it has no effect, and {names} {verb} dead"),
            None => "it has no effect and no result".into(),
        };
        let note = note(op.span(), format!("removed {}: {why}", op.shown_name()));
        let may_not_end =
            once(op.op).chain(self.nested_ops(op.op)).any(|op| self.module.view(self.id, op).may_never_end());
        Some(if may_not_end { note.help("a loop with no effect is taken to end") } else { note })
    }

    fn removed_function_results(&self) -> Option<Diagnostic> {
        if !self.signatures.may_change(self.module, self.id) {
            return None;
        }
        let function = self.module.owner(self.id)?;
        let count = function.signature()?.1.len();
        let dead = (0..count).filter(|&position| !self.marking.keeps_result(self.id, position));
        let results = match list(dead, |position| format!("#{position}"))? {
            _ if count == 1 => "the result".into(),
            (positions, 1) => format!("result {positions}"),
            (positions, _) => format!("results {positions}"),
        };
        let name = self.function_name(self.id);
        Some(note(function.span(), format!("removed {results} of {name}, which no caller needs")))
    }

    /// For an op that stays, a note on its dead results and a note on its unused ones.
    fn on_results(&self, op: OpRef) -> [Option<Diagnostic>; 2] {
        let dead = if has_separate_results(op.meaning()) { self.dead(op.results()) } else { None };
        let removed = dead.map(|Subject { names, verb, .. }| {
            let note = note(op.span(), format!("{names} {verb} dead: removed from {}", op.shown_name()));
            let keeps_result = op.results().iter().any(|&result| self.keeps(result));
            match self.first_effect(op.op) {
                Some(inner) if !keeps_result => {
                    note.note(self.body.span(inner), "the op itself stays, for this")
                }
                _ => note,
            }
        });
        [removed, self.unused(op.results()).and_then(|subject| self.kept_results(op, subject))]
    }

    /// Explains why unused results of the op stay.
    fn kept_results(&self, op: OpRef, Subject { names, verb, .. }: Subject) -> Option<Diagnostic> {
        let but = |why: String| note(op.span(), format!("{names} {verb} unused, but {why}"));
        if let Some(callee) = self.signatures.callee(self.module, self.id, op) {
            let name = self.function_name(callee);
            return Some(match self.signatures.pin(callee) {
                Some(_) => self.with_pin(callee, but),
                None => but(format!("another caller of {name} needs the same result")),
            });
        }
        Some(but(match op.meaning() {
            Meaning::For => "the next iteration needs what is yielded".into(),
            Meaning::While => "the second region needs what scf.condition passes".into(),
            Meaning::Parallel => "the reduction has an effect".into(),
            Meaning::Execute => "how the region ends is not known".into(),
            _ if has_effect(op) => format!("{} may have an effect", op.shown_name()),
            _ => return None,
        }))
    }

    /// A note on the block's dead arguments, and a note on its unused ones.
    fn on_arguments(&self, block: Block) -> [Option<Diagnostic>; 2] {
        let body = self.body;
        let is_entry = self.body.block_index(block) == 0;
        let owner = body.region_of(block).and_then(|region| body.region_owner(region));
        let owner = owner.map(|owner| self.module.view(self.id, owner));
        // The counter of an `scf.for` always stays, and needs no note.
        let skipped = usize::from(is_entry && owner.is_some_and(|owner| owner.meaning() == Meaning::For));
        let arguments = &body.arguments(block)[skipped..];
        let removed = self.dead(arguments).map(|Subject { names, verb, span }| {
            let from = match owner {
                _ if !is_entry => {
                    format!("{} and each edge to it", body.show_block(&self.module.context, block))
                }
                Some(owner) => format!("the region of {}", owner.shown_name()),
                None => format!("{} and each call of it", self.function_name(self.id)),
            };
            note(span, format!("{names} {verb} dead: removed from {from}"))
        });
        let kept = self.unused(arguments).and_then(|Subject { names, verb, span }| {
            let but = |why: String| note(span, format!("{names} {verb} unused, but {why}"));
            match owner.map(OpRef::meaning) {
                _ if !is_entry => Some(but("an unknown op branches here".into())),
                None => Some(self.with_pin(self.id, but)),
                Some(Meaning::For | Meaning::While) => {
                    Some(but("the loop's result in that position is used".into()))
                }
                Some(_) => None,
            }
        });
        [removed, kept]
    }

    /// Has `but` make a note from the reason why the function keeps its signature.
    fn with_pin(&self, function: BodyId, but: impl Fn(String) -> Diagnostic) -> Diagnostic {
        let name = self.function_name(function);
        let Some(pin) = self.signatures.pin(function) else {
            return but("its block is not ours to change".into());
        };
        let note = but(format!("{name} keeps its signature: {}", pin.reason));
        if pin.place.is_empty() { note } else { note.note(pin.place, "because of this") }
    }

    /// The first op nested in `op` that has an effect.
    fn first_effect(&self, op: Op) -> Option<Op> {
        self.nested_ops(op).find(|&op| has_effect(self.module.view(self.id, op)))
    }

    fn nested_ops(&self, op: Op) -> impl Iterator<Item = Op> {
        self.body.regions(op).iter().flat_map(|&region| self.body.nested_ops(region))
    }

    fn keeps(&self, value: Value) -> bool {
        self.marking.keeps_value(self.id, value)
    }

    fn dead(&self, values: &[Value]) -> Option<Subject> {
        self.subject(values, |value| !self.keeps(value))
    }

    fn unused(&self, values: &[Value]) -> Option<Subject> {
        self.subject(values, |value| self.marking.is_kept_unused(self.id, value))
    }

    /// Names the values that `is_meant` picks, unless it picks none.
    fn subject(&self, values: &[Value], is_meant: impl Fn(Value) -> bool) -> Option<Subject> {
        let meant = values.iter().copied().filter(|&value| is_meant(value));
        let span = self.body.value_span(meant.clone().next()?);
        let (names, count) = list(meant, |value| self.body.show_value(&self.module.context, value))?;
        Some(Subject { names, verb: if count == 1 { "is" } else { "are" }, span })
    }

    fn function_name(&self, function: BodyId) -> String {
        let name = self.module.owner(function).and_then(OpRef::symbol_name);
        name.map_or("the function".into(), |name| self.module.context.show_symbol(name))
    }
}

/// "a, b and c" or "a, b, c and 7 more", and how many items there are, unless there are none.
fn list<T>(mut items: impl Iterator<Item = T>, show: impl Fn(T) -> String) -> Option<(String, usize)> {
    const SHOWN: usize = 3;
    let mut words: Vec<String> = items.by_ref().take(SHOWN).map(show).collect();
    let hidden = items.count();
    let count = words.len() + hidden;
    let last = if hidden > 0 { format!("{hidden} more") } else { words.pop()? };
    Some((if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }, count))
}

fn note(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(Severity::Note, span, message)
}
