//! Plain packing: many entries side by side in each word of the lookup table.

use super::{
    builder::{Builder, Sum, Var},
    encoding::{Encoding, all_entries, locate},
};
use crate::{
    field::{self, Fp},
    model::Model,
};
use ff::{Field, PrimeField};

/// Bits that a word may use without wrapping the field.
const WORD_BITS: usize = 248;
/// The places, in the equation for an entry's number, that count the picks of words and of chunks.
const WORD_GUARD: usize = 64;
const CHUNK_GUARD: usize = 128;

/// A row has some words; a word has some chunks; a chunk is one entry's votes, a bit per class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Packing {
    pub(super) words: usize,
    pub(super) chunks: usize,
}

impl Packing {
    pub(super) fn max_chunks(model: &Model) -> usize {
        WORD_BITS / chunk_bits(model)
    }

    fn entries_per_row(self) -> usize {
        self.words * self.chunks
    }
}

impl Encoding for Packing {
    fn words(&self, _: &Model) -> usize {
        self.words
    }

    fn rows(&self, model: &Model) -> usize {
        all_entries(model).div_ceil(self.entries_per_row())
    }

    fn word(&self, model: &Model, row: usize, place: usize) -> Fp {
        let first = (row * self.words + place) * self.chunks;
        let mut bytes = [0; 32];
        let chunks = bytes.chunks_mut(chunk_bits(model) / 8).take(self.chunks);
        for (chunk, number) in chunks.zip(first..all_entries(model)) {
            let (filter, entry) = locate(model, number);
            // The model keeps sixteen classes to a mask, and a chunk may end halfway through one.
            for (group, part) in chunk.chunks_mut(size_of::<u16>()).enumerate() {
                let mask = model.table(group, filter)[entry].to_le_bytes();
                part.copy_from_slice(&mask[..part.len()]);
            }
        }
        Fp::from_repr(bytes).expect("a word is below the modulus")
    }

    /// Picks a word of a row, a chunk of that word, and then takes the chunk apart.
    fn votes(&self, builder: &mut Builder, model: &Model, number: usize, wanted: Sum) -> Vec<Var> {
        let per_row = self.entries_per_row();
        let (tag, words) = self.hint_row(builder, model, number / per_row);
        let word_picks = builder.one_hot("word place", number % per_row / self.chunks, self.words);
        let word = builder.look_up(tag, &words, &word_picks);

        let chunk_picks = builder.one_hot("chunk place", number % self.chunks, self.chunks);
        let chunk = pick_chunk(builder, word, &chunk_picks, chunk_bits(model));

        // The tag is a small integer because the table holds it, so all but the guards is below 2⁴⁰.
        let mismatch = wanted
            .plus(per_row as u64, tag)
            .minus(per_row as u64, Var::ONE)
            .plus_position(&word_picks, self.chunks, WORD_GUARD)
            .plus_position(&chunk_picks, 1, CHUNK_GUARD);
        builder.require(mismatch, Var::ZERO);

        let mask = field::words(builder.value(chunk));
        let vote = |class| builder.bit("vote", field::bits(&mask, class, 1) == 1);
        let votes: Vec<_> = (0..model.classes()).map(vote).collect();
        builder.require(Sum::of_digits(votes.iter().copied(), 1), chunk);
        votes
    }
}

/// Cuts a word into a chunk of `bits` bits for each pick, and gives Σ pick · chunk.
fn pick_chunk(builder: &mut Builder, word: Var, picks: &[Var], bits: usize) -> Var {
    if picks.len() == 1 {
        return word;
    }
    let value = builder.value(word);
    let cut = |at| builder.unsigned("chunk", field::slice(value, at * bits, bits), bits);
    let chunks: Vec<_> = (0..picks.len()).map(cut).collect();
    builder.require(Sum::of_digits(chunks.iter().copied(), bits), word);

    let mut picked = Sum::default();
    for (&chunk, &pick) in chunks.iter().zip(picks) {
        picked = picked.plus_product(Fp::ONE, chunk, pick);
    }
    builder.sum(picked)
}

/// Chunks are whole bytes, which are the cheapest ranges to check.
fn chunk_bits(model: &Model) -> usize {
    model.classes().next_multiple_of(8)
}
