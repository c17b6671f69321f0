//! Square-root packing: vote i of a word w is whether w + i is a square in the field.
//!
//! A word holds one class's votes in sixteen consecutive entries. A row holds a word for each of
//! up to sixteen classes, and further classes take the rows that follow.

use super::{
    builder::{Builder, Sum, Var},
    encoding::{Encoding, all_entries, locate},
};
use crate::{
    field::{Fp, MODULUS},
    model::Model,
};
use ff::{Field, PrimeField};
use std::sync::LazyLock;

const OFFSET_BITS: usize = 4;
const VOTES: usize = 1 << OFFSET_BITS;
const MAX_WORDS: usize = 16;
const NON_SQUARE: Fp = Fp::MULTIPLICATIVE_GENERATOR;

/// For each pattern of votes, the smallest positive word that spells it.
pub(super) static CODEBOOK: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut codebook = vec![0; 1 << VOTES];
    let mut missing = codebook.len();
    // A window slides over the positive numbers. Its pattern ends with the symbol of `last`.
    let mut pattern = 0;
    let mut last = 0;
    while missing > 0 {
        last += 1;
        pattern = pattern >> 1 | usize::from(is_square(last)) << (VOTES - 1);
        let is_full = last >= VOTES as u32;
        if is_full && codebook[pattern] == 0 {
            codebook[pattern] = last + 1 - VOTES as u32;
            missing -= 1;
        }
    }
    codebook
});

/// A block is sixteen entries, and a group is the classes that share a row.
pub(super) struct Residue;

impl Encoding for Residue {
    fn words(&self, model: &Model) -> usize {
        model.classes().div_ceil(groups(model))
    }

    fn rows(&self, model: &Model) -> usize {
        blocks(model) * groups(model)
    }

    fn word(&self, model: &Model, row: usize, place: usize) -> Fp {
        let block = row / groups(model);
        let group = row % groups(model);
        let class = group * self.words(model) + place;
        let numbers = block * VOTES..all_entries(model).min((block + 1) * VOTES);

        // Places past the last entry or class hold no votes.
        let mut pattern = 0;
        if class < model.classes() {
            for (offset, number) in numbers.enumerate() {
                let (filter, entry) = locate(model, number);
                pattern |= usize::from(model.vote(filter, entry, class)) << offset;
            }
        }
        u64::from(CODEBOOK[pattern]).into()
    }

    fn votes(&self, builder: &mut Builder, model: &Model, number: usize, wanted: Sum) -> Vec<Var> {
        let groups = groups(model);
        let offset = builder.unsigned("offset", ((number % VOTES) as u64).into(), OFFSET_BITS);
        // An exact bound, so that the block's rows are its own and not a neighbour's.
        let block_bits = blocks(model).next_power_of_two().ilog2() as usize;
        let block = builder.unsigned("block", ((number / VOTES) as u64).into(), block_bits);
        builder.require(wanted.plus(VOTES as u64, block).plus(1, offset), Var::ZERO);

        let mut votes = Vec::new();
        for group in 0..groups {
            let (tag, words) = self.hint_row(builder, model, number / VOTES * groups + group);
            let row = Sum::default().plus(groups as u64, block).plus(group as u64 + 1, Var::ONE);
            builder.require(row, tag);
            builder.look_up(tag, &words, &[]);
            let classes_left = model.classes() - votes.len();
            for &word in words.iter().take(classes_left) {
                votes.push(vote(builder, word, offset));
            }
        }
        votes
    }
}

/// root² = (word + offset) · (1 if the vote is set, else a non-square). The first factor is a
/// small positive integer, so just one of the two products has a root.
fn vote(builder: &mut Builder, word: Var, offset: Var) -> Var {
    let number = builder.sum(Sum::of(word).plus(1, offset));
    let root_of = |value: Fp| Option::<Fp>::from(value.sqrt());
    let root = root_of(builder.value(number));
    let vote = builder.bit("vote", root.is_some());
    let square = Sum::default().plus(NON_SQUARE, number);
    let square = builder.sum(square.plus_product(Fp::ONE - NON_SQUARE, number, vote));
    let root = root.or_else(|| root_of(builder.value(square)));
    let root = builder.hint("root", root.unwrap_or_default());
    builder.require(Sum::product(root, root), square);
    vote
}

fn blocks(model: &Model) -> usize {
    all_entries(model).div_ceil(VOTES)
}

fn groups(model: &Model) -> usize {
    model.classes().div_ceil(MAX_WORDS)
}

/// The Legendre symbol of a small positive number, by quadratic reciprocity. The field's order is
/// 1 modulo 8, so 2 is a square and the first swap keeps the sign.
fn is_square(number: u32) -> bool {
    let mut n = number >> number.trailing_zeros();
    // a is the order modulo n, by long division.
    let halves = MODULUS.iter().rev().flat_map(|word| [word >> 32, word & 0xffff_ffff]);
    let mut a = halves.fold(0, |rest, half| (rest << 32 | half) % u64::from(n)) as u32;
    let mut square = true;
    while a != 0 {
        // Each factor of two in a flips the sign where n is 3 or 5 modulo 8.
        square ^= a.trailing_zeros() % 2 == 1 && matches!(n % 8, 3 | 5);
        a >>= a.trailing_zeros();
        // Swapping flips it where both are 3 modulo 4.
        square ^= a % 4 == 3 && n % 4 == 3;
        (a, n) = (n % a, a);
    }
    square
}
