//! Makes models of a descent's votes.

use super::grid::Grid;
use crate::{
    model::{Filter, MAX_NUMBERS, Meaning, Model, Numbers, Parts, Scale, Votes, Wire, pack_votes},
    train::{
        TrainError,
        data::{Data, check_provable, inputs},
        recipe::{Gradient, Recipe},
    },
};
use std::{iter::repeat_n, ops::RangeInclusive};

/// Calibration tries factors of 2 to these powers, in eighths.
const EIGHTHS: RangeInclusive<i32> = -32..=16;

pub(super) struct Maker<'a> {
    data: &'a Data<'a>,
    recipe: &'a Recipe,
    has_floor: bool,
    pub(super) grid: Grid,
    pub(super) logit_per_weight: f32,
}

impl<'a> Maker<'a> {
    pub(super) fn new(data: &'a Data<'a>, recipe: &'a Recipe, settings: &Gradient) -> Self {
        let logit_per_weight = settings.sharpness / (recipe.filters as f32).sqrt();
        Self {
            data,
            recipe,
            has_floor: settings.floor.is_some(),
            grid: Grid::of_bits(settings.vote_bits),
            logit_per_weight,
        }
    }

    /// Fails now, rather than after training, if the largest model of this shape cannot be proved.
    pub(super) fn check_shape(&self, wires: &[Wire]) -> Result<(), TrainError> {
        if self.grid.top() == 1 && !self.has_floor {
            return self.data.check_shape(self.recipe, Filter::Ram, wires);
        }
        let count = (self.recipe.filters * self.data.labels.len()) << self.recipe.fan_in;
        // A shape that is past the limit is refused for that, whatever its tables hold.
        let votes = repeat_n(self.grid.top(), if count > MAX_NUMBERS { 0 } else { count });
        check_provable(&self.model(wires.to_vec(), votes)?)
    }

    /// `votes` are by filter, entry and class.
    pub(super) fn model(
        &self,
        wires: Vec<Wire>,
        votes: impl Iterator<Item = u32>,
    ) -> Result<Model, TrainError> {
        let classes = self.data.labels.len();
        let votes = if self.has_floor {
            let voted = votes.enumerate().filter(|(at, _)| at % classes != classes - 1);
            Votes::Floored(pack_votes(voted.map(|(_, vote)| vote == 1)))
        } else if self.grid.top() == 1 {
            Votes::Bits(pack_votes(votes.map(|vote| vote == 1)))
        } else {
            // A sharpness of 0 learns nothing, but must still give a model.
            let unit = f64::from(self.grid.step() * self.logit_per_weight).max(1e-9);
            Votes::Numbers(Numbers {
                spans: vec![0..classes; self.recipe.filters],
                entries: votes.collect(),
                biases: vec![0; classes],
                scale: Scale { meaning: Meaning::Logits, unit, zeros: vec![0.0; classes] },
            })
        };
        let shape = self.data.parts(self.recipe, Filter::Ram, wires, Vec::new());
        Ok(Model::new(Parts { votes, ..shape })?)
    }

    /// Scales any logits by the factor under which the held-out samples are likeliest. Descent's own
    /// are off, since it asks the true class to lead by a margin, and sees distorted samples.
    pub(super) fn calibrated(&self, model: Model) -> Result<Model, TrainError> {
        let samples = &self.data.validation;
        let Some(scale) = model.scale() else { return Ok(model) };
        // Without a mistake, there is no telling how sure is too sure.
        if samples.is_empty() || self.data.accuracy(&model) == 1.0 {
            return Ok(model);
        }
        let scores = model.scores(&inputs(samples)).expect("the model was made for this data");
        let surprise = |scale: &Scale| -> f64 {
            let rows = scores.chunks(model.classes()).filter_map(|row| scale.probabilities(row));
            rows.zip(samples).map(|(chances, sample)| -libm::log(chances[sample.class])).sum()
        };
        let tried = EIGHTHS.map(|eighths| {
            let unit = scale.unit * libm::exp2(f64::from(eighths) / 8.0);
            (surprise(&Scale { unit, ..scale.clone() }), unit)
        });
        let (_, unit) = tried.min_by(|a, b| a.0.total_cmp(&b.0)).expect("some factors are tried");

        let mut parts = model.parts().clone();
        if let Votes::Numbers(numbers) = &mut parts.votes {
            numbers.scale.unit = unit;
        }
        Ok(Model::new(parts)?)
    }
}
