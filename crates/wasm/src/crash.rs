//! The Rust half of recovering from a crash. `js/instance.ts` is the other half, and explains the whole.

use wasm_bindgen::prelude::*;

/// A panic would end in the same trap as a failed allocation. Throwing first keeps the panic's message.
#[wasm_bindgen(start, skip_typescript)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// For the package's own use: has the bindings start a new instance at the next call of any export.
// This function runs in an instance that has crashed, so it must use neither the stack nor the heap.
#[wasm_bindgen(js_name = retireInstance)]
pub fn retire_instance() {
    wasm_bindgen::handler::schedule_reinit();
}

/// For the package's own use: does nothing but be that next call.
#[wasm_bindgen(js_name = enterInstance)]
pub fn enter_instance() {}
