//! Checking a C++ symbol against the grammar of the Itanium ABI, in one pass that never goes back.
//!
//! `cpp_demangle` backtracks. If it fails deep inside a symbol, each enclosing level tries again in another way, so a
//! wrong symbol of sixty bytes can take hours, and the library has no limit on its work. We therefore give it only
//! symbols on which it will not fail. A few productions it retries even when they are right, and those are counted.
//!
//! The methods have the names of the ABI's productions (section 5.1). Each returns `None` if the text does not fit.
//! A *candidate* is a part of the symbol that a later *substitution*, such as `S0_`, may refer to by its number.

/// The deepest nest of types, expressions and encodings. The library's own limit on recursion stops it earlier.
const MAX_DEPTH: usize = 40;
/// The deepest nest of the productions that the library retries after a failure: expressions, and the arguments of a
/// template that starts with `S`. This limit bounds the work wherever the library is stricter than this module.
const MAX_BACKTRACKING_DEPTH: usize = 10;
/// How many productions a symbol may have that the library reads several times. Their costs multiply if they nest.
const MAX_RETRIED: usize = 3;

const UNARY_OPERATORS: &str = "ps ng ad de co nt";
const BINARY_OPERATORS: &str =
    "pl mi ml dv rm an or eo aS pL mI mL dV rM aN oR eO ls rs lS rS eq ne lt gt le ge ss aa oo cm pm ix";
const OTHER_OPERATORS: &str = "nw na dl da pp mm pt cl qu";

pub fn is_well_formed(symbol: &str) -> bool {
    let mut parser = Parser { rest: symbol.as_bytes(), ..Parser::default() };
    // A compiler may add a suffix, such as `.cold`.
    parser.mangled_name().is_some() && matches!(parser.rest, [] | [b'.', ..])
}

fn is_among(operators: &str, code: &[u8]) -> bool {
    operators.as_bytes().chunks(3).any(|operator| operator.starts_with(code))
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a [u8],
    candidates: usize,
    depth: usize,
    backtracking_depth: usize,
    /// How many conversion operators the parser is inside of.
    conversions: usize,
    retried: usize,
}

type Production<'a> = fn(&mut Parser<'a>) -> Option<()>;

impl<'a> Parser<'a> {
    fn mangled_name(&mut self) -> Option<()> {
        self.expect("_Z")?;
        self.nested(Self::encoding)
    }

    fn encoding(&mut self) -> Option<()> {
        if self.eat_any(&["TV", "TT", "TI", "TS"]) {
            self.ty()
        } else if self.eat_any(&["TW", "TH", "GV"]) {
            self.name()
        } else if self.eat("GR") {
            self.name()?;
            self.index().map(drop)
        } else if self.eat("TC") {
            self.ty()?;
            self.offset()?;
            self.ty()
        } else if self.eat("GTt") {
            self.nested(Self::encoding)
        } else if self.eat("T") {
            if self.eat("c") {
                self.call_offset()?;
            }
            self.call_offset()?;
            self.nested(Self::encoding)
        } else {
            self.name()?;
            while !matches!(self.rest, [] | [b'E' | b'.' | b'Q', ..]) {
                self.ty()?;
            }
            // A `Q` starts the function's `requires` clause.
            if self.eat("Q") { self.expression() } else { Some(()) }
        }
    }

    fn call_offset(&mut self) -> Option<()> {
        if self.eat("v") {
            self.offset()?
        } else {
            self.expect("h")?
        }
        self.offset()
    }

    fn offset(&mut self) -> Option<()> {
        self.eat("n");
        self.number()?;
        self.expect("_")
    }

    fn name(&mut self) -> Option<()> {
        if self.eat("N") {
            return self.nested_name();
        } else if self.eat("Z") {
            return self.nested(Self::local_name);
        }
        let starts_with_s = self.is_at("S");
        if self.eat("St") || !starts_with_s {
            self.unqualified_name()?;
            if !self.is_at("I") {
                return Some(());
            }
            self.candidates += 1;
        } else {
            self.substitution()?;
        }
        if starts_with_s { self.backtracking(Self::template_args) } else { self.template_args() }
    }

    fn nested_name(&mut self) -> Option<()> {
        self.qualifiers();
        self.eat_any(&["R", "O"]);
        match self.rest {
            [b'S', ..] => self.substitution()?,
            [b'T', ..] | [b'D', b't' | b'T', ..] => self.ty()?,
            _ => {
                self.unqualified_name()?;
                self.candidates += 1;
            }
        }
        // Each prefix of the name is a candidate, but the whole name is not.
        loop {
            if self.is_at("I") {
                self.template_args()?
            } else {
                self.unqualified_name()?
            }
            if self.eat("E") {
                return Some(());
            }
            self.eat("M");
            self.candidates += 1;
        }
    }

    fn local_name(&mut self) -> Option<()> {
        self.encoding()?;
        self.expect("E")?;
        if self.eat("d") {
            self.index()?;
        }
        if !self.eat("s") {
            self.name()?;
        }
        self.discriminator()
    }

    fn discriminator(&mut self) -> Option<()> {
        match self.rest {
            [b'_', b'0'..=b'9', rest @ ..] => self.rest = rest,
            [b'_', b'_', b'1'..=b'9', b'0'..=b'9', b'_', rest @ ..] => self.rest = rest,
            _ => {}
        }
        Some(())
    }

    fn unqualified_name(&mut self) -> Option<()> {
        if self.eat("Ul") {
            if !self.eat("vE") {
                if self.is_at("v") {
                    return None;
                }
                self.ty()?;
                self.until_end(Self::ty)?;
            }
            self.number();
            self.expect("_")?;
        } else if self.eat("Ut") {
            self.number();
            self.expect("_")?;
        } else if self.eat("cv") {
            self.count_retry()?;
            self.conversions += 1;
            self.ty()?;
            self.conversions -= 1;
        } else if self.eat_any(&["CI1", "CI2"]) {
            self.count_retry()?;
            self.ty()?;
        } else if !self.eat_any(&["C1", "C2", "C3", "C4", "D0", "D1", "D2", "D4"]) && !self.eat_operator() {
            self.eat_any(&["L", "li"]);
            self.source_name()?;
        }
        while self.eat("B") {
            self.source_name()?;
        }
        Some(())
    }

    fn source_name(&mut self) -> Option<()> {
        let length = self.number().filter(|&length| length > 0)?;
        let (name, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(byte)).then_some(())
    }

    fn substitution(&mut self) -> Option<()> {
        if self.eat_any(&["St", "Sa", "Sb", "Ss", "Si", "So", "Sd"]) {
            return Some(());
        }
        self.expect("S")?;
        (self.index()? < self.candidates).then_some(())
    }

    fn template_args(&mut self) -> Option<()> {
        self.expect("I")?;
        self.template_arg()?;
        self.until_end(Self::template_arg)
    }

    fn template_arg(&mut self) -> Option<()> {
        if self.eat("X") {
            self.expression()?;
            self.expect("E")
        } else if self.eat("J") {
            self.nested(|parser| parser.until_end(Self::template_arg))
        } else if self.is_at("L") {
            self.expression()
        } else if matches!(self.rest, [b'T', b'p' | b'y' | b'n', ..]) {
            self.template_param_decl()?;
            self.nested(Self::template_arg)
        } else {
            self.ty()
        }
    }

    fn template_param_decl(&mut self) -> Option<()> {
        self.eat("Tp");
        if self.eat("Tn") { self.ty() } else { self.expect("Ty") }
    }

    fn ty(&mut self) -> Option<()> {
        match self.rest {
            [code, rest @ ..] if b"vwbcahstijlmxynofdegz".contains(code) => self.rest = rest,
            [b'D', code, rest @ ..] if b"defhisuacn".contains(code) => self.rest = rest,
            [b'D', b'F', b'1', b'6', b'_', rest @ ..] => self.rest = rest,
            [b'S', code, ..] if *code != b't' => {
                self.substitution()?;
                if self.is_at("I") {
                    self.backtracking(Self::template_args)?;
                    self.candidates += 1;
                }
            }
            _ => {
                self.nested(Self::compound_type)?;
                self.candidates += 1;
            }
        }
        Some(())
    }

    fn compound_type(&mut self) -> Option<()> {
        let is_qualified = self.qualifiers();
        if self.eat_any(&["F", "DoF"]) {
            self.ty()?;
            while !self.eat_any(&["E", "RE", "OE"]) {
                self.ty()?;
            }
            Some(())
        } else if is_qualified || self.eat_any(&["P", "R", "O", "Dp"]) {
            self.ty()
        } else if self.eat_any(&["Cf", "Cd", "Ce", "Cg"]) {
            Some(())
        } else if self.eat_any(&["Dt", "DT"]) {
            self.expression()?;
            self.expect("E")
        } else if self.eat("Dv") {
            self.number()?;
            self.expect("_")?;
            self.ty()
        } else if self.eat("A") {
            if self.is_at("T") {
                self.template_param()?
            } else {
                _ = self.number()
            }
            self.expect("_")?;
            self.ty()
        } else if self.eat("M") {
            self.ty()?;
            self.ty()
        } else if self.eat("u") {
            self.source_name()
        } else if self.is_at("T") {
            self.template_param()?;
            // In a conversion operator, the arguments that follow are those of the operator.
            match (self.is_at("I"), self.conversions) {
                (false, _) => Some(()),
                (true, 0) => {
                    self.candidates += 1;
                    self.template_args()
                }
                (true, _) => self.count_retry(),
            }
        } else if matches!(self.rest, [b'N' | b'Z' | b'S' | b'1'..=b'9', ..]) {
            self.name()
        } else {
            None
        }
    }

    fn template_param(&mut self) -> Option<()> {
        self.expect("T")?;
        self.number();
        self.expect("_")
    }

    fn expression(&mut self) -> Option<()> {
        self.backtracking(|parser| {
            if parser.eat("L") {
                parser.literal()
            } else if parser.is_at("T") {
                parser.template_param()
            } else if parser.eat("fp") {
                parser.qualifiers();
                parser.number();
                parser.expect("_")
            } else if parser.eat("cl") {
                parser.expression()?;
                parser.until_end(Self::expression)
            } else if parser.eat_any(&["dt", "pt"]) {
                parser.expression()?;
                parser.simple_id()
            } else if parser.eat_any(&["st", "at"]) {
                parser.ty()
            } else if parser.eat_any(&["sc", "dc", "cc", "rc"]) {
                parser.ty()?;
                parser.expression()
            } else if parser.eat("cv") {
                parser.count_retry()?;
                parser.ty()?;
                if parser.eat("_") { parser.until_end(Self::expression) } else { parser.expression() }
            } else if parser.eat_any(&["nw", "gsnw"]) {
                parser.new_expression()
            } else if parser.eat("sZ") {
                parser.template_param()
            } else if parser.eat("sr") {
                parser.qualified_id()
            } else if parser.eat_any(&["sp", "sz", "nx"]) || parser.eat_among(UNARY_OPERATORS) {
                parser.expression()
            } else if parser.eat_among(BINARY_OPERATORS) {
                parser.expression()?;
                parser.expression()
            } else {
                parser.simple_id()
            }
        })
    }

    fn new_expression(&mut self) -> Option<()> {
        self.count_retry()?;
        while !self.eat("_") {
            self.expression()?;
        }
        self.ty()?;
        if self.eat("pi") { self.until_end(Self::expression) } else { self.expect("E") }
    }

    fn literal(&mut self) -> Option<()> {
        if self.is_at("_Z") {
            self.mangled_name()?;
        } else {
            self.ty()?;
            self.take_while(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase());
        }
        self.expect("E")
    }

    /// An `unresolved-name` after its `sr`: scopes, and then a member.
    fn qualified_id(&mut self) -> Option<()> {
        let has_scopes = self.eat("N") || self.rest.first()?.is_ascii_digit();
        if matches!(self.rest, [b'T' | b'D' | b'S', ..]) {
            self.ty()?
        } else {
            self.simple_id()?
        }
        if has_scopes {
            self.until_end(Self::simple_id)?;
        }
        self.simple_id()
    }

    fn simple_id(&mut self) -> Option<()> {
        self.source_name()?;
        if self.is_at("I") { self.template_args() } else { Some(()) }
    }

    fn backtracking(&mut self, production: Production<'a>) -> Option<()> {
        self.backtracking_depth += 1;
        if self.backtracking_depth > MAX_BACKTRACKING_DEPTH {
            return None;
        }
        self.nested(production)?;
        self.backtracking_depth -= 1;
        Some(())
    }

    fn count_retry(&mut self) -> Option<()> {
        self.retried += 1;
        (self.retried <= MAX_RETRIED).then_some(())
    }

    fn nested(&mut self, production: Production<'a>) -> Option<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return None;
        }
        production(self)?;
        self.depth -= 1;
        Some(())
    }

    /// Reads items up to and including the `E` that ends their list.
    fn until_end(&mut self, item: Production<'a>) -> Option<()> {
        while !self.eat("E") {
            item(self)?;
        }
        Some(())
    }

    fn qualifiers(&mut self) -> bool {
        self.eat("r") | self.eat("V") | self.eat("K")
    }

    fn number(&mut self) -> Option<usize> {
        self.digits(10)
    }

    /// Reads `_` as 0, `0_` as 1, and so on in base 36.
    fn index(&mut self) -> Option<usize> {
        let index = if self.is_at("_") { 0 } else { self.digits(36)? + 1 };
        self.expect("_").map(|()| index)
    }

    /// Reads nothing unless there is a number of a sensible size, with no leading zero.
    fn digits(&mut self, radix: u32) -> Option<usize> {
        let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix) && !byte.is_ascii_lowercase();
        let (digits, rest) = self.rest.split_at(self.rest.iter().take_while(is_digit).count());
        if let [b'0', _, ..] = digits {
            return None;
        }
        let number = i32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
        self.rest = rest;
        Some(number as usize)
    }

    fn take_while(&mut self, is_wanted: fn(&&u8) -> bool) {
        self.rest = &self.rest[self.rest.iter().take_while(is_wanted).count()..];
    }

    fn eat_operator(&mut self) -> bool {
        [UNARY_OPERATORS, BINARY_OPERATORS, OTHER_OPERATORS].iter().any(|operators| self.eat_among(operators))
    }

    fn eat_among(&mut self, operators: &str) -> bool {
        match self.rest.split_at_checked(2) {
            Some((code, rest)) if code[0].is_ascii_lowercase() && is_among(operators, code) => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    fn is_at(&self, code: &str) -> bool {
        self.rest.starts_with(code.as_bytes())
    }

    fn eat(&mut self, code: &str) -> bool {
        self.rest.strip_prefix(code.as_bytes()).inspect(|&rest| self.rest = rest).is_some()
    }

    fn eat_any(&mut self, codes: &[&str]) -> bool {
        codes.iter().any(|code| self.eat(code))
    }

    fn expect(&mut self, code: &str) -> Option<()> {
        self.eat(code).then_some(())
    }
}
