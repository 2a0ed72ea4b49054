//! What passes, the interpreter and the back end ask about memory and symbols, whatever the dialect.
//! Every query expects verified ops.

mod attributes;
mod big_numbers;
mod contents;
mod memory;
mod symbols;
mod views;

pub use attributes::{Attribute, ModuleFlag};
pub use contents::{Contents, Run};
pub use memory::{AddressOffset, Allocation};
pub use symbols::{Parameter, Visibility};
pub use views::{Factor, Product, View};
pub(crate) use views::{static_product, static_sum};
