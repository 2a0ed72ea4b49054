//! `explain`, and the lesson as an object that stays in WebAssembly between steps.

use phiground::{CodeStage, Diagnostic, ExplainOptions, Explanation, Notation};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{from_js, options_from, text_from, to_js};

#[derive(Serialize, Tsify)]
pub struct Explained {
    /// False if nothing could be explained. Then `diagnostics` says why, and there are no functions.
    ok: bool,
    diagnostics: Vec<Diagnostic>,
    #[serde(flatten)]
    explanation: Explanation,
}

/// The dominators, frontiers and merges of each function. Bad IR is a result, with `ok` false.
#[wasm_bindgen(unchecked_return_type = "Explained")]
pub fn explain(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    options: Option<Ts<ExplainOptions>>,
) -> Result<JsValue, JsValue> {
    let text = text_from(text)?;
    let options = options_from(options)?;
    let (explanation, errors) = match phiground::explain(&text, &options) {
        Ok(explanation) => (explanation, Vec::new()),
        Err(errors) => (
            Explanation { placement: options.placement.unwrap_or_default(), ..Explanation::default() },
            errors,
        ),
    };
    to_js(&Explained { ok: errors.is_empty(), diagnostics: Diagnostic::all(&errors, &text), explanation })
}

/// SSA construction for one function, step by step. Call `free` when you are done with it.
#[wasm_bindgen]
pub struct Lesson(Result<phiground::Lesson, Vec<Diagnostic>>);

#[wasm_bindgen]
impl Lesson {
    /// Bad IR gives a lesson that has `diagnostics`, and whose other methods give `null`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
        options: Option<Ts<ExplainOptions>>,
    ) -> Result<Self, JsValue> {
        let text = text_from(text)?;
        let options = options_from(options)?;
        Ok(Self(phiground::Lesson::new(&text, &options).map_err(|errors| Diagnostic::all(&errors, &text))))
    }

    #[wasm_bindgen(unchecked_return_type = "Diagnostic[]")]
    pub fn diagnostics(&self) -> Result<JsValue, JsValue> {
        to_js(self.0.as_ref().err().map_or(&[][..], Vec::as_slice))
    }

    #[wasm_bindgen(unchecked_return_type = "Outline | null")]
    pub fn outline(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.as_ref().ok().map(phiground::Lesson::outline))
    }

    /// Steps count from 0.
    #[wasm_bindgen(unchecked_return_type = "Frame | null")]
    pub fn frame(&mut self, step: usize, notation: Ts<Notation>) -> Result<JsValue, JsValue> {
        let notation = from_js(notation)?;
        to_js(&self.0.as_mut().ok().map(|lesson| lesson.frame(step, notation)))
    }

    /// The code before or after the whole lesson, beside tables of all that the lesson finds out.
    #[wasm_bindgen(unchecked_return_type = "Frame | null")]
    pub fn overview(&mut self, stage: Ts<CodeStage>, notation: Ts<Notation>) -> Result<JsValue, JsValue> {
        let stage = from_js(stage)?;
        let notation = from_js(notation)?;
        to_js(&self.0.as_mut().ok().map(|lesson| lesson.overview(stage, notation)))
    }

    /// Why the lesson's algorithm did what it did in a block, which is a position in the outline.
    #[wasm_bindgen(unchecked_return_type = "Inspection | null")]
    pub fn inspect(&self, block: usize) -> Result<JsValue, JsValue> {
        to_js(&self.0.as_ref().ok().and_then(|lesson| lesson.inspect(block)))
    }

    /// The room that each block's code takes at its largest.
    #[wasm_bindgen(unchecked_return_type = "Extent[] | null")]
    pub fn extents(&mut self, notation: Ts<Notation>) -> Result<JsValue, JsValue> {
        let notation = from_js(notation)?;
        to_js(&self.0.as_mut().ok().map(|lesson| lesson.extents(notation)))
    }

    /// Whether `member` is in the frontier of `block`, and why. Both are positions in the outline.
    #[wasm_bindgen(js_name = whyFrontier, unchecked_return_type = "Answer | null")]
    pub fn why_frontier(&self, block: usize, member: usize) -> Result<JsValue, JsValue> {
        to_js(&self.0.as_ref().ok().and_then(|lesson| lesson.why_frontier(block, member)))
    }

    /// Whether `slot` gets a merge in `block`, and why. Both are positions in the outline.
    #[wasm_bindgen(js_name = whyMerge, unchecked_return_type = "Answer | null")]
    pub fn why_merge(&self, block: usize, slot: usize) -> Result<JsValue, JsValue> {
        to_js(&self.0.as_ref().ok().and_then(|lesson| lesson.why_merge(block, slot)))
    }
}
