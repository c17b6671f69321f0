//! halo2's public parameters: curve points that come from a hash, so nobody knows a secret.
//!
//! Deriving them takes seconds, so the usual sizes are shipped. A test derives them again.

use crate::{circuit::Layout, field::Fp};
use group::GroupEncoding;
use halo2_proofs::{
    arithmetic::{CurveExt, best_multiexp},
    pasta::{Eq, EqAffine},
    poly::commitment::Params,
};
use std::{ops::Range, sync::OnceLock};

pub(super) const SIZES: usize = Layout::MAX_K as usize + 1;
/// The bytes of the `k` that starts an encoding.
pub(super) const HEADER: usize = 4;

pub(super) fn shipped(k: u32) -> Option<&'static [u8]> {
    macro_rules! file {
        ($name:literal) => {
            Some(include_bytes!(concat!("../../assets/params/", $name)))
        };
    }
    match k {
        10 => file!("10.bin"),
        // A page should download only what the built-in model needs.
        _ if cfg!(target_arch = "wasm32") => None,
        8 => file!("8.bin"),
        9 => file!("9.bin"),
        11 => file!("11.bin"),
        12 => file!("12.bin"),
        13 => file!("13.bin"),
        14 => file!("14.bin"),
        _ => None,
    }
}

/// The encoded parameters, for the sizes that this build does not derive in every process.
fn stored(k: u32) -> Option<&'static [u8]> {
    cfg_select! {
        feature = "web" => Some(super::web::encoded(k)),
        feature = "disk" => shipped(k).or_else(|| super::cache::get(k)),
        _ => shipped(k),
    }
}

/// The parameters for 2^k rows.
pub(crate) fn get(k: u32) -> &'static Params<EqAffine> {
    static CACHE: [OnceLock<Params<EqAffine>>; SIZES] = [const { OnceLock::new() }; SIZES];
    let cached = &CACHE[k as usize];
    // Not `get_or_init`: halo2 runs other threads' work while it waits, which could come back here.
    cached.get().unwrap_or_else(|| {
        let params = stored(k).map_or_else(|| Params::new(k), decode);
        cached.get_or_init(|| params)
    })
}

/// Parameters that serve to verify a proof with an instance of so many rows, and perhaps for no more.
#[cfg_attr(not(feature = "web"), expect(unused_variables))]
pub(crate) fn for_verifying(k: u32, instance_rows: usize) -> &'static Params<EqAffine> {
    #[cfg(feature = "web")]
    if let Some(params) = super::web::prepared(k, instance_rows) {
        return params;
    }
    get(k)
}

/// The compressed points: the coefficient basis, the Lagrange basis, then W, which blinds, and U.
pub(crate) fn points(k: u32) -> std::borrow::Cow<'static, [[u8; 32]]> {
    match stored(k) {
        Some(bytes) => bytes[HEADER..].as_chunks().0.into(),
        None => encode(get(k))[HEADER..].as_chunks().0.to_vec().into(),
    }
}

/// One of [`points`].
pub(crate) fn point(k: u32, index: usize) -> EqAffine {
    decompress(&points(k)[index])
}

/// The Lagrange bases of some rows, and then W.
pub(crate) fn bases(k: u32, rows: Range<usize>) -> Vec<EqAffine> {
    let points = points(k);
    points[1 << k..][rows].iter().map(decompress).chain([blinding()]).collect()
}

/// Σ scalar·point, as halo2's verifier computes it.
pub(crate) fn combine(scalars: &[Fp], points: &[EqAffine]) -> Eq {
    Eq::try_multiexp_vartime(scalars, points).unwrap_or_else(|| best_multiexp(scalars, points))
}

/// Whether this build has the parameters for 2^k rows without deriving them.
#[cfg(feature = "prover")]
pub(crate) fn is_shipped(k: u32) -> bool {
    shipped(k).is_some()
}

fn decompress(point: &[u8; 32]) -> EqAffine {
    EqAffine::from_bytes(point).expect("parameters are curve points")
}

/// W, which is the same for every size, so that no size need be loaded for it.
pub(crate) fn blinding() -> EqAffine {
    const W: [u8; 32] = {
        let (_, points) = include_bytes!("../../assets/params/8.bin").split_at(HEADER);
        points.as_chunks().0[2 << 8]
    };
    decompress(&W)
}

/// Parameters with a Lagrange basis of our choice, the usual W, and no other point.
pub(super) fn with_lagrange_basis(k: u32, basis: &[EqAffine]) -> Params<EqAffine> {
    let rows = 1 << k;
    let w = 2 * rows;
    let u = w + 1;
    // Zeros encode the identity.
    let mut points = vec![[0; 32]; u + 1];
    for (point, base) in points[rows..].iter_mut().zip(basis) {
        *point = base.to_bytes();
    }
    points[w] = blinding().to_bytes();
    decode(&[&k.to_le_bytes(), points.as_flattened()].concat())
}

pub(super) fn encode(params: &Params<EqAffine>) -> Vec<u8> {
    let mut bytes = Vec::new();
    params.write(&mut bytes).expect("a vector has room for anything");
    bytes
}

pub(super) fn decode(mut bytes: &[u8]) -> Params<EqAffine> {
    Params::read(&mut bytes).expect("parameters are curve points")
}
