//! The weights that a vote of a few bits can stand for.

/// Evenly spaced weights from −1 to 1. With one bit, those are the only two.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The highest vote, which is odd, so that no weight is 0.
    top: f32,
    /// Half the distance between two weights.
    half_step: f32,
}

impl Grid {
    pub(super) fn of_bits(bits: usize) -> Self {
        let top = ((1 << bits) - 1) as f32;
        Self { top, half_step: 1.0 / top }
    }

    pub(super) fn top(self) -> u32 {
        self.top as u32
    }

    /// The distance between two weights.
    pub(super) fn step(self) -> f32 {
        2.0 * self.half_step
    }

    /// The weight on the grid that is nearest to one in [−1, 1].
    #[inline(always)]
    pub(super) fn nearest(self, weight: f32) -> f32 {
        let steps_out = (weight.abs() * (self.top / 2.0) - 0.5).round_ties_even();
        ((2.0 * steps_out + 1.0) * self.half_step).copysign(weight)
    }

    /// The vote that stands for [`Grid::nearest`].
    pub(super) fn place(self, weight: f32) -> u32 {
        ((self.nearest(weight) + 1.0) * (self.top / 2.0) + 0.5) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_goes_to_its_nearest_vote() {
        let weights = [-1.0, -0.6, -0.0, 0.0, 0.7, 1.0];
        assert_eq!(weights.map(|weight| Grid::of_bits(1).place(weight)), [0, 0, 0, 1, 1, 1]);
        assert_eq!(weights.map(|weight| Grid::of_bits(2).place(weight)), [0, 1, 1, 2, 3, 3]);
        assert_eq!(
            weights.map(|weight| Grid::of_bits(8).place(weight)),
            [0, 51, 127, 128, 217, 255]
        );
    }
}
