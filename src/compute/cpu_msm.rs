//! Builds the table of [`super::msm`] and carries out its plans on the CPU, in affine
//! coordinates, with one inversion shared by a thousand additions.

use super::{
    msm::{self, Msm, NEGATED, Plan, Source, Windows},
    packed::{Packed, Vectors, invert_all, with_packed},
    threads,
};
use crate::field::{self, Words};
use group::Group;
use pasta_curves::{Eq, EqAffine, Fq, arithmetic::CurveAffine};
use rayon::prelude::*;
use std::sync::{Arc, Mutex};

/// Points that share an inversion.
const BATCH: usize = 1024;
/// Each part of a split MSM has buckets of its own to add up, so smaller ones are not worth it.
const MIN_PART: usize = 128;

/// Multiples of fixed bases, whatever the vector type.
pub(crate) trait Table: Send + Sync {
    fn multiply(&self, msms: &[Msm]) -> Vec<Eq>;
    #[cfg(feature = "gpu")]
    fn windows(&self) -> Windows;
    /// Each entry's x and y.
    #[cfg(feature = "gpu")]
    fn export(&self) -> Vec<[Words; 2]>;
}

/// `bases` are compressed points, none of them the identity.
pub(crate) fn table(vectors: Vectors, bases: &[[u8; 32]]) -> Arc<dyn Table> {
    with_packed!(vectors, P => Arc::new(PackedTable::<P<Fq>>::new(bases)))
}

/// A cache line of its own where coordinates are 32 bytes.
#[derive(Clone, Copy, Default)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
struct Point<L> {
    x: L,
    y: L,
}

struct PackedTable<P: Packed> {
    windows: Windows,
    entries: Vec<Point<P::Lane>>,
    /// Fresh memory costs page faults, which rival the additions themselves.
    spare: Mutex<Vec<Scratch<P>>>,
}

struct Scratch<P: Packed> {
    sums: Vec<Point<P::Lane>>,
    /// x₁, y₁, x₂ and y₂ − y₁ of each addition.
    operands: Vec<[P; 4]>,
    runs: Vec<P>,
    products: Vec<P>,
}

impl<P: Packed<Scalar = Fq>> PackedTable<P> {
    fn new(bases: &[[u8; 32]]) -> Self {
        let windows = Windows::for_bases(bases.len());
        let mut entries = vec![Point::default(); windows.entries()];
        let share = bases.len().div_ceil(threads()).min(BATCH / 2);
        let share = bases.len().div_ceil(bases.len().div_ceil(share).next_multiple_of(threads()));
        let parts = entries.par_chunks_mut(share * windows.count).zip(bases.par_chunks(share));
        parts.for_each(|(entries, bases)| Self::fill(entries, bases, windows));
        Self { windows, entries, spare: Mutex::default() }
    }

    fn fill(entries: &mut [Point<P::Lane>], bases: &[[u8; 32]], windows: Windows) {
        let decoded = EqAffine::batch_decode_vartime(bases).into_iter().map(|base| {
            let point = base.and_then(|base| base.coordinates().into_option());
            point
                .map(|point| [*point.x(), *point.y()].map(field::words))
                .expect("a base is a point")
        });
        let decoded: Vec<_> = decoded.collect();
        let coordinate = |axis: usize| -> Vec<P> {
            let vector =
                |lanes: &[[Words; 2]]| P::from_words(|lane| lanes[lane % lanes.len()][axis]);
            decoded.chunks(P::WIDTH).map(vector).collect()
        };
        let (mut xs, mut ys) = (coordinate(0), coordinate(1));
        let (mut runs, mut products) = (ys.clone(), Vec::new());

        P::run(
            #[inline(always)]
            || {
                for window in 0..windows.count {
                    for _ in 0..if window == 0 { 0 } else { windows.bits } {
                        for (run, y) in runs.iter_mut().zip(&ys) {
                            *run = *y + *y;
                        }
                        invert_all(&mut runs, &mut products);
                        for ((x, y), inverse) in xs.iter_mut().zip(&mut ys).zip(&runs) {
                            let square = x.square();
                            (*x, *y) =
                                third_point((square + square + square) * *inverse, *x, *y, *x);
                        }
                    }
                    for ((x, y), of_bases) in
                        xs.iter().zip(&ys).zip(entries.chunks_mut(P::WIDTH * windows.count))
                    {
                        store(*x, *y, of_bases, |lane| lane * windows.count + window);
                    }
                }
            },
        );
    }

    fn multiply_one(&self, terms: &[(u32, Words)]) -> Eq {
        let plan = Plan::<2>::new(self.windows, &[terms]);
        let spare = self.spare.lock().expect("no holder panics").pop();
        let mut scratch = spare.unwrap_or_else(|| Scratch {
            sums: Vec::new(),
            operands: Vec::new(),
            runs: Vec::new(),
            products: Vec::new(),
        });
        scratch.sums.resize(scratch.sums.len().max(plan.sums()), Point::default());

        let mut made = 0;
        for pairs in plan.passes.iter().flat_map(|pass| pass.sources.as_chunks().0.chunks(BATCH)) {
            P::run(
                #[inline(always)]
                || self.add(pairs, made, &mut scratch),
            );
            made += pairs.len();
        }
        let places = plan.places[0].iter().map(|place| {
            place.map_or(Eq::identity(), |source| {
                let (x, y) = self.load(&scratch.sums, |_| source);
                EqAffine::from_xy(x.scalars()[0], y.scalars()[0])
                    .expect("sums stay on the curve")
                    .into()
            })
        });
        let answer = msm::combine(places);
        self.spare.lock().expect("no holder panics").push(scratch);
        answer
    }

    /// Writes the sum of each pair to `scratch.sums`, from index `first` on.
    #[inline(always)]
    fn add(&self, pairs: &[[Source; 2]], first: usize, scratch: &mut Scratch<P>) {
        let Scratch { sums, operands, runs, products } = scratch;
        operands.clear();
        runs.clear();
        for pairs in pairs.chunks(P::WIDTH) {
            let pair = |lane: usize| pairs[lane.min(pairs.len() - 1)];
            let (x1, y1) = self.load(sums, |lane| pair(lane)[0]);
            let (x2, y2) = self.load(sums, |lane| pair(lane)[1]);
            operands.push([x1, y1, x2, y2 - y1]);
            runs.push(x2 - x1);
        }
        invert_all(runs, products);
        let outputs = sums[first..][..pairs.len()].chunks_mut(P::WIDTH);
        for ((&[x1, y1, x2, rise], inverse), output) in operands.iter().zip(&*runs).zip(outputs) {
            let (x, y) = third_point(rise * *inverse, x1, y1, x2);
            store(x, y, output, |lane| lane);
        }
    }

    #[inline(always)]
    fn load(&self, sums: &[Point<P::Lane>], source: impl Fn(usize) -> Source) -> (P, P) {
        let mut points = [&self.entries[0]; super::packed::MAX_WIDTH];
        let mut negated = 0;
        for (lane, point) in points.iter_mut().enumerate().take(P::WIDTH) {
            let index = (source(lane) & !NEGATED) as usize;
            *point = self.entries.get(index).unwrap_or_else(|| &sums[index - self.entries.len()]);
            negated |= u8::from(source(lane) >= NEGATED) << lane;
        }
        (P::gather(|lane| &points[lane].x), P::gather(|lane| &points[lane].y).negate_lanes(negated))
    }
}

impl<P: Packed<Scalar = Fq>> Table for PackedTable<P> {
    fn multiply(&self, msms: &[Msm]) -> Vec<Eq> {
        // MSMs are split only as far as it takes to give every thread the same number.
        let shares_evenly = |parts: &usize| (parts * msms.len()).is_multiple_of(threads());
        let parts = (1..=threads()).find(shares_evenly).filter(|_| msms.len() < 4 * threads());
        let whole = |Msm(terms): &Msm| {
            let size = terms.len().div_ceil(parts.unwrap_or(1)).max(MIN_PART);
            terms.par_chunks(size).map(|terms| self.multiply_one(terms)).sum()
        };
        msms.par_iter().map(whole).collect()
    }

    #[cfg(feature = "gpu")]
    fn windows(&self) -> Windows {
        self.windows
    }

    #[cfg(feature = "gpu")]
    fn export(&self) -> Vec<[Words; 2]> {
        let mut all: Vec<[Words; 2]> =
            vec![[[0; 4]; 2]; self.entries.len().next_multiple_of(P::WIDTH)];
        all.par_chunks_mut(P::WIDTH).enumerate().for_each(
            |(index, words): (_, &mut [[Words; 2]])| {
                let entry =
                    |lane: usize| (index * P::WIDTH + lane).min(self.entries.len() - 1) as Source;
                let (x, y) = self.load(&[], entry);
                x.to_words(|lane, x| words[lane][0] = x);
                y.to_words(|lane, y| words[lane][1] = y);
            },
        );
        all.truncate(self.entries.len());
        all
    }
}

/// The sum of (x₁, y₁) and a point with x₂ on the line through it of the given slope.
#[inline(always)]
fn third_point<P: Packed>(slope: P, x1: P, y1: P, x2: P) -> (P, P) {
    let x = slope.square() - x1 - x2;
    (x, slope * (x1 - x) - y1)
}

/// Lanes whose place lies past the end are padding.
#[inline(always)]
fn store<P: Packed>(x: P, y: P, points: &mut [Point<P::Lane>], place: impl Fn(usize) -> usize) {
    x.scatter(|lane, x| points.get_mut(place(lane)).into_iter().for_each(|point| point.x = x));
    y.scatter(|lane, y| points.get_mut(place(lane)).into_iter().for_each(|point| point.y = y));
}
