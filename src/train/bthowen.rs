//! BTHOWeN: count which patterns each class shows, then keep those seen at least `bleach` times.

mod counter;
mod encoded;
mod greedy;
mod thresholded;

use super::{
    Observer, Progress, TrainError,
    data::Data,
    recipe::{Bthowen, Recipe},
};
use crate::model::{Filter, Model, pack_votes};
use counter::{Bleached, Counter, STRIDE};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use thresholded::{Group, Thresholded};

pub(super) fn train(
    data: &Data<'_>,
    recipe: &Recipe,
    settings: &Bthowen,
    rng: &mut ChaCha8Rng,
    observe: Observer<'_>,
) -> Result<Model, TrainError> {
    let input = Thresholded::fit(data, recipe);
    let groups = input.draw_groups(settings.features, rng);
    if groups.is_empty() {
        let reason = "no feature is left once uninformative bits are dropped";
        return Err(TrainError::Recipe(reason.into()));
    }
    let filter = Filter::Bloom(settings.bloom());
    let keep = settings.greedy.as_ref().and_then(|greedy| greedy.criteria.keep);
    let planned = groups.iter().take(keep.map_or(usize::MAX, usize::from));
    data.check_shape(recipe, filter, &input.wiring(planned))?;

    let counter = Counter::new(data, &input, settings, rng);
    let chosen = match &settings.greedy {
        None => count_all(&counter, &groups, observe),
        Some(greedy) => {
            let redraw = || input.redraw_groups(settings.features, rng);
            greedy::choose(&counter, greedy, groups, redraw, observe)?
        }
    };
    let wires = input.wiring(chosen.iter().map(|feature| &feature.counted.bits));
    let votes = pack_votes(chosen.iter().flat_map(Bleached::votes));
    Ok(Model::new(data.parts(recipe, filter, wires, votes))?)
}

/// Every group, or those counted before a stop, under the one bleach that is best for them all.
fn count_all(counter: &Counter<'_>, groups: &[Group], observe: Observer<'_>) -> Vec<Bleached> {
    let mut all = Vec::new();
    for some in groups.chunks(STRIDE) {
        all.par_extend(some.par_iter().map(|bits| counter.count(bits)));
        if observe(Progress { done: all.len(), total: groups.len(), validation: None }).is_break() {
            break;
        }
    }
    let bleach = counter.shared_bleach(&all);
    all.into_iter().map(|counted| Bleached { counted, bleach }).collect()
}
