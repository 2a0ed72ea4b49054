//! The words of all steps as plain text, in the notation of the input.

use std::cell::Cell;
use std::ops::Range;

use phiground_ir::Diagnostic;

use super::names::{Names, SettledNames};
use super::{Narration, Player, View};
use crate::wording::too_large;

/// The most steps in a transcript. A step with long names counts as several.
const MAX_STEPS: usize = 1_000_000;
/// The most that the steps which must be printed may come to, each counted as the function's size.
const MAX_PRINTED_SIZE: usize = 150_000_000;
/// The longest name makes each step count once more for each this many bytes.
const BYTES_PER_NAME: usize = 32;

impl Player {
    /// The words of every step, under the titles of their phases.
    pub fn transcript(&mut self) -> String {
        let mut text = String::new();
        for steps in self.phase_ranges() {
            let title = self.algorithm.step(steps.start).phase.title;
            text += &format!("{}{title}\n", if steps.start == 0 { "" } else { "\n" });
            let names = self.settled_names(steps.clone());
            for step in steps {
                let narration = match self.narrate_without_printing(step, &names) {
                    Some(narration) => narration,
                    None => self.print_and_narrate(step),
                };
                text += &format!("{:4}. {}\n", step + 1, narration.text);
                for line in narration.details {
                    text += &format!("        {line}\n");
                }
            }
        }
        text
    }

    /// Refuses a lesson whose transcript would be too long, or take too long. `longest_name` is in bytes.
    pub fn check_transcript_size(&mut self, longest_name: usize) -> Result<(), Diagnostic> {
        let name_weight = 1 + longest_name / BYTES_PER_NAME;
        let steps = self.contents.steps;
        let size = (self.module.bodies[self.id].op_count() + steps).saturating_mul(name_weight);
        let max_printed_steps = MAX_PRINTED_SIZE / size;
        let error = if steps.saturating_mul(name_weight) > MAX_STEPS {
            too_large(&self.module, self.id, MAX_STEPS, "steps in a transcript")
        } else if steps > max_printed_steps && self.count_steps_to_print() > max_printed_steps {
            too_large(
                &self.module,
                self.id,
                MAX_PRINTED_SIZE,
                "for its size times the steps that renumber values",
            )
        } else {
            return Ok(());
        };
        Err(error.help("follow one slot, or ask for the tables without the steps"))
    }

    /// The number of steps that mention a value whose name is not settled.
    fn count_steps_to_print(&mut self) -> usize {
        let mut count = 0;
        for steps in self.phase_ranges() {
            let names = self.settled_names(steps.clone());
            count += steps.filter(|&step| self.narrate_without_printing(step, &names).is_none()).count();
        }
        count
    }

    fn settled_names(&mut self, mut steps: Range<usize>) -> SettledNames {
        let notation = self.contents.notations[0];
        let first = steps.start;
        let last_change = steps.rfind(|&step| self.algorithm.step(step).marks_changes).unwrap_or(first);
        SettledNames::new(self.print(first, notation), self.print(last_change, notation), notation)
    }

    /// Returns nothing if the step mentions a value whose name is not settled.
    fn narrate_without_printing(&mut self, step: usize, names: &SettledNames) -> Option<Narration> {
        let has_missed = Cell::new(false);
        let names = Names::Settled { names, context: &self.module.context, has_missed: &has_missed };
        let view = View { module: &self.module, notation: self.contents.notations[0], names };
        let narration = self.algorithm.narrate(step, &view);
        (!has_missed.get()).then_some(narration)
    }

    fn print_and_narrate(&mut self, step: usize) -> Narration {
        let notation = self.contents.notations[0];
        let (earlier, now) = self.print_change(step, notation);
        let names = Names::Printed { now: &now, earlier: &earlier };
        self.algorithm.narrate(step, &View { module: &self.module, notation, names })
    }
}
