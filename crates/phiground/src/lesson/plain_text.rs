//! The tables of `explain` as plain text.

use std::fmt::{Display, Formatter, Result};

use super::{Explanation, FunctionFacts, MergeCounts};

impl Display for Explanation {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for (position, function) in self.functions.iter().enumerate() {
            write!(out, "{}{function}", if position == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl Display for FunctionFacts {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let MergeCounts { minimal, semi_pruned, pruned } = self.merges;
        writeln!(
            out,
            "{}: merges are {minimal} minimal, {semi_pruned} semi-pruned, {pruned} pruned",
            self.name
        )?;
        let blocks = self.blocks.iter().map(|block| {
            let lists = [&block.successors, block.idom.as_slice(), &block.frontier, &block.live, &block.phis];
            std::iter::once(block.name.clone()).chain(lists.map(listed)).collect()
        });
        table(out, &["block", "successors", "idom", "frontier", "live in", "merges"], blocks)?;
        let slots = self.slots.iter().map(|slot| {
            let verdict = format!("{}: {}", if slot.promoted { "promoted" } else { "kept" }, slot.reason);
            vec![slot.name.clone(), listed(&slot.stores), verdict]
        });
        table(out, &["slot", "stored in", "verdict"], slots)?;
        let carriers = self
            .carriers
            .iter()
            .map(|carrier| vec![carrier.op.clone(), carrier.place.line.to_string(), listed(&carrier.slots)]);
        table(out, &["op", "line", "carries"], carriers)
    }
}

fn listed(names: &[String]) -> String {
    if names.is_empty() { "-".into() } else { names.join(" ") }
}

/// A table with no rows is left out.
fn table(out: &mut Formatter, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Result {
    const WIDEST_PADDING: usize = 40;
    let rows: Vec<Vec<String>> =
        std::iter::once(headings.iter().map(|&heading| heading.into()).collect()).chain(rows).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..headings.len()).map(|column| width(column).min(WIDEST_PADDING)).collect();
    writeln!(out)?;
    for row in &rows {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        writeln!(out, "  {}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
