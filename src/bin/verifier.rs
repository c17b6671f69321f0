//! The verifier, for a worker or the npm package.

use wasm_bindgen::prelude::*;

/// Answers one request.
#[wasm_bindgen]
pub fn handle(request: JsValue) -> Result<JsValue, JsError> {
    zkwnn::web::checker::handle(request)
}

fn main() {
    zkwnn::web::start();
}
