//! Reading phis, which become block arguments.
//!
//! A phi's entries name predecessors that may not have been read yet. They are therefore collected, and at the end
//! of the function each becomes an argument of an edge. The entries must match the edges into the block one for
//! one.

use phiground_ir::analysis::Lists;
use phiground_ir::{Block, Diagnostic, Edge, Label, PhiText, Span, Value, plural};
use rustc_hash::FxHashSet;

use super::Reader;
use crate::cursor::{Parse, fail};
use crate::llvm::words::is_fast_math_flag;

pub struct Phi {
    block: Block,
    span: Span,
    entries: Vec<PhiEntry>,
}

/// `[ %value, %from ]`.
#[derive(Clone, Copy)]
struct PhiEntry {
    value: Value,
    from: Block,
    span: Span,
}

/// For one predecessor: how many entries a phi has for it, and how many edges come from it.
#[derive(Clone, Copy, Default)]
struct PredecessorCount {
    first: Option<PhiEntry>,
    entries: usize,
    edges: usize,
}

const ONE_ENTRY_PER_EDGE: &str =
    "a phi picks its value by the edge on which control arrives, so it needs one entry for each edge";

impl Reader<'_> {
    /// Reads what follows `phi`. `earlier` is an instruction other than a phi that stands before it in its block.
    pub(super) fn phi(
        &mut self,
        block: Block,
        name: Option<(Label, Span)>,
        start: usize,
        earlier: Option<Span>,
    ) -> Parse {
        let mut flags = String::new();
        while let word = self.cursor.peek_word()
            && is_fast_math_flag(word)
        {
            flags.extend([word, " "]);
            self.cursor.advance(word.len());
        }
        let ty = self.ty()?;
        let mut entries = Vec::new();
        if !flags.is_empty() {
            self.check_fast_math(ty, start)?;
        }
        while if entries.is_empty() { self.cursor.peek() == b'[' } else { self.eat_comma() } {
            let start = self.cursor.position();
            self.cursor.expect("[")?;
            let value = self.value(ty)?;
            self.cursor.expect(",")?;
            let from = self.use_block()?;
            self.cursor.expect("]")?;
            entries.push(PhiEntry { value, from, span: self.cursor.span_from(start) });
        }
        // A phi of a block that nothing leads to has no entries.
        let has_ended = matches!(self.cursor.peek(), b',' | b'#')
            || self.at_result_name()
            || super::instructions::is_instruction(self.cursor.peek_word());
        if entries.is_empty() && !has_ended {
            return self.cursor.expected("an entry such as [ %value, %block ]");
        }
        let metadata = self.attachments()?.into_owned();
        let span = self.cursor.span_from(start);
        if self.body().block_index(block) == 0 {
            return fail(span, "the entry block has no predecessors, so it cannot have a phi");
        }
        if let Some(earlier) = earlier {
            let error = Diagnostic::error(span, "a phi must come before all other instructions of its block")
                .note(earlier, "this one stands before it")
                .help("the phis of a block take their values all at once, as control enters it");
            return Err(error.into());
        }
        let value = self.define_value(name.map(|name| name.0), name.map_or(span, |name| name.1), ty)?;
        self.body().attach_argument(block, value);
        self.mark_line(span);
        let order = entries.iter().map(|entry| entry.from).collect();
        self.body().set_phi_text(value, PhiText { span, flags, order, metadata });
        self.phis.push(Phi { block, span, entries });
        Ok(())
    }

    /// Gives each edge of the finished function the values that the phis of its target take from it.
    pub(super) fn pass_phi_values(&mut self) -> Parse {
        if self.phis.is_empty() {
            return Ok(());
        }
        let body = self.body();
        let incoming = crate::llvm::incoming_edges(body);
        let mut tallies = vec![PredecessorCount::default(); body.block_count()];
        for phi in std::mem::take(&mut self.phis) {
            self.pass_values(&phi, &incoming, &mut tallies)?;
        }
        Ok(())
    }

    /// Checks one phi against the edges into its block, and adds its values to them. `tallies` is scratch space
    /// with an item for each block, which is left as it was found.
    fn pass_values(
        &mut self,
        phi: &Phi,
        incoming: &Lists<(Block, Edge)>,
        tallies: &mut [PredecessorCount],
    ) -> Parse {
        let edges = &incoming[self.body().block_index(phi.block)];
        let at = |block: Block| block.as_u32() as usize;
        edges.iter().for_each(|&(from, _)| tallies[at(from)].edges += 1);
        for &entry in &phi.entries {
            let tally = &mut tallies[at(entry.from)];
            let first = *tally.first.get_or_insert(entry);
            tally.entries += 1;
            if tally.edges == 0 {
                return Err(self.not_a_predecessor(phi, entry, edges));
            }
            if first.value != entry.value {
                let message =
                    format!("this phi has two different values for {}", self.block_name(entry.from));
                let error = Diagnostic::error(entry.span, message).note(first.span, "this is the other");
                return Err(error
                    .help("to tell two edges from one block apart, put a new block on one of them")
                    .into());
            }
        }
        for &(from, edge) in edges {
            match tallies[at(from)] {
                PredecessorCount { first: Some(entry), entries, edges } if entries == edges => {
                    self.body().add_edge_argument(edge, entry.value);
                }
                tally => return Err(self.wrong_count(phi, from, tally)),
            }
        }
        edges.iter().for_each(|&(from, _)| tallies[at(from)] = PredecessorCount::default());
        Ok(())
    }

    #[cold]
    fn not_a_predecessor(&self, phi: &Phi, entry: PhiEntry, edges: &[(Block, Edge)]) -> Box<Diagnostic> {
        let listed: FxHashSet<Block> = phi.entries.iter().map(|entry| entry.from).collect();
        let missing = edges.iter().map(|edge| edge.0).find(|from| !listed.contains(from));
        let from = self.block_name(entry.from);
        let to = self.block_name(phi.block);
        let error = Diagnostic::error(
            entry.span,
            format!("this phi has an entry for {from}, which is not a predecessor of {to}"),
        )
        .note(self.terminator_span(entry.from), format!("{from} ends here, with no branch to {to}"))
        .help("an entry names the block that control has just left, not the one that defines the value");
        Box::new(match missing {
            Some(missing) => {
                error.help(format!("did you mean {}, which has no entry?", self.block_name(missing)))
            }
            None => error,
        })
    }

    #[cold]
    fn wrong_count(&self, phi: &Phi, from: Block, tally: PredecessorCount) -> Box<Diagnostic> {
        let name = self.block_name(from);
        let to = self.block_name(phi.block);
        let message = match tally.entries {
            0 => format!("this phi has no entry for {name}, which is a predecessor of {to}"),
            1 => format!("this phi has 1 entry for {name}, but {} from there", plural(tally.edges, "edge")),
            entries => format!(
                "this phi has {entries} entries for {name}, but {} from there",
                plural(tally.edges, "edge")
            ),
        };
        let error = Diagnostic::error(phi.span, message)
            .note(self.terminator_span(from), format!("{name} branches to {to} here"));
        match self.terminator_before_unlabelled(from) {
            Some(terminator) => {
                let span = self.module.bodies[self.id].span(terminator);
                error.note(span, format!("{name} is the code after this, which ends the block before")).into()
            }
            None => error.help(ONE_ENTRY_PER_EDGE).into(),
        }
    }

    fn block_name(&self, block: Block) -> String {
        self.show_label(self.module.bodies[self.id].block_label(block))
    }

    fn terminator_span(&self, block: Block) -> Span {
        let body = &self.module.bodies[self.id];
        body.last_op(block).map_or(body.block_span(block), |last| body.span(last))
    }
}
