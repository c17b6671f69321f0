//! Discrete simulated bifurcation (Goto and others, 2021): a heuristic for QUBO problems.
//!
//! Each bit is a particle between two walls, pushed by the signs of the others. A force that
//! holds all at the centre fades, and each settles against one wall.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const STEPS: usize = 2000;
const TIME_STEP: f32 = 0.5;
/// The best coupling and penalty differ from problem to problem, so the runs try these in turn.
const STRENGTHS: [f32; 4] = [1.0, 4.0, 16.0, 64.0];
const PENALTIES: [f32; 4] = [1.0, 0.3, 0.1, 3.0];

/// Minimise xᵀ·`quadratic`·x + `linear`·x over vectors of bits.
pub(super) struct Qubo<'a> {
    /// Symmetric, row by row.
    pub(super) quadratic: &'a [f32],
    pub(super) linear: Vec<f32>,
}

/// Some bits, and the slope of the energy along each.
struct State<'a> {
    qubo: &'a Qubo<'a>,
    bits: Vec<bool>,
    /// The change in energy if a bit were set rather than clear.
    slopes: Vec<f32>,
    energy: f64,
}

struct Particle {
    /// From −1 to 1. Its bit is set above 0.
    position: f32,
    momentum: f32,
}

impl Qubo<'_> {
    /// The best of `runs` runs, each followed by steepest descent. With `count`, that many bits
    /// are set: a penalty steers towards it, and the descent makes sure and then exchanges bits.
    pub(super) fn solve(
        &self,
        count: Option<usize>,
        runs: usize,
        rng: &mut ChaCha8Rng,
    ) -> Vec<bool> {
        let generators: Vec<_> = (0..runs).map(|_| ChaCha8Rng::from_rng(rng)).collect();
        let runs = generators.into_par_iter().enumerate();
        let ends: Vec<_> = runs.map(|(run, mut rng)| self.run(run, count, &mut rng)).collect();
        let best = ends.into_iter().min_by(|a, b| a.energy.total_cmp(&b.energy));
        best.expect("there is a run").bits
    }

    fn run(&self, number: usize, count: Option<usize>, rng: &mut ChaCha8Rng) -> State<'_> {
        let strength = STRENGTHS[number % STRENGTHS.len()];
        let bits = match count {
            None => self.bifurcate(strength, rng),
            Some(count) => {
                let weight = PENALTIES[number / STRENGTHS.len() % PENALTIES.len()];
                let (quadratic, linear) = self.with_penalty(count, weight);
                Qubo { quadratic: &quadratic, linear }.bifurcate(strength, rng)
            }
        };
        let mut state = State::new(self);
        for bit in (0..bits.len()).filter(|&bit| bits[bit]) {
            state.flip(bit);
        }
        state.descend(count);
        state
    }

    /// Both parts, with a multiple of (bits set − `count`)² added.
    fn with_penalty(&self, count: usize, weight: f32) -> (Vec<f32>, Vec<f32>) {
        let size = self.linear.len();
        let diagonal: f32 = (0..size).map(|bit| self.row(bit)[bit].abs()).sum();
        let penalty = weight * diagonal / size as f32;
        let quadratic = self.quadratic.iter().map(|entry| entry + penalty);
        let linear = self.linear.iter().map(|entry| entry - 2.0 * penalty * count as f32);
        (quadratic.collect(), linear.collect())
    }

    fn row(&self, bit: usize) -> &[f32] {
        &self.quadratic[bit * self.linear.len()..][..self.linear.len()]
    }

    fn bifurcate(&self, strength: f32, rng: &mut ChaCha8Rng) -> Vec<bool> {
        let size = self.linear.len();
        // Each particle's force is measured against all that the others could exert on it.
        let reach = |bit| self.row(bit).iter().map(|q| q.abs()).sum::<f32>() + f32::MIN_POSITIVE;
        let couplings: Vec<_> = (0..size).map(|bit| strength / reach(bit)).collect();
        let mut particles = Vec::new();
        for _ in 0..size {
            let position = rng.random_range(-0.1..0.1);
            let momentum = rng.random_range(-0.1..0.1);
            particles.push(Particle { position, momentum });
        }

        let mut state = State::new(self);
        let mut lowest_energy = state.energy;
        let mut best = state.bits.clone();
        for step in 0..STEPS {
            let hold = 1.0 - step as f32 / STEPS as f32;
            // One at a time, so that alike bits do not all swing together.
            for (bit, Particle { position, momentum }) in particles.iter_mut().enumerate() {
                *momentum -= TIME_STEP * (hold * *position + couplings[bit] * state.slopes[bit]);
                *position += TIME_STEP * *momentum;
                if position.abs() > 1.0 {
                    *position = position.signum();
                    *momentum = 0.0;
                }
                if state.bits[bit] != (*position > 0.0) {
                    state.flip(bit);
                }
            }
            if state.energy < lowest_energy {
                lowest_energy = state.energy;
                best.clone_from(&state.bits);
            }
        }
        best
    }
}

impl<'a> State<'a> {
    /// With every bit clear.
    fn new(qubo: &'a Qubo<'a>) -> Self {
        let size = qubo.linear.len();
        let slopes = (0..size).map(|bit| qubo.linear[bit] + qubo.row(bit)[bit]).collect();
        Self { qubo, bits: vec![false; size], slopes, energy: 0.0 }
    }

    fn gain(&self, bit: usize) -> f32 {
        if self.bits[bit] { self.slopes[bit] } else { -self.slopes[bit] }
    }

    fn flip(&mut self, bit: usize) {
        self.energy -= f64::from(self.gain(bit));
        self.bits[bit] ^= true;
        // A bit's slope depends only on the others.
        let own = self.slopes[bit];
        let sign = if self.bits[bit] { 2.0 } else { -2.0 };
        for (slope, entry) in self.slopes.iter_mut().zip(self.qubo.row(bit)) {
            *slope += sign * entry;
        }
        self.slopes[bit] = own;
    }

    fn best_flip(&self, among: impl Fn(bool) -> bool) -> Option<usize> {
        let allowed = (0..self.bits.len()).filter(|&bit| among(self.bits[bit]));
        allowed.max_by(|&a, &b| self.gain(a).total_cmp(&self.gain(b)))
    }

    fn descend(&mut self, count: Option<usize>) {
        // Rounding could let flips go round in a circle, so their number is bounded.
        for _ in 0..4 * self.bits.len() {
            let Some(flips) = self.best_step(count) else { return };
            for bit in flips {
                self.flip(bit);
            }
        }
    }

    /// The flips that come nearer to `count`, or else those that lower the energy most.
    fn best_step(&self, count: Option<usize>) -> Option<Vec<usize>> {
        let set = self.bits.iter().filter(|&&bit| bit).count();
        let bit = match count {
            None => self.best_flip(|_| true).filter(|&bit| self.gain(bit) > 0.0),
            Some(count) if set > count => self.best_flip(|is_set| is_set),
            Some(count) if set < count => self.best_flip(|is_set| !is_set),
            Some(_) => return self.best_exchange().map(Vec::from),
        };
        bit.map(|bit| vec![bit])
    }

    fn best_exchange(&self) -> Option<[usize; 2]> {
        let with = |value| (0..self.bits.len()).filter(move |&bit| self.bits[bit] == value);
        let gain = |&[out, into]: &[usize; 2]| {
            self.gain(out) + self.gain(into) + 2.0 * self.qubo.row(out)[into]
        };
        let pairs = with(true).flat_map(|out| with(false).map(move |into| [out, into]));
        pairs.max_by(|a, b| gain(a).total_cmp(&gain(b))).filter(|pair| gain(pair) > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bifurcation_vs_brute_force() {
        const SIZE: usize = 14;
        for seed in 0..20 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let upper: Vec<f32> =
                (0..SIZE * SIZE + SIZE).map(|_| rng.random_range(-9i8..=9).into()).collect();
            let transposed = |at: usize| at % SIZE * SIZE + at / SIZE;
            let quadratic: Vec<_> =
                (0..SIZE * SIZE).map(|at| upper[at.min(transposed(at))]).collect();
            let qubo = Qubo { quadratic: &quadratic, linear: upper[SIZE * SIZE..].to_vec() };
            let energy = |bits: u32| {
                let set = || (0..SIZE).filter(move |bit| bits >> bit & 1 == 1);
                let part = |i: usize| qubo.linear[i] + set().map(|j| qubo.row(i)[j]).sum::<f32>();
                set().map(part).sum::<f32>() as i32
            };
            for count in [None, Some(5)] {
                let allowed =
                    |bits: &u32| count.is_none_or(|count| bits.count_ones() as usize == count);
                let lowest = (0..1 << SIZE).filter(allowed).map(energy).min();
                let found = qubo.solve(count, 64, &mut rng);
                let found = found.iter().rfold(0u32, |bits, &bit| bits << 1 | u32::from(bit));
                assert!(allowed(&found));
                assert_eq!(Some(energy(found)), lowest, "seed {seed}, {count:?}");
            }
        }
    }
}
