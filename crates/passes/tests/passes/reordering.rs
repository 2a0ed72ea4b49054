//! `merge-ifs` and `remove-dead-values` keep what a program computes, on seeded programs that are dense in
//! ifs on few conditions, in memrefs that may alias, and in values that nothing uses.

use std::fmt::Write;

use fastrand::Rng;
use phiground_interp::{Datum, Ending, Interpreter, Settings};

use crate::Run;

const CELL: &str = "memref<i64>";

/// `@log` makes the order of its calls part of the result.
const PRELUDE: &str = r#"
memref.global "private" @shared : memref<i64> = dense<3>
memref.global "private" @hash : memref<i64> = dense<1>
func.func private @log(%x: i64) -> i64 {
  %hash = memref.get_global @hash : memref<i64>
  %prime = arith.constant 1000003 : i64
  %old = memref.load %hash[] : memref<i64>
  %scaled = arith.muli %old, %prime : i64
  %new = arith.addi %scaled, %x : i64
  memref.store %new, %hash[] : memref<i64>
  return %new : i64
}
func.func @entry(%c: i1, %d: i1, %y: i64) -> (i64, i64, i64, i64) {
  %shared = memref.get_global @shared : memref<i64>
  %own = memref.alloca() : memref<i64>
  memref.store %y, %own[] : memref<i64>
  %x = call @log(%y) : (i64) -> i64
  %a:2 = call @f(%own, %own, %c, %d, %x, %y) : (memref<i64>, memref<i64>, i1, i1, i64, i64) -> (i64, i64)
  %b:2 = call @f(%own, %shared, %d, %c, %a#0, %y) : (memref<i64>, memref<i64>, i1, i1, i64, i64) -> (i64, i64)
  %hash = call @log(%y) : (i64) -> i64
  %from_own = memref.load %own[] : memref<i64>
  %from_shared = memref.load %shared[] : memref<i64>
  return %b#0, %hash, %from_own, %from_shared : i64, i64, i64, i64
}
func.func private @f(%p: memref<i64>, %q: memref<i64>, %c: i1, %d: i1, %x: i64, %y: i64) -> (i64, i64) {
  %start = arith.constant 0 : index
  %step = arith.constant 1 : index
  %end = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %divides = arith.cmpi ne, %y, %zero : i64
  %g = memref.get_global @shared : memref<i64>
  %s = memref.alloca() : memref<i64>
  %t = memref.alloca() : memref<i64>
  memref.store %x, %s[] : memref<i64>
  memref.store %y, %t[] : memref<i64>
"#;

#[test]
fn programs_compute_the_same_after_the_passes() {
    let mut merged = 0;
    let mut removed = 0;
    for seed in 0..60 {
        let text = Writer::program(seed);
        let wanted = results(&Run::new("", &text));
        for passes in ["merge-ifs", "remove-dead-values", "mem2reg,merge-ifs,remove-dead-values"] {
            let run = Run::new(passes, &text);
            assert_eq!(results(&run), wanted, "{passes} on\n{text}");
            merged += run.tally("ifs merged");
            removed += run.tally("ops removed");
        }
    }
    assert!(merged > 100 && removed > 100, "{merged} ifs merged, {removed} ops removed");
}

fn results(run: &Run) -> Vec<Vec<Datum>> {
    let module = &run.module;
    let (_, entry) = module.functions().find(|(function, _)| !function.is_private()).unwrap();
    let inputs =
        [["true", "true", "7"], ["true", "false", "0"], ["false", "true", "5"], ["false", "false", "0"]];
    let mut interpreter = Interpreter::new(module);
    let returned = inputs.map(|input| {
        match interpreter.run(entry, &input.map(String::from), Settings::default()).unwrap().ending {
            Ending::Returned(values) => values,
            other => panic!("{other:?} in\n{}", run.text),
        }
    });
    returned.into()
}

struct Writer {
    rng: Rng,
    text: String,
    /// What is in scope.
    numbers: Vec<String>,
    cells: Vec<String>,
}

impl Writer {
    fn program(seed: u64) -> String {
        let numbers = ["%x", "%y"].map(String::from);
        let cells = ["%p", "%q", "%g", "%s", "%t"].map(String::from);
        let mut writer = Self {
            rng: Rng::with_seed(seed),
            text: PRELUDE.into(),
            numbers: numbers.into(),
            cells: cells.into(),
        };
        (0..16).for_each(|_| writer.statement(2));
        let first = writer.number();
        let second = writer.number();
        format!(
            "{}%left = memref.load %s[] : {CELL}
             %all = arith.addi %left, {first} : i64
             return %all, {second} : i64, i64\n}}",
            writer.text
        )
    }

    fn statement(&mut self, depth: usize) {
        let name = format!("%v{}", self.text.len());
        let condition = self.condition();
        let a = self.number();
        let b = self.number();
        let cell = self.cell();
        let other = self.cell();
        match self.rng.usize(if depth == 0 { 7 } else { 0 }..20) {
            0..3 => {
                self.line(format!("scf.if {condition} {{"));
                self.region(depth, None);
                if self.rng.bool() {
                    self.line("else {".into());
                    self.region(depth, None);
                }
            }
            kind @ 3..6 => {
                let ty = if kind == 3 { CELL } else { "i64" };
                self.line(format!("{name} = scf.if {condition} -> {ty} {{"));
                if condition == "%divides" {
                    self.line(format!("%q{} = arith.divui {a}, %y : i64", self.text.len()));
                }
                self.region(depth, Some(ty));
                self.line("else {".into());
                self.region(depth, Some(ty));
                if kind == 3 { &mut self.cells } else { &mut self.numbers }.push(name);
            }
            6 => {
                let head = format!("scf.for {name}_i = %start to %end step %step iter_args({name}_in = {a})");
                self.line(format!("{name} = {head} -> i64 {{"));
                self.numbers.push(format!("{name}_in"));
                self.region(depth, Some("i64"));
                self.numbers.pop();
                self.numbers.push(name);
            }
            7..10 => self.line(format!("memref.store {a}, {cell}[] : {CELL}")),
            10 => {
                self.line(format!("{name} = arith.select {condition}, {cell}, {other} : {CELL}"));
                self.cells.push(name);
            }
            kind => {
                self.line(match kind {
                    11 => format!("{name} = func.call @log({a}) : (i64) -> i64"),
                    12..16 => format!("{name} = memref.load {cell}[] : {CELL}"),
                    16..18 => format!("{name} = arith.subi {a}, {b} : i64"),
                    _ => format!("{name} = arith.muli {a}, {b} : i64"),
                });
                self.numbers.push(name);
            }
        }
    }

    fn region(&mut self, depth: usize, yielded: Option<&str>) {
        let outside = (self.numbers.len(), self.cells.len());
        (0..self.rng.usize(..4)).for_each(|_| self.statement(depth - 1));
        if let Some(ty) = yielded {
            let value = if ty == CELL { self.cell() } else { self.number() };
            self.line(format!("scf.yield {value} : {ty}"));
        }
        self.line("}".into());
        self.numbers.truncate(outside.0);
        self.cells.truncate(outside.1);
    }

    fn condition(&mut self) -> &'static str {
        self.rng.choice(["%c", "%c", "%c", "%d", "%divides"]).unwrap()
    }

    /// One of the latest, so that chains form.
    fn number(&mut self) -> String {
        self.numbers[self.rng.usize(self.numbers.len().saturating_sub(4)..self.numbers.len())].clone()
    }

    fn cell(&mut self) -> String {
        self.rng.choice(&self.cells).unwrap().clone()
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }
}
