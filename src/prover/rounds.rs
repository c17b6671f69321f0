//! halo2's protocol, round by round. The order of every message and random draw is halo2's.

use super::{
    column::{Blinding, Committed},
    key::ProvingKey,
    lockstep::{Mailbox, Rounds},
    lookup::Lookup,
    multiopen, permutation,
    queries::Queries,
    quotient,
    session::{Challenges, Session},
    task::{Assignment, Stage, Task},
    witness::Witness,
};
use crate::{
    compute::ntt::Scalars,
    field::{self, Fp},
};
use ff::Field;
use rayon::prelude::*;
use std::pin::Pin;

impl<P: Scalars> Rounds for ProvingKey<P> {
    fn prove<'a>(
        &'a self,
        task: Task,
        mailbox: &'a Mailbox,
    ) -> Pin<Box<dyn Future<Output = Vec<u8>> + Send + 'a>> {
        Box::pin(self.run(task, mailbox))
    }
}

impl<P: Scalars> ProvingKey<P> {
    async fn run(&self, task: Task, mailbox: &Mailbox) -> Vec<u8> {
        let mut session = Session::new(self.hash, mailbox, task.rng);
        let mut witness = self.commit_advice(&mut session, task.assignment).await;

        let theta = session.challenge();
        if self.columns.lookup.is_some() {
            let blinding = Blinding::draw(2, self.layout.blinding_rows(), &mut session.rng);
            let (lookup, msms) = Lookup::new(self, &witness.advice, theta, &blinding);
            witness.lookup = Some(lookup);
            session.commit(Stage::Commitments, msms.into()).await;
        }
        let beta = session.challenge();
        let gamma = session.challenge();
        let challenges = Challenges { theta, beta, gamma };
        let mask = self.commit_products(&mut session, &mut witness, challenges).await;

        let y = session.challenge();
        let mut pieces = Vec::new();
        for polynomial in quotient::pieces(self, &witness, challenges, y) {
            pieces.push(Committed { polynomial, blind: Fp::random(&mut session.rng) });
        }
        let msms = pieces.par_iter().map(|piece| piece.msm(self.bases)).collect();
        session.commit(Stage::Constraints, msms).await;

        let x = session.challenge();
        let queries = Queries::new(self, &witness, &mask);
        session.send_scalars(&queries.evaluations(self, x));

        // At x, the quotient is its pieces weighted by the powers of xⁿ.
        let x_to_n = x.pow_vartime([self.bases.rows as u64]);
        let mut quotient = Committed::zero(self.bases);
        for (piece, scale) in pieces.iter().zip(field::powers(x_to_n)) {
            quotient.add_scaled(scale, piece);
        }
        multiopen::prove(self, &mut session, &queries.openings(&quotient), x).await;
        session.finish()
    }

    async fn commit_advice(&self, session: &mut Session<'_>, assignment: Assignment) -> Witness<P> {
        let Assignment { cells, instance, blinding } = assignment;
        let (instance, instance_msm) =
            self.column(instance.into_iter().map(field::words).collect(), &Blinding::NONE);
        let challenges = self.columns.finishing.as_ref().map_or(0..0, |own| own.challenges.clone());
        let columns =
            (cells, &blinding).into_par_iter().enumerate().map(|(index, (rows, blinding))| {
                let (column, msm) = self.column(rows, blinding);
                // A constant has one coefficient.
                let msm = if challenges.contains(&index) {
                    column.committed.msm(self.bases)
                } else {
                    msm
                };
                (column, msm)
            });
        let (advice, mut msms): (Vec<_>, Vec<_>) = columns.unzip();

        msms.insert(0, instance_msm);
        let points = session.multiply(Stage::Commitments, msms).await;
        session.absorb(&points[..1]);
        session.send_points(&points[1..]);
        Witness::new(instance, advice)
    }

    /// Also commits to the random polynomial that masks the quotient, and gives it.
    async fn commit_products(
        &self,
        session: &mut Session<'_>,
        witness: &mut Witness<P>,
        challenges: Challenges,
    ) -> Committed<P> {
        let copy_products = self.permutation.len().div_ceil(self.layout.columns_per_product());
        let lookup_products = usize::from(self.columns.lookup.is_some());
        let blinding =
            Blinding::for_products(copy_products + lookup_products, self.layout, &mut session.rng);
        let (copy_blinding, lookup_blinding) = blinding.split_at(copy_products);

        let Witness { advice, instance, lookup, .. } = &*witness;
        let products = || {
            let of_copies =
                permutation::products(self, advice, instance, challenges, copy_blinding);
            (
                of_copies,
                lookup.as_ref().map(|lookup| lookup.product(self, challenges, &lookup_blinding[0])),
            )
        };
        let ((of_copies, of_lookup), mask) =
            rayon::join(products, || Committed::random(self.bases, &mut session.rng));

        let (products, mut msms): (Vec<_>, Vec<_>) = of_copies.into_iter().unzip();
        let (lookup_product, lookup_msm) = of_lookup.unzip();
        witness.products = products;
        witness.lookup_product = lookup_product;
        msms.extend(lookup_msm);
        msms.push(mask.msm(self.bases));
        session.commit(Stage::Commitments, msms).await;
        mask
    }
}
