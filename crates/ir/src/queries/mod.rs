//! What passes, the interpreter and the back end ask about memory and symbols, whatever the dialect.
//! Every query expects verified ops.

mod atomics;
mod attributes;
mod big_numbers;
mod computed_goto;
mod contents;
mod memory;
mod speculation;
mod symbols;
mod views;

pub use atomics::{AtomicOp, AtomicUpdate};
pub use attributes::{Attribute, ModuleFlag, is_known_to_return_twice};
pub use computed_goto::{BlockNumbers, GotoCase};
pub use contents::{Contents, Run};
pub use memory::{AddressOffset, Allocation};
pub use symbols::{Parameter, Visibility};
pub use views::{Factor, Product, View};
pub(crate) use views::{static_product, static_sum};
