//! The bindings that use the interpreter: `run`, `compare`, `grade` and `functions`.

use js_sys::{Array, Function};
use phiground::{CompareOptions, GradeOptions, Progress, RunOptions};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::{options_from, text_from, to_js};

/// Runs the passes on `text`, and then one of its functions. It returns only when the run is over, so a
/// page should call it in a worker. Bad IR and undefined behaviour are results, with `ok` false.
#[wasm_bindgen(unchecked_return_type = "RunResult")]
pub fn run(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    options: Option<Ts<RunOptions>>,
) -> Result<JsValue, JsValue> {
    to_js(&phiground::run(&text_from(text)?, &options_from(options)?))
}

/// The package's `compare` wraps this function, and passes a `report` that never throws.
#[wasm_bindgen(unchecked_return_type = "Comparison")]
pub fn compare(
    #[wasm_bindgen(unchecked_param_type = "string")] original: JsValue,
    #[wasm_bindgen(unchecked_param_type = "string")] candidate: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(progress: Progress) => void")] report: &Function,
    options: Option<Ts<CompareOptions>>,
) -> Result<JsValue, JsValue> {
    let original = text_from(original)?;
    let candidate = text_from(candidate)?;
    let options = options_from(options)?;
    to_js(&phiground::compare_with_progress(&original, &candidate, &options, reporter(report)))
}

/// The package's `grade` wraps this function, and passes a `report` that never throws.
#[wasm_bindgen(unchecked_return_type = "Grading")]
pub fn grade(
    #[wasm_bindgen(unchecked_param_type = "string")] original: JsValue,
    #[wasm_bindgen(unchecked_param_type = "string[]")] submissions: &Array,
    #[wasm_bindgen(unchecked_param_type = "(progress: Progress) => void")] report: &Function,
    options: Option<Ts<GradeOptions>>,
) -> Result<JsValue, JsValue> {
    let original = text_from(original)?;
    let submissions: Vec<String> = submissions.iter().map(text_from).collect::<Result<_, _>>()?;
    let submissions: Vec<&str> = submissions.iter().map(String::as_str).collect();
    to_js(&phiground::grade_with_progress(&original, &submissions, &options_from(options)?, reporter(report)))
}

/// Wraps a JavaScript callback as a receiver of progress.
fn reporter(report: &Function) -> impl FnMut(Progress) {
    |progress| _ = to_js(&progress).and_then(|progress| report.call1(&JsValue::UNDEFINED, &progress))
}

/// Lists the functions that `text` defines, starting with the one that `run` calls by default. The list is empty if
/// the text has errors.
#[wasm_bindgen(unchecked_return_type = "FunctionInfo[]")]
pub fn functions(#[wasm_bindgen(unchecked_param_type = "string")] text: JsValue) -> Result<JsValue, JsValue> {
    to_js(&phiground::functions(&text_from(text)?, None))
}
