//! What passes, the interpreter and the back end ask about memory, symbols and debug records, whatever
//! the dialect. All of it expects verified ops.

mod contents;
mod debug;
mod memory;
mod symbols;

pub use contents::{Contents, Run};
pub use memory::{AddressOffset, Allocation};
pub use symbols::Parameter;
