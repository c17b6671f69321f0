//! Results go to standard output, and everything else to standard error.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use std::{
    io::{self, Write},
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

#[derive(Clone, Copy)]
pub(super) struct Output {
    pub(super) json: bool,
}

impl Output {
    /// Prints a command's result in the form that was asked for.
    pub(super) fn result(self, json: Value, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let mut stdout = io::stdout().lock();
        if self.json {
            writeln!(stdout, "{}", crate::text::visible_in_json(&json.to_string()))?;
        } else {
            lines
                .into_iter()
                .try_for_each(|line| writeln!(stdout, "{}", crate::text::visible(&line)))?;
        }
        Ok(())
    }

    pub(super) fn error(self, error: &anyhow::Error) {
        // A reader that has seen enough, such as `head`, is not a fault to report.
        if error.downcast_ref::<io::Error>().is_none_or(|io| io.kind() != io::ErrorKind::BrokenPipe)
        {
            note(format!("error: {error:#}"));
            _ = self.result(json!({ "error": format!("{error:#}") }), []);
        }
    }
}

/// One line on standard error, which may be closed.
pub(super) fn note(line: impl AsRef<str>) {
    _ = writeln!(io::stderr(), "{}", crate::text::visible(line.as_ref()));
}

/// Shown only on a terminal, and in colour only without `NO_COLOR`.
pub(super) fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30.cyan} {pos}/{len}, {eta} left  {msg}");
    let bar = ProgressBar::new(length as u64).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.expect("the template is valid"))
}

/// Numbers with spaces between.
pub(super) fn list(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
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
