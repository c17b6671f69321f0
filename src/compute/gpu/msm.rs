//! Carries out MSM plans with msm.wgsl. The table stays on the device.

use super::{
    device::{Buffer, Dispatch, Gpu, GpuError, WORKGROUP, check_size, failed},
    schedule::Schedule,
};
use crate::{
    compute::{
        cpu_msm::Table,
        msm::{self, Msm, Plan, Windows},
    },
    field::Words,
};
use ff::{Field, FromUniformBytes};
use group::Group;
use pasta_curves::{Eq, Fq, arithmetic::CurveExt};
use rayon::prelude::*;

/// Points that one thread adds. More means fewer passes, but longer ones.
const FAN_IN: usize = 8;
/// The most table entries in one submission, which keeps it short of a mobile GPU's watchdog.
const SUBMISSION_ENTRIES: usize = 1 << 20;

/// An element of msm.wgsl's `sums`: X, Y and Z, each below 2²⁵⁶.
type Projective = [[u8; 32]; 3];

pub(crate) struct GpuTable {
    gpu: Gpu,
    kernel: wgpu::ComputePipeline,
    windows: Windows,
    entries: Buffer,
}

/// The work of one round trip.
#[derive(Default)]
struct Submission<'a> {
    parts: Vec<&'a [(u32, Words)]>,
    /// The MSM that each part belongs to.
    owners: Vec<usize>,
    /// The most table entries that the parts can use.
    entries: usize,
}

impl GpuTable {
    pub(crate) fn new(gpu: Gpu, table: &dyn Table) -> Result<Self, GpuError> {
        let windows = table.windows();
        check_size(windows.entries() * size_of::<[Words; 2]>())?;
        let kernel = gpu.kernel::<Fq>("", include_str!("msm.wgsl"));
        Ok(Self { entries: gpu.upload(&table.export())?, gpu, kernel, windows })
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub(crate) async fn multiply(&self, msms: &[Msm]) -> Result<Vec<Eq>, GpuError> {
        let mut answers = vec![Eq::identity(); msms.len()];
        for Submission { owners, parts, .. } in self.submissions(msms) {
            for (owner, answer) in owners.into_iter().zip(self.submit(&parts).await?) {
                answers[owner] += answer;
            }
        }
        Ok(answers)
    }

    /// Cuts MSMs into parts that each fit in a submission, and fills submissions with them in turn.
    fn submissions<'a>(&self, msms: &'a [Msm]) -> Vec<Submission<'a>> {
        let most_terms = SUBMISSION_ENTRIES / self.windows.count;
        let mut all = Vec::new();
        let mut current = Submission::default();
        for (owner, Msm(terms)) in msms.iter().enumerate() {
            for part in terms.chunks(most_terms) {
                let entries: usize =
                    part.iter().map(|(_, scalar)| self.windows.used_by(scalar)).sum();
                if current.entries + entries > SUBMISSION_ENTRIES {
                    all.push(std::mem::take(&mut current));
                }
                current.owners.push(owner);
                current.parts.push(part);
                current.entries += entries;
            }
        }
        if !current.parts.is_empty() {
            all.push(current);
        }
        all
    }

    async fn submit(&self, msms: &[&[(u32, Words)]]) -> Result<Vec<Eq>, GpuError> {
        // Planning takes longer than a large GPU needs for the additions, so every thread plans a share.
        let windows = self.windows;
        let shares = msms.par_chunks(msms.len().div_ceil(rayon::current_num_threads()));
        let plans: Vec<_> = shares.map(|share| Plan::<FAN_IN>::new(windows, share)).collect();
        let Schedule { passes, answers } = Schedule::of(&plans);

        let sums = self.gpu.buffer(answers.end * size_of::<Projective>())?;
        let mut works = Vec::new();
        for pass in &passes {
            let workgroups = [pass.most_groups.div_ceil(WORKGROUP), plans.len()];
            works.push((self.gpu.upload(&pass.work)?, workgroups));
        }
        let dispatches = works.iter().map(|(work, workgroups)| Dispatch {
            kernel: &self.kernel,
            buffers: vec![&self.entries, &sums, work],
            workgroups: *workgroups,
        });
        let bytes = answers.start * size_of::<Projective>()..answers.end * size_of::<Projective>();
        let places = self.gpu.run(&dispatches.collect::<Vec<_>>(), &sums, bytes).await?;

        let places: Option<Vec<_>> = places.into_iter().map(point).collect();
        let places =
            places.ok_or_else(|| failed("it computed a point that is not on the curve"))?;
        let answer = |places: &[Eq]| msm::combine(places.iter().copied());
        Ok(places.chunks(self.windows.bits).map(answer).collect())
    }
}

fn point(coordinates: Projective) -> Option<Eq> {
    // A coordinate may be above the field's order, which `from_repr` would refuse.
    let reduce = |low| Fq::from_uniform_bytes(&bytemuck::cast([low, [0; 32]]));
    let [x, y, z] = coordinates.map(reduce);
    // No point has Y = 0, but memory that a lost device never wrote does.
    Eq::new_jacobian(x * z, y * z.square(), z).into_option().filter(|_| y != Fq::ZERO)
}
