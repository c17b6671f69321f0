//! halo2's protocol, round by round. The order of every message and random draw is halo2's.

use super::{
    column::{Blinding, Column, Committed},
    key::ProvingKey,
    lockstep::{Mailbox, Rounds},
    lookup::Lookup,
    multiopen::{self, Query},
    permutation, quotient,
    session::{Challenges, Session},
    task::{Stage, Task},
    witness::Witness,
};
use crate::{
    compute::ntt::{Coefficients, Scalars},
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
        let challenges =
            Challenges { theta, beta: session.challenge(), gamma: session.challenge() };
        let mask = self.commit_products(&mut session, &mut witnesses, challenges).await;

        let y = session.challenge();
        let pieces = quotient::pieces(self, &witnesses, challenges, y).into_iter();
        let pieces =
            pieces.map(|polynomial| Committed { polynomial, blind: Fp::random(&mut session.rng) });
        let pieces: Vec<_> = pieces.collect();
        let msms = pieces.par_iter().map(|piece| piece.msm(self.bases)).collect();
        session.commit(Stage::Constraints, msms).await;

        let x = session.challenge();
        session.send_scalars(&self.evaluations(&witnesses, &mask, x));
        let mut quotient = Committed::zero(self.bases);
        for (piece, scale) in
            pieces.iter().zip(field::powers(x.pow_vartime([self.bases.rows as u64])))
        {
            quotient.add_scaled(scale, piece);
        }
        let mut queries: Vec<_> =
            witnesses.iter().flat_map(|witness| self.queries(witness)).collect();
        queries.extend(
            self.fixed.iter().chain(&self.permutation).map(|column| Query::here(&column.committed)),
        );
        queries.extend([&quotient, &mask].map(Query::here));
        multiopen::prove(self, &mut session, &queries, x).await;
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
        let blinding: Vec<_> = advice
            .iter()
            .flat_map(|_| Blinding::for_advice(self.layout, &mut session.rng))
            .collect();
        let advice: Vec<_> = advice.into_iter().flatten().collect();
        let (advice, advice_msms): (Vec<_>, Vec<_>) = advice
            .into_par_iter()
            .zip(&blinding)
            .map(|(rows, blinding)| column(&rows, blinding))
            .unzip();

        msms.extend(advice_msms);
        let points = session.multiply(Stage::Commitments, msms).await;
        session.absorb(&points[..instances.len()]);
        session.send_points(&points[instances.len()..]);

        let mut advice = advice.into_iter();
        let witness = |instance| {
            let advice = advice.by_ref().take(self.columns.reach.len()).collect();
            Witness { instance, advice, lookup: None, products: Vec::new(), lookup_product: None }
        };
        instances.into_iter().map(witness).collect()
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
        let msms = witnesses.par_iter_mut().zip(blinding).map(|(witness, blinding)| {
            let (lookup, msms) = Lookup::new(self, &witness.advice, theta, &blinding);
            witness.lookup = Some(lookup);
            msms
        });
        let msms = msms.collect::<Vec<_>>().into_iter().flatten().collect();
        session.commit(Stage::Commitments, msms).await;
    }

    /// Also commits to the random polynomial that masks the quotient, and gives it.
    async fn commit_products(
        &self,
        session: &mut Session<'_>,
        witnesses: &mut [Witness<P>],
        challenges: Challenges,
    ) -> Committed<P> {
        // A product's last usable value lies one row below the other columns'.
        let mut draw = |count: usize| -> Vec<Vec<_>> {
            let mut one =
                || Blinding::draw(1, self.layout.blinding_rows() - 1, &mut session.rng).remove(0);
            witnesses.iter().map(|_| (0..count).map(|_| one()).collect()).collect()
        };
        let copies = draw(self.permutation.len().div_ceil(self.layout.columns_per_product()));
        let lookups = draw(self.columns.lookup.iter().len());

        let products = witnesses.par_iter_mut().zip(copies).zip(lookups).map(
            |((witness, copies), lookups)| {
                let (products, copy_msms): (_, Vec<_>) = permutation::products(
                    self,
                    &witness.advice,
                    &witness.instance,
                    challenges,
                    &copies,
                )
                .into_iter()
                .unzip();
                let lookup = witness
                    .lookup
                    .as_ref()
                    .map(|lookup| lookup.product(self, challenges, &lookups[0]));
                let (lookup_product, lookup_msm) = lookup.unzip();
                (witness.products, witness.lookup_product) = (products, lookup_product);
                (copy_msms, lookup_msm)
            },
        );
        let ((copy_msms, lookup_msms), mask): ((Vec<_>, Vec<_>), _) =
            rayon::join(|| products.unzip(), || Committed::random(self.bases, &mut session.rng));

        let msms = copy_msms.into_iter().flatten().chain(lookup_msms.into_iter().flatten());
        session.commit(Stage::Commitments, msms.chain([mask.msm(self.bases)]).collect()).await;
        mask
    }

    /// One input's polynomials and where they are opened, in the order that halo2 opens them.
    fn queries<'a>(&self, witness: &'a Witness<P>) -> Vec<Query<'a, P>> {
        let query =
            |column: &'a Column<P>, rotations| Query { committed: &column.committed, rotations };
        let mut queries = vec![query(&witness.instance, vec![0])];
        let advice = witness.advice.iter().zip(&self.columns.reach);
        queries.extend(advice.map(|(column, &reach)| query(column, (0..reach as isize).collect())));
        for (index, product) in witness.products.iter().enumerate() {
            let handover = (index + 1 < witness.products.len())
                .then_some(-(self.layout.blinding_rows() as isize));
            queries.push(query(product, [0, 1].into_iter().chain(handover).collect()));
        }
        if let (Some(lookup), Some(product)) = (&witness.lookup, &witness.lookup_product) {
            queries.push(query(product, vec![0, 1]));
            queries.push(query(&lookup.sorted_input, vec![0, -1]));
            queries.push(query(&lookup.sorted_table, vec![0]));
        }
        queries
    }

    /// The same polynomials' values around `x`, in the order that halo2 sends them.
    fn evaluations(&self, witnesses: &[Witness<P>], mask: &Committed<P>, x: Fp) -> Vec<Fp> {
        let own: Vec<_> = witnesses.iter().map(|witness| self.queries(witness)).collect();
        let products = 1 + self.columns.reach.len();
        let lookups = products + witnesses[0].products.len();
        let of_each = |start: usize, end: usize| {
            own.iter().flat_map(move |own| &own[start..end.min(own.len())])
        };
        let fixed = self.fixed.iter().map(|column| &column.committed).chain([mask]);
        let shared = fixed.chain(self.permutation.iter().map(|column| &column.committed));
        let shared: Vec<_> = shared.map(Query::here).collect();

        let ordered = of_each(0, 1).chain(of_each(1, products)).chain(&shared);
        let ordered = ordered.chain(of_each(products, lookups)).chain(of_each(lookups, usize::MAX));
        let wanted: Vec<_> = ordered
            .flat_map(|query| query.rotations.iter().map(|&at| (query.committed, at)))
            .collect();

        let mut rotations: Vec<_> = wanted.iter().map(|&(_, at)| at).collect();
        rotations.sort_unstable();
        rotations.dedup();
        let powers =
            |&at: &isize| Coefficients::<P>::powers(Fp::ONE, self.rotate(x, at), self.bases.rows);
        let powers: Vec<_> = rotations.par_iter().map(powers).collect();
        let value = |(committed, at): (&Committed<P>, isize)| {
            committed.polynomial.dot(&powers[rotations.partition_point(|&other| other < at)].0)
        };
        wanted.into_par_iter().map(value).collect()
    }
}
