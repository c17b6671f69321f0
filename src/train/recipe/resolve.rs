//! Turns the flat list of settings into a recipe.

use super::{
    Boost, Bthowen, Criteria, Decision, Distortion, Gradient, Greedy, Method, MethodName,
    Overrides, Recipe, Selection, SelectionName, check::require,
};
use crate::{input::InputKind, model::Pooling, train::TrainError};
use std::num::{NonZeroU8, NonZeroUsize};

impl Overrides {
    /// The recipe with these settings, and the default for each that is left out.
    ///
    /// Another method may leave gradient descent's settings unused, so that a recipe such as
    /// `digits` can be tried with any. They must still be in range.
    pub fn to_recipe(&self, kind: &InputKind) -> Result<Recipe, TrainError> {
        let default = Recipe::default();
        let recipe = Recipe {
            method: self.to_method()?,
            select: self.to_selection()?,
            validation: self.validation.unwrap_or(default.validation),
            pooling: Pooling {
                pool: self.pool.unwrap_or(default.pooling.pool),
                side: self.pool_side.unwrap_or(default.pooling.side),
            },
            levels: self.levels.unwrap_or(default.levels),
            drop_uninformative: self.drop_uninformative.unwrap_or(default.drop_uninformative),
            filters: self.filters.unwrap_or(default.filters),
            fan_in: self.fan_in.unwrap_or(default.fan_in),
            window: self.window.unwrap_or(default.window),
        };
        recipe.check(kind)?;
        self.to_gradient().check(kind)?;
        self.to_greedy().check()?;
        Ok(recipe)
    }

    fn to_method(&self) -> Result<Method, TrainError> {
        let bthowen = self.to_bthowen();
        let method = self.method.unwrap_or(MethodName::Gradient);
        require(
            method == MethodName::Boost || !self.asks_for_boosting(),
            "shrinkage, folds, class-weights and decision-threshold need method boost",
        )?;
        let other = match method {
            MethodName::Boost => Method::Boost(self.to_boost()?),
            MethodName::Bthowen => return Ok(Method::Bthowen(bthowen)),
            MethodName::Gradient => Method::Gradient(self.to_gradient()),
            MethodName::Bifurcation => Method::Bifurcation { threshold: self.to_threshold() },
        };
        require(bthowen.greedy.is_none(), "greedy selection needs method bthowen")?;
        // Of BTHOWeN's settings, only the shift belongs to another method too.
        require(
            Bthowen { shift: 0.0, ..bthowen } == Bthowen::default(),
            "entries, hashes, hash, features and corruption need method bthowen",
        )?;
        Ok(other)
    }

    fn to_selection(&self) -> Result<Selection, TrainError> {
        let criteria = self.to_criteria();
        match (self.select.unwrap_or(SelectionName::All), criteria.keep) {
            // Greedy selection is part of the method, and leaves nothing to do afterwards.
            (SelectionName::All, None) | (SelectionName::Greedy, _) => Ok(Selection::All),
            (SelectionName::All, Some(_)) => {
                Err(TrainError::Recipe("keep needs a selection".into()))
            }
            (SelectionName::AlphaBeta, _) => Ok(Selection::AlphaBeta(criteria)),
            (SelectionName::Qubo, Some(keep)) => Ok(Selection::Qubo { keep }),
            (SelectionName::Qubo, None) => {
                Err(TrainError::Recipe("QUBO selection needs keep".into()))
            }
        }
    }

    fn to_boost(&self) -> Result<Boost, TrainError> {
        let decision = match (self.class_weights.clone(), self.decision_threshold.clone()) {
            (None, None) => Decision::Suited,
            (Some(weights), None) => Decision::Weights(weights),
            (None, Some(threshold)) => Decision::Threshold(threshold),
            (Some(_), Some(_)) => {
                let rule = "class-weights and decision-threshold each choose the class; give one";
                return Err(TrainError::Recipe(rule.into()));
            }
        };
        let folds = self.folds.unwrap_or(Boost::default().folds);
        Ok(Boost { shrinkage: self.shrinkage, folds, decision })
    }

    fn to_threshold(&self) -> Option<NonZeroU8> {
        self.threshold.and_then(NonZeroU8::new)
    }

    fn to_gradient(&self) -> Gradient {
        let default = Gradient::default();
        Gradient {
            threshold: self.to_threshold(),
            epochs: self.epochs.unwrap_or(default.epochs),
            rate: self.rate.unwrap_or(default.rate),
            sharpness: self.sharpness.unwrap_or(default.sharpness),
            margin: self.margin.unwrap_or(default.margin),
            rewire: self.rewire.unwrap_or(default.rewire),
            candidates: self.candidates.unwrap_or(default.candidates),
            differences: self.differences.unwrap_or(default.differences),
            vote_bits: self.vote_bits.unwrap_or(default.vote_bits),
            floor: self.floor,
            distortion: Distortion {
                turn: self.turn.unwrap_or_default(),
                scale: self.scale.unwrap_or_default(),
                shear: self.shear.unwrap_or_default(),
                shift: self.shift.unwrap_or_default(),
                warp: self.warp.unwrap_or_default(),
                mirror: self.mirror.unwrap_or_default(),
                gain: self.gain.unwrap_or_default(),
                thicken: self.thicken.unwrap_or_default(),
                noise: self.noise.unwrap_or_default(),
            },
        }
    }

    fn to_bthowen(&self) -> Bthowen {
        let default = Bthowen::default();
        Bthowen {
            entries: self.entries.unwrap_or(default.entries),
            hashes: self.hashes.unwrap_or(default.hashes),
            hash: self.hash.unwrap_or(default.hash),
            features: self.features.unwrap_or(default.features),
            shift: self.shift.unwrap_or(default.shift),
            corruption: self.corruption.unwrap_or(default.corruption),
            greedy: (self.select == Some(SelectionName::Greedy)).then(|| self.to_greedy()),
        }
    }

    fn to_greedy(&self) -> Greedy {
        let overlap = self.overlap.unwrap_or(Greedy::default().overlap);
        Greedy { criteria: self.to_criteria(), overlap }
    }

    fn to_criteria(&self) -> Criteria {
        let default = Criteria::default();
        Criteria {
            alpha: self.alpha.unwrap_or(default.alpha),
            beta: self.beta.unwrap_or(default.beta),
            keep: self.keep.and_then(NonZeroUsize::new),
        }
    }
}
