//! Inference against its plain definition.

use super::*;
use proptest::{prop_assert_eq, proptest};

fn plain_pooled(parts: &Parts, input: &[u8], index: usize) -> usize {
    let [width, _, channels] = parts.input.dimensions();
    let side = parts.pooling.side;
    let x = index / channels % (width / side);
    let y = index / channels / (width / side);
    let mut window = Vec::new();
    for row in y * side..(y + 1) * side {
        for column in x * side..(x + 1) * side {
            window.push(usize::from(input[(row * width + column) * channels + index % channels]));
        }
    }
    match parts.pooling.pool {
        Pool::Min => window.into_iter().min().unwrap(),
        Pool::Max => window.into_iter().max().unwrap(),
        Pool::Average => window.into_iter().sum::<usize>() / (side * side),
    }
}

fn plain_bit(parts: &Parts, input: &[u8], wire: Wire) -> bool {
    let byte = |index: u32| plain_pooled(parts, input, index as usize) as i32;
    match wire {
        Wire::Threshold { index, threshold } => byte(index) >= threshold.into(),
        Wire::Difference { index, less, threshold } => byte(index) - byte(less) >= threshold.into(),
        Wire::Conjunction(number) => parts.conjunctions[number as usize]
            .iter()
            .all(|literal| plain_bit(parts, input, literal.wire) != literal.negated),
    }
}

fn plain_scores(parts: &Parts, input: &[u8]) -> Vec<u32> {
    let bit = |&wire: &Wire| u128::from(plain_bit(parts, input, wire));
    let number = |wires: &[Wire]| wires.iter().rev().fold(0, |x, wire| 2 * x + bit(wire));
    let read = parts.wires.chunks(parts.fan_in).map(number);
    match &parts.votes {
        Votes::Bits(bits) => plain_counts(parts, bits, read),
        Votes::Floored(bits) => {
            let voted = Parts { labels: parts.labels[1..].to_vec(), ..parts.clone() };
            let counts = plain_counts(&voted, bits, read);
            let lacking: u32 = counts.iter().map(|count| parts.filters() as u32 - count).sum();
            let floor = lacking.div_ceil(counts.len() as u32);
            [counts, vec![floor]].concat()
        }
        Votes::Numbers(numbers) => {
            let mut scores = numbers.biases.clone();
            let mut start = 0;
            for (span, x) in numbers.spans.iter().zip(read) {
                for (place, class) in span.clone().enumerate() {
                    scores[class] += numbers.entries[start + x as usize * span.len() + place];
                }
                start += span.len() * parts.entries();
            }
            scores
        }
    }
}

fn plain_counts(parts: &Parts, bits: &[u8], read: impl Iterator<Item = u128>) -> Vec<u32> {
    let mut scores = vec![0; parts.labels.len()];
    for (filter, x) in read.enumerate() {
        let entries: Vec<_> = match parts.filter {
            Filter::Ram => vec![x as usize],
            Filter::Bloom(bloom) => bloom.entries(x).collect(),
        };
        for (class, score) in scores.iter_mut().enumerate() {
            let votes = |&entry: &usize| {
                let at = (filter * parts.entries() + entry) * parts.labels.len() + class;
                bits[at / 8] >> (at % 8) & 1 == 1
            };
            *score += u32::from(entries.iter().all(votes));
        }
    }
    scores
}

proptest! {
    #![proptest_config(cases(100))]

    /// The counts reach into a third block, and end both on and off whole squares of samples.
    #[test]
    fn batch_inference_vs_plain(shape in Shape::any(), seed: u64, count in 1..140usize) {
        let model = shape.model(seed);
        let inputs = inputs(&model, count, seed);
        let each_input = inputs.chunks(model.input().bytes());
        let plain = each_input.flat_map(|input| plain_scores(model.parts(), input));
        prop_assert_eq!(model.scores(&inputs).unwrap(), plain.collect::<Vec<_>>());
    }
}

#[test]
fn hashes_are_what_they_are_called() {
    let modulus = Hash::modulus_for(52);
    let p = u128::from(modulus);
    let field = crate::field::from_u128;
    for x in [1, 2, p - 1, p + 1, (1 << 84) - 1] {
        assert_eq!(
            Hash::MishMash { modulus }.in_field(x),
            field(x % p * (x % p) % p * (x % p) % p)
        );
        let inverse = crate::field::words(Hash::Inverse { modulus }.in_field(x))[0];
        assert_eq!(u128::from(inverse) * (x % p) % p, 1);
        assert_eq!(Hash::FieldInverse.in_field(x) * field(x), field(1));
    }
    assert_eq!(Hash::Inverse { modulus }.in_field(3 * p), field(0));
    assert_eq!(Hash::FieldInverse.in_field(0), field(0));
}

#[test]
fn ties_go_to_the_lowest_class() {
    assert_eq!([[5, 5, 5], [1, 5, 5], [1, 2, 5]].map(|scores| winner(&scores)), [0, 1, 2]);
}
