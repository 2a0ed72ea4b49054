//! The needless φs of a submission: those that nothing reads, and those that see only one value.
//!
//! Pruned placement can leave either kind. It gives a φ to a variable that is live, even if all operands turn
//! out the same, or if the load that made it live is then not needed. So under pruned placement a needless φ
//! is a mistake only where the submission has more φs than that placement makes.

use phiground_ir::analysis::Cfg;
use phiground_ir::{Block, Body, Context, Diagnostic, Severity, Value};
use phiground_passes::{Log, Placement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::FindingKind;
use super::findings::Findings;
use super::versions::{ProgramVersions, after_passes};
use crate::running::entries::Entry;
use crate::running::pairing::{CANDIDATE, ORIGINAL, Pair, Side};

/// Reports the needless φs of one function, as mistakes or as notes.
pub fn check(versions: [&ProgramVersions; 2], pair: &Pair, must_be_pruned: bool, findings: &mut Findings) {
    let side = &versions[CANDIDATE].side;
    let entry = &pair.entries[CANDIDATE];
    let context = &side.program.module(entry).context;
    let body = side.body(entry);
    let mut phis = phis_of(body);
    let live = live_values(body, &phis);
    let same_as = trivial_phis(context, body, &phis);
    phis.retain(|phi| is_written(side, entry, phi.value));
    let mut needless =
        phis.iter().filter(|phi| !live.contains(&phi.value) || same_as.contains_key(&phi.value)).peekable();
    // A block is crowded if it has more φs than pruned placement gives it.
    let crowded = if must_be_pruned && needless.peek().is_some() {
        blocks_beyond_pruned(versions, pair, &phis)
    } else {
        FxHashSet::default()
    };
    let noun = context.language.spelling.phi;
    findings.phi_noun = noun;
    for phi in needless {
        let is_dead = !live.contains(&phi.value);
        let why = match same_as.get(&phi.value) {
            Some(&same) if !is_dead => match body.constant_int(context, same) {
                Some(number) => format!("it is always {number}"),
                None => format!("it is always {}", side.value_name(entry, same)),
            },
            _ => "nothing that matters reads it".into(),
        };
        // TAC keeps its copies, so there a φ is dead just where its variable is.
        let is_mistake =
            must_be_pruned && (crowded.contains(&phi.block) || (is_dead && context.language.has_variables));
        let message = format!("the {noun} {} is needless: {why}", side.value_name(entry, phi.value));
        let span = Some(body.value_span(phi.value))
            .filter(|span| !span.is_empty())
            .unwrap_or(body.block_span(phi.block));
        let diagnostic = if is_mistake {
            Diagnostic::error(span, message).help(format!("pruned placement needs fewer {noun}s"))
        } else {
            Diagnostic::new(Severity::Note, span, message)
        };
        findings.add(FindingKind::NeedlessPhi, diagnostic);
    }
}

struct Phi {
    value: Value,
    block: Block,
    operands: Vec<Value>,
}

/// The φs of the blocks that can run, in the order of the text, with their operands from such blocks.
fn phis_of(body: &Body) -> Vec<Phi> {
    let mut nodes = Cfg::new(body, Body::ROOT).reverse_postorder();
    nodes.sort_unstable();
    let blocks: Vec<Block> = nodes.into_iter().map(|node| body.blocks(Body::ROOT)[node as usize]).collect();
    let mut operands = FxHashMap::<Value, Vec<Value>>::default();
    for &edge in blocks.iter().flat_map(|&block| body.exits(block)) {
        for (&phi, &operand) in body.arguments(body.target(edge)).iter().zip(body.edge_arguments(edge)) {
            operands.entry(phi).or_default().push(operand);
        }
    }
    let values =
        blocks.iter().flat_map(|&block| body.arguments(block).iter().map(move |&value| (value, block)));
    values
        .filter_map(|(value, block)| Some(Phi { value, block, operands: operands.remove(&value)? }))
        .collect()
}

/// Whether the student wrote this φ. The reader of TAC makes a φ of its own for the value of `a && b`.
fn is_written(side: &Side, entry: &Entry, phi: Value) -> bool {
    let after_name = side.text.get(side.body(entry).value_span(phi).to as usize..).unwrap_or_default();
    let right_side = after_name
        .trim_start_matches(|character: char| character.is_whitespace() || "←:=<-".contains(character));
    !side.has_variables(entry) || right_side.starts_with(['φ', 'ϕ', 'Φ']) || right_side.starts_with("phi")
}

/// The values that an op reads, directly or through φs.
fn live_values(body: &Body, phis: &[Phi]) -> FxHashSet<Value> {
    let operands: FxHashMap<Value, &[Value]> =
        phis.iter().map(|phi| (phi.value, &phi.operands[..])).collect();
    let readers = body.nested_ops(Body::ROOT).filter(|&op| !body.meaning(op).is_debug_record());
    let mut pending: Vec<Value> = readers.flat_map(|op| body.operands(op)).copied().collect();
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(operands.get(&value).copied().unwrap_or_default());
        }
    }
    live
}

/// For each φ whose operands are only itself and one other value, that value. Replacing one such φ can make
/// another one trivial, so the search goes in rounds.
fn trivial_phis(context: &Context, body: &Body, phis: &[Phi]) -> FxHashMap<Value, Value> {
    /// Each round undoes one level of nested loops, so the bound loses nothing in practice.
    const MAX_ROUNDS: usize = 64;
    let mut same_as = FxHashMap::<Value, Value>::default();
    let resolve = |same_as: &FxHashMap<Value, Value>, value: Value| {
        std::iter::successors(Some(value), |value| same_as.get(value).copied()).last().unwrap_or(value)
    };
    let are_equal = |one: Value, other: Value| {
        one == other
            || body
                .constant_int(context, one)
                .is_some_and(|number| Some(number) == body.constant_int(context, other))
    };
    for _ in 0..MAX_ROUNDS {
        let found_before = same_as.len();
        for phi in phis {
            let mut others = phi
                .operands
                .iter()
                .map(|&operand| resolve(&same_as, operand))
                .filter(|&operand| operand != phi.value);
            if let Some(first) = others.next()
                && others.all(|other| are_equal(first, other))
            {
                same_as.insert(phi.value, first);
            }
        }
        if same_as.len() == found_before {
            break;
        }
    }
    same_as
}

/// The blocks of the submission that have more φs than pruned placement gives them. If the two graphs differ,
/// only the totals can be compared, and the answer is all blocks or none.
fn blocks_beyond_pruned(versions: [&ProgramVersions; 2], pair: &Pair, phis: &[Phi]) -> FxHashSet<Block> {
    let [original, submission] =
        [ORIGINAL, CANDIDATE].map(|side| versions[side].side.body(&pair.entries[side]));
    // The student may or may not have split aggregates first, so each block is allowed the larger count.
    let [whole, split] =
        [&[][..], &["sroa"]].map(|passes| pruned_counts(versions[ORIGINAL], &pair.entries[ORIGINAL], passes));
    let allowed: Vec<usize> = whole.into_iter().zip(split).map(|(whole, split)| whole.max(split)).collect();
    let successors = |body: &Body| -> Vec<Vec<u32>> {
        let of_block = |&block: &Block| {
            body.exits(block).iter().map(|&edge| body.block_index(body.target(edge))).collect()
        };
        body.blocks(Body::ROOT).iter().map(of_block).collect()
    };
    let has_same_graph = successors(original) == successors(submission);
    let is_beyond = |&block: &Block| {
        if has_same_graph {
            submission.arguments(block).len() > allowed[submission.block_index(block) as usize]
        } else {
            // The arguments of the entry block are parameters, and not φs.
            phis.len() > allowed.iter().skip(1).sum()
        }
    };
    phis.iter().map(|phi| phi.block).filter(is_beyond).collect()
}

/// For each block of the original, its own φs and those that pruned placement adds after some `passes`.
fn pruned_counts(original: &ProgramVersions, entry: &Entry, passes: &[&str]) -> Vec<usize> {
    let body = original.side.body(entry);
    let mut counts: Vec<usize> =
        body.blocks(Body::ROOT).iter().map(|&block| body.arguments(block).len()).collect();
    let mut module = after_passes(original.side.program.module(entry), passes);
    let rounds =
        phiground_passes::trace(&mut module, entry.body, Placement::Pruned, None, &mut Log::default());
    for merge in rounds.iter().flat_map(|round| &round.merges).filter(|merge| merge.owner.is_none()) {
        if body.region_of(merge.block) == Some(Body::ROOT) {
            counts[body.block_index(merge.block) as usize] += 1;
        }
    }
    counts
}
