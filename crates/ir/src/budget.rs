//! Counting work that can grow faster than the text, such as values times edges, so that it stops at a limit.
//!
//! Each function may do some work by its own size, which the limits on a text already bound. A function that needs
//! more draws on a [`Budget`] that the whole text shares. Functions of that kind are taken one at a time and in the order of
//! the text, so what is refused never depends on threads or on the machine.

/// What is left of a limit that all functions of a text share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget<const LIMIT: usize> {
    spent: usize,
}

impl<const LIMIT: usize> Budget<LIMIT> {
    pub fn left(self) -> usize {
        LIMIT.saturating_sub(self.spent)
    }

    pub fn spend(&mut self, work: usize) {
        self.spent = self.spent.saturating_add(work);
    }

    /// Pays for work that was given up. Such work leaves nothing in memory, but it took time, so a text must not be
    /// able to repeat it without end. The discount leaves most of the budget to the functions that fit.
    pub fn spend_in_vain(&mut self, work: usize) {
        self.spend(work.div_ceil(8));
    }
}

/// The work on one function has passed its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverLimit;

/// Counts the work on one function.
#[derive(Clone, Copy, Debug)]
pub struct Meter {
    limit: usize,
    used: usize,
}

impl Meter {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0 }
    }

    pub fn used(self) -> usize {
        self.used
    }

    pub fn left(self) -> usize {
        self.limit - self.used
    }

    /// Counts some work before it is done, and fails if the work would pass the limit.
    pub fn charge(&mut self, work: usize) -> Result<(), OverLimit> {
        if work > self.left() {
            return Err(OverLimit);
        }
        self.used += work;
        Ok(())
    }
}

/// A limit as messages write it: `1,000,000`.
pub fn with_commas(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
