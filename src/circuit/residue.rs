//! Square-root packing: vote i of a word w is whether w + i is a square in the field.
//!
//! A word holds one class's votes in sixteen consecutive entries. A row holds a word for each of
//! up to sixteen classes, and further classes take the rows that follow.

use super::{
    builder::{Builder, Sum, Var},
    table::{Table, all_entries},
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
    let (mut missing, mut pattern, mut last) = (codebook.len(), 0, 0);
    while missing > 0 {
        last += 1;
        pattern = pattern >> 1 | usize::from(is_square(last)) << (VOTES - 1);
        if last >= VOTES as u32 && codebook[pattern] == 0 {
            codebook[pattern] = last + 1 - VOTES as u32;
            missing -= 1;
        }
    }
    codebook
});

pub(super) fn words(model: &Model) -> usize {
    model.classes().div_ceil(groups(model))
}

pub(super) fn rows(model: &Model) -> usize {
    all_entries(model).div_ceil(VOTES) * groups(model)
}

pub(super) fn word(model: &Model, row: usize, place: usize) -> Fp {
    let (first, class) = (row / groups(model) * VOTES, row % groups(model) * words(model) + place);
    let numbers = (first..all_entries(model).min(first + VOTES)).rev();
    let votes = numbers.map(|number| {
        class < model.classes()
            && model.vote(number / model.entries(), number % model.entries(), class)
    });
    u64::from(CODEBOOK[votes.fold(0, |pattern, vote| pattern << 1 | usize::from(vote))]).into()
}

pub(super) fn votes(builder: &mut Builder, model: &Model, number: usize, wanted: Sum) -> Vec<Var> {
    let groups = groups(model);
    let offset = builder.unsigned("offset", ((number % VOTES) as u64).into(), OFFSET_BITS);
    // An exact bound, so that the block's rows are its own and not a neighbour's.
    let block_bits = all_entries(model).div_ceil(VOTES).next_power_of_two().ilog2() as usize;
    let block = builder.unsigned("block", ((number / VOTES) as u64).into(), block_bits);
    builder.require(wanted.plus(VOTES as u64, block).plus(1, offset), Var::ZERO);

    let mut votes = Vec::new();
    for group in 0..groups {
        let (tag, words) = Table::Residue.row(builder, model, number / VOTES * groups + group);
        let row = Sum::default().plus(groups as u64, block).plus(group as u64 + 1, Var::ONE);
        builder.require(row, tag);
        builder.look_up(tag, &words, &[]);
        let left = model.classes() - votes.len();
        votes.extend(words.iter().take(left).map(|&word| vote(builder, word, offset)));
    }
    votes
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

fn groups(model: &Model) -> usize {
    model.classes().div_ceil(MAX_WORDS)
}

/// The Legendre symbol of a small positive number, by quadratic reciprocity. The field's order is
/// 1 modulo 8, so 2 is a square and the first swap keeps the sign.
fn is_square(number: u32) -> bool {
    let mut n = number >> number.trailing_zeros();
    let halves = MODULUS.iter().rev().flat_map(|word| [word >> 32, word & 0xffff_ffff]);
    let mut a = halves.fold(0, |rest, half| (rest << 32 | half) % u64::from(n)) as u32;
    let mut square = true;
    while a != 0 {
        square ^= a.trailing_zeros() % 2 == 1 && matches!(n % 8, 3 | 5);
        a >>= a.trailing_zeros();
        square ^= a % 4 == 3 && n % 4 == 3;
        (a, n) = (n % a, a);
    }
    square
}
