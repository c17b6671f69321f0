//! Gives rayon its threads. Each is a web worker that shares this module's memory.

use rayon::{ThreadBuilder, ThreadPoolBuilder};
use std::sync::{Condvar, Mutex};
use wasm_bindgen::{JsError, prelude::wasm_bindgen};

static WAITING: Mutex<Vec<ThreadBuilder>> = Mutex::new(Vec::new());
static ADDED: Condvar = Condvar::new();

/// Starts a pool of this thread and `helpers` others, each of which calls [`join_pool`].
#[wasm_bindgen(js_name = startPool)]
pub fn start_pool(helpers: usize) -> Result<(), JsError> {
    let pool = ThreadPoolBuilder::new()
        .num_threads(helpers + 1)
        .use_current_thread()
        .spawn_handler(|thread| {
            WAITING.lock().expect("no holder panics").push(thread);
            ADDED.notify_one();
            Ok(())
        });
    Ok(pool.build_global()?)
}

/// Works for the pool, and never returns.
#[wasm_bindgen(js_name = joinPool)]
pub fn join_pool() {
    let waiting =
        ADDED.wait_while(WAITING.lock().expect("no holder panics"), |waiting| waiting.is_empty());
    let thread = waiting.expect("no holder panics").pop();
    thread.expect("the wait ended").run();
}
