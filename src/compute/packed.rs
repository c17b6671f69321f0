//! Several field elements as one value. Every heavy algorithm is written once, over [`Packed`].

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod ifma;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32", test))]
mod limbs;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32", test))]
mod montgomery;
pub(crate) mod portable;
#[cfg(any(target_arch = "aarch64", target_arch = "wasm32", test))]
pub(crate) mod simd128;
mod traits;

#[cfg(any(feature = "gpu", test))]
pub(crate) use traits::Pasta;
pub(crate) use traits::{MAX_WIDTH, Packed};

/// The ways that this build can do field arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Vectors {
    /// Eight elements at once with AVX-512 IFMA. Only [`Vectors::available`] makes it.
    #[cfg(target_arch = "x86_64")]
    #[non_exhaustive]
    Ifma,
    /// Eight elements at once with AVX2. Only [`Vectors::available`] makes it.
    #[cfg(target_arch = "x86_64")]
    #[non_exhaustive]
    Avx2,
    /// 64-bit limbs, by `pasta_curves`.
    #[cfg(not(target_arch = "wasm32"))]
    Portable,
    /// Four elements at once in 128-bit registers: ARM's NEON, or WebAssembly's SIMD128.
    #[cfg(any(target_arch = "aarch64", target_arch = "wasm32", test))]
    Simd128,
}

impl Vectors {
    /// Those that this CPU can run, fastest first.
    pub fn available() -> Vec<Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            ifma::is_supported().then_some(Self::Ifma),
            #[cfg(target_arch = "x86_64")]
            avx2::is_supported().then_some(Self::Avx2),
            #[cfg(any(target_arch = "aarch64", target_arch = "wasm32", test))]
            Some(Self::Simd128),
            #[cfg(not(target_arch = "wasm32"))]
            Some(Self::Portable),
        ];
        all.into_iter().flatten().collect()
    }

    /// The fastest on this CPU.
    pub fn best() -> Self {
        Self::available()[0]
    }
}

/// Evaluates `$body` with `$name<F>` standing for the [`Packed`] type of some [`Vectors`].
///
/// Nothing else may name the x86-64 types: their `unsafe` blocks rest on the checks here.
macro_rules! with_packed {
    ($vectors:expr, $name:ident => $body:expr) => {
        match $vectors {
            #[cfg(target_arch = "x86_64")]
            $crate::compute::Vectors::Ifma => {
                assert!($crate::compute::packed::ifma::is_supported());
                use $crate::compute::packed::ifma::Ifma as $name;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::compute::Vectors::Avx2 => {
                assert!($crate::compute::packed::avx2::is_supported());
                use $crate::compute::packed::avx2::Avx2 as $name;
                $body
            }
            #[cfg(not(target_arch = "wasm32"))]
            $crate::compute::Vectors::Portable => {
                use $crate::compute::packed::portable::Portable as $name;
                $body
            }
            #[cfg(any(target_arch = "aarch64", target_arch = "wasm32", test))]
            $crate::compute::Vectors::Simd128 => {
                use $crate::compute::packed::simd128::Simd128 as $name;
                $body
            }
        }
    };
}
pub(crate) use with_packed;
