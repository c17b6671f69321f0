//! When two spellings of a label are one class.

use crate::input::{DataError, table::fold};
use std::collections::{HashMap, HashSet};

/// `Yes` and `yes` are probably one class, but `A` and `a` are probably two.
pub(super) fn check_spelling(classes: &[String]) -> Result<(), DataError> {
    let mut spellings = HashMap::new();
    for class in classes.iter().filter(|class| class.chars().count() > 1) {
        if let Some(other) = spellings.insert(class.to_lowercase(), class) {
            return Err(DataError::Spelling(other.clone(), class.clone()));
        }
    }
    Ok(())
}

/// Some files end each row with a full stop, and some do not.
pub(super) fn drop_full_stops(labels: &mut [String], classes: &[String]) {
    let classes: HashSet<_> = classes.iter().map(String::as_str).collect();
    for label in labels {
        if label.strip_suffix('.').is_some_and(|bare| classes.contains(bare)) {
            label.pop();
        }
    }
}

/// By a class's own spelling, or else by one that differs in case, Unicode form or a full stop.
pub(super) fn class_numbers(labels: &[String], classes: &[String]) -> Vec<Option<usize>> {
    let loosely = |label: &str| {
        let bare = label.strip_suffix('.').unwrap_or(label);
        if bare.len() > 1 { fold(bare) } else { bare.to_owned() }
    };
    let exact: HashMap<_, _> = classes.iter().zip(0..).collect();
    let loose: HashMap<_, _> = classes.iter().map(|class| loosely(class)).zip(0..).collect();
    labels
        .iter()
        .map(|label| exact.get(label).or_else(|| loose.get(&loosely(label))).copied())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<const N: usize>(texts: [&str; N]) -> [String; N] {
        texts.map(String::from)
    }

    #[test]
    fn a_label_finds_its_class_however_it_is_spelled() {
        let classes = texts([">50K", "Zu\u{308}rich", "A", "no."]);
        let labels = texts([">50K.", "zürich", "A.", "a", "no", ">50"]);
        let expected = [Some(0), Some(1), Some(2), None, Some(3), None];
        assert_eq!(class_numbers(&labels, &classes), expected);
    }

    #[test]
    fn a_full_stop_goes_only_where_the_class_is_known_without_it() {
        let mut labels = texts(["yes.", "etc.", "yes"]);
        drop_full_stops(&mut labels, &texts(["etc.", "yes", "yes."]));
        assert_eq!(labels, ["yes", "etc.", "yes"]);
    }
}
