//! The input as BTHOWeN sees it: a thermometer's bits, to be cut into groups.

use crate::{
    model::{Pooling, Wire},
    train::{
        data::Data,
        recipe::{Features, Recipe},
        thermometer,
    },
};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// The numbers of the bits that one filter reads.
pub(super) type Group = Vec<usize>;

pub(super) struct Thresholded {
    /// Each bit's wire, unless it is uninformative: by row, column, channel and level.
    pub(super) wires: Vec<Option<Wire>>,
    pub(super) pooling: Pooling,
    /// In pooled pixels, as is the height.
    pub(super) width: usize,
    height: usize,
    /// Bits for each pixel.
    pub(super) planes: usize,
    fan_in: usize,
    window: usize,
}

impl Thresholded {
    pub(super) fn fit(data: &Data<'_>, recipe: &Recipe) -> Self {
        let [width, height, channels] = recipe.pooling.dimensions(data.kind);
        Self {
            wires: thermometer::fit(data, recipe).concat(),
            pooling: recipe.pooling,
            width,
            height,
            planes: channels * recipe.levels,
            fan_in: recipe.fan_in,
            window: recipe.window,
        }
    }

    /// Groups of informative bits, in random order.
    pub(super) fn draw_groups(&self, features: Features, rng: &mut ChaCha8Rng) -> Vec<Group> {
        match features {
            Features::Random => {
                let mut bits: Vec<_> =
                    (0..self.wires.len()).filter(|&bit| self.is_informative(bit)).collect();
                bits.shuffle(rng);
                bits.chunks(self.fan_in).map(<[_]>::to_vec).collect()
            }
            Features::Windows => {
                let mut windows = self.windows();
                windows.shuffle(rng);
                windows
            }
        }
    }

    /// Other groups than before, if there are any: the first draw of windows has them all.
    pub(super) fn redraw_groups(
        &self,
        features: Features,
        rng: &mut ChaCha8Rng,
    ) -> Option<Vec<Group>> {
        match features {
            Features::Random => Some(self.draw_groups(features, rng)),
            Features::Windows => None,
        }
    }

    /// The wires of some filters, end to end. A short group is filled up.
    pub(super) fn wiring<'a>(&self, groups: impl Iterator<Item = &'a Group>) -> Vec<Wire> {
        let mut wires = Vec::new();
        for bits in groups {
            let end = wires.len() + self.fan_in;
            wires.extend(bits.iter().map(|&bit| self.wires[bit].expect("it is informative")));
            wires.resize(end, Wire::NEVER);
        }
        wires
    }

    /// Every square of informative bits within one plane.
    fn windows(&self) -> Vec<Group> {
        let Self { width, height, planes, window: side, .. } = *self;
        let fits =
            |corner: &usize| corner % width + side <= width && corner / width + side <= height;
        let mut windows = Vec::new();
        for corner in (0..width * height).filter(fits) {
            for plane in 0..planes {
                let pixels = (0..side * side).map(|at| corner + at / side * width + at % side);
                let bits: Group = pixels.map(|pixel| pixel * planes + plane).collect();
                if bits.iter().all(|&bit| self.is_informative(bit)) {
                    windows.push(bits);
                }
            }
        }
        windows
    }

    fn is_informative(&self, bit: usize) -> bool {
        self.wires[bit].is_some()
    }
}
