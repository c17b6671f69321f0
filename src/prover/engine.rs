//! The back ends, and what each sets up.

use super::{
    backend::Backend,
    error::ProveError,
    key::ProvingKey,
    lockstep::{self, Rounds},
    reference::Reference,
    task::{Stage, Task},
};
#[cfg(feature = "gpu")]
use crate::compute::{Gpu, GpuError, gpu::GpuTable, msm::Msm};
use crate::{
    circuit::Circuit,
    compute::{
        Vectors,
        cpu_msm::{self, Table},
        packed::with_packed,
    },
    field::Fp,
    proof_system::params,
};
use std::sync::Arc;
use web_time::Instant;

#[derive(Clone)]
pub(super) enum Engine {
    Ours {
        key: Arc<dyn Rounds>,
        table: Arc<dyn Table>,
        #[cfg(feature = "gpu")]
        gpu: Option<Arc<GpuTable>>,
    },
    Reference(Arc<Reference>),
}

impl Engine {
    pub(super) fn cpu(circuit: &Circuit, vectors: Vectors) -> Self {
        let points = params::points(circuit.layout().k);
        let (table, structure) =
            rayon::join(|| cpu_msm::table(vectors, &points), || circuit.structure());
        Self::Ours {
            key: with_packed!(vectors, P => Arc::new(ProvingKey::<P<Fp>>::new(circuit, structure, &*table))),
            table,
            #[cfg(feature = "gpu")]
            gpu: None,
        }
    }

    pub(super) fn reference(circuit: &Circuit) -> Self {
        Self::Reference(Arc::new(Reference::new(circuit)))
    }

    pub(super) fn as_reference(&self, circuit: &Circuit) -> Self {
        if matches!(self, Self::Reference(_)) { self.clone() } else { Self::reference(circuit) }
    }

    pub(super) fn on_cpu(&self, circuit: &Circuit) -> Self {
        match self.clone() {
            Self::Ours { key, table, .. } => Self::Ours {
                key,
                table,
                #[cfg(feature = "gpu")]
                gpu: None,
            },
            Self::Reference(_) => Self::cpu(circuit, Vectors::best()),
        }
    }

    /// Moves the multi-scalar multiplications of a CPU engine to the GPU.
    #[cfg(feature = "gpu")]
    #[cfg_attr(
        target_arch = "wasm32",
        allow(clippy::arc_with_non_send_sync, reason = "a browser's GPU stays on its thread")
    )]
    pub(super) async fn on_gpu(&self, allow_software: bool) -> Result<Self, ProveError> {
        let mut engine = self.clone();
        if let Self::Ours { table, gpu, .. } = &mut engine {
            *gpu = Some(Arc::new(GpuTable::new(Gpu::request(allow_software).await?, &**table)?));
        }
        Ok(engine)
    }

    #[cfg(not(feature = "gpu"))]
    pub(super) async fn on_gpu(&self, _allow_software: bool) -> Result<Self, ProveError> {
        Err(ProveError::NoGpu)
    }

    pub(super) fn backend(&self) -> Backend {
        match self {
            #[cfg(feature = "gpu")]
            Self::Ours { gpu: Some(_), .. } => Backend::Gpu,
            Self::Ours { .. } => Backend::Cpu,
            Self::Reference(_) => Backend::Reference,
        }
    }

    pub(super) fn adapter(&self) -> Option<String> {
        match self {
            #[cfg(feature = "gpu")]
            Self::Ours { gpu: Some(table), .. } => Some(table.gpu().to_string()),
            _ => None,
        }
    }

    /// Has a GPU compile its shader, which only its first proof would wait for.
    pub(super) async fn warm_up(&self) -> Result<(), ProveError> {
        #[cfg(feature = "gpu")]
        if let Self::Ours { gpu: Some(gpu), .. } = self {
            gpu.multiply(&[Msm(vec![(0, [1, 0, 0, 0])])]).await?;
        }
        Ok(())
    }

    /// Each task's transcript. A GPU starts no round after `deadline`.
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
    pub(super) async fn prove(
        &self,
        tasks: Vec<Task>,
        report: impl Fn(Stage),
        deadline: Option<Instant>,
    ) -> Result<Vec<Vec<u8>>, ProveError> {
        match self {
            #[cfg(feature = "gpu")]
            Self::Ours { key, gpu: Some(gpu), .. } => {
                let multiply = |msms: Vec<_>| async move {
                    if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                        return Err(GpuError::Failed("it is slower than the CPU".into()).into());
                    }
                    Ok(gpu.multiply(&msms).await?)
                };
                lockstep::run(&**key, tasks, report, multiply).await
            }
            Self::Ours { key, table, .. } => {
                let multiply = |msms: Vec<_>| std::future::ready(Ok(table.multiply(&msms)));
                lockstep::run(&**key, tasks, report, multiply).await
            }
            Self::Reference(reference) => {
                Ok(tasks.into_iter().map(|task| reference.prove(task)).collect())
            }
        }
    }
}
