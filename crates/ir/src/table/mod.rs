//! The op table's vocabulary. Each op is described by one *row*, an [`OpDef`], which gives its name, its
//! textual form, its type rules and its meaning. A *port* is a named operand or result, or a variadic group
//! of them, as in MLIR's ODS. The rows themselves are in [`crate::dialects`].

mod meaning;
mod port;
mod property;

pub use meaning::{
    Cast, CheckedOp, DebugRecord, Effects, FloatOp, FloatPredicate, FloatTest, IntOp, IntPredicate, Marker,
    MathOp, Meaning, Sign, UnaryOp, ViewOp, WideOp,
};
pub use port::{Arity, Constraint, Port, PortId, Rule, Shares};
pub use property::{Property, PropertyKind};

use crate::verify::{Check, CheckResult};

/// The description of one op. Rows are statics, and two are equal only if they are the same one.
#[derive(Clone, Copy)]
pub struct OpDef {
    pub name: &'static str,
    pub meaning: Meaning,
    /// The custom form after the name, as words between spaces:
    ///
    /// | Word | Stands for |
    /// | --- | --- |
    /// | `$x` | the operands of the port `x`, or the property `x` |
    /// | `type($x)` | the types of the port `x` |
    /// | `signature($x,$y)` | the types of two ports, as `(...) -> ...`; `operands` and `results` mean all |
    /// | `mixed($x,$y)` | a list such as `%i, 4`, from the port `x` and the property `y` |
    /// | `"$x"` | an enumerated property, in quotes |
    /// | `_`, `^x` | a space where none is usual; the word `x` with no space before it |
    /// | `edge`, `region` | the next edge with its arguments, or the next region |
    /// | `attr-dict`, `attributes-dict` | all other attributes; the second puts `attributes` before them |
    /// | `{?` ... `}` | words that are left out when every port and property among them is absent |
    ///
    /// Any other word stands for itself. An irregular op has no form here, but a pair of functions in the
    /// syntax crate.
    pub form: Option<&'static str>,
    pub operands: &'static [Port],
    /// The number of operand ports that are optional or variadic.
    varying_operands: u8,
    pub results: &'static [Port],
    /// The attributes that belong to the op itself: `<{...}>` in the generic form.
    pub properties: &'static [Property],
    pub regions: Count,
    pub edges: Count,
    /// The ops that may end a block of this op's regions. An empty list allows any terminator.
    pub terminators: &'static [&'static str],
    /// Whether each region has at most one block.
    pub single_block: bool,
    /// The ops that may hold this one. An empty list allows any op.
    pub parents: &'static [&'static str],
    /// A rule that the fields above cannot state. If the meaning [is
    /// self-contained](Meaning::is_self_contained), it may look only at the op's own types and attributes.
    pub verify: Option<fn(&Check) -> CheckResult>,
}

/// How many regions or edges an op has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Exactly(usize),
    AtLeast(usize),
}

impl Count {
    pub fn admits(self, count: usize) -> bool {
        match self {
            Self::Exactly(wanted) => count == wanted,
            Self::AtLeast(least) => count >= least,
        }
    }
}

impl PartialEq for OpDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for OpDef {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}

/// A row with nothing but a name and a meaning.
pub const fn op(name: &'static str, meaning: Meaning) -> OpDef {
    BLANK_ROW.row(name, meaning)
}

/// The blank row from which a family of similar ops is described. [`OpDef::row`] then makes each member.
pub const BLANK_ROW: OpDef = OpDef {
    name: "",
    meaning: Meaning::Unknown,
    form: None,
    operands: &[],
    varying_operands: 0,
    results: &[],
    properties: &[],
    regions: Count::Exactly(0),
    edges: Count::Exactly(0),
    terminators: &[],
    single_block: false,
    parents: &[],
    verify: None,
};

impl OpDef {
    pub const fn row(self, name: &'static str, meaning: Meaning) -> Self {
        Self { name, meaning, ..self }
    }

    /// Whether the op is of the llvm dialect, and so handles LLVM's types only.
    #[inline]
    pub fn is_llvm(&self) -> bool {
        self.name.starts_with("llvm.")
    }

    pub const fn form(self, form: &'static str) -> Self {
        Self { form: Some(form), ..self }
    }

    pub const fn takes(self, operands: &'static [Port]) -> Self {
        let mut varying_operands = 0;
        let mut rest = operands;
        while let [port, others @ ..] = rest {
            varying_operands += !matches!(port.arity, Arity::One) as u8;
            rest = others;
        }
        Self { operands, varying_operands, ..self }
    }

    pub const fn gives(self, results: &'static [Port]) -> Self {
        Self { results, ..self }
    }

    pub const fn with(self, properties: &'static [Property]) -> Self {
        Self { properties, ..self }
    }

    pub const fn regions(self, regions: Count) -> Self {
        Self { regions, ..self }
    }

    /// Gives the op regions that have one block each, which ends in one of `terminators`.
    pub const fn blocks(self, regions: Count, terminators: &'static [&'static str]) -> Self {
        Self { regions, terminators, single_block: true, ..self }
    }

    pub const fn edges(self, edges: Count) -> Self {
        Self { edges, ..self }
    }

    pub const fn inside(self, parents: &'static [&'static str]) -> Self {
        Self { parents, ..self }
    }

    pub const fn verify(self, rule: fn(&Check) -> CheckResult) -> Self {
        Self { verify: Some(rule), ..self }
    }

    /// The ports of the operands, then those of the results.
    #[inline]
    pub fn ports(&self) -> impl Iterator<Item = (PortId, &'static Port)> + use<> {
        let operands = self.operands.iter().enumerate().map(|(n, port)| (PortId::Operand(n), port));
        operands.chain(self.results.iter().enumerate().map(|(n, port)| (PortId::Result(n), port)))
    }

    pub fn property(&self, name: &str) -> Option<&'static Property> {
        self.properties.iter().find(|property| property.name == name)
    }

    /// Whether an attribute `operandSegmentSizes` says how many operands each port has.
    #[inline]
    pub fn has_segments(&self) -> bool {
        self.varying_operands > 1
    }

    /// Whether the op has a body of its own, and sees no value from outside.
    pub fn is_isolated(&self) -> bool {
        use Meaning::{Function, Global, Module, SymbolAlias};
        matches!(self.meaning, Module | Function | Global | SymbolAlias) && self.regions == Count::Exactly(1)
    }
}
