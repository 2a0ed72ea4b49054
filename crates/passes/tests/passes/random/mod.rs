//! Seeded programs compute the same after the passes as before, as the interpreter sees it.

mod bytes;
mod control;

use std::fmt::Display;

use fastrand::Rng;
use phiground_interp::{Datum, Ending, Interpreter, Settings};
use phiground_ir::Meaning;

use crate::Run;

#[test]
fn any_control_flow_keeps_its_result() {
    for seed in 0..50 {
        let text = control::program(Writer::new(seed));
        let wanted = result(&Run::new("", &text));
        for passes in
            ["sroa,mem2reg", "convert-scf-to-cf,sroa,mem2reg", "mem2reg,convert-scf-to-cf", "choir-mem2reg"]
        {
            let run = Run::new(passes, &text);
            assert_eq!(result(&run), wanted, "{passes} on\n{text}");
            assert!(!passes.contains("sroa") || run.count(Meaning::Alloca) == 0, "{passes} on\n{text}");
            assert_eq!(run.log.diagnostics, [], "{passes} on\n{text}");
        }
    }
}

#[test]
fn any_use_of_bytes_keeps_its_result() {
    let mut given = 0;
    let mut left = 0;
    for seed in 0..150 {
        let text = bytes::program(Writer::new(seed));
        let before = Run::new("", &text);
        for passes in ["sroa", "mem2reg", "mem2reg,sroa,mem2reg"] {
            assert_eq!(result(&Run::new(passes, &text)), result(&before), "{passes} on\n{text}");
        }
        given += before.count(Meaning::Alloca);
        left += Run::new("sroa,mem2reg", &text).count(Meaning::Alloca);
    }
    assert!(3 * left < given, "{left} of {given} slots stay");
}

fn result(run: &Run) -> Datum {
    let (_, function) = run.module.functions().last().unwrap();
    match Interpreter::new(&run.module).run(function, &[], Settings::default()).unwrap().ending {
        Ending::Returned(values) if matches!(values[..], [Datum::Number { undefined: 0, .. }]) => {
            values[0].clone()
        }
        ending => panic!("{ending:?} in\n{}", run.text),
    }
}

struct Writer {
    random: Rng,
    text: String,
    names: usize,
}

impl Writer {
    fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), text: String::new(), names: 0 }
    }

    fn line(&mut self, line: impl Display) {
        self.text += &format!("{line}\n");
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// Writes an op with one result, and returns that.
    fn value(&mut self, op: impl Display) -> String {
        let name = format!("%{}", self.fresh());
        self.line(format!("{name} = {op}"));
        name
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }
}
