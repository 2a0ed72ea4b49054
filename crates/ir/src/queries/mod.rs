//! What passes, the interpreter and the back end ask about memory, symbols and debug records, whatever
//! the dialect. All of it expects verified ops.

mod attributes;
mod contents;
mod debug;
mod memory;
mod symbols;
mod views;

pub use attributes::{Attribute, ModuleFlag};
pub use contents::{Contents, Run};
pub use memory::{AddressOffset, Allocation};
pub use symbols::{Parameter, Visibility};
pub use views::{Factor, Product, View};
pub(crate) use views::{static_product, static_sum};
