//! Checks one generated program under one pipeline of passes. The output must verify, print and read back, and
//! compute what the input did, both interpreted and assembled.

use std::collections::HashSet;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use phiground_interp::{Datum, Ending, Interpreter, Settings};
use phiground_ir::verify::verify;
use phiground_ir::{Body, Module};
use phiground_passes::{Log, Pass};
use phiground_syntax::{llvm, mlir};
use phiground_x86::{Budget, Options, Syntax};

use crate::generate::Form;
use crate::native;

/// Promotion of memref slots may create at most this many ops for each op of its input.
const OPS_PER_OP: usize = 3;
/// The number of ops that a run may execute, which is far more than a generated program needs.
pub const FUEL: u64 = 100_000_000;

pub struct Case {
    pub text: String,
    /// The last stage to check. Shrinking skips the stages after the one that failed.
    last_stage: Stage,
    stage: Stage,
    form: Form,
    /// The run of the input, which every output must match.
    wanted: Option<Interpretation>,
    /// Many pipelines end in the same IR, which need only be checked once.
    seen: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Passes,
    Text,
    Assembly,
}

pub struct Failure {
    pub stage: Stage,
    pub kind: &'static str,
    detail: String,
}

/// A failure's kind and detail.
pub type Complaint = (&'static str, String);

/// The outcome of interpreting a program's `@entry`.
#[derive(Clone)]
pub struct Interpretation {
    /// The program's output, followed by its result on a line of its own.
    pub printed: String,
    fuel_used: u64,
}

impl Case {
    pub fn new(form: Form, text: String, last_stage: Stage) -> Self {
        Self { text, last_stage, stage: Stage::Passes, form, wanted: None, seen: HashSet::new() }
    }

    pub fn check(&mut self, passes: &[&Pass]) -> Result<(), Failure> {
        self.stage = Stage::Passes;
        let outcome = catch_unwind(AssertUnwindSafe(|| self.check_unguarded(passes)));
        outcome.unwrap_or_else(|_| fail("a panic", "see above")).map_err(|(kind, detail)| {
            let names: Vec<_> = passes.iter().map(|pass| pass.name).collect();
            Failure {
                stage: self.stage,
                kind,
                detail: format!("with --passes={}: {detail}", names.join(",")),
            }
        })
    }

    /// Moves on to `stage`, and returns false if the stage that has just ended was the last one to check.
    fn enter(&mut self, stage: Stage) -> bool {
        std::mem::replace(&mut self.stage, stage) != self.last_stage
    }

    fn check_unguarded(&mut self, passes: &[&Pass]) -> Result<(), Complaint> {
        let mut module = read(self.form, &self.text).or_else(|why| fail("invalid input", why))?;
        let input_run = match self.wanted.clone() {
            Some(wanted) => wanted,
            None => interpret(&module, FUEL).or_else(|why| fail("an input that does not run", why))?,
        };
        self.wanted = Some(input_run.clone());
        let wanted = input_run.printed;
        // The fuel is kept low, so that a loop which a fault has made endless is soon over.
        let rerun = |module: &Module| interpret(module, 10 * input_run.fuel_used).map(|run| run.printed);
        for pass in passes {
            self.transform(&mut module, pass)?;
        }
        let printed = print(self.form, &module);
        if !self.seen.insert(printed.clone()) {
            return Ok(());
        }
        let expect = |kind, actual: Result<String, String>| match actual {
            Ok(actual) if actual == wanted => Ok(()),
            _ => fail(kind, format!("got {actual:?}, wanted {wanted:?}")),
        };
        expect("another result in the interpreter", rerun(&module))?;

        if !self.enter(Stage::Text) {
            return Ok(());
        }
        // LLVM IR can also be shown as MLIR.
        for form in [self.form].into_iter().chain((self.form == Form::Llvm).then_some(Form::Mlir)) {
            let printed = print(form, &module);
            let reread = read(form, &printed).or_else(|why| fail("output that does not read back", why))?;
            let again = print(form, &reread);
            if again != printed {
                let lines = printed.lines().zip(again.lines()).find(|(first, second)| first != second);
                return fail("output that prints otherwise the second time", format!("{lines:?}"));
            }
            match rerun(&reread) {
                // MLIR keeps a `blockaddress` of LLVM IR only as text, and the interpreter stops on reaching one.
                Err(reason) if form != self.form && reason.contains("ll.constant") => {}
                result => expect("another result from the printed text", result)?,
            }
        }

        if !self.enter(Stage::Assembly) {
            return Ok(());
        }
        let mut lowered = module.clone();
        if lower(&mut lowered)? {
            expect("another result after legalisation", rerun(&lowered))?;
        }
        let syntax = if passes.len().is_multiple_of(2) { Syntax::Att } else { Syntax::Intel };
        expect("another result from the assembled code", native::run(&assemble(module, syntax)?))
    }

    fn transform(&self, module: &mut Module, pass: &Pass) -> Result<(), Complaint> {
        let ever_made = |module: &Module| module.bodies.values().map(Body::op_count).sum::<usize>();
        let given: usize = module.bodies.values().map(|body| body.nested_ops(Body::ROOT).count()).sum();
        let before = ever_made(module);
        (pass.run)(module, &mut Log { detailed: true, ..Log::default() });
        let created = ever_made(module) - before;
        if self.form == Form::Mlir && pass.name.ends_with("mem2reg") && created > OPS_PER_OP * given {
            return fail("too many new ops", format!("{} made {created} from {given}", pass.name));
        }
        match verify(module).errors.first() {
            Some(error) => fail("invalid output", format!("after {}, {}", pass.name, error.message)),
            None => Ok(()),
        }
    }
}

pub fn read(form: Form, text: &str) -> Result<Module, String> {
    let reading = if form == Form::Mlir { mlir::read } else { llvm::read }(text, 0..text.len(), false);
    match reading.diagnostics.into_iter().chain(verify(&reading.module).errors).next() {
        Some(error) => Err(format!("{} at `{}`", error.message, &text[error.span.range()])),
        None => Ok(reading.module),
    }
}

/// Makes the rewrites that the driver makes for the back end. Returns whether any vector or wide integer was split.
pub fn lower(module: &mut Module) -> Result<bool, Complaint> {
    phiground_passes::flatten_functions(module);
    let legalised = phiground_passes::legalise(module, &mut Budget::default());
    match legalised.errors.iter().chain(&verify(module).errors).next() {
        Some(error) => fail("invalid output", format!("after lowering, {}", error.message)),
        None => Ok(!legalised.changed.is_empty()),
    }
}

/// Compiles `module` to a listing whose register allocation regalloc2's checker has accepted.
pub fn assemble(mut module: Module, syntax: Syntax) -> Result<String, Complaint> {
    lower(&mut module)?;
    let assembly =
        phiground_x86::compile(&module, &Options { syntax, check_allocation: true, ..Options::default() });
    if let Some(error) = assembly.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return fail("a refusal by the back end", &error.message);
    }
    Ok(assembly.listing.text)
}

pub fn print(form: Form, module: &Module) -> String {
    match form {
        Form::Mlir => mlir::print(module, mlir::Style::Custom, false).text,
        Form::Llvm => llvm::print(module, false).text,
    }
}

/// Runs `@entry`, which must return one fully defined number.
pub fn interpret(module: &Module, fuel: u64) -> Result<Interpretation, String> {
    let (_, entry) = module
        .functions()
        .find(|(function, _)| function.text("sym_name") == Some("entry"))
        .ok_or("no @entry")?;
    let outcome = Interpreter::new(module)
        .run(entry, &[], Settings { fuel, ..Settings::default() })
        .map_err(|error| error.message)?;
    match &outcome.ending {
        Ending::Returned(results) if let [result @ Datum::Number { undefined: 0, .. }] = &results[..] => {
            let printed = format!("{}{result}\n", String::from_utf8_lossy(&outcome.stdout));
            Ok(Interpretation { printed, fuel_used: outcome.executed.fuel })
        }
        ending => Err(format!("{ending:?}")),
    }
}

pub fn fail<T>(kind: &'static str, detail: impl Into<String>) -> Result<T, Complaint> {
    Err((kind, detail.into()))
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.kind, self.detail)
    }
}
