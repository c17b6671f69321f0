//! Makes credentials.

use super::{
    credential::{Credential, SignedCommitment},
    error::AttestError,
    secret::IssuerSecret,
};
use crate::{
    circuit::{Circuit, Layout, Lookup, Variant},
    field::Fp,
    format::Digest,
    input::InputKind,
    model::Model,
    proof::{Date, Key, MAX_SUBJECT_BYTES, Scope, Terms},
    proof_system::params,
};
use ff::FromUniformBytes;
use group::GroupEncoding;
use halo2_proofs::pasta::EqAffine;

/// Signs inputs to one model, as one issuer. Threads may share it.
pub struct Attester {
    model: Digest,
    input: InputKind,
    secret: IssuerSecret,
    /// For each size of circuit, the bases of the input's rows with W after them.
    sizes: Vec<(Scope, Vec<EqAffine>)>,
}

impl Attester {
    /// For proofs with the default options, and with square-root tables too unless those need
    /// parameters that are slow to derive.
    pub fn new(model: &Model, secret: &IssuerSecret) -> Result<Self, AttestError> {
        let (packed, residue) =
            rayon::join(|| layout(model, Lookup::Packed), || layout(model, Lookup::Residue));
        let residue = residue.ok().filter(|layout| params::is_shipped(layout.k));
        let layouts = [packed?].into_iter().chain(residue);
        Self::of_layouts(model.digest(), model.input(), secret, layouts)
    }

    /// For proofs with the default options and with `lookup`, however slow that is.
    pub fn covering(
        model: &Model,
        secret: &IssuerSecret,
        lookup: Lookup,
    ) -> Result<Self, AttestError> {
        let layouts = [layout(model, Lookup::Packed)?, layout(model, lookup)?];
        Self::of_layouts(model.digest(), model.input(), secret, layouts)
    }

    /// For the sealed, single proofs that `key` covers.
    pub fn from_key(key: &Key, secret: &IssuerSecret) -> Result<Self, AttestError> {
        let variants =
            key.variants().into_iter().filter(|variant| variant.sealed && !variant.aggregate);
        let layouts = variants.filter_map(|variant| Some(key.circuit(variant)?.layout));
        Self::of_layouts(key.model(), key.input(), secret, layouts)
    }

    fn of_layouts(
        model: Digest,
        input: &InputKind,
        secret: &IssuerSecret,
        layouts: impl IntoIterator<Item = Layout>,
    ) -> Result<Self, AttestError> {
        // Only a damaged key has a circuit that is too small for its input.
        let fitting = layouts.into_iter().filter(|layout| input.bytes() <= layout.usable_rows());
        let mut ks: Vec<_> = fitting.map(|layout| layout.k).collect();
        ks.sort_unstable();
        ks.dedup();
        if ks.is_empty() {
            return Err(AttestError::NotCovered);
        }
        let reading = input.digest();
        let size = |k| (Scope { model, reading, k }, params::bases(k, 0..input.bytes()));
        let sizes = ks.into_iter().map(size).collect();
        Ok(Self { model, input: input.clone(), secret: secret.clone(), sizes })
    }

    /// What the model reads.
    pub fn input(&self) -> &InputKind {
        &self.input
    }

    /// Vouches that `input` is about `subject`, which is public and may be empty.
    pub fn attest(
        &self,
        input: &[u8],
        subject: &str,
        expires: Option<Date>,
    ) -> Result<Credential, AttestError> {
        self.input.check_length(input)?;
        if subject.len() > MAX_SUBJECT_BYTES {
            return Err(AttestError::LongSubject(subject.len()));
        }
        let terms = Terms { issuer: self.secret.key(), subject: subject.to_owned(), expires };
        let mut commitments = Vec::new();
        for &(scope, ref bases) in &self.sizes {
            let mut random = [0; 64];
            getrandom::fill(&mut random).map_err(AttestError::Randomness)?;
            let blind = Fp::from_uniform_bytes(&random);
            let point = commit(input, blind, bases);
            let signature = self.secret.sign(&terms.message(scope, point));
            commitments.push(SignedCommitment { k: scope.k, point, blind, signature });
        }
        Ok(Credential { model: self.model, input: input.to_vec(), terms, commitments })
    }
}

fn layout(model: &Model, lookup: Lookup) -> Result<Layout, AttestError> {
    Ok(Circuit::new(model, Variant { lookup, ..Variant::default() })?.layout())
}

/// A = Σ xᵢ·Lᵢ + r·W
pub(super) fn commit(input: &[u8], blind: Fp, bases: &[EqAffine]) -> [u8; 32] {
    let bytes = input.iter().map(|&byte| Fp::from(u64::from(byte)));
    params::combine(&bytes.chain([blind]).collect::<Vec<_>>(), bases).to_bytes()
}
