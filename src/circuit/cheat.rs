//! A dishonest prover, for tests.

use crate::field::Fp;
use std::cell::RefCell;

type Cheat = Box<dyn FnMut(&'static str, Fp) -> Fp>;

thread_local! {
    static CHEAT: RefCell<Option<Cheat>> = const { RefCell::new(None) };
}

/// The builder passes every hint through here.
pub(super) fn tamper(name: &'static str, honest: Fp) -> Fp {
    CHEAT.with_borrow_mut(|cheat| cheat.as_mut().map_or(honest, |cheat| cheat(name, honest)))
}

/// Runs `prove` with a prover that may change any hint, and computes on from there.
pub(super) fn cheating<T>(
    cheat: impl FnMut(&'static str, Fp) -> Fp + 'static,
    prove: impl FnOnce() -> T,
) -> T {
    CHEAT.set(Some(Box::new(cheat)));
    let result = prove();
    CHEAT.set(None);
    result
}
