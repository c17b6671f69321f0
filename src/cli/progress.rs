//! Progress bars, and Ctrl-C.

use super::output::note;
use crate::Deriving;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

/// Shown only on a terminal, and in colour only without `NO_COLOR`.
pub(super) fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30.cyan} {pos}/{len}, {eta} left  {msg}");
    let bar = ProgressBar::new(length as u64).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.expect("the template is valid"))
}

/// From now on, says why a large model keeps the user waiting.
pub(super) fn show_derivations() {
    let bar = progress_bar(0);
    crate::on_deriving(move |event| match event {
        Deriving::Started { rows, steps } => {
            note(format!("Deriving the parameters for {rows} rows. This is done only once."));
            bar.reset();
            bar.set_length(steps as u64);
        }
        Deriving::Advanced => advance(&bar, bar.position() + 1),
        Deriving::Saved(path) => {
            bar.finish_and_clear();
            note(format!("They are kept in {}.", path.display()));
        }
        Deriving::NotSaved(error) => {
            bar.finish_and_clear();
            note(format!("They cannot be kept, so the next run derives them again: {error}"));
        }
    });
}

/// Shows how long work is going, and notices Ctrl-C.
pub(super) struct Watch {
    bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
}

impl Watch {
    /// From now on, the first Ctrl-C asks the work to stop, and a second ends the program.
    pub(super) fn new() -> Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register_conditional_shutdown(
            signal_hook::consts::SIGINT,
            130,
            interrupted.clone(),
        )?;
        signal_hook::flag::register(signal_hook::consts::SIGINT, interrupted.clone())?;
        Ok(Self { bar: progress_bar(1), interrupted })
    }

    pub(super) fn update(
        &self,
        done: usize,
        total: usize,
        status: Option<String>,
    ) -> ControlFlow<()> {
        self.bar.set_length(total as u64);
        self.bar.set_message(status.unwrap_or_default());
        advance(&self.bar, done as u64);
        if self.interrupted.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// Moves a bar on. Where it cannot be shown, as in a log, each tenth gets a line instead.
pub(super) fn advance(bar: &ProgressBar, position: u64) {
    let (before, length) = (bar.position(), bar.length().unwrap_or(0).max(1));
    bar.set_position(position);
    if bar.is_hidden()
        && (before == 0 && position > 0 || 10 * before / length < 10 * position / length)
    {
        note(
            format!("{position}/{length}, {} s left  {}", bar.eta().as_secs(), bar.message())
                .trim_end(),
        );
    }
}
