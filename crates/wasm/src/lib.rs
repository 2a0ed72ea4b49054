//! The Rust API as JavaScript functions. Their doc comments end up in the TypeScript declarations.

mod crash;
mod lesson;
mod running;

use js_sys::{Reflect, TypeError, Uint32Array};
use phiground::{Maps, Options, SourceMap, VariableMap};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsValue) -> Vec<u8>;
}

/// Reads, verifies, transforms and compiles `text`. Bad IR is a result, with `verifier.ok` false.
/// An argument of the wrong type throws a `TypeError`, and running out of memory a `CrashError`.
#[wasm_bindgen(unchecked_return_type = "Compilation")]
pub fn compile(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    options: Option<Ts<Options>>,
) -> Result<JsValue, JsValue> {
    let mut compilation = phiground::compile(&text_from(text)?, &options_from(options)?);
    // serde would pass the maps number by number; a typed array is one copy.
    let maps = std::mem::take(&mut compilation.maps);
    let result = to_js(&compilation)?;
    fill_maps(&Reflect::get(&result, &"maps".into())?, maps)?;
    Ok(result)
}

/// Every pass and preset that the `passes` option may name.
#[wasm_bindgen(unchecked_return_type = "PassInfo[]")]
pub fn passes() -> Result<JsValue, JsValue> {
    to_js(&phiground::passes())
}

fn text_from(text: JsValue) -> Result<String, JsValue> {
    if !text.is_string() {
        return Err(TypeError::new("the text must be a string").into());
    }
    // wasm-bindgen's own conversion copies one character at a time.
    Ok(String::from_utf8(TextEncoder::new().encode(&text)).map_err(JsError::from)?)
}

fn options_from<T: Tsify + DeserializeOwned + Default>(options: Option<Ts<T>>) -> Result<T, JsValue> {
    Ok(options.map(from_js).transpose()?.unwrap_or_default())
}

/// A bad argument must be a `TypeError`, since `js/instance.ts` takes any other exception for a crash.
fn from_js<T: Tsify + DeserializeOwned>(value: Ts<T>) -> Result<T, JsValue> {
    serde_wasm_bindgen::from_value(value.into()).map_err(|error| {
        let message = js_sys::Error::from(JsValue::from(error)).message();
        TypeError::new(&String::from(message)).into()
    })
}

fn to_js(value: &(impl Serialize + ?Sized)) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn fill_maps(target: &JsValue, maps: Maps) -> Result<(), JsValue> {
    let Maps { input, ir, asm, mut debug, variables, directives } = maps;
    let get = |field: &str| Reflect::get(target, &field.into());
    for (pane, SourceMap { ops, values, changed, symbols }) in [("input", input), ("ir", ir), ("asm", asm)] {
        set_arrays(
            &get(pane)?,
            &[("ops", ops), ("values", values), ("changed", changed), ("symbols", symbols)],
        )?;
    }
    let VariableMap { ops, values, owned } = variables;
    set_arrays(&get("variables")?, &[("ops", ops), ("values", values), ("owned", owned)])?;
    let debug_ops = std::mem::take(&mut debug.ops);
    Reflect::set(target, &"debug".into(), &to_js(&debug)?)?;
    set_arrays(&get("debug")?, &[("ops", debug_ops)])?;
    set_arrays(target, &[("directives", directives)])
}

fn set_arrays(target: &JsValue, fields: &[(&str, Vec<u32>)]) -> Result<(), JsValue> {
    for (field, numbers) in fields {
        Reflect::set(target, &(*field).into(), &Uint32Array::from(numbers.as_slice()))?;
    }
    Ok(())
}
