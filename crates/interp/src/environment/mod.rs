//! A model of a program's environment, under which two programs can be compared.
//!
//! A function that neither the module nor the C library defines is *unknown*. What its `n`th call returns and
//! writes depends only on the seed and on `n`, so two programs that make the same calls get the same answers.
//! The calls are recorded with their arguments, as are volatile stores, since the environment sees both.
//! The recorded events and the program's output make up the *trace* of a run.

mod scanf;
mod stub;

use std::rc::Rc;

pub use stub::Stub;

use crate::datum::Datum;

/// The address of the function that the argument `function` stands for. No object has this address.
pub const UNKNOWN_FUNCTION: u64 = 3 << 36;
/// A run that makes more unknown calls than this is taken never to end. No more volatile stores are recorded.
pub const MAX_EVENTS: usize = 10_000;

/// What all modelled runs of a program share.
#[derive(Clone, Default)]
pub struct EnvironmentModel {
    /// Numbers that the programs test for. Unknown functions return them now and then.
    pub constants: Rc<[i64]>,
}

/// The events of one run that the environment can see, apart from its output.
#[derive(Clone, Debug, Default)]
pub struct ExternalEvents {
    pub calls: Vec<UnknownCall>,
    pub volatile_stores: Vec<Datum>,
}

#[derive(Clone, Debug)]
pub struct UnknownCall {
    /// The name of the function, without a sigil.
    pub callee: String,
    pub arguments: Vec<Datum>,
    pub results: Vec<Datum>,
    /// The number of bytes that the program had printed before the call.
    pub printed_before: usize,
}

/// How much of a trace a run has produced: bytes of output, and unknown calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TraceLength {
    pub printed: usize,
    pub calls: usize,
}

impl TraceLength {
    pub fn covers(self, other: Self) -> bool {
        self.printed >= other.printed && self.calls >= other.calls
    }
}

impl UnknownCall {
    /// Whether `other` may stand in for this call.
    pub fn allows(&self, other: &Self) -> bool {
        self.callee == other.callee && Datum::all_allow(&self.arguments, &other.arguments)
    }

    /// The call with its result, as in `coin() = 1`.
    pub fn with_answer(&self) -> String {
        self.results.iter().fold(crate::refinement::quote(self), |text, result| format!("{text} = {result}"))
    }
}

impl std::fmt::Display for UnknownCall {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let arguments: Vec<String> = self.arguments.iter().map(Datum::to_string).collect();
        write!(out, "{}({})", self.callee, arguments.join(", "))
    }
}

/// The initial bytes of a variable that another module defines: small numbers, or an opaque address.
pub fn external_variable(size: u64, is_pointer: bool) -> Vec<u8> {
    if is_pointer {
        UNKNOWN_FUNCTION.to_le_bytes().into()
    } else {
        (0..size).map(|offset| if offset % 8 == 0 { 3 + (offset / 8 % 5) as u8 } else { 0 }).collect()
    }
}
