//! The forms of the parallel ops of the scf dialect.

use std::iter::repeat_n;

use phiground_ir::dialects::scf;
use phiground_ir::{OpRef, Type};

use super::Irregular;
use super::scf::{entry_arguments, print_assignments, print_tail, read_carried, read_tail};
use crate::cursor::Parse;
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Argument, Next, Reader};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "scf.parallel", read: read_parallel, print: print_parallel },
    Irregular { name: "scf.reduce", read: read_reduce, print: print_reduce },
    Irregular { name: "scf.forall", read: read_forall, print: print_forall },
];

/// For each list of bounds: the token before it, the name of its port, and the attribute in which a forall keeps
/// its constant bounds.
const BOUNDS: [(&str, &str, &str); 3] = [
    ("=", "lower bounds", "staticLowerBound"),
    ("to", "upper bounds", "staticUpperBound"),
    ("step", "steps", "staticStep"),
];
/// The position of the port that follows the bounds.
const INITIAL_VALUES: usize = 3;

fn read_counters(reader: &mut Reader) -> Parse<Vec<Argument>> {
    reader.cursor.expect("(")?;
    reader.list(")", |reader| reader.argument(Type::INDEX))
}

fn read_parallel(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return read_tail(reader);
    }
    let counters = read_counters(reader)?;
    for (port, before) in ["=", "to", "step", "init"].into_iter().enumerate() {
        if port == INITIAL_VALUES && reader.cursor.peek_word() != before {
            break;
        }
        reader.tokens(&[before, "("])?;
        reader.operands(port)?;
        reader.cursor.expect(")")?;
    }
    let start = reader.cursor.position();
    reader.arrow_results()?;
    let types: Vec<Type> = reader.op.results.iter().map(|result| result.1).collect();
    reader.assign_types(Some(phiground_ir::table::PortId::Operand(INITIAL_VALUES)), &types, start)?;
    Ok(Next::block_ending_in(&scf::REDUCE, counters))
}

fn print_parallel(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        return print_tail(printer, op, &[]);
    }
    printer.put(" (").values(entry_arguments(op)).put(")");
    for (before, port, _) in BOUNDS {
        printer.token(before).put(" (").values(op.port(port)).put(")");
    }
    if !op.results().is_empty() {
        printer.put(" init (").values(op.port("initial values")).put(")").arrow_results(op.results());
    }
    Some(RegionStyle::with_terminator_implied(0))
}

fn read_reduce(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done == 0 && reader.cursor.eat("(") {
        reader.typed_operands(0)?;
        reader.cursor.expect(")")?;
        return Ok(Next::region());
    }
    if regions_done > 0 && reader.cursor.eat(",") { Ok(Next::region()) } else { read_tail(reader) }
}

fn print_reduce(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    match regions_done {
        _ if regions_done == op.operands().len() => return print_tail(printer, op, &[]),
        0 => printer.put("(").typed_values(op.operands()).put(")"),
        _ => printer.put(","),
    };
    Some(RegionStyle::plain(regions_done))
}

fn read_forall(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return read_tail(reader);
    }
    let mut arguments = read_counters(reader)?;
    // A normalised loop runs from 0 in steps of 1, and its text gives only the upper bounds.
    let normalised = reader.cursor.peek_word() == "in";
    for (port, (before, _, key)) in BOUNDS.into_iter().enumerate() {
        if normalised && before != "to" {
            reader.set_numbers(key, Type::I64, repeat_n((before == "step").into(), arguments.len()));
            continue;
        }
        reader.tokens(&[if normalised { "in" } else { before }, "("])?;
        reader.mixed_list(port, key)?;
        reader.cursor.expect(")")?;
    }
    if reader.cursor.eat("shared_outs") {
        read_carried(reader, INITIAL_VALUES, &mut arguments)?;
    }
    Ok(Next::block_ending_in(&scf::IN_PARALLEL, arguments))
}

fn print_forall(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        return print_tail(printer, op, &BOUNDS.map(|(.., key)| key));
    }
    let (counters, shared) = entry_arguments(op).split_at(op.numbers("staticStep").len());
    let all_are = |key: &str, wanted: i128| op.numbers(key).iter().all(|&number| number == wanted);
    let normalised = all_are("staticLowerBound", 0) && all_are("staticStep", 1);
    printer.put(" (").values(counters).put(")");
    for (before, port, key) in BOUNDS.into_iter().filter(|bound| !normalised || bound.0 == "to") {
        printer.token(if normalised { "in" } else { before }).put(" (").mixed_list(op, port, key).put(")");
    }
    print_assignments(printer, "shared_outs", shared, op.port("initial values"));
    printer.arrow_results(op.results());
    Some(RegionStyle::with_terminator_implied(0))
}
