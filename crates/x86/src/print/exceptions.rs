//! The table that a personality routine reads, which the Itanium ABI calls the language-specific data area.
//!
//! | Part | Holds |
//! | --- | --- |
//! | Call sites | For each stretch of code with a call: its start, its length, its landing pad and its action |
//! | Actions | For each clause: its type id, and the distance to the next clause of the same pad |
//! | Types | For each type id, from the highest down, the distance to a pointer to the type's descriptor |
//! | Filters | Lists of type ids, each ending in 0 |
//!
//! An exception from a call that is in no call site stops the program, so the calls between the invokes get sites too,
//! with no landing pad. All distances are differences of labels, which the assembler works out.

use phiground_ir::Span;

use super::Printer;
use super::instruction::Scope;
use super::sections::Section;
use crate::machine::{Block, Clause, Exceptions, Inst, Opcode};
use crate::symbols::Symbol;

/// DWARF's codes for the forms in which the table has its addresses.
const OMITTED: &str = "0xff";
const ULEB128: &str = "0x01";
const RELATIVE: &str = "0x1b";
const RELATIVE_AND_INDIRECT: &str = "0x9b";

/// The call sites of a function, which are collected while its code is written.
pub(super) struct CallSites {
    /// The function's number, which makes the labels unique.
    function: usize,
    sites: Vec<CallSite>,
    invokes: usize,
    /// The label after the latest invoke, or else at the start of the function.
    latest_label: String,
    /// The first call without a landing pad since `latest_label`.
    uncovered_call: Option<Span>,
}

struct CallSite {
    start: String,
    end: String,
    /// The block that ends in the site's invoke, if the site is one.
    invoke: Option<Block>,
    origin: Span,
}

impl CallSites {
    fn label(&self, name: &str) -> String {
        format!(".L{name}{}", self.function)
    }

    fn numbered_label(&self, name: &str, number: impl std::fmt::Display) -> String {
        format!("{}_{number}", self.label(name))
    }

    /// Adds a site for the calls without a landing pad that lie before the label `end`.
    fn cover_calls_before(&mut self, end: &str) {
        if let Some(origin) = self.uncovered_call.take() {
            self.sites.push(CallSite {
                start: self.latest_label.clone(),
                end: end.into(),
                invoke: None,
                origin,
            });
        }
    }
}

impl Printer<'_> {
    /// Names the personality routine and the table, at the start of a function that has them.
    pub(super) fn begin_call_sites(&mut self, function: usize, personality: Symbol) -> CallSites {
        let mut sites = CallSites {
            function,
            sites: Vec::new(),
            invokes: 0,
            latest_label: String::new(),
            uncovered_call: None,
        };
        sites.latest_label = sites.label("begin");
        let pointer = self.pointer_to(personality);
        self.put("\t.cfi_personality ").put(RELATIVE_AND_INDIRECT).put(", ").put(&pointer);
        self.comment(&self.unit.symbols[personality].name);
        self.put("\t.cfi_lsda ").put(RELATIVE).put(", ").put(&sites.label("exceptions")).put("\n");
        self.local_label(&sites.latest_label);
        sites
    }

    /// Writes a call of `block`, and records its site.
    pub(super) fn call_in_site(&mut self, scope: &Scope, sites: &mut CallSites, block: Block, call: Inst) {
        let origin = call.origin.span;
        if call.opcode != Opcode::Invoke {
            sites.uncovered_call.get_or_insert(origin);
            return self.instruction(scope, call);
        }
        let start = sites.numbered_label("try", sites.invokes);
        let end = format!("{start}_end");
        let line = self.position();
        self.put(&start).put(":\t# unwinds to ").landing_pad_label(scope, block).end_line(line, origin);
        self.instruction(scope, call);
        let line = self.position();
        self.put(&end).put(":").end_line(line, origin);
        sites.cover_calls_before(&start);
        sites.invokes += 1;
        sites.latest_label.clone_from(&end);
        sites.sites.push(CallSite { start, end, invoke: Some(block), origin });
    }

    /// Writes the table, right after the code of a function that lies in `section`.
    pub(super) fn exception_table(&mut self, scope: &Scope, mut sites: CallSites, section: &Section) {
        let exceptions = &scope.function.exceptions;
        let end = sites.label("end");
        self.local_label(&end);
        sites.cover_calls_before(&end);

        self.enter_section(&section.for_exception_table().directive());
        self.local_label(&sites.label("exceptions"));
        let [header, first_site, actions, types] =
            ["header", "sites", "actions", "types"].map(|name| sites.label(name));
        self.put("\t.byte\t").put(OMITTED).put(", ").put(RELATIVE_AND_INDIRECT);
        self.comment("the forms of landing pads and types");
        self.directive(".uleb128", &[&format!("{types}-{header}")]);
        self.local_label(&header);
        self.put("\t.byte\t").put(ULEB128).comment("the form of call sites");
        self.directive(".uleb128", &[&format!("{actions}-{first_site}")]);
        self.put(&first_site).put(":").comment("start, length, landing pad, action");
        sites.sites.iter().for_each(|site| self.call_site(scope, &sites, site));
        self.local_label(&actions);
        let filters = self.actions(exceptions, &sites);
        self.types(exceptions);
        self.local_label(&types);
        for (number, ids) in filters.into_iter().enumerate() {
            self.local_label(&sites.numbered_label("filter", number));
            self.put("\t.uleb128\t");
            ids.iter().for_each(|&id| _ = self.number(id).put(", "));
            self.put("0\n");
        }
    }

    /// Writes the pointers that the tables refer to. Going through a pointer, which the loader fills in, keeps the
    /// tables themselves position independent.
    pub(super) fn exception_pointers(&mut self) {
        let mut symbols = std::mem::take(&mut self.pointed_at);
        if symbols.is_empty() {
            return;
        }
        symbols.sort_by_key(|symbol| symbol.as_u32());
        symbols.dedup();
        self.put("\n").enter_section(&Section::standard(".data.rel.ro", None).directive());
        self.align(8);
        for symbol in symbols {
            self.local_label(&pointer_label(symbol));
            self.directive(".quad", &[self.unit.symbols[symbol].reference()]);
        }
    }

    fn call_site(&mut self, scope: &Scope, sites: &CallSites, site: &CallSite) {
        let CallSite { start, end, .. } = site;
        let begin = sites.label("begin");
        let line = self.put("\t").position();
        self.put(&format!(".uleb128\t{start}-{begin}, {end}-{start}, "));
        if let Some(block) = site.invoke {
            let action = scope.function.blocks[block].action.as_u32();
            self.landing_pad_label(scope, block).put("-").put(&begin).put(", ");
            if is_only_cleanup(&scope.function.exceptions.actions[action as usize]) {
                self.put("0");
            } else {
                self.put(&sites.numbered_label("action", action))
                    .put("-")
                    .put(&sites.label("actions"))
                    .put("+1");
            }
        } else {
            self.put("0, 0");
        }
        self.end_line(line, site.origin);
    }

    /// Writes the clauses of each action. Returns the lists of the filters among them.
    fn actions<'e>(&mut self, exceptions: &'e Exceptions, sites: &CallSites) -> Vec<&'e [u32]> {
        let mut filters = Vec::new();
        let actions = exceptions.actions.iter().enumerate();
        for (number, clauses) in actions.filter(|(_, clauses)| !is_only_cleanup(clauses)) {
            self.local_label(&sites.numbered_label("action", number));
            for (position, clause) in clauses.iter().enumerate() {
                let (selector, what) = match clause {
                    Clause::Catch(id) => (id.to_string(), "catch"),
                    Clause::Cleanup => ("0".into(), "cleanup"),
                    // A filter's selector is negative, and says how far its list lies past the types.
                    Clause::Filter(ids) => {
                        let list = sites.numbered_label("filter", filters.len());
                        filters.push(&ids[..]);
                        (format!("{}-{list}-1", sites.label("types")), "filter")
                    }
                };
                let distance_to_next = u8::from(position + 1 < clauses.len());
                self.put("\t.sleb128\t").put(&selector).put(", ").number(distance_to_next).comment(what);
            }
        }
        filters
    }

    fn types(&mut self, exceptions: &Exceptions) {
        for (position, descriptor) in exceptions.types.iter().enumerate().rev() {
            let (entry, name) = match *descriptor {
                Some(symbol) => (self.pointer_to(symbol) + "-.", self.unit.symbols[symbol].name.as_str()),
                None => ("0".into(), "any"),
            };
            self.put("\t.long\t").put(&entry).comment(&format!("type {}: {name}", position + 1));
        }
    }

    /// The label of a pointer to the symbol, which [`Self::exception_pointers`] will write.
    fn pointer_to(&mut self, symbol: Symbol) -> String {
        self.pointed_at.push(symbol);
        pointer_label(symbol)
    }

    fn landing_pad_label(&mut self, scope: &Scope, invoke: Block) -> &mut Self {
        self.block_label(scope.labels, scope.function.blocks[invoke].successors[1])
    }

    fn local_label(&mut self, label: &str) {
        self.put(label).put(":\n");
    }

    /// Ends the line with a comment.
    fn comment(&mut self, text: &str) {
        self.put("\t# ").put(text).put("\n");
    }
}

fn pointer_label(symbol: Symbol) -> String {
    format!(".Lpointer{}", symbol.as_u32())
}

/// Whether a landing pad only cleans up. The action 0 stands for that, so the table needs no entry for the pad.
fn is_only_cleanup(clauses: &[Clause]) -> bool {
    clauses == [Clause::Cleanup]
}
