//! halo2's protocol, round by round. The order of every message and random draw is halo2's.

use super::{
    column::{Blinding, Committed},
    key::ProvingKey,
    lockstep::{Mailbox, Rounds},
    lookup::Lookup,
    multiopen, permutation,
    queries::{self, Queries},
    quotient,
    session::{Challenges, Session},
    task::{Stage, Task},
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
        let mut witnesses = self.commit_advice(&mut session, task.advice, &task.instances).await;

        let theta = session.challenge();
        if self.columns.lookup.is_some() {
            self.commit_lookups(&mut session, &mut witnesses, theta).await;
        }
        let beta = session.challenge();
        let gamma = session.challenge();
        let challenges = Challenges { theta, beta, gamma };
        let mask = self.commit_products(&mut session, &mut witnesses, challenges).await;

        let y = session.challenge();
        let mut pieces = Vec::new();
        for polynomial in quotient::pieces(self, &witnesses, challenges, y) {
            pieces.push(Committed { polynomial, blind: Fp::random(&mut session.rng) });
        }
        let msms = pieces.par_iter().map(|piece| piece.msm(self.bases)).collect();
        session.commit(Stage::Constraints, msms).await;

        let x = session.challenge();
        let own: Vec<_> = witnesses.iter().map(|witness| Queries::new(self, witness)).collect();
        session.send_scalars(&queries::evaluations(self, &own, &mask, x));

        // At x, the quotient is its pieces weighted by the powers of xⁿ.
        let x_to_n = x.pow_vartime([self.bases.rows as u64]);
        let mut quotient = Committed::zero(self.bases);
        for (piece, scale) in pieces.iter().zip(field::powers(x_to_n)) {
            quotient.add_scaled(scale, piece);
        }
        let opened = queries::openings(self, own, &quotient, &mask);
        multiopen::prove(self, &mut session, &opened, x).await;
        session.finish()
    }

    async fn commit_advice(
        &self,
        session: &mut Session<'_>,
        advice: Vec<Vec<Vec<Fp>>>,
        instances: &[Vec<Fp>],
    ) -> Vec<Witness<P>> {
        let column = |rows: &[Fp], blinding: &Blinding| {
            self.column(rows.iter().copied().map(field::words).collect(), blinding)
        };
        let (instances, mut msms): (Vec<_>, Vec<_>) =
            instances.iter().map(|rows| column(rows, &Blinding::NONE)).unzip();
        let mut blinding = Vec::new();
        for _ in &advice {
            blinding.extend(Blinding::for_advice(self.layout, &mut session.rng));
        }
        let advice: Vec<_> = advice.into_iter().flatten().collect();
        let (advice, advice_msms): (Vec<_>, Vec<_>) = advice
            .into_par_iter()
            .zip(&blinding)
            .map(|(rows, blinding)| column(&rows, blinding))
            .unzip();

        msms.extend(advice_msms);
        let points = session.multiply(Stage::Commitments, msms).await;
        let (instance_points, advice_points) = points.split_at(instances.len());
        session.absorb(instance_points);
        session.send_points(advice_points);

        let mut columns = advice.into_iter();
        let mut witnesses = Vec::with_capacity(instances.len());
        for instance in instances {
            let advice = columns.by_ref().take(self.columns.reach.len()).collect();
            witnesses.push(Witness::new(instance, advice));
        }
        witnesses
    }

    async fn commit_lookups(
        &self,
        session: &mut Session<'_>,
        witnesses: &mut [Witness<P>],
        theta: Fp,
    ) {
        let rows = self.layout.blinding_rows();
        let blinding: Vec<_> =
            witnesses.iter().map(|_| Blinding::draw(2, rows, &mut session.rng)).collect();
        let lookups = witnesses
            .par_iter()
            .zip(blinding)
            .map(|(witness, blinding)| Lookup::new(self, &witness.advice, theta, &blinding));
        let lookups: Vec<_> = lookups.collect();

        let mut msms = Vec::new();
        for (witness, (lookup, own_msms)) in witnesses.iter_mut().zip(lookups) {
            witness.lookup = Some(lookup);
            msms.extend(own_msms);
        }
        session.commit(Stage::Commitments, msms).await;
    }

    /// Also commits to the random polynomial that masks the quotient, and gives it.
    async fn commit_products(
        &self,
        session: &mut Session<'_>,
        witnesses: &mut [Witness<P>],
        challenges: Challenges,
    ) -> Committed<P> {
        let copy_products = self.permutation.len().div_ceil(self.layout.columns_per_product());
        let lookup_products = usize::from(self.columns.lookup.is_some());
        let mut draw_for_each = |count: usize| -> Vec<_> {
            let draw = |_| Blinding::for_products(count, self.layout, &mut session.rng);
            witnesses.iter().map(draw).collect()
        };
        let copy_blinding = draw_for_each(copy_products);
        let lookup_blinding = draw_for_each(lookup_products);

        let products = witnesses.par_iter().enumerate().map(|(index, witness)| {
            let Witness { advice, instance, lookup, .. } = witness;
            let of_copies =
                permutation::products(self, advice, instance, challenges, &copy_blinding[index]);
            let of_lookup = lookup
                .as_ref()
                .map(|lookup| lookup.product(self, challenges, &lookup_blinding[index][0]));
            (of_copies, of_lookup)
        });
        let ((of_copies, of_lookups), mask): ((Vec<_>, Vec<_>), _) =
            rayon::join(|| products.unzip(), || Committed::random(self.bases, &mut session.rng));

        // halo2 sends every input's products for the copies before any for a lookup.
        let mut msms = Vec::new();
        for (witness, products) in witnesses.iter_mut().zip(of_copies) {
            for (product, msm) in products {
                witness.products.push(product);
                msms.push(msm);
            }
        }
        for (witness, of_lookup) in witnesses.iter_mut().zip(of_lookups) {
            if let Some((product, msm)) = of_lookup {
                witness.lookup_product = Some(product);
                msms.push(msm);
            }
        }
        msms.push(mask.msm(self.bases));
        session.commit(Stage::Commitments, msms).await;
        mask
    }
}
