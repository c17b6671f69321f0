//! Parameters in a browser, where bytes and square roots both delay a verdict.
//!
//! A plain check reads the whole coefficient basis, but the Lagrange basis only on the instance's
//! rows. The verifier's binary is shipped with that much for the built-in model, already decompressed.
//! It is given any others when it asks, so only the prover's binary has the code to derive them.

use super::params::{self, HEADER, SIZES};
use halo2_proofs::{pasta::EqAffine, poly::commitment::Params};
use std::sync::OnceLock;

/// The built-in model's size.
const K: u32 = 10;
/// The rows whose Lagrange bases are prepared. Any others are the identity there, so a longer
/// instance would go partly unchecked.
const PREPARED_ROWS: usize = 32;

static ENCODED: [OnceLock<Vec<u8>>; SIZES] = [const { OnceLock::new() }; SIZES];
static MAKE: OnceLock<fn(u32) -> Vec<u8>> = OnceLock::new();
static PREPARED: OnceLock<Params<EqAffine>> = OnceLock::new();

/// Has this binary make its own parameters. One that never calls this links no code for that.
pub(crate) fn make_as_needed() {
    MAKE.get_or_init(|| {
        |k| params::shipped(k).map_or_else(|| params::encode(&Params::new(k)), <[u8]>::to_vec)
    });
}

/// Takes the [`encoded`] parameters for 2^k rows, from the site or package that holds this binary.
/// They are trusted as its code is.
pub(crate) fn provide(k: u32, encoded: Vec<u8>) {
    ENCODED[k as usize].get_or_init(|| encoded);
}

pub(crate) fn is_provided(k: u32) -> bool {
    ENCODED[k as usize].get().is_some()
}

pub(crate) fn encoded(k: u32) -> &'static [u8] {
    if !is_provided(k) {
        provide(k, MAKE.get().expect("a verifier asks for them first")(k));
    }
    ENCODED[k as usize].get().expect("they have just been provided")
}

/// Keeps what a plain check needs of the built-in model's encoded parameters.
pub(crate) fn prepare(mut encoded: Vec<u8>) {
    let (points, _) = encoded[HEADER..].as_chunks_mut::<32>();
    let lagrange_basis = &mut points[1 << K..2 << K];
    // Zeros encode the identity.
    lagrange_basis[PREPARED_ROWS..].fill([0; 32]);
    PREPARED.get_or_init(|| params::decode(&encoded));
}

pub(crate) fn prepared(k: u32, instance_rows: usize) -> Option<&'static Params<EqAffine>> {
    PREPARED.get().filter(|_| k == K && instance_rows <= PREPARED_ROWS)
}
