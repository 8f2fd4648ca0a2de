//! The whole engine in WebAssembly.

mod library;

use wasm_bindgen::prelude::*;

pub use library::{Library, Opened};

#[wasm_bindgen]
#[derive(Default)]
pub struct Session(foreknown_worker::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Session::default()
    }

    pub fn answer(&mut self, request: JsValue) -> Result<JsValue, JsValue> {
        self.0.answer(request)
    }
}
