//! Reading expressions, by precedence climbing.
//!
//! `&&` and `||` become *jumping code*, as in the Dragon Book: no value is computed, and control
//! leaves by one set of jumps if the condition is true and by another if it is false.

use phiground_ir::dialects::{arith, func};
use phiground_ir::table::IntPredicate;
use phiground_ir::{Name, Op, Span, Type, Value};

use super::Reader;
use super::flow::Jumps;
use crate::cursor::{ByteSet, Parse, fail};
use crate::tac::operators::{OPERATORS, Operation, Operator, UNARY};

/// The code that an expression has become. Its user decides whether it needs a number or jumps.
enum Lowered {
    Integer(Value),
    /// An `i1` from a comparison.
    Truth(Value),
    Jumps(Jumps),
}

impl Reader<'_> {
    /// Reads an expression as a number.
    pub(super) fn integer(&mut self) -> Parse<Value> {
        self.expression(0).map(|lowered| self.as_integer(lowered))
    }

    /// Reads an expression as the jumps for true and for false, which have no targets yet.
    pub(super) fn condition(&mut self) -> Parse<Jumps> {
        self.expression(0).map(|lowered| self.as_jumps(lowered))
    }

    /// Reads an expression for as long as its operators have a higher precedence than `precedence`.
    fn expression(&mut self, precedence: u8) -> Parse<Lowered> {
        let mut left = self.nested(Self::operand)?;
        while let Some(operator) = self.operator(precedence) {
            left = self.nested(|reader| reader.apply(left, operator))?;
        }
        Ok(left)
    }

    /// Moves past the next operator, if its precedence is higher than `precedence`.
    fn operator(&mut self, precedence: u8) -> Option<&'static Operator> {
        let before = self.cursor;
        let found = OPERATORS.iter().find(|operator| self.eat_any(operator.spellings))?;
        if found.precedence <= precedence {
            self.cursor = before;
        }
        (found.precedence > precedence).then_some(found)
    }

    /// Reads the right side of a binary operator, and makes the operator's code.
    fn apply(&mut self, left: Lowered, operator: &Operator) -> Parse<Lowered> {
        let integers = |reader: &mut Self, left: Lowered| -> Parse<[Value; 2]> {
            let left = reader.as_integer(left);
            reader.expression(operator.precedence).map(|right| [left, reader.as_integer(right)])
        };
        // The right side runs only if the left side has not decided the result.
        let (mut jumps, undecided) = match operator.operation {
            Operation::Both => {
                let Jumps { if_true, if_false } = self.as_jumps(left);
                (Jumps { if_true: Vec::new(), if_false }, if_true)
            }
            Operation::Either => {
                let Jumps { if_true, if_false } = self.as_jumps(left);
                (Jumps { if_true, if_false: Vec::new() }, if_false)
            }
            Operation::Compare(predicate) => {
                return integers(self, left).map(|pair| self.compare(predicate, pair));
            }
            Operation::Compute(def) => {
                return integers(self, left)
                    .map(|pair| Lowered::Integer(self.build(|build| build.value(def, &pair, Type::I64))));
            }
        };
        self.resume(undecided, None);
        let right = self.expression(operator.precedence)?;
        let right = self.as_jumps(right);
        jumps.if_true.extend(right.if_true);
        jumps.if_false.extend(right.if_false);
        Ok(Lowered::Jumps(jumps))
    }

    fn operand(&mut self) -> Parse<Lowered> {
        if let Some(value) = self.literal()? {
            Ok(Lowered::Integer(value))
        } else if self.cursor.eat("(") {
            let inside = self.expression(0)?;
            self.cursor.expect(")").map(|()| inside)
        } else if self.eat_any(&["-", "−"]) {
            let operand = self.expression(UNARY).map(|operand| self.as_integer(operand))?;
            let zero = self.constant(0);
            Ok(Lowered::Integer(self.build(|build| build.value(&arith::SUBI, &[zero, operand], Type::I64))))
        } else if self.eat_any(&["!", "¬"]) {
            self.expression(UNARY).map(|operand| self.negate(operand))
        } else if self.eat_word("not") {
            // Unlike `!`, the word `not` binds less tightly than a comparison: `not a < b` negates `a < b`.
            self.expression(2).map(|operand| self.negate(operand))
        } else {
            self.variable_or_call().map(Lowered::Integer)
        }
    }

    fn variable_or_call(&mut self) -> Parse<Value> {
        let (name, span) = self.name("a variable, a number or a call")?;
        if self.cursor.starts_a_line() || !self.cursor.eat("(") {
            return Ok(self.read_variable(name, span));
        }
        let arguments = self.list_in_parentheses(Self::integer)?;
        let call = self.call(name, span, &arguments, &[Type::I64]);
        Ok(self.body().result(call))
    }

    pub(super) fn call(&mut self, name: Name, span: Span, arguments: &[Value], results: &[Type]) -> Op {
        self.called.entry(name).or_insert((arguments.len(), span));
        self.build(|build| {
            let call = build.op(&func::CALL, arguments, results);
            let callee = build.context.symbol_attr(name);
            build.set(call, "callee", callee);
            call
        })
    }

    /// Reads a number or `undef`, if one comes next.
    #[inline(never)]
    pub(super) fn literal(&mut self) -> Parse<Option<Value>> {
        if self.eat_any(&["undef", "⊥"]) {
            return Ok(Some(self.build(|build| build.poison(Type::I64))));
        }
        let before = self.cursor;
        let sign = if self.eat_any(&["-", "−"]) { "-" } else { "" };
        if !self.cursor.peek().is_ascii_digit() {
            self.cursor = before;
            return Ok(None);
        }
        let word = self.cursor.take(&ByteSet::WORD);
        let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |digits| (digits, 16));
        match i64::from_str_radix(&[sign, digits].concat(), radix) {
            Ok(number) => Ok(Some(self.constant(number))),
            Err(_) => fail(
                self.cursor.span_from(before.position()),
                "a number must be an integer that fits in 64 bits, its sign included",
            ),
        }
    }

    pub(super) fn constant(&mut self, number: i64) -> Value {
        self.build(|build| build.integer(number.into(), Type::I64))
    }

    fn compare(&mut self, predicate: IntPredicate, [left, right]: [Value; 2]) -> Lowered {
        Lowered::Truth(self.build(|build| build.compare(predicate, left, right)))
    }

    fn compare_with_zero(&mut self, predicate: IntPredicate, lowered: Lowered) -> Lowered {
        let pair = [self.as_integer(lowered), self.constant(0)];
        self.compare(predicate, pair)
    }

    fn negate(&mut self, lowered: Lowered) -> Lowered {
        match lowered {
            Lowered::Jumps(jumps) => {
                Lowered::Jumps(Jumps { if_true: jumps.if_false, if_false: jumps.if_true })
            }
            other => self.compare_with_zero(IntPredicate::Eq, other),
        }
    }

    #[inline(never)]
    fn as_integer(&mut self, lowered: Lowered) -> Value {
        let jumps = match lowered {
            Lowered::Integer(value) => return value,
            Lowered::Truth(truth) => {
                return self.build(|build| build.value(&arith::EXTUI, &[truth], Type::I64));
            }
            Lowered::Jumps(jumps) => jumps,
        };
        // Outside SSA form the 1 and the 0 meet in a variable, since a φ would not read back there.
        let variable = (!self.assumed.is_ssa).then(|| self.spare_variable());
        let nowhere = Span::default();
        let mut arrivals = Vec::new();
        for (jumps, number) in [(jumps.if_true, 1), (jumps.if_false, 0)] {
            self.resume(jumps, None);
            let number = self.constant(number);
            if let Some(name) = variable {
                self.assign(name, nowhere, number);
            }
            let arguments = if variable.is_some() { None } else { Some(number) };
            arrivals.push(self.jump(arguments.as_slice()));
        }
        self.resume(arrivals, None);
        let join = self.open_block();
        match variable {
            Some(name) => self.read_variable(name, nowhere),
            None => self.body().add_argument(join, Type::I64),
        }
    }

    #[inline(never)]
    fn as_jumps(&mut self, lowered: Lowered) -> Jumps {
        match lowered {
            Lowered::Jumps(jumps) => jumps,
            Lowered::Truth(truth) => self.branch(truth),
            integer => {
                let truth = self.compare_with_zero(IntPredicate::Ne, integer);
                self.as_jumps(truth)
            }
        }
    }
}
