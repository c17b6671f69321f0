//! Filters whose entries are looked up in one table that all filters and classes share.
//!
//! Entries are numbered through the whole model. A table row is a tag, which counts from 1 since
//! row 0 is all zero, and some words.

use super::{
    builder::{Builder, Sum, Var},
    hash, residue,
};
use crate::{
    field::{self, Fp},
    model::{Filter, Model},
};
use ff::{Field, PrimeField};

/// Bits that a packed word may use without wrapping the field.
const WORD_BITS: usize = 248;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Table {
    Packed(Packing),
    Residue,
}

/// A row has some words; a word has some chunks; a chunk is one entry's votes, a bit per class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Packing {
    pub(super) words: usize,
    pub(super) chunks: usize,
}

impl Table {
    /// Words in a row.
    pub(super) fn words(self, model: &Model) -> usize {
        match self {
            Self::Packed(packing) => packing.words,
            Self::Residue => residue::words(model),
        }
    }

    /// Rows, not counting row 0.
    pub(super) fn rows(self, model: &Model) -> usize {
        match self {
            Self::Packed(packing) => all_entries(model).div_ceil(packing.words * packing.chunks),
            Self::Residue => residue::rows(model),
        }
    }

    /// One word of the row whose tag is `row + 1`.
    pub(super) fn word(self, model: &Model, row: usize, place: usize) -> Fp {
        match self {
            Self::Packed(packing) => packing.word(model, row, place),
            Self::Residue => residue::word(model, row, place),
        }
    }

    pub(super) fn scores(self, builder: &mut Builder, model: &Model, wires: &[Var]) -> Vec<Var> {
        let fan_in = model.parts().fan_in;
        let mut scores: Vec<_> = (0..model.classes()).map(|_| Sum::default()).collect();
        for (filter, bits) in wires.chunks(fan_in).enumerate() {
            let number = builder.sum(Sum::of_digits(bits.iter().copied(), 1));
            let entries = match model.parts().filter {
                Filter::Ram => vec![number],
                Filter::Bloom(bloom) => hash::entries(builder, bloom, number, fan_in),
            };
            let first = filter * model.entries();
            let read = |&entry: &Var| self.votes(builder, model, first, entry);
            let votes: Vec<_> = entries.iter().map(read).collect();

            // A filter responds when all its entries do. The last product is the score's to take.
            for (class, score) in scores.iter_mut().enumerate() {
                let mut votes = votes.iter().map(|votes| votes[class]);
                let last = votes.next_back().expect("a filter reads an entry");
                *score = match votes.reduce(|all, vote| builder.sum(Sum::product(all, vote))) {
                    Some(others) => std::mem::take(score).plus_product(Fp::ONE, others, last),
                    None => std::mem::take(score).plus(Fp::ONE, last),
                };
            }
        }
        scores.into_iter().map(|score| builder.sum(score)).collect()
    }

    /// Each class's vote in entry number `first + entry`, which is known to be the model's.
    pub(super) fn votes(
        self,
        builder: &mut Builder,
        model: &Model,
        first: usize,
        entry: Var,
    ) -> Vec<Var> {
        let number = first.wrapping_add(builder.small(entry) as usize) % all_entries(model);
        // The encodings add the number of the entry that they read, which must cancel this.
        let wanted = Sum::default().minus(first as u64, Var::ONE).minus(1, entry);
        match self {
            Self::Packed(packing) => packing.votes(builder, model, number, wanted),
            Self::Residue => residue::votes(builder, model, number, wanted),
        }
    }

    /// Hints for the tag and the words of a row. They are bound only once they are looked up.
    pub(super) fn row(self, builder: &mut Builder, model: &Model, row: usize) -> (Var, Vec<Var>) {
        let tag = builder.hint("tag", (row as u64 + 1).into());
        let row = builder.small(tag).wrapping_sub(1) as usize % self.rows(model);
        let word = |place| builder.hint("word", self.word(model, row, place));
        (tag, (0..self.words(model)).map(word).collect())
    }
}

impl Packing {
    /// Chunks are whole bytes, which are the cheapest ranges to check.
    fn chunk_bits(model: &Model) -> usize {
        model.classes().next_multiple_of(8)
    }

    pub(super) fn max_chunks(model: &Model) -> usize {
        WORD_BITS / Self::chunk_bits(model)
    }

    fn word(self, model: &Model, row: usize, place: usize) -> Fp {
        let first = (row * self.words + place) * self.chunks;
        let mut bytes = [0; 32];
        let chunks = bytes.chunks_mut(Self::chunk_bits(model) / 8).take(self.chunks);
        for (chunk, number) in chunks.zip(first..all_entries(model)) {
            let (filter, entry) = (number / model.entries(), number % model.entries());
            for (group, pair) in chunk.chunks_mut(2).enumerate() {
                pair.copy_from_slice(
                    &model.table(group, filter)[entry].to_le_bytes()[..pair.len()],
                );
            }
        }
        Fp::from_repr(bytes).expect("a word is below the modulus")
    }

    /// Picks a word of a row, a chunk of that word, and then takes the chunk apart.
    fn votes(self, builder: &mut Builder, model: &Model, number: usize, wanted: Sum) -> Vec<Var> {
        let per_row = self.words * self.chunks;
        let (tag, words) = Table::Packed(self).row(builder, model, number / per_row);
        let word_picks = builder.one_hot("word place", number % per_row / self.chunks, self.words);
        let word = builder.look_up(tag, &words, &word_picks);

        let chunk_picks = builder.one_hot("chunk place", number % self.chunks, self.chunks);
        let mut chunk = word;
        if self.chunks > 1 {
            let (bits, value) = (Self::chunk_bits(model), builder.value(word));
            let cut = |at| builder.unsigned("chunk", field::slice(value, at * bits, bits), bits);
            let chunks: Vec<_> = (0..self.chunks).map(cut).collect();
            builder.require(Sum::of_digits(chunks.iter().copied(), bits), word);
            let picked = chunks.iter().zip(&chunk_picks);
            chunk = builder.sum(picked.fold(Sum::default(), |sum, (&chunk, &pick)| {
                sum.plus_product(Fp::ONE, chunk, pick)
            }));
        }

        // The tag is a small integer because the table holds it, so all but the guards is below 2⁴⁰.
        let place = wanted.plus(per_row as u64, tag).minus(per_row as u64, Var::ONE);
        let place =
            place.plus_position(&word_picks, self.chunks, 64).plus_position(&chunk_picks, 1, 128);
        builder.require(place, Var::ZERO);

        let mask = field::words(builder.value(chunk));
        let vote = |class| builder.bit("vote", field::bits(&mask, class, 1) == 1);
        let votes: Vec<_> = (0..model.classes()).map(vote).collect();
        builder.require(Sum::of_digits(votes.iter().copied(), 1), chunk);
        votes
    }
}

pub(super) fn all_entries(model: &Model) -> usize {
    model.filters() * model.entries()
}
