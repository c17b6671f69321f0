//! Shows that a proof's seal S and an issuer's commitment A hold the same input.
//!
//! They do exactly if S − A lies in the span of W and the blinding rows' bases. This is Schnorr's
//! proof of that. Some circuits have so many blinding rows that the response would be long, and it
//! is then halved as in an inner product argument. All arithmetic is the libraries' own.

use crate::{circuit::Layout, field::Fp, proof::Chunk, proof_system::params};
use ff::{FromUniformBytes, PrimeField};
use group::GroupEncoding;
use halo2_proofs::pasta::{Eq, EqAffine};
use pasta_curves::arithmetic::VartimeField;

/// The response is halved until the tie has no more points and scalars than this,
const MOST_ELEMENTS: usize = 9;
/// or until a halving, which adds two points, would save nothing.
const SHORTEST_HALVED: usize = 6;

type Challenge = [u8; 16];

/// A proof that a seal holds the attested input. It shows nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tie {
    /// A hash of the statement, halo2's transcript and the commitment to the nonces.
    pub challenge: Challenge,
    /// Two points for each halving, and then the response.
    pub elements: Vec<[u8; 32]>,
}

/// The length of the response before each halving, and last, after them all.
fn lengths(bases: usize) -> Vec<usize> {
    let mut lengths = vec![bases];
    let mut length = bases;
    while length >= SHORTEST_HALVED && length + 2 * (lengths.len() - 1) > MOST_ELEMENTS {
        length = length.div_ceil(2);
        lengths.push(length);
    }
    lengths
}

/// Those of the blinding rows, and then W.
fn bases(layout: Layout) -> Vec<EqAffine> {
    params::bases(layout.k, layout.usable_rows()..layout.rows())
}

fn challenge(chunk: &Chunk, nonces: Eq) -> Challenge {
    let mut hash = blake2b_simd::Params::new().personal(b"zkwnn tie").hash_length(16).to_state();
    hash.update(&chunk.signed_part()).update(&nonces.to_bytes());
    hash.finalize().as_bytes().try_into().expect("16 bytes were asked for")
}

fn as_scalar(challenge: Challenge) -> Fp {
    Fp::from_u128(u128::from_le_bytes(challenge))
}

/// The factor of the last halving among `cross_terms`, and its inverse.
fn factors(challenge: Challenge, cross_terms: &[[u8; 32]]) -> Option<[Fp; 2]> {
    let mut hash = blake2b_simd::Params::new().personal(b"zkwnn tie halved").to_state();
    hash.update(&challenge).update(cross_terms.as_flattened());
    let factor = Fp::from_uniform_bytes(hash.finalize().as_array());
    Some([factor, factor.invert_vartime()?])
}

impl Tie {
    /// `difference` is S − A by its coefficients on the bases, and `nonces` are as many fresh
    /// random scalars.
    #[cfg(feature = "prover")]
    pub(crate) fn new(chunk: &Chunk, layout: Layout, difference: &[Fp], nonces: &[Fp]) -> Self {
        let mut bases = bases(layout);
        let challenge = challenge(chunk, params::combine(nonces, &bases));
        let respond = |(nonce, secret)| nonce + as_scalar(challenge) * secret;
        let mut response: Vec<Fp> = nonces.iter().zip(difference).map(respond).collect();

        let mut elements = Vec::new();
        for &half in &lengths(bases.len())[1..] {
            let high_response = response.split_off(half);
            let high_bases = bases.split_off(half);
            let pairs = high_bases.len();
            elements.push(params::combine(&response[..pairs], &high_bases).to_bytes());
            elements.push(params::combine(&high_response, &bases[..pairs]).to_bytes());

            let [factor, inverse] = factors(challenge, &elements).expect("no hash is zero");
            for pair in 0..pairs {
                response[pair] += factor * high_response[pair];
                bases[pair] =
                    (params::combine(&[inverse], &high_bases[pair..=pair]) + bases[pair]).into();
            }
        }
        elements.extend(response.iter().map(Fp::to_repr));
        Self { challenge, elements }
    }

    /// Whether the seal of `chunk`, whose transcript is whole, holds what `commitment` does.
    pub(crate) fn holds(&self, chunk: &Chunk, layout: Layout, commitment: &[u8; 32]) -> bool {
        let nonces = self.commitment_to_nonces(chunk, layout, commitment);
        nonces.is_some_and(|nonces| challenge(chunk, nonces) == self.challenge)
    }

    /// ⟨response, halved bases⟩ − Σ (L/u + u·R) − c·(S − A)
    fn commitment_to_nonces(
        &self,
        chunk: &Chunk,
        layout: Layout,
        commitment: &[u8; 32],
    ) -> Option<Eq> {
        let point = |bytes| EqAffine::from_bytes(bytes).into_option();
        let scalar = |&bytes| Fp::from_repr(bytes).into_option();
        let bases = bases(layout);
        let mut lengths = lengths(bases.len());
        let last_length = lengths.pop()?;
        let (cross_terms, response) = self.elements.split_at_checked(2 * lengths.len())?;
        if response.len() != last_length {
            return None;
        }

        let challenge = as_scalar(self.challenge);
        let mut points = vec![point(chunk.transcript.first_chunk()?)?, point(commitment)?];
        let mut scalars = vec![-challenge, challenge];
        // Undoing the halvings, from the last, gives the weight of each base.
        let mut weights = response.iter().map(scalar).collect::<Option<Vec<_>>>()?;
        for (halving, &length) in lengths.iter().enumerate().rev() {
            let [factor, inverse] = factors(self.challenge, &cross_terms[..2 * halving + 2])?;
            points
                .extend([point(&cross_terms[2 * halving])?, point(&cross_terms[2 * halving + 1])?]);
            scalars.extend([-inverse, -factor]);
            for low in 0..length - weights.len() {
                weights.push(weights[low] * inverse);
            }
        }
        points.extend(bases);
        scalars.extend(weights);
        Some(params::combine(&scalars, &points))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Proof, circuit::Memory};

    /// With the factors known before the cross terms, any one of those could make up for a false tie.
    #[test]
    fn no_cross_term_can_be_chosen_after_its_factor() {
        let proof =
            Proof::from_bytes(include_bytes!("../../../tests/fixtures/v1/ram.proof")).unwrap();
        let chunk = &proof.chunks()[0];
        let layout = Layout::new(8, 1, Default::default(), Memory::Table { words: 19 });
        let identity = [0; 32];
        let nonces = Eq::from(bases(layout)[0]);
        let blank = Tie { challenge: challenge(chunk, nonces), elements: vec![identity; 9] };
        let excess = blank.commitment_to_nonces(chunk, layout, &identity).unwrap() - nonces;

        for at in 0..6 {
            let [factor, inverse] =
                factors(blank.challenge, &blank.elements[..at / 2 * 2 + 2]).unwrap();
            let mut forged = blank.clone();
            forged.elements[at] = (excess * [factor, inverse][at % 2]).to_bytes();
            assert!(!forged.holds(chunk, layout, &identity));
        }
    }
}
