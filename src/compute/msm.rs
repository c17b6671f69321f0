//! Multi-scalar multiplication over fixed bases, as a plan of point additions.
//!
//! A table holds 2^(c·w)·B for every base B and window w. A scalar's signed c-bit digits then
//! sort table entries into buckets, and the answer is Σ digit · bucket, with no doubling but the
//! last c. The plan depends on the scalars alone, so the CPU and the GPU share one planner.
//!
//! Every addition joins two disjoint sets of table entries. Its points can be equal or opposite
//! only through a known relation between the bases, and halo2's security is that nobody has one.

use crate::field::{Words, bits};
use group::Group;
use pasta_curves::Eq;
use std::ops::Range;

/// Σ scalar · base, where no base appears twice.
#[derive(Clone, Default)]
pub(crate) struct Msm(pub(crate) Vec<(u32, Words)>);

impl Msm {
    /// Adds terms on consecutive bases.
    pub(crate) fn add(&mut self, first_base: usize, scalars: &[Words]) {
        let terms = (first_base as u32..).zip(scalars.iter().copied());
        self.0.extend(terms.filter(|(_, scalar)| *scalar != [0; 4]));
    }
}

/// The shape of a table: entry `base * windows + w` is 2^(`bits` · w) times that base.
#[derive(Clone, Copy)]
pub(crate) struct Windows {
    pub(crate) bits: usize,
    pub(crate) count: usize,
    pub(crate) bases: usize,
}

impl Windows {
    /// For sums over about half of `bases` at a time.
    pub(crate) fn for_bases(bases: usize) -> Self {
        let bits = (bases.ilog2() as usize).clamp(8, 16);
        // A scalar is barely above 2²⁵⁴, so 255 bits leave room for the last digit's carry.
        Self { bits, count: 255usize.div_ceil(bits), bases }
    }

    pub(crate) fn entries(self) -> usize {
        self.bases * self.count
    }

    /// The windows that can hold a digit of `scalar`. Most of a witness is bits and bytes.
    pub(crate) fn used_by(self, scalar: &Words) -> usize {
        let is_one_digit = scalar[1..] == [0; 3] && scalar[0] <= 1 << (self.bits - 1);
        if is_one_digit { 1 } else { self.count }
    }
}

/// A point in a plan: a table entry, or past those, a sum made earlier. The top bit negates it.
pub(crate) type Source = u32;
pub(crate) const NEGATED: Source = 1 << 31;

/// Lists of points to add up, end to end.
#[derive(Default)]
pub(crate) struct Groups {
    pub(crate) sources: Vec<Source>,
    pub(crate) ends: Vec<u32>,
}

impl Groups {
    pub(crate) fn push(&mut self, group: impl IntoIterator<Item = Source>) {
        self.sources.extend(group);
        self.ends.push(self.sources.len() as u32);
    }

    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| start as usize..end as usize)
    }
}

/// Additions of up to `FAN_IN` points each.
pub(crate) struct Plan<const FAN_IN: usize> {
    /// The sums of a pass use only earlier passes. Sums are numbered on from the table's entries.
    pub(crate) passes: Vec<Groups>,
    /// For each MSM, the points that its answer holds once, twice, four times, and so on.
    pub(crate) places: Vec<Vec<Option<Source>>>,
    next: Source,
}

impl<const FAN_IN: usize> Plan<FAN_IN> {
    pub(crate) fn new(windows: Windows, msms: &[&[(u32, Words)]]) -> Self {
        let mut plan =
            Self { passes: Vec::new(), places: Vec::new(), next: windows.entries() as u32 };
        let buckets = plan.add_up(buckets(windows, msms));

        // With digit = side·row + column, summing rows and columns leaves two short weighted sums.
        let column_bits = windows.bits / 2;
        let row_bits = windows.bits - column_bits;
        let side = 1 << column_bits;
        let rows = bucket_count(windows).div_ceil(side);
        let mut lines = Groups::default();
        for by_digit in buckets.chunks(bucket_count(windows)) {
            // Column 0 and row 0 have weight zero, so their groups are left empty.
            lines.push([]);
            for column in 1..side {
                lines.push(by_digit[column..].iter().step_by(side).flatten().copied());
            }
            lines.push([]);
            for row in by_digit.chunks(side).skip(1) {
                lines.push(row.iter().flatten().copied());
            }
        }
        let lines = plan.add_up(lines);

        // A line goes to the place of each bit that is set in its weight.
        let mut places = Groups::default();
        for of_msm in lines.chunks(side + rows) {
            let (columns, rows) = of_msm.split_at(side);
            for (by_weight, bits) in [(columns, column_bits), (rows, row_bits)] {
                for bit in 0..bits {
                    let weighted = by_weight.iter().enumerate();
                    let with_bit = weighted.filter(|(weight, _)| weight >> bit & 1 == 1);
                    places.push(with_bit.filter_map(|(_, &line)| line));
                }
            }
        }
        plan.places = plan.add_up(places).chunks(windows.bits).map(<[_]>::to_vec).collect();
        plan
    }

    /// How many sums all passes make.
    pub(crate) fn sums(&self) -> usize {
        self.passes.iter().map(|pass| pass.ends.len()).sum()
    }

    /// Adds the passes that leave one point of each group, or none of an empty one.
    fn add_up(&mut self, mut groups: Groups) -> Vec<Option<Source>> {
        // Most groups are soon done, and a witness's bits make one that takes many passes.
        let mut unfinished: Vec<_> = groups.spans().filter(|span| span.len() > 1).collect();
        while !unfinished.is_empty() {
            let points: usize = unfinished.iter().map(Range::len).sum();
            let mut pass = Groups::default();
            pass.sources.reserve(points);
            pass.ends.reserve(points / 2);
            unfinished.retain_mut(|span| {
                let group = &mut groups.sources[span.clone()];
                // A last point with nothing to be added to waits for the next pass.
                let alone = usize::from(group.len() % FAN_IN == 1);
                let taken = group.len() - alone;
                let sums = taken.div_ceil(FAN_IN);

                let start = pass.sources.len();
                pass.sources.extend_from_slice(&group[..taken]);
                pass.ends.extend((1..sums + 1).map(|sum| (start + taken.min(sum * FAN_IN)) as u32));

                // What is left of a group is shorter than it, so it is written over it.
                for (slot, sum) in group[..sums].iter_mut().zip(self.next..) {
                    *slot = sum;
                }
                if alone == 1 {
                    group[sums] = group[taken];
                }
                self.next += sums as u32;
                span.end = span.start + sums + alone;
                span.len() > 1
            });
            self.passes.push(pass);
        }
        groups.spans().map(|span| groups.sources[span].first().copied()).collect()
    }
}

/// Σ 2^i · `places[i]`.
pub(crate) fn combine(places: impl DoubleEndedIterator<Item = Eq>) -> Eq {
    places.rfold(Eq::identity(), |sum, place| sum.double() + place)
}

/// One for each size of digit, from 0 to half the window's range.
fn bucket_count(windows: Windows) -> usize {
    (1 << (windows.bits - 1)) + 1
}

/// For each MSM and each size of digit, the table entries whose digits have that size.
fn buckets(windows: Windows, msms: &[&[(u32, Words)]]) -> Groups {
    const SKIP: u32 = u32::MAX;
    let half = 1 << (windows.bits - 1);
    let mut counts = vec![0u32; msms.len() * bucket_count(windows)];
    let mut digits = Vec::with_capacity(msms.iter().map(|terms| terms.len() * windows.count).sum());
    for (terms, first_bucket) in msms.iter().zip((0..).step_by(bucket_count(windows))) {
        for (base, scalar) in *terms {
            let first_entry = base * windows.count as u32;
            let mut carry = 0;
            // One `extend` checks the capacity once for all of a scalar's digits.
            digits.extend((0..windows.used_by(scalar)).map(|window| {
                // A digit above half the range stands for a negative one, and carries.
                // No branch here, since a random digit's sign cannot be predicted.
                let digit = bits(scalar, window * windows.bits, windows.bits) + carry;
                carry = u64::from(digit > half);
                let size = digit.min(2 * half - digit) as u32;
                counts[(first_bucket + size) as usize] += u32::from(size != 0);
                let bucket = if size == 0 { SKIP } else { first_bucket + size };
                let source = (first_entry + window as u32) | (carry as u32 * NEGATED);
                (bucket, source)
            }));
            debug_assert_eq!(carry, 0);
        }
    }
    // A counting sort: each count becomes its bucket's start, and then grows to its end.
    let mut total = 0;
    for count in &mut counts {
        let start = total;
        total += *count;
        *count = start;
    }
    let mut sources = vec![0; total as usize];
    for (bucket, source) in digits.into_iter().filter(|(bucket, _)| *bucket != SKIP) {
        sources[counts[bucket as usize] as usize] = source;
        counts[bucket as usize] += 1;
    }
    Groups { sources, ends: counts }
}
