//! The places where a proof can be computed.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Where a proof is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Backend {
    /// The faster of `cpu` and `gpu` on this device, and never a software GPU.
    #[default]
    Auto,
    /// Our prover, on all CPU threads and the best vector instructions.
    Cpu,
    /// Our prover, with its multi-scalar multiplications on WebGPU.
    Gpu,
    /// halo2's own prover.
    Reference,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
