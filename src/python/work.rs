//! Runs the library's work off Python's thread, which stays free for other threads and for Ctrl-C.

use super::Error;
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{
    ops::ControlFlow,
    panic::{AssertUnwindSafe, catch_unwind},
    process,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);
/// As a program's main thread has, which is where the command line runs the same work.
const STACK_BYTES: usize = 8 << 20;

/// Whether the caller is still waiting.
#[derive(Clone, Default)]
pub(super) struct Caller(Arc<AtomicBool>);

impl Caller {
    pub(super) fn waits(&self) -> ControlFlow<()> {
        if self.0.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// A signal's exception is raised at once. Work that never asks its [`Caller`] then ends unheeded.
pub(super) fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Caller) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    let caller = Caller::default();
    let (sender, mut receiver) = mpsc::channel();
    let seen_by_work = caller.clone();
    pool()?.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&seen_by_work)))));
    loop {
        let receiver = &mut receiver;
        if let Ok(outcome) = py.detach(move || receiver.recv_timeout(BETWEEN_SIGNAL_CHECKS)) {
            let outcome =
                outcome.map_err(|_| PyRuntimeError::new_err("zkwnn met a fault of its own"))?;
            return outcome.map_err(|error| Error::new_err(error.to_string()));
        }
        py.check_signals().inspect_err(|_| caller.0.store(true, Ordering::Relaxed))?;
    }
}

/// A forked process has none of its parent's threads, so rayon's global pool would hang there.
fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().expect("no holder panics");
    if let Some((owner, pool)) = *known
        && owner == process::id()
    {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let pool =
        Box::leak(Box::new(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?));
    *known = Some((process::id(), pool));
    Ok(pool)
}
