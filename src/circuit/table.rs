//! Filters whose entries are looked up in one table that all filters and classes share.

use super::{
    builder::{Builder, Sum, Var},
    encoding::{Encoding, all_entries},
    hash,
    packing::Packing,
    residue::Residue,
};
use crate::{
    field::Fp,
    model::{Filter, Model},
};
use ff::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Table {
    Packed(Packing),
    Residue,
}

impl Table {
    pub(super) fn encoding(&self) -> &dyn Encoding {
        match self {
            Self::Packed(packing) => packing,
            Self::Residue => &Residue,
        }
    }

    pub(super) fn scores(self, builder: &mut Builder, model: &Model, wires: &[Var]) -> Vec<Var> {
        let fan_in = model.parts().fan_in;
        let classes = model.parts().voted_classes();
        let mut scores: Vec<_> = (0..classes).map(|_| Sum::default()).collect();
        for (filter, bits) in wires.chunks(fan_in).enumerate() {
            let number = builder.sum(Sum::of_digits(bits.iter().copied(), 1));
            let entries = match model.parts().filter {
                Filter::Ram => vec![number],
                Filter::Bloom(bloom) => hash::entries(builder, bloom, number, fan_in),
            };
            let first = filter * model.entries();
            let read = |&entry: &Var| self.votes(builder, model, first, entry);
            let votes: Vec<_> = entries.iter().map(read).collect();

            for (class, score) in scores.iter_mut().enumerate() {
                let class_votes = votes.iter().map(|of_entry| of_entry[class]);
                *score = plus_response(builder, std::mem::take(score), class_votes);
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
        // A test may forge an entry, and the hints must still come from inside the table.
        let number = first.wrapping_add(builder.small(entry) as usize) % all_entries(model);
        // The encodings add the number of the entry that they read, which must cancel this.
        let wanted = Sum::default().minus(first as u64, Var::ONE).minus(1, entry);
        self.encoding().votes(builder, model, number, wanted)
    }
}

/// Adds a filter's response to a score: it responds when all its entries vote.
fn plus_response(
    builder: &mut Builder,
    score: Sum,
    mut votes: impl DoubleEndedIterator<Item = Var>,
) -> Sum {
    // The last product takes no step of its own, since it can be a term of the score.
    let last = votes.next_back().expect("a filter reads an entry");
    match votes.reduce(|all, vote| builder.sum(Sum::product(all, vote))) {
        Some(others) => score.plus_product(Fp::ONE, others, last),
        None => score.plus(Fp::ONE, last),
    }
}
