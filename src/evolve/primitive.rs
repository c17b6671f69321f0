//! The primitive functions. Each maps a list of values to a list, for eight samples at once.

use std::{fmt, str::FromStr};
use wide::f32x8;

/// One value of each of eight samples.
pub(super) type Values = f32x8;
pub(super) const LANES: usize = 8;

/// After every function, NaN becomes 0 and all else is clamped to plus or minus this.
const LIMIT: f32 = 1e6;

macro_rules! primitives {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// A function from a list of values to a list that is no longer.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Primitive { $($(#[$doc])* $variant,)* }

        impl Primitive {
            /// Every primitive.
            pub const ALL: [Self; 16] = [$(Self::$variant),*];

            /// Its name on the command line.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

primitives! {
    /// cos x.
    Cos "cos",
    /// sin x.
    Sin "sin",
    /// tan x.
    Tan "tan",
    /// ln x.
    Log "log",
    /// Each value becomes the sum of those up to it.
    RunningSum "sum",
    /// Each value becomes the mean of those up to it.
    RunningAverage "running_avg",
    /// Each pair of neighbours becomes its mean.
    DiscreteAverage "discrete_avg",
    /// |x|.
    Abs "abs",
    /// −x.
    Inverse "inverse",
    /// 1 where x < 0, else 0.
    NegativeStep "neg_step_function",
    /// 1 where x > 0, else 0.
    PositiveStep "pos_step_function",
    /// Each pair of neighbours becomes its larger.
    MaxPool "max_pool",
    /// 1 / (1 + e⁻ˣ).
    Sigmoid "sigmoid",
    /// 2x − 1.
    Linear "linear_transform",
    /// x².
    Power "pow",
    /// Each value but the last becomes its difference from the next: the kernel (1, −1).
    Convolve "convolve",
}

impl Primitive {
    /// The length of the result.
    pub(super) fn length_after(self, length: usize) -> usize {
        match self {
            Self::DiscreteAverage | Self::MaxPool => length.div_ceil(2),
            Self::Convolve => length.saturating_sub(1).max(1),
            _ => length,
        }
    }

    pub(super) fn apply(self, values: &mut Vec<Values>) {
        let (zero, one) = (Values::ZERO, Values::ONE);
        match self {
            Self::Cos => each(values, Values::cos),
            Self::Sin => each(values, Values::sin),
            Self::Tan => each(values, |x| tame(x.tan())),
            Self::Log => {
                each(values, |x| x.simd_eq(zero).select(Values::splat(-LIMIT), tame(x.ln())))
            }
            Self::RunningSum => running(values, |total, _| tame(total)),
            Self::RunningAverage => running(values, |total, count| total / count),
            Self::Abs => each(values, Values::abs),
            Self::Inverse => each(values, |x| zero - x),
            Self::NegativeStep => each(values, |x| x.simd_lt(zero) & one),
            Self::PositiveStep => each(values, |x| x.simd_gt(zero) & one),
            Self::Sigmoid => each(values, |x| {
                let power = (zero - x).fast_max(Values::splat(-30.0)).fast_min(Values::splat(30.0));
                one / (one + power.exp())
            }),
            Self::Linear => each(values, |x| tame(x + x - one)),
            Self::Power => each(values, |x| tame(x * x)),
            Self::DiscreteAverage => self.neighbours(values, 2, |a, b| (a + b) * 0.5),
            Self::MaxPool => self.neighbours(values, 2, Values::fast_max),
            Self::Convolve if values.len() > 1 => self.neighbours(values, 1, |a, b| tame(a - b)),
            Self::Convolve => {}
        }
    }

    /// A last value with no neighbour is paired with itself.
    fn neighbours(
        self,
        values: &mut Vec<Values>,
        stride: usize,
        merge: impl Fn(Values, Values) -> Values,
    ) {
        let last = values.len() - 1;
        let length = self.length_after(values.len());
        for at in 0..length {
            values[at] = merge(values[stride * at], values[last.min(stride * at + 1)]);
        }
        values.truncate(length);
    }

    /// The function of one list, as for a plot.
    pub fn of(self, values: &[f32]) -> Vec<f32> {
        let mut values: Vec<_> = values.iter().copied().map(Values::splat).collect();
        if !values.is_empty() {
            self.apply(&mut values);
        }
        values.into_iter().map(|lanes| lanes.to_array()[0]).collect()
    }
}

/// The mean of what `functions` make of `values`.
pub(super) fn mean_after(functions: &[Primitive], values: &mut Vec<Values>) -> Values {
    for function in functions {
        function.apply(values);
    }
    values.iter().fold(Values::ZERO, |sum, value| sum + *value) / values.len() as f32
}

/// Bytes on a scale of 0 to 1.
#[inline]
pub(super) fn scaled(bytes: [u8; LANES]) -> Values {
    Values::from_array(bytes.map(f32::from)) * (1.0 / 255.0)
}

#[inline(always)]
fn each(values: &mut [Values], function: impl Fn(Values) -> Values) {
    for value in values {
        *value = function(*value);
    }
}

/// Each value becomes a function of the total and the count of those up to it.
#[inline(always)]
fn running(values: &mut [Values], function: impl Fn(Values, f32) -> Values) {
    let mut total = Values::ZERO;
    let mut count = 0.0;
    for value in values {
        total += *value;
        count += 1.0;
        *value = function(total, count);
    }
}

/// Within the [`LIMIT`]. Also flushes NaN and what is nearly zero, since subnormal numbers are slow.
#[inline(always)]
fn tame(x: Values) -> Values {
    let flushed = x & x.abs().simd_gt(Values::splat(1e-18));
    flushed.fast_max(Values::splat(-LIMIT)).fast_min(Values::splat(LIMIT))
}

impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Primitive {
    type Err = String;

    /// Also takes the `mf_` that the original notebook puts before a name.
    fn from_str(name: &str) -> Result<Self, String> {
        let plain = name.trim_start_matches("mf_").replace('-', "_");
        let found = Self::ALL.into_iter().find(|primitive| primitive.name() == plain);
        found.ok_or_else(|| format!("{name:?} is none of {}", Self::ALL.map(Self::name).join(", ")))
    }
}
