use super::*;
use crate::input::{DataOptions, Task};

const CLEAN: &str = "size,weight,colour,kind\n1.5,1200.25,red,cat\n2.5,,blue,dog\n3.5,900,red,cat\n4.5,15,blue,dog\n";

fn schema(text: &str, label: &str) -> Result<Schema, TableError> {
    let options = DataOptions { label: Some(label.into()), spread: true, ..Default::default() };
    Grid::parse(text.as_bytes())?.schema(&options)
}

fn guessed_label(text: &str) -> Result<Column, TableError> {
    Ok(Grid::parse(text.as_bytes())?.schema(&DataOptions::default())?.label)
}

fn inputs(bytes: &[u8]) -> Result<Vec<Vec<u8>>, TableError> {
    let rows = Rows::new(Grid::parse(bytes)?, &schema(CLEAN, "kind").unwrap())?;
    (0..rows.len()).map(|index| rows.input(index)).collect()
}

#[test]
fn a_row_becomes_bytes_by_the_stored_rules() {
    assert_eq!(
        inputs(CLEAN.as_bytes()).unwrap(),
        [[1, 255, 0, 255], [65, 0, 255, 0], [192, 204, 0, 255], [255, 1, 255, 0]]
    );
    assert_eq!(inputs(b"-1e300,1e300,green").unwrap(), [[1, 255, 0, 0]]);
    assert_eq!(inputs(b"2,N/A,RED,cat").unwrap(), [[1, 0, 0, 255]]);
}

#[test]
fn tables_as_people_save_them_read_like_the_clean_one() {
    let saved = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(',', ";").replace('.', ",").replace("1200", "1.200"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(",,", ",?,").replace(',', "   "),
        CLEAN.replace(',', ", ").replace("red", "\"red\""),
        CLEAN.replace("1200.25", "\"1,200.25\"").replace('\n', ",,\n\n"),
        format!("Pets of 2026,,,\nMeasured by the vet\n,,,\n{CLEAN}"),
    ];
    for text in saved {
        assert_eq!(schema(&text, "kind").unwrap(), schema(CLEAN, "kind").unwrap(), "{text}");
        assert_eq!(inputs(text.as_bytes()).unwrap(), inputs(CLEAN.as_bytes()).unwrap(), "{text}");
    }
    let utf16: Vec<_> = "\u{feff}Colour,weight,size\nred,900,3.5"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(inputs(&utf16).unwrap(), [[192, 204, 0, 255]]);
}

#[test]
fn the_label_is_guessed_only_when_one_column_is_plausible() {
    assert_eq!(guessed_label("1.5 7 a\n2.5 8 b\n3.5 9 a\n4.5 6 b\n").unwrap().position, 2);
    let several = guessed_label(CLEAN).unwrap_err().to_string();
    assert_eq!(several, r#"columns "colour", "kind" could each be the label"#);
    assert!(matches!(guessed_label("1.5 7.5\n2.5 8.5\n"), Err(TableError::NoLabel)));

    let numbered: String =
        (0..30).map(|row| format!("{row}.5,{}\n", ["cat", "dog"][row % 2])).collect();
    for header in ["0,kind", "1990,kind"] {
        let label = guessed_label(&format!("{header}\n{numbered}")).unwrap();
        assert_eq!(label.name.unwrap(), "kind");
    }
    assert_eq!(guessed_label(&numbered).unwrap().name, None);
    assert_eq!(guessed_label(&CLEAN.replace("kind", "Class")).unwrap().position, 3);
    assert_eq!(
        ["first", "last", "3"].map(|label| schema(CLEAN, label).unwrap().label.position),
        [0, 3, 2]
    );
}

#[test]
fn a_measurement_is_guessed_to_be_the_label_only_by_its_name_or_by_the_task() {
    let rows: String = (0..30).map(|row| format!("{},{row}.5\n", ["a", "b"][row % 2])).collect();
    let guess = |header: &str, task| {
        let grid = Grid::parse(format!("{header}\n{rows}").as_bytes()).unwrap();
        grid.schema(&DataOptions { task, ..Default::default() }).unwrap().label.position
    };
    assert_eq!(guess("kind,price", None), 0);
    assert_eq!(guess("kind,price", Some(Task::Regression)), 1);
    assert_eq!(guess("kind,target", None), 1);
    assert_eq!(guess("kind,target", Some(Task::Classification)), 0);
}

#[test]
fn numbers_become_ranks_and_labels_become_values() {
    let text = b"size;price\n1,5;1.200,5\n2,5;7\n4,5;NA\n";
    let options = DataOptions { label: Some("price".into()), ..Default::default() };
    let schema = Grid::parse(text).unwrap().schema(&options).unwrap();
    assert_eq!(schema.features[0].encoding, Encoding::Ranks(vec![2.0, 4.0]));

    let rows = Rows::new(Grid::parse(text).unwrap(), &schema).unwrap();
    assert_eq!([0, 1, 2].map(|row| rows.input(row).unwrap()), [[1], [2], [3]]);
    assert_eq!([0, 1].map(|row| rows.value(row).unwrap()), [1200.5, 7.0]);
    assert!(rows.value(2).unwrap_err().to_string().ends_with("line 4 has none"));
}

#[test]
fn faults_are_named() {
    let cases: [(&[u8], &str); 8] = [
        (b"2;1,234;red", "decimal mark or a thousands mark"),
        (b"2;1.234;red", "decimal mark or a thousands mark"),
        (b"1,2,red\n\n3,heavy,red", "line 3, column \"weight\": the cell is not a number"),
        (b"1,2,red\n1,2,red\n3,4", "line 3 has 2 cells"),
        (b"size,mass,colour\n1,2,red", "no column \"weight\""),
        (b"1,2", "rows have 2 columns"),
        (b"1,2,r\xe9d", "UTF-8"),
        (b"\n\n", "empty"),
    ];
    for (bytes, cause) in cases {
        let error = inputs(bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let with_ids: String = (0..30).map(|row| format!("id-{row},{row}.5,{}\n", row % 2)).collect();
    assert!(matches!(schema(&with_ids, "last"), Err(TableError::TooManyTexts { texts: 30, .. })));
    let options = DataOptions { ignore: vec!["first".into()], ..Default::default() };
    let without_ids = Grid::parse(with_ids.as_bytes()).unwrap().schema(&options);
    assert_eq!(without_ids.unwrap().features.len(), 1);
}
