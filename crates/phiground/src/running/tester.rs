//! The trials of a pair of functions, and the evidence that they give. `compare` and `grade` both rest on it.

use phiground_interp::{self as interp, Cause, Interpreter, Judge, Judgement, Model, Observation, Settings};
use phiground_ir::{Body, Edge, Meaning, plural};
use rustc_hash::FxHashSet;

use super::pairing::{CANDIDATE, ORIGINAL, Pair, Side};
use super::trials::{Generator, Layouts, Wanted, constants_of};
use super::{Binding, Execution, Witness};

const MAX_COUNT: u64 = 100_000;
/// What the trials of one function share by default, and the least that each starts with.
pub const TOTAL_FUEL: u64 = 300_000_000;
const TRIAL_FUEL: u64 = 1_000_000;
/// The fuel of a trial shrinks to this once many have run out. A function that cannot return starts with it.
const LEAST_FUEL: u64 = 20_000;
/// The candidate may take this many times as long as the original, even beyond the fuel.
const SLACK: u64 = 10;
/// So many agreeing trials are evidence even if more were skipped.
const ENOUGH_TRIALS: usize = 20;
/// While a goal has not been reached, up to this many times the count of trials are added.
const PERSISTENCE: usize = 4;

pub struct TrialOptions {
    pub count: u64,
    pub seed: u64,
    /// The original's fuel in each trial, where the user has chosen it.
    pub fuel: Option<u64>,
    /// The default fuel of a function that has no parameters, and so only one trial.
    pub fuel_of_lone_trial: u64,
}

#[derive(Default)]
pub struct Evidence {
    pub agreed: usize,
    /// The number of trials in which the original gave nothing to hold the candidate to.
    pub skipped: usize,
    /// The number of skipped trials in which the interpreter was to blame, and not the original.
    pub unsupported: usize,
    /// The number of skipped trials in which the outcome of the original changed with the addresses of objects.
    pub address_dependent: usize,
    /// Whether the function never returns, so that the trials agree only as far as they were run.
    pub is_endless: bool,
    /// For each side, the edges that the agreeing trials took.
    pub edges_taken: [FxHashSet<Edge>; 2],
    /// The edges that the original took in the trials that were skipped, perhaps only because the interpreter
    /// lacks something or a pointer argument did not suit the code.
    pub edges_skipped: FxHashSet<Edge>,
    /// What ended the trials early.
    pub halt: Option<Halt>,
    /// The trial that ended the trials, or else the first that was skipped.
    pub witness: Option<Witness>,
}

pub enum Halt {
    /// No text stands for an argument of the function.
    NoArguments,
    /// The interpreter cannot run the candidate.
    Unsupported,
    Differs {
        /// What the original does, and what the candidate does instead.
        how: [String; 2],
        /// The edges that the candidate took in that trial.
        edges: Vec<Edge>,
    },
}

impl Evidence {
    /// Whether the agreeing trials are more than a handful among skipped ones.
    pub fn has_enough_trials(&self) -> bool {
        self.agreed >= self.skipped.clamp(1, ENOUGH_TRIALS)
    }

    /// A clause that says why trials were skipped.
    pub fn reason_for_skips(&self) -> String {
        let reasons = [
            (self.unsupported, "uses something that is not supported"),
            (self.address_dependent, "depends on where its objects lie"),
            (
                self.skipped - self.unsupported - self.address_dependent,
                "has undefined behaviour or does not finish",
            ),
        ];
        let given: Vec<&str> =
            reasons.iter().filter(|(count, _)| *count > 0).map(|&(_, reason)| reason).collect();
        format!("the original {}", given.join(", or "))
    }

    /// A clause that says why there are not enough trials.
    pub fn lack_of_trials(&self) -> String {
        let reason = self.reason_for_skips();
        match self.agreed {
            0 => format!("in every trial {reason}"),
            agreed => format!(
                "only {} could be compared, and in {} more {reason}",
                plural(agreed, "trial"),
                self.skipped
            ),
        }
    }
}

/// Runs the trials of two programs. It loads the globals of a section once, so its callers take the functions of
/// one section together.
pub struct Tester<'a> {
    sides: [&'a Side<'a>; 2],
    model: Model,
    /// For each side, the section in hand and its interpreter.
    interpreters: [Option<(usize, Interpreter<'a>)>; 2],
    /// The layouts of the original's section in hand.
    layouts: Option<(usize, Layouts)>,
    judge: Judge,
}

/// The state of the trials of one pair.
struct Session<'s, 'a> {
    sides: [&'a Side<'a>; 2],
    pair: &'s Pair,
    interpreters: [&'s mut Interpreter<'a>; 2],
    judge: &'s mut Judge,
    settings: Settings,
    is_fuel_chosen: bool,
    fuel_spent: u64,
    /// The most fuel that the original has needed to finish.
    fuel_needed: u64,
    calls_unknown: bool,
    /// The arguments of the trials that took a new edge.
    promising: Vec<Vec<String>>,
    evidence: Evidence,
}

impl<'a> Tester<'a> {
    pub fn new(sides: [&'a Side<'a>; 2]) -> Self {
        let modules = sides.iter().flat_map(|side| &side.program.0).map(|section| &section.module);
        let bodies = modules.flat_map(|module| module.bodies.values().map(|body| (&module.context, body)));
        let model = Model { constants: constants_of(bodies).into() };
        Self { sides, model, interpreters: [None, None], layouts: None, judge: Judge::default() }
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
        let wanted = pair.inputs.iter().map(|input| Wanted {
            kind: input.kind.clone(),
            layout: input.positions[ORIGINAL].and_then(|it| layouts.of_parameter(entry.body, parameters[it])),
        });
        let wanted: Vec<Wanted> = wanted.collect();
        let bodies =
            [ORIGINAL, CANDIDATE].map(|side| (&modules[side].context, sides[side].body(&pair.entries[side])));
        let constants = constants_of(bodies.into_iter());
        let mut generator = Generator::new(&wanted, layouts, &constants, options.seed);
        let count = options.count.clamp(1, MAX_COUNT) as usize;
        let trials = generator.trials(count);

        let [ours, theirs] = &mut self.interpreters;
        let interpreters = [(ORIGINAL, ours), (CANDIDATE, theirs)].map(|(side, loaded)| {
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
        let mut session = Session {
            sides,
            pair,
            interpreters,
            judge: &mut self.judge,
            settings: settings.with_fuel(options.fuel),
            is_fuel_chosen: options.fuel.is_some(),
            fuel_spent: 0,
            fuel_needed: 0,
            calls_unknown: false,
            promising: Vec::new(),
            evidence: Evidence { is_endless, ..Evidence::default() },
        };
        for number in 0..count * (1 + PERSISTENCE) {
            // The same arguments make a new trial only if unknown functions can give other answers.
            let can_vary = session.calls_unknown || trials.len() == count;
            let is_wanted = number < count || !is_goal_reached(&session.evidence);
            let arguments = match trials.get(number) {
                _ if session.evidence.halt.is_some() => break,
                Some(arguments) => arguments.clone(),
                None if can_vary && is_wanted && session.fuel_spent < TOTAL_FUEL => {
                    generator.variation(&session.promising)
                }
                None => break,
            };
            session.evidence.halt = session.trial(arguments).err();
        }
        session.evidence
    }
}

impl Session<'_, '_> {
    fn trial(&mut self, arguments: Vec<String>) -> Result<(), Halt> {
        self.settings.seed = self.settings.seed.wrapping_add(1);
        let settings = self.settings;
        let ours = self.run(ORIGINAL, &arguments, settings)?;
        self.account_for(&ours);
        // A run that does not finish is still held to what it has shown so far.
        let shown_so_far = ours.unfinished_extent().filter(|&extent| extent != interp::Extent::default());
        if !ours.is_binding() && shown_so_far.is_none() && self.evidence.skipped > 0 {
            self.skip(&ours);
            return Ok(());
        }
        let fuel = match ours.is_binding() || shown_so_far.is_some() {
            true => settings.fuel.max(ours.executed.fuel.saturating_mul(SLACK)),
            false => settings.fuel,
        };
        let theirs =
            self.run(CANDIDATE, &arguments, Settings { fuel, stop_after: shown_so_far, ..settings })?;
        let judge = |judge: &mut Judge, other: &Observation| match shown_so_far {
            Some(_) => ours.judge_so_far(other),
            None => judge.judge(&ours, other),
        };
        let halt = match judge(self.judge, &theirs) {
            Judgement::Same if ours.is_binding() || self.evidence.is_endless => {
                self.agree(arguments, [&ours, &theirs]);
                return Ok(());
            }
            Judgement::Differs(how) => {
                // An outcome that changes with the addresses of objects binds no other program.
                let moved = Settings { fuel, stop_after: shown_so_far, moves_objects: true, ..settings };
                let moved = self.run(ORIGINAL, &arguments, moved)?;
                let is_repeatable = !matches!(judge(&mut Judge::default(), &moved), Judgement::Differs(_));
                self.evidence.address_dependent += usize::from(!is_repeatable);
                is_repeatable.then(|| Halt::Differs { how, edges: theirs.edges_taken.clone() })
            }
            Judgement::Unknown if ours.is_binding() => Some(Halt::Unsupported),
            _ => None,
        };
        if halt.is_none() {
            self.skip(&ours);
        }
        if halt.is_some() || self.evidence.witness.is_none() {
            self.evidence.witness = Some(self.witness(&arguments, [ours, theirs]));
        }
        halt.map_or(Ok(()), Err)
    }

    fn run(&mut self, side: usize, arguments: &[String], settings: Settings) -> Result<Observation, Halt> {
        let arguments = self.pair.arguments_of(side, arguments);
        self.interpreters[side]
            .run(self.pair.entries[side].body, &arguments, settings)
            .map_err(|_| Halt::NoArguments)
    }

    /// Notes what a run of the original has cost. Each run that is out of fuel halves the fuel of the later ones,
    /// so that a loop up to a huge argument does not take all the time.
    fn account_for(&mut self, outcome: &Observation) {
        self.fuel_spent = self.fuel_spent.saturating_add(outcome.executed.fuel);
        self.calls_unknown |= !outcome.observations.calls.is_empty();
        if outcome.is_binding() {
            self.fuel_needed = self.fuel_needed.max(outcome.executed.fuel);
        } else if outcome.unfinished_extent().is_some() && !self.is_fuel_chosen && self.fuel_needed > 0 {
            self.settings.fuel = (self.settings.fuel / 2).max(LEAST_FUEL);
        }
    }

    fn agree(&mut self, arguments: Vec<String>, outcomes: [&Observation; 2]) {
        self.evidence.agreed += 1;
        let mut is_new = false;
        for (taken, outcome) in self.evidence.edges_taken.iter_mut().zip(outcomes) {
            outcome.edges_taken.iter().for_each(|&edge| is_new |= taken.insert(edge));
        }
        if is_new {
            self.promising.push(arguments);
        }
    }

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

    fn witness(&self, arguments: &[String], [ours, theirs]: [Observation; 2]) -> Witness {
        const ANSWERS_SHOWN: usize = 12;
        let calls = &ours.observations.calls;
        let mut answers: Vec<String> =
            calls.iter().take(ANSWERS_SHOWN).map(interp::UnknownCall::with_answer).collect();
        if calls.len() > ANSWERS_SHOWN {
            answers.push(format!("and {} more", calls.len() - ANSWERS_SHOWN));
        }
        let execution = |side: usize, outcome| {
            let parameters = self.sides[side].program.required_parameters(&self.pair.entries[side]);
            Execution::new(outcome, &parameters, &self.sides[side].positions)
        };
        let bound = self.pair.inputs.iter().zip(arguments);
        Witness {
            arguments: bound
                .map(|(input, value)| Binding { name: input.name.clone(), value: value.clone() })
                .collect(),
            unknown_calls: answers,
            original: execution(ORIGINAL, ours),
            candidate: execution(CANDIDATE, theirs),
        }
    }
}

/// Whether every block that a run can reach leads on to another.
fn is_endless(body: &Body) -> bool {
    let blocks = body.blocks(Body::ROOT);
    let reachable = phiground_ir::analysis::Cfg::new(body, Body::ROOT).reverse_postorder();
    let mut terminators = reachable.into_iter().filter_map(|node| body.last_op(blocks[node as usize]));
    terminators.all(|op| matches!(body.meaning(op), Meaning::Branch | Meaning::CondBranch | Meaning::Switch))
}
