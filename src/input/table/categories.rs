//! Which of a column's texts a model stores, and which of those a later cell means.

use super::{
    cell::{fold, tidy},
    cuts::FEW_ROWS,
};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

/// The category of all texts that are too rare to have their own.
const OTHERS: &str = "(other)";
const MOST_NAMED: usize = 100;

/// The categories that a model may store.
pub(super) struct Kept {
    pub(super) names: Vec<String>,
    /// Whether the last is [`OTHERS`].
    pub(super) has_others: bool,
    /// How many rows have one that is named.
    pub(super) named_rows: usize,
}

impl Kept {
    /// From each spelling with its number of rows, and the number of all filled cells.
    pub(super) fn of<'a>(spellings: impl Iterator<Item = (&'a str, usize)>, filled: usize) -> Self {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (spelling, rows) in spellings {
            alike.entry(fold(spelling)).or_default().push((Reverse(rows), spelling));
        }
        alike.remove(OTHERS);

        let mut common = Vec::new();
        for spellings in alike.values() {
            let rows: usize = spellings.iter().map(|(Reverse(rows), _)| rows).sum();
            if let (FEW_ROWS.., Some((_, usual))) = (rows, spellings.iter().min()) {
                common.push((rows, tidy(usual)));
            }
        }
        common.sort_by_key(|&(rows, _)| Reverse(rows));
        common.truncate(MOST_NAMED);

        let named_rows = common.iter().map(|(rows, _)| rows).sum();
        let mut names: Vec<_> = common.into_iter().map(|(_, name)| name).collect();
        // In the order of their counts, they would tell those.
        names.sort_by_cached_key(|name| fold(name));
        // From fewer rows, the model learns nothing of the others.
        let has_others = filled - named_rows >= FEW_ROWS;
        if has_others {
            names.push(OTHERS.into());
        }
        Self { names, has_others, named_rows }
    }
}

/// Each of some categories' places, by its name as it is and folded.
#[derive(Default)]
pub(super) struct Index(HashMap<String, usize>);

impl Index {
    pub(super) fn new(names: &[String]) -> Self {
        let mut places = HashMap::new();
        for (place, name) in names.iter().enumerate() {
            let first = *places.entry(fold(name)).or_insert(place);
            places.insert(name.clone(), first);
        }
        Self(places)
    }

    pub(super) fn find(&self, cell: &str) -> Option<usize> {
        self.0.get(cell).or_else(|| self.0.get(&fold(cell))).copied()
    }
}

/// Whether a cell is a slip or two away from a name. Codes that differ in a digit are not slips, but
/// for the leading zeros that spreadsheets and data frames drop.
pub(super) fn is_mistyped(cell: &str, names: &[String]) -> bool {
    let bare = |text: &str| {
        let is_code = text.bytes().all(|byte| byte.is_ascii_digit());
        let text = if is_code { text.trim_start_matches('0') } else { text };
        fold(text).replace(|c: char| !c.is_alphanumeric(), "")
    };
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    let cell = bare(cell);
    names.iter().map(|name| bare(name)).any(|name| {
        let slips = (name.chars().count() / 4).min(2);
        name.len().abs_diff(cell.len()) <= 4 * slips
            && digits(&name) == digits(&cell)
            && strsim::osa_distance(&name, &cell) <= slips
    })
}
