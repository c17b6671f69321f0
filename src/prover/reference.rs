//! halo2's own prover, which ours must match byte for byte.

use super::task::Task;
use crate::{
    circuit::{Circuit, Standalone, Structure},
    proof_system::params,
};
use halo2_proofs::{
    circuit::Value,
    pasta::EqAffine,
    plonk::{ProvingKey, create_proof, keygen_pk},
    transcript::Blake2bWrite,
};

pub(super) struct Reference {
    structure: Structure,
    key: ProvingKey<EqAffine>,
}

impl Reference {
    pub(super) fn new(circuit: &Circuit) -> Self {
        let structure = circuit.structure();
        let params = params::get(structure.layout.k);
        let verifying = structure.verifying_key(params);
        let blank = Standalone { structure: &structure, advice: Value::unknown() };
        let key = structure.layout.enter(|| keygen_pk(params, verifying, &blank));
        Self { key: key.expect("a structure fits its layout"), structure }
    }

    pub(super) fn prove(&self, task: Task) -> Vec<u8> {
        let structure = &self.structure;
        let circuits =
            task.advice.iter().map(|advice| Standalone { structure, advice: Value::known(advice) });
        let circuits: Vec<_> = circuits.collect();
        let columns: Vec<_> = task.instances.iter().map(|column| [column.as_slice()]).collect();
        let instances: Vec<_> = columns.iter().map(|columns| columns.as_slice()).collect();
        let params = params::get(structure.layout.k);
        let mut transcript = Blake2bWrite::init(Vec::new());
        let proved = structure.layout.enter(|| {
            create_proof(params, &self.key, &circuits, &instances, task.rng, &mut transcript)
        });
        proved.expect("an honest witness satisfies the circuit");
        transcript.finalize()
    }
}
