//! Expressions, by precedence climbing.

use phiground_ir::dialects::{arith, func};
use phiground_ir::table::IntPredicate;
use phiground_ir::{Edge, Name, Op, Span, Type, Value};

use super::Reader;
use crate::cursor::{ByteSet, Parse, fail};
use crate::tac::operators::{OPERATORS, Operation, Operator, UNARY};

/// What an expression has become. Its user decides whether it needs a number or a pair of jumps.
enum Outcome {
    Integer(Value),
    Truth(Value),
    /// The jumps for true and for false.
    Jumps([Vec<Edge>; 2]),
}

impl Reader<'_> {
    pub(super) fn integer(&mut self) -> Parse<Value> {
        self.expression(0).map(|outcome| self.as_integer(outcome))
    }

    pub(super) fn condition(&mut self) -> Parse<[Vec<Edge>; 2]> {
        self.expression(0).map(|outcome| self.as_jumps(outcome))
    }

    /// Reads as far as operators bind more tightly than `precedence`.
    fn expression(&mut self, precedence: u8) -> Parse<Outcome> {
        let mut left = self.nested(Self::operand)?;
        while let Some(operator) = self.operator(precedence) {
            left = self.nested(|reader| reader.apply(left, operator))?;
        }
        Ok(left)
    }

    fn operator(&mut self, precedence: u8) -> Option<&'static Operator> {
        let before = self.cursor;
        let found = OPERATORS.iter().find(|operator| self.eat_any(operator.spellings))?;
        if found.precedence <= precedence {
            self.cursor = before;
        }
        (found.precedence > precedence).then_some(found)
    }

    fn apply(&mut self, left: Outcome, operator: &Operator) -> Parse<Outcome> {
        let integers = |reader: &mut Self, left: Outcome| -> Parse<[Value; 2]> {
            let left = reader.as_integer(left);
            reader.expression(operator.precedence).map(|right| [left, reader.as_integer(right)])
        };
        let goes_on = match operator.operation {
            Operation::Both => 0,
            Operation::Either => 1,
            Operation::Compare(predicate) => {
                return integers(self, left).map(|pair| self.compare(predicate, pair));
            }
            Operation::Compute(def) => {
                return integers(self, left)
                    .map(|pair| Outcome::Integer(self.build(|build| build.value(def, &pair, Type::I64))));
            }
        };
        let mut jumps = self.as_jumps(left);
        self.resume(std::mem::take(&mut jumps[goes_on]), None);
        let right = self.expression(operator.precedence)?;
        jumps.iter_mut().zip(self.as_jumps(right)).for_each(|(all, more)| all.extend(more));
        Ok(Outcome::Jumps(jumps))
    }

    fn operand(&mut self) -> Parse<Outcome> {
        if let Some(value) = self.literal()? {
            Ok(Outcome::Integer(value))
        } else if self.cursor.eat("(") {
            let inside = self.expression(0)?;
            self.cursor.expect(")").map(|()| inside)
        } else if self.eat_any(&["-", "−"]) {
            let operand = self.expression(UNARY).map(|operand| self.as_integer(operand))?;
            let zero = self.constant(0);
            Ok(Outcome::Integer(self.build(|build| build.value(&arith::SUBI, &[zero, operand], Type::I64))))
        } else if self.eat_any(&["!", "¬"]) {
            self.expression(UNARY).map(|operand| self.negate(operand))
        } else if self.eat_word("not") {
            // In words, `not a < b` is about the comparison.
            self.expression(2).map(|operand| self.negate(operand))
        } else {
            self.variable_or_call().map(Outcome::Integer)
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

    fn compare(&mut self, predicate: IntPredicate, [left, right]: [Value; 2]) -> Outcome {
        Outcome::Truth(self.build(|build| build.compare(predicate, left, right)))
    }

    fn compare_with_zero(&mut self, predicate: IntPredicate, outcome: Outcome) -> Outcome {
        let pair = [self.as_integer(outcome), self.constant(0)];
        self.compare(predicate, pair)
    }

    fn negate(&mut self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Jumps([if_true, if_false]) => Outcome::Jumps([if_false, if_true]),
            other => self.compare_with_zero(IntPredicate::Eq, other),
        }
    }

    #[inline(never)]
    fn as_integer(&mut self, outcome: Outcome) -> Value {
        let jumps = match outcome {
            Outcome::Integer(value) => return value,
            Outcome::Truth(truth) => {
                return self.build(|build| build.value(&arith::EXTUI, &[truth], Type::I64));
            }
            Outcome::Jumps(jumps) => jumps,
        };
        // Outside SSA form the two outcomes meet in a variable, since a φ would not read back there.
        let (variable, nowhere) = ((!self.assumed.is_ssa).then(|| self.spare_variable()), Span::default());
        let mut arrivals = Vec::new();
        for (jumps, number) in jumps.into_iter().zip([1, 0]) {
            self.resume(jumps, None);
            let number = self.constant(number);
            variable.into_iter().for_each(|name| self.assign(name, nowhere, number));
            arrivals.push(self.jump(Some(number).filter(|_| variable.is_none()).as_slice()));
        }
        self.resume(arrivals, None);
        let join = self.open_block();
        match variable {
            Some(name) => self.read_variable(name, nowhere),
            None => self.body().add_argument(join, Type::I64),
        }
    }

    #[inline(never)]
    fn as_jumps(&mut self, outcome: Outcome) -> [Vec<Edge>; 2] {
        match outcome {
            Outcome::Jumps(jumps) => jumps,
            Outcome::Truth(truth) => self.branch(truth),
            integer => {
                let truth = self.compare_with_zero(IntPredicate::Ne, integer);
                self.as_jumps(truth)
            }
        }
    }
}
