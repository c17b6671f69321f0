//! BTHOWeN: count which patterns each class shows, then keep those seen at least `bleach` times.

mod encoded;

use super::{
    Features, Observer, Progress, Recipe, Selection, TrainError, data::Data, select::FeatureStats,
    thermometer,
};
use crate::model::{Bloom, Filter, Model, Wire, pack_votes, winner};
use encoded::Encoded;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// Features that are counted between two reports of progress.
const STRIDE: usize = 16;
/// Greedy selection gives up after this many random partitions in a row add nothing.
const PATIENCE: usize = 5;

/// A group of bits, by their numbers in [`Encoded`], and its counting Bloom filters.
struct Counted {
    bits: Vec<usize>,
    /// By entry and class.
    counters: Vec<u16>,
    /// The least of each validation sample's counters, by sample and class.
    responses: Vec<u16>,
}

struct Counter<'a> {
    data: &'a Data<'a>,
    bloom: Bloom,
    train: Encoded,
    judges: Encoded,
}

pub(super) fn train(
    data: &Data<'_>,
    recipe: &Recipe,
    rng: &mut ChaCha8Rng,
    observe: Observer<'_>,
) -> Result<Model, TrainError> {
    let bloom = Bloom {
        hash: recipe.bloom_hash(),
        hashes: recipe.hashes,
        entry_bits: recipe.entries.ilog2() as usize,
    };
    // Bit number b is level b % levels of pooled byte b / levels.
    let wires: Vec<_> = thermometer::fit(data, recipe).concat();
    let wires_of = |bits: &[usize]| -> Vec<_> {
        let padded = bits.iter().map(|&bit| wires[bit]).chain(std::iter::repeat(None));
        padded.take(recipe.fan_in).map(|wire| wire.unwrap_or(Wire::NEVER)).collect()
    };
    let mut groups = candidates(data, recipe, &wires, rng);
    if groups.is_empty() {
        return Err(TrainError::Recipe(
            "no feature is left once uninformative bits are dropped".into(),
        ));
    }
    let planned = if recipe.keep > 0 && recipe.select == Selection::Greedy {
        recipe.keep.min(groups.len())
    } else {
        groups.len()
    };
    data.check_shape(
        recipe,
        Filter::Bloom(bloom),
        &groups[..planned].iter().flat_map(|bits| wires_of(bits)).collect::<Vec<_>>(),
    )?;

    let (train, judges) = (
        Encoded::augmented(data, recipe, &wires, rng),
        Encoded::plain(data, data.judges(), recipe, &wires),
    );
    let counter = Counter { data, bloom, train, judges };
    let mut chosen: Vec<(Counted, u16)> = Vec::new();
    let (is_greedy, mut idle) = (recipe.select == Selection::Greedy, 0);
    let wanted = if is_greedy && recipe.keep > 0 { recipe.keep } else { usize::MAX };
    'search: loop {
        idle += 1;
        for (index, some) in groups.chunks(STRIDE).enumerate() {
            let counted = some.par_iter().map(|bits| {
                let counted = counter.count(bits);
                let bleach = if is_greedy { counter.own_bleach(&counted, recipe) } else { Some(1) };
                Some((counted, bleach?))
            });
            for (counted, bleach) in counted.collect::<Vec<_>>().into_iter().flatten() {
                let shared = |other: &Counted| {
                    other.bits.iter().filter(|bit| counted.bits.contains(bit)).count()
                };
                let is_new = || {
                    chosen.iter().all(|(other, _)| {
                        shared(other) as f32 <= recipe.overlap * counted.bits.len() as f32
                    })
                };
                if chosen.len() < wanted && (!is_greedy || is_new()) {
                    chosen.push((counted, bleach));
                    idle = 0;
                }
            }
            let (done, total) = if wanted < usize::MAX {
                (chosen.len(), wanted)
            } else {
                (index * STRIDE + some.len(), groups.len())
            };
            if observe(Progress { done, total, validation: None }).is_break()
                || chosen.len() == wanted
            {
                break 'search;
            }
        }
        let exhausted = recipe.features == Features::Windows || idle == PATIENCE;
        match wanted {
            usize::MAX if !chosen.is_empty() => break,
            _ if exhausted || wanted == usize::MAX => {
                let wanted = recipe.keep.max(1);
                return Err(TrainError::TooFewFeatures {
                    found: chosen.len(),
                    wanted,
                    alpha: recipe.alpha,
                    beta: recipe.beta,
                });
            }
            _ => groups = candidates(data, recipe, &wires, rng),
        }
    }
    if chosen.is_empty() {
        return Err(TrainError::Stopped);
    } else if !is_greedy {
        let bleach = counter.shared_bleach(&chosen);
        chosen.iter_mut().for_each(|(_, own)| *own = bleach);
    }

    let votes = chosen
        .iter()
        .flat_map(|(counted, bleach)| counted.counters.iter().map(move |count| count >= bleach));
    let wires = chosen.iter().flat_map(|(counted, _)| wires_of(&counted.bits)).collect();
    Ok(Model::new(data.parts(recipe, Filter::Bloom(bloom), wires, pack_votes(votes)))?)
}

/// Groups of informative bits, in random order.
fn candidates(
    data: &Data<'_>,
    recipe: &Recipe,
    wires: &[Option<Wire>],
    rng: &mut ChaCha8Rng,
) -> Vec<Vec<usize>> {
    if recipe.features == Features::Random {
        let mut bits: Vec<_> = (0..wires.len()).filter(|&bit| wires[bit].is_some()).collect();
        bits.shuffle(rng);
        return bits.chunks(recipe.fan_in).map(<[_]>::to_vec).collect();
    }
    let ([width, height, channels], side) = (recipe.pooling().dimensions(data.kind), recipe.window);
    let planes = channels * recipe.levels;
    let corners = (0..width * height)
        .filter(|pixel| pixel % width + side <= width && pixel / width + side <= height);
    let windows = corners.flat_map(|corner| {
        (0..planes).map(move |plane| {
            (0..side * side)
                .map(|at| (corner + at / side * width + at % side) * planes + plane)
                .collect()
        })
    });
    let mut windows: Vec<Vec<_>> =
        windows.filter(|bits: &Vec<usize>| bits.iter().all(|&bit| wires[bit].is_some())).collect();
    windows.shuffle(rng);
    windows
}

impl Counter<'_> {
    fn count(&self, bits: &[usize]) -> Counted {
        let classes = self.data.labels.len();
        let mut counters = vec![0u16; classes << self.bloom.entry_bits];
        let least = |counters: &[u16], entries: &[usize], class| {
            entries.iter().map(|entry| counters[entry * classes + class]).min().unwrap_or(0)
        };
        let mut entries = Vec::new();
        for (number, class) in self.train.numbers(bits) {
            entries.splice(.., self.bloom.entries(number));
            // Raising only the least counters keeps other patterns' counts from being inflated.
            let raised = least(&counters, &entries, class).saturating_add(1);
            entries.iter().for_each(|entry| {
                counters[entry * classes + class] = raised.max(counters[entry * classes + class])
            });
        }
        let mut responses = Vec::new();
        for (number, _) in self.judges.numbers(bits) {
            entries.splice(.., self.bloom.entries(number));
            responses.extend((0..classes).map(|class| least(&counters, &entries, class)));
        }
        Counted { bits: bits.to_vec(), counters, responses }
    }

    /// The lowest bleach that brings commonality down to β, if accuracy is then still α.
    fn own_bleach(&self, counted: &Counted, recipe: &Recipe) -> Option<u16> {
        let mut sorted = counted.responses.clone();
        let silent = ((1.0 - f64::from(recipe.beta)) * sorted.len() as f64).ceil() as usize;
        let bleach = silent
            .checked_sub(1)
            .map_or(Some(1), |last| sorted.select_nth_unstable(last).1.checked_add(1))?;
        let votes = counted.responses.iter().map(|&count| count >= bleach);
        let stats = FeatureStats::of(
            votes,
            self.data.judges().iter().map(|sample| sample.class),
            self.data.labels.len(),
        );
        (stats.accuracy >= recipe.alpha).then_some(bleach)
    }

    /// The one bleach that is most accurate, from a ladder whose steps are a tenth apart.
    fn shared_bleach(&self, chosen: &[(Counted, u16)]) -> u16 {
        let highest =
            chosen.iter().flat_map(|(counted, _)| &counted.counters).copied().max().unwrap_or(1);
        let ladder = std::iter::successors(Some(1u16), |bleach| {
            bleach.checked_add(1 + bleach / 10).filter(|&next| next <= highest)
        });
        let correct = |bleach: u16| {
            let mut scores = vec![0u16; chosen[0].0.responses.len()];
            for (counted, _) in chosen {
                scores
                    .iter_mut()
                    .zip(&counted.responses)
                    .for_each(|(score, &count)| *score += u16::from(count >= bleach));
            }
            let answers = scores.chunks(self.data.labels.len()).zip(self.data.judges());
            (
                answers.filter(|(scores, sample)| winner(scores) == sample.class).count(),
                std::cmp::Reverse(bleach),
            )
        };
        ladder
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(correct)
            .max()
            .map_or(1, |(_, bleach)| bleach.0)
    }
}
