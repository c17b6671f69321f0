//! Blinded polynomials, and the MSMs that commit to them.

use crate::{
    circuit::Layout,
    compute::{
        msm::Msm,
        ntt::{Coefficients, Domain, Scalars, Values},
    },
    field::{self, Fp, Words},
    proof_system::fold,
};
use ff::Field;
use rand_chacha::ChaCha20Rng;

/// The numbers of halo2's bases in the MSM table.
#[derive(Clone, Copy)]
pub(super) struct Bases {
    pub(super) rows: usize,
}

impl Bases {
    pub(super) fn coefficients(self, coefficients: &[Words], blind: Fp) -> Msm {
        self.blinded(0, coefficients, blind)
    }

    pub(super) fn values(self, rows: &[Words], blind: Fp) -> Msm {
        self.blinded(self.rows, rows, blind)
    }

    /// For a column that is zero from these rows down to its blinding.
    pub(super) fn first_values(self, rows: &[Words], blinding: &Blinding) -> Msm {
        let mut msm = Msm(Vec::with_capacity(rows.len() + blinding.rows.len() + 1));
        msm.add(self.rows, rows);
        // W follows the last row's base.
        let last: Vec<_> =
            blinding.rows.iter().chain([&blinding.blind]).copied().map(field::words).collect();
        msm.add(self.w() - blinding.rows.len(), &last);
        msm
    }

    /// The base that blinds.
    fn w(self) -> usize {
        2 * self.rows
    }

    /// The base that carries an inner product.
    pub(super) fn u(self) -> usize {
        2 * self.rows + 1
    }

    pub(super) fn blinded(self, first_base: usize, scalars: &[Words], blind: Fp) -> Msm {
        let mut msm = Msm(Vec::with_capacity(scalars.len() + 2));
        msm.add(first_base, scalars);
        msm.add(self.w(), &[field::words(blind)]);
        msm
    }
}

/// The random last rows of a column, and its commitment's blinding factor.
pub(super) struct Blinding {
    pub(super) rows: Vec<Fp>,
    pub(super) blind: Fp,
}

impl Blinding {
    /// For columns that halo2 blinds together: first all their rows, then all their factors.
    pub(super) fn draw(columns: usize, rows: usize, rng: &mut ChaCha20Rng) -> Vec<Self> {
        let random_rows = random(columns * rows, rng);
        let blinds = random(columns, rng);
        let of_columns = random_rows.chunks(rows).zip(blinds);
        of_columns.map(|(rows, blind)| Self { rows: rows.to_vec(), blind }).collect()
    }

    /// For running products, which halo2 blinds one after another. A product's last usable value
    /// lies one row below the other columns'.
    pub(super) fn for_products(count: usize, layout: Layout, rng: &mut ChaCha20Rng) -> Vec<Self> {
        let mut all = Vec::with_capacity(count);
        for _ in 0..count {
            all.extend(Self::draw(1, layout.blinding_rows() - 1, rng));
        }
        all
    }

    pub(super) fn for_column(layout: Layout, rng: &mut ChaCha20Rng) -> Self {
        Self::draw(1, layout.blinding_rows(), rng).remove(0)
    }

    /// For an advice column that ends in this value, and whose commitment the verifier computes.
    pub(super) fn public(value: Fp, layout: Layout) -> Self {
        Self { rows: vec![value; layout.blinding_rows()], ..Self::NONE }
    }

    /// That of Σ share·column.
    pub(super) fn blend<'a>(shares: &[Fp], all: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let rows = fold::blend(shares, all.clone().map(|each| each.rows.as_slice()));
        Self { rows, blind: shares.iter().zip(all).map(|(share, each)| share * each.blind).sum() }
    }

    pub(super) fn for_advice(layout: Layout, rng: &mut ChaCha20Rng) -> Vec<Self> {
        Self::draw(layout.advice_columns(), layout.blinding_rows(), rng)
    }

    /// For public columns, which halo2 commits to with a factor of one.
    pub(super) const NONE: Self = Self { rows: Vec::new(), blind: Fp::ONE };
}

fn random(count: usize, rng: &mut ChaCha20Rng) -> Vec<Fp> {
    (0..count).map(|_| Fp::random(&mut *rng)).collect()
}

/// A polynomial and the blinding factor of its commitment.
#[derive(Clone)]
pub(super) struct Committed<P> {
    pub(super) polynomial: Coefficients<P>,
    pub(super) blind: Fp,
}

/// A column in both forms.
pub(super) struct Column<P> {
    pub(super) values: Values<P>,
    pub(super) committed: Committed<P>,
}

impl<P: Scalars> Column<P> {
    /// Pads `rows` with zeros and blinds the end. Also gives the MSM for its commitment.
    pub(super) fn new(
        domain: &Domain<P>,
        bases: Bases,
        mut rows: Vec<Words>,
        blinding: &Blinding,
    ) -> (Self, Msm) {
        rows.resize(bases.rows - blinding.rows.len(), [0; 4]);
        rows.extend(blinding.rows.iter().copied().map(field::words));
        let values = Values::from_words(&rows);
        let committed =
            Committed { polynomial: domain.interpolate(values.clone()), blind: blinding.blind };
        (Self { values, committed }, bases.values(&rows, blinding.blind))
    }
}

impl<P: Scalars> Committed<P> {
    pub(super) fn zero(bases: Bases) -> Self {
        Self { polynomial: Coefficients(vec![P::zero(); bases.rows / P::WIDTH]), blind: Fp::ZERO }
    }

    pub(super) fn random(bases: Bases, rng: &mut ChaCha20Rng) -> Self {
        let polynomial = Coefficients::from_scalars(&random(bases.rows, rng));
        Self { polynomial, blind: Fp::random(rng) }
    }

    pub(super) fn add_scaled(&mut self, scale: Fp, other: &Self) {
        self.polynomial.add_scaled(scale, &other.polynomial);
        self.blind += scale * other.blind;
    }

    pub(super) fn msm(&self, bases: Bases) -> Msm {
        bases.coefficients(&self.polynomial.to_words(), self.blind)
    }
}
