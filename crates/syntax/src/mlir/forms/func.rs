//! The irregular forms of the func dialect.

use phiground_ir::dialects::llvm;
use phiground_ir::table::PortId;
use phiground_ir::{Attr, AttrKind, Body, OpRef, Parameter, Type, TypeKind};

use super::Irregular;
use crate::cursor::{Parse, fail};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Argument, Next, Reader, RegionStart};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "func.func", read: read_function, print: print_function },
    Irregular { name: "func.call_indirect", read: read_indirect_call, print: print_indirect_call },
];

/// The parameters and results of a function, after its name.
#[derive(Default)]
pub struct Header {
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    pub variadic: bool,
    /// The parameters as arguments of the entry block. Empty if the text gives them no names.
    pub arguments: Vec<Argument>,
}

fn read_function(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return Ok(Next::End);
    }
    if let Some(visibility) = ["public", "private", "nested"].into_iter().find(|word| reader.cursor.eat(word))
    {
        let visibility = reader.context().string_attr(visibility.as_bytes());
        reader.set("sym_visibility", visibility);
    }
    let header = read_header(reader)?;
    if header.variadic {
        return fail(reader.op_span(), "a func.func cannot be variadic");
    }
    let ty = reader.context().function_type(&header.inputs, &header.results);
    reader.set_type("function_type", ty);
    read_body(reader, header)
}

/// Reads `@name(parameters) -> results`.
pub fn read_header(reader: &mut Reader) -> Parse<Header> {
    let name = reader.symbol_name_attr()?;
    reader.set("sym_name", name);
    let mut header = Header::default();
    let mut attributes = Vec::new();
    reader.cursor.expect("(")?;
    let named = reader.cursor.peek() == b'%';
    reader.list(")", |reader| {
        if !header.variadic && reader.cursor.eat("...") {
            header.variadic = true;
            return if reader.cursor.peek() == b')' { Ok(()) } else { reader.cursor.expected("')'") };
        }
        let argument = named.then(|| reader.typed_argument()).transpose()?;
        header.inputs.push(argument.map_or_else(|| reader.ty(), |argument| Ok(argument.ty))?);
        header.arguments.extend(argument);
        attributes.push(reader.dictionary_or_empty()?);
        reader.skip_location()
    })?;
    set_if_any(reader, "arg_attrs", attributes);
    if reader.cursor.eat("->") {
        header.results = read_results(reader)?;
    }
    Ok(header)
}

/// Reads what follows `->`.
pub fn read_results(reader: &mut Reader) -> Parse<Vec<Type>> {
    if reader.cursor.eat("(") { read_attributed_types(reader, "res_attrs") } else { Ok(vec![reader.ty()?]) }
}

/// Reads `i32 {a}, i64)`. The dictionaries become the op's attribute `key`.
pub fn read_attributed_types(reader: &mut Reader, key: &str) -> Parse<Vec<Type>> {
    let listed = reader.list(")", |reader| Ok((reader.ty()?, reader.dictionary_or_empty()?)))?;
    let (types, attributes) = listed.into_iter().unzip();
    set_if_any(reader, key, attributes);
    Ok(types)
}

/// Stores the dictionaries of the parameters or the results under `key`, unless all are empty.
fn set_if_any(reader: &mut Reader, key: &str, dictionaries: Vec<Attr>) {
    let context = reader.context();
    if dictionaries.iter().any(|&attr| context[attr].as_dictionary() != Some(&[])) {
        let array = context.intern_attr(AttrKind::Array(dictionaries.into()));
        reader.set(key, array);
    }
}

/// Reads the attributes after a function's header, and starts its region if it has one.
pub fn read_body(reader: &mut Reader, header: Header) -> Parse<Next> {
    reader.attributes_after_keyword()?;
    // An llvm.func with nothing between its braces is a declaration.
    let may_have_no_block = reader.op.def == &llvm::FUNC && header.arguments.is_empty();
    Ok(if reader.at_brace() {
        Next::Region(RegionStart { arguments: header.arguments, implied: None, may_have_no_block })
    } else {
        Next::End
    })
}

fn print_function(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        return None;
    }
    if let Some(visibility) = op.text("sym_visibility") {
        printer.put(" ").put(visibility);
    }
    print_header(printer, op);
    printer.attributes_after_keyword(
        op,
        &["arg_attrs", "function_type", "res_attrs", "sym_name", "sym_visibility"],
    );
    printer.has_blocks(op, 0).then(|| RegionStyle::with_arguments_shown(0))
}

pub fn print_header(printer: &mut Printer, op: OpRef) -> Option<()> {
    let context = op.context;
    let (inputs, results) = op.signature()?;
    let inner = op.body.inner(op.op)?;
    let body: &Body = &printer.module.bodies[inner];
    let arguments = body.entry(Body::ROOT).map_or(&[][..], |entry| body.arguments(entry));
    printer.put(" ").spell().symbol(op.symbol_name()?).put("(");
    printer.list(inputs.iter().enumerate(), |printer, (position, &ty)| {
        if let Some(&argument) = arguments.get(position) {
            printer.value_of(inner, argument).put(": ");
        }
        print_attributed_type(printer, ty, op.parameter(position))
    });
    if let TypeKind::LlvmFunction { variadic: true, .. } = context[op.type_attr("function_type")?] {
        printer.put(if inputs.is_empty() { "..." } else { ", ..." });
    }
    printer.put(")");
    if !results.is_empty() {
        print_results(printer, op, results);
    }
    Some(())
}

pub fn print_results(printer: &mut Printer, op: OpRef, results: &[Type]) {
    let result = |position: usize| op.parameter_in("res_attrs", position);
    if (0..results.len()).all(|position| result(position).attributes.is_empty()) {
        printer.put(" -> ").spell().result_types(results);
        return;
    }
    printer.put(" -> (").list(results.iter().enumerate(), |printer, (position, &ty)| {
        print_attributed_type(printer, ty, result(position))
    });
    printer.put(")");
}

pub fn print_attributed_type<'p, 'a>(
    printer: &'p mut Printer<'a>,
    ty: Type,
    parameter: Parameter,
) -> &'p mut Printer<'a> {
    printer.ty(ty);
    if !parameter.attributes.is_empty() {
        printer.put(" ").spell().dictionary(parameter.attributes.iter().copied());
    }
    printer
}

fn read_indirect_call(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.operand(0)?;
    reader.cursor.expect("(")?;
    reader.operands(1)?;
    reader.cursor.expect(")")?;
    reader.attributes()?;
    reader.cursor.expect(":")?;
    let callee = reader.signature_of(Some(PortId::Operand(1)), None)?;
    reader.op.uses[0].ty = Some(callee);
    Ok(Next::End)
}

fn print_indirect_call(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    let (&callee, arguments) = op.operands().split_first()?;
    printer.put(" ").value(callee).put("(").values(arguments).put(")");
    printer.attributes(op, &[]).put(" : ").ty(op.operand_type(0));
    None
}
