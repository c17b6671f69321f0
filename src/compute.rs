//! The arithmetic behind a proof, on the CPU's vector units and on a GPU.
//!
//! None of it is trusted: halo2's verifier checks whatever it produces.

pub(crate) mod cpu_msm;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
pub(crate) mod inverses;
pub(crate) mod msm;
pub(crate) mod ntt;
pub(crate) mod packed;
#[cfg(test)]
mod tests;

#[cfg(feature = "gpu")]
pub use gpu::{Gpu, GpuError, GpuModel};
pub use packed::Vectors;
pub use rayon::current_num_threads as threads;
