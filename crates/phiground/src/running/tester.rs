//! Differential testing of a pair of functions, on which `compare` and `grade` both rest.
//!
//! A *trial* runs the original and the candidate on one list of arguments. The trial *agrees* if the
//! candidate refines the original. It is *skipped* if the original has undefined behaviour, does not finish
//! or cannot be run, because any behaviour of the candidate would then do. The first trial that shows a
//! difference ends the test.
//!
//! *Fuel* bounds the length of a run, at about one unit for each op. An *unknown function* is one that the
//! program only declares, and whose answers are made up from the trial's seed. A run's *trace* is its output
//! and its calls of such functions. A *witness* is a trial that is kept to be shown to the user.

use phiground_interp::{
    self as interp, Cause, EnvironmentModel, Interpreter, Observation, Refinement, RefinementChecker,
    Settings,
};
use phiground_ir::{Body, Meaning};

use super::evidence::{EarlyStop, Evidence};
use super::pairing::{CANDIDATE, ORIGINAL, Pair, Side};
use super::trials::{ArgumentSpec, Generator, Layouts, constants_of};
use super::{Binding, Execution, Witness};

/// The most trials that a user may ask for.
const MAX_COUNT: u64 = 100_000;
/// The fuel that the trials of one function share by default.
pub const TOTAL_FUEL: u64 = 300_000_000;
/// The least fuel that a trial starts with, however many trials share the total.
const TRIAL_FUEL: u64 = 1_000_000;
/// The fuel of a trial shrinks to this amount once many have run out. A function that cannot return starts
/// with it.
const LEAST_FUEL: u64 = 20_000;
/// The candidate may take this many times as long as the original, even beyond the fuel.
const CANDIDATE_FUEL_FACTOR: u64 = 10;
/// While a goal has not been reached, up to this many times the count of trials are added.
const EXTRA_TRIALS_FACTOR: usize = 4;

pub struct TrialOptions {
    pub count: u64,
    pub seed: u64,
    /// The original's fuel in each trial, where the user has chosen it.
    pub fuel: Option<u64>,
    /// The default fuel of a function that has no parameters, and so only one trial.
    pub fuel_of_lone_trial: u64,
}

/// Runs the trials of two programs. A tester keeps the globals of one section loaded, so callers should test
/// the functions of a section together.
pub struct Tester<'a> {
    sides: [&'a Side<'a>; 2],
    model: EnvironmentModel,
    /// For each side, the index of the loaded section and its interpreter.
    interpreters: [Option<(usize, Interpreter<'a>)>; 2],
    /// The index of the original's loaded section, and the layouts inferred for it.
    layouts: Option<(usize, Layouts)>,
    checker: RefinementChecker,
}

/// The state of the trials of one pair.
struct PairTrials<'s, 'a> {
    sides: [&'a Side<'a>; 2],
    pair: &'s Pair,
    interpreters: [&'s mut Interpreter<'a>; 2],
    checker: &'s mut RefinementChecker,
    settings: Settings,
    is_fuel_chosen: bool,
    fuel_spent: u64,
    /// The most fuel that the original has needed to finish.
    fuel_needed: u64,
    calls_unknown: bool,
    /// The arguments of the trials that took a new edge. Later trials are variations of these.
    corpus: Vec<Vec<String>>,
    evidence: Evidence,
}

impl<'a> Tester<'a> {
    pub fn new(sides: [&'a Side<'a>; 2]) -> Self {
        let modules = sides.iter().flat_map(|side| &side.program.sections).map(|section| &section.module);
        let bodies = modules.flat_map(|module| module.bodies.values().map(|body| (&module.context, body)));
        let model = EnvironmentModel { constants: constants_of(bodies).into() };
        Self {
            sides,
            model,
            interpreters: [None, None],
            layouts: None,
            checker: RefinementChecker::default(),
        }
    }

    /// Runs the trials of a pair. If `is_goal_reached` is false after them, it goes on with variations of the
    /// trials that took new edges, as a coverage-guided fuzzer does.
    pub fn test(
        &mut self,
        pair: &Pair,
        options: &TrialOptions,
        is_goal_reached: impl Fn(&Evidence) -> bool,
    ) -> Evidence {
        let sides = self.sides;
        let modules = [ORIGINAL, CANDIDATE].map(|side| sides[side].program.module(&pair.entries[side]));
        let entry = &pair.entries[ORIGINAL];
        self.layouts.take_if(|(section, _)| *section != entry.section);
        let layouts =
            &self.layouts.get_or_insert_with(|| (entry.section, Layouts::infer(modules[ORIGINAL]))).1;
        let parameters = sides[ORIGINAL].parameter_values(entry);
        let wanted = pair.inputs.iter().map(|input| ArgumentSpec {
            kind: input.kind.clone(),
            layout: input.positions[ORIGINAL]
                .and_then(|position| layouts.of_parameter(entry.body, parameters[position])),
        });
        let wanted: Vec<ArgumentSpec> = wanted.collect();
        let bodies =
            [ORIGINAL, CANDIDATE].map(|side| (&modules[side].context, sides[side].body(&pair.entries[side])));
        let constants = constants_of(bodies.into_iter());
        let mut generator = Generator::new(&wanted, layouts, &constants, options.seed);
        let count = options.count.clamp(1, MAX_COUNT) as usize;
        let trials = generator.trials(count);

        let [original, candidate] = &mut self.interpreters;
        let interpreters = [(ORIGINAL, original), (CANDIDATE, candidate)].map(|(side, loaded)| {
            let section = pair.entries[side].section;
            loaded.take_if(|(loaded_section, _)| *loaded_section != section);
            &mut loaded
                .get_or_insert_with(|| (section, Interpreter::with_model(modules[side], self.model.clone())))
                .1
        });
        let is_endless = is_endless(bodies[ORIGINAL].1);
        let fuel = match trials.len() as u64 {
            _ if is_endless => LEAST_FUEL,
            1 => options.fuel_of_lone_trial,
            count => (TOTAL_FUEL / count).max(TRIAL_FUEL),
        };
        let settings =
            Settings { fuel, watch_globals: true, seed: options.seed << 32, ..Settings::default() };
        let mut state = PairTrials {
            sides,
            pair,
            interpreters,
            checker: &mut self.checker,
            settings: settings.with_fuel(options.fuel),
            is_fuel_chosen: options.fuel.is_some(),
            fuel_spent: 0,
            fuel_needed: 0,
            calls_unknown: false,
            corpus: Vec::new(),
            evidence: Evidence { is_endless, ..Evidence::default() },
        };
        for number in 0..count * (1 + EXTRA_TRIALS_FACTOR) {
            // The same arguments make a new trial only if unknown functions can give other answers.
            let can_vary = state.calls_unknown || trials.len() == count;
            let is_wanted = number < count || !is_goal_reached(&state.evidence);
            let arguments = match trials.get(number) {
                _ if state.evidence.early_stop.is_some() => break,
                Some(arguments) => arguments.clone(),
                None if can_vary && is_wanted && state.fuel_spent < TOTAL_FUEL => {
                    generator.variation(&state.corpus)
                }
                None => break,
            };
            state.evidence.early_stop = state.trial(arguments).err();
        }
        state.evidence
    }
}

impl PairTrials<'_, '_> {
    /// Runs one trial and adds its outcome to the evidence. An error ends the test.
    fn trial(&mut self, arguments: Vec<String>) -> Result<(), EarlyStop> {
        self.settings.seed = self.settings.seed.wrapping_add(1);
        let settings = self.settings;
        let original = self.run(ORIGINAL, &arguments, settings)?;
        self.account_for(&original);
        // The candidate must still match the trace of an original that does not finish.
        let partial_trace =
            original.unfinished_trace_length().filter(|&length| length != interp::TraceLength::default());
        // The first skipped trial still runs the candidate, so that there is a witness to show.
        if !original.is_conclusive() && partial_trace.is_none() && self.evidence.skipped > 0 {
            self.skip(&original);
            return Ok(());
        }
        let fuel = if original.is_conclusive() || partial_trace.is_some() {
            settings.fuel.max(original.executed.fuel.saturating_mul(CANDIDATE_FUEL_FACTOR))
        } else {
            settings.fuel
        };
        let candidate =
            self.run(CANDIDATE, &arguments, Settings { fuel, stop_after: partial_trace, ..settings })?;
        let check = |checker: &mut RefinementChecker, other: &Observation| match partial_trace {
            Some(_) => original.check_prefix(other),
            None => checker.check(&original, other),
        };
        let early_stop = match check(self.checker, &candidate) {
            Refinement::Holds if original.is_conclusive() || self.evidence.is_endless => {
                self.agree(arguments, [&original, &candidate]);
                return Ok(());
            }
            Refinement::Fails(difference) => {
                // If the original's behaviour changes with the addresses of objects, a difference proves
                // nothing.
                let moved = Settings { fuel, stop_after: partial_trace, moves_objects: true, ..settings };
                let moved = self.run(ORIGINAL, &arguments, moved)?;
                let is_repeatable =
                    !matches!(check(&mut RefinementChecker::default(), &moved), Refinement::Fails(_));
                self.evidence.address_dependent += usize::from(!is_repeatable);
                is_repeatable.then(|| EarlyStop::Differs { difference, edges: candidate.edges_taken.clone() })
            }
            Refinement::Unknown if original.is_conclusive() => Some(EarlyStop::Unsupported),
            _ => None,
        };
        if early_stop.is_none() {
            self.skip(&original);
        }
        if early_stop.is_some() || self.evidence.witness.is_none() {
            self.evidence.witness = Some(self.witness(&arguments, [original, candidate]));
        }
        early_stop.map_or(Ok(()), Err)
    }

    fn run(
        &mut self,
        side: usize,
        arguments: &[String],
        settings: Settings,
    ) -> Result<Observation, EarlyStop> {
        let arguments = self.pair.arguments_of(side, arguments);
        self.interpreters[side]
            .run(self.pair.entries[side].body, &arguments, settings)
            .map_err(|_| EarlyStop::NoArguments)
    }

    /// Notes what a run of the original has cost. Each run that is out of fuel halves the fuel of the later
    /// ones, so that a loop up to a huge argument does not take all the time.
    fn account_for(&mut self, observation: &Observation) {
        self.fuel_spent = self.fuel_spent.saturating_add(observation.executed.fuel);
        self.calls_unknown |= !observation.events.calls.is_empty();
        if observation.is_conclusive() {
            self.fuel_needed = self.fuel_needed.max(observation.executed.fuel);
        } else if observation.unfinished_trace_length().is_some()
            && !self.is_fuel_chosen
            && self.fuel_needed > 0
        {
            self.settings.fuel = (self.settings.fuel / 2).max(LEAST_FUEL);
        }
    }

    /// Counts a trial that agrees, and keeps its arguments if it took a new edge.
    fn agree(&mut self, arguments: Vec<String>, observations: [&Observation; 2]) {
        self.evidence.agreed += 1;
        let mut is_new = false;
        for (taken, observation) in self.evidence.edges_taken.iter_mut().zip(observations) {
            observation.edges_taken.iter().for_each(|&edge| is_new |= taken.insert(edge));
        }
        if is_new {
            self.corpus.push(arguments);
        }
    }

    /// Counts a skipped trial. Its edges are noted if the made-up pointers or the interpreter may be to
    /// blame.
    fn skip(&mut self, original: &Observation) {
        self.evidence.skipped += 1;
        let takes_pointers =
            self.pair.inputs.iter().any(|input| input.kind == interp::ParameterKind::Pointer);
        let may_be_our_fault = match original.ending {
            interp::Ending::Stopped(Cause::UndefinedBehaviour, _) => takes_pointers,
            interp::Ending::Stopped(cause, _) => cause == Cause::Unsupported,
            _ => false,
        };
        if may_be_our_fault {
            self.evidence.edges_skipped.extend(&original.edges_taken);
        }
        self.evidence.unsupported +=
            usize::from(matches!(original.ending, interp::Ending::Stopped(Cause::Unsupported, _)));
    }

    fn witness(&self, arguments: &[String], [original, candidate]: [Observation; 2]) -> Witness {
        const ANSWERS_SHOWN: usize = 12;
        let calls = &original.events.calls;
        let mut answers: Vec<String> =
            calls.iter().take(ANSWERS_SHOWN).map(interp::UnknownCall::with_answer).collect();
        if calls.len() > ANSWERS_SHOWN {
            answers.push(format!("and {} more", calls.len() - ANSWERS_SHOWN));
        }
        let execution = |side: usize, observation| {
            let parameters = self.sides[side].program.required_parameters(&self.pair.entries[side]);
            Execution::new(observation, &parameters, &self.sides[side].positions)
        };
        let bound = self.pair.inputs.iter().zip(arguments);
        Witness {
            arguments: bound
                .map(|(input, value)| Binding { name: input.name.clone(), value: value.clone() })
                .collect(),
            unknown_calls: answers,
            original: execution(ORIGINAL, original),
            candidate: execution(CANDIDATE, candidate),
        }
    }
}

/// Whether every reachable block ends in a branch, so that the function never returns.
fn is_endless(body: &Body) -> bool {
    let blocks = body.blocks(Body::ROOT);
    let reachable = phiground_ir::analysis::Cfg::new(body, Body::ROOT).reverse_postorder();
    let mut terminators = reachable.into_iter().filter_map(|node| body.last_op(blocks[node as usize]));
    terminators.all(|op| matches!(body.meaning(op), Meaning::Branch | Meaning::CondBranch | Meaning::Switch))
}
