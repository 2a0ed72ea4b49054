//! Compares Phiground with LLVM 22 and MLIR 22, the reference implementations, on generated programs.
//!
//! The other tests of this directory hold Phiground to its own verifier and interpreter. These tests use judges
//! that share no code with it. They need LLVM's tools, so `cargo test` ignores them and `npm run test:llvm` runs them.

mod tools;

use std::collections::HashSet;

use phiground::{Options, compile};
use phiground_ir::Module;
use phiground_passes::{Log, Pass};
use phiground_x86::Syntax;

use crate::check::{Complaint, FUEL, assemble, fail, interpret, print, read};
use crate::generate::{Form, generate};
use crate::planted::SWAP;
use crate::tape::Tape;
use crate::{named, native, pipelines, seeds};

const DEFAULT_PROGRAMS: u64 = 20;

/// The pipelines that LLVM and MLIR have too, under the same names.
const SHARED_PIPELINES: [&[&str]; 2] = [&["mem2reg"], &["sroa", "mem2reg"]];

#[test]
#[ignore = "needs LLVM 22: npm run test:llvm"]
fn mlir_programs_agree() {
    explore(Form::Mlir);
}

#[test]
#[ignore = "needs LLVM 22: npm run test:llvm"]
fn llvm_programs_agree() {
    explore(Form::Llvm);
}

fn explore(form: Form) {
    tools::require_all();
    let mut failures = Vec::new();
    for seed in seeds(DEFAULT_PROGRAMS) {
        let program = Program::generate(form, seed);
        if let Err((kind, detail)) = program.check(&pipelines(seed)) {
            let path = format!("{}/reference-{form:?}-{seed}.txt", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, &program.text).unwrap();
            failures.push(format!("seed {seed}, saved as {path}: {kind}: {detail}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// Plants one fault for each of the three judges: the verifier, clang, and the count of slots.
#[test]
#[ignore = "needs LLVM 22: npm run test:llvm"]
fn planted_faults_are_caught() {
    tools::require_all();
    let swapping = [[named(&["mem2reg", "convert-scf-to-cf"]), vec![&SWAP]].concat()];
    for form in [Form::Mlir, Form::Llvm] {
        let first_complaint = |check: &dyn Fn(&Program) -> Result<(), Complaint>| {
            (0..30).find_map(|seed| check(&Program::generate(form, seed)).err()).map(|(kind, _)| kind)
        };
        let without_definitions = |program: &Program| {
            let lines: Vec<_> = program.text.lines().filter(|line| !line.contains("alloca")).collect();
            program.check_validity(&lines.join("\n"))
        };
        let without_promotion = |program: &Program| program.check_slots(&[], &["mem2reg"]);
        assert_eq!(first_complaint(&without_definitions), Some(REFUSED));
        assert_eq!(first_complaint(&|program| program.check(&swapping)), Some(INTERPRETED_DIFFERENTLY));
        assert_eq!(first_complaint(&without_promotion), Some(MORE_SLOTS));
    }
}

const REFUSED: &str = "output that the reference refuses";
const INTERPRETED_DIFFERENTLY: &str = "another result in the interpreter than from clang";
const ASSEMBLED_DIFFERENTLY: &str = "another result from the assembled code than from clang";
const MORE_SLOTS: &str = "more slots left than by the reference";

struct Program {
    form: Form,
    text: String,
}

impl Program {
    fn generate(form: Form, seed: u64) -> Self {
        Self { form, text: generate(form, &mut Tape::random(seed)) }
    }

    fn check(&self, pipelines: &[Vec<&Pass>]) -> Result<(), Complaint> {
        let expected = tools::build_and_run(self.form, &self.text)
            .or_else(|why| fail("an input that the reference cannot run", why))?;
        // Many pipelines end in the same IR, which need only be checked once.
        let mut seen = HashSet::new();
        for passes in pipelines {
            let output = print(self.form, &self.transformed(passes)?);
            if seen.insert(output.clone()) {
                self.check_output(&output, &expected).map_err(|(kind, detail)| {
                    let names: Vec<_> = passes.iter().map(|pass| pass.name).collect();
                    (kind, format!("with --passes={}: {detail}", names.join(",")))
                })?;
            }
        }
        SHARED_PIPELINES.iter().try_for_each(|names| self.check_slots(&named(names), names))
    }

    fn transformed(&self, passes: &[&Pass]) -> Result<Module, Complaint> {
        let mut module = read(self.form, &self.text).or_else(|why| fail("invalid input", why))?;
        for pass in passes {
            (pass.run)(&mut module, &mut Log::default());
        }
        Ok(module)
    }

    /// Checks that the text `output` is valid, and prints `expected` both when interpreted and when assembled.
    fn check_output(&self, output: &str, expected: &str) -> Result<(), Complaint> {
        let expect = |kind, actual: Result<String, String>| match actual {
            Ok(actual) if actual == expected => Ok(()),
            _ => fail(kind, format!("got {actual:?}, wanted {expected:?}")),
        };
        self.check_validity(output)?;
        let module = read(self.form, output).or_else(|why| fail("output that does not read back", why))?;
        expect(INTERPRETED_DIFFERENTLY, interpret(&module, FUEL).map(|run| run.printed))?;
        expect(ASSEMBLED_DIFFERENTLY, native::run(&assemble(module, Syntax::Att)?))
    }

    fn check_validity(&self, output: &str) -> Result<(), Complaint> {
        tools::optimise(self.form, output, &[]).map(drop).or_else(|why| fail(REFUSED, why))
    }

    /// Checks that `passes` leave no more slots than the reference's passes of the given names, but for the
    /// slots of which the report says that the reference may free them.
    fn check_slots(&self, passes: &[&Pass], reference_passes: &[&str]) -> Result<(), Complaint> {
        let our_slots = count_slots(&print(self.form, &self.transformed(passes)?));
        let their_output = tools::optimise(self.form, &self.text, reference_passes)
            .or_else(|why| fail("an input that the reference cannot promote", why))?;
        let their_slots = count_slots(&their_output);
        if our_slots > their_slots + self.conceded_slots(reference_passes) {
            return fail(MORE_SLOTS, format!("{our_slots} against {their_slots} after {reference_passes:?}"));
        }
        Ok(())
    }

    /// Counts the slots that we keep and LLVM's `sroa` may free, since their address goes through a select or a phi.
    fn conceded_slots(&self, passes: &[&str]) -> usize {
        if !passes.contains(&"sroa") {
            return 0;
        }
        let slots = compile(&self.text, &Options::default()).verifier.slots;
        slots.iter().filter(|slot| slot.llvm.as_ref().is_some_and(|note| note.contains("may free"))).count()
    }
}

/// Counts in the text, so that the reference's output need not pass through our readers.
fn count_slots(text: &str) -> usize {
    text.matches("= alloca ").count() + text.matches("= memref.alloca(").count()
}
