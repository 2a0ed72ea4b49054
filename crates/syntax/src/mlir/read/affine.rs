//! Reading affine maps. Variables are numbered by position, so that maps which differ only in the names of their
//! variables are one attribute, and memrefs with such layouts are one type.

use phiground_ir::{AffineExpr, AffineMap, AffineOperator, AffineToken, AttrKind, Name};
use rustc_hash::FxHashMap;

use super::Reader;
use crate::cursor::{Parse, fail};

/// The dimension or symbol that each of a map's names stands for.
type Variables = FxHashMap<Name, AffineToken>;

impl Reader<'_> {
    /// Reads `(i, j)[n] -> (i * n + j)`.
    pub fn bare_affine_map(&mut self) -> Parse<AttrKind> {
        let start = self.cursor.position();
        self.cursor.expect("(")?;
        let variable = |reader: &mut Self| reader.identifier("a variable");
        let dimensions = self.list(")", variable)?;
        let symbols = if self.cursor.eat("[") { self.list("]", variable)? } else { Vec::new() };
        let mut variables = Variables::default();
        variables.extend(dimensions.iter().copied().zip((0..).map(AffineToken::Dimension)));
        variables.extend(symbols.iter().copied().zip((0..).map(AffineToken::Symbol)));
        if variables.len() < dimensions.len() + symbols.len() {
            return fail(self.cursor.span_from(start), "two of this map's variables have the same name");
        }
        self.tokens(&["->", "("])?;
        let results = self.list(")", |reader| reader.affine_expression(&variables))?;
        let map = AffineMap { dimensions: dimensions.len() as u32, symbols: symbols.len() as u32, results };
        Ok(AttrKind::AffineMap(map.into()))
    }

    /// Reads operands and operators in turn. Parentheses are only counted, so they may nest to any depth.
    fn affine_expression(&mut self, variables: &Variables) -> Parse<AffineExpr> {
        let mut tokens = Vec::new();
        let mut open_parentheses = 0usize;
        loop {
            if self.cursor.eat("-") {
                tokens.push(AffineToken::Negate);
                continue;
            }
            if self.cursor.eat("(") {
                tokens.push(AffineToken::Open);
                open_parentheses += 1;
                continue;
            }
            tokens.push(self.affine_operand(variables)?);
            while open_parentheses > 0 && self.cursor.eat(")") {
                tokens.push(AffineToken::Close);
                open_parentheses -= 1;
            }
            match self.eat_affine_operator() {
                Some(operator) => tokens.push(AffineToken::Binary(operator)),
                None if open_parentheses == 0 && matches!(self.cursor.peek(), b',' | b')') => {
                    return Ok(AffineExpr(tokens));
                }
                None => return self.cursor.expected("an operator"),
            }
        }
    }

    fn affine_operand(&mut self, variables: &Variables) -> Parse<AffineToken> {
        let before = self.cursor;
        let word = self.word();
        if word.is_empty() || AffineOperator::ALL.iter().any(|operator| operator.spelling() == word) {
            return before.expected("an affine expression");
        }
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(AffineToken::Number(word.into()));
        }
        match variables.get(&self.context().name(word)) {
            Some(variable) => Ok(variable.clone()),
            None => before.expected("one of the map's variables"),
        }
    }

    fn eat_affine_operator(&mut self) -> Option<AffineOperator> {
        AffineOperator::ALL.into_iter().find(|operator| self.cursor.eat(operator.spelling()))
    }
}
