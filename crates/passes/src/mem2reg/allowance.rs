//! The limit on the work of placing merges, which can grow as slots times edges.
//!
//! A body first uses an allowance of its own, in proportion to its size. Only when that runs out does it draw on the
//! budget of the whole text, for which it must wait its turn. The unit of work is one operand of a merge.

use phiground_ir::budget::{Meter, OverLimit};

use crate::driver::SharedBudgets;

pub(super) struct Allowance<'a> {
    own: usize,
    meter: Meter,
    budgets: SharedBudgets<'a>,
    /// Whether the meter's limit includes what is left of the text's budget.
    is_extended: bool,
}

impl<'a> Allowance<'a> {
    pub fn new(own: usize, budgets: SharedBudgets<'a>) -> Self {
        Self { own, meter: Meter::new(own), budgets, is_extended: false }
    }

    pub fn charge(&mut self, work: usize) -> Result<(), OverLimit> {
        self.run(|meter| meter.charge(work))
    }

    /// Runs a metered step. A step that fails must change nothing, since it may be run again with a higher limit.
    pub fn run(
        &mut self,
        mut step: impl FnMut(&mut Meter) -> Result<(), OverLimit>,
    ) -> Result<(), OverLimit> {
        let result = step(&mut self.meter);
        if result.is_ok() || self.is_extended {
            return result;
        }
        let used = self.meter.used();
        self.meter = Meter::new(self.own.saturating_add(self.budgets.lock().merges.left()));
        self.meter.charge(used)?;
        self.is_extended = true;
        step(&mut self.meter)
    }

    /// Takes the work beyond the body's own allowance out of the text's budget.
    pub fn pay(self) {
        if self.is_extended {
            self.budgets.lock().merges.spend(self.meter.used().saturating_sub(self.own));
        }
    }

    /// Pays for work that passed the limit, and was given up.
    pub fn pay_in_vain(self) {
        let budget = &mut self.budgets.lock().merges;
        budget.spend_in_vain(budget.left());
    }
}
