//! Runs the trials that must cover the gaps of the proof, and words what the student is told about them.
//!
//! Grading first tries to prove that a function of the submission, the *candidate*, matches the original's.
//! The *gaps* are the blocks and edges that the proof could not match. A *trial* runs both functions on the
//! same made-up arguments, and a *witness* is a trial that is kept to be shown. A *suspect* is a place that
//! did not match, at which the student is told to look first. Arrays of two are indexed by [`ORIGINAL`] and
//! [`CANDIDATE`].

use phiground_interp::Difference;
use phiground_ir::{Block, Body, Diagnostic, Edge, Span, plural};
use rustc_hash::FxHashSet;

use super::FindingKind;
use super::findings::Findings;
use super::proof::{Gaps, has_no_output};
use crate::running::evidence::{EarlyStop, Evidence};
use crate::running::pairing::{CANDIDATE, ORIGINAL, Pair, Side};
use crate::running::tester::{Tester, TrialOptions};
use crate::{Ending, Witness};

/// Runs trials until they have reached every gap, and reports a difference or a gap that none reached.
pub fn check(
    sides: [&Side; 2],
    pair: &Pair,
    gaps: &Gaps,
    tester: &mut Tester,
    options: &TrialOptions,
    findings: &mut Findings,
) {
    if gaps.is_empty() {
        findings.functions_proved += 1;
        return;
    }
    let bodies = [ORIGINAL, CANDIDATE].map(|side| sides[side].body(&pair.entries[side]));
    let is_goal_reached =
        |evidence: &Evidence| evidence.has_enough_trials() && unreached(bodies, gaps, evidence).is_none();
    let evidence = tester.test(pair, options, is_goal_reached);
    let entry = &pair.entries[CANDIDATE];
    let name = if sides[CANDIDATE].is_headerless(entry) {
        "the submission".into()
    } else {
        sides[CANDIDATE].function_name(entry)
    };
    // A difference and a success both return. What remains is the reason why nothing was shown either way.
    let obstacle = match (&evidence.early_stop, &evidence.witness) {
        (
            Some(EarlyStop::Differs { difference: Difference { original, candidate }, edges }),
            Some(witness),
        ) => {
            let suspect = gaps.suspect_on_path(bodies[CANDIDATE], edges);
            let span = suspect.map_or(entry.span, |suspect| suspect.span);
            let mut error =
                Diagnostic::error(span, format!("{name} {candidate}, where the original {original}"));
            if let Some(suspect) = suspect {
                let context = &sides[CANDIDATE].program.module(entry).context;
                error = error.help(match suspect.from {
                    Some(from) => {
                        let from = bodies[CANDIDATE].show_block(context, from);
                        format!("look here first: the value that comes from {from} could not be matched with the original's")
                    }
                    None => "look here first: this could not be matched with the original".into(),
                });
            }
            let error = describe_trial(error, sides[CANDIDATE], pair, witness);
            return findings.add_with_witness(FindingKind::Differs, error, evidence.witness);
        }
        (Some(EarlyStop::NoArguments), _) => "its arguments are of types that cannot be made up".into(),
        (Some(_), witness) => {
            let stop = witness.as_ref().and_then(|witness| witness.candidate.stop.as_ref());
            format!("it cannot be run to its end ({})", stop.map_or("", |stop| &stop.message))
        }
        (None, _) if has_no_output(sides[ORIGINAL], pair) => {
            "the original prints and returns no value, so trials cannot show a mistake".into()
        }
        (None, _) if !evidence.has_enough_trials() => evidence.lack_of_trials(),
        (None, _) => match unreached(bodies, gaps, &evidence) {
            Some(Unreached { side, from, block }) => {
                let context = &sides[side].program.module(&pair.entries[side]).context;
                let show = |block| bodies[side].show_block(context, block);
                let whose = if side == ORIGINAL { " of the original" } else { "" };
                let way = from.map_or("reaches".into(), |from| format!("goes from {} to", show(from)));
                format!(
                    "none of the {} that agree {way} {}{whose}",
                    plural(evidence.agreed, "trial"),
                    show(block)
                )
            }
            None => {
                findings.functions_tested += 1;
                findings.trials += evidence.agreed;
                return;
            }
        },
    };
    let span = gaps
        .suspect_unreached(bodies[CANDIDATE], &evidence.edges_taken[CANDIDATE])
        .map_or(entry.span, |suspect| suspect.span);
    let warning =
        Diagnostic::warning(span, format!("{name} was not shown to behave as the original does: {obstacle}"))
            .help("the code could not be matched with the original's, so this needs a check by hand");
    findings.add(FindingKind::NotShown, warning);
}

/// A block, or an edge into a block, that no agreeing trial has reached.
struct Unreached {
    side: usize,
    from: Option<Block>,
    block: Block,
}

/// Adds to an error what it takes to repeat the trial by hand.
fn describe_trial(mut error: Diagnostic, submission: &Side, pair: &Pair, witness: &Witness) -> Diagnostic {
    if !witness.arguments.is_empty() {
        error = error.help(format!("this happens{}", witness.on_arguments()));
    }
    if !witness.unknown_calls.is_empty() {
        error = error.help(format!("the original's unknown calls: {}", witness.unknown_calls.join("; ")));
    }
    if let (Ending::UndefinedBehaviour, Some(stop)) = (witness.candidate.ending, &witness.candidate.stop)
        && stop.in_bytes.span != Span::default()
    {
        error = error.note(stop.in_bytes.span, &stop.message);
    }
    let entry = &pair.entries[CANDIDATE];
    for input in &pair.inputs {
        if let [None, Some(position)] = input.positions {
            let span = submission.body(entry).value_span(submission.parameter_values(entry)[position]);
            error = error
                .note(span, format!("{} is never assigned, and is no input of the original", input.name));
        }
    }
    error
}

/// The first gap of the proof that the trials have not reached. The submission's gaps go first.
fn unreached(bodies: [&Body; 2], gaps: &Gaps, evidence: &Evidence) -> Option<Unreached> {
    [CANDIDATE, ORIGINAL].into_iter().find_map(|side| {
        let body = bodies[side];
        let taken = &evidence.edges_taken[side];
        let entered: FxHashSet<Block> =
            taken.iter().map(|&edge| body.target(edge)).chain(body.entry(Body::ROOT)).collect();
        body.blocks(Body::ROOT).iter().find_map(|&block| {
            if gaps.blocks[side].contains(&block) && !entered.contains(&block) {
                return Some(Unreached { side, from: None, block });
            }
            // Cases of a switch that go to one block with the same values count as one edge.
            let way = |edge: Edge| (body.target(edge), body.edge_arguments(edge));
            let exits = body.exits(block);
            let ways_taken: FxHashSet<_> =
                exits.iter().filter(|edge| taken.contains(edge)).map(|&edge| way(edge)).collect();
            let edge = exits
                .iter()
                .find(|&&edge| gaps.edges[side].contains(&edge) && !ways_taken.contains(&way(edge)))?;
            Some(Unreached { side, from: Some(block), block: body.target(*edge) })
        })
    })
}
