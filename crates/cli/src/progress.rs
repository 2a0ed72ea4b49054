//! The line that shows how far `compare` has come.

use std::io::Write;
use std::time::{Duration, Instant};

use phiground::Progress;

/// The line is redrawn no more often than this, and a comparison that ends sooner shows none.
const INTERVAL: Duration = Duration::from_millis(100);

/// A line of a terminal that is overwritten in place, and blanked when it is dropped.
pub struct ProgressLine<Terminal: Write> {
    terminal: Terminal,
    next_drawing: Instant,
    /// The number of characters now on the line.
    width: usize,
}

impl<Terminal: Write> ProgressLine<Terminal> {
    pub fn new(terminal: Terminal, now: Instant) -> Self {
        Self { terminal, next_drawing: now + INTERVAL, width: 0 }
    }

    pub fn update(&mut self, progress: Progress, now: Instant) {
        if now >= self.next_drawing {
            let line = format!("compared {} of {} functions", progress.done, progress.total);
            self.next_drawing = now + INTERVAL;
            self.width = line.len();
            // The comparison matters more than its progress, so a failure to write is ignored.
            _ = write!(self.terminal, "\r{line}");
        }
    }
}

impl<Terminal: Write> Drop for ProgressLine<Terminal> {
    fn drop(&mut self) {
        if self.width > 0 {
            _ = write!(self.terminal, "\r{}\r", " ".repeat(self.width));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_is_drawn_once_in_an_interval_and_then_blanked() {
        let start = Instant::now();
        let mut screen = Vec::new();
        let mut line = ProgressLine::new(&mut screen, start);
        for (done, intervals) in [(0, 0), (1, 1), (2, 1)] {
            line.update(Progress { done, total: 3 }, start + INTERVAL * intervals);
        }
        drop(line);
        let expected = format!("\rcompared 1 of 3 functions\r{}\r", " ".repeat(25));
        assert_eq!(String::from_utf8(screen).unwrap(), expected);
    }
}
