//! The Rust half of recovering from a crash. `js/instance.ts` is the other half, and explains the whole.

use wasm_bindgen::prelude::*;

/// A panic would end in the same trap as a failed allocation. Throwing first keeps the panic's message.
#[wasm_bindgen(start, skip_typescript)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// Makes the bindings start a new instance at the next call of any export. Only the package itself calls this.
// This function runs in an instance that has crashed, so it must use neither the stack nor the heap.
#[wasm_bindgen(js_name = retireInstance)]
pub fn retire_instance() {
    wasm_bindgen::handler::schedule_reinit();
}

/// Does nothing, and so serves as the call that starts the new instance. Only the package itself calls this.
#[wasm_bindgen(js_name = enterInstance)]
pub fn enter_instance() {}
