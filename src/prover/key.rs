//! All that a proof needs and that no input changes.

use super::{
    column::{Bases, Blinding, Column},
    coset::Coset,
};
use crate::{
    circuit::{Circuit, Columns, Layout, Structure, gates::Constants},
    compute::{
        cpu_msm::Table,
        msm::Msm,
        ntt::{Coefficients, Domain, Scalars, Values},
    },
    field::{self, Fp, Words},
    proof::Key,
    proof_system::{params, transcript_hash},
};
use ff::{Field, PrimeField};
use pasta_curves::{Eq, EqAffine, arithmetic::CurveExt};
use rayon::prelude::*;
use std::ops::Range;

pub(super) struct ProvingKey<P> {
    pub(super) layout: Layout,
    pub(super) columns: Columns,
    pub(super) constants: Constants<P>,
    pub(super) bases: Bases,
    pub(super) first_base: EqAffine,
    pub(super) domain: Domain<P>,
    /// The hash of the verifying key.
    pub(super) hash: Fp,
    pub(super) fixed: Vec<Column<P>>,
    pub(super) permutation: Vec<Column<P>>,
    /// ωⁱ on row i.
    pub(super) points: Values<P>,
    pub(super) cosets: Vec<Coset<P>>,
}

impl<P: Scalars> ProvingKey<P> {
    pub(super) fn new(circuit: &Circuit, structure: Structure, table: &dyn Table) -> Self {
        let layout = structure.layout;
        let bases = Bases { rows: layout.rows() };
        let domain = Domain::<P>::new(layout.k);
        let permutation = structure.permutation();
        let fixed_count = structure.fixed.len();
        let public = structure.fixed.into_par_iter().chain(permutation).map(|column| {
            let rows = column.into_iter().map(field::words).collect();
            Column::new(&domain, bases, rows, &Blinding::NONE)
        });
        let (mut fixed, msms): (Vec<_>, Vec<_>) = public.unzip();
        let permutation = fixed.split_off(fixed_count);

        let hash = built_in_hash(circuit, layout).unwrap_or_else(|| {
            let mut commitments = vec![EqAffine::default(); msms.len()];
            Eq::batch_normalize_vartime(&table.multiply(&msms), &mut commitments);
            transcript_hash(&layout.key_with(&commitments))
        });
        drop(msms);

        let rows = Coefficients::<P>::powers(Fp::ONE, domain.omega, bases.rows).to_words();
        let cosets = Coset::all(layout, &domain, &fixed, &permutation);
        Self {
            layout,
            columns: layout.columns(),
            constants: Constants::new(P::splat),
            bases,
            first_base: params::point(layout.k, 0),
            domain,
            hash,
            fixed,
            permutation,
            points: Values::from_words(&rows),
            cosets,
        }
    }

    pub(super) fn column(&self, rows: Vec<Words>, blinding: &Blinding) -> (Column<P>, Msm) {
        Column::new(&self.domain, self.bases, rows, blinding)
    }

    /// The permutation's columns that product `index` covers.
    pub(super) fn columns_of_product(&self, index: usize) -> Range<usize> {
        let size = self.layout.columns_per_product();
        index * size..self.permutation.len().min((index + 1) * size)
    }

    /// The point that lies some rows below `x`.
    pub(super) fn rotate(&self, x: Fp, rows: isize) -> Fp {
        let rows_down = rows.rem_euclid(self.bases.rows as isize);
        x * self.domain.omega.pow_vartime([rows_down as u64])
    }
}

/// The built-in model's key is shipped, which saves committing to every column.
fn built_in_hash(circuit: &Circuit, layout: Layout) -> Option<Fp> {
    if circuit.model().digest() != Key::DIGITS_MODEL || layout.is_finishing {
        return None;
    }
    Fp::from_repr(Key::digits().circuit(circuit.variant())?.hash).into()
}
