//! Folds many inputs' witnesses into one, which halo2's protocol then proves.
//! docs/folding.md is the specification, and `verifier::fold` is the other side.

mod block;
mod plain;
mod sum_check;
mod survey;
#[cfg(test)]
pub(crate) mod tests;

use super::{
    column::{Bases, Blinding},
    task::{Assignment, Task},
};
use crate::{
    circuit::{
        Cells, Columns, Structure,
        finishing::{FinishingColumns, ReadColumns},
    },
    compute::{msm::Msm, ntt::Scalars},
    field::{self, Fp, Words},
    proof_system::fold::{self, Transcript},
};
use ff::Field;
use group::GroupEncoding;
use pasta_curves::{Eq, EqAffine, arithmetic::CurveExt};
use rand_chacha::ChaCha20Rng;
use rayon::prelude::*;
use sum_check::SumCheck;

/// Inputs are committed to in this many turns, since their MSMs take more room than they do.
const TURNS: usize = 16;

/// All that a fold needs and that no input changes.
pub(super) struct Folding {
    /// Of the finishing circuit, as are the next three.
    structure: Structure,
    columns: Columns,
    own: FinishingColumns,
    key_hash: Fp,
    start_sum_check: sum_check::Start,
}

/// A fold's own commitments, and what is left for halo2's protocol.
pub(super) struct Folded {
    pub(super) sent: Vec<u8>,
    pub(super) task: Task,
}

/// A column's first rows, and what hides them.
struct Hidden {
    rows: Vec<Words>,
    blinding: Blinding,
}

/// A fold in progress. `multiply` is the back end.
struct Run<'a, M> {
    folding: &'a Folding,
    multiply: M,
    transcript: Transcript,
    sent: Vec<u8>,
    /// Those that become columns, in their order.
    challenges: Vec<Fp>,
    rng: ChaCha20Rng,
}

impl Folding {
    pub(super) fn new<P: Scalars>(structure: Structure, key_hash: Fp) -> Self {
        let columns = structure.layout.columns();
        let own = columns.finishing.clone().expect("a fold has a finishing circuit");
        Self { structure, columns, own, key_hash, start_sum_check: sum_check::start::<P> }
    }

    /// How many bytes at the start of halo2's proof the verifier supplies for itself.
    pub(super) fn supplied_bytes(&self) -> usize {
        size_of::<[u8; 32]>() * self.own.sums.start
    }

    pub(super) async fn fold<E, F: Future<Output = Result<Vec<Eq>, E>>>(
        &self,
        mut inputs: Vec<Assignment>,
        rng: ChaCha20Rng,
        multiply: impl Fn(Vec<Msm>) -> F,
    ) -> Result<Folded, E> {
        let instances: Vec<_> = inputs.iter().map(|input| input.instance.clone()).collect();
        let transcript = Transcript::new(self.key_hash, &instances);
        let (sent, challenges) = Default::default();
        let mut run = Run { folding: self, multiply, transcript, sent, challenges, rng };

        for turn in inputs.chunks(inputs.len().div_ceil(TURNS)) {
            let columns =
                turn.par_iter().flat_map_iter(|input| input.cells.iter().zip(&input.blinding));
            run.send(columns.map(|(rows, blinding)| self.msm(rows, blinding)).collect()).await?;
        }
        let mut shared = Vec::new();
        if let Some(reads) = &self.own.reads {
            shared.extend(run.commit_reads(reads, &mut inputs).await?);
        }
        run.challenges.extend(run.transcript.challenges(1 + self.own.weights.len()));

        let (witnesses, blinding): (Vec<_>, Vec<_>) =
            inputs.into_iter().map(|input| (input.cells, input.blinding)).unzip();
        let (cells, point, claim) = run.halve(witnesses).await?;
        shared.push(claim);

        let shares = fold::shares(&point, instances.len());
        let blended =
            |column: usize| Blinding::blend(&shares, blinding.iter().map(|all| &all[column]));
        let mut assignment = Assignment {
            cells,
            instance: fold::blend(&shares, instances.iter().map(Vec::as_slice)),
            blinding: (0..self.own.folded()).map(blended).collect(),
        };
        for Hidden { rows, blinding } in shared {
            assignment.add_column(rows, blinding);
        }
        self.complete(&mut assignment, &run.challenges, &mut run.rng);
        Ok(Folded { sent: run.sent, task: Task { assignment, rng: run.rng } })
    }

    /// Adds the columns that everyone knows, and then the running sums.
    fn complete(&self, assignment: &mut Assignment, challenges: &[Fp], rng: &mut ChaCha20Rng) {
        let layout = self.structure.layout;
        let mut ends = vec![[0; 4]; layout.usable_rows()];
        ends[0][0] = 1;
        ends[layout.capacity()][0] = 1;
        assignment.add_column(ends, Blinding::public(Fp::ZERO, layout));
        for &challenge in challenges {
            let rows = vec![field::words(challenge); layout.usable_rows()];
            assignment.add_column(rows, Blinding::public(challenge, layout));
        }
        for sum in plain::running_sums(self, &assignment.cells, challenges) {
            assignment.add_column(sum, Blinding::for_column(layout, rng));
        }
    }

    fn msm(&self, rows: &[Words], blinding: &Blinding) -> Msm {
        Bases { rows: self.structure.layout.rows() }.first_values(rows, blinding)
    }

    /// The rows on which a fixed column is not zero.
    fn rows_with(&self, switch: usize) -> impl Iterator<Item = usize> {
        let column = &self.structure.fixed[switch];
        (0..column.len()).filter(|&row| !column[row].is_zero_vartime())
    }
}

impl<E, F: Future<Output = Result<Vec<Eq>, E>>, M: Fn(Vec<Msm>) -> F> Run<'_, M> {
    async fn send(&mut self, msms: Vec<Msm>) -> Result<(), E> {
        let mut points = vec![EqAffine::default(); msms.len()];
        Eq::batch_normalize_vartime(&(self.multiply)(msms).await?, &mut points);
        let compressed: Vec<_> = points.iter().map(EqAffine::to_bytes).collect();
        self.transcript.absorb(&compressed);
        self.sent.extend(compressed.as_flattened());
        Ok(())
    }

    /// Blinds columns, and sends their commitments.
    async fn hide(&mut self, columns: Vec<Vec<Words>>) -> Result<Vec<Hidden>, E> {
        let folding = self.folding;
        let blind = |rows| Hidden {
            rows,
            blinding: Blinding::for_column(folding.structure.layout, &mut self.rng),
        };
        let hidden: Vec<_> = columns.into_iter().map(blind).collect();
        self.send(hidden.iter().map(|each| folding.msm(&each.rows, &each.blinding)).collect())
            .await?;
        Ok(hidden)
    }

    /// Adds a column of inverses to each input. Gives their sum, and the table's counts.
    async fn commit_reads(
        &mut self,
        reads: &ReadColumns,
        inputs: &mut [Assignment],
    ) -> Result<[Hidden; 2], E> {
        let folding = self.folding;
        let rows: Vec<_> = folding.rows_with(reads.lookup.enabled).collect();
        let counts = self.hide(vec![plain::counts(folding, reads, &rows, inputs)]).await?.remove(0);
        self.challenges = self.transcript.challenges(reads.challenges.len());

        let challenges = &self.challenges;
        let of_input =
            |input: &Assignment| plain::inverses(folding, reads, &rows, &input.cells, challenges);
        let inverses = self.hide(inputs.par_iter().map(of_input).collect()).await?;
        let all_inverses = Hidden::blend(&vec![Fp::ONE; inverses.len()], &inverses);
        for (input, Hidden { rows, blinding }) in inputs.iter_mut().zip(inverses) {
            input.add_column(rows, blinding);
        }
        Ok([all_inverses, counts])
    }

    /// The rounds. Gives the one witness that is left, the point that it stands at, and the claim.
    async fn halve(&mut self, witnesses: Vec<Cells>) -> Result<(Cells, Vec<Fp>, Hidden), E> {
        let folding = self.folding;
        let layout = folding.structure.layout;
        let asked = self.transcript.challenges(fold::rounds(witnesses.len()));
        let mut sum_check: Box<dyn SumCheck> =
            (folding.start_sum_check)(folding, witnesses, &self.challenges);

        let mut messages =
            vec![Hidden { rows: Vec::new(), blinding: Blinding::public(Fp::ZERO, layout) }];
        let mut shares = vec![Fp::ONE];
        let mut point = Vec::new();
        for round in 0..asked.len() {
            let polynomial = sum_check.polynomial(&fold::eq(&asked[round + 1..]));
            // The claim so far implies the constant term.
            let columns =
                polynomial[1..].iter().map(|&coefficient| vec![field::words(coefficient)]);
            messages.extend(self.hide(columns.collect()).await?);

            let drawn = self.transcript.challenge();
            sum_check.fold(drawn);
            shares.extend(fold::claim_shares(asked[round], drawn, layout.round_degree()));
            point.push(drawn);
        }
        Ok((sum_check.finish(), point, Hidden::blend(&shares, &messages)))
    }
}

impl Hidden {
    /// Σ share·column, whose commitment is the same sum of theirs.
    fn blend(shares: &[Fp], columns: &[Self]) -> Self {
        let height = columns.iter().map(|column| column.rows.len()).fold(0, usize::max);
        let row = |row: usize| {
            let cells = shares.iter().zip(columns).filter_map(|(share, column)| {
                let cell = column.rows.get(row).filter(|&&cell| cell != [0; 4])?;
                Some(share * Fp::from_raw(*cell))
            });
            field::words(cells.sum::<Fp>())
        };
        let blinding = Blinding::blend(shares, columns.iter().map(|column| &column.blinding));
        Self { rows: (0..height).into_par_iter().map(row).collect(), blinding }
    }
}
