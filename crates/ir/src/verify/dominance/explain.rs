//! The wording of an error of dominance. Where the definition is in another block, the error shows a path from the
//! entry that reaches the use and avoids the definition.

use super::{Dominance, Fault};
use crate::{Block, Diagnostic, Label, Op, Region, Spelling, Value};

impl Dominance<'_> {
    /// The error for the use of `value` by `op`.
    #[cold]
    pub(super) fn explain(&self, fault: Fault, value: Value, op: Op) -> Diagnostic {
        let body = self.body;
        let context = &self.module.context;
        let name = body.show_value(context, value);
        let defined_at = body.value_span(value);
        let phi = self.phi_taking(value, op).and_then(|phi| match context.language.keeps_llvm_text {
            true => body.phi_text(phi).map(|text| text.span),
            false => Some(body.value_span(phi)),
        });
        let Spelling { phi: phi_word, no_value, merge_advice, .. } = context.language.spelling;
        let error = match phi.zip(body.block_of(op)) {
            Some((phi, from)) => {
                let from = body.show_block(context, from);
                let message = format!("the definition of {name} does not dominate the end of {from}");
                let why =
                    format!("a {phi_word} uses its value for {from} here, on the way out of that block");
                Diagnostic::error(phi, message).note(body.span(op), why)
            }
            None => Diagnostic::error(
                body.span(op),
                format!("the definition of {name} does not dominate this use"),
            ),
        };
        match fault {
            Fault::Removed => error.note(defined_at, format!("the definition of {name} has been removed")),
            Fault::OutsideItsRegion => error
                .note(defined_at, format!("{name} is defined here, in a region that does not hold the use"))
                .help("a value leaves a region only by being yielded as a result"),
            Fault::DefinedLater => {
                error.note(defined_at, format!("{name} is defined here, later in the same block"))
            }
            Fault::OwnResult if context.language.has_variables => {
                error.note(defined_at, format!("{name} has a value only after this statement"))
            }
            Fault::OwnResult => {
                error.note(defined_at, format!("{name} exists only once this op has finished"))
            }
            Fault::MayUnwind => {
                error.note(defined_at, format!("{name} exists only after this invoke has returned normally"))
            }
            Fault::Avoidable { region, definition, user } => {
                let home = body.show_block(context, definition);
                let there = body.show_block(context, user);
                let path = self.show_path(region, user, definition);
                let cure = match phi {
                    Some(_) => format!(
                        "for {there}, take a value that exists there: a constant, or {no_value} if none is needed"
                    ),
                    None => merge_advice(&there),
                };
                error
                    .note(defined_at, format!("{name} is defined here, in {home}"))
                    .help(format!("the path {path} reaches the use without passing through {home}"))
                    .help(cure)
            }
        }
    }

    /// The phi to which the branch `op` passes `value`, if the input's language has phis. The user wrote the
    /// use in that phi, so the error belongs there.
    fn phi_taking(&self, value: Value, op: Op) -> Option<Value> {
        let body = self.body;
        if !self.module.context.language.has_phis || body.operands(op).contains(&value) {
            return None;
        }
        let edges = body.edges(op).iter();
        let mut pairs =
            edges.flat_map(|&edge| body.edge_arguments(edge).iter().zip(body.arguments(body.target(edge))));
        pairs.find(|&(&passed, _)| passed == value).map(|(_, &phi)| phi)
    }

    /// A path from the entry to `goal` that does not pass through `avoided`. A long path loses its middle.
    fn show_path(&self, region: Region, goal: Block, avoided: Block) -> String {
        const SHOWN_AT_EACH_END: usize = 8;
        let body = self.body;
        let path = body.graph(region).cfg.path_avoiding(body.block_index(goal), body.block_index(avoided));
        let show = |node: u32| match body.blocks(region)[node as usize] {
            block if node == 0 && body.block_label(block) == Label::None => "entry".into(),
            block => body.show_block(&self.module.context, block),
        };
        let mut names: Vec<String> = path.into_iter().flatten().map(show).collect();
        if let Some(hidden @ 2..) = names.len().checked_sub(2 * SHOWN_AT_EACH_END) {
            names.splice(SHOWN_AT_EACH_END..SHOWN_AT_EACH_END + hidden, [format!("({hidden} more)")]);
        }
        names.join(" → ")
    }
}
