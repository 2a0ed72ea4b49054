//! The check, in debug builds, that the memo has no bearing on what is read.

use phiground_ir::{Attr, Block, Body, Context, Label, Module, Op, Span, Type, Value};

use super::Memoization;
use crate::Reading;

/// Longer texts are read only once, so that the tests of the limits on size stay quick.
const MAX_CHECKED_BYTES: usize = 1 << 20;

/// Reads a text of `length` bytes with the memo. A debug build then parses every line, and compares the results.
pub fn cross_checked(length: usize, read: impl Fn(Memoization) -> Reading) -> Reading {
    let reading = read(Memoization::On);
    if cfg!(debug_assertions) && length <= MAX_CHECKED_BYTES {
        assert_same(&reading, &read(Memoization::Off));
    }
    reading
}

fn assert_same(recognised: &Reading, parsed: &Reading) {
    const FAULT: &str = "the line memo has changed what was read";
    assert_eq!(recognised.diagnostics, parsed.diagnostics, "{FAULT}");
    assert!(marks(recognised).eq(marks(parsed)), "{FAULT}: the source maps differ");
    let mut parsed_ops = summaries(&parsed.module);
    for op in summaries(&recognised.module) {
        assert_eq!(Some(op), parsed_ops.next(), "{FAULT}");
    }
    assert_eq!(None, parsed_ops.next(), "{FAULT}");
}

fn marks(reading: &Reading) -> impl Iterator<Item = (Span, Option<Value>)> {
    let lines = reading.map.lines.iter().map(|mark| (mark.span, None));
    lines.chain(reading.map.values.iter().map(|mark| (mark.span, Some(mark.value))))
}

/// All that a recognised line decides about an op.
///
/// Types and attributes are compared by id: both readings intern them in the same order up to their first
/// difference. Names are compared as text, because a failed attempt to recognise a line may intern one early.
#[derive(Debug, PartialEq)]
struct OpSummary<'a> {
    name: &'a str,
    span: Span,
    /// The operands, the arguments of the edges, and the results.
    values: Vec<ValueSummary<'a>>,
    targets: Vec<Block>,
    attributes: Vec<(&'a str, Attr)>,
}

#[derive(Debug, PartialEq)]
struct ValueSummary<'a> {
    value: Value,
    ty: Type,
    name: Option<&'a str>,
}

fn summaries(module: &Module) -> impl Iterator<Item = OpSummary<'_>> {
    let bodies = module.bodies.values();
    bodies.flat_map(|body| body.nested_ops(Body::ROOT).map(|op| summary(&module.context, body, op)))
}

fn summary<'a>(context: &'a Context, body: &Body, op: Op) -> OpSummary<'a> {
    let value_summary = |value| {
        let name = if let Label::Text(name) = body.label(value) { Some(&context[name]) } else { None };
        ValueSummary { value, ty: body.type_of(value), name }
    };
    OpSummary {
        name: body.def(op).name,
        span: body.span(op),
        values: body.uses(op).chain(body.results(op).iter().copied()).map(value_summary).collect(),
        targets: body.edges(op).iter().map(|&edge| body.target(edge)).collect(),
        attributes: body.attributes(op).iter().map(|entry| (&context[entry.name], entry.value)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::assert_same;

    #[test]
    #[should_panic(expected = "the line memo has changed what was read")]
    fn a_line_that_is_mistaken_for_an_earlier_one_is_caught() {
        let [mistaken, right] = ["nsw", "nuw"].map(|flag| {
            let text = format!(
                "define i8 @f(i8 %a) {{ %b = add nsw i8 %a, %a %c = add {flag} i8 %b, %b ret i8 %c }}"
            );
            crate::llvm::read(&text, 0..text.len(), true)
        });
        assert_same(&mistaken, &right);
    }
}
