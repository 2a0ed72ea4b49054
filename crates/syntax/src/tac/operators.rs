//! The binary operators, for the reader and the printer.

use phiground_ir::OpDef;
use phiground_ir::dialects::arith;
use phiground_ir::table::IntPredicate;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    /// `||`, which evaluates its right side only if the left is false.
    Either,
    /// `&&`, which evaluates its right side only if the left is true.
    Both,
    Compare(IntPredicate),
    Compute(&'static OpDef),
}

pub struct Operator {
    /// The ways to write the operator. The printer uses the first.
    pub spellings: &'static [&'static str],
    /// An operator with a higher precedence binds more tightly.
    pub precedence: u8,
    pub operation: Operation,
}

/// The precedence of the unary operators, which is higher than that of any binary one.
pub const UNARY: u8 = 9;

const fn operator(spellings: &'static [&'static str], precedence: u8, operation: Operation) -> Operator {
    Operator { spellings, precedence, operation }
}

/// The reader takes the first operator that matches, so `<<` must come before `<`. Unlike in C, comparisons bind
/// less tightly than `&`, so `a & 1 == 0` compares last.
pub static OPERATORS: &[Operator] = &[
    operator(&["||", "or", "∨"], 1, Operation::Either),
    operator(&["&&", "and", "∧"], 2, Operation::Both),
    operator(&["|"], 4, Operation::Compute(&arith::ORI)),
    operator(&["^"], 4, Operation::Compute(&arith::XORI)),
    operator(&["&"], 5, Operation::Compute(&arith::ANDI)),
    operator(&["<<"], 6, Operation::Compute(&arith::SHLI)),
    operator(&[">>"], 6, Operation::Compute(&arith::SHRSI)),
    operator(&["==", "="], 3, Operation::Compare(IntPredicate::Eq)),
    operator(&["≠", "!="], 3, Operation::Compare(IntPredicate::Ne)),
    operator(&["≤", "<="], 3, Operation::Compare(IntPredicate::Sle)),
    operator(&["≥", ">="], 3, Operation::Compare(IntPredicate::Sge)),
    operator(&["<"], 3, Operation::Compare(IntPredicate::Slt)),
    operator(&[">"], 3, Operation::Compare(IntPredicate::Sgt)),
    operator(&["+"], 7, Operation::Compute(&arith::ADDI)),
    operator(&["-", "−"], 7, Operation::Compute(&arith::SUBI)),
    operator(&["*", "×"], 8, Operation::Compute(&arith::MULI)),
    operator(&["/", "÷"], 8, Operation::Compute(&arith::DIVSI)),
    operator(&["%", "mod"], 8, Operation::Compute(&arith::REMSI)),
];
