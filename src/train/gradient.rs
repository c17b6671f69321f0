//! Gradient descent on RAM filters. Each vote is a real weight, rounded: to its sign, if it is a bit.

mod grid;
mod maker;
mod pruning;
mod shard;

use super::{
    Observer, TrainError,
    data::{Best, Data, Sample},
    distort::distort,
    recipe::{Gradient, Recipe},
    softmax::softmax,
    teacher::Teacher,
    wiring::Wiring,
};
use crate::model::{BLOCK, Block, MAX_VOTE_BITS, Model, winner};
use maker::Maker;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shard::{Errors, LANES, Lanes, Shard};
use std::ops::Range;

/// Filters that one task owns. It is fixed, so that sums do not depend on the number of threads.
const SHARD_FILTERS: usize = 125;
/// Blocks that are distorted together, ahead of being learned.
const BLOCKS_AHEAD: usize = 16;
/// A sample whose error is below this teaches too little to be worth a write to every filter.
const NEGLIGIBLE_ERROR: f32 = 0.01;
/// The part of training over which votes harden from their weight to its place on the grid.
const HARDENING: Range<f32> = 0.3..0.8;
/// Wires are replaced at this many evenly spaced moments.
const REWIRINGS: f32 = 20.0;
/// The share of training at which the last of them comes.
const LAST_REWIRING: f32 = 0.6;
/// Building a model costs as much as learning from 10,000 samples, so this many come between two.
const SAMPLES_PER_MODEL: usize = 50_000;
/// The weight of a weightless teacher's opinion beside the true label.
const TEACHER_SHARE: f32 = 0.7;

/// Distorted samples, and the probabilities that each should get.
struct Lesson {
    block: Block,
    targets: Vec<f32>,
}

/// A run in progress.
struct Descent<'a> {
    data: &'a Data<'a>,
    recipe: &'a Recipe,
    settings: &'a Gradient,
    teacher: Option<&'a Teacher>,
    wiring: Wiring,
    maker: Maker<'a>,
    shards: Vec<Shard>,
    /// Of the last block. The next step corrects them.
    errors: Errors,
    /// How many of the [`REWIRINGS`] have passed.
    rewired: f32,
}

pub(super) fn train(
    data: &Data<'_>,
    recipe: &Recipe,
    settings: &Gradient,
    teacher: Option<&Teacher>,
    rng: &mut ChaCha8Rng,
    observe: Observer<'_>,
) -> Result<Model, TrainError> {
    let mut descent = Descent::new(data, recipe, settings, teacher, rng)?;
    let mut samples = data.epoch.clone();
    let epochs_per_model = SAMPLES_PER_MODEL.div_ceil(samples.len());
    let mut best = Best::default();
    for epoch in 1..=settings.epochs {
        samples.shuffle(rng);
        descent.learn_epoch(&samples, epoch - 1, rng);

        let is_last = epoch == settings.epochs;
        if !is_last && !epoch.is_multiple_of(epochs_per_model) {
            continue;
        }
        let model = descent.model()?;
        let accuracy = data.accuracy(&model);
        let flow = observe(data.progress(epoch, settings.epochs, accuracy));
        if is_last {
            // The annealed model is the better bet: an earlier peak on few samples is mostly luck.
            return descent.maker.calibrated(model);
        }
        best.offer(model, accuracy);
        if flow.is_break() {
            break;
        }
    }
    descent.maker.calibrated(best.model().ok_or(TrainError::Stopped)?)
}

impl<'a> Descent<'a> {
    fn new(
        data: &'a Data<'a>,
        recipe: &'a Recipe,
        settings: &'a Gradient,
        teacher: Option<&'a Teacher>,
        rng: &mut ChaCha8Rng,
    ) -> Result<Self, TrainError> {
        let wiring = Wiring::new(data, recipe)?;
        let wires = wiring.draw(recipe.filters * settings.candidates, rng);
        let maker = Maker::new(data, recipe, settings);
        maker.check_shape(&wires[..recipe.filters * recipe.fan_in])?;
        let classes = data.labels.len();
        // A model's own limit also bounds the memory that candidates take.
        if (recipe.filters * settings.candidates * classes) << recipe.fan_in > MAX_VOTE_BITS {
            return Err(TrainError::Recipe("so many candidates have more than 2²⁸ votes".into()));
        }
        let shard = |wires| Shard::new(wires, recipe.fan_in, classes, maker.grid);
        let shards = wires.chunks(SHARD_FILTERS * recipe.fan_in).map(shard).collect();
        let errors = Errors::new(classes);
        Ok(Self { data, recipe, settings, teacher, wiring, maker, shards, errors, rewired: 0.0 })
    }

    fn learn_epoch(&mut self, samples: &[Sample<'_>], epochs_done: usize, rng: &mut ChaCha8Rng) {
        const GROUP: usize = BLOCKS_AHEAD * BLOCK;
        for (index, group) in samples.chunks(GROUP).enumerate() {
            let share_of_epoch = (index * GROUP) as f32 / samples.len() as f32;
            let done = (epochs_done as f32 + share_of_epoch) / self.settings.epochs as f32;
            for lesson in self.lessons(group, rng) {
                self.learn(&lesson, done);
            }
            self.prune_if_due(done);
            self.rewire_if_due(done, rng);
        }
    }

    fn lessons(&self, samples: &[Sample<'_>], rng: &mut ChaCha8Rng) -> Vec<Lesson> {
        // Each block has a generator of its own, so that threads cannot reorder the draws.
        let generators: Vec<_> = samples.chunks(BLOCK).map(|_| ChaCha8Rng::from_rng(rng)).collect();
        let blocks = samples.par_chunks(BLOCK).zip(generators);
        blocks.map(|(samples, mut rng)| self.lesson(samples, &mut rng)).collect()
    }

    fn lesson(&self, samples: &[Sample<'_>], rng: &mut ChaCha8Rng) -> Lesson {
        let data = self.data;
        let block = distort(data.block(samples), data.kind, &self.settings.distortion, rng);
        let classes = data.labels.len();
        let mut targets = vec![0.0; samples.len() * classes];
        for (target, sample) in targets.chunks_mut(classes).zip(samples) {
            match data.soft_label(sample.number) {
                Some(soft) => target.copy_from_slice(soft),
                None => target[sample.class] = 1.0,
            }
        }
        if let Some(opinions) = self.teacher.and_then(|teacher| teacher.opinions(&block)) {
            for (target, opinion) in targets.iter_mut().zip(opinions) {
                *target += TEACHER_SHARE * (opinion - *target);
            }
        }
        Lesson { block: block.pooled(data.kind, self.recipe.pooling), targets }
    }

    /// `done` is the share of training that has passed.
    fn learn(&mut self, Lesson { block, targets }: &Lesson, done: f32) {
        let rate = self.settings.rate * (1.0 - done);
        let hardness = (done - HARDENING.start) / (HARDENING.end - HARDENING.start);
        let hardness = hardness.clamp(0.0, 1.0);
        let has_surplus = self.filters() > self.recipe.filters;
        self.shards.par_iter_mut().for_each(|shard| {
            if has_surplus {
                shard.judge(&self.errors);
            }
            shard.step(&self.errors, rate, block, hardness);
        });
        self.measure_errors(targets);
    }

    /// The gradient of softmax cross-entropy for each sample that is worth a step.
    fn measure_errors(&mut self, targets: &[f32]) {
        let classes = self.data.labels.len();
        let kept_share = self.recipe.filters as f32 / self.filters() as f32;
        let logit_per_vote = self.maker.logit_per_weight * kept_share.sqrt();
        let mut padded = vec![[0.0; LANES]; self.errors.gradients.len()];
        self.errors.samples.clear();
        for (sample, target) in targets.chunks(classes).enumerate() {
            for (group, votes) in padded.iter_mut().enumerate() {
                *votes = self.votes(group, sample);
            }
            // In place, the votes become logits, then probabilities, and then the gradient.
            let (values, padding) = padded.as_flattened_mut().split_at_mut(classes);
            padding.fill(0.0);
            for votes in values.iter_mut() {
                *votes *= logit_per_vote;
            }
            // A logit of 0 is half of the votes, so the floor's mirrors the others' mean.
            let voted = classes - 1;
            if let Some(lead) = self.settings.floor {
                values[voted] = lead - values[..voted].iter().sum::<f32>() / voted as f32;
            }
            values[winner(target)] -= self.settings.margin;
            softmax(values);
            for (probability, target) in values.iter_mut().zip(target) {
                *probability -= target;
            }
            if self.settings.floor.is_some() {
                let share = std::mem::take(&mut values[voted]) / voted as f32;
                values[..voted].iter_mut().for_each(|error| *error -= share);
            }

            if values.iter().any(|error| error.abs() >= NEGLIGIBLE_ERROR) {
                let squared_length = values.iter().map(|error| error * error).sum();
                self.errors.samples.push((sample, squared_length));
                for (group, &lanes) in self.errors.gradients.iter_mut().zip(&padded) {
                    group[sample] = Lanes(lanes);
                }
            }
        }
    }

    /// All filters' votes for one group of classes, on one sample of the last block.
    fn votes(&self, group: usize, sample: usize) -> [f32; LANES] {
        let parts = self.shards.iter().map(|shard| &shard.sums[group][sample].0);
        parts.fold([0.0; LANES], |sum, part| std::array::from_fn(|lane| sum[lane] + part[lane]))
    }

    fn filters(&self) -> usize {
        self.shards.iter().map(Shard::filters).sum()
    }

    fn prune_if_due(&mut self, done: f32) {
        let surplus = self.recipe.filters * (self.settings.candidates - 1);
        let count = self.recipe.filters + pruning::surplus_left(surplus, done);
        if count < self.filters() {
            pruning::cut(&mut self.shards, count);
        }
    }

    fn rewire_if_due(&mut self, done: f32, rng: &mut ChaCha8Rng) {
        let moments_passed = (done / LAST_REWIRING * REWIRINGS).min(REWIRINGS);
        if self.settings.rewire == 0.0 || moments_passed < self.rewired + 1.0 {
            return;
        }
        self.rewired += 1.0;
        // They belong to entries that the old wires chose.
        self.errors.samples.clear();
        for shard in &mut self.shards {
            shard.rewire(self.settings.rewire, |kept| self.wiring.join(kept, rng));
        }
    }

    /// Of the right size even while there is a surplus, since training may be stopped then.
    fn model(&self) -> Result<Model, TrainError> {
        let chosen = pruning::worthiest(&self.shards, self.recipe.filters);
        let shards = || self.shards.iter().zip(&chosen);
        let wires = shards().flat_map(|(shard, chosen)| shard.wires(chosen)).collect();
        self.maker.model(wires, shards().flat_map(|(shard, chosen)| shard.votes(chosen)))
    }
}
