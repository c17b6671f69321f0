//! What a model keeps of its training cells.

use super::*;

#[test]
fn a_category_that_few_rows_have_is_not_stored() {
    let with_rare = |rare: usize| {
        let cell = |row: usize| {
            if row < rare { format!("rare {}", row / 4) } else { ["flu", "cold"][row % 2].into() }
        };
        schema(column_of(cell)).features.remove(0)
    };
    assert_eq!(with_rare(4).encoding.categories().unwrap(), ["cold", "flu"]);
    assert_eq!(with_rare(12).encoding.categories().unwrap(), ["cold", "flu", "(other)"]);
}

#[test]
fn only_the_hundred_commonest_categories_are_named() {
    let text =
        table("x,y", 1300, |row| format!("c{},a", if row < 700 { row % 140 } else { row % 100 }));
    let names = schema(text).features.remove(0).encoding.categories().unwrap().to_vec();
    assert!(names.len() == 101 && names.contains(&"c99".into()) && !names.contains(&"c100".into()));
}

#[test]
fn a_first_row_with_a_rare_text_is_not_stored_as_a_header() {
    let text = table("187345,HIV,1", 60, |row| {
        format!("{},{},{}", 1400 + 31 * row, ["flu", "cold"][row % 2], row / 30)
    });
    assert!(schema(text).features.iter().all(|feature| feature.column.name.is_none()));
}
