//! The verifier, for a worker or the npm package.

use std::{arch::wasm32::memory_size, hint::black_box};
use wasm_bindgen::prelude::*;

/// Answers one request, or else asks for the parameters that it needs.
#[wasm_bindgen]
pub fn handle(request: JsValue, parameters: Option<Vec<u8>>) -> Result<JsValue, JsError> {
    zkwnn::web::checker::handle(request, parameters)
}

/// Room for the argument of `prepare`. The snapshot is made without the usual JavaScript bindings.
#[wasm_bindgen]
pub fn allocate(length: usize) -> *mut u8 {
    vec![0; length].leak().as_mut_ptr()
}

/// For scripts/snapshot.js, which calls it once, at build time.
#[wasm_bindgen]
pub fn prepare(parameters: Vec<u8>) {
    zkwnn::web::checker::prepare(parameters);
    zero_free_memory();
}

/// What has been freed would be shipped too, unless it is zeros. So all of it is taken for good, in
/// ever smaller blocks, each size until the memory has to grow.
fn zero_free_memory() {
    for size in [1 << 16, 1 << 12, 1 << 8, 1 << 5, 1] {
        let pages = memory_size(0);
        while memory_size(0) == pages {
            black_box(vec![0u8; size].leak());
        }
    }
}

fn main() {
    zkwnn::web::start();
}
