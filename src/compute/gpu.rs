//! WebGPU, natively and in the browser, within its default limits.

#[cfg(target_arch = "wasm32")]
mod browser;
mod device;
mod infer;
mod msm;
mod schedule;
#[cfg(test)]
mod tests;

pub use device::{Gpu, GpuError};
pub use infer::GpuModel;
pub(crate) use msm::GpuTable;
