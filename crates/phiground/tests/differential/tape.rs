//! The choices that a generator makes. Any tape gives a valid program, and a zero always stands for the
//! plainest choice, so shrinking a program is shrinking its tape (MacIver and Donaldson, "Test-Case
//! Reduction via Test-Case Generation").

use std::ops::Range;

use fastrand::Rng;

/// Shrinking gives up after so many tries.
const MAX_ATTEMPTS: usize = 600;

pub struct Tape {
    choices: Vec<usize>,
    used: usize,
    /// The source of new choices at the end of the tape. Without a source, the new choices are zeros.
    rng: Option<Rng>,
    /// The ranges of choices that each made one statement or expression, inner ones first.
    parts: Vec<Range<usize>>,
}

impl Tape {
    pub fn random(seed: u64) -> Self {
        Self { rng: Some(Rng::with_seed(seed)), ..Self::replay(Vec::new()) }
    }

    fn replay(choices: Vec<usize>) -> Self {
        Self { choices, used: 0, rng: None, parts: Vec::new() }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        if self.used == self.choices.len() {
            self.choices.push(self.rng.as_mut().map_or(0, |rng| rng.usize(..bound)));
        }
        self.choices[self.used] %= bound;
        self.used += 1;
        self.choices[self.used - 1]
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn position(&self) -> usize {
        self.used
    }

    pub fn end_part(&mut self, start: usize) {
        self.parts.push(start..self.used);
    }

    /// The choices of each part that lies directly inside `parent`, such as a statement in a loop.
    fn children(&self, parent: &Range<usize>) -> Vec<Vec<usize>> {
        let mut children = Vec::new();
        let mut end = parent.end;
        for part in self.parts.iter().rev() {
            if part != parent && parent.start <= part.start && part.end <= end {
                children.push(self.choices[part.clone()].to_vec());
                end = part.start;
            }
        }
        children
    }
}

/// Cuts out parts, empties them, replaces them by their children and zeroes choices for as long as the tape still `fails`.
pub fn shrink(mut best: Tape, mut fails: impl FnMut(&mut Tape) -> bool) -> Tape {
    let mut attempts = 0..MAX_ATTEMPTS;
    loop {
        let before = best.choices.clone();
        let mut attempt = |best: &mut Tape, stretch: Range<usize>, with: &[usize]| {
            let choices = [&best.choices[..stretch.start], with, &best.choices[stretch.end..]].concat();
            let mut tape = Tape::replay(choices);
            let is_progress =
                tape.choices != best.choices && attempts.next().is_some() && fails(&mut tape) && {
                    tape.choices.truncate(tape.used);
                    (tape.used, &tape.choices) < (best.used, &best.choices)
                };
            if is_progress {
                *best = tape;
            }
            is_progress
        };
        let mut done = 0;
        while let Some(part) = best.parts.iter().rev().nth(done).cloned() {
            let replacements = [vec![Vec::new(), vec![0, 0]], best.children(&part)].concat();
            if !replacements.iter().any(|with| attempt(&mut best, part.clone(), with)) {
                done += 1;
            }
        }
        for position in 0..best.used {
            if position < best.used {
                attempt(&mut best, position..position + 1, &[0]);
            }
        }
        if best.choices == before {
            return Tape::replay(before);
        }
    }
}
