//! Builds the table of [`super::msm`] and carries out its plans on the CPU, in affine
//! coordinates, with one inversion shared by a thousand additions.

use super::{
    inverses::Inverses,
    msm::{self, Msm, NEGATED, Plan, Source, Windows},
    packed::{MAX_WIDTH, Packed, Vectors, with_packed},
};
use crate::field::{self, Words};
use group::Group;
use pasta_curves::{Eq, EqAffine, Fq, arithmetic::CurveAffine};
use rayon::{current_num_threads as threads, prelude::*};
use std::sync::{Arc, Mutex};

/// Points that share an inversion.
const BATCH: usize = 1024;
/// Each part of a split MSM has buckets of its own to add up, so smaller ones are not worth it.
const MIN_PART: usize = 128;
/// With this many tasks for each thread, an uneven last turn costs little.
const TURNS: usize = 4;
/// The passes of an MSM with fewer digits are too short to repay an inversion each.
const THIN_DIGITS: usize = 2 * BATCH;
/// So up to this many share a plan.
const MOST_IN_A_PLAN: usize = 16;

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
    lines: Vec<Line<P>>,
    /// Room for [`Inverses`] of the lines' runs, as in "rise over run".
    runs: Vec<[P; 2]>,
}

/// How many bases one task takes when the table is built.
///
/// A task's bases are doubled in step and share each inversion, so it should take many, up to half
/// a [`BATCH`]. But all tasks take equally long, so one task too many would leave all other threads
/// idle while it ran. Their number is rounded up to whole turns of the threads, and the bases are
/// spread evenly over that many: 2,050 on two threads make six tasks of 342, not five of up to 512.
fn bases_per_task(bases: usize) -> usize {
    let largest_share = bases.div_ceil(threads()).min(BATCH / 2);
    let fewest_tasks = bases.div_ceil(largest_share);
    let tasks = fewest_tasks.next_multiple_of(threads());
    bases.div_ceil(tasks)
}

impl<P: Packed<Scalar = Fq>> PackedTable<P> {
    fn new(bases: &[[u8; 32]]) -> Self {
        let windows = Windows::for_bases(bases.len());
        let mut entries = vec![Point::default(); windows.entries()];
        let share = bases_per_task(bases.len());
        let parts = entries.par_chunks_mut(share * windows.count).zip(bases.par_chunks(share));
        parts.for_each(|(entries, bases)| Self::fill(entries, bases, windows));
        Self { windows, entries, spare: Mutex::default() }
    }

    /// Doubles all bases in step, and stores them at the start of each window.
    fn fill(entries: &mut [Point<P::Lane>], bases: &[[u8; 32]], windows: Windows) {
        let decoded = EqAffine::batch_decode_vartime(bases).into_iter().map(|base| {
            let point = base.and_then(|base| base.coordinates().into_option());
            let point = point.expect("a base is a point");
            [*point.x(), *point.y()].map(field::words)
        });
        let decoded: Vec<_> = decoded.collect();
        let line = |lanes: &[[Words; 2]]| {
            let [x, y] = [0, 1].map(|axis| P::from_words(|lane| lanes[lane % lanes.len()][axis]));
            Line { x, y, other_x: x, slope: P::zero() }
        };
        let mut lines: Vec<_> = decoded.chunks(P::WIDTH).map(line).collect();
        let mut runs = Vec::new();

        P::run(
            #[inline(always)]
            || {
                for window in 0..windows.count {
                    let doublings = if window == 0 { 0 } else { windows.bits };
                    for _ in 0..doublings {
                        let mut runs = Inverses::new(&mut runs);
                        // The tangent's slope is 3x²/2y.
                        for tangent in &mut lines {
                            let square = tangent.x.square();
                            tangent.slope = square + square + square;
                            runs.push(tangent.y + tangent.y);
                        }
                        add_along(&mut lines, runs, || ());
                    }
                    let of_lines = entries.chunks_mut(P::WIDTH * windows.count);
                    for (line, of_bases) in lines.iter().zip(of_lines) {
                        store(line.x, line.y, of_bases, |lane| lane * windows.count + window);
                    }
                }
            },
        );
    }

    /// Thin MSMs share a plan, and each other one has its own, which then fits in the cache.
    fn multiply_some(&self, msms: &[Msm]) -> Vec<Eq> {
        let is_thin = |terms: &[(u32, Words)]| {
            terms.iter().map(|(_, scalar)| self.windows.used_by(scalar)).sum::<usize>()
                < THIN_DIGITS
        };
        let all: Vec<_> =
            msms.iter().map(|Msm(terms)| (terms.as_slice(), is_thin(terms))).collect();
        let thin: Vec<_> =
            all.iter().filter_map(|&(terms, is_thin)| is_thin.then_some(terms)).collect();
        let mut thin = self.multiply_together(&thin).into_iter();
        let answer = |(terms, is_thin)| {
            if is_thin {
                thin.next().expect("each has an answer")
            } else {
                self.multiply_together(&[terms])[0]
            }
        };
        all.into_iter().map(answer).collect()
    }

    fn multiply_together(&self, msms: &[&[(u32, Words)]]) -> Vec<Eq> {
        let plan = Plan::<2>::new(self.windows, msms);
        let spare = self.spare.lock().expect("no holder panics").pop();
        let mut scratch = spare.unwrap_or_else(|| Scratch {
            sums: Vec::new(),
            lines: Vec::new(),
            runs: Vec::new(),
        });
        scratch.sums.resize(scratch.sums.len().max(plan.sums()), Point::default());

        let mut made = 0;
        let mut batches =
            plan.passes.iter().flat_map(|pass| pass.sources.as_chunks().0.chunks(BATCH)).peekable();
        while let Some(pairs) = batches.next() {
            let coming = batches.peek().map_or(&[][..], |pairs| pairs.as_flattened());
            P::run(
                #[inline(always)]
                || self.add(pairs, made, coming, &mut scratch),
            );
            made += pairs.len();
        }
        let answers = plan
            .places
            .iter()
            .map(|places| msm::combine(self.points(&scratch.sums, places).into_iter()));
        let answers = answers.collect();
        self.spare.lock().expect("no holder panics").push(scratch);
        answers
    }

    /// An empty place holds the identity.
    fn points(&self, sums: &[Point<P::Lane>], places: &[Option<Source>]) -> Vec<Eq> {
        let mut points = Vec::with_capacity(places.len());
        for places in places.chunks(P::WIDTH) {
            let (x, y) = self.load(sums, |lane| places.get(lane).copied().flatten().unwrap_or(0));
            for ((place, x), y) in places.iter().zip(x.scalars()).zip(y.scalars()) {
                let point = place.map(|_| EqAffine::from_xy(x, y).expect("sums stay on the curve"));
                points.push(point.map_or_else(Eq::identity, Eq::from));
            }
        }
        points
    }

    /// Writes the sum of each pair to `scratch.sums`, from index `first` on. The table is larger
    /// than a core's cache, so the `coming` points are fetched meanwhile.
    #[inline(always)]
    fn add(
        &self,
        pairs: &[[Source; 2]],
        first: usize,
        coming: &[Source],
        scratch: &mut Scratch<P>,
    ) {
        let Scratch { sums, lines, runs } = scratch;
        let mut runs = Inverses::new(runs);
        let mut coming = coming.chunks(2 * P::WIDTH);
        lines.clear();
        for pairs in pairs.chunks(P::WIDTH) {
            // Spare lanes repeat the last pair, so that no run is zero.
            let pair = |lane: usize| pairs[lane.min(pairs.len() - 1)];
            let (x1, y1) = self.load(sums, |lane| pair(lane)[0]);
            let (x2, y2) = self.load(sums, |lane| pair(lane)[1]);
            lines.push(Line { x: x1, y: y1, other_x: x2, slope: y2 - y1 });
            runs.push(x2 - x1);
        }
        add_along(
            lines,
            runs,
            #[inline(always)]
            || {
                for source in coming.next().unwrap_or_default() {
                    if let Some(point) = self.entries.get((source & !NEGATED) as usize) {
                        P::prefetch(&point.x);
                    }
                }
            },
        );
        for (line, output) in lines.iter().zip(sums[first..][..pairs.len()].chunks_mut(P::WIDTH)) {
            store(line.x, line.y, output, |lane| lane);
        }
    }

    #[inline(always)]
    fn load(&self, sums: &[Point<P::Lane>], source: impl Fn(usize) -> Source) -> (P, P) {
        let mut points = [&self.entries[0]; MAX_WIDTH];
        let mut negated = 0;
        for (lane, point) in points.iter_mut().enumerate().take(P::WIDTH) {
            let index = (source(lane) & !NEGATED) as usize;
            *point = self.entries.get(index).unwrap_or_else(|| &sums[index - self.entries.len()]);
            negated |= u8::from(source(lane) >= NEGATED) << lane;
        }
        let x = P::gather(|lane| &points[lane].x);
        let y = P::gather(|lane| &points[lane].y);
        (x, y.negate_lanes(negated))
    }
}

impl<P: Packed<Scalar = Fq>> Table for PackedTable<P> {
    fn multiply(&self, msms: &[Msm]) -> Vec<Eq> {
        let together = (msms.len() / (TURNS * threads())).min(MOST_IN_A_PLAN);
        if together > 0 {
            return msms
                .par_chunks(together)
                .flat_map_iter(|msms| self.multiply_some(msms))
                .collect();
        }
        let parts = parts_per_msm(msms.len());
        let whole = |Msm(terms): &Msm| {
            let size = terms.len().div_ceil(parts).max(MIN_PART);
            terms.par_chunks(size).map(|terms| self.multiply_together(&[terms])[0]).sum()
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

/// MSMs are split only as far as it takes to give every thread the same number of parts.
fn parts_per_msm(msms: usize) -> usize {
    (1..threads()).find(|parts| (parts * msms).is_multiple_of(threads())).unwrap_or(threads())
}

/// A point (x, y), and a line through it that meets the curve again at `other_x`.
#[derive(Clone, Copy)]
struct Line<P> {
    x: P,
    y: P,
    other_x: P,
    /// Until [`add_along`], only its numerator.
    slope: P,
}

/// Moves each line's point to the sum of its two. `runs` holds the slopes' denominators.
///
/// Each step has a loop of its own, so that the CPU overlaps neighbours' products. `between` is
/// called once for each line.
#[inline(always)]
fn add_along<P: Packed>(
    lines: &mut [Line<P>],
    mut runs: Inverses<'_, P>,
    mut between: impl FnMut(),
) {
    runs.invert();
    for line in lines.iter_mut().rev() {
        between();
        line.slope = line.slope * runs.pop();
    }
    // `other_x` becomes the x of the line's third point, which is also the sum's.
    for line in &mut *lines {
        line.other_x = line.slope.square() - (line.x + line.other_x);
    }
    for line in lines {
        line.y = line.slope * (line.x - line.other_x) - line.y;
        line.x = line.other_x;
    }
}

/// Lanes whose place lies past the end are padding.
#[inline(always)]
fn store<P: Packed>(x: P, y: P, points: &mut [Point<P::Lane>], place: impl Fn(usize) -> usize) {
    x.scatter(|lane, x| {
        if let Some(point) = points.get_mut(place(lane)) {
            point.x = x;
        }
    });
    y.scatter(|lane, y| {
        if let Some(point) = points.get_mut(place(lane)) {
            point.y = y;
        }
    });
}
