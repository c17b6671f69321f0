//! Polynomials over [`Packed`] scalars, and the transform between their two forms.
//!
//! With w lanes and m = n/w vectors, the two forms are packed differently:
//!
//! - [`Values`]: row i is lane i / m of vector i % m, so the next row is the next vector.
//! - [`Coefficients`]: coefficient i is lane i % w of vector i / w.
//!
//! A transform is then one of size m on whole vectors, a twist, and one of size w across lanes.

use super::packed::{MAX_WIDTH, Packed};
use crate::field::{self, Fp, Words};
use ff::{Field, PrimeField};
use pasta_curves::arithmetic::VartimeField;

/// [`Packed`] elements of the circuit's field.
pub(crate) trait Scalars: Packed<Scalar = Fp> {}
impl<P: Packed<Scalar = Fp>> Scalars for P {}

/// A polynomial's values on the rows, or on a coset of them.
#[derive(Clone)]
pub(crate) struct Values<P>(pub(crate) Vec<P>);

/// A polynomial's coefficients.
#[derive(Clone)]
pub(crate) struct Coefficients<P>(pub(crate) Vec<P>);

impl<P: Scalars> Values<P> {
    pub(crate) fn from_words(rows: &[Words]) -> Self {
        let vectors = rows.len() / P::WIDTH;
        Self(collect(
            vectors,
            #[inline(always)]
            |at| P::from_words(|lane| rows[lane * vectors + at]),
        ))
    }

    pub(crate) fn to_words(&self) -> Vec<Words> {
        unpack(&self.0, |at, lane| lane * self.0.len() + at)
    }

    /// The values `rows` rows after those of vector `at`, cyclically.
    #[inline(always)]
    pub(crate) fn at(&self, at: usize, rows: isize) -> P {
        let index = at.wrapping_add_signed(rows);
        match self.0.get(index) {
            Some(vector) => *vector,
            None => self.wrapped(index),
        }
    }

    #[cold]
    fn wrapped(&self, index: usize) -> P {
        // Both lengths are powers of two, so an index that wrapped below zero is still right.
        let laps = index / self.0.len();
        self.0[index % self.0.len()].rotate_lanes(laps % P::WIDTH)
    }
}

impl<P: Scalars> Coefficients<P> {
    pub(crate) fn from_scalars(scalars: &[Fp]) -> Self {
        Self(scalars.chunks(P::WIDTH).map(|lanes| P::from_scalars(|lane| lanes[lane])).collect())
    }

    /// `scale`, `scale`·x, `scale`·x², and so on.
    pub(crate) fn powers(scale: Fp, x: Fp, count: usize) -> Self {
        let first: Vec<_> = field::powers(x).take(P::WIDTH + 1).collect();
        let mut next = P::from_scalars(|lane| scale * first[lane]);
        let step = P::splat(first[P::WIDTH]);
        Self(collect(
            count / P::WIDTH,
            #[inline(always)]
            |_| {
                let power = next;
                next = next * step;
                power
            },
        ))
    }

    pub(crate) fn to_words(&self) -> Vec<Words> {
        unpack(&self.0, |at, lane| at * P::WIDTH + lane)
    }

    pub(crate) fn to_scalars(&self) -> Vec<Fp> {
        self.0.iter().flat_map(|vector| vector.scalars().into_iter().take(P::WIDTH)).collect()
    }

    /// The inner product. With [`Self::powers`] it evaluates the polynomial.
    pub(crate) fn dot(&self, other: &[P]) -> Fp {
        dot(&self.0, other)
    }

    /// Adds a multiple of another polynomial.
    pub(crate) fn add_scaled(&mut self, scale: Fp, other: &Self) {
        add_scaled(&mut self.0, scale, &other.0);
    }
}

pub(crate) fn dot<P: Scalars>(a: &[P], b: &[P]) -> Fp {
    let total = P::run(
        #[inline(always)]
        || {
            let mut total = P::zero();
            for (a, b) in a.iter().zip(b) {
                total = total + *a * *b;
            }
            total
        },
    );
    total.scalars().iter().sum()
}

pub(crate) fn add_scaled<P: Scalars>(sum: &mut [P], scale: Fp, other: &[P]) {
    let scale = P::splat(scale);
    P::run(
        #[inline(always)]
        || {
            for (sum, other) in sum.iter_mut().zip(other) {
                *sum = *sum + *other * scale;
            }
        },
    );
}

/// Runs a kernel for each index.
#[inline(always)]
pub(crate) fn collect<P: Packed>(count: usize, mut vector: impl FnMut(usize) -> P) -> Vec<P> {
    P::run(
        #[inline(always)]
        || {
            let mut vectors = Vec::with_capacity(count);
            for at in 0..count {
                vectors.push(vector(at));
            }
            vectors
        },
    )
}

fn unpack<P: Packed>(vectors: &[P], place: impl Fn(usize, usize) -> usize) -> Vec<Words> {
    let mut all = vec![[0; 4]; vectors.len() * P::WIDTH];
    P::run(
        #[inline(always)]
        || {
            for (at, vector) in vectors.iter().enumerate() {
                vector.to_words(|lane, words| all[place(at, lane)] = words);
            }
        },
    );
    all
}

/// The 2^k rows, as powers of a root of unity.
pub(crate) struct Domain<P> {
    pub(crate) omega: Fp,
    forward: Direction<P>,
    backward: Direction<P>,
}

struct Direction<P> {
    /// Powers of the root of order m, in every lane.
    long: Vec<P>,
    /// Powers of the root of order w, in every lane.
    short: Vec<P>,
    /// Lane l of vector j is the root of order n to the power j·l, times the transform's scale.
    twist: Vec<P>,
}

impl<P: Scalars> Domain<P> {
    pub(crate) fn new(k: u32) -> Self {
        let omega = Fp::ROOT_OF_UNITY.pow_vartime([1 << (Fp::S - k)]);
        let inverse = omega.invert_vartime().expect("a root of unity is not zero");
        let backward = Direction::new(k, inverse, Fp::TWO_INV.pow_vartime([k.into()]));
        Self { omega, forward: Direction::new(k, omega, Fp::ONE), backward }
    }

    pub(crate) fn interpolate(&self, Values(mut vectors): Values<P>) -> Coefficients<P> {
        let Direction { long, short, twist } = &self.backward;
        P::run(
            #[inline(always)]
            || {
                across_lanes(&mut vectors, short);
                scale(&mut vectors, twist);
                transform(&mut vectors, long);
            },
        );
        Coefficients(vectors)
    }

    /// The values at g·ωⁱ, given the powers of g.
    pub(crate) fn evaluate(
        &self,
        polynomial: &Coefficients<P>,
        shift: &Coefficients<P>,
    ) -> Values<P> {
        let Direction { long, short, twist } = &self.forward;
        let mut vectors = collect(
            twist.len(),
            #[inline(always)]
            |at| polynomial.0[at] * shift.0[at],
        );
        P::run(
            #[inline(always)]
            || {
                transform(&mut vectors, long);
                if P::WIDTH > 1 {
                    scale(&mut vectors, twist);
                    across_lanes(&mut vectors, short);
                }
            },
        );
        Values(vectors)
    }
}

impl<P: Scalars> Direction<P> {
    fn new(k: u32, root: Fp, scale: Fp) -> Self {
        let vectors = (1 << k) / P::WIDTH;
        let roots = |order: usize| {
            let root = root.pow_vartime([(1 << k) / order as u64]);
            field::powers(root).take(order / 2).map(P::splat).collect()
        };
        let step = Coefficients::<P>::powers(Fp::ONE, root, P::WIDTH).0[0];
        let twist = std::iter::successors(Some(P::splat(scale)), |&twist| Some(twist * step));
        Self { long: roots(vectors), short: roots(P::WIDTH), twist: twist.take(vectors).collect() }
    }
}

#[inline(always)]
pub(crate) fn scale<P: Packed>(vectors: &mut [P], factors: &[P]) {
    for (vector, factor) in vectors.iter_mut().zip(factors) {
        *vector = *vector * *factor;
    }
}

/// A transform of each vector's lanes. Transposed, those are whole vectors.
#[inline(always)]
fn across_lanes<P: Packed>(vectors: &mut [P], roots: &[P]) {
    const { assert!(P::WIDTH <= MAX_WIDTH) };
    if P::WIDTH > 1 {
        for square in vectors.chunks_exact_mut(P::WIDTH) {
            P::transpose(square);
            transform(square, roots);
            P::transpose(square);
        }
    }
}

/// A radix-2 transform of whole vectors, given the first half of the powers of its root.
#[inline(always)]
fn transform<P: Packed>(vectors: &mut [P], roots: &[P]) {
    let stages = vectors.len().ilog2();
    for index in 1..vectors.len() {
        let reversed = index.reverse_bits() >> (usize::BITS - stages);
        if index < reversed {
            vectors.swap(index, reversed);
        }
    }
    for stage in 0..stages {
        let half = 1 << stage;
        let stride = roots.len() >> stage;
        for block in vectors.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (index, (low, high)) in low.iter_mut().zip(high).enumerate() {
                let turned = if index == 0 { *high } else { *high * roots[index * stride] };
                (*low, *high) = (*low + turned, *low - turned);
            }
        }
    }
}
