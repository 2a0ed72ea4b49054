//! Generates control flow that is made of blocks and branches.

use super::{Form, Generator};

impl Generator<'_> {
    /// Generates blocks that jump anywhere among themselves, irreducible loops included, until a counter runs out.
    pub(super) fn jumps(&mut self) {
        let count = 2 + self.tape.below(3);
        let trips = self.constant(6);
        let counter = self.cell(&trips);
        let labels: Vec<_> = (0..=count).map(|_| self.fresh("b")).collect();
        if self.form == Form::Mlir {
            self.line("scf.execute_region {");
        }
        self.jump(&labels[0]);
        for pair in labels.windows(2) {
            self.label(&pair[0]);
            self.nested(|this| {
                this.statements(1);
                let goes_on = this.count_down(&counter);
                let condition = this.condition();
                let taken = this.binary("and", &goes_on, &condition, "i1");
                let target = this.tape.pick(&labels);
                this.fork(&taken, &target, &pair[1]);
            });
        }
        self.label(&labels[count]);
        if self.form == Form::Mlir {
            self.line("scf.yield");
            self.line("}");
        }
    }

    pub(super) fn block_if(&mut self, condition: &str, then: impl FnOnce(&mut Self), has_else: bool) {
        let [yes, no, join] = ["then", "else", "join"].map(|stem| self.fresh(stem));
        self.fork(condition, &yes, if has_else { &no } else { &join });
        self.block(&yes, then, &join);
        if has_else {
            self.block(&no, Self::body, &join);
        }
        self.label(&join);
    }

    pub(super) fn block_loop(&mut self) {
        let [head, body, exit] = ["head", "body", "exit"].map(|stem| self.fresh(stem));
        let trips = self.tape.pick(&["2", "0", "3"]);
        let counter = self.cell(trips);
        self.jump(&head);
        self.label(&head);
        let goes_on = self.count_down(&counter);
        self.fork(&goes_on, &body, &exit);
        self.block(&body, Self::body, &head);
        self.label(&exit);
    }

    /// Generates a switch whose cases may share a block, fall through to the next, or go straight to the join.
    pub(super) fn block_switch(&mut self) {
        let labels = ["case", "case", "case", "join"].map(|stem| self.fresh(stem));
        let selector = self.expression(1);
        let selector = self.with_constant("and", &selector, 7);
        let cases: String =
            (0..5).map(|case| format!(" i64 {case}, label %{}", self.tape.pick(&labels))).collect();
        let default = self.tape.pick(&labels);
        self.line(format!("switch i64 {selector}, label %{default} [{cases} ]"));
        for pair in labels.windows(2) {
            let next = self.tape.pick(&[&labels[3], &pair[1]]);
            self.block(&pair[0], Self::body, next);
        }
        self.label(&labels[3]);
    }

    /// Decrements the cell `counter`, and returns a condition that holds if the counter was still positive.
    pub(super) fn count_down(&mut self, counter: &str) -> String {
        let left = self.get(counter);
        let zero = self.constant(0);
        let less = self.with_constant("sub", &left, 1);
        self.set(counter, &less);
        self.compare("sgt", &left, &zero)
    }

    fn block(&mut self, label: &str, inside: impl FnOnce(&mut Self), next: &str) {
        self.label(label);
        self.nested(inside);
        self.jump(next);
    }

    fn label(&mut self, label: &str) {
        self.line(format!("{}{label}:", self.either("^", "")));
    }

    fn jump(&mut self, label: &str) {
        self.line(self.either(format!("cf.br ^{label}"), format!("br label %{label}")));
    }

    fn fork(&mut self, condition: &str, yes: &str, no: &str) {
        let llvm = format!("br i1 {condition}, label %{yes}, label %{no}");
        self.line(self.either(format!("cf.cond_br {condition}, ^{yes}, ^{no}"), llvm));
    }
}
