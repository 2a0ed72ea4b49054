//! Generates MLIR's ops with regions. An op's result is left in scope, where it may well stay unused.

use super::Generator;

impl Generator<'_> {
    pub(super) fn scf_if(&mut self, condition: &str, then: impl FnOnce(&mut Self), has_else: bool) {
        self.line(format!("scf.if {condition} {{"));
        self.nested(then);
        if has_else {
            self.line("} else {");
            self.nested(Self::body);
        }
        self.line("}");
    }

    pub(super) fn structured(&mut self) {
        let result = match self.tape.below(8) {
            0 | 1 => self.scf_for(),
            2 => self.scf_while(),
            3 => {
                let condition = self.condition();
                let result = self.op(format!("scf.if {condition} -> i64 {{"));
                self.region(None, "scf.yield", "} else {");
                self.region(None, "scf.yield", "}");
                result
            }
            4 => {
                let selector = self.small_index(3);
                let result = self.op(format!("scf.index_switch {selector} -> i64 case 0 {{"));
                for tail in ["} case 2 {", "} default {", "}"] {
                    self.region(None, "scf.yield", tail);
                }
                result
            }
            6 | 7 => {
                let digest = self.parallel_loop();
                self.absorb(&digest);
                digest
            }
            _ => {
                let result = self.op("memref.alloca_scope -> i64 {");
                self.region(None, "memref.alloca_scope.return", "}");
                result
            }
        };
        self.scope.values.push(result);
    }

    fn scf_for(&mut self) -> String {
        let initial = self.expression(0);
        let end = self.small_index(3);
        let [start, step] = [0, 1].map(|number| self.index(number));
        let [counter, carried] = ["%i", "%carried"].map(|stem| self.fresh(stem));
        let head = format!(
            "scf.for {counter} = {start} to {end} step {step} iter_args({carried} = {initial}) -> i64 {{"
        );
        let result = self.op(head);
        self.region(Some(carried), "scf.yield", "}");
        result
    }

    fn scf_while(&mut self) -> String {
        let initial = self.expression(0);
        let trips = self.tape.pick(&[2, 0]);
        let trips = self.constant(trips);
        let counter = self.cell(&trips);
        let [before, after] = ["%before", "%after"].map(|stem| self.fresh(stem));
        let result = self.op(format!("scf.while ({before} = {initial}) : (i64) -> i64 {{"));
        self.nested(|this| {
            this.scope.values.push(before);
            this.statements(1);
            let passed = this.expression(0);
            let goes_on = this.count_down(&counter);
            this.line(format!("scf.condition({goes_on}) {passed} : i64"));
        });
        self.line(format!("}} do {{ ^body({after}: i64):"));
        self.region(Some(after), "scf.yield", "}");
        result
    }

    fn region(&mut self, argument: Option<String>, terminator: &str, tail: &str) {
        self.nested(|this| {
            this.scope.values.extend(argument);
            this.body();
            let value = this.expression(1);
            this.line(format!("{terminator} {value} : i64"));
        });
        self.line(tail);
    }
}
