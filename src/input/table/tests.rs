mod formats;
mod kinds;
mod privacy;
mod refusals;

use super::*;
use crate::input::{Column, DataOptions, Encoding, InputKind, Schema, Task};

fn grid(bytes: impl AsRef<[u8]>) -> Result<Grid, TableError> {
    Grid::open(Contents::Memory(bytes.as_ref().into()), Charset::default())
}

fn labelled(label: &str) -> DataOptions {
    DataOptions { label: Some(label.into()), ..Default::default() }
}

fn inferred(
    bytes: impl AsRef<[u8]>,
    options: &DataOptions,
) -> Result<(Schema, Omissions), TableError> {
    infer(&[grid(bytes)?], options)
}

/// With the last column as the label.
fn schema(bytes: impl AsRef<[u8]>) -> Schema {
    inferred(bytes, &labelled("last")).unwrap().0
}

fn inputs(schema: &Schema, bytes: impl AsRef<[u8]>) -> Result<Vec<Vec<u8>>, TableError> {
    let rows = Rows::new(grid(bytes)?, schema)?;
    rows.iter()?.map(|row| rows.input(&row?)).collect()
}

/// How the first row is read, column by column.
fn shown(schema: &Schema, text: &str) -> Vec<String> {
    let row = InputKind::Table(schema.clone()).show(&inputs(schema, text).unwrap()[0]).unwrap();
    row.into_iter().map(|cell| cell.reading).collect()
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T, TableError>, cause: &str) {
    let error = outcome.err().expect(cause).to_string();
    assert!(error.contains(cause), "{error}");
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    let lines: String = (0..rows).map(|index| row(index) + "\n").collect();
    format!("{header}\n{lines}")
}

/// A table of one column, whose cells `cell` gives, and a label.
fn column_of(cell: impl Fn(usize) -> String) -> String {
    table("x\ty", 60, |row| format!("{}\t{}", cell(row), ["no", "yes"][row % 2]))
}

/// Sizes from 0.5 to 19.5, weights in thousands, of which one is missing, and two colours.
fn pets() -> String {
    table("size,weight,colour,kind", 20, |row| {
        let weight =
            if row == 1 { String::new() } else { format!("{}.25", 1000 + row * 7 % 20 * 100) };
        format!("{row}.5,{weight},{},{}", ["red", "Blue"][row / 10], ["cat", "dog"][row % 2])
    })
}

#[test]
fn a_row_becomes_bytes_by_the_stored_rules() {
    let ranked = schema(pets());
    assert_eq!(ranked.features[2].encoding, Encoding::Choice(vec!["Blue".into(), "red".into()]));
    assert_eq!(
        inputs(&ranked, "4.5,N/A,RED,cat\n-1e300,1e300,blue,").unwrap(),
        [[3, 0, 2], [1, 17, 1]]
    );
    assert_eq!(shown(&ranked, "4.5,1,red"), ["4 to 5", "under 1150", "red"]);

    let spread = inferred(pets(), &DataOptions { spread: true, ..labelled("kind") }).unwrap().0;
    assert_eq!(
        inputs(&spread, "10,,red\n-1e300,1e300,blue").unwrap(),
        [[128, 0, 0, 255], [1, 255, 255, 0]]
    );
}

#[test]
fn the_label_is_guessed_only_when_one_column_is_plausible() {
    let guess =
        |text: &str| inferred(text, &DataOptions::default()).map(|(schema, _)| schema.label);
    assert_eq!(guess("1.5 7 a\n2.5 8 b\n3.5 9 a\n4.5 6 b\n").unwrap().position, 2);
    assert_fails(guess(&pets()), r#"columns "colour", "kind" could each be the label"#);
    assert!(matches!(guess("1.5 7.5\n2.5 8.5\n"), Err(TableError::NoLabel)));

    let numbered = |header| table(header, 30, |row| format!("{row}.5,{}", ["cat", "dog"][row % 2]));
    for header in ["0,kind", "1990,kind"] {
        assert_eq!(guess(&numbered(header)).unwrap().name.unwrap(), "kind");
    }
    assert_eq!(guess(&numbered("")).unwrap(), Column { position: 1, name: None });
    assert_eq!(guess(&pets().replace("kind", "Class")).unwrap().position, 3);
    let named = |label| inferred(pets(), &labelled(label)).unwrap().0.label.position;
    assert_eq!(["first", "last", "3"].map(named), [0, 3, 2]);
}

#[test]
fn a_measurement_is_guessed_to_be_the_label_only_by_its_name_or_by_the_task() {
    let guess = |header: &str, task| {
        let text = table(header, 30, |row| format!("{},{row}.5", ["a", "b"][row % 2]));
        inferred(text, &DataOptions { task, ..Default::default() }).unwrap().0.label.position
    };
    assert_eq!(guess("kind,price", None), 0);
    assert_eq!(guess("kind,price", Some(Task::Regression)), 1);
    assert_eq!(guess("kind,target", None), 1);
    assert_eq!(guess("kind,target", Some(Task::Classification)), 0);
}

fn labels(text: &str) -> Vec<Option<String>> {
    let rows = Rows::new(grid(text).unwrap(), &schema(text)).unwrap();
    let label = |row| rows.labelled(&row, true).unwrap().map(|row| row.label);
    rows.iter().unwrap().map(Result::unwrap).map(label).collect()
}

#[test]
fn a_label_that_is_spelled_as_missing_is_a_class_only_where_it_looks_like_one() {
    let kept = |names: &[&str], odd: &str| {
        let text = table("x,y", 60, |row| {
            format!("{row}.5,{}", if row == 0 { odd } else { names[row % names.len()] })
        });
        labels(&text).into_iter().flatten().count()
    };
    for odd in ["", "NA", "?", "null"] {
        assert_eq!(kept(&["a", "b"], odd), 59, "{odd}");
    }
    assert_eq!(kept(&["0", "1"], "None"), 59);
    assert_eq!(kept(&["0", "1", "NA"], "0"), 40);
    assert_eq!(kept(&["EU", "AS", "NA"], "EU"), 60);
    assert_eq!(kept(&["+"], "-"), 60);
    assert_eq!(kept(&["soft", "hard"], "none"), 60);
}

#[test]
fn labels_become_values_as_other_numbers_do() {
    let text = "size;price\n1,5;1.200,5 €\n2,5;7\n4,5;dear\n";
    let rows = Rows::new(grid(text).unwrap(), &schema(text)).unwrap();
    let value = |row| rows.value(&rows.labelled(&row, true).unwrap().unwrap());
    let values: Vec<_> = rows.iter().unwrap().map(Result::unwrap).map(value).collect();
    assert!(matches!(values[..2], [Ok(1200.5), Ok(7.0)]));
    let error = values[2].as_ref().unwrap_err().to_string();
    assert!(
        error.ends_with(r#"line 4, column "price": the cell "dear" is not a number"#),
        "{error}"
    );
}

#[test]
fn tables_that_are_learned_together_all_shape_the_rules() {
    let more = table("kind,colour,weight,size", 5, |_| "cat,green,1,".into());
    let grids = [grid(pets()).unwrap(), grid(more).unwrap()];
    let schema = infer(&grids, &labelled("kind")).unwrap().0;
    assert_eq!(shown(&schema, "?,5,green"), ["(empty)", "under 500", "green"]);
}
