//! Gradient descent on RAM filters. Each vote bit is the sign of a real weight.

mod shard;
pub(super) mod wiring;

use super::{
    Observer, Recipe, Teacher, TrainError,
    data::{Data, Sample},
    distort::distort,
};
use crate::model::{BLOCK, Block, Filter, Model, pack_votes, winner};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shard::{Errors, LANES, Lanes, Shard};
use wiring::Wiring;

/// Filters that one task owns. It is fixed, so that sums do not depend on the number of threads.
const SHARD_FILTERS: usize = 125;
/// Blocks that are distorted together, ahead of being learned.
const BLOCKS_AHEAD: usize = 16;
/// A sample whose error is below this teaches too little to be worth a write to every filter.
const NEGLIGIBLE_ERROR: f32 = 0.01;
/// The part of training over which votes harden from their weight to its sign.
const HARDENING: (f32, f32) = (0.3, 0.8);
/// Wires are replaced at this many evenly spaced moments, up to this share of training.
const REWIRINGS: (f32, f32) = (20.0, 0.6);
/// The weight of a weightless teacher's opinion beside the true label.
const TEACHER_SHARE: f32 = 0.7;

/// Distorted samples, and the probabilities that each should get.
struct Lesson {
    block: Block,
    targets: Vec<f32>,
}

pub(super) fn train(
    data: &Data<'_>,
    recipe: &Recipe,
    teacher: Option<&Teacher>,
    rng: &mut ChaCha8Rng,
    observe: Observer<'_>,
) -> Result<Model, TrainError> {
    let (wiring, classes) = (Wiring::new(data, recipe)?, data.labels.len());
    let wires = wiring.draw(recipe.filters, rng);
    data.check_shape(recipe, Filter::Ram, &wires)?;
    let shards = wires
        .chunks(SHARD_FILTERS * recipe.fan_in)
        .map(|wires| Shard::new(wires, recipe.fan_in, classes));
    let mut shards: Vec<_> = shards.collect();

    let (mut samples, mut errors) = (data.epoch.clone(), Errors::new(classes));
    let (mut best, mut rewired) = (None::<(f32, Model)>, 0.0);
    for epoch in 0..recipe.epochs {
        samples.shuffle(rng);
        for (index, group) in samples.chunks(BLOCKS_AHEAD * BLOCK).enumerate() {
            let done = (epoch as f32
                + (index * BLOCKS_AHEAD * BLOCK) as f32 / samples.len() as f32)
                / recipe.epochs as f32;
            let hardness = ((done - HARDENING.0) / (HARDENING.1 - HARDENING.0)).clamp(0.0, 1.0);
            // Each block has a generator of its own, so that threads cannot reorder the draws.
            let blocks: Vec<_> =
                group.chunks(BLOCK).map(|samples| (samples, ChaCha8Rng::from_rng(rng))).collect();
            let lessons = blocks
                .into_par_iter()
                .map(|(samples, mut rng)| lesson(data, samples, recipe, teacher, &mut rng));
            for Lesson { block, targets } in lessons.collect::<Vec<_>>() {
                let rate = recipe.rate * (1.0 - done);
                shards.par_iter_mut().for_each(|shard| shard.step(&errors, rate, &block, hardness));
                measure_errors(&shards, &targets, recipe, classes, &mut errors);
            }
            if recipe.rewire > 0.0
                && rewired < REWIRINGS.0
                && done / REWIRINGS.1 * REWIRINGS.0 >= rewired + 1.0
            {
                rewired += 1.0;
                errors.samples.clear();
                shards
                    .iter_mut()
                    .for_each(|shard| shard.rewire(recipe.rewire, |kept| wiring.join(kept, rng)));
            }
        }

        let model = || {
            let wires = shards.iter().flat_map(|shard| &shard.wires).copied().collect();
            Model::new(data.parts(
                recipe,
                Filter::Ram,
                wires,
                pack_votes(shards.iter().flat_map(Shard::votes)),
            ))
        };
        // Building a model costs about as much as learning from ten thousand samples.
        let is_last = epoch + 1 == recipe.epochs;
        if !is_last && !(epoch + 1).is_multiple_of(50_000usize.div_ceil(samples.len())) {
            continue;
        }
        let model = model()?;
        let accuracy = data.accuracy(&model);
        let flow = observe(data.progress(epoch + 1, recipe.epochs, accuracy));
        if is_last {
            // The annealed model is the better bet: an earlier peak on few samples is mostly luck.
            return Ok(model);
        }
        best = best.filter(|(earlier, _)| *earlier > accuracy).or(Some((accuracy, model)));
        if flow.is_break() {
            break;
        }
    }
    best.map(|(_, model)| model).ok_or(TrainError::Stopped)
}

fn lesson(
    data: &Data<'_>,
    samples: &[Sample<'_>],
    recipe: &Recipe,
    teacher: Option<&Teacher>,
    rng: &mut ChaCha8Rng,
) -> Lesson {
    let (block, classes) =
        (distort(data.block(samples), data.kind, recipe, rng), data.labels.len());
    let opinions = teacher.and_then(|teacher| teacher.opinions(&block));
    let mut targets = vec![0.0; samples.len() * classes];
    for (index, (target, sample)) in targets.chunks_mut(classes).zip(samples).enumerate() {
        match data.soft_label(sample.number) {
            Some(soft) => target.copy_from_slice(soft),
            None => target[sample.class] = 1.0,
        }
        for (target, opinion) in
            target.iter_mut().zip(opinions.iter().flat_map(|all| &all[index * classes..]))
        {
            *target += TEACHER_SHARE * (opinion - *target);
        }
    }
    Lesson { block: block.pooled(data.kind, recipe.pooling()), targets }
}

/// The gradient of softmax cross-entropy for each sample that is worth a step.
fn measure_errors(
    shards: &[Shard],
    targets: &[f32],
    recipe: &Recipe,
    classes: usize,
    errors: &mut Errors,
) {
    let logit_per_vote = recipe.sharpness / (recipe.filters as f32).sqrt();
    let mut padded = vec![[0.0; LANES]; errors.gradients.len()];
    errors.samples.clear();
    for (sample, target) in targets.chunks(classes).enumerate() {
        for (group, votes) in padded.iter_mut().enumerate() {
            let parts = shards.iter().map(|shard| &shard.sums[group][sample].0);
            *votes = parts
                .fold([0.0; LANES], |sum, part| std::array::from_fn(|lane| sum[lane] + part[lane]));
        }
        let (gradient, padding) = padded.as_flattened_mut().split_at_mut(classes);
        padding.fill(0.0);
        gradient.iter_mut().for_each(|votes| *votes *= logit_per_vote);
        gradient[winner(target)] -= recipe.margin;
        softmax(gradient);
        gradient.iter_mut().zip(target).for_each(|(probability, target)| *probability -= target);
        if gradient.iter().any(|error| error.abs() >= NEGLIGIBLE_ERROR) {
            errors.samples.push((sample, gradient.iter().map(|error| error * error).sum()));
            errors
                .gradients
                .iter_mut()
                .zip(&padded)
                .for_each(|(group, &lanes)| group[sample] = Lanes(lanes));
        }
    }
}

pub(super) fn softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    // The cut-off saves work, and keeps subnormal numbers, which are slow, out of the step.
    logits.iter_mut().for_each(|logit| {
        *logit = if *logit < top - 12.0 { 0.0 } else { libm::expf(*logit - top) }
    });
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
}
