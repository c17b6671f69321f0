//! Key files: what a verifier needs of a model, in a few kilobytes.

use crate::{
    circuit::{Circuit, TooLarge, Variant},
    format::{Digest, FileKind, FormatError},
    input::InputKind,
    model::{self, Model},
    proof_system::CircuitKey,
};
use serde::{Deserialize, Serialize};

/// Verifies one model's proofs without the model.
///
/// A key is trusted as a model is. It cannot vouch for the digest that it names, so compare its
/// [`Key::fingerprint`] with one from a source that you trust.
#[derive(Clone, Debug, PartialEq)]
pub struct Key(Contents);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Contents {
    model: Digest,
    input: InputKind,
    labels: Vec<String>,
    circuits: Vec<(Variant, CircuitKey)>,
}

impl Key {
    /// Runs halo2's key generation for each variant.
    pub fn new(model: &Model, variants: &[Variant]) -> Result<Self, TooLarge> {
        let circuits = variants.iter().map(|&variant| {
            Ok((variant, CircuitKey::new(&Circuit::new(model, variant)?.structure())))
        });
        Ok(Self(Contents {
            model: model.digest(),
            input: model.input().clone(),
            labels: model.labels().to_vec(),
            circuits: circuits.collect::<Result<_, _>>()?,
        }))
    }

    /// The key of [`Model::digits`].
    pub fn digits() -> Self {
        Self::from_bytes(include_bytes!("../../assets/digits.key")).expect("the tests load it")
    }

    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let contents: Contents = FileKind::Key.decode(bytes)?;
        let fits = |(variant, key): &(Variant, CircuitKey)| {
            key.layout.is_valid() && key.layout.sealed == variant.sealed
        };
        let valid = model::validate_interface(&contents.input, &contents.labels).is_ok()
            && (1..=Variant::all().count()).contains(&contents.circuits.len())
            && contents.circuits.iter().all(fits);
        valid.then_some(Self(contents)).ok_or(FormatError::Damaged(FileKind::Key))
    }

    /// The key's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FileKind::Key.encode(&self.0)
    }

    /// A hash of all that the key holds.
    pub fn fingerprint(&self) -> Digest {
        Digest::of(&self.to_bytes())
    }

    /// The digest of the model that the key says it belongs to.
    pub fn model(&self) -> Digest {
        self.0.model
    }

    /// What that model reads.
    pub fn input(&self) -> &InputKind {
        &self.0.input
    }

    /// That model's class names.
    pub fn labels(&self) -> &[String] {
        &self.0.labels
    }

    /// The kinds of proof that this key can verify.
    pub fn variants(&self) -> Vec<Variant> {
        self.0.circuits.iter().map(|(variant, _)| *variant).collect()
    }

    /// Whether generating the key again from `model` gives this one.
    pub fn belongs_to(&self, model: &Model) -> bool {
        self.model() == model.digest()
            && Self::new(model, &self.variants()).is_ok_and(|key| key == *self)
    }

    pub(crate) fn circuit(&self, variant: Variant) -> Option<&CircuitKey> {
        self.0.circuits.iter().find(|(covered, _)| *covered == variant).map(|(_, key)| key)
    }
}
