//! The prover, for a worker or the npm package. It is built with and without threads.

use wasm_bindgen::prelude::*;

/// Answers one request.
#[wasm_bindgen]
pub async fn handle(
    request: JsValue,
    on_stage: Option<js_sys::Function>,
) -> Result<JsValue, JsError> {
    zkwnn::web::service::handle(request, on_stage).await
}

fn main() {
    zkwnn::web::start();
}
