//! The range of each setting, and the rules between settings. Errors name a recipe file's keys.

use super::{Boost, Bthowen, Criteria, Features, Gradient, Greedy, Method, Recipe, Selection};
use crate::{
    input::InputKind,
    model::{MAX_BLOOM_FAN_IN, MAX_RAM_FAN_IN},
    train::TrainError,
};

impl Recipe {
    pub(in crate::train) fn check(&self, kind: &InputKind) -> Result<(), TrainError> {
        let [width, height, _] = kind.dimensions();
        count("pool-side", self.pooling.side, width.min(height).min(16))?;
        count("levels", self.levels, 255)?;
        count("fan-in", self.fan_in, self.method.max_fan_in())?;
        count("window", self.window, 256)?;
        count("filters", self.filters, 65535)?;
        amount("validation", self.validation, 0.5)?;
        amount("drop-uninformative", self.drop_uninformative, 0.5)?;
        match &self.method {
            Method::Boost(boost) => {
                require(self.pooling.side == 1, "method boost does not pool")?;
                boost.check()?;
            }
            Method::Gradient(gradient) => gradient.check(kind)?,
            Method::Bthowen(bthowen) => {
                let fills_window = self.fan_in == self.window * self.window;
                require(
                    bthowen.features != Features::Windows || fills_window,
                    "windows need a fan-in of window²",
                )?;
                bthowen.check(kind)?;
            }
            Method::Bifurcation { .. } => {}
        }
        match &self.select {
            Selection::AlphaBeta(criteria) => criteria.check(),
            Selection::All | Selection::Qubo { .. } => Ok(()),
        }
    }
}

impl Method {
    fn max_fan_in(&self) -> usize {
        match self {
            Self::Boost(_) | Self::Gradient(_) | Self::Bifurcation { .. } => MAX_RAM_FAN_IN,
            Self::Bthowen(_) => MAX_BLOOM_FAN_IN,
        }
    }
}

impl Boost {
    fn check(&self) -> Result<(), TrainError> {
        let is_a_share = self.shrinkage.is_none_or(|share| share > 0.0 && share <= 1.0);
        require(is_a_share, "shrinkage must be above 0, and at most 1")?;
        require(self.folds != 1 && self.folds <= 20, "folds must be from 2 to 20, or 0")?;
        self.decision.check().map_err(|rule| TrainError::Recipe(rule.into()))
    }
}

impl Gradient {
    pub(super) fn check(&self, kind: &InputKind) -> Result<(), TrainError> {
        count("epochs", self.epochs, 1_000_000)?;
        amount("rate", self.rate, 100.0)?;
        amount("sharpness", self.sharpness, 100.0)?;
        amount("margin", self.margin, 100.0)?;
        amount("rewire", self.rewire, 1.0)?;
        count("candidates", self.candidates, 16)?;
        amount("differences", self.differences, 1.0)?;
        count("vote-bits", self.vote_bits, 8)?;
        require(self.vote_bits == 1 || self.floor.is_none(), "a floor needs vote-bits 1")?;
        require(self.floor.is_none_or(|lead| lead.abs() <= 20.0), "floor must be from -20 to 20")?;
        let distortion = &self.distortion;
        amount("turn", distortion.turn, 3.2)?;
        amount("scale", distortion.scale, 0.9)?;
        amount("shear", distortion.shear, 2.0)?;
        amount("warp", distortion.warp, 64.0)?;
        amount("gain", distortion.gain, 1.0)?;
        amount("thicken", distortion.thicken, 1.0)?;
        amount("mirror", distortion.mirror, 1.0)?;
        amount("shift", distortion.shift, 64.0)?;
        only_for_pictures(distortion.moves() || self.differences > 0.0, kind)
    }
}

impl Bthowen {
    fn check(&self, kind: &InputKind) -> Result<(), TrainError> {
        count("entries", self.entries, 1 << 20)?;
        count("hashes", self.hashes, 16)?;
        amount("shift", self.shift, 64.0)?;
        amount("corruption", self.corruption, 1.0)?;
        let is_power = self.entries.is_power_of_two() && self.entries > 1;
        require(is_power, "entries must be a power of two")?;
        if let Some(greedy) = &self.greedy {
            greedy.check()?;
        }
        let uses_neighbours =
            self.shift > 0.0 || self.corruption > 0.0 || self.features == Features::Windows;
        only_for_pictures(uses_neighbours, kind)
    }
}

impl Greedy {
    pub(super) fn check(&self) -> Result<(), TrainError> {
        self.criteria.check()?;
        amount("overlap", self.overlap, 1.0)
    }
}

impl Criteria {
    fn check(&self) -> Result<(), TrainError> {
        amount("alpha", self.alpha, 1.0)?;
        amount("beta", self.beta, 1.0)
    }
}

fn only_for_pictures(is_used: bool, kind: &InputKind) -> Result<(), TrainError> {
    require(
        !is_used || !matches!(kind, InputKind::Table(_)),
        "a table cannot be moved, corrupted or windowed as a picture can",
    )
}

fn count(key: &str, value: usize, most: usize) -> Result<(), TrainError> {
    require((1..=most).contains(&value), &format!("{key} must be from 1 to {most}"))
}

fn amount(key: &str, value: f32, most: f32) -> Result<(), TrainError> {
    require((0.0..=most).contains(&value), &format!("{key} must be from 0 to {most}"))
}

pub(super) fn require(holds: bool, rule: &str) -> Result<(), TrainError> {
    if holds { Ok(()) } else { Err(TrainError::Recipe(rule.to_owned())) }
}
