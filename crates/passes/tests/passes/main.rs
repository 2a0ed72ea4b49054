//! What the passes report and compute. What they print is pinned by the file tests under `tests/cases`.

mod folding;
mod graph_edits;
mod lowering;
mod merging;
mod provenance;
mod random;
mod reordering;
mod soundness;
mod strict;
mod verdicts;

use phiground_ir::verify::verify;
use phiground_ir::{Meaning, Module, Span};
use phiground_passes::{Log, SlotFate, Verdict};
use phiground_syntax::{llvm, mlir};

/// A module after some passes, each of which left it valid.
struct Run {
    text: String,
    module: Module,
    log: Log,
}

impl Run {
    fn new(passes: &str, text: &str) -> Self {
        let read = if text.contains("define ") { llvm::read } else { mlir::read };
        let reading = read(text, 0..text.len(), false);
        assert_eq!(reading.diagnostics, []);
        let mut module = reading.module;
        let mut log = Log { detailed: true, ..Log::default() };
        assert_eq!(verify(&module).errors, []);
        for name in passes.split_terminator(',') {
            (phiground_passes::find(name).unwrap().run)(&mut module, &mut log);
            assert_eq!(verify(&module).errors, [], "after {name}");
        }
        Self { text: text.into(), module, log }
    }

    /// Runs the passes on a function with these ops, and some values for them to use.
    fn of_ops(passes: &str, ops: &str) -> Self {
        let text = format!(
            "func.func private @sink(memref<i64>)
             func.func @f(%a: i64, %c: i1, %n: index, %far: memref<memref<i64>>) {{
               %zero = arith.constant 0 : index
               %one = arith.constant 1 : index
               {ops}
               return
             }}"
        );
        Self::new(passes, &text)
    }

    fn verdict(&self, slot: &str) -> &Verdict {
        let name = |verdict: &Verdict| {
            self.module.bodies[verdict.body].show_value(&self.module.context, verdict.slot)
        };
        self.log.verdicts.iter().rfind(|verdict| name(verdict) == slot).unwrap()
    }

    #[track_caller]
    fn assert_kept(&self, slot: &str, reason: &str, blocker: Option<&str>) {
        let verdict = self.verdict(slot);
        assert_eq!(verdict.outcome, SlotFate::Kept);
        assert!(verdict.reason.contains(reason), "{}", verdict.reason);
        let blamed = verdict.blocker.map(|blocker| self.source(blocker.span));
        assert_eq!(blamed.is_some(), blocker.is_some(), "{blamed:?}");
        assert!(blamed.zip(blocker).is_none_or(|(blamed, part)| blamed.contains(part)), "{blamed:?}");
    }

    fn source(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    fn tally(&self, what: &str) -> usize {
        self.log.changes.iter().find(|change| change.0 == what).map_or(0, |change| change.1)
    }

    fn count(&self, meaning: Meaning) -> usize {
        let ops = self.module.bodies.values().flat_map(|body| {
            body.nested_ops(phiground_ir::Body::ROOT).filter(move |&op| body.meaning(op) == meaning)
        });
        ops.count()
    }
}
