//! Reading statements.

use phiground_ir::{Edge, Span};

use super::flow::{Jumps, PhiOperand};
use super::{Reader, runtime};
use crate::cursor::{Parse, fail};

impl Reader<'_> {
    /// Reads `{`, statements, and `}`.
    pub(super) fn braces(&mut self) -> Parse {
        let brace = Span::new(self.cursor.position(), self.cursor.position() + 1);
        self.cursor.expect("{")?;
        self.nested(|reader| {
            while reader.skip_separators() {
                if reader.cursor.eat("}") {
                    return Ok(());
                }
                reader.statement()?;
            }
            fail(brace, "this '{' is never closed")
        })
    }

    pub(super) fn statement(&mut self) -> Parse {
        self.check_size()?;
        let start = self.cursor.position();
        if self.at_label() {
            let (name, _) = self.label_name()?;
            self.cursor.expect(":")?;
            self.define_label(name, self.cursor.span_from(start));
            self.flow.has_statements = true;
            self.place_ops(start);
            return Ok(());
        }
        self.flow.has_statements = true;
        match self.peek_word() {
            "if" => self.conditional(),
            "while" => self.while_loop(),
            _ => self.simple_statement(),
        }
    }

    /// Reads a statement that holds no others. It is kept out of line, so that the stack frames of nested
    /// statements stay small.
    #[inline(never)]
    fn simple_statement(&mut self) -> Parse {
        let start = self.cursor.position();
        // The block is opened first, so that one which starts here gets the statement's place and not that of a
        // later word.
        self.open_block();
        if self.eat_word("goto") {
            let jumps = self.leave();
            self.go_to(&jumps)?;
        } else if self.eat_word("return") {
            let value = (!self.at_end_of_statement()).then(|| self.integer()).transpose()?;
            self.return_value(value);
        } else if self.eat_word("print") {
            self.print()?;
        } else {
            self.assignment_or_call()?;
        }
        self.place_ops(start);
        if self.at_end_of_statement() { Ok(()) } else { self.cursor.expected("the end of the statement") }
    }

    /// Reads a label, and makes it the target of the jumps.
    fn go_to(&mut self, jumps: &[Edge]) -> Parse {
        let (name, span) = self.label_name()?;
        let target = self.target(name, span);
        self.patch(jumps, target);
        Ok(())
    }

    fn print(&mut self) -> Parse {
        // In `print (a + b) * c` the parentheses are the expression's; in `print(a, b)` they are not.
        let mut ahead = self.cursor;
        let mut depth = 0;
        let mut has_list = false;
        while !ahead.at_end()
            && (depth > 0 || ahead.position() == self.cursor.position() && ahead.peek() == b'(')
        {
            depth += i32::from(ahead.peek() == b'(') - i32::from(ahead.peek() == b')');
            has_list |= depth == 1 && ahead.peek() == b',';
            ahead.skip_char();
        }
        if has_list {
            self.cursor.expect("(")?;
        }
        let name = self.module.context.name(runtime::PRINT);
        loop {
            let value = self.integer()?;
            self.call(name, Span::default(), &[value], &[]);
            if !self.cursor.eat(",") {
                return if has_list { self.cursor.expect(")") } else { Ok(()) };
            }
        }
    }

    fn assignment_or_call(&mut self) -> Parse {
        let before = self.cursor;
        let (name, span) = self.name("a statement")?;
        if self.cursor.peek() == b'(' {
            self.cursor = before;
            return self.integer().map(drop);
        }
        if !self.eat_any(&["←", ":=", "<-", "="]) {
            return self.cursor.expected("'=' or '←'");
        }
        let value = if self.eat_any(&["φ", "ϕ", "Φ", "phi"]) {
            self.found.is_ssa = true;
            self.cursor.expect("(")?;
            let operands = self.list_in_parentheses(Self::phi_operand)?;
            self.add_phi(self.cursor.span_from(before.position()), operands)
        } else {
            self.integer()?
        };
        self.assign(name, span, value);
        Ok(())
    }

    /// Reads `x₁` or `L: x₁`. A constant is moved to the entry block, so that it dominates every edge.
    fn phi_operand(&mut self) -> Parse<PhiOperand> {
        let from = self.at_label().then(|| self.label_name()).transpose()?;
        self.cursor.eat(":");
        let Some(value) = self.literal()? else {
            let (name, span) = self.name("a variable, a number or undef")?;
            return Ok(PhiOperand { from, value: self.read_variable(name, span) });
        };
        let entry = self.entry();
        if let Some(constant) = self.body().defining_op(value) {
            self.body().remove(constant);
            self.body().prepend(entry, constant);
        }
        Ok(PhiOperand { from, value })
    }

    fn construct_number(&mut self) -> usize {
        self.flow.constructs += 1;
        self.flow.constructs
    }

    /// Reads an `if`. A chain of `else if` is read in a loop, so that it does not count as nesting.
    fn conditional(&mut self) -> Parse {
        // `finished` has the jumps to the end of the whole chain, and `first` the number of its first `if`.
        let mut finished = Vec::new();
        let mut first = None;
        loop {
            let start = self.cursor.position();
            self.open_block();
            self.eat_word("if");
            let Jumps { if_true, mut if_false } = self.condition()?;
            if self.eat_word("goto") {
                self.go_to(&if_true)?;
                if self.eat_word("else") {
                    self.cursor.expect("goto")?;
                    self.go_to(&std::mem::take(&mut if_false))?;
                }
                self.place_ops(start);
                finished.append(&mut if_false);
                break;
            }
            self.place_ops(start);
            let number = self.construct_number();
            first.get_or_insert(number);
            finished.append(&mut self.arm(if_true, format!("then{number}"))?);
            if !self.eat_word("else") {
                finished.append(&mut if_false);
                break;
            } else if self.peek_word() != "if" {
                finished.append(&mut self.arm(if_false, format!("else{number}"))?);
                break;
            }
            self.resume(if_false, Some(format!("else{number}")));
        }
        self.resume(finished, first.map(|number| format!("endif{number}")));
        Ok(())
    }

    /// Reads the braces that `entries` lead into, and returns the jumps that leave them at their end.
    fn arm(&mut self, entries: Vec<Edge>, name: String) -> Parse<Vec<Edge>> {
        self.resume(entries, Some(name));
        self.open_block();
        self.braces()?;
        let exits = self.leave();
        self.place_ops(self.cursor.span_from(0).to as usize - 1);
        Ok(exits)
    }

    fn while_loop(&mut self) -> Parse {
        let start = self.cursor.position();
        let number = self.construct_number();
        let header = self.loop_header(format!("while{number}"));
        self.eat_word("while");
        let Jumps { if_true, if_false } = self.condition()?;
        self.place_ops(start);
        let repeats = self.arm(if_true, format!("do{number}"))?;
        self.patch(&repeats, header);
        self.resume(if_false, Some(format!("endwhile{number}")));
        Ok(())
    }
}
