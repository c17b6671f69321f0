//! The smallest upright box around some ink.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    /// Left and top.
    pub(super) low: [f32; 2],
    /// Right and bottom.
    pub(super) high: [f32; 2],
}

impl Bounds {
    pub(super) fn of_points(points: impl Iterator<Item = [f32; 2]>) -> Option<Self> {
        points.map(|point| Self { low: point, high: point }).reduce(Self::union)
    }

    /// Each pixel is a unit square.
    pub(super) fn of_pixels(pixels: impl Iterator<Item = (u32, u32)>) -> Option<Self> {
        let Self { low, high } = Self::of_points(pixels.map(|(x, y)| [x as f32, y as f32]))?;
        Some(Self { low, high: high.map(|edge| edge + 1.0) })
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// Width and height.
    pub(super) fn sides(self) -> [f32; 2] {
        [0, 1].map(|axis| self.high[axis] - self.low[axis])
    }

    /// The longer side.
    pub(super) fn size(self) -> f32 {
        let [width, height] = self.sides();
        width.max(height)
    }

    pub(super) fn area(self) -> f32 {
        self.sides().into_iter().product()
    }

    pub(super) fn centre(self) -> [f32; 2] {
        [0, 1].map(|axis| self.low[axis].midpoint(self.high[axis]))
    }

    /// The room between two boxes, across and down. It is negative where they overlap.
    pub(super) fn gaps(self, other: Self) -> [f32; 2] {
        [0, 1]
            .map(|axis| self.low[axis].max(other.low[axis]) - self.high[axis].min(other.high[axis]))
    }

    pub(super) fn gap(self, other: Self) -> f32 {
        let [across, down] = self.gaps(other);
        across.max(down)
    }

    /// Left, top, width and height in whole pixels, with a margin, within a picture of this size.
    pub(super) fn window(self, margin: f32, (width, height): (u32, u32)) -> [u32; 4] {
        let [left, top] = self.low.map(|edge| (edge - margin) as u32);
        let [right, bottom] = self.high.map(|edge| (edge + margin).ceil() as u32);
        [left, top, right.min(width).saturating_sub(left), bottom.min(height).saturating_sub(top)]
    }
}
