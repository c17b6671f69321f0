//! The native half of the Python package. src/python/package is the half that users see.
//!
//! Options and reports cross as JSON, and files as bytes.

mod model;
mod prover;
mod table;
mod verifier;
mod work;

use pyo3::{create_exception, exceptions::PyValueError, prelude::*};

create_exception!(zkwnn, Error, PyValueError, "An input, model or option cannot be used.");

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Error,
        model::{Input, Model},
        prover::Prover,
        table::{Frame, train},
        verifier::Verifier,
    };
    use crate::attest::IssuerSecret;
    use pyo3::prelude::*;
    use std::{ffi::OsString, io::Write};

    /// Runs the command line, and gives its exit status.
    #[pyfunction]
    fn main(arguments: Vec<OsString>) -> u8 {
        let status = crate::cli::main(arguments);
        // As when a program of Rust's own ends. A reader that has gone changes no verdict.
        _ = std::io::stdout().flush();
        status
    }

    /// The secret file, and the public one.
    #[pyfunction]
    fn new_issuer(py: Python<'_>, name: String) -> PyResult<(Vec<u8>, String)> {
        super::work::run(py, move |_| {
            let secret = IssuerSecret::generate()?;
            Ok((secret.to_bytes(), secret.issuer(&name).to_text()))
        })
    }
}
