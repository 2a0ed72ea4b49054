//! Leaving SSA: the parallel copies on each edge, and the moves that are left of them in the assembly.

use phiground_ir::dialects::cf;
use phiground_ir::{Body, Diagnostic, Edge, Label, Module, Span, Value, plural};
use rustc_hash::FxHashMap;

use super::narration::Narrator;
use super::study::Study;

/// The instructions for each edge, unless the back end cannot compile the function.
pub struct Moves(Option<FxHashMap<Edge, Vec<String>>>);

impl Moves {
    /// Compiles a copy in which each edge has a branch of its own, as it gets in the back end anyway. That
    /// branch's span is the edge's number, beyond any text, so the source map tells whose each move is.
    pub fn new(module: &Module, study: &Study) -> Self {
        const FIRST_MARK: u32 = u32::MAX / 2;
        let mut module = module.clone();
        let body = &mut module.bodies[study.id];
        let mut blocks = Vec::new();
        for block in body.blocks(Body::ROOT).to_vec() {
            blocks.push(block);
            for edge in body.exits(block).to_vec() {
                let (target, arguments) = (body.target(edge), body.edge_arguments(edge).to_vec());
                if !arguments.is_empty() {
                    let mark = Span { from: FIRST_MARK + edge.as_u32(), to: u32::MAX };
                    let (between, branch) =
                        (body.create_block(Label::None, mark), body.create_op(&cf::BR, &[], &[], mark));
                    body.add_edge(branch, target, &arguments);
                    body.append(between, branch);
                    body.set_target(edge, between);
                    body.set_edge_arguments(edge, &[]);
                    blocks.push(between);
                }
            }
        }
        body.set_blocks(Body::ROOT, &blocks);
        phiground_passes::flatten_functions(&mut module);
        let assembly = phiground_x86::compile(&module, &crate::Options::default().back_end(true));
        let mut moves = FxHashMap::<Edge, Vec<String>>::default();
        for mark in &assembly.listing.map.lines {
            let line =
                assembly.listing.text[mark.span.range()].split_whitespace().collect::<Vec<_>>().join(" ");
            if mark.origin.from >= FIRST_MARK && !line.starts_with(['j', '.', '"']) {
                moves.entry(Edge::from_u32(mark.origin.from - FIRST_MARK)).or_default().push(line);
            }
        }
        Self((!assembly.diagnostics.iter().any(Diagnostic::is_error)).then_some(moves))
    }
}

impl Narrator<'_> {
    pub(super) fn introduce_copies(&self) -> String {
        let (body, word) = (&self.now.body, self.merge());
        let has_merges = body.blocks(Body::ROOT)[1..].iter().any(|&block| !body.arguments(block).is_empty());
        match (has_merges, self.lesson.study.is_structured()) {
            (true, _) => format!(
                "No machine has a {word}. To leave SSA form, each becomes a copy on every edge into its block, and the \
                 copies on one edge happen all at once."
            ),
            (false, true) => {
                "Results and iter_args are phis in another form. Lower the regions to blocks to see that, \
                              and to see the copies that they become."
                    .into()
            }
            (false, false) => format!("With no {word}, leaving SSA form takes no copies."),
        }
    }

    pub(super) fn copy(&mut self, from: u32, edge: Edge) -> String {
        let (lesson, body) = (self.lesson, &self.now.body);
        let (to, targets) = (body.block_index(body.target(edge)), body.arguments(body.target(edge)));
        let copies: Vec<(Value, Value)> =
            targets.iter().copied().zip(body.edge_arguments(edge).iter().copied()).collect();
        self.frame.copies = copies
            .iter()
            .map(|&(to, from)| format!("{} ← {}", self.value_text(to), self.value_text(from)))
            .collect();
        (self.frame.focus, self.frame.related, self.frame.edges) = (Some(from), vec![to], vec![(from, to)]);
        let count = if copies.len() == 1 { "1 copy".into() } else { format!("{} copies", copies.len()) };
        let mut text =
            format!("The edge from {} to {} has {count}.", lesson.node_name(from), lesson.node_name(to));
        text += match hazard(&copies) {
            Hazard::None => "",
            Hazard::Order => " One reads what another writes, so their order matters.",
            Hazard::Cycle => " They swap values, which no order of plain copies can do without a temporary.",
        };
        if lesson.study.cfg.successors[from].len() > 1 && lesson.study.cfg.predecessors[to].len() > 1 {
            text += " The edge is critical: neither end is a safe place for a copy, so it gets a block of its own.";
        }
        if let Some(moves) = &lesson.moves.0 {
            self.frame.moves = moves.get(&edge).cloned().unwrap_or_default();
            text += &match self.frame.moves.len() {
                0 => " The assembly needs no move: the register allocator put both sides in the same place."
                    .into(),
                count => format!(" The assembly has {} for it.", plural(count, "instruction")),
            };
        }
        text
    }
}

enum Hazard {
    None,
    Order,
    Cycle,
}

fn hazard(copies: &[(Value, Value)]) -> Hazard {
    let sources: FxHashMap<Value, Value> = copies.iter().copied().filter(|(to, from)| to != from).collect();
    let chain = |start: Value| {
        std::iter::successors(sources.get(&start), |from| sources.get(from)).take(sources.len())
    };
    if sources.keys().any(|&to| chain(to).any(|&from| from == to)) {
        Hazard::Cycle
    } else if sources.values().any(|from| sources.contains_key(from)) {
        Hazard::Order
    } else {
        Hazard::None
    }
}
