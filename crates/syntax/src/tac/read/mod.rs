//! The reader of TAC, and the functions of a file. It makes IR as it goes, with no syntax tree in between.

mod expressions;
mod flow;
mod runtime;
mod statements;
mod variables;
mod words;

use std::ops::Range;

use indexmap::IndexMap;
use phiground_ir::dialects::func;
use phiground_ir::{
    Block, Body, BodyId, Builder, Diagnostic, Dialect, FunctionMark, Label, LineMark, Module, Name, Op,
    OpDef, SourceMap, Span, Type,
};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Reading;
use crate::cursor::{Cursor, Lexicon, Parse, fail};
use flow::Flow;
use variables::Variables;

/// Reads the part `range` of `text`. Spans count from the start of `text`.
pub fn read(text: &str, range: Range<usize>, source_map: bool) -> Reading {
    read_with(Reader::new(Cursor::new(text, range, Lexicon::Mlir), source_map))
}

/// Like [`read`], except that every function must be in SSA form, even one that has no φ.
pub fn read_ssa(text: &str, range: Range<usize>, source_map: bool) -> Reading {
    read_with(Reader {
        requires_ssa: true,
        ..Reader::new(Cursor::new(text, range, Lexicon::Mlir), source_map)
    })
}

fn read_with(mut reader: Reader) -> Reading {
    if let Err(error) = reader.file() {
        return Reading::failed(reader.diagnostics, *error);
    }
    reader.module.finish_reading();
    reader.map.sort_values();
    Reading { module: reader.module, map: reader.map, diagnostics: reader.diagnostics }
}

/// What must be known of a function before its first statement, but shows only later. If a reading
/// finds that it guessed wrong, the function is read again.
#[derive(Clone, Copy, Default, PartialEq)]
struct FunctionFacts {
    /// Whether the function has a φ, so that its variables are values instead of slots.
    is_ssa: bool,
    /// Whether a jump leads to the first label. An entry block has no predecessors, so one is then added before it.
    jumps_to_start: bool,
}

struct Reader<'a> {
    text: &'a str,
    cursor: Cursor<'a>,
    requires_ssa: bool,
    /// The variable that holds the value of `&&` and `||`, once one has been needed.
    spare: Option<Name>,
    module: Module,
    top: Block,
    /// The number of arguments, and the place, of the first call of each function.
    called: IndexMap<Name, (usize, Span), FxBuildHasher>,
    /// The source map, which stays empty unless `makes_map` is set.
    map: SourceMap,
    makes_map: bool,
    /// The number of ops in the functions that have been read to their end.
    finished_ops: usize,
    diagnostics: Vec<Diagnostic>,

    /// The function being read, which the remaining fields are about.
    body: BodyId,
    /// The facts that this reading of the function started from, and those that it has found.
    assumed: FunctionFacts,
    found: FunctionFacts,
    flow: Flow,
    variables: Variables,
    depth: usize,
    /// The ops of the statement being read, which get its span at its end.
    unplaced: Vec<Op>,
}

impl<'a> Reader<'a> {
    fn new(cursor: Cursor<'a>, makes_map: bool) -> Self {
        let mut module = Module::default();
        module.context.language = &super::LANGUAGE;
        let file = &mut module.bodies[Module::FILE];
        let top = file.create_block(Label::None, Span::default());
        file.append_block(Body::ROOT, top);
        Self {
            text: cursor.rest_as_text(),
            cursor,
            requires_ssa: false,
            spare: None,
            module,
            top,
            called: IndexMap::default(),
            map: SourceMap::default(),
            makes_map,
            finished_ops: 0,
            diagnostics: Vec::new(),
            body: Module::FILE,
            assumed: FunctionFacts::default(),
            found: FunctionFacts::default(),
            flow: Flow::default(),
            variables: Variables::default(),
            depth: 0,
            unplaced: Vec::new(),
        }
    }

    fn body(&mut self) -> &mut Body {
        &mut self.module.bodies[self.body]
    }

    fn check_size(&self) -> Parse {
        crate::check_size(
            &self.module,
            self.finished_ops + self.module.bodies[self.body].op_count(),
            &self.cursor,
        )
    }

    fn file(&mut self) -> Parse {
        let mut defined = FxHashMap::default();
        let mut has_bare_statements = false;
        while self.skip_separators() {
            let start = self.cursor.position();
            if self.eat_word("func") {
                let (name, span) = self.name("the function's name")?;
                self.cursor.expect("(")?;
                let parameters = self.list_in_parentheses(|reader| reader.name("a parameter"))?;
                self.function(name, self.cursor.span_from(start), Some(&parameters))?;
                defined.insert(name, span);
            } else if std::mem::replace(&mut has_bare_statements, true) {
                return fail(Span::new(start, start + 1), "statements outside functions must stand together");
            } else {
                let name = self.module.context.name("main");
                self.function(name, Span::new(start, start), None)?;
                defined.insert(name, Span::new(start, start));
            }
        }
        let [print, printf] = [runtime::PRINT, runtime::PRINTF].map(|name| self.module.context.name(name));
        if self.called.contains_key(&print)
            && let Some(&span) = defined.get(&printf).or(self.called.get(&printf).map(|(_, span)| span))
        {
            return fail(span, "print needs the C library's printf, so this function needs another name");
        }
        for (name, (arguments, span)) in std::mem::take(&mut self.called) {
            match &self.module.context[name] {
                _ if defined.contains_key(&name) => {}
                runtime::PRINT => self.define_print(),
                _ => _ = self.declare(name, &vec![Type::I64; arguments], &[Type::I64], span),
            }
            self.check_size()?;
        }
        Ok(())
    }

    /// Reads a function's body. Without `parameters` it is a bare list of statements, whose parameters are the
    /// variables that it reads and never assigns.
    fn function(&mut self, name: Name, span: Span, parameters: Option<&[(Name, Span)]>) -> Parse {
        let function = self.top_level_op(&func::FUNC, name, span);
        self.mark_line(span);
        let start = self.cursor;
        let line_marks = self.map.lines.len();
        let value_marks = self.map.values.len();
        let diagnostics = self.diagnostics.len();
        self.found = FunctionFacts { is_ssa: self.requires_ssa, ..FunctionFacts::default() };
        loop {
            self.assumed = self.found;
            self.function_body(span, parameters)?;
            if self.found == self.assumed {
                break;
            }
            self.cursor = start;
            self.map.lines.truncate(line_marks);
            self.map.values.truncate(value_marks);
            self.diagnostics.truncate(diagnostics);
            *self.body() = Body::default();
            self.body().owner = Some((Module::FILE, function));
        }
        if self.makes_map {
            let span = self.cursor.span_from(span.range().start);
            self.map.functions.push(FunctionMark { span, body: self.body });
        }
        let body = self.body();
        let inputs = vec![Type::I64; body.entry(Body::ROOT).map_or(0, |entry| body.arguments(entry).len())];
        self.set_signature(function, &inputs, &[Type::I64]);
        self.check_size()?;
        self.finished_ops += self.body().op_count();
        Ok(())
    }

    fn function_body(&mut self, header: Span, parameters: Option<&[(Name, Span)]>) -> Parse {
        self.variables = Variables::default();
        self.start_flow(header);
        for &(name, span) in parameters.unwrap_or_default() {
            self.add_parameter(name, span);
        }
        if parameters.is_some() {
            self.braces()?;
        } else {
            while self.skip_separators() && self.peek_word() != "func" {
                self.statement()?;
            }
        }
        self.finish_flow();
        self.finish_variables(parameters.is_none());
        Ok(())
    }

    /// Makes an op that defines a symbol, and goes into its body.
    fn top_level_op(&mut self, def: &'static OpDef, name: Name, span: Span) -> Op {
        let file = &mut self.module.bodies[Module::FILE];
        let op = file.create_op(def, &[], &[], span);
        file.append(self.top, op);
        let name = self.module.context.intern_attr(phiground_ir::AttrKind::String(name));
        self.set(Module::FILE, op, "sym_name", name);
        self.body = self.module.add_body(Module::FILE, op);
        op
    }

    fn declare(&mut self, name: Name, inputs: &[Type], results: &[Type], span: Span) -> Op {
        let function = self.top_level_op(&func::FUNC, name, span);
        let private = self.module.context.string_attr(b"private");
        self.set(Module::FILE, function, "sym_visibility", private);
        self.set_signature(function, inputs, results);
        function
    }

    fn set_signature(&mut self, function: Op, inputs: &[Type], results: &[Type]) {
        let ty = self.module.context.function_type(inputs, results);
        let ty = self.module.context.type_attr(ty);
        self.set(Module::FILE, function, "function_type", ty);
    }

    fn set(&mut self, body: BodyId, op: Op, key: &str, value: phiground_ir::Attr) {
        let attribute = self.module.context.named_attr(key, value);
        self.module.bodies[body].set_attribute(op, attribute);
    }

    /// Appends ops of the statement being read.
    fn build<T>(&mut self, make: impl FnOnce(&mut Builder) -> T) -> T {
        let block = self.open_block();
        let body = &mut self.module.bodies[self.body];
        let first = body.op_count() as u32;
        let made =
            make(&mut Builder::at_end(block, Span::default(), Dialect::Core, &mut self.module.context, body));
        self.unplaced.extend((first..body.op_count() as u32).map(Op::from_u32));
        made
    }

    /// Gives the ops of a statement, or of its head, the span from `start` to the cursor.
    fn place_ops(&mut self, start: usize) {
        let span = self.cursor.span_from(start);
        let body = &mut self.module.bodies[self.body];
        for op in self.unplaced.drain(..) {
            body.set_span(op, span);
        }
        self.mark_line(span);
    }

    fn mark_line(&mut self, span: Span) {
        if self.makes_map && !span.is_empty() {
            self.map.lines.push(LineMark { span, origin: span });
        }
    }

    fn report(&mut self, error: impl FnOnce(&Self) -> Diagnostic) {
        if self.diagnostics.len() < phiground_ir::verify::MAX_ERRORS {
            self.diagnostics.push(error(self));
        }
    }

    fn show(&self, name: Name) -> String {
        phiground_ir::subscripted(&self.module.context[name])
    }
}
