//! Ways to grow trees. Which of them suits a table best is left to cross-validation.

/// How boldly a tree follows the data. A penalty is added to the curvature of some rows before
/// their slope is divided by it, and four rows in full doubt have a curvature of 1.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Whether all rows are as likely to be drawn, rather than those that pull hardest.
    pub(super) draws_evenly: bool,
    /// The share of the columns that a tree sees.
    pub(super) columns: f32,
    /// About how many cuts it sees in each.
    pub(super) cuts: usize,
    /// The deviation of the noise in a question's gain, in units of what chance would gain.
    pub(super) noise: f32,
    /// The penalty on leaves while questions are chosen.
    pub(super) question_penalty: f32,
    /// The penalty on what each answer adds on its own, whatever the other answers are.
    pub(super) answer_penalty: f32,
    /// The penalty on what a leaf adds to that.
    pub(super) leaf_penalty: f32,
    /// The rate of a linear model beside the trees, as a share of theirs.
    pub(super) line: Option<f32>,
}

/// With more rows than this, a table can afford the sharp style, and no other is tried.
pub(super) const MANY_ROWS: usize = 10_000;

impl Style {
    /// For classes that lie in clouds: very random trees.
    const SMOOTH: Self = Self {
        draws_evenly: false,
        columns: 0.3,
        cuts: 4,
        noise: 2.0,
        question_penalty: 2.0,
        answer_penalty: f32::INFINITY,
        leaf_penalty: 1.0,
        line: None,
    };

    /// For noisy labels: a linear model, and cautious trees for what it misses.
    const LINEAR: Self = Self {
        draws_evenly: true,
        columns: 0.5,
        cuts: 8,
        noise: 0.0,
        question_penalty: 22.0,
        answer_penalty: f32::INFINITY,
        leaf_penalty: 3.0,
        line: Some(0.2),
    };

    /// For columns whose effects are curved, but mostly add up.
    const ADDITIVE: Self =
        Self { question_penalty: 10.0, answer_penalty: 3.0, leaf_penalty: 25.0, ..Self::SMOOTH };

    /// For exact cuts, and columns that interact.
    pub(super) fn sharp(rows: usize) -> Self {
        Self {
            draws_evenly: false,
            columns: 0.6,
            cuts: (rows / 100).max(12),
            noise: 1.0,
            question_penalty: 3.0,
            answer_penalty: 30.0,
            leaf_penalty: 1.0,
            line: None,
        }
    }

    pub(super) fn worth_trying(rows: usize, has_line: bool) -> Vec<Self> {
        match (rows > MANY_ROWS, has_line) {
            (true, _) => vec![Self::sharp(rows)],
            (false, true) => vec![Self::sharp(rows), Self::LINEAR, Self::ADDITIVE],
            (false, false) => vec![Self::sharp(rows), Self::SMOOTH, Self::ADDITIVE],
        }
    }
}
