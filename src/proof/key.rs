//! Key files: what a verifier needs of a model, in a few kilobytes.

use crate::{
    circuit::{Circuit, Layout, Lookup, Memory, NoCircuit, Variant},
    format::{Digest, FileKind, FormatError, Stored, require_same, v1, v2},
    input::InputKind,
    model::{self, Model, Readout, Scale},
    proof_system::CircuitKey,
};

const DAMAGED: FormatError = FormatError::Damaged(FileKind::Key);

/// Verifies one model's proofs without the model.
///
/// A key is trusted as a model is. It cannot vouch for the digest that it names, so compare its
/// [`Key::fingerprint`] with one from a source that you trust.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    model: Digest,
    input: InputKind,
    readout: Readout,
    circuits: Vec<CircuitKey>,
}

const DIGITS_FILE: &[u8] = include_bytes!("../../assets/digits.key");
const EARLIER_FILE: &[u8] = include_bytes!("../../assets/digits-0.1.key");

/// A model's digest follows the header of its key's file.
const fn model_in(file: &[u8]) -> Digest {
    Digest(*file.split_at(5).1.first_chunk().unwrap())
}

impl Key {
    /// The digest of [`Model::digits`].
    pub(crate) const DIGITS_MODEL: Digest = model_in(DIGITS_FILE);
    /// The digest of [`Model::earlier_digits`].
    pub(crate) const EARLIER_MODEL: Digest = model_in(EARLIER_FILE);

    /// Runs halo2's key generation for each variant.
    pub fn new(model: &Model, variants: &[Variant]) -> Result<Self, NoCircuit> {
        let mut circuits = Vec::new();
        for &variant in variants {
            circuits.push(CircuitKey::new(&Circuit::new(model, variant)?.structure()));
        }
        Ok(Self {
            model: model.digest(),
            // As its file has it, without what the model's wires add.
            input: model.input().to_v2().into(),
            readout: model.readout().clone(),
            circuits,
        })
    }

    /// A key for single and aggregated proofs, with the default options and with those of `also`.
    pub fn covering(model: &Model, also: Variant) -> Result<Self, NoCircuit> {
        let both = |options| [false, true].map(|aggregate| Variant { aggregate, ..options });
        let mut variants = both(Variant::default()).to_vec();
        if !variants.contains(&also) {
            variants.extend(both(also));
        }
        Self::new(model, &variants)
    }

    /// The key of [`Model::digits`].
    pub fn digits() -> Self {
        Self::from_bytes(DIGITS_FILE).expect("the tests load it")
    }

    /// The key of [`Model::earlier_digits`].
    pub(crate) fn earlier_digits() -> Self {
        Self::from_bytes(EARLIER_FILE).expect("the tests load it")
    }

    /// The layouts of single proofs in [`Key::digits`], so that the page need not carry that key.
    pub(super) fn digits_layout(variant: Variant) -> Option<Layout> {
        let layout = Layout::new(10, 1, variant, Memory::Ram { fan_in: 6 });
        (variant.lookup == Lookup::Packed && !variant.aggregate).then_some(layout)
    }

    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let (model, input, labels, scale, circuits) = if v2::Key::is_in(bytes) {
            let v2::Key { model, input, labels, scale, circuits } = v2::Key::decode(bytes)?;
            (model, input.into(), labels, scale.map(Scale::from), circuits)
        } else {
            let v1::Key { model, input, labels, circuits } = v1::Key::decode(bytes)?;
            (model, input.into(), labels, None, circuits)
        };
        model::validate_interface(&input, &labels).map_err(|_| DAMAGED)?;
        if let Some(scale) = &scale {
            scale.validate(labels.len()).map_err(|_| DAMAGED)?;
        }
        if !(1..=Variant::all().count()).contains(&circuits.len()) {
            return Err(DAMAGED);
        }
        let circuits = circuits.into_iter().map(load_circuit).collect::<Result<_, _>>()?;
        let key =
            Self { model: Digest(model), input, readout: Readout { labels, scale }, circuits };
        require_same(FileKind::Key, bytes, &key.to_bytes())?;
        Ok(key)
    }

    /// The key's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let model = self.model.0;
        let labels = self.labels().to_vec();
        let circuits = self.circuits.iter().map(store_circuit).collect();
        match (self.input.to_v1(), self.readout.scale().map(v2::Scale::from)) {
            (Some(input), None) => v1::Key { model, input, labels, circuits }.encode(),
            (_, scale) => {
                v2::Key { model, input: self.input.to_v2(), labels, scale, circuits }.encode()
            }
        }
    }

    /// A hash of all that the key holds.
    pub fn fingerprint(&self) -> Digest {
        Digest::of(&self.to_bytes())
    }

    /// The digest of the model that the key says it belongs to.
    pub fn model(&self) -> Digest {
        self.model
    }

    /// What that model reads.
    pub fn input(&self) -> &InputKind {
        &self.input
    }

    /// That model's class names.
    pub fn labels(&self) -> &[String] {
        self.readout.labels()
    }

    /// All that it takes to read that model's scores.
    pub fn readout(&self) -> &Readout {
        &self.readout
    }

    /// The kinds of proof that this key can verify.
    pub fn variants(&self) -> Vec<Variant> {
        self.circuits.iter().map(|circuit| circuit.layout.variant).collect()
    }

    /// Whether generating the key again from `model` gives this one.
    pub fn belongs_to(&self, model: &Model) -> bool {
        self.model == model.digest()
            && Self::new(model, &self.variants()).is_ok_and(|key| key == *self)
    }

    pub(crate) fn circuit(&self, variant: Variant) -> Option<&CircuitKey> {
        self.circuits.iter().find(|circuit| circuit.layout.variant == variant)
    }
}

fn store_circuit(CircuitKey { layout, commitments, hash }: &CircuitKey) -> v1::CircuitKey {
    let Layout { k, lanes, variant, memory, .. } = *layout;
    v1::CircuitKey {
        variant: variant.into(),
        k,
        lanes,
        sealed: variant.sealed,
        aggregate: variant.aggregate,
        memory: match memory {
            Memory::Ram { fan_in } => v1::Memory::Ram { fan_in },
            Memory::Table { words } => v1::Memory::Table { words },
        },
        commitments: commitments.clone(),
        hash: *hash,
    }
}

fn load_circuit(stored: v1::CircuitKey) -> Result<CircuitKey, FormatError> {
    let variant = Variant::from(stored.variant);
    let memory = match stored.memory {
        v1::Memory::Ram { fan_in } => Memory::Ram { fan_in },
        v1::Memory::Table { words } => Memory::Table { words },
    };
    let layout = Layout::new(stored.k, stored.lanes, variant, memory);
    let is_consistent = stored.sealed == variant.sealed && stored.aggregate == variant.aggregate;
    if !is_consistent || !layout.is_valid() {
        return Err(DAMAGED);
    }
    Ok(CircuitKey { layout, commitments: stored.commitments, hash: stored.hash })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_known_without_the_built_in_key_is_in_it() {
        let key = Key::digits();
        assert_eq!(Key::DIGITS_MODEL, key.model());
        assert_eq!(Key::EARLIER_MODEL, Model::earlier_digits().digest());
        for variant in Variant::all().filter(|variant| !variant.aggregate) {
            assert_eq!(Key::digits_layout(variant), key.circuit(variant).map(|key| key.layout));
        }
    }
}
