//! The browser's side: the page, and the two services that its workers and the npm package run.

pub mod checker;
pub mod page;
// Linting it with the rest saves checking every dependency again for atomics.
#[cfg(any(feature = "threads", clippy))]
pub mod pool;
mod protocol;
pub mod service;
mod state;

/// Sends a panic's message to the console. Every wasm binary starts with it.
pub fn start() {
    console_error_panic_hook::set_once();
}
