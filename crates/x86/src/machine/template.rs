//! The text of a statement of inline assembly, with a hole for each operand that is not yet known as text.

use super::Size;
use crate::Syntax;

pub struct Template {
    /// The syntax that the text is written in, whichever the listing has.
    pub syntax: Syntax,
    pub fragments: Vec<Fragment>,
}

pub enum Fragment {
    Text(String),
    /// A position among the arguments of the statement's instruction, and the way to write that argument.
    Arg(usize, ArgStyle),
}

#[derive(Clone, Copy)]
pub enum ArgStyle {
    Register(Size),
    /// The register's name without the `%` of AT&T syntax.
    BareRegister(Size),
    /// `ah`, `bh`, `ch` or `dh`.
    HighByte,
    /// The memory that a register points at, or the memory that lies this many bytes past a memory operand.
    Memory(i32),
    /// The name of a symbol with its offset, and nothing around it.
    Symbol,
}
