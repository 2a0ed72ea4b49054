//! Affine maps, such as `(d0, d1)[s0] -> (d0 * 8 + d1 + s0)`.
//!
//! A map takes *dimensions* (`d0`, `d1`), which are the indices of an access, and *symbols* (`s0`), which are
//! numbers that are fixed only at run time. Phiground gives meaning to two kinds of map: a permutation of
//! dimensions, and a memref's layout that amounts to strides and an offset. Any other map is only printed back.

use std::fmt;

use crate::DYNAMIC;
use crate::queries::{static_product, static_sum};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dimensions: u32,
    pub symbols: u32,
    /// The expressions after the arrow.
    pub results: Vec<AffineExpr>,
}

/// A well-formed expression in infix order. A flat list, unlike a tree, keeps the user's parentheses, and can be
/// printed, compared and evaluated without recursion however deep they nest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineExpr(pub Vec<AffineToken>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineToken {
    Dimension(u32),
    Symbol(u32),
    /// A literal, in the user's spelling.
    Number(Box<str>),
    Negate,
    Binary(AffineOperator),
    Open,
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    Add,
    Subtract,
    Multiply,
    Mod,
    FloorDiv,
    CeilDiv,
}

impl AffineOperator {
    pub const ALL: [Self; 6] =
        [Self::Add, Self::Subtract, Self::Multiply, Self::Mod, Self::FloorDiv, Self::CeilDiv];

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }
}

impl AffineMap {
    /// The dimension that each result names, if the map has no symbols and names each dimension exactly once.
    pub fn permutation(&self) -> Option<Vec<usize>> {
        let dimension = |result: &AffineExpr| match result.0[..] {
            [AffineToken::Dimension(index)] => Some(index as usize),
            _ => None,
        };
        let order: Vec<usize> = self.results.iter().map(dimension).collect::<Option<_>>()?;
        let mut sorted = order.clone();
        sorted.sort_unstable();
        let names_each_once = sorted.into_iter().eq(0..self.dimensions as usize);
        (self.symbols == 0 && names_each_once).then_some(order)
    }

    pub fn is_identity(&self) -> bool {
        self.permutation().is_some_and(|order| order.is_sorted())
    }

    /// The stride of each dimension and the offset, if the map has one result and that result is linear.
    /// A number that depends on a symbol is [`DYNAMIC`].
    pub(crate) fn strides(&self) -> Option<(Vec<i64>, i64)> {
        let [result] = &self.results[..] else { return None };
        let linear = result.linear_form(self.dimensions)?;
        Some((linear.coefficients, linear.constant))
    }
}

/// Each open parenthesis holds a number for each dimension, so this limit keeps memory linear in the text.
const MAX_OPEN_PARENTHESES: usize = 64;

impl AffineExpr {
    /// Evaluates the expression from left to right, as a sum of products.
    fn linear_form(&self, dimensions: u32) -> Option<LinearForm> {
        let constant = |constant| LinearForm { coefficients: vec![0; dimensions as usize], constant };
        let empty_sum = || PartialSum { finished_terms: constant(0), current_term: constant(1) };
        let mut enclosing: Vec<PartialSum> = Vec::new();
        let mut sum = empty_sum();
        for token in &self.0 {
            let factor = match token {
                AffineToken::Dimension(index) => {
                    let coefficients = (0..dimensions).map(|other| (other == *index).into()).collect();
                    LinearForm { coefficients, constant: 0 }
                }
                AffineToken::Symbol(_) => constant(DYNAMIC),
                AffineToken::Number(digits) => constant(digits.parse().ok()?),
                AffineToken::Negate => constant(-1),
                AffineToken::Binary(AffineOperator::Multiply) => continue,
                AffineToken::Binary(operator @ (AffineOperator::Add | AffineOperator::Subtract)) => {
                    sum = PartialSum { finished_terms: sum.total(), current_term: constant(1) };
                    constant(if *operator == AffineOperator::Add { 1 } else { -1 })
                }
                AffineToken::Open if enclosing.len() + 1 < MAX_OPEN_PARENTHESES => {
                    enclosing.push(std::mem::replace(&mut sum, empty_sum()));
                    continue;
                }
                AffineToken::Close => std::mem::replace(&mut sum, enclosing.pop()?).total(),
                AffineToken::Binary(_) | AffineToken::Open => return None,
            };
            sum.current_term = sum.current_term.times(factor)?;
        }
        Some(sum.total())
    }
}

/// A sum that has been evaluated up to some factor of one of its terms.
struct PartialSum {
    finished_terms: LinearForm,
    current_term: LinearForm,
}

impl PartialSum {
    fn total(self) -> LinearForm {
        self.finished_terms.plus(self.current_term)
    }
}

/// The sum of each dimension times its coefficient, plus a constant.
struct LinearForm {
    coefficients: Vec<i64>,
    constant: i64,
}

impl LinearForm {
    fn plus(self, other: Self) -> Self {
        let pairs = self.coefficients.into_iter().zip(other.coefficients);
        Self {
            coefficients: pairs.map(|(left, right)| static_sum([left, right])).collect(),
            constant: static_sum([self.constant, other.constant]),
        }
    }

    /// A product is linear only if one of its factors is a constant.
    fn times(self, other: Self) -> Option<Self> {
        let (form, factor) = if self.is_constant() { (other, self) } else { (self, other) };
        let scale = |number: i64| static_product([number, factor.constant]);
        factor.is_constant().then(|| Self {
            coefficients: form.coefficients.into_iter().map(scale).collect(),
            constant: scale(form.constant),
        })
    }

    fn is_constant(&self) -> bool {
        self.coefficients.iter().all(|&coefficient| coefficient == 0)
    }
}

/// Writes the map without the `affine_map<...>` around it.
impl fmt::Display for AffineMap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({})", with_commas((0..self.dimensions).map(AffineToken::Dimension)))?;
        if self.symbols > 0 {
            write!(out, "[{}]", with_commas((0..self.symbols).map(AffineToken::Symbol)))?;
        }
        write!(out, " -> ({})", with_commas(self.results.iter()))
    }
}

fn with_commas(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for AffineExpr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|token| token.fmt(out))
    }
}

impl fmt::Display for AffineToken {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dimension(index) => write!(out, "d{index}"),
            Self::Symbol(index) => write!(out, "s{index}"),
            Self::Number(digits) => out.write_str(digits),
            Self::Negate => out.write_str("-"),
            Self::Binary(operator) => write!(out, " {} ", operator.spelling()),
            Self::Open => out.write_str("("),
            Self::Close => out.write_str(")"),
        }
    }
}
