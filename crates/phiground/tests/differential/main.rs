//! Generated programs must compute the same after any passes, interpreted and assembled.
//! `docs/testing.md` says how to run more of them.

mod check;
mod coverage;
mod generate;
mod native;
mod planted;
mod reference;
mod shortcuts;
mod tape;
mod wide_integers;

use std::ops::Range;

use fastrand::Rng;
use phiground_passes::{OPTIMISE, PASSES, Pass};

use check::{Case, Failure, Stage};
use generate::{Form, generate};
use tape::{Tape, shrink};

const DEFAULT_PROGRAMS: u64 = 6;
const RANDOM_PIPELINES: usize = 2;

#[test]
fn mlir_programs_keep_their_meaning() {
    explore(Form::Mlir);
}

#[test]
fn llvm_programs_keep_their_meaning() {
    explore(Form::Llvm);
}

fn explore(form: Form) {
    for seed in seeds(DEFAULT_PROGRAMS) {
        if let Some((text, failure)) = find_failure(form, seed, &pipelines(seed), Stage::Assembly) {
            panic!("seed {seed}: {failure}\n\n{text}");
        }
    }
}

/// Returns the seeds that the environment variables `FIRST_SEED` and `PROGRAMS` ask for.
fn seeds(default_count: u64) -> Range<u64> {
    let setting = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("a number"));
    let first = setting("FIRST_SEED").unwrap_or(0);
    first..first + setting("PROGRAMS").unwrap_or(default_count)
}

/// Returns the pipelines to try: the empty one, the default, `-O`, each pass alone, and some random ones.
fn pipelines(seed: u64) -> Vec<Vec<&'static Pass>> {
    let mut rng = Rng::with_seed(seed);
    let mut pipelines = vec![Vec::new(), named(&["sroa", "mem2reg"]), named(OPTIMISE.steps)];
    pipelines.extend(PASSES.iter().map(|pass| vec![pass]));
    for _ in 0..RANDOM_PIPELINES {
        pipelines.push((0..rng.u8(2..=8)).map(|_| rng.choice(PASSES).unwrap()).collect());
    }
    pipelines
}

fn named(names: &[&str]) -> Vec<&'static Pass> {
    names.iter().map(|name| phiground_passes::find(name).unwrap()).collect()
}

/// Checks the program of `seed` under each pipeline. On a failure, returns the smallest program found that fails in
/// the same way.
fn find_failure(form: Form, seed: u64, pipelines: &[Vec<&Pass>], last: Stage) -> Option<(String, Failure)> {
    let mut tape = Tape::random(seed);
    let mut case = Case::new(form, generate(form, &mut tape), last);
    let (passes, failure) = pipelines.iter().find_map(|passes| Some((passes, case.check(passes).err()?)))?;
    eprintln!("seed {seed}: {failure}; shrinking");
    let attempt = |tape: &mut Tape| {
        let mut smaller = Case::new(form, generate(form, tape), failure.stage);
        let again = smaller.check(passes).err().filter(|again| again.kind == failure.kind)?;
        Some((smaller.text, again))
    };
    attempt(&mut shrink(tape, |tape| attempt(tape).is_some())).or(Some((case.text, failure)))
}
