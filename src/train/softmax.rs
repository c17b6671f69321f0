//! Logits become probabilities, with the same bits on every CPU.

/// A logit this far below the highest counts as no chance at all. That saves work, and keeps
/// subnormal numbers, which are slow, out of a step.
const CUT_OFF: f32 = 12.0;

pub(super) fn softmax(values: &mut [f32]) {
    let top = values.iter().copied().fold(f32::MIN, f32::max);
    for logit in values.iter_mut() {
        *logit = if *logit < top - CUT_OFF { 0.0 } else { libm::expf(*logit - top) };
    }
    let total: f32 = values.iter().sum();
    for odds in values {
        *odds /= total;
    }
}
