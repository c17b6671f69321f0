//! The back ends, and what each sets up.

use super::{
    backend::Backend,
    error::ProveError,
    fold::{Folded, Folding},
    key::ProvingKey,
    lockstep::{self, Rounds},
    reference::Reference,
    task::{Stage, Task, Work},
};
#[cfg(feature = "gpu")]
use crate::compute::{Gpu, GpuError, gpu::GpuTable};
use crate::{
    circuit::{Circuit, Structure},
    compute::{
        Vectors,
        cpu_msm::{self, Table},
        msm::Msm,
        ntt::Scalars,
        packed::with_packed,
    },
    field::Fp,
    proof_system::params,
};
use pasta_curves::Eq;
use std::sync::Arc;
use web_time::Instant;

#[derive(Clone)]
pub(super) struct Engine {
    pub(super) kind: Kind,
    /// For aggregates, and then `kind` proves the finishing circuit.
    pub(super) folding: Option<Arc<Folding>>,
}

#[derive(Clone)]
pub(super) enum Kind {
    Ours {
        key: Arc<dyn Rounds>,
        table: Arc<dyn Table>,
        #[cfg(feature = "gpu")]
        gpu: Option<Arc<GpuTable>>,
    },
    Reference(Arc<Reference>),
}

/// That of the circuit which halo2's protocol is run on.
fn structure(circuit: &Circuit) -> Structure {
    if circuit.variant().aggregate { circuit.structure().finishing() } else { circuit.structure() }
}

impl Engine {
    pub(super) fn cpu(circuit: &Circuit, vectors: Vectors) -> Self {
        let points = params::points(circuit.layout().k);
        let (table, structure) =
            rayon::join(|| cpu_msm::table(vectors, &points), || structure(circuit));
        with_packed!(vectors, P => Self::ours::<P<Fp>>(circuit, structure, table))
    }

    fn ours<P: Scalars>(circuit: &Circuit, structure: Structure, table: Arc<dyn Table>) -> Self {
        let to_fold = structure.layout.is_finishing.then(|| structure.clone());
        let key = ProvingKey::<P>::new(circuit, structure, &*table);
        let folding = to_fold.map(|structure| Arc::new(Folding::new::<P>(structure, key.hash)));
        let kind = Kind::Ours {
            key: Arc::new(key),
            table,
            #[cfg(feature = "gpu")]
            gpu: None,
        };
        Self { kind, folding }
    }

    pub(super) fn reference(circuit: &Circuit) -> Self {
        let structure = structure(circuit);
        let to_fold = structure.layout.is_finishing.then(|| structure.clone());
        let reference = Reference::new(structure);
        let folding =
            to_fold.map(|structure| Arc::new(Folding::new::<Fp>(structure, reference.key_hash())));
        Self { kind: Kind::Reference(Arc::new(reference)), folding }
    }

    pub(super) fn as_reference(&self, circuit: &Circuit) -> Self {
        if matches!(self.kind, Kind::Reference(_)) {
            self.clone()
        } else {
            Self::reference(circuit)
        }
    }

    pub(super) fn on_cpu(&self, circuit: &Circuit) -> Self {
        let Kind::Ours { key, table, .. } = self.kind.clone() else {
            return Self::cpu(circuit, Vectors::best());
        };
        let kind = Kind::Ours {
            key,
            table,
            #[cfg(feature = "gpu")]
            gpu: None,
        };
        Self { kind, folding: self.folding.clone() }
    }

    /// Moves the multi-scalar multiplications of a CPU engine to the GPU.
    #[cfg(feature = "gpu")]
    #[cfg_attr(
        target_arch = "wasm32",
        allow(clippy::arc_with_non_send_sync, reason = "a browser's GPU stays on its thread")
    )]
    pub(super) async fn on_gpu(&self, allow_software: bool) -> Result<Self, ProveError> {
        let mut engine = self.clone();
        if let Kind::Ours { table, gpu, .. } = &mut engine.kind {
            *gpu = Some(Arc::new(GpuTable::new(Gpu::request(allow_software).await?, &**table)?));
        }
        Ok(engine)
    }

    #[cfg(not(feature = "gpu"))]
    pub(super) async fn on_gpu(&self, _allow_software: bool) -> Result<Self, ProveError> {
        Err(ProveError::NoGpu)
    }

    pub(super) fn backend(&self) -> Backend {
        match self.kind {
            #[cfg(feature = "gpu")]
            Kind::Ours { gpu: Some(_), .. } => Backend::Gpu,
            Kind::Ours { .. } => Backend::Cpu,
            Kind::Reference(_) => Backend::Reference,
        }
    }

    pub(super) fn adapter(&self) -> Option<String> {
        match &self.kind {
            #[cfg(feature = "gpu")]
            Kind::Ours { gpu: Some(table), .. } => Some(table.gpu().to_string()),
            _ => None,
        }
    }

    /// Has a GPU compile its shader, which only its first proof would wait for.
    pub(super) async fn warm_up(&self) -> Result<(), ProveError> {
        self.multiply(vec![Msm(vec![(0, [1, 0, 0, 0])])], None).await.map(drop)
    }

    /// Each chunk's transcript. A GPU starts no round after `deadline`.
    pub(super) async fn prove(
        &self,
        chunks: Vec<Work>,
        report: impl Fn(Stage),
        deadline: Option<Instant>,
    ) -> Result<Vec<Vec<u8>>, ProveError> {
        let Some(folding) = &self.folding else {
            let single = |Work { mut inputs, rng }| Task { assignment: inputs.remove(0), rng };
            return self.run(chunks.into_iter().map(single).collect(), report, deadline).await;
        };
        let mut transcripts = Vec::new();
        for Work { inputs, rng } in chunks {
            let multiply = |msms| self.multiply(msms, deadline);
            let Folded { mut sent, task } = folding.fold(inputs, rng, multiply).await?;
            let finishing = self.run(vec![task], &report, deadline).await?.remove(0);
            sent.extend(&finishing[folding.supplied_bytes()..]);
            transcripts.push(sent);
        }
        Ok(transcripts)
    }

    /// halo2's protocol.
    async fn run(
        &self,
        tasks: Vec<Task>,
        report: impl Fn(Stage),
        deadline: Option<Instant>,
    ) -> Result<Vec<Vec<u8>>, ProveError> {
        match &self.kind {
            Kind::Ours { key, .. } => {
                lockstep::run(&**key, tasks, report, |msms| self.multiply(msms, deadline)).await
            }
            Kind::Reference(reference) => {
                Ok(tasks.into_iter().map(|task| reference.prove(task)).collect())
            }
        }
    }

    #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
    pub(super) async fn multiply(
        &self,
        msms: Vec<Msm>,
        deadline: Option<Instant>,
    ) -> Result<Vec<Eq>, ProveError> {
        match &self.kind {
            #[cfg(feature = "gpu")]
            Kind::Ours { gpu: Some(gpu), .. } => {
                if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                    return Err(GpuError::Failed("it is slower than the CPU".into()).into());
                }
                Ok(gpu.multiply(&msms).await?)
            }
            Kind::Ours { table, .. } => Ok(table.multiply(&msms)),
            Kind::Reference(reference) => Ok(reference.multiply(&msms)),
        }
    }
}
