//! Results go to standard output, and everything else to standard error.

use super::hints;
use anyhow::Result;
use serde_json::{Value, json};
use std::io::{self, Write};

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
            let message = match hints::for_error(error) {
                Some(hint) => format!("{error:#}; {hint}"),
                None => format!("{error:#}"),
            };
            note(format!("error: {message}"));
            _ = self.result(json!({ "error": message }), []);
        }
    }
}

/// One line on standard error, which may be closed.
pub(super) fn note(line: impl AsRef<str>) {
    _ = writeln!(io::stderr(), "{}", crate::text::visible(line.as_ref()));
}

/// Numbers with spaces between.
pub(super) fn list(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// A result, to follow "the model says". The names in a value or a bound are quoted already.
pub(super) fn result(is_class: bool, result: &str) -> String {
    if is_class { crate::text::quoted(result) } else { format!("that {result}") }
}
