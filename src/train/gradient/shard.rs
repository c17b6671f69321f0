//! Some filters' weights, and the steps that move them.

use super::grid::Grid;
use crate::model::{BLOCK, Block, Wire};
use multiversion::multiversion;

/// Classes in one [`Lanes`]: a cache line, and one AVX-512 register.
pub(super) const LANES: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f32; LANES]);

/// What the last block got wrong.
pub(super) struct Errors {
    /// Each sample that is worth a step, and its gradient's squared length.
    pub(super) samples: Vec<(usize, f32)>,
    /// By group of classes and by sample.
    pub(super) gradients: Vec<[Lanes; BLOCK]>,
}

impl Errors {
    pub(super) fn new(classes: usize) -> Self {
        Self {
            samples: Vec::new(),
            gradients: vec![[Lanes::default(); BLOCK]; classes.div_ceil(LANES)],
        }
    }
}

pub(super) struct Shard {
    wires: Vec<Wire>,
    fan_in: usize,
    classes: usize,
    grid: Grid,
    /// Each in [−1, 1]; by filter, group of classes and entry.
    weights: Vec<Lanes>,
    /// Adagrad's sum of squared gradients, by filter and entry.
    history: Vec<f32>,
    /// The entry that each sample of the last block chose, by filter.
    addresses: Vec<[u8; BLOCK]>,
    /// By filter, as [pruning](super::pruning) judges them.
    pub(super) worths: Vec<f32>,
    /// These filters' votes on the last block, by group of classes and by sample.
    pub(super) sums: Vec<[Lanes; BLOCK]>,
}

/// The wire of one filter that matters least.
struct Weakest {
    filter: usize,
    wire: usize,
    influence: f32,
}

impl Shard {
    pub(super) fn new(wires: &[Wire], fan_in: usize, classes: usize, grid: Grid) -> Self {
        let filters = wires.len() / fan_in;
        let groups = classes.div_ceil(LANES);
        Self {
            wires: wires.to_vec(),
            fan_in,
            classes,
            grid,
            weights: vec![Lanes::default(); (filters * groups) << fan_in],
            history: vec![1.0; filters << fan_in],
            addresses: vec![[0; BLOCK]; filters],
            worths: vec![0.0; filters],
            sums: vec![[Lanes::default(); BLOCK]; groups],
        }
    }

    pub(super) fn filters(&self) -> usize {
        self.addresses.len()
    }

    /// Adds to each filter's worth how far its weights agree with the step that is about to be taken.
    pub(super) fn judge(&mut self, errors: &Errors) {
        judge(self, errors);
    }

    /// Drops each filter that is not chosen.
    pub(super) fn retain(&mut self, chosen: &[bool]) {
        self.wires = of_chosen(&self.wires, chosen);
        self.weights = of_chosen(&self.weights, chosen);
        self.history = of_chosen(&self.history, chosen);
        self.addresses = of_chosen(&self.addresses, chosen);
        self.worths = of_chosen(&self.worths, chosen);
    }

    /// Corrects the last block's errors and votes on the next, while each table is in the cache.
    pub(super) fn step(&mut self, errors: &Errors, rate: f32, next: &Block, hardness: f32) {
        step(self, errors, rate, next, hardness);
    }

    /// Of the chosen filters.
    pub(super) fn wires(&self, chosen: &[bool]) -> Vec<Wire> {
        of_chosen(&self.wires, chosen)
    }

    /// The weights' places on the grid, by chosen filter, entry and class.
    pub(super) fn votes(&self, chosen: &[bool]) -> impl Iterator<Item = u32> {
        let entries = 1 << self.fan_in;
        let tables = self.weights.chunks(entries * self.sums.len()).zip(chosen);
        tables.filter(|&(_, &is_chosen)| is_chosen).flat_map(move |(table, _)| {
            (0..entries).flat_map(move |entry| {
                (0..self.classes).map(move |class| {
                    self.grid.place(table[class / LANES * entries + entry].0[class % LANES])
                })
            })
        })
    }

    /// Replaces the weakest wire of the `share` of filters whose weakest wire matters least.
    /// `grow` gives a wire to go with a filter's others.
    pub(super) fn rewire(&mut self, share: f32, mut grow: impl FnMut(&[Wire]) -> Wire) {
        let mut weakest: Vec<_> =
            (0..self.filters()).map(|filter| self.weakest_wire(filter)).collect();
        weakest.sort_by(|a, b| a.influence.total_cmp(&b.influence));
        weakest.truncate((share * weakest.len() as f32).round() as usize);

        for Weakest { filter, wire, .. } in weakest {
            self.forget(filter, wire);
            let wires = &mut self.wires[filter * self.fan_in..][..self.fan_in];
            let mut kept = wires.to_vec();
            kept.remove(wire);
            wires[wire] = grow(&kept);
        }
    }

    fn weakest_wire(&self, filter: usize) -> Weakest {
        let judge = |wire| Weakest { filter, wire, influence: self.influence(filter, wire) };
        let wires = (0..self.fan_in).map(judge);
        wires.min_by(|a, b| a.influence.total_cmp(&b.influence)).expect("a filter has a wire")
    }

    /// The squared change in weights, on the samples that were hard, if a wire were cut.
    fn influence(&self, filter: usize, wire: usize) -> f32 {
        let entries = 1 << self.fan_in;
        let groups = self.sums.len();
        let history = &self.history[filter * entries..];
        let tables = self.weights[filter * entries * groups..].chunks(entries).take(groups);
        let influence = pairs(entries, wire).map(|(clear, set)| {
            let lanes =
                tables.clone().flat_map(|table| table[clear].0.into_iter().zip(table[set].0));
            let distance: f32 = lanes.map(|(a, b)| (a - b) * (a - b)).sum();
            distance * history[clear] * history[set] / (history[clear] + history[set])
        });
        influence.sum()
    }

    /// Makes a filter ignore a wire. Both halves of its table become their mean, so it loses little.
    fn forget(&mut self, filter: usize, wire: usize) {
        let entries = 1 << self.fan_in;
        let per_filter = entries * self.sums.len();
        let history = &mut self.history[filter * entries..][..entries];
        let tables = &mut self.weights[filter * per_filter..][..per_filter];
        for (clear, set) in pairs(entries, wire) {
            let lean = history[set] / (history[clear] + history[set]);
            for table in tables.chunks_mut(entries) {
                let (Lanes(a), Lanes(b)) = (table[clear], table[set]);
                let mean = Lanes(std::array::from_fn(|lane| a[lane] + lean * (b[lane] - a[lane])));
                table[clear] = mean;
                table[set] = mean;
            }
            history[clear] = history[clear].midpoint(history[set]);
            history[set] = history[clear];
        }
    }
}

/// The chosen filters' part of something of which every filter has as much.
fn of_chosen<T: Copy>(values: &[T], chosen: &[bool]) -> Vec<T> {
    let parts = values.chunks(values.len() / chosen.len()).zip(chosen);
    parts.filter(|&(_, &is_chosen)| is_chosen).flat_map(|(part, _)| part).copied().collect()
}

/// The pairs of entries that differ only in one wire's bit.
fn pairs(entries: usize, wire: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..entries)
        .filter(move |entry| entry >> wire & 1 == 0)
        .map(move |entry| (entry, entry | 1 << wire))
}

// Lanes never mix here, so every vector width gives the same bits. `% BLOCK` changes no number, but
// spares a bounds check. Most of training is spent here, so time any change.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn step(shard: &mut Shard, errors: &Errors, rate: f32, next: &Block, hardness: f32) {
    let entries = 1 << shard.fan_in;
    let grid = shard.grid;
    shard.sums.as_flattened_mut().fill(Lanes::default());
    let tables = shard
        .weights
        .chunks_exact_mut(entries * shard.sums.len())
        .zip(shard.history.chunks_exact_mut(entries));
    let filters = tables.zip(shard.wires.chunks_exact(shard.fan_in).zip(&mut shard.addresses));
    let mut rates = [1.0; BLOCK];
    for ((tables, history), (wires, addresses)) in filters {
        // The whole block counts before any step, or a common entry would overshoot.
        for &(sample, size) in &errors.samples {
            history[usize::from(addresses[sample % BLOCK])] += size;
        }
        for (rate, &(sample, _)) in rates.iter_mut().zip(&errors.samples) {
            *rate = history[usize::from(addresses[sample % BLOCK])];
        }
        // Each history becomes its rate, in whole vectors. Lanes past the last error are not used.
        let (vectors, _) = rates.as_chunks_mut::<LANES>();
        for vector in vectors.iter_mut().take(errors.samples.len().div_ceil(LANES)) {
            vector.iter_mut().for_each(|history| *history = rate / history.max(1.0).sqrt());
        }
        let earlier = std::mem::replace(addresses, next.read(wires));

        for ((table, gradients), sums) in
            tables.chunks_exact_mut(entries).zip(&errors.gradients).zip(&mut shard.sums)
        {
            for (&(sample, _), rate) in errors.samples.iter().zip(rates) {
                let Lanes(weights) = &mut table[usize::from(earlier[sample % BLOCK])];
                let Lanes(gradient) = gradients[sample % BLOCK];
                for lane in 0..LANES {
                    weights[lane] = (weights[lane] - rate * gradient[lane]).clamp(-1.0, 1.0);
                }
            }
            for (Lanes(sum), &entry) in sums.iter_mut().zip(&*addresses) {
                let Lanes(weights) = table[usize::from(entry)];
                for lane in 0..LANES {
                    sum[lane] +=
                        weights[lane] * (1.0 - hardness) + hardness * grid.nearest(weights[lane]);
                }
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn judge(shard: &mut Shard, errors: &Errors) {
    let entries = 1 << shard.fan_in;
    let tables = shard.weights.chunks_exact(entries * shard.sums.len());
    for ((tables, addresses), worth) in tables.zip(&shard.addresses).zip(&mut shard.worths) {
        let mut agreement = [0.0; LANES];
        for (table, gradients) in tables.chunks_exact(entries).zip(&errors.gradients) {
            for &(sample, _) in &errors.samples {
                let Lanes(weights) = table[usize::from(addresses[sample % BLOCK])];
                let Lanes(gradient) = gradients[sample % BLOCK];
                for lane in 0..LANES {
                    agreement[lane] -= weights[lane] * gradient[lane];
                }
            }
        }
        *worth += agreement.iter().sum::<f32>();
    }
}
