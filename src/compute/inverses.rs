//! Many inverses for three products each, and one inversion in all.

use super::packed::Packed;
use pasta_curves::arithmetic::VartimeBatchInvert;

/// Takes values, none of whose lanes is zero, and gives their inverses in the opposite order.
///
/// Each step waits for the last one's product, so a caller does best to put other work between.
pub(crate) struct Inverses<'a, P> {
    /// Each value, and the product of those before it.
    stack: &'a mut Vec<[P; 2]>,
    /// The product of all on the stack or, once inverted, its inverse.
    product: P,
}

impl<'a, P: Packed> Inverses<'a, P> {
    #[inline(always)]
    pub(crate) fn new(stack: &'a mut Vec<[P; 2]>) -> Self {
        stack.clear();
        Self { stack, product: P::from_words(|_| [1, 0, 0, 0]) }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: P) {
        self.stack.push([value, self.product]);
        self.product = self.product * value;
    }

    /// Comes between the last `push` and the first `pop`.
    #[inline(always)]
    pub(crate) fn invert(&mut self) {
        let mut lanes = self.product.scalars();
        lanes[..P::WIDTH].iter_mut().batch_invert_vartime();
        self.product = P::from_scalars(|index| lanes[index]);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> P {
        let [value, before] = self.stack.pop().expect("each pop has its push");
        let inverse = self.product * before;
        self.product = self.product * value;
        inverse
    }
}

/// Inverts values in place.
#[inline(always)]
pub(crate) fn invert_all<P: Packed>(values: &mut [P]) {
    let mut stack = Vec::with_capacity(values.len());
    let mut inverses = Inverses::new(&mut stack);
    for value in &*values {
        inverses.push(*value);
    }
    inverses.invert();
    for value in values.iter_mut().rev() {
        *value = inverses.pop();
    }
}
