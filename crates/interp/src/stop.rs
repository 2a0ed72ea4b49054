//! Why a run ends before its function returns.

use phiground_ir::Span;
use phiground_ir::eval::UndefinedBehaviour;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    UndefinedBehaviour,
    /// The program gave up: `abort`, a trap or a failed assertion.
    Aborted,
    /// The run reached something that the interpreter does not implement.
    Unsupported,
    OutOfFuel,
    /// The run needs more memory, output or call depth than it may have.
    OverLimit,
}

/// An early end of a run. A stop has no span: the machine adds that of the op that was running.
#[derive(Clone, Debug)]
pub enum Stop {
    Exit(i32, Cleanup),
    Fault(Box<Fault>),
}

/// What C does between a call that ends the program and the end itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleanup {
    /// `exit` runs the handlers of `atexit` and the destructors, and flushes the output.
    Full,
    /// `quick_exit` runs only the handlers of `at_quick_exit`.
    Quick,
    /// `_Exit` does nothing.
    None,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub message: String,
    /// Where the memory in question was allocated.
    pub allocation: Option<Span>,
    pub is_about_poison: bool,
}

pub type Result<T> = std::result::Result<T, Stop>;

impl Fault {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), allocation: None, is_about_poison: false }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl From<UndefinedBehaviour> for Stop {
    #[cold]
    fn from(behaviour: UndefinedBehaviour) -> Self {
        Self::undefined(behaviour.to_string())
    }
}

impl Stop {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Fault::new(cause, message).into()
    }

    pub fn undefined(message: impl Into<String>) -> Self {
        Self::new(Cause::UndefinedBehaviour, message)
    }

    /// `what` completes "the interpreter cannot run ...".
    pub fn unsupported(what: impl std::fmt::Display) -> Self {
        Self::new(Cause::Unsupported, format!("not supported: the interpreter cannot run {what}"))
    }

    /// The stop for a use that needs a defined value, such as a branch, and gets undefined bits.
    #[cold]
    pub fn undefined_value(what: &str, is_poison: bool) -> Self {
        let message = format!("{what} is {}", if is_poison { "poison" } else { "uninitialised" });
        Fault { is_about_poison: is_poison, ..Fault::new(Cause::UndefinedBehaviour, message) }.into()
    }
}
